"""The match so far, as far as one reader's events tell it."""

from collections import Counter
from collections.abc import Sequence

from arena import history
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
from arena.history import every, latest


class Round(history.Round[Opened]):
    opens_with = Opened

    announced = every(Announced)
    voted = latest(Voted)
    exiled = latest(Exiled)
    tallied = latest(Tallied)

    @property
    def number(self) -> int:
        return self.opening.round

    @property
    def needs(self) -> Needs:
        return self.opening.needs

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
    def __init__(self, events: Sequence[Event]) -> None:
        self.rounds = Round.read(events)
        self.cards: dict[str, Dealt] = {}
        # Empty unless the reader is one of them.
        self.wolves: tuple[str, ...] = ()
        self.held: dict[str, Pile] = {}
        self.exiles: dict[str, Team] = {}
        self.ended: Ended | None = None
        for event in events:
            if isinstance(event, Holding):
                self.held[event.player] = event.totems
            elif isinstance(event, Exiled):
                self.exiles[event.player], self.held[event.player] = event.team, ()
            elif isinstance(event, Dealt):
                self.cards[event.player] = event
            elif isinstance(event, Gathered):
                self.wolves = event.wolves
            elif isinstance(event, Ended):
                self.ended = event

    @property
    def now(self) -> Round:
        return self.rounds[-1]

    @property
    def players(self) -> tuple[str, ...]:
        return self.rounds[0].opening.living

    @property
    def morale(self) -> int:
        return (self.now.tallied or self.now.opening).morale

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
        return [one.gifts_of(player) for one in self.rounds if player in one.opening.living]

    def has_met(self, player: str) -> bool:
        """Whether the player's objective would be met if the match ended now."""
        held = None if player in self.exiles else self.held[player]
        return self.cards[player].objective.is_met(held, self.gifts_of(player), self.tallies)

    def blame(self) -> dict[str, float]:
        """Every spoiled gift so far, shared among those who could have made it, by their gifts.

        Exiled wolves take as much as their gifts allow, and exiled villagers only what is left.
        """
        blame = dict.fromkeys(self.players, 0.0)
        groups = [
            [name for name in self.players if self.exiles.get(name) is team]
            for team in (Team.WOLVES, None, Team.VILLAGE)
        ]
        for one, tally in self.suns:
            for spoiled, givers in ((tally.hunger, one.fed), (tally.unhelpful, one.contributed)):
                _share_out(spoiled, givers, groups, blame)
        return blame


def _share_out(
    spoiled: int, givers: Counter[str], groups: list[list[str]], blame: dict[str, float]
) -> None:
    for group in groups:
        gifts = sum(givers[name] for name in group) if spoiled else 0
        if taken := min(spoiled, gifts):
            spoiled -= taken
            for name in group:
                blame[name] += taken * givers[name] / gifts
