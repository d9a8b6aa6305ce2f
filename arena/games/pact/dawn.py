"""Resolving the commits: everything that dawn makes public."""

from collections.abc import Mapping
from dataclasses import replace

from arena.chance import Chance
from arena.events import EVERYONE, Event
from arena.games.pact.board import Board
from arena.games.pact.choice_menus import key_of, pair_in
from arena.games.pact.claims import Told
from arena.games.pact.events import LastWord, Play, Replaced, Revealed, Shortage, Won
from arena.games.pact.marking import marks, still_needed
from arena.games.pact.rules import CHOICES, SLOTS, Trio
from arena.games.pact.scoring import after_dawn, with_points
from arena.games.pact.standings import FIRST_PLACE, deciding_criterion
from arena.games.pact.state import StageName, State
from arena.menu import Move
from arena.stages import Step


def resolve_commit(
    state: State, moves: Mapping[str, Move], chance: Chance, *, replacing: bool = True
) -> Step[State]:
    """`replacing` lets a later promise take the place of a message's."""
    after = after_dawn(state, [_reveal(state, trio, moves) for trio in state.night.sealed])
    dawn = after.dawns[-1]
    last_words = [
        LastWord(audience=EVERYONE, speaker=player, text=move["line"])
        for player, move in moves.items()
        if "line" in move
    ]
    outlook = [_winner(after)] if after.night.stage is StageName.OVER else _shortage(after)
    marked, replaced = [], _replaced(state)
    if after.claims or replaced:
        marked = marks(after, state.night.promised, replacing=replacing)
        after = replace(after, claims=(*still_needed(after), *replaced))
    changes = [
        Replaced(
            audience=EVERYONE,
            round=told.round,
            player=told.speaker,
            trio=told.claim.trio,
            choice=told.claim.choice,
        )
        for told in replaced
    ]
    return Step(
        after, [*dawn.pacts, *changes, *last_words, *marked, dawn.scored, *dawn.cut, *outlook]
    )


def _replaced(state: State) -> list[Told]:
    """For each promise that was changed in the huddle, the last but one."""
    standing: dict[tuple[str, Trio], Told] = {}
    replaced = {}
    for told in state.night.promised:
        key = told.speaker, told.claim.trio
        if key in standing:
            replaced[key] = standing[key]
        standing[key] = told
    return list(replaced.values())


def _reveal(state: State, trio: Trio, moves: Mapping[str, Move]) -> Revealed:
    plays = []
    for name in trio:
        key = key_of(pair_in(trio, name))
        written = moves[name].get("choices", {}).get(key)
        choice, promise = CHOICES[written or "HONOR"], state.night.promises.get(name, {}).get(key)
        plays.append(Play(name, choice, points=0, defaulted=not written, promise=promise))
    return with_points(state.round, plays)


def _winner(state: State) -> Won:
    winner, runner_up, *_ = FIRST_PLACE.order(state.living)
    return Won(
        audience=EVERYONE,
        player=winner.player,
        total=winner.total,
        ahead_of=runner_up.player,
        decided_by=deciding_criterion(FIRST_PLACE, winner, runner_up),
    )


def _shortage(state: State) -> list[Event]:
    room = len(Board(state.players, state.banned, ()).fullest().trios)
    needed = len(state.living) * SLOTS // 3
    if room == needed:
        return []
    return [Shortage(audience=EVERYONE, round=state.round, room=room, needed=needed)]
