"""Marking a prompt's steady beginning for the provider's cache."""

from itertools import accumulate

import pytest

from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.meter import Tally
from arena.games import GAMES
from tests.agents.llm.seats import after_hearing, at_the_commit, briefing
from tests.arena.games.pact.script import start


def sent(server, match, model="gpt-6-luna", **settings):
    provider = server.provider(model=model, **settings)
    ModelAgent(Model(provider, Tally())).decide(briefing(match))
    return server.calls[-1]


def marked(call):
    """Each beginning of the prompt that ends at a breakpoint."""
    contents = (message["content"] for message in call.body["messages"])
    parts = [part for content in contents if isinstance(content, list) for part in content]
    beginnings = zip(accumulate(part["text"] for part in parts), parts, strict=True)
    return [text for text, part in beginnings if part.get("prompt_cache_breakpoint")]


@pytest.mark.parametrize("reply_format", ["json_schema", "json_object"])
def test_each_talk_prompt_is_marked_where_the_one_before_was(model_server, reply_format):
    match = after_hearing("One.")
    before = sent(model_server, match, reply_format=reply_format)
    match.play({"Cy": {"say": [{"to": "all", "text": "Two."}]}})

    after = sent(model_server, match, reply_format=reply_format)

    assert after.schema == before.schema
    assert marked(after)[:-1] == marked(before)
    assert marked(after)[-1].endswith('Cy to all: "Two."\n\n')
    assert after.body["prompt_cache_key"] == before.body["prompt_cache_key"]
    assert after.body["prompt_cache_options"] == {"mode": "explicit"}


def test_marks_change_no_word_of_the_prompt(model_server):
    match = after_hearing("Один.")

    assert sent(model_server, match).text == sent(model_server, match, "llama3.2").text


@pytest.mark.parametrize("match", [at_the_commit, lambda: start(6, game=GAMES["trust"])])
def test_what_no_later_prompt_will_repeat_is_not_marked(model_server, match):
    assert not marked(sent(model_server, match()))


@pytest.mark.parametrize(
    ("model", "settings", "is_marked"),
    [
        ("gpt-5.6-luna", {}, True),
        ("openai/gpt-6-luna", {}, True),
        ("gpt-5.4-nano", {}, False),
        ("gpt-35-turbo", {}, False),
        ("llama3.2", {}, False),
        ("my-deployment", {"cache_marks": "ON"}, True),
        ("gpt-6-luna", {"cache_marks": "off"}, False),
    ],
)
def test_only_a_model_that_takes_marks_is_sent_them(model_server, model, settings, is_marked):
    call = sent(model_server, start(), model, **settings)

    assert bool(marked(call)) == ("prompt_cache_options" in call.body) == is_marked
