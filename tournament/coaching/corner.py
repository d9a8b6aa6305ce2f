"""Everything on a coach's own page, read only as it is asked for."""

from typing import NamedTuple

from django.db.models import Count
from django.utils.functional import cached_property

from tournament.accounts.models import User
from tournament.coaching import character, chat, plans, post_mortems, red_lines, rehearsals
from tournament.coaching.debriefs import Debrief, debriefed_nights, debriefs_of
from tournament.coaching.models import Answer, NightPlan, Rehearsal
from tournament.coaching.orders import DeletedOrders, OrderList, order_list
from tournament.coaching.red_lines import DrawnLine
from tournament.tables.access import access_own_seat
from tournament.tables.matches import secrets_of
from tournament.tables.models import Phase, Seat
from tournament.tables.visibility import Viewpoint
from tournament.watching.chronicle import Chronicle, Night, Row


class FirstSteps(NamedTuple):
    """What a coach at their first table has yet to do."""

    needs_an_order: bool
    # A line to suggest. None if they have drawn one, or can't.
    line: DrawnLine | None


class Corner:
    def __init__(self, seat: Seat, chronicle: Chronicle) -> None:
        self.seat = seat
        self._chronicle = chronicle
        # At night coaching is closed, and dusk has dropped every unfinished coaching job.
        self._is_night = seat.tournament.phase == Phase.NIGHT

    @cached_property
    def secrets(self) -> list[str]:
        return secrets_of(self.seat)

    @cached_property
    def pending(self) -> Answer | None:
        return None if self._is_night else chat.pending_answer(self.seat)

    @cached_property
    def replies_have_stopped(self) -> bool:
        return chat.replies_have_stopped(self.seat)

    @cached_property
    def orders(self) -> OrderList:
        return order_list(self.seat)

    @cached_property
    def deleted_orders(self) -> DeletedOrders:
        return DeletedOrders(self.seat)

    @cached_property
    def notes(self) -> str:
        return character.notes_of(self.seat)

    @cached_property
    def plan(self) -> NightPlan:
        return plans.plan_of(self.seat)

    @cached_property
    def is_planning(self) -> bool:
        return not self._is_night and plans.is_planning(self.seat)

    @cached_property
    def red_lines(self) -> list[DrawnLine]:
        lines = red_lines.red_lines_of(self.seat)
        return red_lines.described(self.seat.tournament.game, self.seat.name, lines)

    @cached_property
    def first_steps(self) -> FirstSteps | None:
        seat, table = self.seat, self.seat.tournament
        if seat.is_program:
            return None
        needs_an_order = not (seat.temperament or self.orders.at_dusk)
        first = table.game.red_lines.first
        lines = [first] if first and table.allows_red_lines and not seat.red_lines else []
        if not (needs_an_order or lines):
            return None
        if Seat.objects.filter(coach=seat.coach_id, tournament__phase=Phase.FINISHED).exists():
            return None
        suggested = red_lines.described(table.game, seat.name, lines)
        return FirstSteps(needs_an_order, next(iter(suggested), None))

    @property
    def row(self) -> Row | None:
        """The agent's own, in the standings."""
        return next((row for row in self._chronicle.rows if row.seat == self.seat), None)

    @property
    def can_look_back(self) -> bool:
        return post_mortems.can_look_back(self.seat)

    @cached_property
    def warnings(self) -> list[str]:
        return red_lines.red_line_warnings(self.seat)

    @cached_property
    def rehearsals(self) -> list[Rehearsal]:
        return list(rehearsals.rehearsals_of(self.seat))

    @cached_property
    def rehearsals_left(self) -> int:
        return rehearsals.rehearsals_left(self.seat)

    @cached_property
    def debriefs(self) -> list[tuple[Night, Debrief]]:
        """Newest first."""
        debriefs = debriefs_of(self.seat, self._chronicle.nights)
        return [(n, debriefs[n.number]) for n in self._chronicle.nights if n.number in debriefs]

    @cached_property
    def debriefed(self) -> list[Night]:
        """Newest first, the nights that have a debrief."""
        return debriefed_nights(self.seat, self._chronicle.nights)

    def latest_debriefs(self, most: int | None, after: int) -> list[tuple[Night, Debrief | None]]:
        """Newest first. Debriefs are worked out only for the nights later than `after`."""
        nights = self.debriefed[:most]
        # Read each following night too: its first window records what was cut of the last messages.
        wanted = [n.number for n in nights if n.number > after]
        read = [n for n in self._chronicle.nights if {n.number, n.number - 1} & set(wanted)]
        debriefs = debriefs_of(self.seat, read)
        return [(night, debriefs.get(night.number)) for night in nights]

    @cached_property
    def leads_with_debrief(self) -> bool:
        """Whether the last night that the agent played in has dawned."""
        nights = self._chronicle.nights
        if not nights or nights[0].over:
            return bool(nights)
        return self.seat.out and not self.seat.frozen_orders.filter(night=nights[0].number).exists()

    @property
    def is_busy(self) -> bool:
        """Whether the agent has work in hand, which can change the page at any moment."""
        if self._is_night:
            return False
        is_rehearsing = any(not rehearsal.done_at for rehearsal in self.rehearsals)
        if is_rehearsing or self.seat.temperament:
            return is_rehearsing
        has_unread = False in self._messages_by_folded
        return bool(has_unread or self.pending or self.is_planning)

    @cached_property
    def _messages_by_folded(self) -> dict[bool, int]:
        """How many the agent has read, and how many not."""
        return dict(
            self.seat.messages.values_list("folded").annotate(Count("pk")).order_by("folded")
        )

    def facts(self) -> tuple[object, ...]:
        """For the page's stamp: the coach's private state that can change while it is open."""
        sharing = (self.seat.pk, self.seat.shares_thoughts, self.seat.shares_coaching)
        if self._is_night:
            return sharing
        return (
            self._messages_by_folded,
            list(self.seat.orders.values_list("state").annotate(Count("pk")).order_by("state")),
            [(order.pk, order.text, order.pinned) for order in self.orders.standing],
            self.pending and (self.pending.pk, bool(self.pending.failures)),
            self.seat.temperament or (self.plan.text, self.plan.set_aside, self.is_planning),
            (self.seat.temperament, self.seat.red_lines, self.seat.ready_for),
            sharing,
            (self.seat.persona, self.seat.notes, self.seat.saved_agent_id),
            [(rehearsal.pk, rehearsal.done_at) for rehearsal in self.rehearsals],
        )


def corner_of(seat: Seat) -> Corner:
    table = seat.tournament
    return Corner(seat, Chronicle(Viewpoint.of_coach(table, seat), list(table.seats.all())))


def own_corner(coach: User, table_id: int) -> Corner:
    return corner_of(access_own_seat(coach, table_id))
