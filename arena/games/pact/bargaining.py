"""Resolving the windows before the commit: talk and the huddle."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from arena.chance import Chance
from arena.events import EVERYONE, Audience, Event
from arena.game import Step
from arena.games.pact.board import Board
from arena.games.pact.choice_menus import pact_key
from arena.games.pact.claims import Told, claim_in
from arena.games.pact.events import Claimed, Dropped, Offered, Promised, Refused, Withdrew
from arena.games.pact.rules import CHOICES, Choice, Trio, trio_of
from arena.games.pact.sealing import last_call, seal_signed
from arena.games.pact.state import Night, Signature, Stage, State
from arena.menu import Move
from arena.names import alphabetical, find_name
from arena.talk import ALL, Said


def resolve_talk(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    night = state.night
    board = Board(state.players, state.banned, night.sealed)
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

    talked, talkers = night.talked + 1, alphabetical(present)
    night = Night(Stage.TALK, talked, night.sealed, signed, refused, talkers)
    events += seal_signed(board, night, chance)
    closing = talked == state.options.talk_windows
    if closing:
        events += last_call(board, night, chance)
    stage = Stage.HUDDLE if closing or not any(board.legal_trios()) else Stage.TALK
    night = Night(stage, talked, tuple(board.sealed), signed, refused, talkers)
    return Step(state.at(night, told), events)


def resolve_huddle(state: State, moves: Mapping[str, Move]) -> Step[State]:
    events: list[Event] = []
    told: list[Told] = []
    promises: dict[str, dict[str, Choice]] = {}
    for player, move in moves.items():
        _deliver(state, player, move, events, told)
        made = promises[player] = {}
        written = move.get("promise", ())
        for trio in state.night.sealed:
            if player in trio and (key := pact_key(trio, player)) in written:
                made[key] = choice = CHOICES[written[key]]
                events.append(Promised(audience=trio, player=player, trio=trio, choice=choice))
    night = replace(state.night, stage=Stage.COMMIT, promises=promises)
    return Step(state.at(night, told), events)


def _deliver(state: State, speaker: str, move: Move, events: list[Event], told: list[Told]) -> None:
    for message in move.get("say", ()):
        audience: Audience = EVERYONE if message["to"] == ALL else (speaker, *message["to"])
        text = message["text"]
        if "claim" in message:
            claim = claim_in(message["claim"], speaker)
            events.append(Claimed(audience=audience, speaker=speaker, text=text, claim=claim))
            told.append(Told(speaker, audience, claim, state.round, state.night.talked))
        else:
            events.append(Said(audience=audience, speaker=speaker, text=text))


def _read_signatures(
    signer: str, written: Sequence[Sequence[str]], board: Board, state: State
) -> tuple[dict[Trio, Signature], list[Dropped]]:
    signatures: dict[Trio, Signature] = {}
    dropped, living = [], board.slots
    for place, names in enumerate(written, 1):
        first, second, third = trio = trio_of(*names)
        are_living = first in living and second in living and third in living
        if not (are_living and signer in trio and first != second != third):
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
    """It repeats nothing that the signer made up: it is the referee who speaks."""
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
