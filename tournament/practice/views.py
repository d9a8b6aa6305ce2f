"""The pages for sparring, and for opening a practice table."""

from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournament.practice import practice_tables
from tournament.practice import sparring as service
from tournament.practice.forms import AgentSparringForm, PracticeForm, SeatSparringForm
from tournament.practice.reports import Report
from tournament.saved_agents.access import access_agent, agents_of
from tournament.tables.access import access_game, access_own_seat
from tournament.watching.live import unchanged
from tournament.web.shortcuts import SignedInRequest, number_in, posted


@never_cache
@login_required
def practise(request: SignedInRequest) -> HttpResponse:
    coach = request.user
    form = PracticeForm(list(agents_of(coach)), posted(request), initial=request.GET.dict())
    if form.submit(partial(practice_tables.open_practice_table, coach)):
        return redirect(form.outcome)
    context = {"form": form, "closed": practice_tables.why_no_table(coach)}
    return render(request, "practice/practise.html", context)


@never_cache
@login_required
def spar_agent(request: SignedInRequest, agent_id: int, game: str) -> HttpResponse:
    agent, chosen = access_agent(request.user, agent_id), access_game(game)
    form = AgentSparringForm(agent, posted(request), initial=request.GET.dict())
    if form.submit(partial(service.spar_agent, request.user, agent_id, game=chosen.name)):
        return redirect(form.outcome)
    return _form_page(request, form=form, subject=agent, game=chosen)


@never_cache
@login_required
def spar_seat(request: SignedInRequest, table_id: int) -> HttpResponse:
    seat = access_own_seat(request.user, table_id)
    form = SeatSparringForm(seat, posted(request))
    if form.submit(partial(service.spar_seat, request.user, table_id)):
        return redirect(form.outcome)
    return _form_page(request, form=form, subject=seat, game=seat.tournament.game)


@require_safe
@never_cache
@login_required
def sparring(request: SignedInRequest, sparring_id: int) -> HttpResponse:
    own = service.access_sparring(request.user, sparring_id)
    ahead = 0 if own.done_at else service.waiting_before(own)
    stamp = f"{own.played}-{ahead}-{bool(own.done_at)}"
    context = {
        "sparring": own,
        "report": Report(own),
        "ahead": ahead,
        "stamp": stamp,
        "is_working": not own.done_at,
    }
    return unchanged(request, stamp) or render(request, "practice/sparring.html", context)


@require_safe
@never_cache
@login_required
def match(request: SignedInRequest, sparring_id: int, number: int) -> HttpResponse:
    report = Report(service.access_sparring(request.user, sparring_id))
    played = report.match(number, number_in(request.GET, "side") or 1)
    return render(request, "practice/match.html", {"report": report, "match": played})


def _form_page(request: SignedInRequest, **context: Any) -> HttpResponse:
    coach = request.user
    context |= {
        "closed": service.why_no_sparring(coach),
        "left": service.sparrings_left(coach),
        "matches": service.MATCHES,
        "sparrings": service.sparrings_of(coach)[:10],
    }
    return render(request, "practice/spar.html", context)
