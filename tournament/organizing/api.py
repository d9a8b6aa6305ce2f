"""Running a table."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from tournament.api.fields import Count, Input, Line, Seconds, Whole
from tournament.api.operations import Caller, Organizing, Seen, calls, operation
from tournament.money import balances
from tournament.money.serializers import Transfer
from tournament.organizing import bookkeeping, console, controls, fair_play, moderation, serializers
from tournament.spending import serializers as spending_serializers
from tournament.spending.costs import shown_spending
from tournament.spending.models import Budget
from tournament.tables.access import access_organized_table
from tournament.tables.launch_terms import USUAL_SERIES
from tournament.tables.overview import overview


class Extension(Input):
    length = Seconds(help_text="In seconds.")

    sample = {"length": 600}


class Repeating(Input):
    repeats = s.BooleanField()

    sample = {"repeats": True}


class NewCap(Input):
    cap = Whole(help_text="In microdollars.")

    sample = {"cap": 25_000_000}


class Hiding(Input):
    hidden = s.BooleanField()

    sample = {"hidden": True}


class Reason(Input):
    reason = Line(help_text="It is public.")

    sample = {"reason": "Two accounts, one person."}


class Reference(Input):
    reference = Line(help_text="The bank's, or your own.")

    sample = {"reference": "Transfer 1042"}


class TopUp(Input):
    sponsor = Line()
    cents = Count()
    reference = Line(required=False, allow_blank=True, help_text="Needed for real money.")

    sample = {"sponsor": "The Bakery", "cents": 500, "reference": "Transfer 1043"}


class Console(Organizing):
    @operation("Get the console", gives=serializers.Console)
    def get(self, request: Caller, table_id: int) -> object:
        table = access_organized_table(request.user, table_id)
        shown, defaults = overview(table), console.defaults_by_seat(table)
        return {
            "table": table,
            "failed_calls": console.failures_of(table).failed,
            "remedies": [mishap.remedy for mishap in console.mishaps_at(table)],
            "seats": [
                {
                    "seat": seat,
                    "name": seat.name if table.names_are_public else None,
                    "defaults": defaults[seat.pk],
                }
                for seat in (*shown.seats, *shown.held, *shown.waiting)
            ],
            "payments": balances.payments_at(table),
            "payouts": balances.payouts_at(table),
            "top_ups": balances.top_ups_at(table),
            "position": balances.position_of(table),
        }


class Start(Organizing):
    post = calls(controls.start_now, "Start now", query=Seen)


class Pause(Organizing):
    post = calls(controls.pause, "Pause the table", query=Seen)


class Resume(Organizing):
    post = calls(controls.resume, "Resume the table", query=Seen)


class Extend(Organizing):
    post = calls(
        controls.extend_day, "Extend the day", takes=Extension, query=Seen, idempotent=True
    )


class Cancel(Organizing):
    post = calls(
        controls.cancel,
        "Cancel",
        description="Every fee is refunded. At a cash table, you owe the refunds.",
        query=Seen,
    )


class Repeats(Organizing):
    put = calls(
        controls.set_repeats,
        "Open another table when this fills",
        description=f"If the series' cap has no room for another, this raises it by enough for"
        f" {USUAL_SERIES - 1}. `false` also stops a series that is waiting for room.",
        takes=Repeating,
        query=Seen,
    )


class Entrant(Organizing):
    delete = calls(controls.remove_entrant, "Remove an entrant with a refund", query=Seen)
    put = calls(moderation.hide_name, "Hide or show a name", takes=Hiding)


class Disqualification(Organizing):
    post = calls(fair_play.disqualify, "Disqualify a seat, for good", takes=Reason)


class Pairs(Organizing):
    @operation(
        "List the pairs whose points flow one way",
        description="Empty until the end. It is evidence, and no verdict.",
        gives=serializers.Pair,
        many=True,
    )
    def get(self, request: Caller, table_id: int) -> object:
        return fair_play.one_way_pairs(request.user, access_organized_table(request.user, table_id))


class Messages(Organizing):
    @operation("List the public messages", gives=serializers.PublicMessage, many=True)
    def get(self, request: Caller, table_id: int) -> object:
        return moderation.public_messages(access_organized_table(request.user, table_id))


class Message(Organizing):
    put = calls(moderation.hide_message, "Hide or show a message", takes=Hiding)


class Spending(Organizing):
    @operation("Get what the models have cost", gives=spending_serializers.Budget)
    def get(self, request: Caller, table_id: int) -> object:
        table = access_organized_table(request.user, table_id)
        budget = get_object_or_404(Budget, tournament=table)
        bill = shown_spending(budget)
        return {
            "cap": budget.cap,
            "needed_cap": budget.needed_cap,
            "expected": budget.expected,
            "total": bill.total,
            "seats": [{"seat": seat, "spending": spending} for seat, spending in bill.seats],
            "models": [{"tariff": tariff, "spending": spent} for tariff, spent in bill.models],
        }


class Cap(Organizing):
    put = calls(controls.raise_cap, "Raise the spending cap", takes=NewCap)


class Ledger(Organizing):
    @operation("List the table's transfers", gives=Transfer, paged=True)
    def get(self, request: Caller, table_id: int) -> object:
        return balances.transfers_at(access_organized_table(request.user, table_id))


class TopUps(Organizing):
    post = calls(bookkeeping.add_to_pot, "Add a sponsor's top-up", takes=TopUp, idempotent=True)


class MistakenTopUp(Organizing):
    delete = calls(bookkeeping.reverse_top_up, "Reverse a top-up")


class Payment(Organizing):
    put = calls(
        bookkeeping.record_payment, "Record that a coach has paid you", takes=Reference, query=Seen
    )
    delete = calls(bookkeeping.reverse_payment, "Reverse the record of a payment", query=Seen)


class Payout(Organizing):
    put = calls(
        bookkeeping.record_payout, "Record that you have paid out", takes=Reference, query=Seen
    )
    delete = calls(bookkeeping.reverse_payout, "Reverse the record of a payout", query=Seen)
