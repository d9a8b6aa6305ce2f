"""Resolving the windows before the commit: talk and the huddle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from arena.chance import Chance
from arena.errors import IllegalMove
from arena.events import Event
from arena.game import Step
from arena.games.pact.board import Board
from arena.games.pact.events import Dropped, Offered, Promised, Refused, Withdrew
from arena.games.pact.menus import pact_key, roster_of
from arena.games.pact.rules import Choice, Trio, trio_of
from arena.games.pact.sealing import last_call, seal_signed
from arena.games.pact.state import Signature, Stage, State
from arena.menu import Move, Roster
from arena.names import alphabetical, find_name
from arena.talk import deliver


def resolve_talk(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    night = state.night
    board = Board(state.players, state.banned, night.sealed)
    signed, refused, present = dict(night.signed), dict(night.refused), set(night.present)
    events: list[Event] = []

    for player, move in moves.items():
        events += deliver(player, move)
        if "sign" in move:
            roster = roster_of(state, player, state.players)
            signatures, dropped = _read_signatures(move["sign"], roster, board)
            events += dropped
            events += _changed_offers(player, signed.get(player, ()), signatures, board)
            signed[player] = signatures
        if "refuse" in move and tuple(move["refuse"]) != refused.get(player, ()):
            refused[player] = tuple(move["refuse"])
            events.append(Refused(audience=(player,), player=player, rivals=refused[player]))
        if "say" in move or signed.get(player):
            present.add(player)

    night = replace(
        night,
        talked=night.talked + 1,
        signed=signed,
        refused=refused,
        present=alphabetical(present),
    )
    events += seal_signed(board, night, chance)
    closing = night.talked == state.options.talk_windows
    if closing:
        events += last_call(board, night, chance)
    stage = Stage.HUDDLE if closing or not any(board.legal_trios()) else Stage.TALK
    night = replace(night, stage=stage, sealed=tuple(board.sealed))
    return Step(replace(state, night=night), events)


def resolve_huddle(state: State, moves: Mapping[str, Move]) -> Step[State]:
    events: list[Event] = []
    promises = {}
    for player, move in moves.items():
        events += deliver(player, move)
        made = {key: Choice(choice) for key, choice in move.get("promise", {}).items()}
        events += [
            Promised(audience=trio, player=player, trio=trio, choice=made[key])
            for trio in state.night.sealed
            if (key := pact_key(trio, player)) in made
        ]
        promises[player] = made
    night = replace(state.night, stage=Stage.COMMIT, promises=promises)
    return Step(replace(state, night=night), events)


def _read_signatures(
    written: Sequence[Sequence[str]], roster: Roster, board: Board
) -> tuple[tuple[Signature, ...], list[Dropped]]:
    places: dict[Trio, int] = {}
    dropped = []
    for place, names in enumerate(written, start=1):
        try:
            trio = _legal_trio(names, roster, board)
            if trio in places:
                raise IllegalMove("it is on the list already.")
            places[trio] = place
        except IllegalMove as reason:
            dropped.append(
                Dropped(audience=(roster.me,), signer=roster.me, place=place, reason=str(reason))
            )
    return tuple(Signature(trio, place) for trio, place in places.items()), dropped


def _legal_trio(names: Sequence[str], roster: Roster, board: Board) -> Trio:
    others = list(names)
    if roster.me not in others:
        raise IllegalMove("the signer isn't in it.")
    others.remove(roster.me)
    for name in others:
        # The notice repeats nothing that the signer made up: it is the referee who speaks.
        if name == roster.me:
            raise IllegalMove("nobody can be their own partner.")
        if gone := find_name(name, roster.out):
            raise IllegalMove(f"{gone} is out of the game.")
        if name not in roster.rivals:
            raise IllegalMove("it names someone who isn't at this table.")
    first, second = others
    if first == second:
        raise IllegalMove(f"it names {first} twice.")
    trio = trio_of(roster.me, first, second)
    if objection := board.objection(trio):
        raise IllegalMove(objection)
    return trio


def _changed_offers(
    signer: str, old: Sequence[Signature], new: Sequence[Signature], board: Board
) -> Iterator[Event]:
    before = {signature.trio for signature in old}
    after = {signature.trio for signature in new}
    # Sorted, because the order of a list is its signer's secret.
    for trio in sorted(before - after):
        if not board.objection(trio):
            yield Withdrew(audience=trio, signer=signer, trio=trio)
    for trio in sorted(after - before):
        yield Offered(audience=trio, signer=signer, trio=trio)
