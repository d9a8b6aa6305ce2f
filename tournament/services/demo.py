"""The demo's two people and its table."""

from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.hashers import make_password

from arena.games import DEFAULT_GAME, find_game
from arena.text import shortened
from tournament.models import Phase, Tournament, User
from tournament.selectors.balances import wallet_balance
from tournament.services import ledger, organizing


class Demo(NamedTuple):
    coach: User
    organizer: User
    table: Tournament
    is_new: bool
    # An unfinished table of the demo's that has other agents than this one.
    earlier: Tournament | None


def prepare_demo() -> Demo:
    """Carry on with the demo's table for this model, or open one."""
    coach, organizer = _person("coach"), _person("organizer")
    organizing.set_organizer(organizer, allowed=True)

    model = settings.PROVIDER.model if settings.PROVIDER else ""
    unfinished = Tournament.objects.filter(
        organizer=organizer, phase__in=(Phase.OPEN, Phase.DAY, Phase.NIGHT)
    )
    tables = [table for table in unfinished.order_by("-id") if table.name == _name(table.model)]
    if table := next((table for table in tables if table.model == model), None):
        return Demo(coach, organizer, table, is_new=False, earlier=None)

    plan = organizing.Plan(
        name=_name(model),
        model=model,
        house=Tournament.House.MODEL if model else Tournament.House.BOTS,
        house_seats=find_game(DEFAULT_GAME).usual_seats - 1,
    )
    if wallet_balance(coach) < plan.fee_cents:
        ledger.top_up(coach)
    table = organizing.launch(organizer, plan)
    return Demo(coach, organizer, table, is_new=True, earlier=tables[0] if tables else None)


def _name(model: str) -> str:
    return shortened(f"Demo on {model}", 80) if model else "Demo with bots"


def _person(username: str) -> User:
    user, _ = User.objects.get_or_create(
        username=username, defaults={"password": make_password(None)}
    )
    ledger.open_wallet(user)
    return user
