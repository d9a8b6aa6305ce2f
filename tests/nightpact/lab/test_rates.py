"""The intervals keep their word, on made-up matches whose true rates are known."""

from random import Random

import pytest

from nightpact.lab.rates import ByMatch, _t_for, difference

RUNS = 400


def match(random, rate, mood=None):
    """Ten to thirty choices that nearly all go one way, as when a table turns on a player."""
    is_sour = (random.random() if mood is None else mood) < rate
    chances = random.randint(10, 30)
    return sum(
        is_sour if random.random() < 0.9 else random.random() < rate for _ in range(chances)
    ), chances


@pytest.mark.parametrize(
    ("risk", "freedom", "t"),
    [(0.05, 1, 12.706), (0.05, 2, 4.303), (0.05, 9, 2.262), (0.01, 30, 2.75)],
)
def test_students_t_is_as_in_the_tables(risk, freedom, t):
    assert _t_for(risk, freedom) == pytest.approx(t, abs=0.001)


@pytest.mark.parametrize(("matches", "rate"), [(5, 0.5), (20, 0.3), (60, 0.1)])
def test_an_interval_covers_the_truth_though_a_matchs_choices_go_together(matches, rate):
    random = Random(matches)
    runs = [[match(random, rate) for _ in range(matches)] for _ in range(RUNS)]

    shares = [ByMatch.of(run).share() for run in runs]

    assert 0.92 <= sum(share.low <= rate <= share.high for share in shares) / RUNS < 1


def test_many_choices_in_one_match_or_in_matches_all_alike_prove_little():
    assert ByMatch.of([(500, 1_000)]).share().low < 0.01
    assert ByMatch.of([(0, 1_000)] * 10).share().high > 0.3


@pytest.mark.parametrize("pairing", ["alike", "apart", "opposed"])
@pytest.mark.parametrize("rates", [(0.3, 0.3), (0.45, 0.2)])
def test_a_gaps_interval_covers_the_truth_however_the_pairs_move(pairing, rates):
    random, covered = Random(1), 0
    for _ in range(RUNS):
        moods = [random.random() for _ in range(25)]
        others = [{"alike": one, "apart": None, "opposed": 1 - one}[pairing] for one in moods]
        gap = difference(
            [match(random, rates[0], mood) for mood in moods],
            [match(random, rates[1], mood) for mood in others],
        )
        covered += gap.low <= rates[0] - rates[1] <= gap.high

    assert covered / RUNS >= 0.92


def test_pairing_finds_a_gap_that_the_matches_own_swings_would_hide():
    first = [(times + 1, 20) for times in range(19)] * 2
    second = [(times, 20) for times in range(19)] * 2

    assert difference(first, second).low > 0
    assert difference(first, Random(1).sample(second, len(second))).low < 0


@pytest.mark.parametrize(("seeds", "gap"), [(2, 0), (3, 0), (10, 0.1), (30, 0.03)])
def test_pairs_that_nearly_always_agree_leave_room_for_one_that_does_not(seeds, gap):
    random, covered = Random(1), 0
    for _ in range(RUNS):
        moods = [random.random() for _ in range(seeds)]
        found = difference(*([(mood < rate, 1) for mood in moods] for rate in (0.5 + gap, 0.5)))
        covered += found.low < gap < found.high

    assert covered / RUNS >= 0.95
