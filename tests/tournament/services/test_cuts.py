"""On the site: what an agent carries between moves, and prompts that had to be shortened."""

import json
from datetime import timedelta

import pytest

from tests.model_server import completion, flooding, small_context, willing
from tests.tournament.tables import dusk, fresh, on_model, play_night, play_out, seat_of, wait, work
from tests.tournament.web.pages import as_, url, words
from tournament.models import Decision, ModelCall, Phase
from tournament.services.rehearsals import rehearse

LONG = {"multipliers": [1, 1], "talk_windows": 2}


def prompts_of(provider, name):
    return [call.text for call in provider.calls if call.is_move and call.player == name]


def test_each_move_is_shown_the_agents_own_last_thought_in_a_rehearsal_too(
    provider, organizer, coach, rival
):
    def thinking(call):
        thought = f"{call.player} ponders {len(prompts_of(provider, call.player))}."
        return willing(call) | ({"thought": thought} if call.is_move else {})

    provider.respond = thinking
    table = on_model(organizer, coach, rival)
    rehearse(rival, table.pk)
    work()
    assert '# Your last thought\n"Otto ponders 1."' in prompts_of(provider, "Otto")[1]

    play_out(table)

    first, *later = prompts_of(provider, "Zoë")
    assert "ponders" not in first
    for number, prompt in enumerate(later, start=1):
        assert f'# Your last thought\n"Zoë ponders {number}."' in prompt
        assert prompt.count("ponders") == 1


def test_private_talk_is_remembered_on_a_later_night(provider, organizer, coach, rival):
    table = on_model(organizer, coach, rival, options={"multipliers": [1, 1, 1], "talk_windows": 1})
    provider.script({"say": [{"to": ["Otto"], "text": "Ours for good."}]})

    play_out(table)

    _, remembered = prompts_of(provider, "Otto")[-1].split("# Your private talk in night 1\n")
    assert 'Zoë to Otto: "Ours for good."' in remembered.partition("#")[0]


def test_a_cut_is_shown_to_its_speaker_to_both_coaches_and_to_the_organizer(
    provider, settings, organizer, coach, rival
):
    settings.PROVIDERS = provider.providers(prompt_tokens=4_000)
    provider.respond = flooding("𞤀", ["Otto"])

    table = play_night(on_model(organizer, coach, rival, options=LONG))

    told = prompts_of(provider, "Otto")
    assert "a listener has room for about" in told[0]
    assert "was cut: Zoë got" in told[2]
    listener, speaker = (words(as_(who).get(url(table, "seat/"))) for who in (coach, rival))
    assert "did not reach it whole" in listener
    assert "from Otto, it was given only" in listener
    assert "of its own messages did not reach every listener whole" in speaker
    assert "was cut: Zoë got" in speaker
    assert "Raise NIGHTPACT_PROMPT_TOKENS" in words(as_(organizer).get(url(table, "console/")))


def test_a_server_that_cuts_silently_is_reported_and_costs_nobody_a_move(
    provider, organizer, coach
):
    table = on_model(organizer, coach, options=LONG, house="model")
    provider.respond = small_context(4_096, reply=flooding("x"))

    table = play_night(table)

    assert not Decision.objects.exclude(default="").exists()
    assert "server could not hold a prompt" in words(as_(coach).get(url(table, "seat/")))
    assert "Give the server a larger context" in words(as_(organizer).get(url(table, "console/")))


def test_a_server_too_small_for_any_prompt_pauses_the_table(clock, provider, organizer, coach):
    table = on_model(organizer, coach)
    provider.respond = small_context(1_024)

    dusk(table)
    work()
    wait(clock, timedelta(minutes=2))

    assert "a context of at least" in fresh(table).pause_remedy


@pytest.mark.parametrize(
    ("letter", "tokens", "is_squeezed"),
    [("x", 0.25, False), ("雷", 1, False), ("𞤀", 4, True)],
    ids=["English", "Chinese", "a token a byte"],
)
def test_talk_at_its_limits_never_reaches_the_usual_cap_and_no_flood_pauses_a_table(
    provider, organizer, coach, letter, tokens, is_squeezed
):
    def billed(call):
        count = len(call.text) // 4 + int(call.text.count(letter) * (tokens - 0.25))
        usage = {"prompt_tokens": count, "completion_tokens": 1_000}
        return completion(json.dumps(flooding(letter)(call)), usage=usage)

    table = on_model(organizer, coach, options={"multipliers": [1]}, house="model")
    provider.respond = billed

    table = play_out(table)

    calls = ModelCall.objects.filter(seat=seat_of(coach, table))
    assert table.phase == Phase.FINISHED
    assert sum(call.cost for call in calls) <= table.budget.tariff.night_share
    assert Decision.objects.filter(squeeze="cap").exists() == is_squeezed
    assert not Decision.objects.exclude(default="").exists()
