from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games.pact.packing import pack
from arena.games.pact.version1 import LAST_CALL_STEPS
from nightpact.conformance.playouts import seeded
from tests.arena.games.pact.script import NAMES, initials

TEN = NAMES[:10]
STEPS = LAST_CALL_STEPS // len(TEN)


def most_by_brute_force(slots, trios):
    return max(
        (
            1 + most_by_brute_force(slots - Counter(trio), trios[index + 1 :])
            for index, trio in enumerate(trios)
            if all(slots[name] for name in trio)
        ),
        default=0,
    )


def assert_fits(trios, slots, barred):
    assert len(set(trios)) == len(trios)
    assert not set(trios) & set(barred)
    assert Counter(name for trio in trios for name in trio) <= Counter(slots)


@st.composite
def small_tables(draw):
    names = NAMES[: draw(st.integers(3, 8))]
    slots = {name: draw(st.sampled_from([3, 2, 1, 0])) for name in draw(st.permutations(names))}
    trios = draw(st.permutations(list(combinations(names, 3))))
    allowed = draw(st.integers(0, 14))
    return slots, trios[:allowed], trios[allowed:]


@seeded(200)
@given(small_tables())
def test_the_search_finds_as_many_trios_as_brute_force(table):
    slots, allowed, barred = table

    found = pack(slots, barred, steps=STEPS)

    assert_fits(found.trios, slots, barred)
    assert (len(found.trios), found.exact) == (most_by_brute_force(Counter(slots), allowed), True)


def members(group, trio):
    return sum(letter in group for letter in trio)


def within(*groups):
    return lambda trio: any(members(group, trio) == 3 for group in groups)


# In each the answer is below the ten that the slots suggest, so the search has to prove it.
@pytest.mark.parametrize(
    ("allowed", "most"),
    [
        pytest.param(lambda trio: "A" in trio, 3, id="one hub has three slots"),
        pytest.param(lambda trio: members("AB", trio), 6, id="two hubs have six"),
        pytest.param(lambda trio: members("ABC", trio), 9, id="three hubs have nine"),
        pytest.param(
            lambda trio: members("ABCD", trio) <= 1, 9, id="four foes share 18 slots, two a pact"
        ),
        pytest.param(
            lambda trio: members("ABCDE", trio) <= 1, 7, id="five foes share 15 slots, two a pact"
        ),
        pytest.param(
            lambda trio: members("ABCDEF", trio) <= 1, 6, id="six foes share 12 slots, two a pact"
        ),
        pytest.param(within("ABCDEFG", "HIJ"), 8, id="a camp of three has only one trio"),
        pytest.param(within("ABCDEFGH", "IJ"), 8, id="a camp of two has none"),
        pytest.param(
            lambda trio: all(members(camp, trio) == 1 for camp in ("ABC", "DEF", "GHIJ")),
            9,
            id="each pact takes one from each of three camps",
        ),
    ],
)
def test_hard_tables_of_ten_are_solved_exactly(allowed, most):
    slots = dict.fromkeys(TEN, 3)
    barred = [trio for trio in combinations(TEN, 3) if not allowed(initials(trio))]

    found = pack(slots, barred, steps=STEPS)

    assert_fits(found.trios, slots, barred)
    assert (len(found.trios), found.exact) == (most, True)


def test_the_same_trios_left_with_different_slots_open_is_a_new_position():
    slots = dict(zip(NAMES, (2, 1, 2, 2, 2, 2, 2), strict=False))
    allowed = ("ACF", "AFG", "BDF", "BEG", "CFG")
    barred = [trio for trio in combinations(slots, 3) if initials(trio) not in allowed]

    # Flo's two slots, and the one trio without her.
    assert len(pack(slots, barred, steps=STEPS).trios) == 3


def test_a_search_that_runs_out_of_steps_keeps_its_best_set_and_says_so():
    slots = dict.fromkeys(TEN, 3)

    found = pack(slots, [], steps=4)

    assert_fits(found.trios, slots, [])
    assert 0 < len(found.trios) < 10
    assert not found.exact


def test_a_search_stops_once_it_has_enough():
    assert len(pack(dict.fromkeys(TEN, 3), [], steps=STEPS, enough=4).trios) == 4
