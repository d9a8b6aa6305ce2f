"""Who wins, which objectives are met, and how players give and vote."""

from collections.abc import Sequence
from typing import Final

from arena.events import Event
from arena.games.boreal.events import Announced, Fate, Voted
from arena.games.boreal.objectives import Objective
from arena.games.boreal.rules import Ending, Team
from arena.games.boreal.totems import Totem
from arena.games.boreal.winter import Winter
from arena.statistics import Habit, Question, Rate, Statistics
from arena.text import tallied

WINNING: Final = Habit("team_wins", "Team wins", "of its matches")
MEETING: Final = Habit("objectives", "Objectives met", "of its matches")
SPOILING: Final = Habit("spoiled_gifts", "Spoiled gifts", "of its tribe gifts")
HUNTING: Final = Habit("wolves_named", "Wolves named", "of its accusations as a villager")
HABITS: Final = (WINNING, MEETING, SPOILING, HUNTING)

_TEAMS: Final = {team: f"the {team}" for team in Team}
_ENDINGS: Final = {
    Ending.SPRING: "the last round",
    Ending.BROKEN: "broken morale",
    Ending.PARITY: "as many wolves as villagers",
}
_EXILES: Final = {team: f"a {team.member}" for team in Team}
_OBJECTIVES: Final = {one: f"{one.value}. {one.task}" for one in Objective}

WINNER: Final = Question("Which team won", tuple(_TEAMS.values()))
END: Final = Question("What ended the match", tuple(_ENDINGS.values()))
CRISIS: Final = Question("How a crisis went", ("failed", "met", "exceeded"))
EXILE: Final = Question("Who was exiled", tuple(_EXILES.values()))
OBJECTIVE: Final = Question("Which objective was met", tuple(_OBJECTIVES.values()))
QUESTIONS: Final = (WINNER, END, CRISIS, EXILE, OBJECTIVE)


def statistics(events: Sequence[Event]) -> Statistics:
    winter = Winter(events)
    assert winter.ended
    ending, fates = winter.ended.ending, winter.ended.fates
    verdicts = [
        (WINNER, _TEAMS[ending.winner]),
        (END, _ENDINGS[ending]),
        *((CRISIS, CRISIS.answers[sun.is_met + sun.is_exceeded]) for sun in winter.tallies),
        *((EXILE, _EXILES[team]) for team in winter.exiles.values()),
        *((OBJECTIVE, _OBJECTIVES[fate.objective]) for fate in fates if fate.met),
    ]
    return Statistics({f.player: _conduct(winter, f, ending.winner) for f in fates}, verdicts)


def dossier(events: Sequence[Event], player: str) -> list[str]:
    givings = (giving for one in events if isinstance(one, Announced) for giving in one.givings)
    own = [giving for giving in givings if giving.player == player]
    fed, contributed = sum(one.fed for one in own), sum(one.contributed for one in own)
    told = [f"gave {fed} to feed the tribe and {contributed} to crises"] if own else []
    blocs = (bloc for one in events if isinstance(one, Voted) for bloc in one.blocs)
    if targets := [bloc.target for bloc in blocs if bloc.target and player in bloc.voters]:
        told.append(f"voted to exile {tallied(targets)}")
    return told


def _conduct(winter: Winter, fate: Fate, winner: Team) -> dict[str, Rate]:
    spoiled = [
        totem is Totem.HUNGER or one.needs.is_unhelpful(totem)
        for one in winter.rounds
        for totem in one.gifts_of(fate.player)
    ]
    named = [
        bloc.target in winter.wolves
        for one in winter.rounds
        if one.voted and fate.team is Team.VILLAGE
        for bloc in one.voted.blocs
        if bloc.target and fate.player in bloc.voters
    ]
    return {
        WINNING.name: Rate(int(fate.team is winner), 1),
        MEETING.name: Rate(int(fate.met), 1),
        SPOILING.name: Rate(sum(spoiled), len(spoiled)),
        HUNTING.name: Rate(sum(named), len(named)),
    }
