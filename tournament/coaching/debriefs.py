"""What a coach is told of a night: the game's findings, and the agent's trace."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.contract import Coaching, Reply
from agents.cuts import Cut, CutBy, for_the_listener, for_the_speaker
from arena import codec
from arena.debrief import Finding
from arena.events import Event
from arena.game import Terms
from arena.referee import Referee
from arena.talk import spoken_deeds
from tournament.coaching.models import Rehearsal
from tournament.tables.history import ClosedWindow
from tournament.tables.matches import terms_of
from tournament.tables.models import Seat
from tournament.tables.visibility import Viewpoint, own_parts
from tournament.watching.chronicle import Chronicle, Night


@dataclass(frozen=True)
class Moment:
    """One window: what the agent thought, and what it said and did."""

    title: str
    reply: Reply
    deeds: list[str]
    # Whether the coach may know which listeners missed a message.
    naming: bool
    # The cuts of each message that it sent in this window, by the message's place in the move.
    # None stands for other words of its own, such as a last line.
    unheard: dict[int | None, list[Cut]] = field(default_factory=dict)

    @property
    def missed(self) -> list[str]:
        return list(for_the_listener(self.reply.cuts))

    @property
    def cuts(self) -> list[str]:
        return [*self.missed, *(one for place in self.unheard for one in self._told(place))]

    @property
    def marked_deeds(self) -> list[tuple[str, list[str]]]:
        """Each deed, with what was cut of it."""
        marked, messages, place = [], list(spoken_deeds(self.reply.move)), 0
        for deed in self.deeds:
            cuts = []
            if place < len(messages) and deed == messages[place]:
                cuts = self._told(place, "This message")
                place += 1
            marked.append((deed, cuts))
        return marked

    @property
    def other_cuts(self) -> list[str]:
        return [*self._told(None), *self.missed]

    @property
    def messages_unheard(self) -> int:
        others = {cut.opening for cut in self.unheard.get(None, ())}
        return len(self.unheard.keys() - {None}) + len(others)

    def mark(self, cuts: Sequence[Cut]) -> None:
        """Put each cut beside its message. Of two like messages, a prompt cuts the later first."""
        messages = list(enumerate(self.reply.move.get("say", ())))
        for cut in reversed(cuts):
            places = (
                place
                for place, message in reversed(messages)
                if cut.is_of(message)
                and all(cut.listener != other.listener for other in self.unheard.get(place, ()))
            )
            self.unheard.setdefault(next(places, None), []).append(cut)

    def _told(self, place: int | None, called: str = "") -> list[str]:
        return list(for_the_speaker(self.unheard.get(place, ()), naming=self.naming, called=called))


@dataclass(frozen=True)
class Debrief:
    coaching: Coaching
    findings: list[Finding]
    moments: list[Moment]
    red_lines: list[str]
    persona: str
    temperament: str
    # The agent's notes as the night began. A rehearsal doesn't keep them.
    notes: str = ""

    @property
    def orders(self) -> list[tuple[str, int]]:
        """Each order, and in how many moves it was cited."""
        return [
            (text, sum(number in moment.reply.cited for moment in self.moments))
            for number, text in enumerate(self.coaching.orders, start=1)
        ]

    @property
    def mishaps(self) -> list[Moment]:
        return [moment for moment in self.moments if moment.reply.default]

    @property
    def withheld(self) -> list[tuple[str, int]]:
        """Which of the seat's own texts the provider rejected, and in how many moves."""
        return list(Counter(filter(None, (one.reply.withheld for one in self.moments))).items())

    @property
    def squeezes(self) -> list[str]:
        counts = Counter(moment.reply.squeeze for moment in self.moments if moment.reply.squeeze)
        return [squeeze.report(count) for squeeze, count in counts.items()]

    @property
    def messages_missed(self) -> int:
        return sum(bool(cut.listener) for moment in self.moments for cut in moment.reply.cuts)

    @property
    def messages_unheard(self) -> int:
        return sum(moment.messages_unheard for moment in self.moments)


def debriefed_nights(seat: Seat, nights: Sequence[Night]) -> list[Night]:
    """Those that the agent played, and whose dawn has come."""
    dawned = [night for night in nights if night.over]
    played = set(seat.frozen_orders.values_list("night", flat=True) if dawned else ())
    return [night for night in dawned if night.number in played]


def debriefs_of(seat: Seat, nights: Sequence[Night]) -> dict[int, Debrief]:
    """By night, for each that the agent played and whose dawn has come. `nights` are the seat's."""
    dawned = {night.number: night for night in nights if night.over}
    if not dawned:
        return {}
    terms = terms_of(seat.tournament)
    frozen = seat.frozen_orders.filter(night__in=dawned)
    moments: dict[int, list[Moment]] = defaultdict(list)
    last = None
    for part in own_parts(seat, dawned):
        # A prompt cuts what was said in the window before, which may have ended the last night.
        if last:
            last.mark(part.unheard)
        if part.reply:
            last = _moment(terms, seat, part.title, part.reply)
            moments[part.night].append(last)
    debriefs = {}
    for kept in frozen:
        events = Viewpoint.of_agent(seat.tournament, seat).sees(dawned[kept.night].history)
        coaching = codec.load(Coaching, kept.coaching)
        findings = terms.game.debrief(terms, seat.name, events, coaching.red_lines)
        sealed = json.loads(kept.sealed)
        debriefs[kept.night] = Debrief(
            coaching,
            findings,
            moments[kept.night],
            _red_lines(seat, coaching),
            sealed["persona"],
            sealed["temperament"],
            kept.notes,
        )
    return debriefs


def rehearsed(rehearsal: Rehearsal) -> tuple[Night, Debrief]:
    """The rehearsal's night and debrief, as far as it has been played."""
    seat, table = rehearsal.seat, rehearsal.seat.tournament
    terms = Terms(table.game, tuple(rehearsal.players), table.game_options)
    events: list[Event] = []
    moments = []
    for window in rehearsal.windows:
        events += codec.load_events(table.game, window["events"])
        if window["reply"]:
            moments.append(
                _moment(terms, seat, window["title"], codec.load(Reply, window["reply"]))
            )

    coaching, findings = codec.load(Coaching, rehearsal.coaching), []
    over = bool(rehearsal.done_at and not rehearsal.stopped)
    whole = ClosedWindow.of_a_rehearsal(rehearsal.night, tuple(events), is_over=over)
    viewpoint = Viewpoint.of_agent(seat.tournament, seat)
    night = Night(rehearsal.night, over, terms, viewpoint, _lead_up(rehearsal, terms), (), [whole])
    if over:
        findings = table.game.debrief(terms, seat.name, night.history, coaching.red_lines)
    lines = _red_lines(seat, coaching)
    return night, Debrief(coaching, findings, moments, lines, seat.persona, rehearsal.temperament)


def _red_lines(seat: Seat, coaching: Coaching) -> list[str]:
    return [seat.tournament.game.red_lines.describe(line, seat.name) for line in coaching.red_lines]


def _lead_up(rehearsal: Rehearsal, terms: Terms) -> list[Event]:
    """What the agent had been told when the rehearsal began."""
    viewpoint = Viewpoint.of_agent(rehearsal.seat.tournament, rehearsal.seat)
    if rehearsal.memory is None:
        return viewpoint.sees(Referee.start(terms, rehearsal.seed)[1])
    real = Chronicle(viewpoint, list(viewpoint.table.seats.all()))
    return next((n.history for n in real.nights if n.number < rehearsal.night), viewpoint.opening)


def _moment(terms: Terms, seat: Seat, title: str, reply: Reply) -> Moment:
    deeds = terms.game.deeds(seat.name, reply.move)
    moment = Moment(title, reply, deeds, naming=not seat.tournament.hides_roles)
    moment.mark([cut for cut in reply.cuts if cut.by is CutBy.LENGTH])
    return moment
