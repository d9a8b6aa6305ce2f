"""Emails: at dawn, before dusk, and about a seat or its money."""

import logging
from datetime import datetime, timedelta
from smtplib import SMTPRecipientsRefused
from typing import Final

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.signing import Signer
from django.db import connection
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from tournament.models import Mail, Phase, Seat, Tournament, User
from tournament.selectors.chronicles import Chronicle
from tournament.selectors.debriefs import debriefs_of
from tournament.services import leases, outages, queue
from tournament.time_zones import find_zone

LONGEST_NOTICE: Final = timedelta(hours=1)
# About an hour of trying. Later than that, the news is stale.
MOST_FAILURES: Final = 120
# SMTP's final answers about an address. To keep trying one gets a sender blocked.
NO_SUCH_MAILBOX: Final = (550, 551, 553)
UNSUBSCRIBE_SALT: Final = "unsubscribe"

Occasion = Mail.Occasion
SUBJECTS: Final = {
    Occasion.DAWN: "Dawn {night} for {agent} at {table}",
    Occasion.DUSK: "Dusk is near for {agent} at {table}",
    Occasion.REMOVED: "You have been removed from {table}",
    Occasion.SEATED: "Your seat at {table} is paid for",
    Occasion.OWED: "Money is on its way to you from {table}",
    Occasion.UNREFUNDED: "A refund at {table} has failed",
}
# Sent even to someone who has turned emails off.
ABOUT_REAL_MONEY: Final = (Occasion.SEATED, Occasion.OWED, Occasion.UNREFUNDED)

_MAILS: Final = Mail.objects.select_related("seat__tournament", "seat__coach").defer("seat__memory")

logger = logging.getLogger(__name__)


def announce_dawn(table: Tournament) -> None:
    """To each coach whose agent played the night."""
    seats = table.seats.filter(frozen_orders__night=table.night).only("tournament")
    news = (Mail(seat=seat, occasion=Occasion.DAWN, night=table.night) for seat in seats)
    queue.start(*news, at=timezone.now())


def announce(seat: Seat, occasion: Mail.Occasion) -> None:
    """Something that happens to a seat only once."""
    queue.start(Mail(seat=seat, occasion=occasion, night=0))


def plan_reminders(table: Tournament) -> None:
    seats = table.seats.filter(coach__isnull=False, out=False).only("tournament")
    reminders = (Mail(seat=seat, occasion=Occasion.DUSK, night=table.night) for seat in seats)
    queue.start(*reminders, at=_time_to_remind(table))


def post(mail_id: int) -> None:
    with leases.claim(_MAILS, mail_id) as mail:
        if mail:
            with outages.retried(mail):
                _post(mail)


def _post(mail: Mail) -> None:
    seat, table, now = mail.seat, mail.seat.tournament, timezone.now()
    reader = table.organizer if mail.occasion == Occasion.UNREFUNDED else seat.coach
    assert reader
    wanted = reader.wants_mail or mail.occasion in ABOUT_REAL_MONEY
    if mail.occasion == Occasion.DUSK:
        today = (table.phase, table.night) == (Phase.DAY, mail.night)
        if today and (table.paused_at or now < _time_to_remind(table)):
            # Dusk has moved.
            later = max(_time_to_remind(table), now + timedelta(minutes=1))
            leases.release(mail, held_until=later, send_at=later, sends=0)
            return
        wanted = wanted and today and seat.ready_for != mail.night
    if wanted and reader.email and mail.failures < MOST_FAILURES:
        letter = _letter(mail, reader)
        if not connection.in_atomic_block:
            # Or a slow mail server would keep every connection from the night's moves.
            connection.close()
        _send(mail, letter)
    leases.release(mail, done_at=now)


def _send(mail: Mail, letter: EmailMessage) -> None:
    try:
        letter.send()
    except SMTPRecipientsRefused as refusal:
        ((code, _),) = refusal.recipients.values()
        if code not in NO_SUCH_MAILBOX:
            raise
        logger.warning("%s is dropped: the mail server refused its address with %s.", mail, code)


def _letter(mail: Mail, reader: User) -> EmailMessage:
    seat, table = mail.seat, mail.seat.tournament
    token = Signer(salt=UNSUBSCRIBE_SALT, sep=".").sign(str(reader.pk))
    unsubscribe = settings.SITE_URL + reverse("unsubscribe", args=[token])
    context: dict[str, object] = {"seat": seat, "table": table}
    context |= {"site": settings.SITE_URL, "unsubscribe": unsubscribe}
    if mail.occasion == Occasion.DAWN:
        nights = Chronicle(table, list(table.seats.defer("memory")), reader=seat).nights
        context["debrief"] = debriefs_of(seat, nights)[mail.night]
        if seat.place and mail.night == table.night:
            context["sharing"] = table.seats.filter(place=seat.place).count()
    subject = SUBJECTS[Occasion(mail.occasion)].format(
        night=mail.night, agent=seat.name, table=table.name
    )
    with timezone.override(find_zone(reader.time_zone)):
        body = render_to_string(f"mail/{mail.occasion}.txt", context)
    return EmailMessage(subject, body, to=[reader.email], headers=_headers(mail, unsubscribe))


def _headers(mail: Mail, unsubscribe: str) -> dict[str, str]:
    # So that no holiday notice answers it.
    headers = {"Auto-Submitted": "auto-generated"}
    if mail.occasion not in ABOUT_REAL_MONEY:
        headers["List-Unsubscribe"] = f"<{unsubscribe}>"
        # RFC 8058 allows one click only over HTTPS.
        if unsubscribe.startswith("https://"):
            headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return headers


def _time_to_remind(table: Tournament) -> datetime:
    assert table.deadline
    return table.deadline - min(LONGEST_NOTICE, table.day_length / 4)
