"""A club's page, joining it, and its organizers' page."""

from collections.abc import Callable
from functools import partial
from typing import Any, Final

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from tournament.clubs import management
from tournament.clubs.access import (
    access_club,
    access_run_club,
    clubs_of,
    membership,
    seasons_at,
    tables_at,
)
from tournament.clubs.forms import AnnouncementForm, BanForm, ClubForm, HookForm
from tournament.clubs.models import Club, Member
from tournament.web.forms import ServiceForm
from tournament.web.routes import absolute
from tournament.web.shortcuts import SignedInRequest, posted, refusal_shown

ROWS_A_PAGE: Final = 50
TABLES_A_PAGE: Final = 12
LATEST_ANNOUNCEMENTS: Final = 5


@never_cache
@login_required
def clubs(request: SignedInRequest) -> HttpResponse:
    form = ClubForm(posted(request))
    if form.submit(partial(management.found_club, request.user)):
        return redirect("manage_club", form.outcome.pk)
    return render(
        request, "clubs/clubs.html", {"form": form, "memberships": clubs_of(request.user)}
    )


@require_safe
@never_cache
def club(request: HttpRequest, club_id: int) -> HttpResponse:
    shown, member = access_club(club_id), membership(club_id, request.user.pk)
    tables = Paginator(tables_at(shown, member), TABLES_A_PAGE)
    announcements = shown.announcements.select_related("author").order_by("-id")
    context = {
        "club": shown,
        "member": member,
        "organizers": shown.members.filter(role__in=Member.ORGANIZERS).select_related("user"),
        "seasons": seasons_at(shown, member),
        "page": tables.get_page(request.GET.get("page")),
        "announcements": member and announcements[:LATEST_ANNOUNCEMENTS],
    }
    return render(request, "clubs/club.html", context)


@never_cache
@login_required
def join(request: SignedInRequest, club_id: int) -> HttpResponse:
    shown, invitation = access_club(club_id), request.GET.get("invitation", "")
    if request.method == "POST":
        with refusal_shown(request):
            management.join(request.user, club_id, invitation=invitation)
        return redirect(shown)
    if membership(club_id, request.user.pk):
        return redirect(shown)
    closed = management.why_not_joining(request.user, shown, invitation)
    return render(request, "clubs/join.html", {"club": shown, "closed": closed})


@require_safe
@never_cache
@login_required
def manage(request: SignedInRequest, club_id: int) -> HttpResponse:
    return _management_page(request, access_run_club(request.user, club_id))


def _management_page(request: SignedInRequest, club: Club, **refused: ServiceForm) -> HttpResponse:
    members = Paginator(club.members.select_related("user"), ROWS_A_PAGE)
    entrance = reverse("join_club", args=[club.pk], query={"invitation": club.invitation})
    context = {
        "club": club,
        "own": membership(club.pk, request.user.pk),
        "invitation": absolute(entrance),
        "page": members.get_page(request.GET.get("page")),
        "bans": club.bans.select_related("user"),
        "hosts": settings.POST_HOSTS,
        "about_form": ClubForm(initial=vars(club)),
        "announcements_form": AnnouncementForm(club),
        "bans_form": BanForm(),
        "hooks_form": HookForm(),
    }
    return render(request, "clubs/manage.html", context | refused)


def _form_view(
    panel: str, form_for: Callable[..., ServiceForm], service: Callable[..., object], done: str
) -> Callable[..., HttpResponse]:
    """For one of the forms on the organizers' page. `form_for` takes the club and the data."""

    @require_POST
    @never_cache
    @login_required
    def view(request: SignedInRequest, club_id: int) -> HttpResponse:
        run = access_run_club(request.user, club_id)
        form = form_for(run, request.POST)
        if not form.submit(partial(service, request.user, club_id)):
            return _management_page(request, run, **{f"{panel}_form": form})
        messages.success(request, done)
        return redirect("manage_club", club_id)

    return view


def _button(
    service: Callable[..., None], *fields: str, back_to: str = "manage_club"
) -> Callable[..., HttpResponse]:
    @require_POST
    @login_required
    def view(request: SignedInRequest, club_id: int, **ids: int) -> HttpResponse:
        sent: dict[str, Any] = {name: request.POST.get(name, "") for name in fields}
        with refusal_shown(request):
            service(request.user, club_id, **ids, **sent)
        return redirect(back_to, club_id)

    return view


describe = _form_view("about", lambda _, data: ClubForm(data), management.describe_club, "Saved.")
announce = _form_view("announcements", AnnouncementForm, management.announce, "It is announced.")
ban = _form_view("bans", lambda _, data: BanForm(data), management.ban, "They are banned.")
add_hook = _form_view("hooks", lambda _, data: HookForm(data), management.add_hook, "It is added.")
leave = _button(management.leave, back_to="club")
renew_invitation = _button(management.renew_invitation)
set_role = _button(management.set_role, "role")
remove_member = _button(management.remove_member)
lift_ban = _button(management.lift_ban)
remove_hook = _button(management.remove_hook)
