"""The leaderboard and the profiles. They need no sign-in."""

from typing import Final

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from arena.games import DEFAULT_GAME, GAMES
from tournament.ratings.leaderboards import AMONG, Leaderboard
from tournament.ratings.models import PROVING_TABLES, RATED_SOLOS
from tournament.ratings.profiles import Profile, access_coach, access_house_agent
from tournament.tables.access import access_game

TABLES_A_PAGE: Final = 20


@require_safe
@never_cache
def leaderboard(request: HttpRequest, game: str = DEFAULT_GAME) -> HttpResponse:
    chosen = access_game(game)
    typed = request.GET.get("among", "").strip().lower()
    among = typed if typed in AMONG else "everyone"
    is_open = request.GET.get("tables", "").strip().lower() == "open"
    board = Leaderboard(chosen.name, among, is_open=is_open)
    page, rungs = board.page(request.GET.get("page"))
    own, own_page = board.find(request.user.pk) or (None, None)
    context = {
        "game": chosen,
        "games": GAMES.values(),
        "among": among,
        "is_open": is_open,
        "groups": list(AMONG),
        "page": page,
        "rungs": rungs,
        "own": own,
        "own_page": own_page,
        "proving_tables": PROVING_TABLES,
        "rated_solos": RATED_SOLOS,
    }
    return render(request, "ratings/leaderboard.html", context)


@require_safe
@never_cache
def coach(request: HttpRequest, username: str) -> HttpResponse:
    reader = request.user.pk
    return _profile_page(request, Profile(access_coach(username, reader), reader))


@require_safe
@never_cache
def house(request: HttpRequest, house_id: int) -> HttpResponse:
    return _profile_page(request, Profile(access_house_agent(house_id), request.user.pk))


def _profile_page(request: HttpRequest, profile: Profile) -> HttpResponse:
    page = Paginator(profile.history, TABLES_A_PAGE).get_page(request.GET.get("page"))
    context = {"profile": profile, "page": page, "outings": list(map(profile.outing, page))}
    return render(request, "ratings/profile.html", context)
