"""The corner's pages and buttons for orders, the plan, red lines, the persona and notes."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from agents.orders import MOST_ORDERS
from agents.sentences import worded
from tournament.coaching import character, order_editing, plans, red_lines
from tournament.coaching.access import access_order, why_closed
from tournament.coaching.forms import NewOrderForm, OrderForm, PlanForm, RedLineForm
from tournament.coaching.models import Answer, NightPlan
from tournament.coaching.orders import standing_orders
from tournament.coaching.views import (
    as_shown,
    back_to_corner,
    corner_button,
    corner_page,
)
from tournament.tables.access import access_own_seat
from tournament.web.shortcuts import SignedInRequest, number_in, posted


def _line(post: QueryDict) -> dict[str, object]:
    named = {name: post.get(name, "") for name in ("kind", "player")}
    return {**named, "when": post.getlist("when")}


keep_message = corner_button(order_editing.keep_as_written, "orders")
delete_unread = corner_button(order_editing.delete_unread, "orders")
delete_persona = corner_button(character.delete_persona)
delete_notes = corner_button(character.delete_notes)
pin_order = corner_button(
    order_editing.pin_order, "orders", lambda post: {"pinned": "pinned" in post}
)
restore_order = corner_button(order_editing.restore_order, "orders")
delete_order = corner_button(order_editing.delete_order, "orders")
clear_orders = corner_button(order_editing.clear_set_aside, "orders")
erase_line = corner_button(red_lines.erase, "red-lines", _line)
draw_offered = corner_button(red_lines.draw_offered, "red-lines")
put_line_first = corner_button(red_lines.put_first, "red-lines", _line)
delete_plan = corner_button(plans.delete_plan, "plan")
clear_plan = corner_button(plans.clear_plan_set_aside, "plan")


@login_required
def write_order(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = NewOrderForm(posted(request))
    if form.is_bound and not form.submit(as_shown(order_editing.write_order, request, table_id)):
        return corner_page(request, table_id, order_form=form)
    return back_to_corner(table_id, "orders")


@login_required
def edit_order(request: SignedInRequest, table_id: int, order_id: int) -> HttpResponse:
    seat = access_own_seat(request.user, table_id)
    order = access_order(seat, order_id)
    form = OrderForm(posted(request), initial={"text": order.text})
    edit = as_shown(order_editing.edit_order, request, table_id)
    if form.submit(partial(edit, order_id=order_id)):
        return back_to_corner(table_id, "orders")
    context = {"table": seat.tournament, "own_seat": seat, "order": order, "form": form}
    others = [other for other in standing_orders(seat) if other != order]
    is_full = len(others) >= MOST_ORDERS and not form.is_bound
    return render(request, "coaching/edit_order.html", context | {"is_full": is_full})


@login_required
def draw_line(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = RedLineForm.at(access_own_seat(request.user, table_id), posted(request))
    if form.is_bound and not form.submit(as_shown(red_lines.draw, request, table_id)):
        return corner_page(request, table_id, red_line_form=form)
    return back_to_corner(table_id, "red-lines")


@login_required
def edit_plan(request: SignedInRequest, table_id: int) -> HttpResponse:
    seat = access_own_seat(request.user, table_id)
    plan = plans.plan_of(seat)
    form = PlanForm(posted(request), initial={"text": _draft(plan, request.GET)})
    if form.submit(as_shown(plans.write_plan, request, table_id)):
        return back_to_corner(table_id, "plan")
    context = {"table": seat.tournament, "own_seat": seat, "closed": why_closed(seat)}
    return render(request, "coaching/edit_plan.html", context | {"plan": plan, "form": form})


def _draft(plan: NightPlan, query: QueryDict) -> str:
    """The plan, followed by the reply or the set-aside lines that the coach's link asked for."""
    more = plan.set_aside if "set-aside" in query else []
    if message_id := number_in(query, "reply"):
        answer = Answer.objects.filter(seat=plan.seat, message=message_id).first()
        more = worded(answer.text) if answer else []
    return "\n".join(filter(None, [plan.text, *(line for line in more if line not in plan.lines)]))
