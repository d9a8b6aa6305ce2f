"""A table's money, for its organizer."""

from decimal import Decimal
from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from arena.text import one_line
from tournament.access import access_organized_table
from tournament.selectors import balances, consoles
from tournament.selectors.balances import why_irreversible
from tournament.services import bookkeeping
from tournament.spreadsheets import spreadsheet
from tournament.web.forms.console import SponsorForm, sent_version
from tournament.web.views.base import SignedInRequest, button, download, posted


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
    context = {
        "table": table,
        "position": balances.position_of(table),
        "payments": [(row, why_irreversible(table, row)) for row in balances.payments_at(table)],
        "top_ups": [(row, why_irreversible(table, row)) for row in balances.top_ups_at(table)],
        "payouts": balances.payouts_at(table),
        "movements": consoles.movements_of(table),
        "why_no_top_up": bookkeeping.why_no_top_up(table),
        "form": form,
    }
    return render(request, "console/books.html", context)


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
