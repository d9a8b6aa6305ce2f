"""What is an organizer's own."""

from typing import Any

from rest_framework import serializers as s

from tournament import models
from tournament.api.fields import Shape, texts
from tournament.selectors.balances import party_to
from tournament.selectors.versions import version_of


def _dollars(**kwargs: Any) -> s.DecimalField:
    return s.DecimalField(13, 8, normalize_output=True, **kwargs)


class Version(s.CharField):
    def __init__(self, source: str = "*") -> None:
        super().__init__(source=source, help_text="Send it back with an act on this.")

    def to_representation(self, value: Any) -> str:
        return version_of(value)


class Price(Shape):
    input = _dollars(help_text="Dollars for a million tokens.")
    cached_input = _dollars(help_text="For those that are read from the cache.")
    cache_write = _dollars(source="written_input", help_text="For those that are written to it.")
    output = _dollars()


class ListedModel(Shape):
    name = s.CharField(source="provider.full_name")
    provider = s.CharField(source="provider.name", help_text="Empty for the unnamed one.")
    is_default = s.BooleanField()
    price = Price(allow_null=True, help_text="Null if it isn't known: a launch must give one.")
    context_tokens = s.IntegerField(
        source="provider.context", allow_null=True, help_text="Null if it is not known."
    )
    prompt_tokens = s.IntegerField(
        source="provider.prompt_tokens", help_text="The most that a prompt may take."
    )
    reply_tokens = s.IntegerField(source="provider.reply_tokens", help_text="And a reply.")


class QuoteLine(Shape):
    model = s.CharField()
    price = Price()
    seats = s.IntegerField()
    expected = s.IntegerField()
    night_share = s.IntegerField(help_text="Of the cap, for each of its seats.")


class Quote(Shape):
    expected = s.IntegerField()
    talkative = s.IntegerField(help_text="If all say all that they may. The usual cap.")
    worst = s.IntegerField()
    least = s.IntegerField(help_text="The lowest cap that is allowed.")
    cap = s.IntegerField(help_text="If it repeats, for all the tables together.")
    table_cap = s.IntegerField(help_text="For one table, as the other figures are.")
    models = QuoteLine(many=True, source="lines")


class Costing(Shape):
    quote = Quote(allow_null=True, help_text="Null for a table of bots.")


class Entrant(Shape):
    id = s.IntegerField(source="seat.id")
    name = s.CharField(allow_null=True, help_text="Secret until the start.")
    coach = s.CharField(source="seat.coach.username", allow_null=True)
    state = s.ChoiceField(models.Seat.State.choices, source="seat.state")
    name_hidden = s.BooleanField(source="seat.name_hidden")
    defaults = s.IntegerField(allow_null=True, help_text="Null while roles are hidden.")
    version = Version("seat")


class Payment(Shape):
    id = s.IntegerField()
    coach = s.CharField(source="seat.coach.username")
    seat_state = s.ChoiceField(models.Seat.State.choices, source="seat.state")
    cents = s.IntegerField()
    paid_at = s.DateTimeField(allow_null=True)
    reference = s.CharField()
    version = Version()


class Payout(Shape):
    id = s.IntegerField()
    payee = s.CharField()
    email = s.CharField(source="payee_email", help_text="A coach's, while it is for you to pay.")
    reason = s.ChoiceField(models.Payout.Reason.choices)
    cents = s.IntegerField()
    state = s.ChoiceField(models.Payout.State.choices)
    reference = s.CharField()
    version = Version()


class Sponsorship(Shape):
    id = s.IntegerField()
    sponsor = s.CharField()
    cents = s.IntegerField()
    reference = s.CharField()
    reversed = s.BooleanField(source="is_reversed")


class Position(Shape):
    in_hand = s.IntegerField(help_text="Cents paid in, less those paid out.")
    to_collect = s.IntegerField(help_text="From coaches who play on after a reversal.")
    in_pot = s.IntegerField()
    owed = s.IntegerField(help_text="Prizes and refunds that have not been paid.")
    earned = s.IntegerField(help_text="Service fees and, with no pot, entry fees.")


class Console(Shape):
    version = Version("table")
    invitation = s.CharField(source="table.invitation", help_text="Empty at a public table.")
    repeats = s.BooleanField(source="table.repeats")
    series_cap = s.IntegerField(
        source="table.series.cap",
        allow_null=True,
        help_text="In microdollars, for a repeating table and all the others of its series.",
    )
    pause_remedy = s.CharField(source="table.pause_remedy")
    failed_calls = s.IntegerField()
    remedies = texts(help_text="For the defaults that you can prevent.")
    seats = Entrant(many=True)
    payments = Payment(many=True)
    payouts = Payout(many=True)
    top_ups = Sponsorship(many=True)
    position = Position()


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
    written_tokens = s.IntegerField(help_text="To the cache.")
    output_tokens = s.IntegerField()
    cost = s.IntegerField()
    by_purpose = s.DictField(child=s.IntegerField())


class SeatSpending(Shape):
    seat = s.IntegerField(source="seat.id", help_text="Its id.")
    model = s.CharField(source="seat.model")
    spending = Spending()


class ModelSpending(Shape):
    model = s.CharField(source="tariff.model")
    price = Price(source="tariff.price", help_text="As it was at the launch.")
    night_share = s.IntegerField(source="tariff.night_share", help_text="For each of its seats.")
    spending = Spending(allow_null=True, help_text="Null while it could give a seat's cost away.")


class Budget(Shape):
    cap = s.IntegerField()
    needed_cap = s.IntegerField(
        allow_null=True, help_text="In a pause for the cap: what would finish the match."
    )
    expected = s.IntegerField()
    total = Spending(
        allow_null=True,
        help_text="Null until the end, if roles are hidden and the seats aren't all on one model.",
    )
    seats = SeatSpending(
        many=True, help_text="Empty until the end, if you sit here or roles are hidden."
    )
    models = ModelSpending(many=True)


class PublicMessage(Shape):
    night = s.IntegerField()
    speaker = s.CharField(source="message.speaker")
    text = s.CharField(source="message.text")
    digest = s.CharField()
    hidden = s.BooleanField()
