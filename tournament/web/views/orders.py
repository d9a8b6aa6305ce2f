"""A coach's standing orders and red lines, and their agent's persona and notes."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from agents.orders import MOST_ORDERS
from tournament.access import access_order, access_own_seat
from tournament.selectors.orders import standing_orders
from tournament.services import editing, red_lines
from tournament.web.forms.coaching import OrderForm, RedLineForm
from tournament.web.views.base import SignedInRequest, posted
from tournament.web.views.corner import as_shown, back_to_corner, corner_button, corner_page


def _line(post: QueryDict) -> dict[str, object]:
    return {"kind": post.get("kind", ""), "player": post.get("player", "")}


keep = corner_button(editing.keep_as_written, "orders")
delete_unread = corner_button(editing.delete_unread, "orders")
delete_persona = corner_button(editing.delete_persona)
delete_notes = corner_button(editing.delete_notes)
pin = corner_button(editing.pin_order, "orders", lambda post: {"pinned": "pinned" in post})
restore = corner_button(editing.restore_order, "orders")
delete = corner_button(editing.delete_order, "orders")
clear = corner_button(editing.clear_set_aside, "orders")
erase_line = corner_button(red_lines.erase, "red-lines", _line)
put_line_first = corner_button(red_lines.put_first, "red-lines", _line)


@login_required
def edit(request: SignedInRequest, table_id: int, order_id: int) -> HttpResponse:
    seat = access_own_seat(request.user, table_id)
    order = access_order(seat, order_id)
    form = OrderForm(posted(request), initial={"text": order.text})
    if form.submit(partial(as_shown(editing.edit_order, request, table_id), order_id=order_id)):
        return back_to_corner(table_id, "orders")
    context = {"table": seat.tournament, "own_seat": seat, "order": order, "form": form}
    others = [other for other in standing_orders(seat) if other != order]
    is_full = len(others) >= MOST_ORDERS and not form.is_bound
    return render(request, "seat/edit_order.html", context | {"is_full": is_full})


@login_required
def draw_line(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = RedLineForm(access_own_seat(request.user, table_id), posted(request))
    if form.is_bound and not form.submit(as_shown(red_lines.draw, request, table_id)):
        return corner_page(request, table_id, red_line_form=form)
    return back_to_corner(table_id, "red-lines")
