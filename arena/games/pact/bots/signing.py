"""Which trios a pact bot signs."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain, combinations
from operator import itemgetter

from arena.chance import Chance
from arena.games.pact.rules import MOST_SIGNED, Choice, Trio, trio_of
from arena.games.pact.talk_menu import TalkMenu

Offers = Mapping[Trio, set[str]]
# By trio and member, the last that was heard tonight.
Promises = Mapping[tuple[Trio, str], Choice]


class Taste:
    """What it makes of a trio, from whom it refuses and what it has been promised."""

    def __init__(self, shunned: set[str], said: Promises) -> None:
        self.shunned = shunned
        self.vouched = Counter(trio for trio, name in said if said[trio, name] is Choice.HONOR)
        self._doomed = {trio for trio, name in said if said[trio, name] is Choice.BETRAY}

    def accepts(self, trio: Trio) -> bool:
        return self.shunned.isdisjoint(trio) and trio not in self._doomed


def wanted(menu: TalkMenu, offers: Offers, lots: Mapping[str, int], taste: Taste) -> list[Trio]:
    """The trios nearest to sealing first, then a few of its own."""
    me, slots = menu.roster.me, menu.slots
    offered = [
        (
            # A promise of HONOR counts as one more signature.
            (me in signers) - len(signers) - taste.vouched.get(trio, 0),
            # A tie goes by this bot's own lot.
            lots[trio[0]] ^ lots[trio[1]] ^ lots[trio[2]],
            trio,
        )
        for trio, signers in offers.items()
        if taste.accepts(trio)
    ]
    trios = [trio for _, _, trio in sorted(offered)]
    if len(trios) >= MOST_SIGNED:
        return trios[:MOST_SIGNED]
    # Neighbours in a shuffled row, so that its proposals don't all hang on one partner.
    row = [name for name in lots if slots.get(name) and name != me and name not in taste.shunned]
    spare = slots[me]
    for pair in chain(zip(row[::2], row[1::2], strict=False), combinations(row[:4], 2)):
        if not spare or len(trios) >= MOST_SIGNED:
            break
        if (trio := trio_of(me, *pair)) not in menu.spent and taste.accepts(trio):
            spare -= 1
            if trio not in trios:
                trios.append(trio)
    return trios


@lru_cache(maxsize=64)
def lots_for(seed: str, round_: int, players: tuple[str, ...]) -> Mapping[str, int]:
    """A number for each player, lowest first, so that a bot favours no seat or name."""
    tickets = zip(players, Chance(seed).tickets("queue", round_), strict=False)
    return dict(sorted(tickets, key=itemgetter(1)))
