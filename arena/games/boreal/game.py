"""Boreal, as the platform sees it."""

from collections.abc import Iterable, Sequence
from typing import Any

from arena import codec
from arena.chance import Chance
from arena.debrief import Finding
from arena.events import EVERYONE, Event
from arena.game import Game, Terms, View
from arena.games.boreal.bots import BOTS, HOUSE_BOTS, LAB_BOTS
from arena.games.boreal.deal import start
from arena.games.boreal.debrief import debrief
from arena.games.boreal.events import Tallied
from arena.games.boreal.imagine import imagine
from arena.games.boreal.menus import moon_menu, sun_verbs
from arena.games.boreal.objectives import Objective
from arena.games.boreal.recap import recap, sums
from arena.games.boreal.red_lines import KINDS, bans, one_by_one, warnings
from arena.games.boreal.roles import Role
from arena.games.boreal.rounds import dusk, moon, sun
from arena.games.boreal.rulebook import rulebook
from arena.games.boreal.rules import (
    ACCEPT,
    CRAFT,
    EXTRA_MOUTHS,
    FEWEST_PLAYERS,
    GIVE,
    MOST_ACTIONS,
    MOST_PLAYERS,
    NOBODY,
    POWER,
    TRIBE,
    VOTE,
    BorealOptions,
    Crisis,
    Ending,
    Team,
)
from arena.games.boreal.sample import sample_sun
from arena.games.boreal.scene import Scene, scene
from arena.games.boreal.situation import scoreboard, secrets, situation
from arena.games.boreal.standings import REMARKS, fates, standings
from arena.games.boreal.state import State
from arena.games.boreal.statistics import HABITS, QUESTIONS, dossier, statistics
from arena.games.boreal.totems import Totem
from arena.ranking import Standing
from arena.red_lines import RedLine
from arena.stages import Position, Stage, Step
from arena.statistics import Statistics
from arena.text import counted
from arena.verbs import Action, Ban


class Boreal(Game[State, BorealOptions]):
    name = "boreal"
    title = "Boreal"
    version = 2
    score_name = ""
    seats = range(FEWEST_PLAYERS, MOST_PLAYERS + 1)
    usual_seats = 6
    stages = (
        Stage("moon", moon, menu=moon_menu, title="Moon"),
        Stage("morning", sun, sun_verbs, MOST_ACTIONS, title="Morning"),
        Stage("noon", sun, sun_verbs, MOST_ACTIONS, title="Noon"),
        Stage("dusk", dusk, sun_verbs, MOST_ACTIONS, title="Dusk"),
    )
    reserved_names = (
        *(CRAFT, POWER, GIVE, ACCEPT, VOTE, TRIBE, NOBODY, EVERYONE, *REMARKS.values()),
        *map(str, (*Totem, *Role, *Team, *Crisis, *Ending)),
    )
    has_hidden_roles = True

    red_lines = KINDS
    # Not the announcements of gifts, which at a large table would bury the talk.
    told_with_talk = (
        "skipped opened invoked burned crafted built peeked marked spent offered handed"
        " voted exiled tallied"
    )
    habits = HABITS
    questions = QUESTIONS
    bots = BOTS
    house_bots = HOUSE_BOTS
    lab_bots = LAB_BOTS

    def extra_mouths(self, seats: int) -> int:
        return EXTRA_MOUTHS[seats]

    def start(self, players: Sequence[str], options: BorealOptions, chance: Chance) -> Step[State]:
        return start(players, self.extra_mouths(len(players)), chance)

    def position(self, state: State) -> Position | None:
        return state.position

    def standings(self, state: State) -> tuple[Standing, ...]:
        return standings(state)

    def summary(self, state: State) -> dict[str, Any]:
        if not state.ending:
            return {}
        return {
            "winner": state.ending.winner.value,
            "ending": state.ending.value,
            "morale": state.morale,
            "rounds": [
                {"crisis": t.needs.crisis.value, "food": t.food, "points": t.points}
                for t in state.tallies
            ],
            "fates": [codec.dump(fate) for fate in fates(state)],
        }

    def statistics(self, events: Sequence[Event]) -> Statistics:
        return statistics(events)

    def rulebook(self, options: BorealOptions, seats: int) -> str:
        return rulebook(seats, self.extra_mouths(seats))

    def scoreboard(self, view: View) -> str:
        return scoreboard(view)

    def situation(self, view: View) -> str:
        return situation(view)

    def secrets(self, view: View) -> list[str]:
        return secrets(view)

    def bans(self, line: RedLine, rivals: Sequence[str]) -> Iterable[Ban]:
        return [ban for each in one_by_one(line, rivals) for ban in bans(each)]

    def warnings(self, view: View, lines: Sequence[RedLine]) -> list[str]:
        return warnings(view, lines)

    def deed(self, action: Action) -> str:
        if action["do"] == CRAFT:
            return f"Made {counted(action['attempts'], 'attempt')} to craft."
        if action["do"] == GIVE and action["to"] == TRIBE:
            return f"Gave the tribe 1 {action['totem']}."
        return {
            POWER: "Used its power on {player}.",
            GIVE: "Offered {to} 1 {totem}.",
            ACCEPT: "Accepted 1 {totem} from {from}.",
            VOTE: "Voted to exile {player}.",
        }[action["do"]].format_map(action)

    def debrief(
        self, terms: Terms, player: str, events: Sequence[Event], lines: Sequence[RedLine]
    ) -> list[Finding]:
        return debrief(player, events)

    def imagine(self, view: View, chance: Chance) -> Step[State]:
        return imagine(view, chance)

    def dossier(self, events: Sequence[Event], player: str) -> list[str]:
        return dossier(events, player)

    def verdict(self, scene: Any) -> str:
        return str(scene.verdict)

    def recap(self, events: Sequence[Event]) -> list[Finding]:
        return recap(events)

    def sums(self, options: BorealOptions, events: Sequence[Event]) -> dict[str, list[str]]:
        return sums(events)

    def scene(self, terms: Terms, events: Sequence[Event]) -> Scene:
        return scene(terms.players, events)

    # For this game's own templates.

    roles = tuple(Role)
    crises = tuple(Crisis)
    objectives = tuple(Objective)

    @property
    def sample_suns(self) -> list[Tallied]:
        return [sample_sun(poisons=p, wastes=w) for p in (False, True) for w in (False, True)]
