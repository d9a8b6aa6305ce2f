"""The match so far, as far as one reader's events tell it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from arena.events import Event
from arena.games.boreal.events import (
    Announced,
    Dealt,
    Ended,
    Exiled,
    Gathered,
    Handed,
    Holding,
    Offered,
    Opened,
    Spent,
    Tallied,
    Voted,
)
from arena.games.boreal.rules import Team, night_of, wolves_among
from arena.games.boreal.state import Offer
from arena.games.boreal.tally import Needs, Tally
from arena.games.boreal.totems import Pile, pile

E = TypeVar("E", bound=Event)


@dataclass(slots=True)
class Round:
    opened: Opened
    # In the order in which they happened.
    events: list[Event] = field(default_factory=list)
    announced: list[Announced] = field(default_factory=list)
    voted: Voted | None = None
    exiled: Exiled | None = None
    tallied: Tallied | None = None

    @property
    def number(self) -> int:
        return self.opened.round

    @property
    def needs(self) -> Needs:
        return self.opened.needs

    @property
    def fed(self) -> Counter[str]:
        return Counter(self._times("fed"))

    @property
    def contributed(self) -> Counter[str]:
        return Counter(self._times("contributed"))

    @property
    def open_offers(self) -> list[Offer]:
        offers: dict[Offer, None] = {}
        for event in self.events:
            if isinstance(event, Offered):
                offers[Offer(event.giver, event.taker, event.totem)] = None
            elif isinstance(event, Handed):
                offers.pop(Offer(event.giver, event.taker, event.totem), None)
        return list(offers)

    def all(self, type_: type[E]) -> list[E]:
        return [event for event in self.events if type(event) is type_]

    def gifts_of(self, player: str) -> Pile:
        return pile(t for spent in self.all(Spent) if spent.player == player for t in spent.totems)

    def voters_against(self, player: str) -> tuple[str, ...]:
        blocs = self.voted.blocs if self.voted else ()
        return next((bloc.voters for bloc in blocs if bloc.target == player), ())

    def proven_spoiled(self, suspect: str, reader: str) -> int:
        """The fewest hunger and unhelpful totems that the suspect can have given, by the tally."""
        assert self.tallied
        tally, own = self.tallied.tally, Tally(self.needs, self.gifts_of(reader))
        bad = (
            (tally.hunger - own.hunger, self.fed),
            (tally.unhelpful - own.unhelpful, self.contributed),
        )
        return sum(
            max(spoiled - (gifts.total() - gifts[reader] - gifts[suspect]), 0)
            for spoiled, gifts in bad
        )

    def _times(self, deed: str) -> dict[str, int]:
        times: dict[str, int] = {}
        for announced in self.announced:
            for giving in announced.givings:
                if more := getattr(giving, deed):
                    times[giving.player] = times.get(giving.player, 0) + more
        return times


class Winter:
    def __init__(self, events: Iterable[Event]) -> None:
        self.rounds: list[Round] = []
        self.cards: dict[str, Dealt] = {}
        # Empty unless the reader is one of them.
        self.wolves: tuple[str, ...] = ()
        self.held: dict[str, Pile] = {}
        self.exiles: dict[str, Team] = {}
        self.ended: Ended | None = None
        # Bots read their whole memory for every move, so this goes by type and not by `match`.
        for event in events:
            if type(event) is Holding:
                self.held[event.player] = event.totems
            elif type(event) is Opened:
                self.rounds.append(Round(event))
            elif type(event) is Announced:
                self.rounds[-1].announced.append(event)
                self.rounds[-1].events.append(event)
            elif type(event) is Voted:
                self.rounds[-1].voted = event
            elif type(event) is Tallied:
                self.rounds[-1].tallied = event
            elif type(event) is Exiled:
                self.rounds[-1].exiled = event
                self.exiles[event.player], self.held[event.player] = event.team, ()
            elif type(event) is Dealt:
                self.cards[event.player] = event
            elif type(event) is Gathered:
                self.wolves = event.wolves
            elif type(event) is Ended:
                self.ended = event
            else:
                self.rounds[-1].events.append(event)

    @property
    def now(self) -> Round:
        return self.rounds[-1]

    @property
    def players(self) -> tuple[str, ...]:
        return self.rounds[0].opened.living

    @property
    def morale(self) -> int:
        return (self.now.tallied or self.now.opened).morale

    @property
    def wolves_left(self) -> int:
        return wolves_among(len(self.players)) - list(self.exiles.values()).count(Team.WOLVES)

    @property
    def suns(self) -> list[tuple[Round, Tally]]:
        """The rounds that are over."""
        return [(one, one.tallied.tally) for one in self.rounds if one.tallied]

    @property
    def tallies(self) -> list[Tally]:
        return [tally for _, tally in self.suns]

    @property
    def last_night(self) -> list[tuple[Round, Tally]]:
        suns = self.suns
        return [sun for sun in suns if night_of(sun[0].number) == night_of(suns[-1][0].number)]

    def gifts_of(self, player: str) -> list[Pile]:
        return [one.gifts_of(player) for one in self.rounds if player in one.opened.living]

    def has_met(self, player: str) -> bool:
        """Whether the player's objective would be met if the match ended now."""
        held = None if player in self.exiles else self.held[player]
        return self.cards[player].objective.is_met(held, self.gifts_of(player), self.tallies)

    def blame(self) -> dict[str, float]:
        """Every spoiled gift so far, shared among those who could have made it, by their gifts."""
        blame = dict.fromkeys(self.players, 0.0)
        for one, tally in self.suns:
            for spoiled, givers in ((tally.hunger, one.fed), (tally.unhelpful, one.contributed)):
                share = spoiled and spoiled / givers.total()
                for name, gifts in givers.items() if share else ():
                    blame[name] += share * gifts
        return blame
