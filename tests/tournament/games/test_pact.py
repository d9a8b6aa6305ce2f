import pytest
from playwright.sync_api import expect

from tests.tournament.games.sitting import LONGEST_NAMES
from tests.tournament.tables import SHORT


def test_the_ring_has_a_triangle_for_each_pact_that_the_dawn_reveals(sit):
    sitting = sit("pact", seats=5, options=SHORT)
    assert len(sitting.page().select(".ring .agent")) == 5

    page = sitting.play(nights=1).page()

    assert len(page.select(".ring .triangle")) == len(page.select("#stage .pact")) > 0


def merits(sit, **plan):
    """Five Merits: each gossips in private as night 2 begins, and lies since it is the last."""
    sitting = sit("pact", seats=5, options={"multipliers": [1, 2], "talk_windows": 1}, **plan)
    sitting.table.seats.update(temperament="Merit")
    return sitting


def test_private_claims_and_their_marks_are_kept_from_spectators_and_shown_in_the_replay(sit):
    sitting = merits(sit).play(nights=1, windows=1)
    assert not sitting.page().select(".claim")

    sitting.finish()

    talk = sitting.page("replay/4/")
    assert len(talk.select("#claims .claim")) == 5
    assert [turn.text.count("Claimed that") for turn in talk.select(".turn")] == [1] * 5
    dawn, outside = sitting.page("replay/6/"), sitting.page("replay/6/?as=spectator")
    assert [tag.text for tag in dawn.select("#marks .tag")] == ["LIE"] * 5
    assert sum("chose BETRAY" in lie.text for lie in dawn.select("#stage .lies li")) == 5
    assert "chose BETRAY" not in outside.text
    assert "would HONOR" in outside.select_one("#stage .lies").text


@pytest.mark.slow
def test_a_dawn_is_revealed_pact_by_pact_and_the_replay_fits_a_phone(sit, look):
    sitting = merits(sit, names=LONGEST_NAMES).play(nights=1)

    page = look(sitting, "dawn", motion=True)
    expect(page.locator("#standings")).to_be_hidden()
    expect(page.locator("#revealed .play")).to_have_count(3)
    look(sitting.finish(), "replay", "replay/6/", coach=True)
    look(sitting, "claims", "replay/4/?as=1")
