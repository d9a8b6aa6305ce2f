from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tournament.access import access_organized_table, require_organizer
from tournament.services import organizing
from tournament.web.forms.launch import LaunchForm
from tournament.web.views.base import SignedInRequest, posted, refusal_shown


@login_required
def launch(request: SignedInRequest) -> HttpResponse:
    require_organizer(request.user)

    def launch_plan(**plan: Any) -> object:
        return organizing.launch(request.user, organizing.Plan(**plan))

    form = LaunchForm(posted(request))
    if form.submit(launch_plan):
        return redirect(form.outcome)
    return render(request, "launch.html", {"form": form})


@require_POST
@login_required
def start(request: SignedInRequest, table_id: int) -> HttpResponse:
    with refusal_shown(request):
        organizing.start_now(request.user, table_id)
    return redirect("table", table_id)


@login_required
def cancel(request: SignedInRequest, table_id: int) -> HttpResponse:
    table = access_organized_table(request.user, table_id)
    if request.method != "POST":
        return render(request, "cancel.html", {"table": table})
    with refusal_shown(request):
        organizing.cancel(request.user, table_id)
    return redirect(table)
