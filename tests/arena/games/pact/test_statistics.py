import pytest

from tests.arena.games.pact.script import PACT, bargain, commits, play_huddle, play_nights, start


def habit(match, name):
    conduct = PACT.statistics(match.events).conduct
    return {player: rates[name] for player, rates in conduct.items()}


def verdicts(match):
    return [(question.label, answer) for question, answer in PACT.statistics(match.events).verdicts]


def test_betrayals_are_a_share_of_a_players_choices_over_every_round():
    match = play_nights(start(5, multipliers=[1, 1]), "aBC ABD", "abE")

    assert habit(match, "betrayals") == {
        "Ada": (2, 3),
        "Bo": (1, 3),
        "Cy": (0, 1),
        "Di": (0, 1),
        "Ed": (0, 1),
    }


def test_a_promise_is_broken_by_either_choice_and_only_promises_count():
    match = start(5, multipliers=[1])
    bargain(match, "ABC ABD")
    play_huddle(
        match,
        {
            "Ada": {"promise": {"Bo, Cy": "HONOR", "Bo, Di": "HONOR"}},
            "Bo": {"promise": {"Ada, Cy": "BETRAY"}},
            "Cy": {"promise": {"Ada, Bo": "BETRAY"}},
        },
    )
    match.play(commits("aBc ABd"))

    assert habit(match, "broken_promises") == {
        "Ada": (1, 2),
        "Bo": (1, 1),
        "Cy": (0, 1),
        "Di": (0, 0),
        "Ed": (0, 0),
    }


def test_a_default_is_neither_a_choice_nor_a_promise_kept_or_broken():
    match = start(5, multipliers=[1])
    bargain(match, "ABC")
    play_huddle(match, {"Ada": {"promise": {"Bo, Cy": "BETRAY"}}})
    match.play(commits("ABC", silent="A"))

    assert PACT.statistics(match.events).conduct["Ada"] == {
        "betrayals": (0, 0),
        "broken_promises": (0, 0),
        "no_promise": (0, 0),
        "lying_reports": (0, 0),
        "missing_pacts": (2, 3),
    }


def test_slots_are_counted_only_while_a_player_is_in():
    missing = habit(play_nights(start(6), "ABC ABD", "", "", ""), "missing_pacts")

    assert (missing["Ada"], missing["Flo"], missing["Ed"]) == ((10, 12), (12, 12), (6, 6))


def test_a_cut_of_several_is_one_verdict_between_the_last_to_go_and_the_lowest_to_stay():
    # Gus goes on his total. Flo is level with Hana, and goes by the alphabet.
    match = play_nights(start(8, multipliers=[1, 1], cuts=[2, 0]), "ABC ADE BCD EFH", "")

    assert [row.player for row in match.standings if row.out] == ["Flo", "Gus"]
    assert verdicts(match)[:-1] == [("What decided a cut", "the alphabet")]


def test_each_round_with_a_cut_has_its_own_verdict():
    match = play_nights(start(8), "ABC DEF", "ABD CEF ACG", "", "")

    assert [label for label, _ in verdicts(match)] == [
        "What decided a cut",
        "What decided a cut",
        "What decided the win",
    ]


@pytest.mark.parametrize(
    ("nights", "criterion"),
    [
        (["ABe", "ABC"], "total"),
        (["aBC cde", "BCe"], "round score"),
        (["abc abd", ""], "betrayals"),
        (["CDE", ""], "the alphabet"),
    ],
)
def test_a_match_without_a_cut_says_only_what_decided_the_win(nights, criterion):
    match = play_nights(start(5, multipliers=[1, 1]), *nights)

    assert verdicts(match) == [("What decided the win", criterion)]
