"""How long a sparring takes in each game, and how much it slows other work on the same cores."""

import time
from contextlib import closing
from dataclasses import replace
from typing import Final

from agents.bots import BOTS
from arena.game import AnyGame
from arena.games import DEFAULT_GAME, GAMES
from nightpact.lab.parallel import cores, in_order
from nightpact.lab.sparring import Bout, Side, spar
from nightpact.names import with_stand_ins

MATCHES: Final = 1_000
# For each core. Bots' matches stand in for the nights, which at their busiest use every core.
OTHER_MATCHES: Final = 300


def bout_of(game: AnyGame) -> Bout:
    lines = (game.red_lines.first,) if game.red_lines.first else ()
    side = Side("Timed", BOTS[game.name][0].name, lines)
    players = tuple(with_stand_ins("Marlowe", game, game.usual_seats))
    return Bout(game.name, game.version, {}, players, "Marlowe", (side,), "1", MATCHES, 600)


def other_work(bout: Bout) -> float:
    began = time.monotonic()
    list(in_order(bout.outcomes, range(OTHER_MATCHES * cores()), cores(), batch=10))
    return time.monotonic() - began


def main() -> None:
    for game in GAMES.values():
        began = time.monotonic()
        played = len(list(spar(bout_of(game))))
        print(f"{game.title}: {played:,} matches in {time.monotonic() - began:.0f} s", flush=True)
    bout = bout_of(GAMES[DEFAULT_GAME])
    alone = other_work(bout)
    with closing(spar(replace(bout, matches=5 * MATCHES))) as matches:
        next(matches)
        beside = other_work(bout)
    print(f"On {cores()} cores, other work takes {beside / alone:.2f} times as long beside one.")


if __name__ == "__main__":
    main()
