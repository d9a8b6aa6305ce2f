"""A fixed cast: an organizer, a coach and a rival coach."""

import random
import secrets
from datetime import UTC, datetime

import pytest
import time_machine
from django.core.cache import cache
from django.db import connections

from tests.tournament.playing import person, sent_tasks
from tournament.accounts.permissions import set_organizer
from tournament.jobs import queue
from tournament.practice import sparring


@pytest.fixture(autouse=True)
def same_seeds_every_run(monkeypatch):
    draws = random.Random(1)
    monkeypatch.setattr(secrets, "token_hex", lambda size: draws.randbytes(size).hex())


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    cache.clear()
    queue._last_batches.clear()


@pytest.fixture
def organizer(db):
    user = person("organizer")
    set_organizer(user, allowed=True)
    return user


@pytest.fixture
def coach(db):
    return person("coach")


@pytest.fixture
def rival(db):
    return person("rival")


@pytest.fixture
def clock():
    with time_machine.travel(datetime(2030, 3, 1, 8, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def provider(transactional_db, model_server, settings):
    """The site's model server. A task closes its connection, so no transaction wraps the test."""
    settings.PROVIDERS = model_server.providers()
    sent_tasks()
    # Some tests act on the site from inside the server, while a call is in the air.
    model_server.after_each_call = connections.close_all
    return model_server


@pytest.fixture(autouse=True)
def short_sparrings(monkeypatch):
    monkeypatch.setattr(sparring, "MATCHES", 12)
