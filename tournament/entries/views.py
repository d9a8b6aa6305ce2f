"""Taking a seat, paying for it and giving it up; and the processors' webhooks."""

from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from tournament.accounts import preferences
from tournament.accounts.permissions import has_verified_email
from tournament.accounts.sign_in import return_here_once_verified
from tournament.clubs.access import is_banned
from tournament.coaching.versions import as_seen
from tournament.entries import entering
from tournament.entries.checkout import apply_news, open_checkout
from tournament.entries.forms import EntryForm, SavedEntryForm
from tournament.money.balances import wallet_balance
from tournament.payments import Forged
from tournament.payments.methods import processor_named
from tournament.saved_agents.access import agents_with_latest
from tournament.saved_agents.editing import MOST_AGENTS
from tournament.tables.access import access_tournament
from tournament.tables.models import Phase, Seat, Tournament
from tournament.tables.organizers import why_no_more_cash
from tournament.tables.overview import entered_seats, live_seat_in_series, overview, was_removed
from tournament.web.shortcuts import SignedInRequest, posted, refusal_shown, sent_version


@login_required
def enter(request: SignedInRequest, table_id: int) -> HttpResponse:
    table = access_tournament(table_id)
    if was_removed(request.user, table_id):
        return redirect("seat", table_id)
    agents = agents_with_latest(request.user)
    form = (
        SavedEntryForm(request.POST)
        if "agent" in request.POST
        else EntryForm(table, posted(request), can_keep=len(agents) < MOST_AGENTS)
    )
    invitation = request.GET.get("invitation", "")

    def screen_and_enter(**fields: Any) -> None:
        fields |= {"invitation": invitation, "wait": "wait" in request.POST}
        entering.screen(request.user, table_id, **fields)
        entering.enter(request.user, table_id, **fields)

    is_in = form.submit(screen_and_enter)
    if seat := entered_seats(table).filter(coach=request.user).first():
        preferences.learn_time_zone(request.user, request.POST.get("browser_zone", ""))
        if is_in and seat.state == Seat.State.HELD:
            return checkout(request, table_id)
        return redirect(seat)
    shown = overview(table)
    entered = shown.entries + len(shown.held) + len(shown.waiting)
    is_full = table.phase == Phase.OPEN and shown.is_full
    context = {
        "table": table,
        "overview": shown,
        "can_wait": is_full and entering.has_room_to_wait(table, entered),
        "is_banned": is_banned(request.user, table.club_id),
        "closed_because": why_no_more_cash(table),
        "form": form,
        "agents": [(agent, agent.latest.playbook(table.game_name)) for agent in agents],
        "invited": entering.is_invited(request.user, table, invitation),
        "unverified": table.is_real_money and not has_verified_email(request.user),
        "other_seat": live_seat_in_series(request.user, table),
        "sequel": Tournament.objects.filter(follows=table).first(),
        "balance": wallet_balance(request.user),
    }
    if context["unverified"]:
        return_here_once_verified(request)
    return render(request, "entries/enter.html", context)


@require_POST
@login_required
def checkout(request: SignedInRequest, table_id: int) -> HttpResponse:
    """Leads to a page with a link, as the security policy lets no form end up at another site."""
    with refusal_shown(request):
        open_checkout(request.user, table_id)
    return redirect("seat", table_id)


@login_required
def withdraw(request: SignedInRequest, table_id: int) -> HttpResponse:
    if request.method == "POST":
        with refusal_shown(request):
            as_seen(entering.withdraw)(request.user, table_id, **sent_version(request.POST))
        return redirect("seat", table_id)
    table = access_tournament(table_id)
    seat = get_object_or_404(entered_seats(table), coach=request.user)
    return render(request, "entries/withdraw.html", {"table": table, "seat": seat})


@csrf_exempt
@require_POST
def webhook(request: HttpRequest, method: str) -> HttpResponse:
    if (processor := processor_named(method)) is None:
        raise Http404
    try:
        news = processor.read_webhook(request.body, request.headers)
    except Forged:
        return HttpResponse("The signature is wrong.\n", "text/plain", HTTPStatus.BAD_REQUEST)
    if news:
        apply_news(method, news)
    return HttpResponse("ok\n", "text/plain")
