import json
import warnings

import jsonschema
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

import nightpact
from agents.bots import HOUSE_BOTS
from arena.games import GAMES
from arena.record import Record
from arena.recount import recount

SHORT = {"players": 5, "options": {"multipliers": [1], "talk_windows": 1, "huddle_windows": 1}}


def among_bots(game):
    return nightpact.env(game, seats=["agent", *(bot.name for bot in HOUSE_BOTS[game][:3])])


def play_out(env, act):
    while env.agents:
        *_, infos = stepped = env.step({agent: act(agent) for agent in env.agents})
    assert not any(info["to_move"] for info in infos.values())
    return stepped


@pytest.mark.parametrize("game", GAMES)
def test_it_passes_pettingzoos_own_tests_with_no_warning(game):
    with warnings.catch_warnings(action="error"):
        parallel_api_test(nightpact.env(game, players=GAMES[game].seats[0]))
        parallel_seed_test(lambda: among_bots(game))


@pytest.mark.parametrize("game", GAMES)
def test_samples_are_legal_and_a_finished_episode_recounts(game):
    env = among_bots(game)
    for agent in env.possible_agents:
        env.action_space(agent).seed(1)
    observations, infos = env.reset(seed=3)
    for agent in env.agents:
        assert env.observation_space(agent).contains(observations[agent])
        jsonschema.Draft202012Validator.check_schema(infos[agent]["schema"])

    _, rewards, ended, truncated, _ = play_out(env, lambda name: env.action_space(name).sample())

    record = env.record()
    recount(Record.read(json.dumps(record)))
    winners = record["result"]["placings"][0]
    assert rewards == {name: (name in winners) / len(winners) for name in env.possible_agents}
    assert all(ended.values())
    assert not any(truncated.values())
    assert not any(window["defaults"] for window in record["windows"])
    assert record["seats"][env.possible_agents[0]] == "agent"


def test_an_agent_that_makes_a_functions_moves_plays_the_same_match():
    seats = ["Saint", "Snake", "Mirror", "Reader"]
    played = nightpact.play(seats=[lambda turn: turn.like("Snake"), *seats], seed=5, players=5)
    moves = (window["moves"]["Ada"] for window in played["windows"] if "Ada" in window["moves"])
    env = nightpact.env(seats=["Agent", *seats], players=5)
    env.reset(seed=5)

    play_out(env, lambda name: f"I will play:\n```json\n{json.dumps(next(moves))}\n```")

    assert env.record()["windows"] == played["windows"]


@pytest.mark.parametrize(
    ("action", "cause", "reason"),
    [
        ({"say": [{"to": "all", "text": "Hi"}], "sign": [["Zorro", "Bo"]]}, "illegal", "Zorro"),
        ({"shout": "Hi"}, "illegal", '"shout"'),
        ("I honor.", "unreadable", "can't be read"),
        (7, "unreadable", "Give a dict"),
        (None, "unreadable", "Give a dict"),
    ],
)
def test_an_illegal_action_becomes_the_fallback_and_is_reported(action, cause, reason):
    env = nightpact.env(**SHORT)
    env.reset(seed=1)

    *_, infos = env.step(dict.fromkeys(env.agents, "{}") | {"Ada": action})
    play_out(env, lambda name: {})

    first = env.record()["windows"][0]
    assert reason in infos["Ada"]["problems"][0]
    assert infos["Bo"]["problems"] == []
    assert (first["defaults"], first["moves"]["Ada"]) == ({"Ada": cause}, first["moves"]["Bo"])


def test_a_whisper_reaches_only_its_listener():
    env = nightpact.env(**SHORT, render_mode="ansi")
    env.reset(seed=1)
    say = [{"to": ["Bo"], "text": "Псст"}, {"to": "all", "text": "Hello"}]

    seen, *_, infos = env.step(dict.fromkeys(env.agents, "{}") | {"Ada": {"say": say}})

    assert {name for name in env.agents if "Псст" in f"{seen[name]}{infos[name]}"} == {"Ada", "Bo"}
    assert env.observation_space("Bo").contains(seen["Bo"])
    assert ("Hello" in env.render(), "Псст" in env.render()) == (True, False)


def test_a_model_can_take_a_seat(model_server, export):
    export(model_server.environment())
    env = nightpact.env(seats=["agent", "llm", "Saint", "Saint", "Saint"], **SHORT)
    env.reset(seed=1)

    seen, *_ = env.step({"Ada": {}})

    assert "Bo is here." in seen["Ada"]


def test_resets_after_a_seed_repeat_as_a_series_and_differ_within_it():
    def seeds():
        env, found = nightpact.env(**SHORT), []
        for seed in (9, None, None):
            env.reset(seed=seed)
            play_out(env, lambda name: {})
            found.append(env.record()["seed"])
        return found

    assert seeds() == seeds()
    assert len(set(seeds())) == 3


def test_misuse_is_named():
    env = nightpact.env(**SHORT)
    with pytest.raises(RuntimeError, match="Call reset"):
        env.step({})
    env.reset()
    with pytest.raises(RuntimeError, match="only once it has finished"):
        env.record()
    with pytest.raises(ValueError, match="'Zorro' is not one of"):
        env.step({"Zorro": {}})
    with pytest.raises(ValueError, match='No seat is "agent"'):
        nightpact.env(seats="Saint")


def test_a_function_sees_the_prompt_that_a_model_is_sent(model_server, export, tmp_path):
    export(model_server.environment())
    prompts = []

    def reader(turn):
        assert turn.rulebook in turn.prompt[0]["content"]
        prompts.append((turn.prompt, turn.reply_schema))
        return {"thought": "Hush."}

    nightpact.play(seats=[reader, *["Saint"] * 4], seed=1, **SHORT)
    lineup = '[[seat]]\nplays="llm"\npersona=false\n[[seat]]\nplays="Saint,Saint,Saint,Saint"'
    (tmp_path / "lineup.toml").write_text(lineup)
    nightpact.play(lineup_file=tmp_path / "lineup.toml", seed=1, **SHORT)

    call = model_server.prompts[0]
    assert prompts[0] == (call.body["messages"], call.schema)
    assert '"Hush."' in prompts[1][0][1]["content"]


def test_a_function_that_asks_for_a_retry_is_told_why_and_then_keeps_its_legal_parts():
    told = []

    def stubborn(turn):
        turn.ask_for_retry()
        told.append(turn.problems)
        return {"say": [{"to": "all", "text": "Hi"}, {"to": ["Zorro"], "text": "Go"}]}

    first = nightpact.play(seats=[stubborn, *["Saint"] * 4], seed=1, **SHORT)["windows"][0]

    assert (told[0], "Zorro" in told[1][0], told[2]) == ([], True, [])
    assert first["defaults"] == {"Ada": "illegal"}
    assert first["moves"]["Ada"]["say"] == [{"to": "all", "text": "Hi"}]
