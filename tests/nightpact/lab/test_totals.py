import gc
import pickle
import random
import tracemalloc

import pytest

from arena.game import Terms
from arena.match import Match
from nightpact.lab.outcomes import Outcome
from nightpact.lab.totals import Totals
from tests.arena.games.pact.script import PACT
from tests.nightpact.lab.made_up import Teams, figures_of, outcome

FIVE = ["Saint"] * 5


def silent_match(**claims):
    match = Match(Terms.agree(PACT, ["Zed", "émile", "Fay", "bo", "Cy"], {"multipliers": [1]}), "1")
    match.play({}, {"Zed": "timeout"})
    while match.window:
        match.play({})
    record = match.record().model_copy(update=claims)
    return Outcome.of(match, record), len(record.windows)


def test_an_outcome_has_each_players_kind_cost_defaults_and_place_in_the_alphabet():
    played, moves = silent_match(seats={"Zed": "llm:x", "bo": "Saint"}, microdollars={"Zed": 70})

    assert [
        (one.kind, one.microdollars, one.defaults, one.in_alphabet, one.won)
        for one in pickle.loads(pickle.dumps(played)).showings
    ] == [
        ("llm:x", 70, (1, moves), 4, False),
        ("not recorded", None, (0, moves), 2, False),
        ("not recorded", None, (0, moves), 3, False),
        ("Saint", 0, (0, moves), 0, True),
        ("not recorded", None, (0, moves), 1, False),
    ]


def test_players_who_tie_share_the_win_and_the_places_that_they_cover():
    played, _ = silent_match(result={"placings": [["Zed", "Cy"], ["émile", "Fay", "bo"]]})
    by_seat, _ = figures_of([played]).numberings

    assert [one.place for one in played.showings] == [1.5, 4, 4, 4, 1.5]
    assert [one.wins.rate for one in by_seat.positions] == [0.5, 0, 0, 0, 0.5]


def test_kinds_come_best_first_with_their_rates_per_seat():
    kinds = ["Saint", "Saint", "Saint", "Snake", "Mirror"]
    figures = figures_of([outcome(kinds, [0]), outcome(kinds, [1, 3]), outcome(FIVE, [0])])

    assert [
        (one.name, one.wins.seats, one.wins.wins, one.mean_place.value) for one in figures.kinds
    ] == [
        ("Snake", 2, 0.5, 4),
        ("Saint", 11, 2.5, pytest.approx(27 / 11)),
        ("Mirror", 2, 0, 5),
    ]
    assert [habit[:2] for habit in figures.kinds[1].habits] == [(11, 44)] * len(figures.game.habits)


@pytest.mark.parametrize(
    ("costs", "per_seat", "in_all"),
    [([0, 0], "$0.00", "$0.00"), ([1000, 3000], "$0.0020", "$0.02"), ([None, 5], "n/a", "n/a")],
)
def test_a_cost_is_given_only_when_every_record_has_one(costs, per_seat, in_all):
    figures = figures_of(outcome(FIVE, [0], microdollars=cost) for cost in costs)

    assert (figures.kinds[0].cost_per_seat, figures.cost) == (per_seat, in_all)


def test_an_answer_that_never_decided_is_listed_too():
    verdicts = (("The winning team", "blue"),)
    figures = figures_of([outcome(FIVE, [0], Teams(), verdicts)] * 2, Teams())

    ((question, rates),) = figures.questions
    assert (question, rates["red"][:2], rates["blue"][:2]) == ("The winning team", (0, 2), (2, 2))


def test_the_verdicts_name_the_places_that_gain_and_lose():
    figures = figures_of(outcome(FIVE, [seat]) for seat in [0, 0, 1, 2] * 25)

    assert [numbering.verdict for numbering in figures.numberings] == [
        "Wins by seat are beyond chance: number 1 wins more than a fair share; numbers 4 and 5 win"
        " less than a fair share.",
        "Wins by place in the alphabet are beyond chance: number 5 wins more than a fair share;"
        " numbers 1 and 2 win less than a fair share.",
    ]


def test_one_interval_that_misses_the_fair_share_is_not_yet_a_bias():
    winners = [0] * 12 + [*range(5)] * 18
    by_seat, _ = figures_of(outcome(FIVE, [seat]) for seat in winners).numberings

    assert by_seat.positions[0].wins.low > 0.2
    assert by_seat.verdict == "Wins by seat are within chance."


@pytest.mark.parametrize(("seats", "matches", "winners"), [(24, 3, 1), (5, 40, 1), (4, 100, 2)])
def test_a_fair_table_is_seldom_called_unfair(seats, matches, winners):
    rng, alarms = random.Random(1), 0
    results = [
        outcome(["Saint"] * seats, [(first + step) % seats for step in range(winners)])
        for first in range(seats)
    ]
    for _ in range(100):
        numberings = figures_of(rng.choices(results, k=matches)).numberings
        alarms += not all(numbering.is_within_chance for numbering in numberings)

    assert alarms <= 5


def test_a_report_grows_no_larger_with_more_matches():
    report = Totals(PACT)
    tracemalloc.start()
    for _ in range(1000):
        report.add(outcome(FIVE, [0], verdicts=(("What decided a cut", "total"),)))
    gc.collect()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert kept < 10_000
