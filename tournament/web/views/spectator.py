"""Pages that need no sign-in."""

from typing import Final

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournament.access import access_table
from tournament.models import Phase
from tournament.selectors.matches import nights_of, record_of
from tournament.selectors.spending import mendable_defaults
from tournament.selectors.tables import listed_tables, overview
from tournament.web.views.base import unchanged

MOST_LISTED: Final = 30


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    shelves = {
        "Taking entries": [Phase.OPEN],
        "Playing now": [Phase.DAY, Phase.NIGHT],
        "Finished": [Phase.FINISHED],
    }
    listed = [
        (title, tables)
        for title, phases in shelves.items()
        if (tables := list(listed_tables().filter(phase__in=phases)[:MOST_LISTED]))
    ]
    return render(request, "front.html", {"shelves": listed})


@require_safe
@never_cache
def table(request: HttpRequest, table_id: int) -> HttpResponse:
    shown = overview(access_table(table_id))
    if response := unchanged(request, shown.stamp()):
        return response
    viewer = request.user.pk
    context = {
        "table": shown.table,
        "overview": shown,
        "stamp": shown.stamp(),
        "nights": nights_of(shown.table, reader=None),
        "own_seat": next(
            (seat for seat in shown.seats if viewer and seat.coach_id == viewer), None
        ),
        "defaults": mendable_defaults(shown.table) if shown.table.organizer_id == viewer else [],
    }
    return render(request, "table/page.html", context)


@require_safe
def record(request: HttpRequest, table_id: int) -> HttpResponse:
    table = access_table(table_id)
    if table.phase != Phase.FINISHED:
        raise Http404
    response = HttpResponse(record_of(table).model_dump_json(), "application/json")
    name = f"nightpact-{table.pk}.json"
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response
