"""Pact, as the platform sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress, pairwise, product
from typing import Any

from arena.chance import Chance
from arena.debrief import Finding
from arena.events import Event
from arena.game import Exhibit, Game, Terms, View
from arena.games.pact.bargaining import resolve_huddle, resolve_talk
from arena.games.pact.bots import BOTS, LAB_BOTS, NEUTRAL_BOT
from arena.games.pact.dawn import resolve_commit
from arena.games.pact.debrief import debrief
from arena.games.pact.deeds import deeds
from arena.games.pact.events import Revealed
from arena.games.pact.evidence import exhibits
from arena.games.pact.lies import Lie, latest_lies, lies_in
from arena.games.pact.marking import recalled
from arena.games.pact.menus import menus_of
from arena.games.pact.moments import moments
from arena.games.pact.recap import recap, sums
from arena.games.pact.red_lines import KINDS, narrow, warnings
from arena.games.pact.rulebook import latest_wording, rulebook
from arena.games.pact.rules import FEWEST_PLAYERS, MOST_PLAYERS, Choice, PactOptions
from arena.games.pact.scoreboard import scoreboard
from arena.games.pact.scoring import after_dawn, rounds_in, supposed
from arena.games.pact.situation import situation
from arena.games.pact.standings import FIRST_PLACE, deciding_criterion, standings
from arena.games.pact.state import State, opening_state
from arena.games.pact.statistics import HABITS, QUESTIONS, assertions, dossier, gifts, statistics
from arena.menu import Menu, Move, Roster
from arena.moments import Dawn, Moment
from arena.ranking import Standing
from arena.red_lines import RedLine
from arena.stages import Position, Stage, Step, Window
from arena.statistics import Assertion, Deceit, Gift, Statistics


class Pact(Game[State, PactOptions]):
    name = "pact"
    version = 2
    title = "Pact"
    round_name = ""
    seats = range(FEWEST_PLAYERS, MOST_PLAYERS + 1)
    usual_seats = 10
    has_secrets = False
    stages = (
        Stage("talk", resolve_talk, windows="talk_windows", title="Talk", delivers_talk=False),
        Stage(
            "huddle", resolve_huddle, windows="huddle_windows", title="Huddle", delivers_talk=False
        ),
        Stage("commit", resolve_commit, title="Commit", delivers_talk=False),
    )
    reserved_names = tuple(Choice)

    red_lines = KINDS
    told_with_talk = (
        "offered withdrew refused dropped held sealed last_call huddle_opened promised"
        " promise_changed huddle_ended revealed replaced marked"
    )
    habits = HABITS
    questions = QUESTIONS
    bots = BOTS
    lab_bots = LAB_BOTS
    neutral_bot = NEUTRAL_BOT

    def start(self, players: Sequence[str], options: PactOptions, chance: Chance) -> Step[State]:
        return Step(opening_state(players, options, self.state_type), [])

    def position(self, state: State) -> Position | None:
        return state.position

    def field_sizes(self, options: PactOptions, seats: int) -> tuple[int, ...]:
        cuts = options.cuts_for(seats)
        return tuple(seats - sum(cuts[:night]) for night in range(options.rounds))

    def standings(self, state: State) -> tuple[Standing, ...]:
        return standings(state)

    def summary(self, state: State) -> dict[str, Any]:
        rounds = [
            {
                "pacts": [
                    {play.player: play.choice.value for play in pact.plays} for pact in dawn.pacts
                ],
                "totals": {row.player: row.total for row in dawn.scored.scores},
                "eliminated": [gone.player for gone in dawn.cut],
            }
            for dawn in state.dawns
        ]
        verdicts = [
            (gone.round, gone.behind, gone.player, gone.decided_by)
            for dawn in state.dawns
            for gone in dawn.cut
        ]
        verdicts += [
            (len(rounds), above.player, below.player, deciding_criterion(FIRST_PLACE, above, below))
            for above, below in pairwise(FIRST_PLACE.order(state.living))
        ]
        keys = ("round", "ahead", "behind", "decided_by")
        return {
            "rounds": rounds,
            "tiebreaks": [dict(zip(keys, verdict, strict=True)) for verdict in verdicts],
        }

    def statistics(self, events: Sequence[Event]) -> Statistics:
        return statistics(events)

    def deceits(self, events: Sequence[Event]) -> list[Deceit]:
        return [Deceit(lie.liar, lie.listeners, lie.paid) for lie in lies_in(events)]

    def assertions(self, events: Sequence[Event]) -> Iterator[Assertion]:
        return assertions(events)

    def gifts(self, events: Sequence[Event]) -> Iterator[Gift]:
        return gifts(events)

    def menus(self, state: State, window: Window, rosters: Sequence[Roster]) -> dict[str, Menu]:
        return menus_of(state, rosters)

    def rulebook(self, options: PactOptions, seats: int) -> str:
        return rulebook(options, seats, latest_wording(options))

    def scoreboard(self, view: View) -> str:
        return scoreboard(view)

    def situation(self, view: View) -> str:
        return situation(view)

    def exhibits(self, view: View) -> list[Exhibit]:
        return exhibits(view)

    def narrow(self, menu: Menu, lines: Sequence[RedLine], view: View) -> Menu:
        return narrow(menu, lines, view)

    def warnings(self, view: View, lines: Sequence[RedLine]) -> list[str]:
        return warnings(view, lines)

    def deeds(self, player: str, move: Move) -> list[str]:
        return list(deeds(player, move))

    def debrief(
        self, terms: Terms, player: str, events: Sequence[Event], lines: Sequence[RedLine]
    ) -> list[Finding]:
        return debrief(terms, player, events, lines)

    def imagine(self, view: View, chance: Chance) -> Step[State]:
        # Dawn makes all but talk public, so by day there is nothing to guess.
        opening = opening_state(view.terms.players, view.terms.own(PactOptions), self.state_type)
        state = reduce(after_dawn, rounds_in(view.memory.events), opening)
        return Step(replace(state, claims=tuple(recalled(view.memory))), [])

    def dossier(self, events: Sequence[Event], player: str) -> list[str]:
        return dossier(events, player)

    def moments(self, dawns: Sequence[Dawn]) -> Iterator[Moment]:
        return moments(dawns)

    def recap(self, events: Sequence[Event]) -> list[Finding]:
        return recap(events)

    def sums(self, options: PactOptions, events: Sequence[Event]) -> dict[str, list[str]]:
        return sums(options, events)

    # For this game's own templates.

    def scene(self, terms: Terms, events: Sequence[Event]) -> list[Lie]:
        return latest_lies(events)

    @property
    def every_pact(self) -> list[Revealed]:
        """The eight ways in which a pact of You, Bo and Cy can go."""
        names = ("You", "Bo", "Cy")
        ways = product((False, True), repeat=len(names))
        return [supposed(1, names, list(compress(names, betrays))) for betrays in ways]
