"""Matches that begin from any position, and orders written as the rules write them."""

from arena.actions import Skipped
from arena.game import Terms
from arena.games.weapons.arms import WEAPONS, Copy, new_copy, racked
from arena.games.weapons.board import Colour, Square
from arena.games.weapons.rules import WeaponsOptions
from arena.games.weapons.state import Armoury, Fighter, State
from arena.games.weapons.turn import report
from arena.games.weapons.version1 import DEFAULTS, WeaponsV1
from arena.match import Match
from arena.memory import Memory

# The worked examples have version 1's numbers. The versions differ only in their defaults.
GAME = WeaponsV1()
ARGUMENTS = {
    "buy": ["weapon"],
    "claim": ["weapon"],
    "heal": ["macks"],
    "move": ["x", "y"],
    "revive": ["player"],
}


def rack(text):
    """'knife pistol:12': a new knife, and a pistol with 12 uses left."""
    parts = (word.partition(":") for word in text.split())
    return racked(*(Copy(name, int(n)) if n else new_copy(WEAPONS[name]) for name, _, n in parts))


def at(x, y, weapons="", *, health=100, macks=200, died=None):
    return (Square(x, y), health, macks, rack(weapons), died)


def dead(x, y, weapons="", *, macks=200, died=0):
    return at(x, y, weapons, health=0, macks=macks, died=died)


def action(text):
    verb, *words = text.split()
    numbers = [int(word) for word in words if word.isdigit()]
    if verb in ARGUMENTS:
        return {"do": verb, **dict(zip(ARGUMENTS[verb], numbers or words, strict=True))}
    keys = {word: "weapon" if word in WEAPONS else "player" for word in words if not word.isdigit()}
    amount = {"macks" if verb == "give" else "times": number for number in numbers}
    return {"do": verb, **{key: word for word, key in keys.items()}, **amount}


def move(orders):
    return {"actions": [action(text) for text in orders.split(";")]}


class Board:
    """Only the players named, at a turn's window of actions."""

    def __init__(self, *, turn=1, gold="", seed="seed", options=None, **players):
        options = WeaponsOptions(**{"talk_windows": 0, **DEFAULTS, **(options or {})})
        fighters = tuple(Fighter(name, *facts) for name, facts in players.items())
        armouries = tuple(Armoury(c, rack(gold) if c is Colour.GOLD else ()) for c in Colour)
        state = State(options, fighters, armouries, played=turn - 1)
        memories = dict.fromkeys(players, Memory(0, (), ((report(state),),)))
        self.match = Match.resume(Terms(GAME, tuple(players), options), seed, state, memories)
        self.events = [report(state)]

    def play(self, **orders):
        self.latest = self.match.play({name: move(text) for name, text in orders.items()})
        self.events += self.latest
        return self

    def __getitem__(self, name):
        return next(one for one in self.match.referee.state.fighters if one.player == name)

    @property
    def macks(self):
        return [fighter.macks for fighter in self.match.referee.state.fighters]

    @property
    def health(self):
        return [fighter.health for fighter in self.match.referee.state.fighters]

    @property
    def armouries(self):
        return {a.colour: a.weapons for a in self.match.referee.state.armouries if a.weapons}

    @property
    def refusals(self):
        return [event.reason for event in self.latest if isinstance(event, Skipped)]

    @property
    def placings(self):
        assert self.match.window is None
        return self.match.referee.result()["placings"]
