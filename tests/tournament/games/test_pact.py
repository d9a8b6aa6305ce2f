import pytest
from playwright.sync_api import expect

from tests.tournament.games.sitting import LONGEST_NAMES
from tests.tournament.tables import SHORT


def test_the_ring_has_a_triangle_for_each_pact_that_the_dawn_reveals(sit):
    sitting = sit("pact", seats=5, options=SHORT)
    assert len(sitting.page().select(".ring .agent")) == 5

    page = sitting.play(nights=1).page()

    assert len(page.select(".ring .triangle")) == len(page.select("#stage .pact")) > 0


@pytest.mark.slow
def test_a_dawn_is_revealed_pact_by_pact_and_the_replay_fits_a_phone(sit, look):
    sitting = sit("pact", seats=5, names=LONGEST_NAMES, options=SHORT).play(nights=1)

    page = look(sitting, "dawn", motion=True)
    expect(page.locator("#standings")).to_be_hidden()
    expect(page.locator("#revealed .play")).to_have_count(3)
    look(sitting.finish(), "replay", "replay/3/", coach=True)
