import pytest

from benchmarks.prompts import SCENARIOS, measure


@pytest.mark.parametrize(
    "scenario", [scenario for scenario in SCENARIOS if scenario.talk_windows == 4], ids=str
)
def test_a_standard_tournaments_nights_meet_the_targets(scenario):
    figures = measure(scenario, seed=1)

    assert figures.tokens <= 800_000
    assert figures.repeated >= 1 / 3
    assert figures.largest <= 7_000
