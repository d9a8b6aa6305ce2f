"""One reader's events, sorted into rounds."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from arena.events import Event
from arena.games.auragons.events import (
    Began,
    Clashed,
    Dreamt,
    Duel,
    Ended,
    Fought,
    Noted,
    Requested,
    Stated,
    Verified,
)
from arena.games.auragons.hands import PLACE
from arena.games.auragons.rules import night_of
from arena.games.auragons.statements import Telling, Topic
from arena.history import Round, every, latest


class PlayedRound(Round[Began]):
    opens_with = Began

    requests = every(Requested)
    checks = every(Verified)
    fought = latest(Fought)
    ended = latest(Ended)

    @property
    def round(self) -> int:
        return self.opening.round

    @property
    def night(self) -> int:
        return night_of(self.round)

    @property
    def is_over(self) -> bool:
        return self.fought is not None

    @property
    def duels(self) -> tuple[Duel, ...]:
        return self.fought.duels if self.fought else ()

    @cached_property
    def openings(self) -> dict[str, Dreamt]:
        """By player."""
        return {event.player: event for event in self.all(Dreamt)}

    @cached_property
    def clashes(self) -> dict[str, Clashed]:
        """By attacker."""
        return {event.attack.topic.subject: event for event in self.all(Clashed)}

    @cached_property
    def tellings(self) -> dict[Telling, None]:
        """A set, in the order heard: a statement may be both stated and noted."""
        heard: list[Telling] = []
        for event in self.events:
            if isinstance(event, Noted):
                heard += event.heard
            elif isinstance(event, Stated):
                heard.append(event.telling)
        return dict.fromkeys(heard)

    def heard_by(self, player: str) -> list[Telling]:
        return [told for told in self.tellings if player in told.listeners]

    def true_count(self, topic: Topic) -> int:
        """Only for a reader who knows that hand."""
        return self.openings[topic.subject].hand[PLACE[topic.colour]]

    def catchers(self, told: Telling) -> list[str]:
        return [one.player for one in self.checks if one.telling == told and not one.is_right]

    def trust_of(self, player: str) -> dict[str, int]:
        """As the round opened, or as the match ended in it."""
        if self.ended:
            trust = next(one.trust for one in self.ended.finishers if one.player == player)
        else:
            trust = self.openings[player].trust
        return {regard.rival: regard.trust for regard in trust}


def history(events: Iterable[Event]) -> list[PlayedRound]:
    rounds = PlayedRound.read(events)
    # A rehearsal makes up the others' secrets of earlier rounds, and tells them late.
    for played in rounds:
        for event in list(played.events):
            if isinstance(event, Dreamt | Clashed) and event.round != played.round:
                played.events.remove(event)
                rounds[event.round - 1].events.append(event)
    return rounds


def duels_in(rounds: Iterable[PlayedRound]) -> list[Duel]:
    return [duel for played in rounds for duel in played.duels]


def scores(rounds: Iterable[PlayedRound]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for duel in duels_in(rounds):
        totals.update(duel.points)
    return totals
