"""How much of a real model's play can be read, and how much of it the rules refuse.

One seat of a standard match is on the model that the environment names, and the game's bots have
the rest.
"""

import argparse
import sys
from collections import Counter
from dataclasses import dataclass, field
from itertools import cycle

from agents.bots import HOUSE_BOTS
from agents.cast import NAMES, stock_persona
from agents.contract import Agent
from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.meter import Tally
from agents.llm.parsing import last_object
from agents.llm.provider import HOW_TO_ADD_A_MODEL
from agents.llm.providers import Providers
from agents.llm.request import Request
from agents.table import Table
from arena.actions import Skipped
from arena.game import AnyGame, Terms
from arena.games import GAMES
from arena.match import Match
from arena.recount import recount


@dataclass(frozen=True, slots=True)
class Watched(Model):
    counts: Counter[str] = field(default_factory=Counter)

    def ask(self, request: Request, timeout: float | None = None) -> str:
        self.counts["calls"] += 1
        reply = Model.ask(self, request, timeout)
        # Either raises if the reply is cut short or holds no object, and the agent asks again.
        last_object(reply)
        self.counts["readable"] += 1
        return reply


def play(game: AnyGame, providers: Providers, seed: str) -> str:
    me, *rivals = names = NAMES[: game.usual_seats]
    match = Match(Terms.agree(game, names), seed)
    provider = providers.find(providers.default)
    model = Watched(provider, Tally())
    agents: dict[str, Agent] = dict(zip(rivals, cycle(HOUSE_BOTS[game.name])))
    agents[me] = ModelAgent(model, stock_persona(0))

    counts = model.counts
    for played in Table(match, agents, providers.patience).play():
        if reply := played.replies.get(me):
            counts.update(moves=1, defaults=bool(reply.default))
            counts["actions"] += len(reply.move.get("actions", ()))
    recount(match.record())
    refusals = Counter(e.reason for e in match.events if isinstance(e, Skipped) and e.player == me)
    return (
        f"{game.title}: {counts['readable']} of {counts['calls']} replies were readable;"
        f" {counts['defaults']} of {counts['moves']} moves were defaults;"
        f" {refusals.total()} of {counts['actions']} actions were refused."
        + "".join(f"\n  {times}: {reason}" for reason, times in refusals.most_common(5))
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.real_match", description=__doc__)
    parser.add_argument("games", nargs="+", choices=GAMES)
    parser.add_argument("--seed", default="1")
    arguments = parser.parse_args()
    providers = Providers.from_environment()
    if not providers.default:
        sys.exit(HOW_TO_ADD_A_MODEL)
    for name in arguments.games:
        print(play(GAMES[name], providers, arguments.seed), flush=True)


if __name__ == "__main__":
    main()
