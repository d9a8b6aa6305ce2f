"""What is said is heard, in every game; and what gives way when a prompt is set too small."""

import re
from itertools import count, islice, takewhile

import pytest

from agents.cast import NAMES
from agents.cuts import Cut
from agents.llm.provider import Provider
from arena.game import Terms
from arena.games import GAMES
from arena.names import LONGEST
from arena.talk import LONGEST_MESSAGE, MOST_MESSAGES, Said
from arena.text import quoted
from benchmarks.prompts import Scenario, seated
from tests.agents.llm.seats import prompt_for, text_of
from tests.arena.games.pact.script import play_nights, start

every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
# Of one, three and four bytes a letter.
SCRIPTS = {"Latin": "abc def ", "Chinese": "我们今晚结盟", "Adlam": "𞤀𞤣𞤤𞤢𞤥"}


def speeches(script, messages=MOST_MESSAGES, length=LONGEST_MESSAGE):
    """All different. Every other one names all its listeners, which is the longest address."""
    numbers = count()

    def talk(briefing, rng):
        view = briefing.view
        rivals = [name for name in view.window.actors if name != view.me]
        say = [
            {"to": rivals, "text": f"{next(numbers)}{script * length}"[: length - 1] + "."}
            for _ in range(messages)
        ]
        if not briefing.menu.check({"say": [{"to": "all", "text": "."}]}).problems:
            say[::2] = [message | {"to": "all"} for message in say[::2]]
        return say

    return talk


def deliveries(game, names, scenario, provider, *, nights=1, windows=None):
    """Each message, a listener, and that listener's next prompt."""
    table, talkers = seated(Terms.agree(game, names), scenario, 1, provider)
    waiting = []
    for played in islice(table.play(), windows):
        prompts = {name: talkers[name].prompts.pop()[1] for name in played.window.actors}
        lines = {name: text_of(prompt.request) for name, prompt in prompts.items()}
        for said, name in waiting:
            if name in prompts:
                yield said, prompts[name], lines[name]
        if played.window.night > nights:
            return
        waiting = [
            *((said, name) for said, name in waiting if name not in prompts),
            *(
                (said, name)
                for said in played.events
                if isinstance(said, Said)
                for name in said.listeners or names
                if name != said.speaker
            ),
        ]


def at_the_limits(script):
    return Scenario("", speeches(SCRIPTS[script]), thought=1_500, notes=2_000, orders=3_900)


@every_game
@pytest.mark.parametrize("script", ["Latin", "Chinese"])
def test_at_the_usual_table_every_message_reaches_each_listener_whole(game, script):
    names = NAMES[: game.usual_seats]

    heard = list(deliveries(game, names, at_the_limits(script), Provider(), nights=2))

    assert len(heard) > 500
    assert all(quoted(said.text) in text and not prompt.cuts for said, prompt, text in heard)


@every_game
@pytest.mark.parametrize("script", ["Latin", "Adlam"])
def test_at_the_largest_table_too_with_the_longest_names(game, script):
    letter = SCRIPTS[script][1]
    names = [name.ljust(LONGEST, letter) for name in NAMES[: game.seats[-1]]]
    provider, whole, checked = Provider(), 0, None

    for said, prompt, text in deliveries(game, names, at_the_limits(script), provider, windows=4):
        if prompt is not checked:
            assert prompt.request.size <= provider.night_bytes
            assert not prompt.cuts
        # The newest talk is near the end.
        assert text.rfind(quoted(said.text)) > 0
        whole, checked = whole + 1, prompt

    assert whole >= len(names) * (len(names) - 1) * MOST_MESSAGES * 2


@every_game
@pytest.mark.parametrize("script", ["Latin", "Chinese"])
def test_three_messages_of_300_characters_from_everyone_stay_whole_all_night(game, script):
    terms = Terms.agree(game, NAMES[: game.usual_seats])
    table, talkers = seated(terms, Scenario("", speeches(SCRIPTS[script], 3, 300)), 1, Provider())

    *night, last = takewhile(lambda played: played.window.night == 1, table.play())

    reader = last.window.actors[0]
    text = text_of(talkers[reader].prompts[len(night)][1].request)
    told = [event for played in night for event in played.events if isinstance(event, Said)]
    assert len(told) >= 3 * game.usual_seats * 2
    assert all(quoted(said.text) in text for said in told)


@every_game
def test_on_a_small_prompt_every_message_that_is_not_whole_is_reported_as_cut(game):
    provider = Provider().model_copy(update={"prompt_tokens": 4_000})
    scenario = Scenario("", speeches(SCRIPTS["Latin"]))

    heard = list(deliveries(game, NAMES[: game.usual_seats], scenario, provider))

    assert any(prompt.cuts for _, prompt, _ in heard)
    for said, prompt, text in heard:
        cut = next((cut for cut in prompt.cuts if cut.opening[:-1] == said.text[:39]), None)
        assert (quoted(said.text) in text) == (cut is None)
        assert not (cut and cut.heard) or quoted(said.text[: cut.heard] + "…") in text


@pytest.mark.parametrize("tokens", [5_000, 7_000])
def test_whoever_keeps_to_what_they_were_told_is_heard_whole_through_a_flood(tokens):
    match = start()
    match.play({})
    warning = text_of(prompt_for(match, "Bo", tokens=tokens).request)
    room, address = map(int, re.search(r"about (\d+) .* less (\d+) for each", warning).groups())
    halves = [letter * min(room // 2 - address, LONGEST_MESSAGE) for letter in "yz"]

    flood = {"say": [{"to": ["Ada"], "text": "x" * 500}] * 4}
    modest = {"say": [{"to": "all", "text": half} for half in halves]}
    match.play(dict.fromkeys(NAMES[2:10], flood) | {"Bo": modest})

    prompt = prompt_for(match, tokens=tokens, notes="n" * 2_000, thought="t" * 1_500)
    assert len(halves[0]) > 100
    assert {cut.speaker for cut in prompt.cuts} == set(NAMES[2:10])


@every_game
def test_in_every_window_all_who_say_as_much_as_they_were_told_are_heard_whole(game):
    def as_told(briefing, rng):
        prompt = text_of(talkers[briefing.view.me].prompts[-1][1].request)
        told = re.search(r"about (\d+) .* less (\d+) for each", prompt)
        length = told and min(int(told[1]) - int(told[2]), LONGEST_MESSAGE)
        lengths.append(length)
        return speeches("x", 1, length)(briefing, rng) if told else []

    lengths, provider = [], Provider().model_copy(update={"prompt_tokens": 4_000})
    terms = Terms.agree(game, NAMES[: min(game.seats[-1], 8)])
    table, talkers = seated(terms, Scenario("", as_told, 600, 1_000, 400), 1, provider)

    replies = [reply for played in islice(table.play(), 14) for reply in played.replies.values()]

    assert any(lengths)
    assert not any(reply.cuts for reply in replies)


def test_a_limit_from_the_server_or_the_cap_warns_speakers_as_the_setting_does():
    by_setting, by_limit = prompt_for(start(), tokens=6_000), prompt_for(start(), most=24_000)

    assert "usually has room for about" in text_of(by_limit.request)
    assert by_limit == by_setting


def test_at_the_default_size_nobody_is_warned():
    assert "# Your messages" not in text_of(prompt_for(start(20)).request)


def test_old_history_gives_way_first_then_public_talk_that_was_read_then_private():
    def saying(label, to):
        return {"Bo": {"say": [{"to": to, "text": f"{label} " * 40}] * 4}}

    match = start()
    match.play(saying("DEALING", ["Ada"]))
    play_nights(match, "ABC")
    for label, to in (("WHISPER", ["Ada"]), ("SPEECH", "all"), ("NEWS", "all")):
        match.play(saying(label, to))
    labels = ["Round 1 scores", "DEALING", "SPEECH", "WHISPER", "NEWS " * 39]

    full = prompt_for(match).request.size
    seen = []
    for most in range(full + 2_600, 2_000, -100):
        text = text_of(prompt_for(match, most=most).request)
        if (kept := [label for label in labels if label in text]) not in seen:
            seen.append(kept)

    assert seen == [labels[gone:] for gone in range(6)]


def test_a_speaker_is_told_what_was_cut_and_for_whom():
    cuts = (Cut("Ada", "Bo", "Hello…", 300, 120), Cut("Ada", "Cy", "Hello…", 300, 80))

    text = text_of(prompt_for(start(), cuts=cuts).request)

    assert 'The message "Hello…" was cut: Bo and Cy got only 80 to 120 of its 300' in text


def test_where_roles_are_hidden_a_speaker_is_not_told_whose_prompt_was_full():
    match = start(game=GAMES["boreal"])

    text = text_of(prompt_for(match, cuts=(Cut("Ada", "Bo", "Hello…", 300, 0),)).request)

    assert "one or more listeners got none of its 300 characters" in text


def test_a_table_tells_each_speaker_of_their_own_cuts_in_the_next_prompt():
    provider = Provider().model_copy(update={"prompt_tokens": 4_000})
    scenario = Scenario("", speeches(SCRIPTS["Latin"]))
    table, talkers = seated(Terms.agree(GAMES["pact"], NAMES[:10]), scenario, 1, provider)

    _, second, _ = islice(table.play(), 3)

    made = [cut for reply in second.replies.values() for cut in reply.cuts if cut.speaker == "Bo"]
    assert made
    assert talkers["Bo"].prompts[2][0].cuts == tuple(made)
