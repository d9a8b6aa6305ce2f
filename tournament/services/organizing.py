"""What an organizer does."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Final

from django.conf import settings
from django.contrib.auth.models import Permission
from django.db import transaction
from django.utils import timezone

from agents.llm.provider import HOW_TO_ADD_A_MODEL
from arena.errors import BadSetup
from arena.games import DEFAULT_GAME, find_game
from tournament.access import access_organized_table, require_organizer
from tournament.durations import spelled
from tournament.errors import Refusal
from tournament.models import Match, Pace, Phase, Tournament, User
from tournament.money import dollars
from tournament.services import phases
from tournament.services.locking import locked_table

USUAL_FEE_CENTS: Final = 15_00
HIGHEST_FEE_CENTS: Final = 10_000_00
USUAL_DAY: Final = {Pace.QUICK: timedelta(minutes=10), Pace.CLASSIC: timedelta(hours=12)}
CLASSIC_NIGHT: Final = timedelta(hours=12)
SHORTEST_PHASE: Final = timedelta(seconds=1)
LONGEST_PHASE: Final = timedelta(days=7)
FURTHEST_START: Final = timedelta(days=365)


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A tournament as its organizer describes it. None stands for the usual."""

    name: str
    game: str = DEFAULT_GAME
    options: Mapping[str, Any] = field(default_factory=dict)
    seats: int | None = None
    fee_cents: int = USUAL_FEE_CENTS
    model: str = ""
    house: str = Tournament.House.BOTS
    house_seats: int = 0
    pace: str = Pace.QUICK
    day_length: timedelta | None = None
    night_length: timedelta | None = None
    # Without one, it starts when the last coach's seat is taken.
    starts_at: datetime | None = None


def launch(organizer: User, plan: Plan) -> Tournament:
    require_organizer(organizer)
    table = _table_for(plan)
    _check_seating(table)
    _check_times(table)
    with transaction.atomic():
        table.organizer = organizer
        table.save()
        Match.objects.create(tournament=table, seed=secrets.token_hex(16))
        phases.advance(table)
    return table


def start_now(organizer: User, table_id: int) -> None:
    with locked_table(access_organized_table(organizer, table_id).pk) as table:
        if table.phase != Phase.OPEN:
            raise Refusal("This tournament is no longer waiting to start.")
        if table.house == Tournament.House.NONE and table.seats.count() < table.seat_count:
            raise Refusal("Some seats are empty, and this table has no house agents to fill them.")
        phases.start(table)
        phases.advance(table)


def cancel(organizer: User, table_id: int) -> None:
    with locked_table(access_organized_table(organizer, table_id).pk) as table:
        if table.is_over:
            raise Refusal("This tournament is already over.")
        phases.cancel(table, "The organizer cancelled it.")


def set_organizer(user: User, *, allowed: bool) -> None:
    permission = Permission.objects.get(content_type__app_label="tournament", codename="organize")
    if allowed:
        user.user_permissions.add(permission)
    else:
        user.user_permissions.remove(permission)


def _table_for(plan: Plan) -> Tournament:
    try:
        game = find_game(plan.game)
    except BadSetup as error:
        raise Refusal(str(error), field="game") from None
    seats = game.usual_seats if plan.seats is None else plan.seats
    try:
        options = game.read_options(plan.options, seats)
    except BadSetup as error:
        raise Refusal(str(error), field="options" if seats in game.seats else "seats") from None
    if not 0 <= plan.fee_cents <= HIGHEST_FEE_CENTS:
        raise Refusal(f"A fee is from $0 to {dollars(HIGHEST_FEE_CENTS)}.", field="fee_cents")
    if plan.pace == Pace.QUICK and plan.night_length is not None:
        raise Refusal(
            "A quick night lasts as long as the agents take. Clear this, or choose the classic"
            " pace.",
            field="night_length",
        )
    usual_night = CLASSIC_NIGHT if plan.pace == Pace.CLASSIC else None
    return Tournament(
        name=plan.name,
        game_name=game.name,
        rules_version=game.version,
        options=options.model_dump(mode="json"),
        seat_count=seats,
        fee_cents=plan.fee_cents,
        model=plan.model,
        house=plan.house,
        house_seats=plan.house_seats,
        pace=plan.pace,
        day_length=USUAL_DAY[Pace(plan.pace)] if plan.day_length is None else plan.day_length,
        night_length=usual_night if plan.night_length is None else plan.night_length,
        deadline=plan.starts_at,
    )


def _check_seating(table: Tournament) -> None:
    if table.model and settings.PROVIDER is None:
        raise Refusal(f"This site has no model server. {HOW_TO_ADD_A_MODEL}", field="model")
    if table.house == Tournament.House.MODEL and not table.model:
        raise Refusal("This table has no model. Name one, or choose house bots.", field="house")
    if table.house_seats > table.seat_count:
        raise Refusal(f"The table has only {table.seat_count} seats.", field="house_seats")
    if table.house_seats and table.house == Tournament.House.NONE:
        raise Refusal("Choose who fills the house's seats, or keep none.", field="house_seats")


def _check_times(table: Tournament) -> None:
    for name, length in (("day_length", table.day_length), ("night_length", table.night_length)):
        if length is not None and not SHORTEST_PHASE <= length <= LONGEST_PHASE:
            limits = f"{spelled(SHORTEST_PHASE)} to {spelled(LONGEST_PHASE)}"
            raise Refusal(f"This can be from {limits}.", field=name)
    now = timezone.now()
    if table.deadline and not now < table.deadline < now + FURTHEST_START:
        raise Refusal("The start must be in the future, and within a year.", field="starts_at")
