"""What a coach is told of a night: the game's findings, and the agent's trace."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from agents.contract import Cause, Coaching, Reply
from arena import codec
from arena.debrief import Finding
from arena.events import Event, visible
from arena.game import Terms
from arena.referee import Referee
from tournament.models import Decision, Rehearsal, Seat
from tournament.selectors.chronicles import Chronicle, Night
from tournament.selectors.matches import terms_of


@dataclass(frozen=True)
class Moment:
    """One window: what the agent thought, and what it said and did."""

    title: str
    reply: Reply
    deeds: list[str]


@dataclass(frozen=True)
class Debrief:
    coaching: Coaching
    findings: list[Finding]
    moments: list[Moment]

    @property
    def orders(self) -> list[tuple[str, int]]:
        """Each order, and in how many moves it was cited."""
        return [
            (text, sum(number in moment.reply.cited for moment in self.moments))
            for number, text in enumerate(self.coaching.orders, start=1)
        ]

    @property
    def mishaps(self) -> list[Moment]:
        return [moment for moment in self.moments if moment.reply.default or moment.reply.withheld]


def debriefs_of(seat: Seat, nights: Sequence[Night]) -> dict[int, Debrief]:
    """By night, for each that the agent played and whose dawn has come. `nights` are the seat's."""
    dawned = {night.number: night for night in nights if night.over}
    if not dawned:
        return {}
    terms = terms_of(seat.tournament)
    frozen = seat.frozen_orders.filter(night__in=dawned).values_list("night", "coaching")
    decisions = (
        Decision.objects.filter(seat=seat, window__night__in=dawned)
        .select_related("window")
        .defer("menu", "window__events", "window__standings")
        .order_by("window__number")
    )
    moments = defaultdict(list)
    for decision in decisions:
        window = decision.window
        moments[window.night].append(_moment(terms, seat, window.title, _reply(decision)))
    debriefs = {}
    for number, stored in frozen:
        # The end unseals the others' secrets, but a debrief is of what the agent knew.
        events = visible(dawned[number].history, seat.name)
        coaching = codec.load(Coaching, stored)
        findings = terms.game.debrief(terms, seat.name, events, coaching.red_lines)
        debriefs[number] = Debrief(coaching, findings, moments[number])
    return debriefs


def rehearsed(rehearsal: Rehearsal) -> tuple[Night, Debrief]:
    """As far as it has got."""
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
    night = Night(rehearsal.night, events, over, terms, [_lead_up(rehearsal, terms)])
    if over:
        findings = table.game.debrief(terms, seat.name, night.history, coaching.red_lines)
    return night, Debrief(coaching, findings, moments)


def _lead_up(rehearsal: Rehearsal, terms: Terms) -> list[Event]:
    """What the agent had been told when the rehearsal began."""
    seat, table = rehearsal.seat, rehearsal.seat.tournament
    if rehearsal.memory is None:
        return visible(Referee.start(terms, rehearsal.seed)[1], seat.name)
    real = Chronicle(table, list(table.seats.defer("memory")), reader=seat, unsealed=False)
    return next((n.history for n in real.nights if n.number < rehearsal.night), real.opening)


def _moment(terms: Terms, seat: Seat, title: str, reply: Reply) -> Moment:
    return Moment(title, reply, terms.game.deeds(seat.name, reply.move))


def _reply(decision: Decision) -> Reply:
    return Reply(
        decision.move or {},
        thought=decision.thought,
        default=Cause(decision.default) if decision.default else None,
        cited=tuple(decision.cited),
        overruled=tuple(decision.overruled),
        withheld=decision.withheld,
    )
