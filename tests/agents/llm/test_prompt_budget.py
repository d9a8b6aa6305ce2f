import pytest

from benchmarks.prompts import SCENARIOS, measure


# The lightest caches least, and the heaviest is largest.
@pytest.mark.parametrize("scenario", [SCENARIOS[0], SCENARIOS[-1]], ids=lambda one: one.name)
def test_a_standard_tournaments_nights_meet_the_targets(scenario):
    figures = measure(scenario, seed=1)

    assert figures.tokens <= 800_000
    assert figures.repeated >= 1 / 3
    assert figures.largest <= 7_000
