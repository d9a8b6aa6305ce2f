"""The page that makes a seat's token."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from tournament.accounts import tokens
from tournament.accounts.views import MADE_ALREADY
from tournament.tables.access import access_tournament
from tournament.tables.overview import entered_seats
from tournament.web.once import has_acted
from tournament.web.routes import absolute
from tournament.web.shortcuts import SignedInRequest, refusal_shown


@never_cache
@login_required
def seat_token(request: SignedInRequest, table_id: int) -> HttpResponse:
    table, secret = access_tournament(table_id), None
    seat = get_object_or_404(entered_seats(table), coach=request.user)
    if request.method == "POST":
        with refusal_shown(request):
            # Shown in this reply, as a redirect would have to store it somewhere.
            secret = tokens.issue_for_seat(request.user, table_id)
            has_acted(request, tell_a_twin=MADE_ALREADY)
    address = absolute(table.get_absolute_url())
    command = f"NIGHTPACT_TOKEN={secret} python3 starter.py {address}"
    context = {"table": table, "seat": seat, "secret": secret, "command": command}
    return render(request, "programs/token.html", context)
