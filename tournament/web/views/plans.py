"""A coach's changes to the plan for the coming night."""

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
from tournament.web.views.base import SignedInRequest, posted
from tournament.web.views.corner import as_shown, back_to_corner, corner_button, number_in

delete = corner_button(editing.delete_plan, "plan")
clear = corner_button(editing.clear_plan_set_aside, "plan")


@login_required
def edit(request: SignedInRequest, table_id: int) -> HttpResponse:
    seat = access_own_seat(request.user, table_id)
    plan = plan_of(seat)
    form = PlanForm(posted(request), initial={"text": _draft(plan, request.GET)})
    if form.submit(as_shown(editing.write_plan, request, table_id)):
        return back_to_corner(table_id, "plan")
    context = {"table": seat.tournament, "own_seat": seat, "closed": why_closed(seat)}
    return render(request, "seat/edit_plan.html", context | {"plan": plan, "form": form})


def _draft(plan: NightPlan, query: QueryDict) -> str:
    """The plan, followed by the reply or the set-aside lines that the coach's link asked for."""
    more = plan.set_aside if "set-aside" in query else []
    if message_id := number_in(query, "reply"):
        answer = Answer.objects.filter(seat=plan.seat, message=message_id).first()
        more = worded(answer.text) if answer else []
    return "\n".join(filter(None, [plan.text, *(line for line in more if line not in plan.lines)]))
