"""Resolving the windows before the commit: talk and the huddle."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from arena.chance import Chance
from arena.events import EVERYONE, Event
from arena.games.pact.board import Board
from arena.games.pact.choice_menus import key_of, pair_in
from arena.games.pact.claims import Claim, ClaimKind, Told, claim_in
from arena.games.pact.events import (
    Claimed,
    Dropped,
    HuddleEnded,
    HuddleOpened,
    Offered,
    PromiseChanged,
    Promised,
    Refused,
    Withdrew,
)
from arena.games.pact.last_call import last_call, report
from arena.games.pact.rules import CHOICES, Trio, trio_of
from arena.games.pact.sealing import seal_signed
from arena.games.pact.state import Signature, StageName, State
from arena.menu import Move
from arena.names import alphabetical, find_name
from arena.stages import Step
from arena.talk import Said, audience_of


def resolve_talk(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    board = Board(state.players, state.banned, state.night.sealed)
    state, heard = hear_talk(state, moves, board)
    night, stage = state.night, StageName.HUDDLE
    closing = night.talked == state.options.talk_windows
    events = [*heard, *seal_signed(board, night, chance, closing=closing)]
    if closing:
        events += last_call(board, night, chance)
    elif any(board.legal_trios()):
        stage = StageName.TALK
    else:
        events += report(board, (), early=True)
    if stage is StageName.HUDDLE:
        events.append(HuddleOpened(audience=EVERYONE, windows=state.huddle_windows))
    night = replace(night, stage=stage, sealed=tuple(board.sealed))
    return Step(state.at(night), events)


def hear_talk(state: State, moves: Mapping[str, Move], board: Board) -> Step[State]:
    """Deliver a talk window's messages, and take its lists. Nothing seals yet."""
    night = state.night
    signed, refused, present = dict(night.signed), dict(night.refused), set(night.present)
    events: list[Event] = []
    told: list[Told] = []

    for player, move in moves.items():
        if not move:
            continue
        _deliver(state, player, move, events, told)
        if "sign" in move:
            signatures, dropped = _read_signatures(player, move["sign"], board, state)
            events += dropped
            events += _changed_offers(player, signed.get(player, ()), signatures, board)
            signed[player] = tuple(signatures.values())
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
    return Step(state.at(night, told), events)


def resolve_huddle(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    night, round_ = state.night, state.round
    events: list[Event] = []
    told: list[Told] = []
    promises, promised = dict(night.promises), list(night.promised)
    for player, move in moves.items():
        _deliver(state, player, move, events, told)
        if not (written := move.get("promise")):
            continue
        standing = promises[player] = dict(promises.get(player, ()))
        for trio in night.sealed:
            if player in trio and (key := key_of(pair_in(trio, player))) in written:
                choice = CHOICES[written[key]]
                if standing.get(key) is not choice:
                    kind = PromiseChanged if key in standing else Promised
                    events.append(kind(audience=trio, player=player, trio=trio, choice=choice))
                    claim = Claim(ClaimKind.PROMISE, player, round_, trio, choice)
                    promised.append(Told(player, trio, claim, round_, night.window))
                    standing[key] = choice

    huddled = night.huddled + 1
    is_last = huddled == state.huddle_windows
    stage = StageName.HUDDLE if events and not is_last else StageName.COMMIT
    if not (events or is_last):
        events.append(HuddleEnded(audience=EVERYONE))
    night = replace(
        night, stage=stage, huddled=huddled, promises=promises, promised=tuple(promised)
    )
    return Step(state.at(night, told), events)


def _deliver(state: State, speaker: str, move: Move, events: list[Event], told: list[Told]) -> None:
    for message in move.get("say", ()):
        audience, text = audience_of(speaker, message), message["text"]
        if "claim" in message:
            claim = claim_in(message["claim"], speaker)
            events.append(Claimed(audience=audience, speaker=speaker, text=text, claim=claim))
            told.append(Told(speaker, audience, claim, state.round, state.night.window))
        else:
            events.append(Said(audience=audience, speaker=speaker, text=text))


def _read_signatures(
    signer: str, written: Sequence[Sequence[str]], board: Board, state: State
) -> tuple[dict[Trio, Signature], list[Dropped]]:
    signatures: dict[Trio, Signature] = {}
    dropped, living = [], board.slots
    for place, names in enumerate(written, 1):
        trio = trio_of(*names)
        if signer not in trio or len(living.keys() & trio) < 3:
            reason: str | None = _not_a_trio(signer, names, state)
        elif trio in signatures:
            reason = "it is on the list already."
        else:
            reason = board.objection(trio)
        if reason:
            dropped.append(Dropped(audience=(signer,), signer=signer, place=place, reason=reason))
        else:
            signatures[trio] = Signature(trio, place)
    return signatures, dropped


def _not_a_trio(signer: str, names: Sequence[str], state: State) -> str:
    """The reason is in the referee's voice, so it repeats no name that the signer made up."""
    others = list(names)
    if signer not in others:
        return "the signer isn't in it."
    others.remove(signer)
    for name in others:
        if name == signer:
            return "nobody can be their own partner."
        if gone := find_name(name, [tally.player for tally in state.out]):
            return f"{gone} is out of the game."
        if name not in state.players:
            return "it names someone who isn't at this table."
    return f"it names {others[0]} twice."


def _changed_offers(
    signer: str, old: Sequence[Signature], new: Collection[Trio], board: Board
) -> list[Event]:
    # Sorted, because the order of a list is its signer's secret.
    before = {signature.trio for signature in old}
    events: list[Event] = []
    for trio in sorted(before.difference(new)):
        if not board.objection(trio):
            events.append(Withdrew(audience=trio, signer=signer, trio=trio))
    for trio in sorted(new):
        if trio not in before:
            events.append(Offered(audience=trio, signer=signer, trio=trio))
    return events
