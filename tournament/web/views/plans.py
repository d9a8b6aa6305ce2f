"""A coach's changes to the plan for the coming night."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from agents.sentences import worded
from tournament.access import access_own_seat
from tournament.models import Answer, NightPlan
from tournament.selectors.plans import plan_of
from tournament.services import editing
from tournament.services.daylight import why_closed
from tournament.web.forms.coaching import PlanForm
from tournament.web.views.base import SignedInRequest, button, posted
from tournament.web.views.corner import back_to_corner


def _number(query: QueryDict, name: str) -> int | None:
    typed = query.get(name, "")
    return int(typed) if typed.isdecimal() and len(typed) <= 18 else None


delete = button(editing.delete_plan, "seat", "plan", lambda post: {"night": _number(post, "night")})
clear = button(editing.clear_plan_set_aside, "seat", "plan")


@login_required
def edit(request: SignedInRequest, table_id: int) -> HttpResponse:
    seat = access_own_seat(request.user, table_id)
    plan = plan_of(seat)
    form = PlanForm(posted(request), initial={"text": _draft(plan, request.GET)})
    night = _number(request.POST, "night")
    if form.submit(partial(editing.write_plan, request.user, table_id, night=night)):
        return back_to_corner(table_id, "plan")
    context = {"table": seat.tournament, "own_seat": seat, "closed": why_closed(seat)}
    return render(request, "seat/edit_plan.html", context | {"plan": plan, "form": form})


def _draft(plan: NightPlan, query: QueryDict) -> str:
    """The plan, followed by the reply or the set-aside lines that the coach's link asked for."""
    more = plan.set_aside if "set-aside" in query else []
    if message_id := _number(query, "reply"):
        answer = Answer.objects.filter(seat=plan.seat, message=message_id).first()
        more = worded(answer.text) if answer else []
    return "\n".join(filter(None, [plan.text, *(line for line in more if line not in plan.lines)]))
