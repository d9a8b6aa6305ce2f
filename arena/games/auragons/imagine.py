"""A made-up past that fits all one player has seen, and the state that it leads to."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from arena.chance import Chance
from arena.events import Event
from arena.game import View
from arena.games.auragons.duels import clash
from arena.games.auragons.events import Duel
from arena.games.auragons.hands import (
    COLOURS,
    HANDS,
    OPENING_HANDS,
    PLACE,
    Colour,
    Hand,
    defence_against,
    turned,
)
from arena.games.auragons.history import PlayedRound, history, scores
from arena.games.auragons.knowledge import sightings
from arena.games.auragons.opening import dreams, dreamt, opening_trust
from arena.games.auragons.rules import AuragonsOptions
from arena.games.auragons.state import Duellist, State
from arena.games.auragons.statements import Topic
from arena.names import alphabetical
from arena.stages import Step


class _Option(NamedTuple):
    """What one player may have done in a round, and the hand that it left them."""

    hand: Hand
    # The attacking and the defending auragon, if they attacked.
    met: tuple[Topic, Topic] | None = None


def imagine(view: View, options: AuragonsOptions, chance: Chance) -> Step[State]:
    """Rivals' trust can't be known, so it starts afresh."""
    rounds, me = history(view.memory.events), view.me
    players = alphabetical(view.terms.players)
    hands, clashes = _Search(rounds, me, players, chance).history()

    own, totals = rounds[-1].openings[me], scores(rounds)
    duellists = tuple(
        Duellist(
            name, hand, totals[name], own.trust if name == me else opening_trust(name, players)
        )
        for name, hand in hands.items()
    )
    made_up = dict(zip(players, dreams(duellists, chance), strict=True)) | {me: own.dream}
    last_duels = rounds[-2].duels if len(rounds) > 1 else ()
    state = State(options, duellists, own.round, tuple(made_up.values()), last_duels)
    return Step(state, [*clashes, *dreamt(state)])


class _Search:
    """Depth first, by lot. The true past is one answer, so it always finds one."""

    def __init__(
        self, rounds: Sequence[PlayedRound], me: str, players: Sequence[str], chance: Chance
    ) -> None:
        self._played, self._me, self._players, self._chance = rounds, me, players, chance
        self._tried: set[tuple[int, tuple[Hand, ...]]] = set()
        # By round and player: the hands from which all that was seen of them later can follow.
        self._fitting: dict[tuple[int, str], set[Hand]] = {}
        for played, name in product(reversed(rounds), players):
            self._fitting[played.round, name] = {
                hand
                for hand in HANDS
                if self._looks_right(played, name, hand)
                and (not played.is_over or self._options(played, name, hand))
            }

    def history(self) -> tuple[dict[str, Hand], list[Event]]:
        """The hands now, and every duel as its parties saw it."""
        openings = (
            sorted(
                self._fitting[1, name].intersection(OPENING_HANDS),
                key=lambda hand: self._chance.lot("hand", name, *hand),
            )
            for name in self._players
        )
        return next(found for hands in product(*openings) for found in self._from(1, hands))

    def _from(
        self, round_: int, opening: tuple[Hand, ...]
    ) -> Iterator[tuple[dict[str, Hand], list[Event]]]:
        played, hands = self._played[round_ - 1], dict(zip(self._players, opening, strict=True))
        if not played.is_over:
            yield hands, []
        elif (round_, opening) not in self._tried:
            self._tried.add((round_, opening))
            for options in product(*(self._playable(played, name, hands) for name in hands)):
                clashes = [clash(round_, hands, *one.met) for one in options if one.met]
                for now, later in self._from(round_ + 1, tuple(one.hand for one in options)):
                    yield now, [*clashes, *later]

    def _playable(self, played: PlayedRound, name: str, hands: Mapping[str, Hand]) -> list[_Option]:
        options = [
            one
            for one in self._options(played, name, hands[name])
            if not one.met or hands[one.met[1].subject][PLACE[one.met[1].colour]]
        ]
        return sorted(options, key=lambda one: self._chance.lot(played.round, name, str(one)))

    def _options(self, played: PlayedRound, name: str, hand: Hand) -> list[_Option]:
        duel = next((duel for duel in played.duels if duel.attacker == name), None)
        seen = played.clashes.get(name)
        colours = (seen.attack.topic.colour,) if seen else COLOURS
        options = (
            [_attack(duel, hand, colour) for colour in colours if hand[PLACE[colour]]]
            if duel
            else [_Option(hand)]
        )
        return [one for one in options if one.hand in self._fitting[played.round + 1, name]]

    def _looks_right(self, played: PlayedRound, name: str, hand: Hand) -> bool:
        if name == self._me:
            return hand == played.openings[name].hand
        seen = (one for one in sightings(played, self._me) if one.topic.subject == name)
        return all(hand[PLACE[one.topic.colour]] == one.count for one in seen)


def _attack(duel: Duel, hand: Hand, colour: Colour) -> _Option:
    defence = defence_against(colour, duel.outcome)
    met = Topic(duel.attacker, colour), Topic(duel.defender, defence)
    return _Option(turned(hand, colour, defence), met)
