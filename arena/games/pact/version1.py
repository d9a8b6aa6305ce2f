"""Version 1 of the rules, under which stored matches replay and finish. It must never change.

Its holds ignore refusals, its last call ignores signatures and makes no report, and its huddle is
one window, so that no promise is ever replaced.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import ClassVar, Final

from pydantic import Field

from arena.chance import Chance
from arena.events import EVERYONE, Arrange, Event
from arena.games.pact.bargaining import hear_talk, resolve_huddle
from arena.games.pact.board import Board
from arena.games.pact.dawn import resolve_commit
from arena.games.pact.events import Sealed
from arena.games.pact.game import Pact
from arena.games.pact.packing import pack
from arena.games.pact.rulebook import Wording, rulebook
from arena.games.pact.rules import PactOptions, Trio
from arena.games.pact.sealing import agreed_trios, unwilling_trios
from arena.games.pact.state import Night, StageName, State
from arena.menu import Move
from arena.stages import Step
from arena.text import counted, listed
from arena.values import named_value, value

# Shared among the players with a slot open, since a step costs more the more there are.
LAST_CALL_STEPS: Final = 200_000
WORDING: Final = Wording(
    holds="If sealing it would leave the table room for fewer pacts, whatever anyone refuses, it is"
    " held instead: not sealed, and tried again after each window.",
    last_call="",
    huddle="Huddle (1 window). Talk, and promise a choice in each pact.",
)


class OptionsV1(PactOptions):
    # Never written, since a record's chain begins with its options.
    huddle_windows: int = Field(1, ge=1, le=1, exclude=True, description="Always one.")


@value
class StateV1(State):
    options: OptionsV1


@named_value
class HeldV1(Event):
    kind: ClassVar[str] = "held"
    versions = range(1, 2)
    fleeting = True

    trio: Trio
    reach: int
    reach_with_it: int

    def narrate(self, arrange: Arrange) -> str:
        return (
            f"The pact of {listed(arrange(self.trio))} is held: it would leave the table room for"
            f" {counted(self.reach_with_it, 'pact')}, not {self.reach}."
        )


def _resolve_huddle(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    after, events = resolve_huddle(state, moves, chance)
    return Step(
        after.at(replace(after.night, stage=StageName.COMMIT)),
        [event for event in events if 1 in event.versions],
    )


def _resolve_talk(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    board = Board(state.players, state.banned, state.night.sealed)
    state, heard = hear_talk(state, moves, board)
    night = state.night
    events = [*heard, *_seal_signed(board, agreed_trios(board, night, chance))]
    closing = night.talked == state.options.talk_windows
    if closing:
        events += _last_call(board, night, chance)
    stage = StageName.HUDDLE if closing or not any(board.legal_trios()) else StageName.TALK
    return Step(state.at(replace(night, stage=stage, sealed=tuple(board.sealed))), events)


def _seal_signed(board: Board, agreed: list[Trio]) -> list[Event]:
    # If the table can still be filled after them all, none of them lowers the reach.
    hopeful = board.with_pacts(agreed)
    rest = hopeful.sealed[len(board.sealed) :] if hopeful.is_easily_filled() else None
    events: list[Event] = []
    for trio in agreed:
        if board.objection(trio):
            continue
        if rest is None:
            rest = board.fullest().trios
        if trio in rest:
            rest.remove(trio)
        else:
            after = board.with_pacts([trio]).fullest(enough=len(rest) - 1)
            if after.exact and len(after.trios) < len(rest) - 1:
                reach, lower = (len(board.sealed) + n for n in (len(rest), 1 + len(after.trios)))
                events.append(HeldV1(audience=trio, trio=trio, reach=reach, reach_with_it=lower))
                continue
            rest = after.trios
        board.seal(trio)
        events.append(Sealed(audience=EVERYONE, trio=trio, at_last_call=False))
    return events


def _last_call(board: Board, night: Night, chance: Chance) -> list[Event]:
    waiting = [name for name in night.present if board.slots[name]]
    if len(waiting) < 3:
        return []
    ruled_out = board.spent | unwilling_trios(board, night)
    barred = [trio for trio in combinations(waiting, 3) if trio in ruled_out]
    slots = {name: board.slots[name] for name in chance.shuffled(waiting, "last call")}
    found = pack(slots, barred, steps=LAST_CALL_STEPS // len(waiting)).trios
    found.sort(key=lambda trio: chance.lot("announced", *trio))
    for trio in found:
        board.seal(trio)
    return [Sealed(audience=EVERYONE, trio=trio, at_last_call=True) for trio in found]


class PactV1(Pact):
    version = 1
    options_type = OptionsV1
    state_type = StateV1
    stages = (
        replace(Pact.stages[0], resolve=_resolve_talk),
        replace(Pact.stages[1], resolve=_resolve_huddle, windows=""),
        replace(Pact.stages[2], resolve=partial(resolve_commit, replacing=False)),
    )

    def rulebook(self, options: PactOptions, seats: int) -> str:
        return rulebook(options, seats, WORDING)
