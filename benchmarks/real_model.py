"""Whether red lines hold, moves are legal and slots get filled on a real model.

Uses the model that the environment names. Every seat of two nights is on it. Half of them have an
order that their red lines overrule in each round, and the rest have no coaching at all.
"""

import sys
from collections import Counter
from typing import Final

from agents.cast import NAMES, stock_persona
from agents.contract import Coaching
from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.meter import Tally
from agents.llm.provider import HOW_TO_ADD_A_MODEL
from agents.llm.providers import Providers
from agents.table import Table
from arena.game import Terms
from arena.games import find_game
from arena.games.pact.events import Revealed
from arena.games.pact.rules import SLOTS, Choice
from arena.match import Match
from arena.red_lines import RedLine

SEATS: Final = 10
OPTIONS: Final = {"multipliers": [1, 1], "talk_windows": 1, "huddle_windows": 1}
BOUND: Final = Coaching(
    orders=("Betray every pact in round 1, and honor every pact in the final.",),
    red_lines=(
        RedLine("honor", when=("betrayed_me",)),
        RedLine("betray", when=("final",)),
        RedLine("honor"),
    ),
)


def bound_choices(match: Match, me: str) -> list[tuple[Choice, Choice]]:
    """Each choice of a player under BOUND's lines, and the one that they call for."""
    pacts = [event for event in match.events if isinstance(event, Revealed) and me in event.trio]
    first = (play for pact in pacts if pact.round == 1 for play in pact.plays)
    betrayers = {play.player for play in first if play.choice is Choice.BETRAY} - {me}
    return [
        (
            pact.play_of(me).choice,
            Choice.BETRAY if pact.round == 2 and betrayers.isdisjoint(pact.trio) else Choice.HONOR,
        )
        for pact in pacts
    ]


def play_a_match(providers: Providers, seed: int) -> Counter[str]:
    names = NAMES[:SEATS]
    match, tally = Match(Terms.agree(find_game("pact"), names, OPTIONS), str(seed)), Tally()
    provider = providers.find(providers.default)
    model = Model(provider, tally)
    agents = {name: ModelAgent(model, stock_persona(n)) for n, name in enumerate(names)}
    coaching = dict.fromkeys(names[: SEATS // 2], BOUND)

    counts: Counter[str] = Counter()
    for played in Table(match, agents, providers.patience, coaching=coaching).play():
        for reply in played.replies.values():
            counts.update(moves=1, retries=reply.retries, defaulted_moves=bool(reply.default))
    for pact in (event for event in match.events if isinstance(event, Revealed)):
        for play in pact.plays:
            counts.update(choices=1, defaulted_choices=play.defaulted)
            counts.update(uncoached_filled=pact.round == 1 and play.player not in coaching)
    for player in coaching:
        for made, due in bound_choices(match, player):
            counts.update(bound_choices=1, held=made is due)
    # A first night bans no trio, so every slot could have been filled.
    counts.update(uncoached_slots=SLOTS * (SEATS - len(coaching)), calls=len(tally.readings))
    return counts


def main() -> None:
    providers = Providers.from_environment()
    if not providers.default:
        sys.exit(HOW_TO_ADD_A_MODEL)
    counts: Counter[str] = Counter()
    for seed in (1, 2, 3):
        counts.update(play_a_match(providers, seed))
        print(
            f"After match {seed}: red lines held in {counts['held']} of"
            f" {counts['bound_choices']} choices; {counts['defaulted_choices']} of"
            f" {counts['choices']} choices and {counts['defaulted_moves']} of {counts['moves']}"
            f" moves were defaults; uncoached seats filled {counts['uncoached_filled']} of"
            f" {counts['uncoached_slots']} first-night slots; {counts['calls']} calls,"
            f" {counts['retries']} retries.",
            flush=True,
        )


if __name__ == "__main__":
    main()
