"""A table of any game, played by its bots, as pages and in a browser.

    def test_the_board_shows_everyone(sit):
        sitting = sit("weapons", seats=6, options={...}).play(windows=2)
        assert len(sitting.page().select(".board .piece")) == 6

    @pytest.mark.slow
    def test_the_live_view_and_the_replay_fit_a_phone(sit, look):
        sitting = sit("weapons", names=LONGEST_NAMES).play(nights=1)
        page = look(sitting, "live")
        look(sitting.finish(), "replay", "replay/2/")

Every move is a job, so keep matches short with options. `look` costs a second or two.
"""

import pytest

from tests.tournament.end_to_end.browsing import PHONE, Visitor, launched
from tests.tournament.games.sitting import Sitting
from tests.tournament.web.pages import as_, url


@pytest.fixture
def sit(organizer):
    """Seats a table, and gives it on its first day."""
    return lambda game, **plan: Sitting(organizer, game, **plan)


@pytest.fixture(scope="package")
def chromium():
    with pytest.MonkeyPatch.context() as patch, launched() as browser:
        # Playwright runs an event loop in this thread, but only while a test waits for it.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield browser


@pytest.fixture
def look(chromium, live_server):
    """Opens one of a table's pages, checks it at both widths and with axe, and gives the page.

    `name` names its screenshots. `coach` signs in as the first coach. With `motion`, a dawn is
    revealed bit by bit, and the page is given unchecked. Any console message fails the test.
    """
    complaints = []
    visitor = Visitor(chromium, PHONE, complaints)

    def look(sitting, name, rest="", *, coach=False, motion=False):
        page = visitor.page
        page.context.clear_cookies()
        for key, cookie in as_(sitting.coach if coach else None).cookies.items():
            page.context.add_cookies([{"name": key, "value": cookie.value, "url": live_server.url}])
        page.emulate_media(reduced_motion="no-preference" if motion else "reduce")
        assert page.goto(live_server.url + url(sitting.table, rest)).ok
        if not motion:
            visitor.check(f"{sitting.table.game_name}-{name}")
        return page

    yield look
    visitor.page.close()
    assert complaints == []
