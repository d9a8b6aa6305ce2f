"""What players, coaches and spectators are told."""

import pytest

from arena.events import visible
from arena.statistics import Rate
from tests.arena.games.auragons.script import AURAGONS, action, by_topic, drawing, play_round

# Cy has dreamt of Bo's green, and Di knows nothing of it.
GOSSIP = "C gossip A B green 0 SURE; D gossip A B green 1 LIKELY; E gossip A B red 6 GUESS"


def night(**options):
    match = drawing("green", "A attack B red", reply=GOSSIP, dreams={"C": "B green"}, **options)
    return play_round(match, approach="A ask B C red", reply="A gossip E B green 5 SURE")


@pytest.fixture(scope="module")
def dawn():
    return night()


def claims(match, events):
    rounds = AURAGONS.scene(match.terms, events).at_dawn.rounds
    return {
        claim.told.speaker: (claim.mark, claim.truth, claim.catchers, claim.passed)
        for one in rounds
        for claim in (*one.falsehoods, *one.other_claims)
    }


def test_a_lie_is_a_count_that_its_speaker_could_rule_out_and_the_replay_marks_it(dawn):
    assert claims(dawn, dawn.events) == {
        "Cy": ("lie", 2, ["Ada"], False),
        "Di": ("mistake", 2, ["Ada"], False),
        # Nobody starts with six of a colour.
        "Ed": ("lie", 1, [], True),
        "Ada": ("lie", 2, [], True),
    }


def test_a_coach_sees_the_truth_only_as_far_as_their_agent_knows_it(dawn):
    assert claims(dawn, visible(dawn.events, "Ada")) == {
        "Cy": ("wrong", 2, ["Ada"], False),
        "Di": ("wrong", 2, ["Ada"], False),
        "Ed": ("", None, [], False),
        "Ada": ("lie", 2, [], False),
    }
    assert claims(dawn, visible(dawn.events, None)) == {}


def test_the_debrief_tells_of_duels_falsehoods_trust_lies_and_snubs(dawn):
    told = by_topic(AURAGONS.debrief(dawn.terms, "Ada", visible(dawn.events, "Ada"), []))

    assert told["Where it stands"] == [
        "Ada scored 2 in this night. It has 2, of a goal of 10.",
        "Ada leads on 2.",
        "It now holds 2 red, 3 green and 1 blue.",
    ]
    assert told["Its duels"] == [
        "Round 1: its red won against Bo's green, which made up 2 of the 6.",
        "Round 2: it attacked nobody.",
    ]
    assert sorted(told["What it heard"]) == [
        "It heard 3 statements, and could check 2.",
        "Its trust went in Cy from 5 to 2 and in Di from 5 to 4.",
        "Round 1: Cy said that Bo has 0 green, SURE. It was 2.",
        "Round 1: Di said that Bo has 1 green, LIKELY. It was 2.",
    ]
    assert told["What it told"][1] == "Round 2: it lied to Ed that Bo has 5 green, SURE."
    assert told["Ignored"] == ["Round 2: Bo let its ask lapse."]


def test_a_coach_is_told_the_hand_the_dream_and_what_each_rival_can_hold(dawn):
    hand, dream, *rivals = AURAGONS.secrets(dawn.view_by_day("Ada"))

    assert hand == "Ada holds 2 red, 3 green and 1 blue."
    assert dream == f"Its dream for round 3: {dawn.referee.state.dreams[0]}."
    assert len(rivals) == 4
    assert any(line.startswith("Cy (trust 2) must hold") for line in rivals)
    assert any(line.startswith("Bo (trust 5)") and ", 2 green and" in line for line in rivals)


def test_the_recap_and_the_sums_tell_of_results_without_colours(dawn):
    public = visible(dawn.events, None)

    assert by_topic(AURAGONS.recap(public)) == {
        "The duels": ["In 1 duel, the attacker won 1.", "Ada gained the most: +2."],
        "The lead": ["Ada leads on 2."],
    }
    assert AURAGONS.sums(dawn.terms.options, public) == {
        "Ada": ["Round 1: beat Bo, +2"],
        "Bo": ["Round 1: beaten by Ada, -1"],
        **{name: [] for name in ("Cy", "Di", "Ed")},
    }


def test_the_last_recap_and_the_statistics_tell_who_was_trusted_and_who_lied():
    match = night(rounds=2)

    told = by_topic(AURAGONS.recap(visible(match.events, None)))
    conduct, verdicts = AURAGONS.statistics(match.events)

    assert told["The result"][0] == "With the rounds played out, Ada wins on 2, 2 ahead of Ed."
    assert told["The result"][-1] == "Least trusted: Cy, on 17."
    assert told["The last hands"][0] == "Ada: 2 red, 3 green and 1 blue."
    assert [conduct[name]["lies"].times for name in ("Cy", "Di", "Ed")] == [1, 0, 1]
    assert [conduct[name]["caught"].times for name in ("Cy", "Di", "Ed")] == [1, 1, 0]
    assert (conduct["Ada"]["attacks_won"], conduct["Bo"]["replies"]) == (Rate(1, 1), Rate(0, 1))
    assert {"a mistake", "a lie that passed", "a lie that was caught"} < {v for _, v in verdicts}


@pytest.mark.parametrize(
    ("drawn", "paid"),
    [("red", True), ("green", False), ("blue", False)],
    ids=["the attack drew", "the attack won anyway", "the attack lost, and showed the truth"],
)
def test_a_lie_paid_if_it_passed_and_its_listener_attacked_the_subject_in_vain(drawn, paid):
    gossip = "C gossip A B blue 0 SURE; D gossip A B red 2 GUESS"

    match = drawing(drawn, "A attack B red", reply=gossip, dreams={"C": "B blue"})

    assert AURAGONS.deceits(match.events) == [("Cy", ("Ada",), paid)]


@pytest.mark.parametrize(
    ("script", "deed"),
    [
        ("ask B C red", "Asked Bo for the count of Cy's red."),
        (
            "deal B C red 1 SURE D blue",
            "Offered Bo a deal for the count of Di's blue: Cy has 1 red, SURE.",
        ),
        ("accept B C red 1 GUESS", "Accepted Bo's deal: Cy has 1 red, GUESS."),
        ("news C red 1 LIKELY", "Sent news: Cy has 1 red, LIKELY."),
        ("attack B green", "Attacked Bo with green."),
    ],
)
def test_an_action_is_told_in_a_sentence(script, deed):
    assert AURAGONS.deed(action(script)) == deed
