"""The camp, as the game's templates draw it for one reader."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from arena.events import EVERYONE, Event, told_plainly
from arena.games.boreal.events import (
    Bloc,
    Dealt,
    Exiled,
    Fate,
    Gathered,
    Holding,
    Spent,
    Tallied,
)
from arena.games.boreal.rules import OPENING_MORALE, ROUNDS, Team, night_of
from arena.games.boreal.situation import progress
from arena.games.boreal.tally import SURPLUS, Needs
from arena.games.boreal.totems import Totem
from arena.games.boreal.winter import Round, Winter
from arena.talk import Said

# The fire stops growing here, though morale doesn't.
FULL_BLAZE: Final = OPENING_MORALE + 3
WIDEST_SPOKE: Final = 7


class Stack(NamedTuple):
    totem: Totem
    number: int
    is_spoiled: bool = False


class Gauge(NamedTuple):
    label: str
    have: int
    need: int
    top: int

    @property
    def is_met(self) -> bool:
        return self.have >= self.need


class Giver(NamedTuple):
    player: str
    fed: int
    contributed: int
    # What it really was, if the reader knows.
    stacks: list[Stack]

    @property
    def spoke(self) -> int:
        return min(self.fed + self.contributed, WIDEST_SPOKE)


class Secret(NamedTuple):
    """Something that happened out of the tribe's sight."""

    knowers: Sequence[str]
    text: str


@dataclass(frozen=True, slots=True)
class Sun:
    number: int
    night: int
    needs: Needs
    # What has been announced; or, after the tally, what it came to.
    gauges: list[Gauge]
    givers: list[Giver]
    secrets: list[Secret]
    blocs: Sequence[Bloc]
    exiled: Exiled | None
    tallied: Tallied | None
    given: list[Stack]

    @property
    def has_accusations(self) -> bool:
        return any(bloc.target for bloc in self.blocs)

    @property
    def reveals(self) -> tuple[int, int]:
        """When a dawn shows its vote, and its tally."""
        return 2 * self.number, 2 * self.number + 1


class Card(NamedTuple):
    """A player whose role the reader knows."""

    dealt: Dealt | Fate
    stacks: list[Stack]
    progress: str
    is_exiled: bool


@dataclass(frozen=True, slots=True)
class Scene:
    morale: int
    suns: list[Sun]
    # Known to the reader.
    wolves: list[str]
    wolves_left: int
    cards: list[Card]
    verdict: str

    @property
    def blaze(self) -> str:
        """The scale of the flame."""
        return f"{0.45 + 0.85 * min(self.morale, FULL_BLAZE) / FULL_BLAZE:.2f}"

    @property
    def rounds_to_come(self) -> range:
        return range(len(self.suns) + 1, ROUNDS + 1)

    @property
    def now(self) -> Sun:
        return self.suns[-1]

    @property
    def drawn(self) -> Sun | None:
        """The sun whose gifts and ballots are on the ring: the last that has had any."""
        return next((sun for sun in reversed(self.suns) if sun.givers or sun.tallied), None)


def scene(players: Sequence[str], events: Sequence[Event]) -> Scene:
    winter = Winter(events)
    cards = list(_cards(players, winter))
    wolves = {*winter.wolves, *(c.dealt.player for c in cards if c.dealt.team is Team.WOLVES)}
    wolves |= {name for name, team in winter.exiles.items() if team is Team.WOLVES}
    return Scene(
        morale=winter.morale,
        suns=[_sun(players, one) for one in winter.rounds],
        wolves=[name for name in players if name in wolves],
        wolves_left=winter.wolves_left,
        cards=cards,
        verdict=winter.ended.headline if winter.ended else "",
    )


def _cards(players: Sequence[str], winter: Winter) -> Iterable[Card]:
    fates = {fate.player: fate for fate in winter.ended.fates} if winter.ended else {}
    for name in players:
        if fate := fates.get(name):
            met = "It was met." if fate.met else "It was not met."
            yield Card(fate, _stacks(fate.totems), met, fate.exiled)
        elif card := winter.cards.get(name):
            held = _stacks(winter.held[name])
            yield Card(card, held, progress(winter, name), name in winter.exiles)


def _sun(players: Sequence[str], one: Round) -> Sun:
    needs, fed, contributed = one.needs, one.fed, one.contributed
    return Sun(
        number=one.number,
        night=night_of(one.number),
        needs=needs,
        gauges=_gauges(one),
        givers=[
            Giver(name, fed[name], contributed[name], _stacks(one.gifts_of(name), needs))
            for name in players
            if name in fed or name in contributed
        ],
        secrets=[
            Secret(event.audience, told_plainly(event))
            for event in one.events
            if event.audience != EVERYONE
            if not isinstance(event, Said | Spent | Holding | Dealt | Gathered)
        ],
        blocs=one.voted.blocs if one.voted else (),
        exiled=one.exiled,
        tallied=one.tallied,
        given=_stacks(one.tallied.tally.given, needs) if one.tallied else [],
    )


def _gauges(one: Round) -> list[Gauge]:
    needs, fed = one.needs, one.fed.total()
    remedy = "More food" if needs.is_famine else needs.crisis.remedy.capitalize()
    if one.tallied:
        food, points = one.tallied.tally.food, one.tallied.tally.points
    else:
        food = fed
        points = max(0, fed - needs.food) if needs.is_famine else one.contributed.total()
    return [
        Gauge("Food", food, needs.food, needs.food),
        Gauge(remedy, points, needs.points, needs.points + SURPLUS),
    ]


def _stacks(totems: Iterable[Totem], needs: Needs | None = None) -> list[Stack]:
    """Given the needs, those that did the tribe no good are marked."""
    return [
        Stack(totem, number, bool(needs and (totem is Totem.HUNGER or needs.is_unhelpful(totem))))
        for totem, number in Counter(totems).items()
    ]
