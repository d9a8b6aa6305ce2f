"""A cup's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournament.cups.progress import access_cup
from tournament.watching.live import shared_by_strangers, unchanged


@require_safe
@never_cache
@shared_by_strangers
def cup(request: HttpRequest, cup_id: int) -> HttpResponse:
    progress = access_cup(cup_id)
    stamp = progress.stamp(request.user.pk, progress.cup.sponsored_cents)
    context = {
        "table": progress.cup,
        "overview": progress.overview,
        "progress": progress,
        "own_seat": progress.overview.seat_of(request.user.pk),
        "stamp": stamp,
    }
    return unchanged(request, stamp) or render(request, "cups/cup.html", context)
