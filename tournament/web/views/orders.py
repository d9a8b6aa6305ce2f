"""A coach's standing orders and red lines."""

from collections.abc import Callable
from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from arena.red_lines import RedLine
from tournament.access import access_order, access_own_seat
from tournament.services import editing, red_lines
from tournament.web.forms.coaching import OrderForm, RedLineForm
from tournament.web.views.base import SignedInRequest, posted, refusal_shown
from tournament.web.views.corner import back_to_corner, corner_page


def _button(
    service: Callable[..., None],
    panel: str,
    read: Callable[[SignedInRequest], dict[str, object]] = lambda request: {},
) -> Callable[..., HttpResponse]:
    """A view that hands the route's ids, and whatever `read` finds in the POST, to a service."""

    @require_POST
    @login_required
    def view(request: SignedInRequest, table_id: int, **ids: int) -> HttpResponse:
        with refusal_shown(request):
            service(request.user, table_id, **ids, **read(request))
            return back_to_corner(table_id, panel)
        return redirect("seat", table_id)

    return view


def _line(request: SignedInRequest) -> dict[str, object]:
    return {"line": RedLine(request.POST.get("kind", ""), request.POST.get("player") or None)}


keep = _button(editing.keep_as_written, "orders")
pin = _button(editing.pin_order, "orders", lambda request: {"pinned": "pinned" in request.POST})
restore = _button(editing.restore_order, "orders")
delete = _button(editing.delete_order, "orders")
clear = _button(editing.clear_set_aside, "orders")
erase_line = _button(red_lines.erase, "red-lines", _line)
put_line_first = _button(red_lines.put_first, "red-lines", _line)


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
