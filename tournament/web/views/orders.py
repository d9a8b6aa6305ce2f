"""A coach's standing orders and red lines."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from tournament.access import access_order, access_own_seat
from tournament.services import editing, red_lines
from tournament.web.forms.coaching import OrderForm, RedLineForm
from tournament.web.views.base import SignedInRequest, button, posted
from tournament.web.views.corner import back_to_corner, corner_page


def _line(post: QueryDict) -> dict[str, object]:
    return {"kind": post.get("kind", ""), "player": post.get("player", "")}


keep = button(editing.keep_as_written, "seat", "orders")
pin = button(editing.pin_order, "seat", "orders", lambda post: {"pinned": "pinned" in post})
restore = button(editing.restore_order, "seat", "orders")
delete = button(editing.delete_order, "seat", "orders")
clear = button(editing.clear_set_aside, "seat", "orders")
erase_line = button(red_lines.erase, "seat", "red-lines", _line)
put_line_first = button(red_lines.put_first, "seat", "red-lines", _line)


@login_required
def edit(request: SignedInRequest, table_id: int, order_id: int) -> HttpResponse:
    seat = access_own_seat(request.user, table_id)
    order = access_order(seat, order_id)
    form = OrderForm(posted(request), initial={"text": order.text})
    if form.submit(partial(editing.edit_order, request.user, table_id, order_id)):
        return back_to_corner(table_id, "orders")
    context = {"table": seat.tournament, "own_seat": seat, "order": order, "form": form}
    return render(request, "seat/edit_order.html", context)


@login_required
def draw_line(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = RedLineForm(access_own_seat(request.user, table_id), posted(request))
    if form.is_bound and not form.submit(partial(red_lines.draw, request.user, table_id)):
        return corner_page(request, table_id, red_line_form=form)
    return back_to_corner(table_id, "red-lines")
