"""The size of a standard tournament's night prompts, as a model server receives them.

Ten model agents play through the real client against a server on loopback. Four characters count
as a token, and the reply schema counts as the start of the prompt.
"""

import json
import random
from os.path import commonprefix
from typing import Any, Final, NamedTuple

from agents.cast import NAMES, stock_persona
from agents.contract import Coaching
from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.meter import Tally
from agents.orders import MOST_ORDERS, ORDERS_BYTES
from agents.table import Table
from arena.game import Terms
from arena.games import find_game
from arena.match import Match
from tests.model_server import Call, ModelServer

SEEDS: Final = (1, 2, 3)
WORDS: Final = ("we", "should", "honor", "this", "pact", "tonight", "because", "they", "betrayed")


class Scenario(NamedTuple):
    name: str
    # From each agent in each window, half of them in public.
    messages: int
    message_length: int
    orders: int
    order_length: int
    talk_windows: int = 4


SCENARIOS: Final = (
    Scenario("ordinary talk, 5 orders", 2, 200, 5, 100),
    Scenario("ordinary talk, but only two talk windows", 2, 200, 5, 100, talk_windows=2),
    Scenario("talk at its limit, 5 orders", 4, 500, 5, 100),
    Scenario(
        "talk and orders at their limits", 4, 500, MOST_ORDERS, ORDERS_BYTES // MOST_ORDERS - 2
    ),
)


class Figures(NamedTuple):
    calls: int
    tokens: int
    # The share of them in a prefix that an earlier call had sent.
    repeated: float
    largest: int


def measure(scenario: Scenario, seed: int) -> Figures:
    options = {"talk_windows": scenario.talk_windows}
    match = Match(Terms.agree(find_game("pact"), NAMES[:10], options), str(seed))
    rng = random.Random(seed)
    coaching = {
        player: Coaching(tuple(_prose(rng, scenario.order_length) for _ in range(scenario.orders)))
        for player in match.terms.players
    }
    with ModelServer() as server:
        server.respond = lambda call: _reply(call, scenario)
        model = Model(server.provider(), "benchmark", Tally())
        agents = {name: ModelAgent(model, stock_persona(n)) for n, name in enumerate(NAMES[:10])}
        sent: list[str] = []
        repeated = 0
        for _ in Table(match, agents, coaching=coaching).play():
            # A window's calls are made at once, so none of them can find another's in a cache.
            window = [json.dumps(call.schema) + call.text for call in server.calls[len(sent) :]]
            repeated += sum(_longest_prefix(prompt, sent) for prompt in window)
            sent += window
    total = sum(map(len, sent))
    return Figures(len(sent), total // 4, repeated / total, max(map(len, sent)) // 4)


def _longest_prefix(prompt: str, earlier: list[str]) -> int:
    shared = (commonprefix((prompt, other)) for other in earlier)  # noqa: RUF071 (not paths)
    return max(map(len, shared), default=0)


def _reply(call: Call, scenario: Scenario) -> dict[str, Any]:
    rng = random.Random(call.text)
    reply: dict[str, Any] = {"thought": _prose(rng, 200), "notes": _prose(rng, 400)}
    if "say" in call.parts:
        rivals = call.parts["say"]["items"]["properties"]["to"]["anyOf"][0]["items"]["enum"]
        reply["say"] = [
            {
                "to": rng.sample(rivals, 2) if n % 2 else "all",
                "text": _prose(rng, scenario.message_length),
            }
            for n in range(scenario.messages)
        ]
        reply["sign"] = [rng.sample(rivals, 2) for _ in range(3)]
    for part in call.parts.keys() & {"promise", "choices"}:
        reply[part] = {
            pact: rng.choice(("HONOR", "BETRAY")) for pact in call.parts[part]["required"]
        }
    return reply | {"line": _prose(rng, 100)}


def _prose(rng: random.Random, length: int) -> str:
    return " ".join(rng.choices(WORDS, k=length))[: length - 1] + "."


def main() -> None:
    print("| Scenario | Calls | Input tokens | In a prefix sent before | Largest prompt |")
    print("|---|---|---|---|---|")
    for scenario in SCENARIOS:
        runs = [measure(scenario, seed) for seed in SEEDS]
        print(
            f"| {scenario.name} | {max(run.calls for run in runs)}"
            f" | {max(run.tokens for run in runs):,} | {min(run.repeated for run in runs):.0%}"
            f" | {max(run.largest for run in runs):,} |"
        )


if __name__ == "__main__":
    main()
