"""Deciding when to email an organizer. Always under the table's lock."""

from datetime import timedelta
from typing import Final

from django.db.models import Q
from django.utils import timezone

from arena.chain import digest_of
from tournament.models import Budget, Mail, Tournament
from tournament.services import queue

# A table that keeps pausing for one cause is reported no more often than this.
BETWEEN_ALERTS: Final = timedelta(hours=12)


def alert_to_pause(table: Tournament) -> None:
    alert = {"tournament": table, "occasion": Mail.Occasion.PAUSED, "cause": _pause_cause(table)}
    is_recent = Q(done_at=None) | Q(done_at__gt=timezone.now() - BETWEEN_ALERTS)
    if not Mail.objects.filter(is_recent, **alert).exists():
        queue.start(Mail(**alert))


def drop_if_resumed(table: Tournament, alert: Mail) -> bool:
    """An alert that is too late to send leaves no trace, so the next pause gets its own."""
    if table.paused_at and _pause_cause(table) == alert.cause:
        return False
    alert.delete()
    return True


def alert_to_debts(table: Tournament) -> None:
    """One email lists all that is owed, however many refunds a cancellation makes."""
    # The lock keeps a worker from claiming that email before it can see the new debt.
    unsent = table.mails.select_for_update(no_key=True).filter(done_at=None, token=None)
    if not unsent.filter(occasion=Mail.Occasion.DEBTS).first():
        queue.start(Mail(tournament=table, occasion=Mail.Occasion.DEBTS))


def _pause_cause(table: Tournament) -> str:
    """Reaching a cap that has been raised is news again."""
    cap = Budget.objects.filter(tournament=table).values_list("cap", flat=True).first()
    return digest_of(f"{cap} {table.pause_reason}")
