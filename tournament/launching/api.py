"""Listing tournaments, and launching one."""

from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_serializer
from rest_framework.permissions import IsAuthenticatedOrReadOnly

from tournament.accounts.models import User
from tournament.accounts.permissions import require_organizer
from tournament.api.fields import Input, Shape, Word
from tournament.api.operations import Caller, Organizing, Public, operation
from tournament.common.errors import Refusal
from tournament.cups.progress import Progress
from tournament.cups.serializers import CupDetail
from tournament.launching import launcher
from tournament.spending.serializers import Costing, ListedModel
from tournament.tables import serializers as tables_serializers
from tournament.tables.launch_terms import TERMS, LaunchTerms
from tournament.tables.models import Phase
from tournament.tables.overview import listed_tables, listed_tournaments, overview
from tournament.watching.serializers import TournamentDetail


@extend_schema_serializer(component_name="Plan")
class LaunchRequest(Input):
    """Whatever is left out is the usual."""

    sample = {"name": "The Cup", "seats": 6, "house_seats": 4}

    def get_fields(self) -> dict[str, Any]:
        return {one.name: one.api_field() for one in TERMS}


class PhaseFilter(Shape):
    phase = Word(Phase.choices, required=False)


def _try_models(organizer: User, **terms: Any) -> dict[str, object]:
    return {"tried": launcher.try_models(organizer, LaunchTerms(**terms))}


@extend_schema_serializer(component_name="Cup")
class CupRequest(LaunchRequest):
    sample = {"name": "The Open", "entries": 40, "prizes": [50, 30, 20]}

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        fields["entries"].required = True
        return fields


def _try_for_a_table(organizer: User, **terms: Any) -> dict[str, object]:
    if "entries" in terms:
        raise Refusal("Launch a cup at `cups/`.", field="entries")
    return _try_models(organizer, **terms)


class Cups(Public):
    permission_classes = (IsAuthenticatedOrReadOnly,)

    @operation(
        "List the public cups", query=PhaseFilter, gives=tables_serializers.Tournament, paged=True
    )
    def get(self, request: Caller, **filters: str) -> object:
        return listed_tournaments().exclude(heat_seats=None).filter(**filters)

    @operation(
        "Launch a cup",
        description="Its id also serves under `tournaments/`, for its `seat/` and its `console/`.",
        takes=CupRequest,
        gives=CupDetail,
        created=True,
        idempotent=True,
        first=_try_models,
    )
    def post(self, request: Caller, tried: Any) -> object:
        return Progress(launcher.open_table(request.user, *tried))


class Tables(Public):
    permission_classes = (IsAuthenticatedOrReadOnly,)

    @operation(
        "List the public tournaments",
        query=PhaseFilter,
        gives=tables_serializers.Tournament,
        paged=True,
    )
    def get(self, request: Caller, **filters: str) -> object:
        return listed_tables().filter(**filters)

    @operation(
        "Launch a tournament",
        description="It first makes test calls to each model. Ask for a quote before you do.",
        takes=LaunchRequest,
        gives=TournamentDetail,
        created=True,
        idempotent=True,
        first=_try_for_a_table,
    )
    def post(self, request: Caller, tried: Any) -> object:
        return overview(launcher.open_table(request.user, *tried))


class Models(Organizing):
    @operation("List the site's models", gives=ListedModel, many=True)
    def get(self, request: Caller) -> object:
        require_organizer(request.user)
        return [
            {
                "provider": (provider := settings.PROVIDERS.find(name)),
                "is_default": name == settings.PROVIDERS.default,
                "price": provider.price if provider.price_is_known else None,
            }
            for name in settings.PROVIDERS.models
        ]


class Quotes(Organizing):
    @operation("Quote what a tournament's models would cost", takes=LaunchRequest, gives=Costing)
    def post(self, request: Caller, **terms: Any) -> object:
        require_organizer(request.user)
        return {"quote": launcher.quote(LaunchTerms(**terms))}
