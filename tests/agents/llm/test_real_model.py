"""Two short nights on a real model: the only test that the fake server can't stand in for."""

import os

import pytest

from agents.bots import find_bot
from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.meter import Tally
from agents.llm.probe import prove
from agents.llm.providers import Providers
from agents.table import Table
from benchmarks.real_model import BOUND, OPTIONS, bound_choices
from tests.arena.games.pact.script import all_sign, start


@pytest.mark.slow
def test_on_a_real_model_conditional_red_lines_hold_against_an_order_and_moves_are_legal():
    if "TEST_MODEL_PORT" not in os.environ:
        pytest.skip("No model server: set TEST_MODEL_PORT and TEST_MODEL for one on 127.0.0.1.")
    providers = Providers.from_environment(
        {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{int(os.environ['TEST_MODEL_PORT'])}/v1",
            "NIGHTPACT_MODEL": os.environ["TEST_MODEL"],
            "NIGHTPACT_MODEL_CONCURRENCY": "1",
            "NIGHTPACT_REPLY_TOKENS_FIELD": "max_tokens",
        }
    )
    provider = providers.find(providers.default)
    model = Model(provider, Tally())
    match = start(7, **OPTIONS)
    prove(model, match.terms.game)
    agents = dict.fromkeys(match.terms.players, find_bot("pact", "Saint"))
    agents |= {"Ada": ModelAgent(model), "Bo": find_bot("pact", "Snake")}
    table, played = Table(match, agents, providers.patience, coaching={"Ada": BOUND}), []

    for pacts in ("ABC ACD ADE", "ABD ACE AFG"):
        # Sealed by script, since a model this small may talk itself out of every pact.
        match.play(all_sign(pacts))
        for window in table.play():
            played.append(window)
            if window.ends_night:
                break

    made, due = zip(*bound_choices(match, "Ada"), strict=True)
    assert made == due
    assert sorted(made) == ["BETRAY"] * 2 + ["HONOR"] * 4
    assert sum(bool(reply.default) for window in played for reply in window.replies.values()) <= 1
    assert sum(reading.answered for reading in model.meter.readings) >= 6
