"""Trust, as the platform sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from arena.chance import Chance
from arena.debrief import Finding
from arena.events import EVERYONE, Event
from arena.game import Game, Terms, View
from arena.games.trust.bots import BOTS, HOUSE_BOTS, NEUTRAL_BOT
from arena.games.trust.debrief import debrief
from arena.games.trust.history import PlayedRound
from arena.games.trust.menus import banking_verbs, discussion_verbs
from arena.games.trust.orders import deed
from arena.games.trust.recap import recap, sums
from arena.games.trust.red_lines import KINDS, warnings
from arena.games.trust.rounds import report, resolve
from arena.games.trust.rulebook import rulebook
from arena.games.trust.rules import (
    ANONYMOUS_FROM,
    FEWEST_PLAYERS,
    MINIMUM,
    MOST_PLAYERS,
    VERBS,
    Service,
    TrustOptions,
)
from arena.games.trust.sample import sample_hit
from arena.games.trust.scene import Scene
from arena.games.trust.situation import scoreboard, secrets, situation
from arena.games.trust.standings import DEAD, LEFT, standings
from arena.games.trust.state import Account, Exit, State, opening_state
from arena.games.trust.statistics import HABITS, QUESTIONS, dossier, gifts, statistics
from arena.ranking import Standing
from arena.red_lines import RedLine
from arena.stages import Position, Stage, Step
from arena.statistics import Gift, Statistics
from arena.verbs import Action


class Trust(Game[State, TrustOptions]):
    name = "trust"
    title = "Trust"
    score_name = "Bank"
    seats = range(FEWEST_PLAYERS, MOST_PLAYERS + 1)
    usual_seats = 6
    stages = (
        # Room to cancel and remake every request; and to reset, then allocate to every rival.
        Stage("discussion", resolve, discussion_verbs, most=8, windows="discussion_windows"),
        Stage("banking", resolve, banking_verbs, most=12),
    )
    has_steady_schemas = False
    reserved_names = (*VERBS, EVERYONE, DEAD, LEFT, "Syndicate", "The syndicate")

    red_lines = KINDS
    told_with_talk = (
        "ordered skipped readied left paid spied uncovered failed killed reported ended"
    )
    habits = HABITS
    questions = QUESTIONS
    bots = BOTS
    house_bots = HOUSE_BOTS
    neutral_bot = NEUTRAL_BOT

    def start(self, players: Sequence[str], options: TrustOptions, chance: Chance) -> Step[State]:
        state = opening_state(players, options)
        return Step(state, report(state, received={}))

    def position(self, state: State) -> Position | None:
        return state.position

    def standings(self, state: State) -> tuple[Standing, ...]:
        return standings(state)

    def summary(self, state: State) -> dict[str, Any]:
        return {
            "rounds": [{one.player: one.bank for one in accounts} for accounts in state.books],
            "exits": [asdict(gone) for gone in state.out],
        }

    def statistics(self, events: Sequence[Event]) -> Statistics:
        return statistics(events)

    def gifts(self, events: Sequence[Event]) -> Iterator[Gift]:
        return gifts(events)

    def rulebook(self, options: TrustOptions, seats: int) -> str:
        return rulebook(options, seats)

    def scoreboard(self, view: View) -> str:
        return scoreboard(view)

    def situation(self, view: View) -> str:
        return situation(view, view.terms.own(TrustOptions))

    def secrets(self, view: View) -> list[str]:
        return secrets(view)

    def warnings(self, view: View, lines: Sequence[RedLine]) -> list[str]:
        return warnings(view, lines)

    def deed(self, action: Action) -> str:
        return deed(action)

    def debrief(
        self, terms: Terms, player: str, events: Sequence[Event], lines: Sequence[RedLine]
    ) -> list[Finding]:
        return debrief(player, events, lines)

    def imagine(self, view: View, chance: Chance) -> Step[State]:
        # By day no order stands and every bank is public, so there is nothing to guess.
        *past, today = PlayedRound.read(view.memory.events)
        out: list[Exit] = []
        for played in past:
            out += [Exit(x.player, played.before[x.player], x.round, x.window) for x in played.left]
            out += [Exit(name, played.after[name], played.round) for name in played.victims]
        living = tuple(Account(name, bank) for name, bank in today.before.items())
        return Step(State(view.terms.own(TrustOptions), living, tuple(out), today.round), [])

    def dossier(self, events: Sequence[Event], player: str) -> list[str]:
        return dossier(events, player)

    def verdict(self, scene: Scene) -> str:
        return scene.at_dawn.verdict

    def recap(self, events: Sequence[Event]) -> list[Finding]:
        return recap(events)

    def sums(self, options: TrustOptions, events: Sequence[Event]) -> dict[str, list[str]]:
        return sums(events)

    def scene(self, terms: Terms, events: Sequence[Event]) -> Scene:
        return Scene(terms.players, PlayedRound.read(events))

    # For this game's own templates.

    @property
    def prices(self) -> list[tuple[Service, int, int | None]]:
        """Each service, its minimum, and the pool that buys anonymity."""
        return [(service, MINIMUM[service], ANONYMOUS_FROM.get(service)) for service in Service]

    @property
    def sample_hits(self) -> list[str]:
        return [sample_hit(bo_joins=b, cy_hides=c) for b in (False, True) for c in (False, True)]
