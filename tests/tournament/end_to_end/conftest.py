from functools import partial

import pytest
from playwright.sync_api import expect

from tests.tournament.end_to_end.browsing import Visitor, launched


@pytest.fixture
def visit():
    """Opens a browser for one person. Any console message fails the test."""
    expect.set_options(timeout=60_000)
    complaints = []
    with launched() as browser:
        yield partial(Visitor, browser, complaints=complaints)
    assert complaints == []
