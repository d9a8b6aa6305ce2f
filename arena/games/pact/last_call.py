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

# With more than ten players to place, a bounded search finds a large set. Then small parts of it
# are solved again exactly, to take in more of what was signed.
LAST_CALL_STEPS: Final = 3000
REPAIRS: Final = 150
MOST_PLAYERS_IN_A_PART: Final = 11
MOST_SLOTS_IN_A_PART: Final = 16
MOST_SHORT_IN_A_PART: Final = 3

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
    """A set that is no worse: a part of it is solved exactly, with room made for the trio `aim`."""
    order, spare = chance.shuffled(slots, "players"), _left(slots, chosen)
    short = [name for name in order if spare[name] and name not in aim][:MOST_SHORT_IN_A_PART]
    part = Counter({name: spare[name] for name in (*aim, *short) if spare[name]})
    pacts = sorted(chosen, key=lambda trio: chance.lot("pacts", *trio))
    kept = []
    while pacts:
        # Pacts that free a slot for the aim come first, and then those that touch the part.
        needed = set(aim).difference(part)
        trio = max(pacts, key=lambda t: (len(needed.intersection(t)), bool(part.keys() & t)))
        pacts.remove(trio)
        wider = part + Counter(trio)
        if len(wider) <= MOST_PLAYERS_IN_A_PART and wider.total() <= MOST_SLOTS_IN_A_PART:
            part = wider
        else:
            kept.append(trio)
    trios = {trio_of(*names) for names in combinations(part, 3)}.difference(kept)
    opened = {name: part[name] for name in order if name in part}
    return kept + best_set(opened, {trio: worth[trio] for trio in trios if trio in worth})


def _left(slots: Mapping[str, int], trios: Sequence[Trio]) -> dict[str, int]:
    used = Counter(name for trio in trios for name in trio)
    return {name: count - used[name] for name, count in slots.items()}
