"""Store a golden match for each version that has none: python -m tests.arena.golden"""

import json
from itertools import cycle
from random import Random

from agents.bots import BOTS
from agents.contract import Briefing
from arena.games import VERSIONS
from arena.referee import seat_seed
from nightpact.conformance.playouts import any_move, new_match
from tests.arena.golden import digest, label, paths

CANDIDATES = 20


def play(game, seed):
    """Bots reach the rules that need agreement, and random moves those that bots avoid."""
    match, rng = new_match(game, seed=seed), Random(seed)
    bots = dict(zip(match.terms.players, cycle(BOTS[game.name])))

    def move(player):
        view, menu = match.view(player), match.menu(player)
        if rng.random() < 0.15:
            return any_move(menu, rng)
        return bots[player].decide(Briefing(view, menu, seat_seed(seed, player))).move

    def terse(move):
        return {**move, "say": move["say"][:1]} if move.get("say") else move

    while match.window:
        match.play({actor: terse(move(actor)) for actor in match.window.actors})
    return match


def written(record):
    """One window to a line."""
    data = record.model_dump(mode="json")
    windows = ",\n".join(json.dumps(window, ensure_ascii=False) for window in data.pop("windows"))
    return f'{json.dumps(data, ensure_ascii=False)[:-1]}, "windows": [\n{windows}\n]}}\n'


for game in VERSIONS:
    record_path, digest_path = paths(game)
    if not record_path.exists():
        candidates = (play(game, str(number)) for number in range(CANDIDATES))
        richest = max(candidates, key=lambda match: len({event.kind for event in match.events}))
        record_path.write_text(written(richest.record()), encoding="utf-8")
        digest_path.write_text(f"{digest(richest)}\n")
        print(f"Stored {label(game)}.")
