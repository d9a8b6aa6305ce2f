"""Auragons, as the platform sees it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from arena.chance import Chance
from arena.debrief import Finding
from arena.events import EVERYONE, Event
from arena.game import Game, Terms, View
from arena.games.auragons.bots import BOTS, NEUTRAL_BOT
from arena.games.auragons.debrief import debrief
from arena.games.auragons.deeds import deed
from arena.games.auragons.duels import fight
from arena.games.auragons.hands import COLOURS, Colour, outcome_of
from arena.games.auragons.history import history
from arena.games.auragons.imagine import imagine
from arena.games.auragons.menus import approaches, attacks, reply_menu
from arena.games.auragons.opening import start
from arena.games.auragons.parley import approach, reply
from arena.games.auragons.recap import recap, sums
from arena.games.auragons.red_lines import KINDS, bans, warnings
from arena.games.auragons.rulebook import rulebook
from arena.games.auragons.rules import (
    PLAYERS,
    POINTS,
    TRUST_IF_RIGHT,
    TRUST_IF_WRONG,
    VERBS,
    AuragonsOptions,
    Outcome,
)
from arena.games.auragons.scene import Scene
from arena.games.auragons.situation import scoreboard, secrets, situation
from arena.games.auragons.standings import standings
from arena.games.auragons.state import State
from arena.games.auragons.statistics import (
    HABITS,
    QUESTIONS,
    assertions,
    deceits,
    dossier,
    gifts,
    statistics,
)
from arena.ranking import Standing
from arena.red_lines import RedLine
from arena.stages import Position, Stage, Step
from arena.statistics import Assertion, Deceit, Gift, Statistics
from arena.talk import Certainty
from arena.verbs import Action, Ban


class Auragons(Game[State, AuragonsOptions]):
    name = "auragons"
    title = "Auragons"
    score_name = "Score"
    seats = range(PLAYERS, PLAYERS + 1)
    usual_seats = PLAYERS
    stages = (
        Stage("approach", approach, approaches, most=2),
        Stage("reply", reply, menu=reply_menu),
        Stage("duel", fight, attacks),
    )
    has_steady_schemas = False
    reserved_names = (*VERBS, EVERYONE, *(word.value for word in (*Colour, *Certainty, *Outcome)))
    has_hidden_roles = True

    red_lines = KINDS
    told_with_talk = "skipped dreamt requested enclosed stated fought clashed verified ended"
    habits = HABITS
    questions = QUESTIONS
    bots = BOTS
    neutral_bot = NEUTRAL_BOT

    def start(
        self, players: Sequence[str], options: AuragonsOptions, chance: Chance
    ) -> Step[State]:
        return start(players, options, chance)

    def position(self, state: State) -> Position | None:
        return state.position

    def standings(self, state: State) -> tuple[Standing, ...]:
        return standings(state)

    def summary(self, state: State) -> dict[str, Any]:
        return {
            "rounds": state.round,
            "scores": {one.player: one.score for one in state.duellists},
            "hands": {one.player: list(one.hand) for one in state.duellists},
            "trust": {
                one.player: {regard.rival: regard.trust for regard in one.trust}
                for one in state.duellists
            },
        }

    def statistics(self, events: Sequence[Event]) -> Statistics:
        return statistics(events)

    def deceits(self, events: Sequence[Event]) -> list[Deceit]:
        return list(deceits(events))

    def assertions(self, events: Sequence[Event]) -> Iterator[Assertion]:
        return assertions(events)

    def gifts(self, events: Sequence[Event]) -> Iterator[Gift]:
        return gifts(events)

    def rulebook(self, options: AuragonsOptions, seats: int) -> str:
        return rulebook(options)

    def scoreboard(self, view: View) -> str:
        return scoreboard(view)

    def situation(self, view: View) -> str:
        return situation(view, view.terms.own(AuragonsOptions))

    def secrets(self, view: View) -> list[str]:
        return secrets(view)

    def bans(self, line: RedLine, rivals: Sequence[str]) -> Iterable[Ban]:
        return bans(line, rivals)

    def warnings(self, view: View, lines: Sequence[RedLine]) -> list[str]:
        return warnings(view.me, [name for name in view.order if name != view.me], lines)

    def deed(self, action: Action) -> str:
        return deed(action)

    def debrief(
        self, terms: Terms, player: str, events: Sequence[Event], lines: Sequence[RedLine]
    ) -> list[Finding]:
        return debrief(player, events, terms.own(AuragonsOptions).goal)

    def imagine(self, view: View, chance: Chance) -> Step[State]:
        return imagine(view, view.terms.own(AuragonsOptions), chance)

    def dossier(self, events: Sequence[Event], player: str) -> list[str]:
        return dossier(events, player)

    def verdict(self, scene: Scene) -> str:
        return scene.at_dawn.verdict

    def recap(self, events: Sequence[Event]) -> list[Finding]:
        return recap(events)

    def sums(self, options: AuragonsOptions, events: Sequence[Event]) -> dict[str, list[str]]:
        return sums(events)

    def scene(self, terms: Terms, events: Sequence[Event]) -> Scene:
        return Scene(terms.players, terms.own(AuragonsOptions).goal, history(events))

    # For this game's own templates.

    outcomes = tuple(Outcome)

    @property
    def duel_table(self) -> list[tuple[Colour, list[tuple[Colour, Outcome, int, int]]]]:
        """For each attack: each defence, the outcome, and the two sides' points."""
        return [
            (attack, [(d, outcome_of(attack, d), *POINTS[outcome_of(attack, d)]) for d in COLOURS])
            for attack in COLOURS
        ]

    @property
    def trust_table(self) -> list[tuple[Certainty, int, int]]:
        return [(certainty, TRUST_IF_RIGHT, cost) for certainty, cost in TRUST_IF_WRONG.items()]
