"""Coaching: messages, orders, the plan, red lines, rehearsals, and what an agent has heard."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from agents.orders import LONGEST_PLAN, MOST_PLAN_LINES
from arena.red_lines import MOST_CONDITIONS
from tournament.api.fields import Count, Input, Line, Prose
from tournament.api.operations import AtTheSeat, Caller, Handler, Seen, calls, operation
from tournament.coaching import (
    character,
    chat,
    order_editing,
    plans,
    post_mortems,
    red_lines,
    rehearsals,
    serializers,
)
from tournament.coaching.access import access_rehearsal
from tournament.coaching.corner import own_corner
from tournament.coaching.debriefs import rehearsed
from tournament.coaching.orders import order_list
from tournament.coaching.scouting import scout
from tournament.coaching.versions import as_seen
from tournament.tables.access import access_own_seat
from tournament.tables.visibility import Viewpoint
from tournament.watching.api import After
from tournament.watching.feed import Cursor, feed
from tournament.watching.serializers import Feed


def changes(service: Handler, summary: str, **described: Any) -> Handler:
    """Like `calls`, but it takes a version, and refuses the change if that is out of date."""
    return calls(as_seen(service), summary, query=Seen, **described)


class Text(Input):
    text = Prose()

    sample = {"text": "Keep your word until the last round."}


class Pin(Input):
    pinned = s.BooleanField()

    sample = {"pinned": True}


class NightPlanText(Input):
    text = Prose(help_text=f"Up to {LONGEST_PLAN} characters and {MOST_PLAN_LINES} lines.")
    night = Count(required=False, help_text="If given, it is refused unless that night is next.")

    sample = {"text": "Sign with whoever is behind."}


class RedLine(Input):
    kind = Line(help_text="One of the game's.")
    player = Line(required=False, allow_blank=True, allow_null=True, help_text="Or everyone.")
    when = s.ListField(
        child=Line(),
        required=False,
        max_length=MOST_CONDITIONS,
        help_text="The game's conditions, with any number after a colon. All must hold.",
    )

    sample = {"kind": "honor"}

    def validate_player(self, player: str | None) -> str:
        return player or ""


class Messages(AtTheSeat):
    post = changes(
        chat.send_message,
        "Send your agent a message",
        description="The answer comes later: get the message again for it.",
        takes=Text,
        gives=serializers.Message,
        created=True,
        idempotent=True,
    )

    @operation("List your messages", gives=serializers.Message, paged=True)
    def get(self, request: Caller, table_id: int) -> object:
        return chat.messages_of(access_own_seat(request.user, table_id))


class Message(AtTheSeat):
    @operation("Get a message and its answer", gives=serializers.Message)
    def get(self, request: Caller, table_id: int, message_id: int) -> object:
        messages = chat.messages_of(access_own_seat(request.user, table_id))
        return get_object_or_404(messages, pk=message_id)


class KeepMessage(AtTheSeat):
    post = changes(order_editing.keep_as_written, "Make a whole message an order")


class OfferedLines(AtTheSeat):
    post = changes(red_lines.draw_offered, "Draw the red lines that were offered for a message")


class UnreadMessage(AtTheSeat):
    delete = changes(
        order_editing.delete_unread, "Let no order come of a message that is still unread"
    )


class Persona(AtTheSeat):
    delete = changes(character.delete_persona, "Delete your agent's persona")


class Notes(AtTheSeat):
    delete = changes(character.delete_notes, "Delete your agent's notes")


class Orders(AtTheSeat):
    post = changes(
        order_editing.write_order,
        "Write an order",
        takes=Text,
        gives=serializers.Order,
        created=True,
    )

    @operation("List your standing orders", gives=serializers.Orders)
    def get(self, request: Caller, table_id: int) -> object:
        return order_list(access_own_seat(request.user, table_id))


class SetAside(AtTheSeat):
    delete = changes(order_editing.clear_set_aside, "Clear the orders that were set aside")

    @operation("List the orders that were set aside", gives=serializers.Order, paged=True)
    def get(self, request: Caller, table_id: int) -> object:
        return order_list(access_own_seat(request.user, table_id)).set_aside


class Order(AtTheSeat):
    put = changes(order_editing.edit_order, "Reword an order", takes=Text)
    delete = changes(order_editing.delete_order, "Delete an order")


class PinOrder(AtTheSeat):
    put = changes(order_editing.pin_order, "Pin or unpin an order", takes=Pin)


class RestoreOrder(AtTheSeat):
    post = changes(order_editing.restore_order, "Put an order back on the list")


class NightPlan(AtTheSeat):
    put = changes(plans.write_plan, "Write the plan for the coming night", takes=NightPlanText)
    delete = changes(plans.delete_plan, "Delete the plan for the coming night")

    @operation("Get the plan for the coming night", gives=serializers.NightPlan)
    def get(self, request: Caller, table_id: int) -> object:
        return plans.plan_of(access_own_seat(request.user, table_id))


class OffThePlan(AtTheSeat):
    delete = changes(plans.clear_plan_set_aside, "Clear the lines that came off the plan")


class RedLines(AtTheSeat):
    get = calls(own_corner, "List your red lines", gives=serializers.RedLines)
    post = changes(red_lines.draw, "Draw a red line", takes=RedLine)


class EraseRedLine(AtTheSeat):
    post = changes(red_lines.erase, "Erase a red line", takes=RedLine)


class RedLineFirst(AtTheSeat):
    post = changes(red_lines.put_first, "Put a red line first", takes=RedLine)


class Temperament(Input):
    temperament = Line()

    sample = {"temperament": "Saint"}


class Trial(Input):
    text = Prose(required=False, help_text="A message to try as a last order. It isn't sent.")
    temperament = Line(required=False, help_text="One for your bot to try. It isn't saved.")
    rivals = s.ListField(
        child=Line(), required=False, max_length=30, help_text="Bots, in place of the house's."
    )

    sample = {}


class SeatTemperament(AtTheSeat):
    put = changes(character.set_temperament, "Change your bot's temperament", takes=Temperament)


class Events(AtTheSeat):
    @operation("Follow what your agent hears", query=After, gives=Feed)
    def get(self, request: Caller, table_id: int, cursor: Cursor) -> object:
        seat = access_own_seat(request.user, table_id)
        return feed(Viewpoint.of_agent(seat.tournament, seat), cursor)


class Debriefs(AtTheSeat):
    @operation("List your debriefs", gives=serializers.Debrief, many=True)
    def get(self, request: Caller, table_id: int) -> object:
        debriefs = reversed(own_corner(request.user, table_id).debriefs)
        return [{"night": night, "debrief": debrief} for night, debrief in debriefs]


class Scouting(AtTheSeat):
    @operation("List the dossiers on your rivals", gives=serializers.Dossier, many=True)
    def get(self, request: Caller, table_id: int) -> object:
        return scout(access_own_seat(request.user, table_id))


class PostMortems(AtTheSeat):
    post = calls(
        post_mortems.ask,
        "Ask your agent about a match that it has left",
        description="The answer comes later: list the exchanges again for it.",
        takes=Text,
        gives=serializers.PostMortem,
        created=True,
        idempotent=True,
    )

    @operation("List what you asked after the end", gives=serializers.PostMortem, many=True)
    def get(self, request: Caller, table_id: int) -> object:
        return post_mortems.post_mortems_of(access_own_seat(request.user, table_id))


class SealedOrders(AtTheSeat):
    @operation(
        "List your orders as the chain holds them", gives=serializers.SealedOrders, many=True
    )
    def get(self, request: Caller, table_id: int) -> object:
        return access_own_seat(request.user, table_id).frozen_orders.all()


class Rehearsals(AtTheSeat):
    get = calls(own_corner, "List your rehearsals", gives=serializers.Rehearsals)
    post = changes(
        rehearsals.rehearse,
        "Rehearse a night",
        takes=Trial,
        gives=serializers.Rehearsal,
        created=True,
        idempotent=True,
    )


class Rehearsal(AtTheSeat):
    @operation("Get a rehearsal as far as it has got", gives=serializers.Rehearsed)
    def get(self, request: Caller, table_id: int, rehearsal_id: int) -> object:
        rehearsal = access_rehearsal(access_own_seat(request.user, table_id), rehearsal_id)
        night, debrief = rehearsed(rehearsal)
        return {"rehearsal": rehearsal, "night": night, "debrief": debrief}
