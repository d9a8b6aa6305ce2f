"""Weapons, as the platform sees it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from arena.chance import Chance
from arena.debrief import Finding
from arena.events import Event
from arena.game import Game, Terms, View
from arena.games.weapons import rules
from arena.games.weapons.arms import WEAPONS, Weapon, price, spelled
from arena.games.weapons.board import Colour
from arena.games.weapons.bots import BOTS, HOUSE_BOTS, NEUTRAL_BOT
from arena.games.weapons.debrief import debrief
from arena.games.weapons.history import latest_report
from arena.games.weapons.menus import verbs_for
from arena.games.weapons.recap import recap, sums
from arena.games.weapons.red_lines import KINDS, bans, warnings
from arena.games.weapons.rulebook import rulebook
from arena.games.weapons.rules import WeaponsOptions
from arena.games.weapons.scene import Scene, scene
from arena.games.weapons.situation import scoreboard, situation
from arena.games.weapons.standings import DEAD, standings
from arena.games.weapons.state import State, opening_state
from arena.games.weapons.statistics import HABITS, QUESTIONS, dossier, gifts, statistics
from arena.games.weapons.turn import after_talk, report, resolve
from arena.ranking import Standing
from arena.red_lines import RedLine
from arena.stages import Position, Stage, Step
from arena.statistics import Gift, Statistics
from arena.text import counted
from arena.verbs import Action, Ban


class Weapons(Game[State, WeaponsOptions]):
    name = "weapons"
    title = "Weapons"
    version = 2
    score_name = "Macks"
    round_name = "Turn"
    seats = range(rules.FEWEST_PLAYERS, rules.MOST_PLAYERS + 1)
    usual_seats = 6
    has_secrets = False
    stages = (
        Stage("talk", after_talk, windows="talk_windows"),
        Stage("actions", resolve, verbs_for, most=rules.MOST_ACTIONS),
    )
    reserved_names = (*Colour, *WEAPONS, *rules.VERBS, "Dead", "Ministry", "The Ministry")

    red_lines = KINDS
    told_with_talk = "skipped died revived earned ended"
    habits = HABITS
    questions = QUESTIONS
    bots = BOTS
    house_bots = HOUSE_BOTS
    neutral_bot = NEUTRAL_BOT

    def start(self, players: Sequence[str], options: WeaponsOptions, chance: Chance) -> Step[State]:
        state = opening_state(players, options, chance)
        return Step(state, [report(state)])

    def position(self, state: State) -> Position | None:
        return state.position

    def standings(self, state: State) -> tuple[Standing, ...]:
        return standings(state.fighters, state.played)

    def summary(self, state: State) -> dict[str, Any]:
        return {
            "turns": state.played,
            "macks": {fighter.player: fighter.macks for fighter in state.fighters},
            "health": {fighter.player: fighter.health for fighter in state.fighters},
        }

    def statistics(self, events: Sequence[Event]) -> Statistics:
        return statistics(events)

    def gifts(self, events: Sequence[Event]) -> Iterator[Gift]:
        return gifts(events)

    def rulebook(self, options: WeaponsOptions, seats: int) -> str:
        return rulebook(options, seats)

    def scoreboard(self, view: View) -> str:
        return scoreboard(view)

    def situation(self, view: View) -> str:
        return situation(view)

    def bans(self, line: RedLine, rivals: Sequence[str]) -> Iterable[Ban]:
        return bans(line)

    def warnings(self, view: View, lines: Sequence[RedLine]) -> list[str]:
        return warnings(view, lines)

    def deed(self, action: Action) -> str:
        match action:
            case {"do": rules.GIVE, "player": player, "weapon": weapon}:
                order = f"give {player} a {spelled(weapon)}"
            case {"do": rules.GIVE, "player": player, "macks": macks}:
                order = f"give {player} {counted(macks, 'mack')}"
            case {"do": rules.HEAL, "macks": macks}:
                order = f"spend {counted(macks, 'mack')} on Health"
            case {"do": rules.MOVE, "x": x, "y": y}:
                order = f"move to ({x},{y})"
            case {"do": rules.USE, "weapon": weapon, "times": times}:
                aim = f" on {action['player']}" if "player" in action else ""
                often = "once" if times == 1 else counted(times, "time")
                order = f"use a {spelled(weapon)}{aim} {often}"
            case {"do": rules.REVIVE, "player": player}:
                order = f"revive {player}"
            case _:
                order = f"{action['do']} a {spelled(action['weapon'])}"
        return f"Chose to {order}."

    def debrief(
        self, terms: Terms, player: str, events: Sequence[Event], lines: Sequence[RedLine]
    ) -> list[Finding]:
        return debrief(terms.own(WeaponsOptions), player, events, lines)

    def imagine(self, view: View, chance: Chance) -> Step[State]:
        # The Ministry's report is the whole state, so there is nothing to guess.
        last, options = latest_report(view.memory.events), view.terms.own(WeaponsOptions)
        return Step(State(options, last.fighters, last.armouries, played=last.turn), [])

    def dossier(self, events: Sequence[Event], player: str) -> list[str]:
        return dossier(events, player)

    def is_resting(self, standing: Standing) -> bool:
        return standing.remark == DEAD

    def recap(self, events: Sequence[Event]) -> list[Finding]:
        return recap(events)

    def sums(self, options: WeaponsOptions, events: Sequence[Event]) -> dict[str, list[str]]:
        return sums(options, events)

    def scene(self, terms: Terms, events: Sequence[Event]) -> Scene:
        return scene(events)

    # For this game's own templates.

    @property
    def catalogue(self) -> list[Weapon]:
        return list(WEAPONS.values())

    @property
    def duels(self) -> list[tuple[int, int, int]]:
        """Some Healths, with the macks that it takes to reach each and to end it by rapier."""
        rapier = WEAPONS["rapier"]
        return [
            (
                health,
                (health - rules.FRESH_HEALTH) // rules.HEALTH_PER_MACK,
                price(rapier, (), rapier.uses_to_kill(health)),
            )
            for health in (rules.FRESH_HEALTH, 200, 400)
        ]
