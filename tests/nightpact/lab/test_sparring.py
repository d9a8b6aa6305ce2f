"""A bout, and the process that plays it."""

import os
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from agents.cast import NAMES
from arena.red_lines import RedLine
from nightpact.lab.sparring import LOWEST_PRIORITY, Bout, Side, spar
from nightpact.lab.win_rates import chance_of, paired_difference

SAINT, BOUND_SNAKE = Side("A", "Saint", ()), Side("B", "Snake", (RedLine("honor"),))
BOUT = Bout("pact", 2, {}, NAMES[:10], "Ada", (SAINT, BOUND_SNAKE), "seed", 25, 60)


def test_its_process_gives_way_to_every_other_and_plays_the_same_matches():
    before = set(psutil.Process().children(recursive=True))

    with closing(spar(BOUT)) as matches:
        outcomes = [next(matches)]
        started = set(psutil.Process().children(recursive=True)) - before
        assert {process.nice() for process in started} == {LOWEST_PRIORITY}
        outcomes += matches

    assert outcomes == [BOUT.outcomes(number) for number in range(25)]
    assert os.nice(0) < LOWEST_PRIORITY


def test_out_of_time_it_gives_what_it_has():
    assert len(list(spar(replace(BOUT, matches=10**6, seconds=0)))) == 1


def test_both_sides_meet_the_same_rivals_who_change_from_match_to_match():
    dealt = [[BOUT.bots(side, n) | {"Ada": None} for side in BOUT.sides] for n in range(2)]

    assert dealt[0][0] == dealt[0][1] != dealt[1][0]


def test_surviving_is_being_in_after_the_next_cut():
    assert [replace(BOUT, night=night).next_cut for night in (1, 3, 4)] == [2, 3, None]
    outcomes = [BOUT.outcomes(number)[0] for number in range(25)]

    cut = BOUT.terms.options.cuts_for(10)[1]
    assert {one.survived == (one.place <= 10 - cut) for one in outcomes} == {True}
    assert {one.survived for one in outcomes} == {True, False}


def test_the_intervals_are_the_published_ones():
    # Newcombe 1998, table I, and Fagerland, Lydersen and Laake 2014, table V.
    assert chance_of([True] * 81 + [False] * 182)[1:] == pytest.approx((0.2535, 0.3682), abs=1e-4)
    pairs = [(True, True)] + [(True, False)] + [(False, True)] * 7 + [(False, False)] * 12
    gap = paired_difference(*zip(*pairs, strict=True))
    assert gap == pytest.approx((-0.286, -0.493, -0.029), abs=1e-3)
