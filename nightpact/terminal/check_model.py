"""`nightpact check-model`: try a model step by step, and say what each step found and cost."""

import time
from collections.abc import Sequence
from functools import partial
from statistics import mean
from typing import Final

from agents.llm.checkup import Checkup, Step
from agents.llm.faults import Outage
from agents.llm.meter import Reading
from agents.llm.provider import HOW_TO_ADD_A_MODEL, Provider
from agents.llm.providers import Providers
from agents.llm.sizes import USUAL_REPLY
from arena.games import GAMES, find_game
from arena.text import listed
from nightpact.formats.dollars import fine_dollars
from nightpact.matches.lineup_file import LLM
from nightpact.terminal.arguments import Parser
from nightpact.terminal.failures import SERVER_DOWN, fail

# Seconds of retrying. It is less than in a match, as someone is waiting to hear what is wrong.
PATIENCE: Final = 10


def _parser() -> Parser:
    parser = Parser("check-model", "Try a model as the games will use it. Exit 3 if it fails.")
    parser.add_argument(
        "model",
        nargs="?",
        default="",
        metavar="MODEL",
        help="a name, or MODEL@PROVIDER; the default model if none is given",
    )
    parser.add_argument("--game", help=f"try only one: {listed(GAMES, 'or')}")
    return parser


def main(arguments: Sequence[str]) -> None:
    given = _parser().parse_args(arguments)
    games = [*GAMES.values()] if given.game is None else [find_game(given.game)]
    providers = Providers.from_environment()
    provider = _find(providers, given.model)
    checkup = Checkup(provider, games, min(providers.patience, PATIENCE), partial(_warn, set()))

    _say(_quote(provider, checkup.planned_tokens()) + "\n\n")
    failures = _take_steps(checkup)
    _say("\n")
    for tried in games:
        if moves := checkup.moves[tried.name]:
            seconds = mean(move.seconds for move in moves)
            use = _use(provider, [call for move in moves for call in move.calls], len(moves))
            _say(f"A move of {tried.title} took {seconds:.1f} s on average, and {use}.\n")
    _say(f"The whole check took {_use(provider, checkup.tally.readings)}.\n")
    if failures:
        fail(" ".join(dict.fromkeys(map(str, failures))), SERVER_DOWN)
    _say(f"{provider.full_name} can play {listed([one.title for one in games])}.\n")


def _find(providers: Providers, typed: str) -> Provider:
    if not providers:
        fail(f"There is no model to check. {HOW_TO_ADD_A_MODEL}")
    return providers.find(typed.strip().removeprefix(f"{LLM}:") or providers.default)


def _take_steps(checkup: Checkup) -> list[Outage]:
    parts, failures = checkup.parts(), []
    steps = [step for part in parts for step in part]
    for part in parts:
        try:
            for step in part:
                _take(checkup, step, f"[{steps.index(step) + 1}/{len(steps)}]")
        except Outage as outage:
            _say(f"FAILED. {outage.trouble.reason}\n")
            failures.append(outage)
            # With the server down or slow, the rest would only fail too.
            if part is parts[0] or outage.trouble.passes:
                break
    return failures


def _take(checkup: Checkup, step: Step, place: str) -> None:
    _say(f"{place} {step.title} ... ")
    began = time.monotonic()
    found = checkup.take(step)
    _say(f"{found} ({time.monotonic() - began:.1f} s)\n")


def _warn(warned: set[str], outage: Outage) -> None:
    if outage.trouble.reason not in warned:
        warned.add(outage.trouble.reason)
        _say(f"{outage.trouble.reason} Trying again ... ")


def _say(text: str) -> None:
    # At once, so that a slow step shows while it runs.
    print(text, end="", flush=True)


def _quote(provider: Provider, tokens: Sequence[int]) -> str:
    plan = (
        f"Checking {provider.full_name} in about {len(tokens)} calls, with {sum(tokens):,} tokens"
        " in. Ctrl-C stops it."
    )
    if not provider.has_a_price:
        return f"{plan}\n{provider.how_to_price}"
    usual, most = (
        fine_dollars(provider.price.of(sum(tokens), len(tokens) * reply))
        for reply in (min(USUAL_REPLY, provider.reply_tokens), provider.reply_tokens)
    )
    return (
        f"{plan}\nAt {provider.price}, it should cost about {usual}, or {most} if"
        " every reply fills its room. Retries add to that."
    )


def _use(provider: Provider, calls: Sequence[Reading], shared_by: int = 1) -> str:
    sent = sum(call.input_tokens for call in calls) // shared_by
    made = sum(call.output_tokens for call in calls) // shared_by
    tokens = f"{sent:,} tokens in and {made:,} out"
    if not provider.has_a_price:
        return tokens
    cost = sum(map(provider.price.of_reading, calls)) // shared_by
    return f"{tokens}, which cost {fine_dollars(cost)}"
