"""Briefings from a match of bots, on which a model can be tried. No user wrote any of them."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Final

from agents.bots import HOUSE_BOTS
from agents.cast import stock_names
from agents.contract import Briefing, Coaching
from arena import schema
from arena.game import AnyGame, Terms
from arena.match import Match
from arena.referee import seat_seed
from arena.schema import Schema

SEED: Final = "1"
# Only a coached seat's schema asks which orders it followed.
COACHING: Final = Coaching(orders=("Play to win.",))

# A place in a schema, and the keywords that are used there.
Feature = tuple[str, ...]


def every_kind_of_window(game: AnyGame) -> list[Briefing]:
    """For each kind of window, a few briefings that together use all of its schemas' features."""
    kinds: dict[str, list[tuple[Briefing, frozenset[Feature]]]] = {}
    for briefing, features in _distinct_moves(game):
        assert briefing.view.window
        kinds.setdefault(briefing.view.window.name, []).append((briefing, features))
    return [briefing for moves in kinds.values() for briefing in _covering(moves)]


def every_kind_of_schema(game: AnyGame) -> list[Briefing]:
    """A few briefings that together use every feature of the game's schemas, the richest first."""
    return _covering(_distinct_moves(game))


@cache
def _distinct_moves(game: AnyGame) -> Sequence[tuple[Briefing, frozenset[Feature]]]:
    """The first move of each shape in each kind of window, in a match at the usual table."""
    players, bots = stock_names(game.reserved_names)[: game.usual_seats], HOUSE_BOTS[game.name]
    match = Match(Terms.agree(game, players), SEED)
    first: dict[tuple[str, frozenset[Feature]], Briefing] = {}
    while window := match.window:
        moves = {}
        for player in window.actors:
            menu, seed = match.referee.menu(player), seat_seed(SEED, player)
            briefing = Briefing(match.view(player), menu, seed, COACHING)
            features = frozenset(_features(schema.fields(menu.parts()), players))
            first.setdefault((window.name, features), briefing)
            moves[player] = bots[players.index(player) % len(bots)].decide(briefing).move
        match.play(moves)
    return [(briefing, features) for (_, features), briefing in first.items()]


def _covering(moves: Sequence[tuple[Briefing, frozenset[Feature]]]) -> list[Briefing]:
    missing, chosen = {feature for _, features in moves for feature in features}, []
    while missing:
        briefing, features = max(moves, key=lambda move: len(move[1] & missing))
        chosen.append(briefing)
        missing -= features
    return chosen


def _features(part: Schema, players: Collection[str], *place: str) -> Iterator[Feature]:
    """The parts of a schema that a server may object to, whichever players it names."""
    yield (*place, *part)
    if "items" in part:
        yield from _features(part["items"], players, *place, "[]")
    for branch in part.get("anyOf", ()):
        yield from _features(branch, players, *place, "|".join(branch.get("properties", ())))
    for key, inner in part.get("properties", {}).items():
        is_a_name = any(player in key for player in players)
        yield from _features(inner, players, *place, "*" if is_a_name else key)
