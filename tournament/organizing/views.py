"""An organizer's console and books, and their buttons."""

from decimal import Decimal
from functools import partial
from typing import Final

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from arena.text import one_line
from nightpact.formats.spreadsheets import spreadsheet
from tournament.lifecycle import phases
from tournament.money import balances
from tournament.money.models import Payout
from tournament.organizing import bookkeeping, controls, fair_play, moderation
from tournament.organizing.console import defaults_by_seat, failures_of, mishaps_at
from tournament.organizing.forms import CapForm, ExtendForm, ReasonForm, SponsorForm
from tournament.organizing.versions import version_of
from tournament.spending.costs import cap_to_repeat, may_see_spending_by_seat, shown_spending
from tournament.spending.models import Budget
from tournament.tables.access import access_organized_table
from tournament.tables.models import Phase, Seat
from tournament.tables.organizers import has_a_stake
from tournament.tables.overview import overview
from tournament.watching.live import unchanged
from tournament.web.routes import absolute
from tournament.web.shortcuts import SignedInRequest, button, download, posted, sent_version

ROWS_A_PAGE: Final = 30


start = button(controls.start_now, "table", read=sent_version)
pause = button(controls.pause, "console", read=sent_version)
resume = button(controls.resume, "console", read=sent_version)
repeat = button(
    controls.set_repeats,
    "console",
    read=lambda post: sent_version(post) | {"repeats": "on" in post},
)
hide_name = button(moderation.hide_name, "console", "seats", lambda post: {"hidden": "on" in post})
hide_message = button(
    moderation.hide_message,
    "console",
    "messages",
    lambda post: {"digest": post.get("digest", ""), "hidden": "on" in post},
)
_confirm_cancel = button(controls.cancel, "table", read=sent_version)
_confirm_removal = button(controls.remove_entrant, "console", read=sent_version)


@never_cache
@login_required
def console(request: SignedInRequest, table_id: int) -> HttpResponse:
    table = access_organized_table(request.user, table_id)
    form = ExtendForm(posted(request))
    if form.submit(
        partial(controls.extend_day, request.user, table_id, **sent_version(request.POST))
    ):
        return redirect("console", table_id)
    shown, budget = overview(table), Budget.objects.filter(tournament=table).first()
    spent, failures = shown_spending(budget) if budget else None, failures_of(table)
    position = balances.position_of(table)
    unpaid = balances.total(table.payouts.filter(state__in=Payout.FOR_THE_ORGANIZER))
    stamp = shown.stamp(
        version_of(table),
        table.pause_remedy,
        spent and spent.total,
        failures,
        position,
        unpaid,
        table.is_cup and list(table.heats.order_by("pk").values_list("phase", "paused_at")),
    )
    if response := unchanged(request, stamp):
        return response
    defaults, is_staked = defaults_by_seat(table), has_a_stake(table, request.user.pk)
    talk = Paginator(moderation.public_talk(table), ROWS_A_PAGE).get_page(request.GET.get("page"))
    entrance = reverse("enter", args=[table_id], query={"invitation": table.invitation})
    context = {
        "table": table,
        "overview": shown,
        "stamp": stamp,
        "seats": [(seat, defaults[seat.pk]) for seat in shown.seats],
        "movements": balances.movements_of(table),
        "position": position,
        "unpaid": unpaid,
        "has_a_stake": is_staked,
        "can_disqualify": table.phase != Phase.OPEN and not (table.is_over or is_staked),
        "budget": budget,
        "may_repeat": table.phase == Phase.OPEN and controls.may_repeat(request.user, table),
        "cap_to_repeat": budget and table.phase == Phase.OPEN and cap_to_repeat(table),
        "spent": spent,
        "failures": failures,
        "mishaps": mishaps_at(table),
        "talk": talk,
        "spoken": [moderation.spoken_at(table, *said) for said in talk],
        "heats": table.heats.defer("standings").order_by("heat_number"),
        "invitation": absolute(entrance),
        "form": form,
    }
    return render(request, "organizing/console.html", context)


@never_cache
@login_required
def spending(request: SignedInRequest, table_id: int) -> HttpResponse:
    table = access_organized_table(request.user, table_id)
    budget = get_object_or_404(Budget, tournament=table)
    form = CapForm(posted(request))
    if form.submit(partial(controls.raise_cap, request.user, table_id)):
        return redirect("spending", table_id)
    calls = Paginator(budget.calls.select_related("seat").order_by("-id"), ROWS_A_PAGE)
    detailed = may_see_spending_by_seat(table)
    context = {
        "table": table,
        "budget": budget,
        **shown_spending(budget)._asdict(),
        "detailed": detailed,
        "calls": calls.get_page(request.GET.get("page")) if detailed else [],
        "mishaps": mishaps_at(table),
        "form": form,
    }
    return render(request, "organizing/spending.html", context)


@login_required
def cancel(request: SignedInRequest, table_id: int) -> HttpResponse:
    if request.method == "POST":
        return _confirm_cancel(request, table_id)
    table = access_organized_table(request.user, table_id)
    context = {"table": table, "overview": overview(table), "position": balances.position_of(table)}
    return render(request, "organizing/cancel.html", context)


@login_required
def remove(request: SignedInRequest, table_id: int, seat_id: int) -> HttpResponse:
    if request.method == "POST":
        return _confirm_removal(request, table_id, seat_id=seat_id)
    table = access_organized_table(request.user, table_id)
    seat = get_object_or_404(Seat.in_any_state, tournament=table, pk=seat_id, coach__isnull=False)
    context = {"table": table, "seat": seat, "takes_entries": phases.takes_entries(table)}
    return render(request, "organizing/remove.html", context)


@login_required
def disqualify(request: SignedInRequest, table_id: int, seat_id: int) -> HttpResponse:
    table = access_organized_table(request.user, table_id)
    seat = get_object_or_404(table.seats, pk=seat_id, coach__isnull=False)
    form = ReasonForm(posted(request))
    if form.submit(partial(fair_play.disqualify, request.user, table_id, seat_id)):
        return redirect("console", table_id)
    closed = fair_play.why_no_disqualifying(table.cup or table, seat.entry or seat)
    context = {"table": table, "seat": seat, "form": form, "closed": closed}
    return render(request, "organizing/disqualify.html", context)


@require_safe
@never_cache
@login_required
def pairs(request: SignedInRequest, table_id: int) -> HttpResponse:
    table = access_organized_table(request.user, table_id)
    context = {
        "table": table,
        "pairs": fair_play.one_way_pairs(request.user, table),
        "tables_read": fair_play.TABLES_READ,
    }
    return render(request, "organizing/pairs.html", context)


def _reference(post: QueryDict) -> dict[str, object]:
    return sent_version(post) | {"reference": one_line(post.get("reference", ""))}


record_payment = button(bookkeeping.record_payment, "books", "payments", _reference)
record_payout = button(bookkeeping.record_payout, "books", "payouts", _reference)
reverse_payment = button(bookkeeping.reverse_payment, "books", "payments", sent_version)
reverse_payout = button(bookkeeping.reverse_payout, "books", "payouts", sent_version)
reverse_top_up = button(bookkeeping.reverse_top_up, "books", "top-ups")


@never_cache
@login_required
def books(request: SignedInRequest, table_id: int) -> HttpResponse:
    table = access_organized_table(request.user, table_id)
    form = SponsorForm(posted(request))
    if form.submit(partial(bookkeeping.add_to_pot, request.user, table_id)):
        return redirect("books", table_id)
    is_staked = has_a_stake(table, request.user.pk)
    context = {
        "table": table,
        "position": balances.position_of(table),
        "payments": [
            (row, bookkeeping.why_payment_stands(table, row)) for row in balances.payments_at(table)
        ],
        "top_ups": [
            (row, bookkeeping.why_top_up_stands(table, row, is_staked=is_staked))
            for row in balances.top_ups_at(table)
        ],
        "payouts": balances.payouts_at(table),
        "movements": balances.movements_of(table),
        "why_no_top_up": bookkeeping.why_no_top_up(table),
        "form": form,
    }
    return render(request, "organizing/books.html", context)


@require_safe
@never_cache
@login_required
def ledger(request: SignedInRequest, table_id: int) -> HttpResponse:
    table = access_organized_table(request.user, table_id)
    heading = ("id", "time (UTC)", "what", "who", "from", "to", "dollars", "money", "reference")
    rows = (
        (
            *(transfer.pk, f"{transfer.made_at:%Y-%m-%d %H:%M:%S}", transfer.get_kind_display()),
            *(balances.party_to(transfer), transfer.source.kind, transfer.target.kind),
            *(Decimal(transfer.cents).scaleb(-2), table.currency, transfer.reference),
        )
        for transfer in balances.transfers_at(table)
    )
    return download(spreadsheet([heading, *rows]), "text/csv; charset=utf-8", table, "csv")
