"""Messages, standing orders, the plan and red lines."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from agents.orders import LONGEST_PLAN, MOST_PLAN_LINES
from tournament.access import access_own_seat
from tournament.api.fields import Count, Input, Line, Prose
from tournament.api.operations import Caller, Coaching, calls, changes, operation
from tournament.api.shapes import seats
from tournament.api.views.seat import own_corner
from tournament.selectors.chats import messages_of
from tournament.selectors.orders import order_list
from tournament.selectors.plans import plan_of
from tournament.services import coaching, editing, red_lines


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

    sample = {"kind": "honor"}

    def validate_player(self, player: str | None) -> str:
        return player or ""


class Messages(Coaching):
    post = changes(
        coaching.send_message,
        "Send your agent a message",
        description="The answer comes later: get the message again for it.",
        takes=Text,
        gives=seats.Message,
        created=True,
        idempotent=True,
    )

    @operation("List your messages", gives=seats.Message, paged=True)
    def get(self, request: Caller, table_id: int) -> object:
        return messages_of(access_own_seat(request.user, table_id))


class Message(Coaching):
    @operation("Get a message and its answer", gives=seats.Message)
    def get(self, request: Caller, table_id: int, message_id: int) -> object:
        messages = messages_of(access_own_seat(request.user, table_id))
        return get_object_or_404(messages, pk=message_id)


class KeepMessage(Coaching):
    post = changes(editing.keep_as_written, "Make a whole message an order")


class UnreadMessage(Coaching):
    delete = changes(editing.delete_unread, "Let no order come of a message that is still unread")


class Persona(Coaching):
    delete = changes(editing.delete_persona, "Delete your agent's persona")


class Notes(Coaching):
    delete = changes(editing.delete_notes, "Delete your agent's notes")


class Orders(Coaching):
    @operation("List your standing orders", gives=seats.Orders)
    def get(self, request: Caller, table_id: int) -> object:
        return order_list(access_own_seat(request.user, table_id))


class SetAside(Coaching):
    delete = changes(editing.clear_set_aside, "Clear the orders that were set aside")

    @operation("List the orders that were set aside", gives=seats.Order, paged=True)
    def get(self, request: Caller, table_id: int) -> object:
        return order_list(access_own_seat(request.user, table_id)).set_aside


class Order(Coaching):
    put = changes(editing.edit_order, "Reword an order", takes=Text)
    delete = changes(editing.delete_order, "Delete an order")


class PinOrder(Coaching):
    put = changes(editing.pin_order, "Pin or unpin an order", takes=Pin)


class RestoreOrder(Coaching):
    post = changes(editing.restore_order, "Put an order back on the list")


class NightPlan(Coaching):
    put = changes(editing.write_plan, "Write the plan for the coming night", takes=NightPlanText)
    delete = changes(editing.delete_plan, "Delete the plan for the coming night")

    @operation("Get the plan for the coming night", gives=seats.NightPlan)
    def get(self, request: Caller, table_id: int) -> object:
        return plan_of(access_own_seat(request.user, table_id))


class OffThePlan(Coaching):
    delete = changes(editing.clear_plan_set_aside, "Clear the lines that came off the plan")


class RedLines(Coaching):
    get = calls(own_corner, "List your red lines", gives=seats.RedLines)
    post = changes(red_lines.draw, "Draw a red line", takes=RedLine)


class EraseRedLine(Coaching):
    post = changes(red_lines.erase, "Erase a red line", takes=RedLine)


class RedLineFirst(Coaching):
    post = changes(red_lines.put_first, "Put a red line first", takes=RedLine)
