from functools import partial
from typing import Any, Final

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from tournament.access import access_organized_table, require_organizer
from tournament.models import Budget
from tournament.quotes import Quote
from tournament.selectors.spending import mendable_defaults, spending_of
from tournament.services import launching, organizing
from tournament.web.forms.launch import CapForm, LaunchForm
from tournament.web.views.base import SignedInRequest, posted, refusal_shown

CALLS_A_PAGE: Final = 50


@login_required
def launch(request: SignedInRequest) -> HttpResponse:
    """A table on a model is launched only at a quote that its organizer has been shown."""
    require_organizer(request.user)
    form, quote = LaunchForm(posted(request)), None

    def quote_or_launch(**fields: Any) -> object:
        nonlocal quote
        plan = launching.Plan(**fields)
        quote = launching.quote(plan)
        if quote and ("requote" in request.POST or request.POST.get("quoted") != _figures(quote)):
            return None
        return launching.launch(request.user, plan)

    if form.submit(quote_or_launch) and form.outcome:
        return redirect(form.outcome)
    if not form.is_bound and settings.PROVIDER:
        quote = launching.quote(launching.Plan(name="", model=settings.PROVIDER.model))
    context = {"form": form, "quote": quote, "quoted": quote and _figures(quote)}
    return render(request, "launch.html", context | {"provider": settings.PROVIDER})


def _figures(quote: Quote) -> str:
    return f"{quote.expected}-{quote.worst}-{quote.cap}"


@login_required
def spending(request: SignedInRequest, table_id: int) -> HttpResponse:
    table = access_organized_table(request.user, table_id)
    budget = get_object_or_404(Budget, tournament=table)
    form = CapForm(posted(request))
    if form.submit(partial(organizing.raise_cap, request.user, table_id)):
        return redirect("spending", table_id)
    total, seats = spending_of(budget)
    calls = budget.calls.select_related("seat").defer("seat__memory").order_by("-id")
    context = {
        "table": table,
        "budget": budget,
        "total": total,
        "seats": seats,
        "calls": Paginator(calls, CALLS_A_PAGE).get_page(request.GET.get("page")),
        "defaults": mendable_defaults(table),
        "form": form,
    }
    return render(request, "spending.html", context)


@require_POST
@login_required
def start(request: SignedInRequest, table_id: int) -> HttpResponse:
    with refusal_shown(request):
        organizing.start_now(request.user, table_id)
    return redirect("table", table_id)


@login_required
def cancel(request: SignedInRequest, table_id: int) -> HttpResponse:
    table = access_organized_table(request.user, table_id)
    if request.method != "POST":
        return render(request, "cancel.html", {"table": table})
    with refusal_shown(request):
        organizing.cancel(request.user, table_id)
    return redirect(table)
