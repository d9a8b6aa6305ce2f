"""A club's news, in public facts alone. Posting is a job, so it never holds up a table."""

import logging
from datetime import timedelta
from typing import Final

from django.db import connection
from django.utils import timezone

from arena.text import listed, shortened
from nightpact.formats.dollars import dollars
from tournament.clubs.models import Hook
from tournament.jobs import leases, queue
from tournament.notices import hooks
from tournament.notices.models import Post
from tournament.outages import retries
from tournament.tables.locking import LockedTable
from tournament.tables.models import Phase, Tournament
from tournament.tables.visibility import Viewpoint
from tournament.watching.chronicle import Chronicle
from tournament.web.routes import absolute

# The waits double, so this is a little over an hour of trying.
MOST_TRIES: Final = 10
FIRST_WAIT_SECONDS: Final = 8
# Discord takes 2,000 characters, and escaping can double a text.
LONGEST_TEXT: Final = 800
MOST_WINNERS_NAMED: Final = 10

_POSTS: Final = Post.objects.select_related("hook", "tournament")

logger = logging.getLogger(__name__)

Occasion = Post.Occasion


def announce(table: LockedTable, occasion: Occasion) -> None:
    """Of a cup's heats, only the final's dawns are news: there may be a hundred others."""
    if table.club_id is None or (
        table.cup_id and not (occasion == Occasion.DAWN and _is_final(table))
    ):
        return
    news = (
        Post(hook=hook, tournament=table, occasion=occasion, night=table.night)
        for hook in Hook.objects.filter(club=table.club_id)
    )
    queue.start(*news)


def send_post(post_id: int) -> None:
    with leases.claim(_POSTS, post_id) as post:
        if post:
            with retries.retried(post):
                _deliver(post)


def who_won(table: Tournament) -> str:
    """A sentence about a finished table or cup."""
    winners = table.seats.filter(place=1).prefetch_related("heat_seats")
    names = [
        "an agent whose name is hidden"
        if any(one.name_hidden for one in (seat, *seat.heat_seats.all()))
        else seat.name
        for seat in winners
    ]
    named = listed(names) if len(names) <= MOST_WINNERS_NAMED else f"{len(names)} agents"
    cents = sum(seat.prize_cents for seat in winners)
    prize = f", for {dollars(cents)} in {table.get_currency_display()}" if cents else ""
    return f"{table.name} was won by {named}{prize}."


def _deliver(post: Post) -> None:
    table, now, failure = post.tournament, timezone.now(), None
    if post.hook.url and (text := _text_of(post)):
        address = absolute(table.get_absolute_url())
        news = hooks.News(
            f"post_{post.pk}", post.occasion, table.pk, shortened(text, LONGEST_TEXT), address
        )
        # Give the database connection back before the slow call.
        connection.close()
        failure = hooks.send(post.hook, news)
        Hook.objects.filter(pk=post.hook_id).update(trouble=failure.trouble if failure else "")
    if failure and failure.wait is not None and post.failures + 1 < MOST_TRIES:
        again = now + timedelta(seconds=max(failure.wait, FIRST_WAIT_SECONDS * 2**post.failures))
        leases.put_off(post, again, failures=post.failures + 1)
        return
    if failure:
        logger.warning("%s is dropped. %s", post, failure.trouble)
    leases.release(post, done_at=now)


def _text_of(post: Post) -> str:
    """Empty if it is no longer news."""
    table = post.tournament
    if post.occasion == Occasion.OPENED:
        price = f"{dollars(table.price_cents)} in {table.get_currency_display()}"
        told = f"Entries are open for {table.name}: {table.game_title}, at {price}."
        return told if table.phase == Phase.OPEN else ""
    if post.occasion == Occasion.WON:
        return who_won(table)
    if table.is_cup:
        return f"The draw is made for {table.name}, with {table.seat_count:,} entries."
    seats = list(table.seats.all())
    viewpoint = Viewpoint.public(table, seats).sealed()
    if post.occasion == Occasion.DRAWN:
        return (
            f"{table.name} has started, with {listed(viewpoint.name(one.name) for one in seats)}."
        )
    night = next(one for one in Chronicle(viewpoint, seats).nights if one.number == post.night)
    headlines = (f" {finding.topic}: {finding.lines[0]}" for finding in night.recap)
    return f"Dawn {post.night} at {table.name}.{next(headlines, '')}"


def _is_final(heat: Tournament) -> bool:
    assert heat.cup
    return heat.heat_number == len(heat.cup.draw.heats)
