"""Emails to coaches: at dawn, and before dusk."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Final

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.signing import Signer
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
UNSUBSCRIBE_SALT: Final = "unsubscribe"


def announce_dawn(seats: Iterable[Seat], night: int) -> None:
    for seat in seats:
        queue.start(Mail(seat=seat, occasion=Mail.Occasion.DAWN, night=night))


def announce_removal(seat: Seat) -> None:
    queue.start(Mail(seat=seat, occasion=Mail.Occasion.REMOVED, night=0))


def plan_reminders(table: Tournament) -> None:
    for seat in table.seats.filter(coach__isnull=False, out=False).defer("memory"):
        reminder = Mail(seat=seat, occasion=Mail.Occasion.DUSK, night=table.night)
        queue.start(reminder, at=_time_to_remind(table))


def post(mail_id: int) -> None:
    with leases.claim(
        Mail.objects.select_related("seat__tournament", "seat__coach"), mail_id
    ) as mail:
        if mail:
            with outages.retried(mail):
                _post(mail)


def _post(mail: Mail) -> None:
    seat, table, now = mail.seat, mail.seat.tournament, timezone.now()
    assert seat.coach
    wanted = seat.coach.wants_mail and seat.coach.email and mail.failures < MOST_FAILURES
    if mail.occasion == Mail.Occasion.DUSK:
        today = (table.phase, table.night) == (Phase.DAY, mail.night)
        if today and (table.paused_at or now < _time_to_remind(table)):
            # Dusk has moved.
            later = max(_time_to_remind(table), now + timedelta(minutes=1))
            leases.release(mail, held_until=later, send_at=later, sends=0)
            return
        wanted = wanted and today and seat.ready_for != mail.night
    if wanted:
        _letter(mail, seat.coach).send()
    leases.release(mail, done_at=now)


def _letter(mail: Mail, coach: User) -> EmailMessage:
    seat, table = mail.seat, mail.seat.tournament
    token = Signer(salt=UNSUBSCRIBE_SALT, sep=".").sign(str(coach.pk))
    unsubscribe = settings.SITE_URL + reverse("unsubscribe", args=[token])
    context = {"seat": seat, "table": table, "site": settings.SITE_URL, "unsubscribe": unsubscribe}
    if mail.occasion == Mail.Occasion.DAWN:
        nights = Chronicle(table, list(table.seats.defer("memory")), reader=seat).nights
        context["debrief"] = debriefs_of(seat, nights)[mail.night]
        subject = f"Dawn {mail.night} for {seat.name} at {table.name}"
    elif mail.occasion == Mail.Occasion.REMOVED:
        subject = f"You have been removed from {table.name}"
    else:
        subject = f"Dusk is near for {seat.name} at {table.name}"
    with timezone.override(find_zone(coach.time_zone)):
        body = render_to_string(f"mail/{mail.occasion}.txt", context)
    return EmailMessage(
        subject, body, to=[coach.email], headers={"List-Unsubscribe": f"<{unsubscribe}>"}
    )


def _time_to_remind(table: Tournament) -> datetime:
    assert table.deadline
    return table.deadline - min(LONGEST_NOTICE, table.day_length / 4)
