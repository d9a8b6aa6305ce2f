"""Last call: the referee fills what slots it can, as near as it can to what was signed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Final

from arena.chance import Chance
from arena.events import EVERYONE, Event
from arena.games.pact.board import Board
from arena.games.pact.events import LastCall, Sealed, Shortfall
from arena.games.pact.exact_packing import MOST_SOLVED_EXACTLY, best_set, placeable
from arena.games.pact.packing import pack
from arena.games.pact.rules import Trio, trio_of
from arena.games.pact.sealing import unwilling_trios
from arena.games.pact.state import Night

# With more than ten players to place: the steps of the search for a largest set, how many parts of
# that set are then solved again exactly, and the most players in a part.
LAST_CALL_STEPS: Final = 3000
REPAIRS: Final = 150
MOST_IN_A_REPAIR: Final = 11
MOST_SLOTS_IN_A_REPAIR: Final = 16

# Each trio that has all three consents, and what its signatures are worth.
Worth = Mapping[Trio, int]


def last_call(board: Board, night: Night, chance: Chance) -> list[Event]:
    """Seal on the board a largest set of the trios that have all three consents."""
    worth = _worth(board, night)
    by_lot = {name: board.slots[name] for name in chance.shuffled(night.present, "last call")}
    slots = placeable(by_lot, worth)
    if len(slots) <= MOST_SOLVED_EXACTLY:
        found = best_set(slots, worth)
    else:
        found = _good_set(slots, worth, chance)
    # The order in which they were found would hint at who was refused.
    found.sort(key=lambda trio: chance.lot("announced", *trio))
    for trio in found:
        board.seal(trio)
    sealed = [Sealed(audience=EVERYONE, trio=trio, at_last_call=True) for trio in found]
    return [*sealed, *report(board, found, early=False)]


def report(board: Board, sealed: Sequence[Trio], *, early: bool) -> list[LastCall]:
    """Nothing, if the players have filled every slot by themselves."""
    short = tuple(Shortfall(name, count) for name, count in board.slots.items() if count)
    if not (sealed or short):
        return []
    return [LastCall(audience=EVERYONE, sealed=tuple(sealed), short=short, early=early)]


def _worth(board: Board, night: Night) -> Worth:
    signatures = Counter(signature.trio for own in night.signed.values() for signature in own)
    unwilling, present = unwilling_trios(board, night), set(night.present)
    # One fully signed trio outweighs all the signatures that a set can hold.
    bonus = sum(board.slots.values())
    return {
        trio: signatures[trio] + bonus * (signatures[trio] == 3)
        for trio in board.legal_trios()
        if trio not in unwilling and present.issuperset(trio)
    }


def _good_set(slots: Mapping[str, int], worth: Worth, chance: Chance) -> list[Trio]:
    """The better of two first tries, improved part by part."""

    def merit(trios: Sequence[Trio]) -> tuple[int, int]:
        return len(trios), sum(map(worth.__getitem__, trios))

    barred = [trio for names in combinations(slots, 3) if (trio := trio_of(*names)) not in worth]
    signed = sorted(
        filter(worth.__getitem__, worth), key=lambda trio: (-worth[trio], chance.lot("try", *trio))
    )
    largest = pack(slots, barred, steps=LAST_CALL_STEPS)
    if largest.exact and not signed:
        return largest.trios
    chosen, left = [], dict(slots)
    for trio in signed:
        if all(left[name] for name in trio):
            chosen.append(trio)
            left = _left(slots, chosen)
    chosen += pack(left, [*barred, *chosen], steps=LAST_CALL_STEPS // 10).trios

    chosen = max(chosen, largest.trios, key=merit)
    for number in range(REPAIRS):
        wanted = [trio for trio in signed if trio not in chosen]
        aim = wanted[number % len(wanted)] if wanted else ()
        chosen = _repaired(slots, worth, chosen, aim, chance.within("repair", number))
    return chosen


def _repaired(
    slots: Mapping[str, int], worth: Worth, chosen: list[Trio], aim: Sequence[str], chance: Chance
) -> list[Trio]:
    """No worse a set: some of its pacts, the `aim`'s members' first, are dealt again exactly."""
    order = chance.shuffled(slots, "players")
    spare = _left(slots, chosen)
    part = Counter({name: spare[name] for name in aim if spare[name]})
    part.update({name: spare[name] for name in [n for n in order if spare[n] and n not in aim][:3]})
    pacts = [trio for _, trio in sorted(zip(chance.tickets("pacts"), chosen, strict=False))]
    kept = []
    while pacts:
        needed = {name for name in aim if name not in part}
        trio = max(pacts, key=lambda t: (len(needed.intersection(t)), len(part.keys() & t) > 0))
        pacts.remove(trio)
        wider = part + Counter(trio)
        if len(wider) <= MOST_IN_A_REPAIR and wider.total() <= MOST_SLOTS_IN_A_REPAIR:
            part = wider
        else:
            kept.append(trio)
    trios = {trio_of(*names) for names in combinations(part, 3)}.difference(kept)
    opened = {name: part[name] for name in order if name in part}
    return kept + best_set(opened, {trio: worth[trio] for trio in trios if trio in worth})


def _left(slots: Mapping[str, int], trios: Sequence[Trio]) -> dict[str, int]:
    used = Counter(name for trio in trios for name in trio)
    return {name: count - used[name] for name, count in slots.items()}
