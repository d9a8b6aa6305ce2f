"""Who holds Gold, who fights and who helps, and how matches end."""

from collections.abc import Iterator, Sequence
from typing import Final

from arena.events import Event
from arena.games.weapons.events import Entry, Fired, Gave, Healed, Revived, Wounded
from arena.games.weapons.history import PlayedTurn, latest_report, turns_in
from arena.games.weapons.standings import PLACES
from arena.history import among
from arena.statistics import Gift, Habit, Question, Rate, Statistics
from arena.text import tallied

GOLD: Final = Habit("on_gold", "On Gold", "of its turns alive")
ATTACKS: Final = Habit("attacks", "Attacks", "of its turns alive")
HEALS: Final = Habit("heals", "Healing", "of its turns alive")
FAVOURS: Final = Habit("favours", "Gifts and revivals", "of its turns")
HABITS: Final = (GOLD, ATTACKS, HEALS, FAVOURS)

SHARED: Final = "nothing: it was shared"
SURVIVORS: Final = Question("Who was left alive", ("nobody", "one player", "some", "everyone"))
WIN: Final = Question("What decided the win", (*PLACES.names, SHARED))
QUESTIONS: Final = (SURVIVORS, WIN)


def statistics(events: Sequence[Event]) -> Statistics:
    turns, fighters = turns_in(events), latest_report(events).fighters
    alive = sum(fighter.is_alive for fighter in fighters)
    first, second, *_ = PLACES.order(fighters)
    verdicts = [
        (SURVIVORS, SURVIVORS.answers[-1 if alive == len(fighters) else min(alive, 2)]),
        (WIN, PLACES.decided_by(first, second) or SHARED),
    ]
    return Statistics({one.player: _conduct(one.player, turns) for one in fighters}, verdicts)


def gifts(events: Sequence[Event]) -> Iterator[Gift]:
    gave = (event for event in events if isinstance(event, Gave) and event.macks)
    return (Gift(one.player, one.recipient, one.macks) for one in gave)


def dossier(events: Sequence[Event], player: str) -> list[str]:
    wounds = (one for one in events if isinstance(one, Wounded))
    own = [one for one in events if isinstance(one, Entry) and one.player == player]
    deeds = {
        "harmed": [one.player for one in wounds if any(hit.player == player for hit in one.damage)],
        "gave to": [one.recipient for one in own if isinstance(one, Gave)],
        "revived": [one.target for one in own if isinstance(one, Revived)],
    }
    return [f"{deed} {tallied(targets)}" for deed, targets in deeds.items() if targets]


def _conduct(player: str, turns: Sequence[PlayedTurn]) -> dict[str, Rate]:
    lived = [turn for turn in turns if turn.before.fighter(player).is_alive]

    def turns_with(*types: type[Fired | Gave | Healed | Revived]) -> int:
        return len({e.turn for type_ in types for e in among(turns, type_) if e.player == player})

    return {
        GOLD.name: Rate(sum(turn.after.fighter(player).holds_gold for turn in lived), len(lived)),
        ATTACKS.name: Rate(turns_with(Fired), len(lived)),
        HEALS.name: Rate(turns_with(Healed), len(lived)),
        FAVOURS.name: Rate(turns_with(Gave, Revived), len(turns)),
    }
