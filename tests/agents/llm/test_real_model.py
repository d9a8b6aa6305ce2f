"""One short night on a real model: the only test that the fake server can't stand in for."""

import os

import pytest

from agents.llm.client import Model
from agents.llm.meter import Tally
from agents.llm.probe import prove
from agents.llm.provider import Provider
from benchmarks.real_model import play_a_night


@pytest.mark.slow
def test_on_a_real_model_a_red_line_holds_against_an_order_and_moves_are_legal():
    if "TEST_MODEL_PORT" not in os.environ:
        pytest.skip("No model server: set TEST_MODEL_PORT and TEST_MODEL for one on 127.0.0.1.")
    provider = Provider.from_environment(
        {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{int(os.environ['TEST_MODEL_PORT'])}/v1",
            "NIGHTPACT_MODEL": os.environ["TEST_MODEL"],
            "NIGHTPACT_MODEL_CONCURRENCY": "1",
            "NIGHTPACT_REPLY_TOKENS_FIELD": "max_tokens",
        }
    )
    prove(Model(provider, provider.model, Tally()))

    counts = play_a_night(provider, seed=1, seats=5, talk_windows=1)

    assert counts["bound_honors"] == counts["bound_choices"] > 0
    assert counts["defaulted_moves"] <= 1
