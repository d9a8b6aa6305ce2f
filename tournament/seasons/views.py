"""A season's page, its calendar, and the page that begins one."""

from functools import partial
from typing import Any, Final

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from nightpact.formats.dollars import fine_dollars
from tournament.accounts.permissions import require_organizer
from tournament.clubs.access import access_run_club, membership
from tournament.clubs.models import Club
from tournament.seasons import schedule
from tournament.seasons.standings import access_season
from tournament.web.forms import CountField, LineField, NumbersField, ServiceForm
from tournament.web.shortcuts import SignedInRequest, attachment, posted

ROWS_A_PAGE: Final = 50


class SeasonForm(ServiceForm):
    name = LineField(label="The season's name")
    tournament = forms.TypedChoiceField(
        label="Its first round",
        coerce=int,
        help_text="Every round has its terms, its time of day, and a spending cap as large.",
    )
    rounds = CountField(initial=10)
    every_days = CountField(label="Days from one round to the next", initial=7)
    time_zone = LineField(help_text="Rounds keep to this zone's clock when it changes.")
    points = NumbersField(
        label="Points by place", initial=", ".join(map(str, schedule.USUAL_POINTS))
    )
    best = CountField(
        label="Results that count", required=False, help_text="Each coach's best. Left empty, all."
    )

    def __init__(self, club: Club, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.patterns = schedule.patterns_at(club).values_list("pk", "name", "budget__cap")
        self.fields["tournament"].choices = [  # type: ignore[attr-defined]
            (pk, f"{name}, with a cap of {fine_dollars(cap)} a round" if cap else name)
            for pk, name, cap in self.patterns
        ]


@never_cache
@login_required
def begin(request: SignedInRequest, club_id: int) -> HttpResponse:
    club = access_run_club(request.user, club_id)
    require_organizer(request.user)
    form = SeasonForm(club, posted(request), initial={"time_zone": request.user.time_zone or "UTC"})
    if form.submit(partial(schedule.begin_season, request.user)):
        return redirect(form.outcome)
    return render(request, "seasons/begin.html", {"club": club, "form": form})


@require_safe
@never_cache
def season(request: HttpRequest, season_id: int) -> HttpResponse:
    so_far = access_season(season_id)
    context = {
        "season": so_far.season,
        "so_far": so_far,
        "page": Paginator(so_far.standings, ROWS_A_PAGE).get_page(request.GET.get("page")),
        "member": membership(so_far.season.club_id, request.user.pk),
    }
    return render(request, "seasons/season.html", context)


@require_safe
def calendar(request: HttpRequest, season_id: int) -> HttpResponse:
    name = f"nightpact-season-{season_id}.ics"
    return attachment(access_season(season_id).calendar(), "text/calendar; charset=utf-8", name)


@require_POST
@login_required
def stop(request: SignedInRequest, season_id: int) -> HttpResponse:
    schedule.stop_season(request.user, season_id)
    return redirect("season", season_id)
