"""The demo's two people and its table."""

from typing import Final, NamedTuple

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth.hashers import make_password

from agents.llm.client import Model
from agents.llm.faults import Outage
from agents.llm.meter import Tally
from agents.llm.probe import prove
from agents.llm.troubles import Trouble
from arena.game import AnyGame
from arena.games import DEFAULT_GAME, GAMES
from arena.text import shortened
from tournament.accounts import permissions
from tournament.accounts.models import User
from tournament.launching import launcher
from tournament.money import ledger
from tournament.money.balances import wallet_balance
from tournament.tables.launch_terms import LaunchTerms
from tournament.tables.models import Phase, Tournament

# The demo must be up in seconds, and a local model may take longer than that to load.
TEST_CALL_SECONDS: Final = 1.5


class Demo(NamedTuple):
    coach: User
    organizer: User
    table: Tournament
    is_new: bool
    # An unfinished table of the demo's that has other agents than this one.
    earlier: Tournament | None = None
    # Why the model's test call failed, if it did.
    unproved: Trouble | None = None


def prepare_demo(game: AnyGame = GAMES[DEFAULT_GAME]) -> Demo:
    """Carry on with the demo's table for this game and model, or open one."""
    coach, organizer = _person("coach"), _person("organizer")
    permissions.set_organizer(organizer, allowed=True)

    model = settings.PROVIDERS.default
    unfinished = Tournament.objects.filter(
        organizer=organizer, game_name=game.name, phase__in=(Phase.OPEN, Phase.DAY, Phase.NIGHT)
    )
    tables = [table for table in unfinished.order_by("-id") if table.name == _name(table.model)]
    if table := next((table for table in tables if table.model == model), None):
        return Demo(coach, organizer, table, is_new=False)

    terms = LaunchTerms(
        name=_name(model),
        game=game.name,
        model=model,
        house=Tournament.House.MODEL if model else Tournament.House.BOTS,
        house_seats=game.usual_seats - 1,
        # The demo can't ask for a price. If this one is a guess, the command says so.
        price=settings.PROVIDERS.find(model).price if model else None,
    )
    test_call = Tally()
    unproved = _try_the_model(game, test_call)
    if wallet_balance(coach) < terms.fee_cents:
        ledger.refill_wallet(coach)
    table = launcher.open_table(organizer, terms, {model: test_call})
    earlier = tables[0] if tables else None
    return Demo(coach, organizer, table, is_new=True, earlier=earlier, unproved=unproved)


def _try_the_model(game: AnyGame, tally: Tally) -> Trouble | None:
    """A wrong key or model raises Outage. A server that is only late is given its chance."""
    if not settings.PROVIDERS.default:
        return None
    provider = settings.PROVIDERS.find(settings.PROVIDERS.default)
    model = Model(provider, tally)
    try:
        prove(model, game, seconds=TEST_CALL_SECONDS)
    except Outage as outage:
        if not outage.trouble.passes:
            raise
        return outage.reworded
    return None


def _name(model: str) -> str:
    return shortened(f"Demo on {model}", 80) if model else "Demo with bots"


def _person(username: str) -> User:
    user, is_new = User.objects.get_or_create(
        username=username,
        defaults={"password": make_password(None), "email": f"{username}@localhost"},
    )
    # So that a table for cash can be tried too.
    if is_new:
        EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
    ledger.open_wallet(user)
    return user
