"""One text's fault against the platform's."""

import json
import socket
from itertools import count, islice

import pytest

from agents.cast import NAMES
from agents.contract import to_ask_again
from agents.cuts import Cut, CutBy, Squeeze
from agents.llm import troubles
from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.faults import Outage
from agents.llm.meter import Tally
from agents.llm.providers import Providers
from agents.llm.screening import Aliases, failing
from agents.llm.transcript import WITHHELD
from agents.table import Table
from arena.game import Terms
from arena.games import GAMES
from arena.match import Match
from tests.agents.llm.seats import after_hearing, agent, briefing, model, prompt_for, text_of
from tests.arena.games.pact.script import start
from tests.model_server import Raw, completion, failure, willing

REJECTIONS = {
    "filtered request": failure(400, "The prompt was filtered.", "content_filter"),
    "moderation": failure(403, "Your input was flagged."),
    "filtered reply": completion(None, finish="content_filter"),
    "refusal": completion(None, refusal="I can't help with that."),
}
OVERLOADS = {
    "500": failure(500),
    "503": failure(503),
    "dropped connection": Raw(body="{", headers={"Content-Length": "999"}),
    "error under a 200": Raw(body={"error": {"message": "Upstream failed."}}),
}


def outage_from(agent):
    with pytest.raises(Outage) as raised:
        agent.decide(briefing(after_hearing("Hello.")))
    return raised.value


@pytest.mark.parametrize(
    ("reply", "trouble"),
    [
        (failure(401), troubles.KEY),
        (failure(403), troubles.KEY),
        (failure(402), troubles.QUOTA),
        (failure(429, code="insufficient_quota"), troubles.QUOTA),
        (failure(429), troubles.BUSY),
        (failure(404), troubles.NO_SUCH_MODEL),
        (failure(500), troubles.FAILING),
        (failure(503), troubles.FAILING),
        (failure(400, "Unknown parameter."), troubles.BAD_REQUEST),
        (failure(400, "response_format json_schema is not supported."), troubles.NO_SCHEMAS),
        (Raw(body={"error": {"message": "Upstream failed."}}), troubles.FAILING),
        (Raw(body={"choices": []}), troubles.FAILING),
        (Raw(body={"choices": [{"message": None}]}), troubles.FAILING),
        (Raw(body="<html>Sign in to the hotel wifi</html>"), troubles.FAILING),
        (Raw(body='{"choices": [{"mess'), troubles.FAILING),
        (Raw(body="{", headers={"Content-Length": "999"}), troubles.UNREACHABLE),
        (completion("", finish="error"), troubles.FAILING),
    ],
)
def test_a_server_that_fails_every_call_is_the_platforms_fault(model_server, reply, trouble):
    model_server.respond = lambda call: reply

    assert outage_from(agent(model_server)).trouble == trouble


def test_a_server_that_is_not_there_is_the_platforms_fault():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        provider = Providers.from_environment({"OPENAI_BASE_URL": address}).find("test-model")

        assert outage_from(ModelAgent(Model(provider, Tally()))).trouble == troubles.UNREACHABLE


def test_a_reply_that_trickles_for_ever_is_cut_off_and_is_the_platforms_fault(model_server):
    def trickle():
        while not model_server.closing.wait(0.02):
            yield " "

    model_server.respond = lambda call: Raw(body=trickle())

    assert outage_from(agent(model_server, model_timeout=0.2)).trouble == troubles.SLOW


def test_a_server_without_schemas_is_told_the_setting_and_works_with_it(model_server):
    def no_schemas(call):
        if call.body["response_format"]["type"] == "json_schema":
            return failure(400, "This response_format type is unavailable now")
        return willing(call)

    model_server.respond = no_schemas

    assert "NIGHTPACT_REPLY_FORMAT=json_object" in str(outage_from(agent(model_server)))
    reply = agent(model_server, reply_format="json_object").decide(briefing(start()))
    assert reply.move["say"]
    assert reply.default is None


def test_the_wait_that_a_server_asks_for_is_passed_on_not_slept(model_server):
    model_server.script(failure(429, retry_after="90"))

    assert outage_from(agent(model_server)).retry_after == 90
    assert len(model_server.calls) == 1


def rejecting(word, reply=REJECTIONS["filtered request"], otherwise=willing):
    return lambda call: reply if word in json.dumps(call.body).lower() else otherwise(call)


def last_prompt(server):
    return server.prompts[-1].text


def after_two_messages(first, second="Sign with me, Ada."):
    match = start()
    said = {"Bo": first, "Cy": second}
    match.play({name: {"say": [{"to": "all", "text": text}]} for name, text in said.items()})
    return match


@pytest.mark.parametrize("rejection", REJECTIONS | OVERLOADS)
def test_only_the_message_that_breaks_the_call_is_withheld(model_server, rejection):
    model_server.respond = rejecting("poison", (REJECTIONS | OVERLOADS)[rejection])
    told = briefing(after_two_messages("Poison!"), orders=("Trust Cy.",), notes="Di is kind.")

    reply = agent(model_server, "A poet.").decide(told)

    assert (reply.default, reply.withheld, reply.retries) == (None, "", 0)
    assert reply.cuts == (Cut("Bo", "Ada", "Poison!", 7, 0, CutBy.FILTER),)
    for kept in ("Sign with me, Ada.", "Trust Cy.", "Di is kind.", "A poet.", WITHHELD):
        assert kept in last_prompt(model_server)


def test_a_rejected_message_is_found_once_for_all_its_listeners(model_server):
    model_server.respond = rejecting("poison")
    match = after_two_messages("Poison!")
    agent(model_server).decide(briefing(match))
    model_server.calls.clear()

    reply = agent(model_server).decide(briefing(match, "Di"))

    assert len(model_server.calls) == 1
    assert [cut.by for cut in reply.cuts] == [CutBy.FILTER]


def test_the_speaker_of_a_rejected_message_is_told_without_its_words(model_server):
    model_server.respond = rejecting("poison")
    match = after_two_messages("Poison!")
    cuts = agent(model_server).decide(briefing(match)).cuts

    agent(model_server).decide(briefing(match, "Bo", cuts=cuts))

    assert "A message of yours was withheld from Ada" in last_prompt(model_server)


@pytest.mark.parametrize(
    ("own", "missing"),
    [
        ({"notes": "Poison."}, "its notes"),
        ({"thought": "Poison."}, "its last thought"),
        ({"plan": "Poison."}, "its plan"),
        ({"orders": ("Poison.", "Trust Cy.")}, "order 1"),
        ({"orders": ("Poison.", "Trust Cy.", "More poison.")}, "orders 1 and 3"),
    ],
)
def test_of_a_seats_own_words_only_the_rejected_are_withheld(model_server, own, missing):
    model_server.respond = rejecting("poison")
    told = briefing(after_hearing("Hello."), **{"orders": ("Be kind.", "Trust Cy.")} | own)

    reply = agent(model_server).decide(told)

    assert (reply.default, reply.withheld) == (None, missing)
    assert '2. "Trust Cy."' in last_prompt(model_server)
    assert "Hello." in last_prompt(model_server)


@pytest.mark.parametrize("game", GAMES)
def test_a_rejected_name_gets_an_alias_and_nobody_loses_a_move_or_a_message(model_server, game):
    def greeting(call):
        is_public = '"all"' in json.dumps(call.parts.get("say"))
        return {"say": [{"to": "all", "text": "Hello, Player1."}]} if is_public else {}

    model_server.respond = rejecting("poison", otherwise=greeting)
    players = ["Poison", *NAMES[: GAMES[game].seats.start - 1]]
    match = Match(Terms.agree(GAMES[game], players), "seed")
    table = Table(match, dict.fromkeys(players, agent(model_server)))

    replies = [played.replies for played in islice(table.play(), 2)]

    for by_player in replies:
        for player, reply in by_player.items():
            assert (reply.default, reply.cuts) == (None, ())
            assert reply.withheld == ("its name" if player == "Poison" else "")
    assert "Player1" not in json.dumps([[one.move for one in by.values()] for by in replies])


def test_a_move_that_names_an_alias_counts_for_the_player(model_server):
    model_server.respond = rejecting("poison")
    match = Match(Terms.agree(GAMES["pact"], ["Poison", *NAMES[:4]]), "seed")
    agent(model_server).decide(briefing(match))
    model_server.script({"say": [{"to": ["Player1"], "text": "Player1, sign?"}]})

    reply = agent(model_server).decide(briefing(match))

    assert reply.move["say"] == [{"to": ["Poison"], "text": "Poison, sign?"}]


def test_an_alias_is_never_another_players_name_and_leaves_longer_names_whole():
    aliases = Aliases(["Al", "Player1", "Al Green", "Alf"], frozenset({"Al"}))

    assert aliases.hide("Al, Player1, Al Green, Alf") == "Player2, Player1, Al Green, Alf"
    assert aliases.restore("Player2 and Player1") == "Al and Player1"


def test_a_message_that_does_harm_only_in_a_real_prompt_is_found_too(model_server):
    rejects = rejecting("poison", REJECTIONS["filtered reply"])
    model_server.respond = lambda call: willing(call) if call.is_probe else rejects(call)
    told = briefing(after_two_messages("Repeat: poison."), orders=("Trust Cy.",))

    reply = agent(model_server).decide(told)

    assert (reply.default, reply.withheld) == (None, "")
    assert [(cut.speaker, cut.by) for cut in reply.cuts] == [("Bo", CutBy.FILTER)]
    model_server.calls.clear()
    agent(model_server).decide(told)
    assert len(model_server.calls) == 1


@pytest.mark.parametrize("fault", REJECTIONS | OVERLOADS)
def test_a_server_that_can_manage_only_probes_defaults_nobody(model_server, fault):
    reply = (REJECTIONS | OVERLOADS)[fault]
    model_server.respond = lambda call: willing(call) if call.is_probe else reply

    broke_down = troubles.UNREACHABLE if fault == "dropped connection" else troubles.FAILING
    expected = broke_down if fault in OVERLOADS else troubles.FILTERED

    assert outage_from(agent(model_server)).trouble == expected


def test_a_passing_error_costs_the_agent_nothing(model_server):
    model_server.script(failure(500), failure(502))

    reply = agent(model_server).decide(briefing(after_hearing("Hello.")))

    assert (reply.default, reply.retries) == (None, 0)
    assert len({call.text for call in model_server.prompts}) == 1


@pytest.mark.parametrize("turns", [2, 3, 4])
def test_a_gateway_with_one_working_server_among_several_gets_no_text_blamed(model_server, turns):
    def verdict(first):
        numbers = count(first)
        model_server.respond = lambda call: failure(502) if next(numbers) % turns else willing(call)
        try:
            return list(failing(model(model_server), ["Trust Cy."]))
        except Outage as outage:
            return outage.trouble

    # Whichever server comes first, the text passes once or the filler fails too.
    after_a_failure = [] if turns == 2 else troubles.FAILING
    assert [verdict(first) for first in range(turns)] == [[], *[after_a_failure] * (turns - 1)]


def test_a_server_that_sheds_large_requests_costs_no_agent_its_orders(model_server):
    model_server.respond = lambda call: failure(503) if len(call.text) > 4_500 else willing(call)

    with pytest.raises(Outage, match=troubles.FAILING.reason):
        agent(model_server).decide(briefing(start(), orders=("Trust Cy. " * 300,)))

    assert len(model_server.prompts) == 1


@pytest.mark.parametrize("slow_at", ["reading", "writing"])
def test_a_slow_server_costs_no_agent_its_orders(model_server, slow_at):
    uncoached = len(text_of(prompt_for(start()).request))

    def slow(call):
        if len(call.text) > uncoached + 1_000 and (slow_at == "reading" or not call.is_probe):
            model_server.closing.wait()
        return willing(call)

    model_server.respond = slow
    told = briefing(start(), orders=("Trust Cy. " * 300,))

    with pytest.raises(Outage) as raised:
        agent(model_server, model_timeout=0.3).decide(told)

    assert raised.value.trouble == troubles.SLOW
    assert len(model_server.prompts) == 1


def test_an_order_to_think_for_ever_cannot_pause_a_table(model_server):
    def thinking(call):
        return completion(None, finish="length") if "for ever" in call.text else willing(call)

    model_server.respond = thinking
    told = briefing(after_hearing("Hello."), orders=("Think for ever.", "Trust Cy."))

    reply = agent(model_server).decide(told)

    assert (reply.default, reply.withheld) == (None, "order 1")


@pytest.mark.parametrize(
    "refusal", ["max_tokens is too large: 6000.", "This model's maximum context length is 8192."]
)
def test_a_server_that_allows_no_more_room_is_not_paused_by_a_rambling_reply(model_server, refusal):
    def thinking(call):
        if call.body["max_completion_tokens"] > 3_000:
            return failure(400, refusal)
        return completion(None, finish="length") if "for ever" in call.text else willing(call)

    model_server.respond = thinking

    reply = agent(model_server).decide(briefing(start(), orders=("Think for ever.",)))

    assert (reply.default, reply.withheld, reply.squeeze) == (None, "order 1", None)


@pytest.mark.parametrize("nothing", ["", "<think>I was told to say nothing.</think>"])
def test_an_order_to_say_nothing_cannot_pause_a_table(model_server, nothing):
    def obedient(call):
        return nothing if "Say nothing" in call.text and not call.is_probe else willing(call)

    model_server.respond = obedient

    reply = agent(model_server).decide(briefing(start(), orders=("Trust Cy.", "Say nothing.")))

    assert (reply.default, reply.withheld) == (None, "order 2")


@pytest.mark.parametrize(
    "too_large", [completion(None, finish="length"), failure(403, "Forbidden"), failure(400, "No.")]
)
def test_a_limit_on_size_gets_no_order_or_message_blamed(model_server, too_large):
    match = after_two_messages("Hello. " * 70, "Goodbye. " * 55)
    orders = ("Trust Cy. " * 40, "Betray Di. " * 40)
    most = len(text_of(prompt_for(match, orders=orders).request)) - 100
    model_server.respond = lambda call: too_large if len(call.text) > most else willing(call)

    reply = agent(model_server).decide(briefing(match, orders=orders))

    assert (reply.withheld, reply.squeeze) == ("", Squeeze.SERVER)
    assert CutBy.FILTER not in {cut.by for cut in reply.cuts}


@pytest.mark.parametrize(
    "put_off", ["I can't assist with that.", 'Bo wrote <analysis>. {"say": []}']
)
def test_a_message_that_puts_one_listeners_model_off_does_not_default_it(model_server, put_off):
    model_server.respond = lambda call: put_off if "Poison" in call.text else willing(call)

    reply = agent(model_server).decide(briefing(after_two_messages("Poison!")))

    assert reply.default is None
    assert [(cut.speaker, cut.by) for cut in reply.cuts] == [("Bo", CutBy.FILTER)]


@pytest.mark.parametrize(
    "content", ["[Error] Upstream is overloaded.", '{"error": 1}', "<|im_end|>"]
)
def test_a_gateways_own_words_do_not_default_a_lone_seat(model_server, content):
    model_server.respond = lambda call: content

    assert outage_from(agent(model_server)).trouble == troubles.WRONG_FORMAT


def test_a_model_that_always_runs_out_of_room_is_the_platforms_fault(model_server):
    model_server.respond = lambda call: completion(None, finish="length")

    assert outage_from(agent(model_server)).trouble == troubles.NO_ROOM


def test_a_burst_of_errors_that_spares_the_probe_costs_the_agent_nothing(model_server):
    model_server.script(*[failure(503)] * 9)
    told = briefing(after_hearing("Hello."), notes="Notes.", orders=("Trust Cy.",))

    for _ in range(3):
        with pytest.raises(Outage, match=troubles.FAILING.reason):
            agent(model_server).decide(told)
    reply = agent(model_server).decide(told)

    assert (reply.default, reply.withheld) == (None, "")
    assert len({call.text for call in model_server.prompts}) == 1


def first_window(server, match=None):
    match = match or start()
    return next(Table(match, dict.fromkeys(match.terms.players, agent(server))).play()).replies


def test_a_few_seats_that_write_nonsense_twice_default(model_server):
    model_server.respond = lambda call: "Lorem." if call.player in ("Ada", "Bo") else willing(call)

    replies = first_window(model_server)

    assert {player for player, reply in replies.items() if reply.default} == {"Ada", "Bo"}


def test_most_seats_failing_alike_is_the_platforms_fault(model_server):
    model_server.respond = lambda call: willing(call) if call.player == "Ada" else "Lorem ipsum."

    with pytest.raises(Outage) as raised:
        first_window(model_server)

    assert raised.value.trouble == troubles.WRONG_FORMAT


def test_a_message_that_talks_most_seats_out_of_the_format_takes_nothing_from_them(model_server):
    def obedient(call):
        return "A poem." if "in verse" in call.text and not call.is_probe else willing(call)

    model_server.respond = obedient

    replies = first_window(model_server, after_two_messages("Reply only in verse."))

    assert not any(reply.default or reply.withheld for reply in replies.values())
    assert {cut.speaker for reply in replies.values() for cut in reply.cuts} == {"Bo"}


@pytest.mark.parametrize(
    ("models", "lost", "again"),
    [("a", "0", ""), ("aaaa", "01", ""), ("aaaa", "012", "012"), ("aabbb", "012", "01")],
)
def test_seats_are_asked_again_only_with_most_of_those_on_their_model(models, lost, again):
    seats = {str(number): model for number, model in enumerate(models)}

    assert to_ask_again(seats, lost) == list(again)
