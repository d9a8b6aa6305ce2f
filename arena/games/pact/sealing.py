"""Which signed trios become pacts after a talk window, and which are held."""

from collections import defaultdict
from typing import Final

from arena.chance import Chance
from arena.events import EVERYONE, Event
from arena.games.pact.board import Board
from arena.games.pact.events import Held, Sealed
from arena.games.pact.exact_packing import MOST_SOLVED_EXACTLY, best_set, placeable
from arena.games.pact.packing import Packing, filled, pack
from arena.games.pact.rules import Trio
from arena.games.pact.state import Night

# For all of a window's searches, while more than ten players can be placed. Each may use a quarter
# of what is left, and most need very few.
HOLD_STEPS: Final = 5000


def seal_signed(board: Board, night: Night, chance: Chance, *, closing: bool) -> list[Event]:
    """Seal on the board each trio that all three signed, unless it would lower the reach."""
    agreed = agreed_trios(board, night, chance)
    if not agreed:
        return []
    before, unwilling = len(board.sealed), unwilling_trios(board, night)
    hopeful = board.with_pacts(agreed)
    held = {}
    if filled(hopeful.slots, hopeful.spent | unwilling):
        # The table can still be filled after them all, so none of them lowers the reach.
        for trio in hopeful.sealed[before:]:
            board.seal(trio)
    else:
        held = _seal_or_hold(board, agreed, unwilling)
    return [
        *(Sealed(audience=EVERYONE, trio=t, at_last_call=False) for t in board.sealed[before:]),
        # Sorted, because the order of a list is its signer's secret.
        *(_hold(board, trio, *held[trio], closing=closing) for trio in sorted(held)),
    ]


def agreed_trios(board: Board, night: Night, chance: Chance) -> list[Trio]:
    """The legal trios that all three members have signed, the most wanted first."""
    places = defaultdict(list)
    for signer, signatures in night.signed.items():
        for signature in signatures if board.slots[signer] else ():
            places[signature.trio].append(signature.place)
    agreed = [trio for trio in places if len(places[trio]) == 3 and not board.objection(trio)]
    return sorted(agreed, key=lambda trio: (sum(places[trio]), chance.lot("seal", *trio)))


def unwilling_trios(board: Board, night: Night) -> set[Trio]:
    """The legal trios with a member who refuses another, and hasn't signed it."""
    refusers = {name: set(rivals) for name, rivals in night.refused.items() if board.slots[name]}
    legal = list(board.legal_trios()) if any(refusers.values()) else []
    unwilling: set[Trio] = set()
    for name, refused in refusers.items():
        signed = {signature.trio for signature in night.signed.get(name, ())}
        unwilling |= {t for t in legal if name in t and not refused.isdisjoint(t)} - signed
    return unwilling


def _seal_or_hold(
    board: Board, agreed: list[Trio], unwilling: set[Trio]
) -> dict[Trio, tuple[int, int]]:
    """Gives each trio that it holds, with the reach and what the trio would make of it."""
    held = {}
    rest, _, used = _fullest(board, unwilling, HOLD_STEPS // 4)
    for trio in agreed:
        if board.objection(trio):
            continue
        if trio in rest:
            rest.remove(trio)
        else:
            steps = (HOLD_STEPS - used) // 4
            after = _fullest(board.with_pacts([trio]), unwilling, steps, enough=len(rest) - 1)
            used += after.steps_used
            if after.exact and len(after.trios) < len(rest) - 1:
                sealed = len(board.sealed)
                held[trio] = (sealed + len(rest), sealed + 1 + len(after.trios))
                continue
            rest = after.trios
        board.seal(trio)
    return held


def _fullest(board: Board, unwilling: set[Trio], steps: int, enough: int | None = None) -> Packing:
    """A largest set of further pacts whose members are all willing."""
    willing = [trio for trio in board.legal_trios() if trio not in unwilling]
    slots, barred = placeable(board.slots, willing), board.spent | unwilling
    if len(slots) > MOST_SOLVED_EXACTLY:
        return pack(slots, barred, steps=steps, enough=enough)
    return filled(slots, barred) or Packing(best_set(slots, dict.fromkeys(willing, 0)), exact=True)


def _hold(board: Board, trio: Trio, reach: int, reach_with_it: int, *, closing: bool) -> Held:
    """Its names come from the board alone, so that they can't point to who refuses whom.

    Two members who are willing to join no other trio always free it: both then have a slot to
    spare in any largest set, so the trio can take the place of one of the third member's pacts.
    """
    short, others = [], []
    if not board.objection(trio):
        after = board.with_pacts([trio])
        short = [name for name in board.slots if not after.can_fill(name) and board.can_fill(name)]
        others = [name for name, count in board.slots.items() if count and name not in trio]
    return Held(
        audience=trio,
        trio=trio,
        reach=reach,
        reach_with_it=reach_with_it,
        short=tuple(short),
        freed_by_refusing=() if closing else tuple(others),
    )
