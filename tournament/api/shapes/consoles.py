"""What is an organizer's own."""

from rest_framework import serializers as s

from tournament import models
from tournament.api.fields import Shape, texts
from tournament.selectors.balances import party_to


class Quote(Shape):
    expected = s.IntegerField()
    talkative = s.IntegerField(help_text="If all say all that they may. The usual cap.")
    worst = s.IntegerField()
    least = s.IntegerField(help_text="The lowest cap that is allowed.")
    cap = s.IntegerField()


class Costing(Shape):
    quote = Quote(allow_null=True, help_text="Null for a table of bots.")


class Entrant(Shape):
    id = s.IntegerField(source="seat.id")
    name = s.CharField(allow_null=True, help_text="Secret until the start.")
    coach = s.CharField(source="seat.coach.username", allow_null=True)
    state = s.ChoiceField(models.Seat.State.choices, source="seat.state")
    name_hidden = s.BooleanField(source="seat.name_hidden")
    defaults = s.IntegerField(allow_null=True, help_text="Null while roles are hidden.")


class Payment(Shape):
    id = s.IntegerField()
    coach = s.CharField(source="seat.coach.username")
    seat_state = s.ChoiceField(models.Seat.State.choices, source="seat.state")
    cents = s.IntegerField()
    paid_at = s.DateTimeField(allow_null=True)
    reference = s.CharField()


class Payout(Shape):
    id = s.IntegerField()
    payee = s.CharField()
    email = s.CharField(source="payee_email", help_text="A coach's, while it is for you to pay.")
    reason = s.ChoiceField(models.Payout.Reason.choices)
    cents = s.IntegerField()
    state = s.ChoiceField(models.Payout.State.choices)
    reference = s.CharField()


class Console(Shape):
    invitation = s.CharField(source="table.invitation", help_text="Empty at a public table.")
    repeats = s.BooleanField(source="table.repeats")
    pause_remedy = s.CharField(source="table.pause_remedy")
    failed_calls = s.IntegerField()
    remedies = texts(help_text="For the defaults that you can prevent.")
    seats = Entrant(many=True)
    payments = Payment(many=True)
    payouts = Payout(many=True)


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


class Spending(Shape):
    calls = s.IntegerField()
    input_tokens = s.IntegerField()
    cached_tokens = s.IntegerField()
    output_tokens = s.IntegerField()
    cost = s.IntegerField()
    by_purpose = s.DictField(child=s.IntegerField())


class SeatSpending(Shape):
    seat = s.IntegerField(help_text="Its id.")
    spending = Spending()


class Budget(Shape):
    cap = s.IntegerField()
    expected = s.IntegerField()
    total = Spending(
        allow_null=True, help_text="Null until the end, if roles are hidden and a bot has a seat."
    )
    seats = SeatSpending(
        many=True, help_text="Empty until the end, if you sit here or roles are hidden."
    )


class PublicMessage(Shape):
    night = s.IntegerField()
    speaker = s.CharField(source="message.speaker")
    text = s.CharField(source="message.text")
    digest = s.CharField()
    hidden = s.BooleanField()
