from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.conf import settings

from agents.llm import troubles
from agents.llm.provider import HOW_TO_ADD_A_MODEL
from arena.games import DEFAULT_GAME, GAMES, find_game
from arena.text import listed
from nightpact import home
from nightpact.formats.dollars import fine_dollars
from nightpact.terminal.arguments import whole_number
from tournament.accounts.sign_in import sign_in_path
from tournament.config.demo import Demo, prepare_demo
from tournament.config.embedded import demo_site, stop_at_a_signal
from tournament.launching.publishing import publish_sample
from tournament.management import base
from tournament.tables.models import Tournament


class Command(base.Command):
    help = "Serve a tournament on this machine, with one seat for you."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--port",
            type=whole_number(0, 65_535),
            default=8000,
            metavar="N",
            help="default 8000; 0 takes any free port",
        )
        parser.add_argument(
            "--game", default=DEFAULT_GAME, help=f"{listed(GAMES, 'or')}; default {DEFAULT_GAME}"
        )

    def handle(self, *args: Any, port: int, game: str, **options: Any) -> None:
        chosen = find_game(game)
        stop_at_a_signal()
        with demo_site(port) as server:
            demo = prepare_demo(chosen)
            self.stdout.write(_welcome(demo, publish_sample(), settings.SITE_URL))
            self.stdout.flush()
            server.serve_forever()


def _welcome(demo: Demo, sample: Tournament, site: str) -> str:
    table = demo.table
    if table.model:
        agents = "\n".join(_about_the_model(demo))
    else:
        agents = f"No model is configured, so the agents are bots.\n{HOW_TO_ADD_A_MODEL}"
    if demo.earlier:
        news = f'The agents have changed, so "{table}" is a new table. "{demo.earlier}" is kept.'
    else:
        news = f'Opened "{table}".' if demo.is_new else f'Carrying on with "{table}".'
    return f"""\
Nightpact is at {site}/

{news} The game is {table.game.title}.
{agents}

  Coach:      {site}{sign_in_path(demo.coach, table)}
  Organizer:  {site}{sign_in_path(demo.organizer, table)}
  Spectator:  {site}{table.get_absolute_url()}

Or watch a match that a language model played with bots, at {site}{sample.get_absolute_url()}

Data is kept in {home.folder()}. Ctrl-C stops it."""


def _about_the_model(demo: Demo) -> Iterator[str]:
    budget = demo.table.budget
    yield f"The agents play on {demo.table.model}."
    if demo.unproved == troubles.SLOW:
        yield "It is slow to answer its test call, so it is unproved."
    elif demo.unproved:
        yield f"Its test call failed. {demo.unproved.reason} {demo.unproved.remedy}"
    yield (
        f"Expect the table to cost {fine_dollars(budget.expected)}. Its hard cap is"
        f" {fine_dollars(budget.cap)},\nat {budget.tariff.price}."
    )
    providers = settings.PROVIDERS
    if demo.is_new and not (provider := providers.find(demo.table.model)).price_is_known:
        yield f"That price is a guess, and so is the cap. {provider.how_to_price}"
