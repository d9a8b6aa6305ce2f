"""Where secrets are filtered. Pages, the API and emails read a match's events through this module.

There are two steps, and a `Viewpoint` takes both:

1. Every event names its audience, and `arena.events.visible` keeps those that the reader is in.
   The end of a match unseals all of them.
2. A `Redaction` takes out the messages and names that the organizer has hidden.

Events that have not passed through here have "unfiltered" in their name. The game's state and the
record hold every secret too. `tests/tournament/tables/test_visibility.py` lists who may read each.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby
from typing import Any, NamedTuple, Self

from django.db.models import Q

from agents.contract import Cause, Reply
from agents.cuts import Cut, Squeeze
from arena import codec
from arena.events import Event, visible
from arena.memory import Memory
from arena.ranking import Standing
from tournament.nights.models import Decision
from tournament.tables.history import ClosedWindow, History, load_standings, unfiltered_history
from tournament.tables.models import Phase, Seat, Tournament
from tournament.tables.redaction import Redaction


class SeenMove(NamedTuple):
    seat: Seat
    move: Any
    # Empty unless the seat's coach shares its thoughts.
    thought: str
    default: Cause | None


@dataclass(frozen=True)
class Viewpoint:
    """What one reader may see of a table's match. Make one with a class method."""

    table: Tournament
    # The reader sees this seat's private events too. None for a spectator.
    seat: Seat | None
    # The reader sees every private event.
    unsealed: bool
    _redaction: Redaction

    @classmethod
    def public(cls, table: Tournament, seats: Sequence[Seat], *, seat: Seat | None = None) -> Self:
        """For a page that anyone can open. With `seat`, it adds what that seat's agent heard."""
        return cls(table, seat, _is_finished(table), Redaction(table.hidden_messages, seats))

    @classmethod
    def of_coach(cls, table: Tournament, seat: Seat) -> Self:
        """Hidden names are shown, since the coach's agent uses them. Hidden messages are not."""
        return cls(table, seat, _is_finished(table), Redaction(table.hidden_messages))

    @classmethod
    def of_agent(cls, table: Tournament, seat: Seat) -> Self:
        """Its coach's, but only what the agent knew, even once the end has unsealed the rest."""
        return cls.of_coach(table, seat).sealed()

    @classmethod
    def of_organizer(cls, table: Tournament) -> Self:
        """A spectator's, but with nothing hidden, so that the organizer can show it again."""
        return cls(table, None, _is_finished(table), Redaction())

    def sealed(self) -> Self:
        """Only what the reader knew during the match, even if it has finished."""
        return replace(self, unsealed=False)

    @property
    def windows(self) -> Sequence[ClosedWindow]:
        """Read their events with `events_in`."""
        return self._history.windows

    @cached_property
    def opening(self) -> list[Event]:
        return self.sees(self._history.unfiltered_opening)

    def events_in(self, *windows: ClosedWindow) -> list[Event]:
        return self.sees(chain.from_iterable(window.unfiltered_events for window in windows))

    def deeds_in(self, *windows: ClosedWindow) -> list[Event]:
        """The events without the talk."""
        return self.sees(chain.from_iterable(window.unfiltered_deeds for window in windows))

    def events_through(self, night: int) -> list[Event]:
        """From the start to the end of that night."""
        return self.sees(self._history.unfiltered_events_through(night))

    def sees(self, events: Iterable[Event]) -> list[Event]:
        """The first step alone: for a rehearsal's events, or ones that are redacted already."""
        reader = self.name(self.seat.name) if self.seat else None
        return visible(events, reader, over=self.unsealed)

    def moves_in(self, window: ClosedWindow, seats: Sequence[Seat]) -> list[SeenMove]:
        """A move holds its seat's private messages, so others see it only once it is unsealed."""
        shown = {seat.pk: seat for seat in seats if self._sees_moves_of(seat)}
        made = Decision.objects.filter(window__tournament=self.table, window__number=window.number)
        return [
            SeenMove(
                seat := shown[decision.seat_id],
                self._redaction.stored(decision.move),
                self.text(decision.thought) if seat.shows_thoughts else "",
                Cause(decision.default) if decision.default else None,
            )
            for decision in made.filter(seat__in=shown).order_by("seat_id")
        ]

    def thoughts_of(self, seat: Seat, windows: Iterable[ClosedWindow]) -> dict[int, str]:
        """By the window's number. Empty unless the seat's coach shares them."""
        if not (seat.shows_thoughts and self._sees_moves_of(seat)):
            return {}
        made = seat.decisions.filter(window__number__in=[window.number for window in windows])
        thoughts = made.values_list("window__number", "thought")
        return {number: self.text(thought) for number, thought in thoughts}

    def standings(self, stored: list[Any]) -> tuple[Standing, ...]:
        return load_standings(self._redaction.stored(stored))

    def name(self, name: str) -> str:
        return self._redaction.name(name)

    def text(self, text: str) -> str:
        """For any other words that could repeat a hidden message or name."""
        return self._redaction.text(text)

    @property
    def hidden(self) -> tuple[object, ...]:
        """A cache key: it is equal for two viewpoints that redact alike."""
        return self._redaction.hidden

    def _sees_moves_of(self, seat: Seat) -> bool:
        return self.unsealed or seat == self.seat

    @cached_property
    def _history(self) -> History:
        return unfiltered_history(self.table, self._redaction)


def public_only(events: Iterable[Event]) -> list[Event]:
    """For a value that is worked out once and shown to every reader, such as a recap."""
    return visible(events, None)


def heard_by(player: str, events: Iterable[Event]) -> list[Event]:
    """For a match that is played at no table, as in sparring."""
    return visible(events, player)


def agent_memory(seat: Seat) -> Memory:
    """What the seat's agent has heard. Nothing is redacted: hiding doesn't change the match."""
    return unfiltered_history(seat.tournament).memory_of(seat.name)


class OwnPart(NamedTuple):
    """What a coach may know of the replies in one window."""

    night: int
    title: str
    # None if the coach's agent didn't move in it.
    reply: Reply | None
    # Where the agent's earlier words were cut from a listener's prompt.
    unheard: list[Cut]


def own_parts(seat: Seat, nights: Collection[int]) -> Iterator[OwnPart]:
    """In order. Of other seats, it says only where this seat's words were cut from a prompt."""
    decisions = (
        Decision.objects.filter(window__tournament=seat.tournament, window__night__in=nights)
        .filter(Q(seat=seat) | ~Q(cuts=[]))
        .select_related("window")
        .defer("window__events", "window__standings")
        .order_by("window__number")
    )
    for window, made in groupby(decisions, key=lambda decision: decision.window):
        replies = {decision.seat_id: _reply(decision) for decision in made}
        cuts = (cut for reply in replies.values() for cut in reply.cuts)
        unheard = [cut for cut in cuts if cut.speaker == seat.name and cut.listener]
        yield OwnPart(window.night, window.title, replies.get(seat.pk), unheard)


def _is_finished(table: Tournament) -> bool:
    """A cancelled table keeps its secrets."""
    return table.phase == Phase.FINISHED


def _reply(decision: Decision) -> Reply:
    return Reply(
        decision.move or {},
        thought=decision.thought,
        default=Cause(decision.default) if decision.default else None,
        cited=tuple(decision.cited),
        overruled=tuple(decision.overruled),
        withheld=decision.withheld,
        cuts=tuple(codec.load(Cut, cut) for cut in decision.cuts),
        squeeze=Squeeze(decision.squeeze) if decision.squeeze else None,
    )
