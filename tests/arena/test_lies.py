"""The lie model's worked examples, and what holds for any belief."""

from itertools import product

import pytest

from arena import lies
from arena.lies import Answer, Belief, Occasion, Situation
from arena.talk import Certainty

GUESS, LIKELY, SURE = Certainty
HARM = lies.harm(fear=0.6, esteem=lies.esteem(good=0.5, honest=0.5, powerful=0.2))


def occasion(situation, round_, harm=HARM, fear=0.2, greatest=True):
    return Occasion(situation, 6, lies.time_left(round_, 8), harm, fear, greatest)


def merits(belief, occasion):
    found = {option.answer: option.merit for option in lies.options(belief, occasion)}
    return [found.get(answer) for answer in Answer]


@pytest.mark.parametrize(("mine", "threats"), [((3, 3, 0), [8.7, 13.5]), ((3, 2, 0), [6.9, 11.3])])
def test_a_rivals_threat_is_what_of_theirs_beats_what_of_mine(mine, threats):
    rivals = [(1.8, 2.6, 1.1), (2.2, 1.8, 2.3)]

    assert [lies.threat(theirs, mine) for theirs in rivals] == pytest.approx(threats)


def test_rivals_who_tie_at_six_decimals_are_all_the_greatest_threat():
    assert lies.greatest({"Ada": 0.1 + 0.2, "Bo": 0.3, "Cy": 0.29999}) == ["Ada", "Bo"]


@pytest.mark.parametrize(
    ("belief", "when", "expected", "says"),
    [
        ((3, SURE), occasion(Situation.ASKED, 1), [0.19, 0.18, None, 0.09, -0.18], (3, SURE)),
        (
            (3, SURE),
            occasion(Situation.ASKED, 1, fear=0),
            [0.1, 0.18, None, 0.09, -0.18],
            (3, LIKELY),
        ),
        ((3, SURE), occasion(Situation.ASKED, 8), [0.09, 0.18, None, 0.54, 0.27], (1, SURE)),
        ((3, SURE), occasion(Situation.ASKED, 8, greatest=False), [0.09, *[None] * 4], (3, SURE)),
        ((2, GUESS), occasion(Situation.GOSSIP, 1), [0.13, None, 0.21, 0.09, 0], (2, LIKELY)),
        ((1, LIKELY), occasion(Situation.GOSSIP, 8), [0.06, 0.12, 0.24, 0.18, 0.36], (3, LIKELY)),
        (
            (3, SURE),
            occasion(Situation.ASKED, 8, harm=0.2, fear=0.9),
            [0.405, 0.06, None, 0.18, 0.09],
            (3, SURE),
        ),
    ],
    ids=["early", "no fear", "late", "a lesser threat", "bluff", "low count", "truth as a weapon"],
)
def test_the_answer_with_the_most_merit_is_given(belief, when, expected, says):
    assert merits(Belief(*belief), when) == expected
    assert lies.best(Belief(*belief), when).says == says


@pytest.mark.parametrize(
    ("round_", "fear", "truth", "overstating", "answer"),
    [(2, 0.5, 0.291667, 0.09, Answer.TRUTH), (3, 0.75, 0.370833, 0.3825, Answer.OVERSTATE_COUNT)],
)
def test_in_a_pact_the_lie_gains_merit_as_time_runs_out(round_, fear, truth, overstating, answer):
    harm = lies.harm(fear=fear, esteem=1.5)
    deal = Occasion(Situation.DEAL, 1, lies.time_left(round_, 4), harm, fear, True)

    assert merits(Belief(0, SURE), deal)[::4] == [truth, overstating]
    assert lies.best(Belief(0, SURE), deal).answer is answer


def test_a_tie_goes_to_the_earlier_answer():
    harmless = occasion(Situation.NEWS, 8, harm=0, fear=0)

    assert set(merits(Belief(3, LIKELY), harmless)) == {0}
    assert lies.best(Belief(3, LIKELY), harmless).answer is Answer.TRUTH


def test_a_match_of_one_round_has_no_time_left():
    assert lies.time_left(1, 1) == 0


def test_every_lie_is_in_range_and_differs_from_the_belief_in_one_way():
    for count, certainty, situation in product(range(7), Certainty, Situation):
        truth, *untruths = lies.options(Belief(count, certainty), occasion(situation, 4))

        assert truth.says == (count, certainty)
        # At either end of the counts or of the certainties, there is one way fewer to lie.
        assert len(untruths) == 4 - (count in (0, 6)) - (certainty is not LIKELY)
        for lie in untruths:
            assert 0 <= lie.says.number <= 6
            assert (lie.says.number == count) != (lie.says.certainty == certainty)
