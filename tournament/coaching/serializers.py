"""A seat and its coaching, as the API gives them to the seat's own coach."""

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from tournament.api.fields import Shape, texts
from tournament.coaching import models
from tournament.coaching.access import why_closed
from tournament.coaching.character import notes_of
from tournament.coaching.orders import OrderList
from tournament.coaching.plans import is_planning
from tournament.coaching.red_lines import offer_for
from tournament.coaching.versions import version_of
from tournament.money.serializers import Bill
from tournament.tables import models as tables_models
from tournament.tables.matches import secrets_of
from tournament.watching.serializers import Event, Finding


class Seat(Shape):
    tournament = s.IntegerField(source="tournament_id")
    name = s.CharField()
    state = s.ChoiceField(tables_models.Seat.State.choices)
    out = s.BooleanField()
    ready_for = s.IntegerField(help_text="The night that you last said you were ready for.")
    place = s.IntegerField(allow_null=True)
    prize_cents = s.IntegerField()
    disqualified = s.CharField(help_text="The reason, or empty.")


class SeatDetail(Seat):
    persona = s.CharField()
    temperament = s.CharField(help_text="Empty for a model agent or a program.")
    program = s.BooleanField(source="is_program", help_text="If so, move at `seat/turn/`.")
    agent = s.IntegerField(source="saved_agent_id", allow_null=True, help_text="Of `me/agents/`.")
    shares_thoughts = s.BooleanField()
    shares_coaching = s.BooleanField()
    payment = Bill(allow_null=True)
    why_closed = s.SerializerMethodField(help_text="Null while you can coach.")
    secrets = s.SerializerMethodField(help_text="What your agent knows and the table doesn't.")
    notes = s.SerializerMethodField(help_text="Your agent's own. By night, as they were at dusk.")
    versions = s.SerializerMethodField(help_text="Of the seat, day, temperament and sharing.")
    heats = s.SerializerMethodField(help_text="For an entry to a cup: its heats' ids, in order.")

    def get_heats(self, seat: tables_models.Seat) -> list[int]:
        return list(seat.heat_seats.values_list("tournament", flat=True))

    def get_versions(self, seat: tables_models.Seat) -> dict[str, str]:
        subjects = ("seat", "day", "temperament", "sharing")
        return {subject: version_of(seat, subject) for subject in subjects}

    def get_notes(self, seat: tables_models.Seat) -> str:
        return notes_of(seat)

    def get_secrets(self, seat: tables_models.Seat) -> list[str]:
        return secrets_of(seat)

    def get_why_closed(self, seat: tables_models.Seat) -> str | None:
        is_seated = seat.state == tables_models.Seat.State.SEATED
        return why_closed(seat) if is_seated else f"The seat is {seat.state}."


class RedLine(Shape):
    kind = s.CharField(source="line.kind")
    player = s.CharField(source="line.player", allow_null=True)
    when = texts(source="line.when")
    text = s.CharField()


class Answer(Shape):
    text = s.CharField()
    silence = s.CharField(source="get_silence_display", help_text="Why there is no text.")
    done_at = s.DateTimeField(allow_null=True, help_text="Null while the agent is thinking.")


class Message(Shape):
    id = s.IntegerField()
    day = s.IntegerField()
    text = s.CharField()
    sent_at = s.DateTimeField()
    folded = s.BooleanField(help_text="Whether the agent has taken its orders from it.")
    answer = Answer(allow_null=True, help_text="A burst of messages gets one, on the last.")
    offered_lines = s.SerializerMethodField(help_text="Red lines that it could be. None binds yet.")

    @extend_schema_field(RedLine(many=True))
    def get_offered_lines(self, message: models.Message) -> object:
        offer = message.offered_lines and offer_for(message.seat, message)
        return RedLine(offer.lines if offer else [], many=True).data


class PostMortem(Shape):
    id = s.IntegerField()
    text = s.CharField()
    answer = s.CharField()
    silence = s.CharField(source="get_silence_display", help_text="Why there is no answer.")
    done_at = s.DateTimeField(allow_null=True, help_text="Null while the agent is thinking.")


class Dossier(Shape):
    rival = s.CharField(source="dossier.rival")
    this_match = s.CharField(source="dossier.this_match")
    earlier = s.CharField(source="dossier.earlier", help_text="At public tables of this game.")
    agent = s.IntegerField(source="agent_id", allow_null=True, help_text="For `agents/ID/`.")


class Order(Shape):
    id = s.IntegerField()
    message = s.IntegerField(source="message_id", allow_null=True, help_text="Null if it had none.")
    text = s.CharField()
    state = s.ChoiceField(models.Order.State.choices)
    pinned = s.BooleanField()
    version = s.SerializerMethodField()

    def get_version(self, order: models.Order) -> str:
        return version_of(order.seat, "order", order)


class OrderAtDusk(Shape):
    id = s.IntegerField(allow_null=True, help_text="Null if its message is still unread.")
    message = s.IntegerField(source="message_id", allow_null=True, help_text="Null if it had none.")
    text = s.CharField()


class Orders(Shape):
    standing = Order(many=True, help_text="Of two that clash, the later counts.")
    at_dusk = OrderAtDusk(many=True, help_text="What the night would get if dusk fell now.")
    unread = s.IntegerField(help_text="Messages not yet read for orders.")
    percent_full = s.IntegerField()
    set_aside_version = s.SerializerMethodField()

    def get_set_aside_version(self, orders: OrderList) -> str:
        return version_of(orders.seat, "set-aside", orders.set_aside)


class NightPlan(Shape):
    night = s.IntegerField(help_text="The only night that it counts for.")
    text = s.CharField(help_text="Empty if there is no plan.")
    set_aside = texts(help_text="Lines that are off the plan, which your agent won't be told.")
    updating = s.SerializerMethodField(help_text="Whether a message is yet to be read for it.")
    version = s.SerializerMethodField()

    def get_version(self, plan: models.NightPlan) -> str:
        return version_of(plan.seat, "plan", plan)

    def get_updating(self, plan: models.NightPlan) -> bool:
        return is_planning(plan.seat)


class RedLines(Shape):
    red_lines = RedLine(many=True, help_text="The first that applies counts.")
    warnings = texts()


class Moment(Shape):
    title = s.CharField()
    thought = s.CharField(source="reply.thought")
    deeds = texts()
    cited = s.ListField(source="reply.cited", child=s.IntegerField())
    overruled = texts(source="reply.overruled")
    default = s.CharField(source="reply.default", allow_null=True)
    withheld = s.CharField(source="reply.withheld")
    cuts = texts(help_text="What it missed as it made this move, and what was cut of the move.")
    squeeze = s.CharField(
        source="reply.squeeze", allow_null=True, help_text="Why its prompt shrank."
    )


class Debrief(Shape):
    night = s.IntegerField(source="night.number")
    orders = texts(source="debrief.coaching.orders")
    plan = s.CharField(source="debrief.coaching.plan")
    red_lines = texts(source="debrief.red_lines")
    persona = s.CharField(source="debrief.persona")
    temperament = s.CharField(source="debrief.temperament")
    notes = s.CharField(source="debrief.notes", help_text="Your agent's own, as the night began.")
    findings = Finding(source="debrief.findings", many=True)
    moments = Moment(source="debrief.moments", many=True)


class SealedOrders(Shape):
    night = s.IntegerField()
    sealed = s.CharField()
    digest = s.CharField(help_text="The SHA-256 of `sealed`, as the chain holds it.")


class Rehearsal(Shape):
    id = s.IntegerField()
    night = s.IntegerField()
    rivals = texts(help_text="The bots that you chose. Empty for the house's.")
    done_at = s.DateTimeField(allow_null=True)
    stopped = s.CharField(source="get_stopped_display", help_text="Why it ended early.")


class Rehearsals(Shape):
    rehearsals = Rehearsal(many=True)
    left = s.IntegerField(source="rehearsals_left")


class Rehearsed(Debrief):
    rehearsal = Rehearsal()
    events = Event(source="night.events", many=True)
