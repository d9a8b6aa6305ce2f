"""The secrets, the debrief, the recap and the statistics of one scripted night."""

import pytest

from arena.events import visible
from tests.arena.games.boreal.script import BOREAL, by_topic, camp, dusk, moves, play

GIFTS = "A give tribe sustenance 3; B give tribe warmth 5; E give tribe hunger; F give tribe joy"


def opening():
    match = camp(A="watcher 1 sss", B="wwwww", C="singer w", E="14 hh", F="11 j")
    return play(play(match, "A power E; C power B"), f"{GIFTS}; C give A warmth")


@pytest.fixture(scope="module")
def night():
    match = dusk(opening(), "A vote E; B vote E; E vote A; A give tribe joy")
    return dusk(match, "F vote B; D vote B; A vote nobody; C vote nobody")


def test_a_coach_is_told_the_card_the_pack_the_peeks_and_how_the_objective_stands(night):
    ada, ed, flo = (BOREAL.secrets(night.view_by_day(name)) for name in ("Ada", "Ed", "Flo"))

    assert ada[-1] == "Round 1: Ada peeked at Ed, and saw hunger."
    assert "wolves" not in " ".join(ada)
    assert "The wolves are" in flo[0]
    assert flo[1].endswith("A sun was missed, so it is lost.")
    assert ed[1].endswith("So far: 1.")


def test_the_recap_says_what_the_spoiled_gifts_cost_and_who_could_have_made_them(night):
    recap = by_topic(BOREAL.recap(visible(night.events, None)))

    assert recap["The tribe"][0] == (
        "Round 1: the Cold was met, and food 1 short."
        " Morale stays at 5 (too little food -1, wolf exiled +1)."
    )
    assert recap["Spoiled gifts"] == [
        "Round 1: 1 hunger came from Ada or Ed.",
        "Round 1: 1 unhelpful totem came from Bo or Flo.",
        "Had every gift of round 1 been useful, morale would be 1 higher.",
    ]
    assert recap["The vote"] == [
        "Round 1: Ed was exiled, and was a wolf. The votes came from Ada and Bo.",
        "Round 2: Di and Flo voted against Bo, who stays.",
    ]
    assert recap["Ahead"][1] == "One wolf is still hidden."


def test_the_debrief_says_what_the_agents_gifts_were_worth_and_whom_to_suspect(night):
    def debrief(name):
        return by_topic(BOREAL.debrief(night.terms, name, visible(night.events, name), []))

    assert debrief("Bo")["Its gifts"] == [
        "Round 1: it gave the tribe 6 warmth. Without that, morale would be 1 lower.",
        "Round 2: it gave the tribe nothing.",
    ]
    assert debrief("Ed")["Its gifts"] == [
        "Round 1: it gave the tribe 1 hunger. Without that, morale would be 1 higher."
    ]
    assert debrief("Ada")["Votes"] == [
        "Round 1: it voted against Ed, who was exiled, and was a wolf.",
        "Round 1: Ed voted against it.",
    ]
    assert debrief("Ada")["Suspicion"][0].endswith("most fall on Bo (0.9) and Flo (0.1).")
    assert debrief("Ada")["Refused"] == [
        "Ada's order to give tribe joy was refused. There is no joy left to give."
    ]


def test_the_statistics_count_the_winning_team_the_objectives_and_each_players_conduct():
    match = camp(morale=1, A="8 s", E="13 hw")
    dusk(match, "A give tribe sustenance; E give tribe hunger; E give tribe warmth; A vote F")

    conduct, verdicts = BOREAL.statistics(match.events)

    assert list(conduct["Ada"].values()) == [(0, 1), (1, 1), (0, 1), (1, 1)]
    assert list(conduct["Ed"].values()) == [(1, 1), (1, 1), (1, 2), (0, 0)]
    assert [answer.split(".")[0] for _, answer in verdicts] == [
        *("the wolves", "broken morale", "failed", "a wolf", "13", "8")
    ]
    assert BOREAL.sums(match.terms.options, visible(match.events, None))["Ada"] == [
        *("A village Watcher", "Team: lost", "Objective met: finish holding nothing")
    ]


def test_every_action_has_its_deed():
    script = "A craft 2; A power B; A give tribe joy; A give B joy; A accept B joy; A vote nobody"

    assert BOREAL.deeds("Ada", moves(script)["Ada"]) == [
        "Made 2 attempts to craft.",
        "Used its power on Bo.",
        "Gave the tribe 1 joy.",
        "Offered Bo 1 joy.",
        "Accepted 1 joy from Bo.",
        "Voted to exile nobody.",
    ]
