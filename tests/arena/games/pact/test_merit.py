"""Merit takes over Ada's seat after a scripted start. In a script a small letter betrays."""

import pytest

from agents.bots import find_bot
from agents.contract import Briefing
from arena import lies
from arena.games.pact.bots.merit import Rivals
from arena.games.pact.events import Revealed
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import Choice
from arena.lies import Situation
from tests.arena.games.pact.script import (
    bargain,
    initials,
    night_of_claims,
    only,
    report,
    start,
    tells,
)

MERIT = find_bot("pact", "Merit")
BOS_WORD = {"Bo": {"promise": {"Cy, Di": "HONOR", "Ed, Flo": "HONOR"}}}


def after_bos_betrayals(quiet_nights):
    """Bo leads, with two betrayals and two broken promises: good 1/4, honest 1/4, powerful 1."""
    match = night_of_claims(start(6, cuts=[0] * 4), "bCD bEF", huddle=BOS_WORD)
    for _ in range(quiet_nights):
        night_of_claims(match, "")
    return match


def move(match):
    return MERIT.decide(Briefing(match.view("Ada"), match.menu("Ada"), "1")).move


def gossip(match):
    return [message for message in move(match)["say"] if "claim" in message]


@pytest.mark.parametrize(
    ("round_", "fear", "merit", "choice"),
    [(2, 0.5, 0.291667, "HONOR"), (3, 0.75, 0.3825, "BETRAY")],
)
def test_example_9_it_promises_honor_and_betrays_its_greatest_threat_from_round_3(
    round_, fear, merit, choice
):
    match = after_bos_betrayals(round_ - 2)
    bargain(match, "ABC ADE")
    rivals = Rivals(Knowledge(match.view("Ada")))

    assert (rivals.threats, rivals.fear("Bo")) == (["Bo"], fear)
    assert rivals.harm("Bo") == lies.harm(fear=fear, esteem=1.5)
    assert rivals.tell(Situation.DEAL, Choice.BETRAY, "Bo", "Bo").merit == merit
    assert move(match)["promise"] == {"Bo, Cy": "HONOR", "Di, Ed": "HONOR"}
    match.play({})
    assert move(match)["choices"] == {"Bo, Cy": choice, "Di, Ed": "HONOR"}


def test_rivals_who_tie_as_its_greatest_threat_are_all_betrayed():
    match = night_of_claims(start(6, multipliers=[1, 1], cuts=[0, 0]), "bDE cDF")
    bargain(match, "ABD ACE ADF")
    match.play({})

    assert move(match)["choices"] == {"Bo, Di": "BETRAY", "Cy, Ed": "BETRAY", "Di, Flo": "HONOR"}


def test_it_has_no_gossip_before_it_has_seen_a_choice():
    assert gossip(start()) == gossip(night_of_claims(start(), "")) == []


def test_early_on_it_tells_the_truth_about_its_threats_latest_choice():
    match = after_bos_betrayals(0)
    last = only(Revealed, match.events)[-1]

    (message,) = gossip(match)

    assert message["claim"] == report("choice", "BETRAY", initials(last.trio))


def test_in_the_final_it_tells_a_dangerous_listener_that_the_betrayer_honored():
    (message,) = gossip(night_of_claims(after_bos_betrayals(1), "cDE cDF bAD"))

    assert (message["to"], message["claim"]) == (["Cy"], report("choice", "HONOR", "BAD", 3))


@pytest.mark.parametrize(("liar", "to"), [("Di", "A"), ("Ed", "A"), ("Flo", "all")])
def test_it_gossips_to_whoever_it_would_most_harm_such_as_one_whom_it_saw_lie(liar, to):
    tale = {liar: tells(to, report("choice", "HONOR", "BCD"))}

    (message,) = gossip(night_of_claims(after_bos_betrayals(0), "", tale))

    assert message["to"] == [liar]
