import pytest

from agents.bots import BOTS, find_bot
from agents.contract import Coaching
from agents.table import Table
from arena.errors import BadRedLine
from arena.games.pact.events import Revealed
from arena.recount import recount
from arena.red_lines import RedLine
from tests.arena.games.pact.script import (
    HELLO,
    PACT,
    all_sign,
    bargain,
    greetings,
    only,
    play_nights,
    plays,
    sealed,
    start,
)

KINDS = PACT.red_lines


def line(text):
    return RedLine(*text.split())


def narrowed(match, *lines):
    return PACT.narrow(match.menu("Ada"), [line(text) for text in lines])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("honor", "betray"),
        ("honor Bo", "betray Bo"),
        ("honor", "betray Bo"),
        ("betray Bo", "honor"),
    ],
)
def test_lines_that_conflict_are_refused(first, second):
    with pytest.raises(BadRedLine, match="conflicts with"):
        KINDS.check(line(second), beside=[line("shun Cy"), line(first)])


def test_a_line_is_read_however_it_is_typed():
    assert KINDS.read(" Honor", " bo ", ["Bo"]) == RedLine("honor", "Bo")


@pytest.mark.parametrize(
    ("kind", "player", "reason"),
    [("shun", "", "needs a player"), ("honor", "Zed", "No rival"), ("win", "", "honor, betray")],
)
def test_a_line_that_makes_no_sense_is_refused_with_the_reason(kind, player, reason):
    with pytest.raises(BadRedLine, match=reason):
        KINDS.read(kind, player, ["Bo"])


@pytest.mark.parametrize(
    ("lines", "choice"),
    [(["honor Bo", "betray Cy"], "HONOR"), (["betray Cy", "honor Bo"], "BETRAY")],
)
def test_where_two_lines_meet_in_one_pact_the_first_wins(lines, choice):
    KINDS.check(line(lines[1]), beside=[line(lines[0])])
    match = start()
    bargain(match, "ABC ABD ACE")
    match.play({})

    assert narrowed(match, *lines).fallback() == {
        "choices": {"Bo, Cy": choice, "Bo, Di": "HONOR", "Cy, Ed": "BETRAY"}
    }


@pytest.mark.parametrize("trio", [["Bo", "Cy"], [" BO", "Ada", "Cy"], "cy, bo"])
def test_a_shunned_player_cannot_be_signed_with(trio):
    checked = narrowed(start(), "shun Bo").check({"sign": [trio, ["Cy", "Di"]]})

    assert checked.move["sign"] == [["Ada", "Cy", "Di"]]
    assert (checked.overruled, checked.problems) == (["It tried to sign with Bo."], [])


@pytest.mark.parametrize("later", [{}, {"refuse": []}, {"refuse": ["Ed"]}])
def test_a_shunned_player_is_refused_at_last_call_whatever_the_agent_says(later):
    match = start(5)
    match.play(
        greetings("BCDE") | all_sign("ABC") | {"Ada": narrowed(match, "shun Bo").check(HELLO).move}
    )
    while match.window.name == "talk":
        match.play({"Ada": narrowed(match, "shun Bo").check(later).move})

    mine = [pact for pact in sealed(match) if "A" in pact]
    assert mine
    assert not [pact for pact in mine if "B" in pact]


def test_a_red_line_adds_to_the_agents_own_refusals_and_does_not_replace_them():
    match = start()
    match.play({"Ada": {"refuse": ["Ed"]}})

    assert narrowed(match, "shun Bo").fallback() == {"refuse": ["Bo", "Ed"]}


def test_with_everyone_shunned_the_agent_can_still_talk():
    menu = narrowed(start(5), "shun Bo", "shun Cy", "shun Di", "shun Ed")

    assert list(menu.parts()) == ["say"]


@pytest.mark.parametrize("bot", BOTS["pact"], ids=lambda bot: bot.name)
@pytest.mark.parametrize("choice", ["HONOR", "BETRAY"])
def test_red_lines_bind_every_bot_and_the_record_recounts_without_them(bot, choice):
    match = start()
    agents = dict.fromkeys(match.terms.players, find_bot("pact", "Gambler")) | {"Ada": bot}
    coaching = Coaching(red_lines=(line(choice.lower()), line("shun Bo")))

    list(Table(match, agents, coaching={"Ada": coaching}).play())

    assert {play.choice for play in plays(match, "Ada")} == {choice}
    assert not [pact for pact in only(Revealed, match.events) if {"Ada", "Bo"} <= set(pact.trio)]
    assert recount(match.record()).events == match.events


def test_lines_that_make_three_pacts_impossible_are_warned_of():
    match = start(5)

    def warnings(*lines):
        return PACT.warnings(match.view_by_day("Ada"), [line(text) for text in lines])

    assert warnings("shun Bo", "betray") == []
    assert warnings("shun Bo", "shun Cy") == [
        "These lines leave Ada room for 1 pact tonight, not 3. That will cost at least 8 points."
    ]
    play_nights(match, "ACD")
    assert "room for 2 pacts" in warnings("shun Bo")[0]
