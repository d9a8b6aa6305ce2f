import pytest
from playwright.sync_api import expect

from tests.tournament.games.sitting import LONGEST_NAMES
from tests.tournament.playing import enter, fresh, launch
from tests.tournament.web.pages import as_, soup, url, words
from tournament.lifecycle import phases

SHORT = {"turns": 4, "talk_windows": 0}


def texts(page, selector):
    return [" ".join(found.get_text().split()) for found in page.select(selector)]


def test_the_board_follows_a_match_from_the_start_to_its_replay(sit):
    sitting = sit("weapons", seats=6, options=SHORT)
    page = sitting.page()
    assert texts(page, ".board .zone-name") == ["Gold", "Red", "Blue", "Green", "Violet"]
    assert texts(page, ".fighter strong") == ["100 Health"] * 6
    assert not page.select(".board .stroke, .board .pin")

    page = sitting.play(windows=1).page()
    assert len(page.select(".board .move")) == len(page.select("#turn-1 .moved")) > 0

    page = sitting.play(windows=2).page()
    assert len(page.select(".board .hit")) == len(page.select("#turn-3 .fired")) > 0
    assert len(page.select(".board .piece")) == 6
    assert len(page.select(".board .dead")) == len(page.select("#turn-3 .died"))
    assert page.select(".board .pin")

    sitting.finish()
    assert texts(sitting.page("replay/2/"), ".turn-log summary") == ["Turn 2", "Turn 1"]
    assert "The last turn is over." in texts(sitting.page("replay/4/"), ".verdict")[0]


def test_the_rules_page_lists_the_weapons_and_the_front_page_prices_a_life(db):
    rules, front = (soup(as_(None).get(path)) for path in ("/rules/weapons/", "/?game=weapons"))

    assert len(rules.select("#weapons tbody tr")) == 8
    assert texts(front, ".prices strong") == ["0", "125", "20", "175", "60", "275"]


@pytest.mark.slow
def test_a_dawn_is_revealed_line_by_line_and_the_fullest_board_fits_a_phone(sit, look):
    sitting = sit("weapons", seats=8, names=LONGEST_NAMES, options=SHORT).play(windows=2)
    look(sitting, "live")

    page = look(sitting.play(windows=1), "dawn", motion=True)
    expect(page.locator(".ministry")).to_be_hidden()
    expect(page.locator("#revealed .deed")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator(".fighter:visible")).to_have_count(8)

    look(sitting.finish(), "replay", "replay/3/")


def test_no_day_waits_for_the_coach_of_an_agent_that_is_dead(organizer, coach, rival):
    table = launch(organizer, game="weapons", seats=4, house_seats=2)
    for user, name in ((coach, "Zoë"), (rival, "Otto")):
        enter(user, table, name, "Raider")
    rows = [row | {"remark": "Dead" * (row["player"] == "Zoë")} for row in fresh(table).standings]
    type(table).objects.update(standings=rows)

    assert "ready for night" not in words(as_(coach).get(url(table, "seat/")))
    phases.set_ready(rival, table.pk, night=1, ready=True)
    assert fresh(table).phase == "night"
