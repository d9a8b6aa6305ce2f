"""Emails: at dawn, before dusk, about a seat or its money, and to a table's organizer."""

import logging
from contextlib import closing, suppress
from datetime import datetime, timedelta
from functools import cache
from smtplib import SMTPRecipientsRefused
from typing import Final

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.signing import Signer
from django.db import connection
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from arena.debrief import Finding
from arena.game import Terms
from tournament.accounts.models import User
from tournament.coaching.frozen_orders import frozen_at
from tournament.common import logs
from tournament.common.time_zones import find_zone
from tournament.jobs import leases, queue
from tournament.money.balances import payouts_at
from tournament.money.models import Payout
from tournament.notices.models import Mail
from tournament.notices.posts import who_won
from tournament.outages import pauses, retries
from tournament.outages.downtime import down_for
from tournament.tables.locking import LockedTable, locked_table
from tournament.tables.models import Phase, Seat, Tournament
from tournament.tables.organizers import (
    has_lost_its_launcher,
    how_to_pay_for,
    in_charge_of,
    may_be_followed,
)
from tournament.tables.visibility import Viewpoint
from tournament.web.routes import absolute

LONGEST_NOTICE: Final = timedelta(hours=1)
# About an hour of trying. Later than that, the news is stale.
MOST_FAILURES: Final = 120
# SMTP's final answers about an address. To keep trying one gets a sender blocked.
NO_SUCH_MAILBOX: Final = (550, 551, 553)
UNSUBSCRIBE_SALT: Final = "unsubscribe"

# Prefetched, so that a table's emails share one copy of it.
_MAILS: Final = (
    Mail.objects.select_related("seat__coach")
    .prefetch_related("tournament", "seat__tournament")
    .order_by("pk")
)

logger = logging.getLogger(__name__)

Occasion = Mail.Occasion
SUBJECTS: Final = {
    Occasion.DAWN: "Dawn {night} for {agent} at {table}",
    Occasion.DUSK: "Dusk is near for {agent} at {table}",
    Occasion.STARTED: "{table} has started",
    Occasion.RESULT: "{table} has been won",
    Occasion.NEWS: "An announcement from {table.club}",
    Occasion.PROMOTED: "A seat has come free for you at {table}",
    Occasion.MISSED: "You have no seat at {table}",
    Occasion.BARRED: "{agent} has been disqualified from {table}",
    Occasion.REMOVED: "You have been removed from {table}",
    Occasion.SEATED: "Your seat at {table} is paid for",
    Occasion.CANCELLED: "{table} has been cancelled",
    Occasion.LAPSED: "Your seat at {table} is no longer held",
    Occasion.REVERSED: "The record of your payment at {table} has been reversed",
    Occasion.OWED: "Your {payout.reason} from {table}",
    Occasion.UNREFUNDED: "A refund at {table} has failed",
    Occasion.PAUSED: "{table} is paused",
    Occasion.SERIES_END: "No table has opened after {table}",
    Occasion.DEBTS: "You have money to pay out at {table}",
}
# The rest are about real money or an organizer's duty, and go to someone who has turned emails off.
OPTIONAL: Final = (
    Occasion.STARTED,
    Occasion.DAWN,
    Occasion.DUSK,
    Occasion.RESULT,
    Occasion.NEWS,
    Occasion.MISSED,
    Occasion.REMOVED,
    Occasion.CANCELLED,
)


class _Batch:
    """What the emails of one task share: what has been read, and a connection to the server."""

    def __init__(self) -> None:
        self.dawn_at, self.result_of = cache(_Dawn), cache(who_won)
        self._backend = get_connection()
        self._unreachable: OSError | None = None

    @cached_property
    def is_site_down(self) -> bool:
        return bool(down_for())

    def send(self, letter: EmailMessage) -> None:
        _give_back_the_database()
        # Fail at once, or each email of the batch would wait out the timeout in turn.
        if self._unreachable:
            raise self._unreachable
        try:
            self._backend.open()
        except OSError as error:
            self._unreachable = error
            raise
        try:
            self._backend.send_messages([letter])
        except Exception:
            # The server may have hung up, so the next email starts afresh.
            self.close()
            raise

    def close(self) -> None:
        _give_back_the_database()
        # Emails that the server has accepted are sent, even if closing fails.
        with suppress(OSError):
            self._backend.close()


def announce_start(table: LockedTable) -> None:
    _queue(table, table.seats.coached(), Occasion.STARTED, timezone.now())


def announce_dawn(table: LockedTable) -> None:
    """Queue an email to each coach whose agent played the night."""
    seats = table.seats.filter(frozen_orders__night=table.night, disqualified="")
    _queue(table, seats, Occasion.DAWN, timezone.now(), night=table.night)


def announce_result(table: LockedTable) -> None:
    """To those whom the last dawn's email doesn't tell. A heat leaves it to its cup."""
    if not table.cup_id:
        seats = table.seats.filter(coach__isnull=False).exclude(frozen_orders__night=table.night)
        _queue(table, seats, Occasion.RESULT, timezone.now())


def plan_reminders(table: LockedTable) -> None:
    _queue(table, table.seats.coached(), Occasion.DUSK, _time_to_remind(table), night=table.night)


def drop_reminders(table: LockedTable) -> None:
    """At an early dusk, drop the unsent reminders, so that they don't delay other emails."""
    reminders = Mail.objects.filter(seat__tournament=table, occasion=Occasion.DUSK)
    leases.drop(reminders.filter(token=None, held_until__gt=timezone.now()))


def send_emails(*mail_ids: int) -> None:
    """Each is marked as sent before the next leaves, so a crash doubles one at most."""
    with leases.claim_all(_MAILS, mail_ids) as mails, closing(_Batch()) as batch:
        for mail in mails:
            with logs.about(**mail.whereabouts), retries.retried(mail):
                if not _deliver(mail, batch):
                    return


class _Dawn:
    """What the emails of one table's dawn share."""

    def __init__(self, table: Tournament, night: int) -> None:
        self.seats = list(table.seats.only("tournament", "name", "place"))
        self._terms = Terms(table.game, tuple(seat.name for seat in self.seats), table.game_options)
        self._frozen = frozen_at(table, night)
        self._table, self._night = table, night

    def findings_of(self, seat: Seat) -> list[Finding]:
        """Uses only what the seat's agent knew, even after the end has unsealed all secrets."""
        known = Viewpoint.of_agent(self._table, seat).events_through(self._night)
        lines = self._frozen[seat.name].coaching.red_lines
        return self._terms.game.debrief(self._terms, seat.name, known, lines)


def _queue(
    table: LockedTable, seats: QuerySet[Seat], occasion: Occasion, at: datetime, night: int = 0
) -> None:
    if not table.is_practice:
        ids = seats.values_list("pk", flat=True)
        queue.start(*(Mail(seat_id=pk, occasion=occasion, night=night) for pk in ids), at=at)


def _give_back_the_database() -> None:
    """Before talking to the mail server: a slow one must not hold the nights' connections."""
    if not connection.in_atomic_block:
        connection.close()


def _deliver(mail: Mail, batch: _Batch) -> bool:
    """False if the lease was lost: then another worker may be sending the rest too."""
    table, now = mail.table, timezone.now()
    reader = _reader_of(mail)
    if mail.occasion == Occasion.PAUSED:
        with locked_table(table.pk) as locked:
            mail.tournament = locked
            if pauses.drop_if_resumed(locked, mail):
                return True
    if mail.occasion in (Occasion.DAWN, Occasion.DUSK) and batch.is_site_down:
        # It would name a dusk that is about to move, and link to a site that is down.
        return leases.put_off(mail, now + timedelta(minutes=1))
    wanted = (reader.wants_mail or mail.occasion not in OPTIONAL) and _is_still_true(mail)
    if mail.occasion == Occasion.DUSK:
        today = (table.phase, table.night) == (Phase.DAY, mail.night)
        if today and (table.paused_at or now < _time_to_remind(table)):
            # Dusk has moved.
            return leases.put_off(mail, max(_time_to_remind(table), now + timedelta(minutes=1)))
        wanted = wanted and today and mail.its_seat.ready_for != mail.night
    if wanted and reader.email and mail.failures < MOST_FAILURES:
        _send(mail, _letter(mail, reader, batch), batch)
    return leases.release(mail, done_at=now)


def _reader_of(mail: Mail) -> User:
    match mail.occasion:
        case Occasion.DEBTS | Occasion.UNREFUNDED:
            # They owe it, whoever runs the table now.
            return mail.table.organizer
        case Occasion.PAUSED | Occasion.SERIES_END:
            return in_charge_of(mail.table)
    assert mail.its_seat.coach
    return mail.its_seat.coach


def _is_still_true(mail: Mail) -> bool:
    """Things may have changed while the email waited."""
    match mail.occasion:
        case Occasion.STARTED:
            return not mail.table.is_over
        case Occasion.PROMOTED:
            return mail.its_seat.state in Seat.TAKEN
        case Occasion.DAWN | Occasion.DUSK:
            return not mail.its_seat.disqualified
        case Occasion.SEATED:
            seat = mail.its_seat
            return seat.state == Seat.State.SEATED and bool(seat.payment.paid_at)
        case Occasion.REVERSED:
            return not mail.its_seat.payment.paid_at
        case Occasion.OWED:
            return hasattr(mail.seat, "payout")
        case Occasion.DEBTS:
            return mail.table.payouts.filter(state__in=Payout.FOR_THE_ORGANIZER).exists()
    return True


def _send(mail: Mail, letter: EmailMessage, batch: _Batch) -> None:
    try:
        batch.send(letter)
    except SMTPRecipientsRefused as refusal:
        ((code, _),) = refusal.recipients.values()
        if code not in NO_SUCH_MAILBOX:
            raise
        logger.warning("%s is dropped: the mail server refused its address with %s.", mail, code)


def _letter(mail: Mail, reader: User, batch: _Batch) -> EmailMessage:
    seat, table = mail.seat, mail.table
    token = Signer(salt=UNSUBSCRIBE_SALT, sep=".").sign(str(reader.pk))
    unsubscribe = absolute(reverse("unsubscribe", args=[token]))
    context: dict[str, object] = {"seat": seat, "table": table}
    context |= {"site": settings.SITE_URL, "unsubscribe": unsubscribe}
    if mail.occasion == Occasion.DAWN:
        seat, dawn = mail.its_seat, batch.dawn_at(table, mail.night)
        context["findings"] = dawn.findings_of(seat)
        if seat.place and mail.night == table.night:
            context["result"] = batch.result_of(table)
            context["sharing"] = sum(other.place == seat.place for other in dawn.seats)
    elif mail.occasion == Occasion.RESULT:
        context["result"] = batch.result_of(table)
    elif mail.occasion == Occasion.NEWS:
        context["announcement"] = mail.announcement
    elif mail.occasion in (Occasion.PROMOTED, Occasion.REVERSED):
        context["how_to_pay"] = how_to_pay_for(mail.its_seat)
    elif mail.occasion == Occasion.SERIES_END:
        context["launcher_has_left"] = not may_be_followed(table)
    elif mail.occasion == Occasion.DEBTS:
        context["debts"] = payouts_at(table).filter(state__in=Payout.FOR_THE_ORGANIZER)
    if mail.occasion in (Occasion.DEBTS, Occasion.UNREFUNDED) and has_lost_its_launcher(table):
        context["recorder"] = in_charge_of(table)
    payout = mail.its_seat.payout if mail.occasion == Occasion.OWED else None
    subject = SUBJECTS[Occasion(mail.occasion)].format(
        night=mail.night, agent=seat, table=table, payout=payout
    )
    with timezone.override(find_zone(reader.time_zone)):
        body = render_to_string(f"notices/{mail.occasion}.txt", context)
    return EmailMessage(subject, body, to=[reader.email], headers=_headers(mail, unsubscribe))


def _headers(mail: Mail, unsubscribe: str) -> dict[str, str]:
    # Mark it as automatic, so that it gets no out-of-office reply.
    headers = {"Auto-Submitted": "auto-generated"}
    if mail.occasion in OPTIONAL:
        headers["List-Unsubscribe"] = f"<{unsubscribe}>"
        # RFC 8058 allows one click only over HTTPS.
        if unsubscribe.startswith("https://"):
            headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return headers


def _time_to_remind(table: Tournament) -> datetime:
    assert table.deadline
    return table.deadline - min(LONGEST_NOTICE, table.day_length / 4)
