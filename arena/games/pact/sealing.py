"""Which trios become pacts: after each talk window, and at last call."""

from collections import defaultdict
from itertools import combinations
from typing import Final

from arena.chance import Chance
from arena.events import EVERYONE, Event
from arena.games.pact.board import Board
from arena.games.pact.events import Held, Sealed
from arena.games.pact.packing import pack
from arena.games.pact.rules import Trio, partners
from arena.games.pact.state import Night

# Shared among the players with a slot open, since a step costs more the more there are.
LAST_CALL_STEPS: Final = 200_000


def seal_signed(board: Board, night: Night, chance: Chance) -> list[Event]:
    """Seal on the board each trio that all three signed, unless it would lower the reach."""
    agreed = _agreed(board, night, chance)
    if not agreed:
        return []
    hopeful = board.with_pacts(agreed)
    if not hopeful.is_easily_filled():
        return _seal_or_hold(board, agreed)
    # The table can still be filled after them all, so none of them lowers the reach.
    fresh = hopeful.sealed[len(board.sealed) :]
    for trio in fresh:
        board.seal(trio)
    return [Sealed(audience=EVERYONE, trio=trio, at_last_call=False) for trio in fresh]


def _seal_or_hold(board: Board, agreed: list[Trio]) -> list[Event]:
    events: list[Event] = []
    rest: list[Trio] | None = None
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
                events.append(
                    Held(
                        audience=trio,
                        trio=trio,
                        reach=len(board.sealed) + len(rest),
                        reach_with_it=len(board.sealed) + 1 + len(after.trios),
                    )
                )
                continue
            rest = after.trios
        board.seal(trio)
        events.append(Sealed(audience=EVERYONE, trio=trio, at_last_call=False))
    return events


def last_call(board: Board, night: Night, chance: Chance) -> list[Event]:
    """Seal on the board a largest set of the trios that have all three consents."""
    waiting = [name for name in night.present if board.slots[name]]
    if len(waiting) < 3:
        return []
    signed = {
        (signer, signature.trio)
        for signer, signatures in night.signed.items()
        for signature in signatures
    }

    def consents(player: str, trio: Trio) -> bool:
        refused = night.refused.get(player, ())
        return (player, trio) in signed or not any(p in refused for p in partners(trio, player))

    barred = [
        trio
        for trio in combinations(waiting, 3)
        if board.objection(trio) or not all(consents(player, trio) for player in trio)
    ]
    slots = {name: board.slots[name] for name in chance.shuffled(waiting, "last call")}
    found = pack(slots, barred, steps=LAST_CALL_STEPS // len(waiting)).trios
    # The search starts with whoever is hardest to place, which would hint at who was refused.
    found.sort(key=lambda trio: chance.lot("announced", *trio))
    for trio in found:
        board.seal(trio)
    return [Sealed(audience=EVERYONE, trio=trio, at_last_call=True) for trio in found]


def _agreed(board: Board, night: Night, chance: Chance) -> list[Trio]:
    """The legal trios that all three members have signed, the most wanted first."""
    places = defaultdict(list)
    for signer, signatures in night.signed.items():
        for signature in signatures if board.slots[signer] else ():
            places[signature.trio].append(signature.place)
    agreed = [trio for trio in places if len(places[trio]) == 3 and not board.objection(trio)]
    return sorted(agreed, key=lambda trio: (sum(places[trio]), chance.lot("seal", *trio)))
