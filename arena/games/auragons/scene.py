"""A night's duels and statements, as one reader knows them, ready for the templates to draw."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from arena.games.auragons.arrows import arrow
from arena.games.auragons.events import MANNERS, Clashed, Duel
from arena.games.auragons.hands import HAND_SIZE, Colour, Hand, auragons, in_words
from arena.games.auragons.history import PlayedRound, scores
from arena.games.auragons.knowledge import is_lie, possible_counts, sightings
from arena.games.auragons.recap import lead, verdict
from arena.games.auragons.rules import PLAYERS
from arena.games.auragons.statements import Sighting, Telling, Topic
from arena.history import last_night
from arena.ring import Arrow


class Cards(NamedTuple):
    """A hand. None stands for an auragon that is face down."""

    auragons: Sequence[Colour | None]
    # Empty if it is hidden.
    words: str


def cards(hand: Hand | None) -> Cards:
    return Cards(auragons(hand), in_words(hand)) if hand else Cards([None] * HAND_SIZE, "")


class Runner(NamedTuple):
    player: str
    score: int
    # Over the night.
    change: int
    # The percentage of the goal that it has.
    progress: int
    cards: Cards
    # In each seat, with None at its own. Empty if it is hidden.
    trust: list[int | None]


class Fight(NamedTuple):
    duel: Duel
    # None if the reader didn't see the colours.
    clash: Clashed | None
    arrow: Arrow
    # Its turn as the dawn is revealed.
    turn: int


class Claim(NamedTuple):
    told: Telling
    manner: str
    # None if the reader doesn't know it.
    truth: int | None
    # "lie", "mistake" or "true"; "wrong" if the reader can't tell which of the first two; or "".
    mark: str
    catchers: list[str]
    # It is a lie, and the reader knows that no listener caught it.
    passed: bool

    @property
    def parties(self) -> tuple[str, ...]:
        return (self.told.speaker, *self.told.listeners)


class Dreamer(NamedTuple):
    player: str
    cards: Cards
    dream: Sighting


class ShownRound(NamedTuple):
    number: int
    is_over: bool
    dreamers: list[Dreamer]
    fights: list[Fight]
    # The lies, and whatever else the reader knows to be false and can't excuse.
    falsehoods: list[Claim]
    other_claims: list[Claim]


class Tableau:
    """All that is drawn of one night."""

    def __init__(self, scene: "Scene", rounds: Sequence[PlayedRound]) -> None:
        self.seats, self.goal, self._history = scene
        self._played = rounds

    @cached_property
    def runners(self) -> list[Runner]:
        """In the order of seats, as they are after the latest duels."""
        latest = self._history[-1]
        hands = {name: opening.hand for name, opening in latest.openings.items()}
        if latest.ended:
            hands = {one.player: one.hand for one in latest.ended.finishers}
        totals, changes = scores(self._history), scores(self._played)
        return [
            Runner(
                name,
                totals[name],
                changes[name],
                min(max(100 * totals[name] // self.goal, 0), 100),
                cards(hands.get(name)),
                [latest.trust_of(name).get(seat) for seat in self.seats] if name in hands else [],
            )
            for name in self.seats
        ]

    @property
    def race(self) -> list[Runner]:
        """Best first. At the end, trust has broken the ties."""
        ended = self._history[-1].ended
        places = {one.player: one.place for one in ended.finishers} if ended else {}
        return sorted(self.runners, key=lambda one: (-one.score, places.get(one.player, 0)))

    @property
    def trust_received(self) -> list[int]:
        """In the order of seats. Empty until the end."""
        ended = self._history[-1].ended
        if not ended:
            return []
        received = {one.player: one.trust_received for one in ended.finishers}
        return [received[name] for name in self.seats]

    @property
    def shows_trust(self) -> bool:
        return any(runner.trust for runner in self.runners)

    @cached_property
    def rounds(self) -> list[ShownRound]:
        return [self._round(played) for played in self._played]

    @property
    def verdict(self) -> str:
        ended = self._history[-1].ended
        return verdict(ended) if ended else lead(self._history)

    def _round(self, played: PlayedRound) -> ShownRound:
        dreamers = [Dreamer(n, cards(own.hand), own.dream) for n, own in played.openings.items()]
        fights = [
            Fight(
                duel,
                played.clashes.get(duel.attacker),
                arrow(self.seats, duel.attacker, duel.defender, played.round),
                turn,
            )
            for turn, duel in enumerate(played.duels, start=played.round * PLAYERS)
        ]
        claims = list(self._claims(played))
        false = [claim for claim in claims if claim.mark in ("lie", "wrong")]
        others = [claim for claim in claims if claim not in false]
        return ShownRound(played.round, played.is_over, dreamers, fights, false, others)

    def _claims(self, played: PlayedRound) -> Iterator[Claim]:
        so_far = self._history[: played.round]
        for told in played.tellings:
            truth = _truth(so_far, told.statement.topic)
            knows_speaker = told.speaker in played.openings
            if truth == told.statement.count:
                mark = "true"
            elif knows_speaker and is_lie(so_far, told):
                mark = "lie"
            else:
                mark = "" if truth is None else "mistake" if knows_speaker else "wrong"
            catchers = played.catchers(told)
            knows_listeners = all(name in played.openings for name in told.listeners)
            passed = played.is_over and knows_listeners and not catchers and mark == "lie"
            yield Claim(told, MANNERS[told.verb], truth, mark, catchers, passed)


def _truth(rounds: Sequence[PlayedRound], topic: Topic) -> int | None:
    """In the last round given, if the reader holds that hand, saw the count or can work it out."""
    played = rounds[-1]
    if topic.subject in played.openings:
        return played.true_count(topic)
    (reader,) = played.openings
    seen = [one.count for one in sightings(played, reader) if one.topic == topic]
    counts = seen[:1] or possible_counts(rounds, reader, topic)
    return counts[0] if len(counts) == 1 else None


class Scene(NamedTuple):
    """A dawn brings the next night's first dreams, so the events alone fit either tableau."""

    seats: tuple[str, ...]
    goal: int
    rounds: list[PlayedRound]

    @property
    def tonight(self) -> Tableau:
        return Tableau(self, [one for one in self.rounds if one.night == self.rounds[-1].night])

    @property
    def at_dawn(self) -> Tableau:
        return Tableau(self, last_night(self.rounds))
