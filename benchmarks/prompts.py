"""The size of night prompts, in every game. `--store` rewrites the figures that quotes use.

Bots make the moves, and each is given the talk of a scenario in place of its own. Four bytes count
as a token, and the reply's schema counts as the start of the prompt.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any, Final, NamedTuple

from agents.bots import HOUSE_BOTS, BotAgent
from agents.cast import NAMES, stock_persona
from agents.contract import Briefing, Coaching, Reply
from agents.llm.night_prompt import Prompt, night_prompt
from agents.llm.prices import WRITE_SURCHARGE
from agents.llm.provider import Provider
from agents.llm.request import BYTES_PER_TOKEN, Request, size
from agents.llm.sizes import MEASURED
from agents.table import Table
from arena.game import AnyGame, Terms
from arena.games import GAMES
from arena.match import Match
from arena.menu import Move
from arena.talk import ALL, LONGEST_MESSAGE, MOST_MESSAGES

SEEDS: Final = (1, 2, 3)
PROSE: Final = "We should honor this pact tonight, because they betrayed us. " * 40
# What OpenAI charges for a token that it reads from its cache.
READ_PRICE: Final = 0.1

Talk = Callable[[Briefing, Random], list[Move]]


class Scenario(NamedTuple):
    name: str
    talk: Talk
    # In characters, for every seat in every window.
    thought: int = 200
    notes: int = 300
    orders: int = 100


def real_talk(briefing: Briefing, rng: Random) -> list[Move]:
    """What a capable model said in one move of a standard table of Pact, to other listeners."""
    window, rivals = briefing.view.window, _rivals(briefing)
    assert window
    moves = [move for move in _real_moves() if move["window"] == window.name] or _real_moves()
    promise = {"kind": "promise", "choice": "HONOR", "with": rivals[:2], "round": window.round}
    return [
        {
            "to": rng.sample(rivals, min(message["listeners"], len(rivals))) or _all(briefing),
            "text": message["text"],
            "claim": promise if message["claims"] else None,
        }
        for message in rng.choice(moves)["say"]
    ]


def speeches(count: int, text: str) -> Talk:
    return lambda briefing, rng: [{"to": _all(briefing), "text": text}] * count


USUAL: Final = Scenario("real talk", real_talk)
SCENARIOS: Final = (
    USUAL,
    Scenario("three public messages of 300 characters", speeches(3, PROSE[:300])),
    Scenario(
        "talk, thoughts, notes and orders at their limits",
        speeches(MOST_MESSAGES, PROSE[:LONGEST_MESSAGE]),
        thought=1_500,
        notes=2_000,
        orders=3_900,
    ),
)


class Figures(NamedTuple):
    calls: int
    tokens: int
    # The shares of them that a cache which matches only at our marks would give, and would store.
    read: float
    written: float
    largest: int
    cuts: int

    @property
    def bill(self) -> float:
        """For the input, as a share of what it would be with no cache."""
        return 1 - self.read * (1 - READ_PRICE) + self.written * float(WRITE_SURCHARGE)


class Talker:
    """A bot with a model's talk, which keeps the prompts that a model would have been sent."""

    def __init__(self, bot: BotAgent, seat: int, scenario: Scenario, provider: Provider) -> None:
        self.prompts: list[tuple[Briefing, Prompt]] = []
        self._bot, self._seat, self._scenario, self._provider = bot, seat, scenario, provider

    def decide(self, briefing: Briefing) -> Reply:
        scenario = self._scenario
        prompt = night_prompt(briefing, stock_persona(self._seat), self._provider)
        self.prompts.append((briefing, prompt))
        move = self._bot.decide(briefing).move
        if "say" in briefing.menu.parts():
            rng = Random(f"{briefing.seed} {len(self.prompts)}")
            move = briefing.menu.check({**move, "say": scenario.talk(briefing, rng)}).move
        thought, notes = PROSE[: scenario.thought], PROSE[: scenario.notes]
        return Reply(move, thought=thought, notes=notes, cuts=prompt.cuts)


def seated(
    terms: Terms, scenario: Scenario, seed: int, provider: Provider
) -> tuple[Table, dict[str, Talker]]:
    bots = zip(terms.players, cycle(HOUSE_BOTS[terms.game.name]))
    talkers = {name: Talker(bot, n, scenario, provider) for n, (name, bot) in enumerate(bots)}
    coaching = dict.fromkeys(talkers, Coaching(((PROSE * 2)[: scenario.orders],)))
    return Table(Match(terms, str(seed)), talkers, coaching=coaching, at_once=False), talkers


def measure(game: AnyGame, seats: int, scenario: Scenario, seed: int) -> Figures:
    table, talkers = seated(Terms.agree(game, NAMES[:seats]), scenario, seed, Provider())
    for _ in table.play():
        pass
    sizes, read, written, cuts = [], 0, 0, 0
    for talker in talkers.values():
        stored: set[tuple[int, str]] = set()
        for briefing, prompt in talker.prompts:
            # The cache is taken to last a night, and no longer.
            marked = [(briefing.view.memory.night, start) for start in _marked(prompt.request)]
            hit = max((size(key[1]) for key in marked if key in stored), default=0)
            read, written = read + hit, written + (size(marked[-1][1]) - hit if marked else 0)
            stored.update(marked)
            sizes.append(prompt.request.size)
            cuts += len(prompt.cuts)
    total = sum(sizes)
    tokens, largest = total // BYTES_PER_TOKEN, max(sizes) // BYTES_PER_TOKEN
    return Figures(len(sizes), tokens, read / total, written / total, largest, cuts)


def _marked(request: Request) -> Iterator[str]:
    before = json.dumps(request.schema, ensure_ascii=False)
    for message in request.messages:
        yield from (before + message.content[:end] for end in message.marks)
        before += message.content


@cache
def _real_moves() -> list[dict[str, Any]]:
    lines = Path(__file__).with_name("real_talk.jsonl").read_text(encoding="utf-8").splitlines()
    return list(map(json.loads, lines))


def _rivals(briefing: Briefing) -> list[str]:
    view = briefing.view
    assert view.window
    return [name for name in view.order if name != view.me and name in view.window.actors]


def _all(briefing: Briefing) -> str | list[str]:
    is_allowed = not briefing.menu.check({"say": [{"to": ALL, "text": "."}]}).problems
    return ALL if is_allowed else _rivals(briefing)


def main() -> None:
    print("| Talk | Calls | Input tokens | Largest prompt | From the cache | Bill | Cuts |")
    print("|---|---|---|---|---|---|---|")
    for scenario in SCENARIOS:
        runs = [measure(GAMES["pact"], 10, scenario, seed) for seed in SEEDS]
        run = max(runs, key=lambda run: run.tokens)
        print(
            f"| {scenario.name} | {run.calls} | {run.tokens:,} | {run.largest:,} | {run.read:.0%}"
            f" | {run.bill:.0%} | {run.cuts} |"
        )

    print("\n| Game | Tokens a move, by seats | Bill |\n|---|---|---|")
    measured: dict[str, dict[int, int]] = {}
    for name, game in GAMES.items():
        runs_at = {
            seats: [measure(game, seats, USUAL, seed) for seed in SEEDS]
            for seats in (game.seats[0], game.usual_seats, game.seats[-1])
        }
        measured[name] = {
            seats: round(sum(run.tokens for run in runs) // sum(run.calls for run in runs), -1)
            for seats, runs in runs_at.items()
        }
        sizes = "; ".join(f"{tokens:,} at {seats}" for seats, tokens in measured[name].items())
        bill = max(run.bill for run in runs_at[game.usual_seats])
        print(f"| {game.title} | {sizes} | {bill:.0%} |")
    if "--store" in sys.argv:
        MEASURED.write_text(json.dumps(measured, indent=2) + "\n")


if __name__ == "__main__":
    main()
