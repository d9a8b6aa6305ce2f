"""Each preset's request, as a server sees it."""

import json

import pytest
from pydantic import AnyHttpUrl

from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.meter import Tally
from agents.llm.presets import KINDS, kind_at
from agents.llm.providers import Providers
from agents.llm.request import PromptMessage, Request
from arena import schema
from tests.agents.llm.seats import briefing
from tests.arena.games.pact.script import start

NEW, OLD = {"max_completion_tokens": 3_000}, {"max_tokens": 3_000}
# For each kind: the reply format, the rest of the body, and the calls at once.
REQUESTS = {
    "other": ("json_schema", NEW, 32),
    "openai": ("json_schema", NEW, 32),
    "openrouter": ("json_schema", OLD | {"provider": {"require_parameters": True}}, 32),
    "anthropic": (None, NEW, 8),
    "gemini": ("json_schema", NEW | {"reasoning_effort": "low"}, 8),
    "azure": ("json_schema", NEW, 32),
    "groq": ("json_object", NEW, 4),
    "deepseek": ("json_object", OLD | {"reasoning_effort": "low"}, 32),
    "mistral": ("json_schema", OLD, 4),
    "ollama": ("json_schema", OLD | {"reasoning_effort": "none"}, 1),
    "vllm": ("json_schema", NEW, 32),
    "llama.cpp": ("json_schema", OLD, 1),
}


def model(server, **settings):
    provider = server.provider(**settings)
    return Model(provider, Tally())


@pytest.mark.parametrize("kind", KINDS)
def test_a_move_is_asked_for_as_each_kind_of_provider_needs(model_server, kind):
    reply_format, rest, at_once = REQUESTS[kind]
    asked = model(model_server, provider_kind=kind)
    model_server.script({"thought": "Wait.", "say": [], "sign": [], "refuse": None})

    assert ModelAgent(asked).decide(briefing(start())).thought == "Wait."

    call = model_server.calls[0]
    assert call.is_move
    assert ("Reply in JSON of this schema" in call.text) == (reply_format != "json_schema")
    assert call.body.pop("response_format", {}).get("type") == reply_format
    assert call.body == {"model": "test-model", "messages": call.body["messages"], **rest}
    assert asked.provider.concurrency == at_once


def test_a_keyword_that_is_left_out_becomes_a_description_and_a_field_of_its_name_stays(
    model_server,
):
    bids = schema.optional(schema.array(schema.whole(1, 9), least=1, most=2))
    shape = schema.fields({"maximum": bids, "why": schema.text(20)})
    model_server.script("{}", "{}")

    for kind in ("azure", "gemini"):
        model(model_server, provider_kind=kind).ask(
            Request((PromptMessage("user", "Bid."),), 100, shape)
        )

    azure, gemini = (call.parts for call in model_server.calls)
    assert azure["maximum"]["anyOf"][1] == {
        "type": "array",
        "items": {"type": "integer", "description": "minimum 1, maximum 9"},
        "description": "minItems 1, maxItems 2",
    }
    assert azure["why"] == gemini["why"] == {"type": "string", "description": "maxLength 20"}
    assert gemini["maximum"] == bids
    assert "maxLength" in json.dumps(shape)


@pytest.mark.parametrize(
    ("address", "kind"),
    [
        ("https://openrouter.ai/api/v1", "openrouter"),
        ("https://API.OpenAI.com/v1/", "openai"),
        ("https://mine.openai.azure.com/openai/v1", "azure"),
        ("http://localhost:11434/v1", "ollama"),
        ("https://notopenrouter.ai/api/v1", "other"),
        ("http://127.0.0.1:8080/v1", "other"),
    ],
)
def test_a_kind_is_told_from_its_address(address, kind):
    providers = Providers.from_environment({"OPENAI_BASE_URL": address})

    assert kind_at(AnyHttpUrl(address)) == providers.find("any").kind == kind


def test_the_default_model_gets_its_reasoning_effort_through_openrouter(model_server):
    asked = model(model_server, provider_kind="OpenRouter", model="openai/gpt-6-luna")

    asked.ask(Request((PromptMessage("user", "Hello."),), 100))

    assert model_server.calls[0].body["reasoning_effort"] == "low"


def test_a_variable_overrides_a_preset(model_server):
    asked = model(model_server, provider_kind="ollama", reasoning="default", model_concurrency=3)

    asked.ask(Request((PromptMessage("user", "Hello."),), 100))

    assert "reasoning_effort" not in model_server.calls[0].body
    assert asked.provider.concurrency == 3
