"""What an organizer does to a table once it is launched."""

from django.contrib.auth.models import Permission

from tournament.access import access_organized_table
from tournament.errors import Refusal
from tournament.models import Budget, Phase, Tournament, User
from tournament.money import fine_dollars
from tournament.quotes import HIGHEST_CAP
from tournament.services import outages, phases
from tournament.services.locking import locked_table


def start_now(organizer: User, table_id: int) -> None:
    with locked_table(access_organized_table(organizer, table_id).pk) as table:
        if table.phase != Phase.OPEN:
            raise Refusal("This tournament is no longer waiting to start.")
        if table.house == Tournament.House.NONE and table.seats.count() < table.seat_count:
            raise Refusal("Some seats are empty, and this table has no house agents to fill them.")
        phases.start(table)
        phases.advance(table)


def cancel(organizer: User, table_id: int) -> None:
    with locked_table(access_organized_table(organizer, table_id).pk) as table:
        if table.is_over:
            raise Refusal("This tournament is already over.")
        phases.cancel(table, "The organizer cancelled it.")


def raise_cap(organizer: User, table_id: int, cap: int) -> None:
    """Every seat's shares grow alike. They never shrink: a coach has been promised theirs."""
    with locked_table(access_organized_table(organizer, table_id).pk) as table:
        budget = Budget.objects.filter(tournament=table).first()
        if table.is_over or budget is None or not budget.cap:
            raise Refusal("This table has nothing more to pay for.")
        if not budget.cap < cap <= HIGHEST_CAP:
            limits = f"above {fine_dollars(budget.cap)}, and at most {fine_dollars(HIGHEST_CAP)}"
            raise Refusal(f"The new cap must be {limits}.", field="cap")
        budget.night_share = budget.night_share * cap // budget.cap
        budget.chat_share = budget.chat_share * cap // budget.cap
        budget.rehearsal_share = budget.rehearsal_share * cap // budget.cap
        budget.cap = cap
        budget.save()
        outages.retry_now(table)


def set_organizer(user: User, *, allowed: bool) -> None:
    permission = Permission.objects.get(content_type__app_label="tournament", codename="organize")
    if allowed:
        user.user_permissions.add(permission)
    else:
        user.user_permissions.remove(permission)
