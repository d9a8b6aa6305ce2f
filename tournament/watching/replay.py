"""A finished match, one window at a time, or one moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from django.http import Http404

from agents.contract import Cause
from agents.sentences import names_in
from arena.events import Event
from arena.moments import Moment
from arena.talk import Said, spoken, spoken_deeds
from tournament.tables.history import ClosedWindow
from tournament.tables.models import Seat, Tournament
from tournament.tables.overview import overview
from tournament.tables.visibility import SeenMove, Viewpoint
from tournament.watching.chronicle import Chronicle, Night
from tournament.watching.sight import Sight
from tournament.watching.threads import Thread, threads_in_last_window

MOST_QUOTES: Final = 2


@dataclass(frozen=True)
class Contribution:
    """One agent's part in a window."""

    seat: Seat
    name: str
    said: list[str]
    # Empty unless its coach consents.
    thought: str
    did: list[str]
    default: Cause | None

    @property
    def is_idle(self) -> bool:
        return not (self.said or self.thought or self.did or self.default)


@dataclass(frozen=True)
class Step:
    chronicle: Chronicle
    window: ClosedWindow
    reader: Seat | None
    events: list[Event]
    turns: list[Contribution]
    # The windows that changed the table, and were more than talk.
    eventful: list[ClosedWindow]

    @property
    def threads(self) -> list[Thread]:
        thoughts = {turn.name: turn.thought for turn in self.turns}
        return threads_in_last_window(self.chronicle.nights[0], thoughts)


class Quotation(NamedTuple):
    event: Said
    window: ClosedWindow
    thought: str


@dataclass(frozen=True)
class Scene:
    """One moment of the short cut, at its night's dawn."""

    chronicle: Chronicle
    moment: Moment
    every_moment: list[Moment]
    quotes: list[Quotation]


def scene_of(table: Tournament, number: int, sight: Sight) -> Scene:
    seats = overview(table).seats
    viewpoint = sight.viewpoint(table, seats)
    whole = Chronicle(viewpoint, seats)
    if not 1 <= number <= len(whole.moments):
        raise Http404
    moment = whole.moments[number - 1]
    night = next(night for night in whole.nights if night.number == moment.night)
    quotes = _quotations(moment, night, seats)
    steps = None if moment == whole.moments[-1] else night.windows[-1].number + 1
    return Scene(Chronicle(viewpoint, seats, steps=steps), moment, whole.moments, quotes)


def words_on(moment: Moment, night: Night) -> list[tuple[Said, ClosedWindow]]:
    """Its player's last words to those concerned, or else what was first said of that player."""
    talk = [
        (event, window)
        for window in night.windows
        for event in night.talk_in(window)
        if isinstance(event, Said) and event.text and moment.player
    ]
    own = [
        (said, window)
        for said, window in talk
        if said.speaker == moment.player
        and set(said.listeners) <= set(moment.others or said.listeners)
    ]
    if moment.is_their_doing and own:
        return own[-MOST_QUOTES:]
    of_them = [
        (said, window)
        for said, window in talk
        if said.speaker != moment.player and names_in(said.text, [moment.player])
    ]
    # What is said in public is the case that was made to the table.
    of_them.sort(key=lambda one: bool(one[0].listeners))
    return sorted(of_them[:MOST_QUOTES], key=lambda one: one[1].number)


def replay_step(table: Tournament, step: int, sight: Sight) -> Step:
    seats = overview(table).seats
    reader, viewpoint = sight.reader(seats), sight.viewpoint(table, seats)
    chronicle = Chronicle(viewpoint, seats, steps=step)
    if not 1 <= step <= len(chronicle.all_windows):
        raise Http404
    window = chronicle.windows[-1]
    turns = [_contribution(seen, viewpoint) for seen in viewpoint.moves_in(window, seats)]
    eventful = [one for one in chronicle.all_windows if one.is_eventful]
    return Step(chronicle, window, reader, viewpoint.events_in(window), turns, eventful)


def _quotations(moment: Moment, night: Night, seats: Sequence[Seat]) -> list[Quotation]:
    """Its player's thought in a window goes beside the first of their words from that window."""
    viewpoint, words = night.viewpoint, words_on(moment, night)
    own = [window for said, window in words if said.speaker == moment.player]
    seat = next((seat for seat in seats if viewpoint.name(seat.name) == moment.player), None)
    thoughts = viewpoint.thoughts_of(seat, own) if seat else {}
    return [Quotation(said, window, thoughts.pop(window.number, "")) for said, window in words]


def _contribution(seen: SeenMove, viewpoint: Viewpoint) -> Contribution:
    name, talk = viewpoint.name(seen.seat.name), spoken_deeds(seen.move)
    deeds = viewpoint.table.game.deeds(name, seen.move)
    did = [viewpoint.text(deed) for deed in deeds if deed not in talk]
    return Contribution(seen.seat, name, spoken(seen.move), seen.thought, did, seen.default)
