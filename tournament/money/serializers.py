"""Ways to pay, and transfers."""

from typing import Any

from rest_framework import serializers as s

from tournament.api.fields import Shape
from tournament.money import models
from tournament.money.balances import party_to, statement_line
from tournament.tables.models import Currency
from tournament.tables.organizers import how_to_pay_for


class PaymentMethod(Shape):
    name = s.CharField()
    title = s.CharField(source="label")
    real_money = s.BooleanField()
    funds_prizes = s.BooleanField()


class StatementLine(Shape):
    id = s.IntegerField(source="transfer.id")
    made_at = s.DateTimeField(source="transfer.made_at")
    kind = s.ChoiceField(models.Transfer.Kind.choices, source="transfer.kind")
    cents = s.IntegerField(help_text="Negative for money that left your balance.")
    currency = s.ChoiceField(Currency.choices, source="transfer.source.currency")
    tournament = s.IntegerField(source="table.pk", allow_null=True)
    reference = s.CharField(source="transfer.reference")

    def to_representation(self, instance: models.Transfer) -> dict[str, Any]:
        return super().to_representation(statement_line(instance))


class Bill(Shape):
    cents = s.IntegerField()
    paid_at = s.DateTimeField(allow_null=True)
    hold_ends_at = s.DateTimeField(allow_null=True, help_text="Null if it is held until the start.")
    checkout_url = s.CharField(help_text="Where to pay, once a checkout is open.")
    how_to_pay = s.SerializerMethodField()

    def get_how_to_pay(self, payment: models.Payment) -> str:
        return how_to_pay_for(payment.seat)


class Position(Shape):
    in_hand = s.IntegerField(help_text="Cents paid in, less those paid out.")
    to_collect = s.IntegerField(help_text="From coaches who play on after a reversal.")
    in_pot = s.IntegerField()
    owed = s.IntegerField(help_text="Prizes and refunds that have not been paid.")
    earned = s.IntegerField(help_text="Service fees and, with no pot, entry fees.")


class Transfer(Shape):
    id = s.IntegerField()
    made_at = s.DateTimeField()
    kind = s.ChoiceField(models.Transfer.Kind.choices)
    party = s.SerializerMethodField()
    from_account = s.CharField(source="source.kind")
    to_account = s.CharField(source="target.kind")
    cents = s.IntegerField()
    reference = s.CharField()

    def get_party(self, transfer: models.Transfer) -> str:
        return party_to(transfer)
