import gc
import sqlite3
from contextlib import closing

import pytest
from django.db import connection
from django.test import TransactionTestCase

from agents.llm import context, gate, screening
from tests.database import empty_database, migrated_database
from tests.model_server import ModelServer
from tests.production.servers import Postgres

# Their locks, constraints, SQL or stored JSON may work otherwise on PostgreSQL.
DEPEND_ON_THE_DATABASE = """
    accounts entries lifecycle money nights notices outages providers ratings spending tables
    upgrades api/test_idempotency api/test_manual api/test_paging coaching/test_chat
    coaching/test_orders coaching/test_plans coaching/test_rehearsals games/test_every_game
    launching/test_launch_terms organizing/test_controls organizing/test_reversals
    watching/test_page_weight web/test_once web/test_typed_input saved_agents
    coaching/test_post_mortems practice programs clubs cups seasons organizing/test_fair_play
    launching/test_publishing watching/test_listings
"""


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that is skipped")


def pytest_configure():
    # As in a worker. At Python's own threshold, the collector walks every module again and again.
    gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    places = tuple(f"tests/tournament/{place}" for place in DEPEND_ON_THE_DATABASE.split())
    for item in items:
        if item.nodeid.startswith(places) or item.get_closest_marker("postgres"):
            item.add_marker("database")
    # A long test that began last would leave the other processes idle.
    items.sort(key=lambda item: not item.get_closest_marker("slow"))
    if connection.vendor != "postgresql":
        unfit = [item for item in items if item.get_closest_marker("postgres")]
        config.hook.pytest_deselected(items=unfit)
        items[:] = [item for item in items if not item.get_closest_marker("postgres")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def django_db_setup(request, django_db_blocker):
    """In place of pytest-django's. Each of pytest's processes has a database of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", staticmethod(empty_database))
        if connection.vendor == "postgresql":
            connection.settings_dict["PORT"] = request.getfixturevalue("postgres").port
            with django_db_blocker.unblock():
                connection.creation.create_test_db(verbosity=0, serialize=False)
            yield
            connection.close_pool()
        else:
            (file := connection.settings_dict["NAME"]).write_bytes(migrated_database())
            # Tasks close their connections, and the last to close would rewrite the file each time.
            with closing(sqlite3.connect(file)) as spare:
                spare.execute("PRAGMA schema_version").fetchall()
                yield


@pytest.fixture
def model_server():
    with ModelServer() as server:
        yield server
    # A later server may get the same port.
    context._contexts.clear()
    gate._gates.clear()
    screening._verdicts.clear()
