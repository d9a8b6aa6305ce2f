"""A match's events, read back as turns and as each player's accounts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from arena.events import Event
from arena.games.weapons.events import (
    Bought,
    Earned,
    Fired,
    Gave,
    Healed,
    Looted,
    Reported,
    Revived,
    Wounded,
)
from arena.history import Round, among


class PlayedTurn(Round[Reported]):
    opens_with = Reported

    @property
    def before(self) -> Reported:
        return self.opening

    @property
    def after(self) -> Reported:
        assert self.closing
        return self.closing

    @property
    def night(self) -> int:
        return self.after.night


def latest_report(events: Sequence[Event]) -> Reported:
    return next(event for event in reversed(events) if isinstance(event, Reported))


def turns_in(events: Iterable[Event]) -> list[PlayedTurn]:
    """Those that are over."""
    return PlayedTurn.read(events)[:-1]


def damage_done(turns: Iterable[PlayedTurn]) -> Counter[tuple[str, str]]:
    """By attacker and victim."""
    damage: Counter[tuple[str, str]] = Counter()
    for wounded in among(turns, Wounded):
        for hit in wounded.damage:
            damage[hit.player, wounded.player] += hit.amount
    return damage


def accounts(turns: Iterable[PlayedTurn]) -> dict[str, Counter[str]]:
    """Each player's gains and losses of macks, by heading."""
    books: dict[str, Counter[str]] = defaultdict(Counter)
    for event in among(turns, Event):
        for player, heading, macks in _postings(event):
            if macks:
                books[player][heading] += macks
    return books


def _postings(event: Event) -> Iterator[tuple[str, str, int]]:
    match event:
        case Gave():
            yield event.player, "gifts made", -event.macks
            yield event.recipient, "gifts received", event.macks
        case Bought():
            yield event.player, "weapons", -event.cost
        case Healed():
            yield event.player, "healing", -event.cost
        case Fired():
            yield event.player, "firing", -event.cost
        case Revived():
            yield event.player, "revivals", -event.cost
        case Looted():
            yield event.player, "lost to looters", -event.total
            yield from ((share.player, "loot", share.amount) for share in event.shares)
        case Earned():
            yield from ((player, "income", event.income) for player in event.living)
            yield from ((player, "tribute", event.tribute) for player in event.on_gold)
