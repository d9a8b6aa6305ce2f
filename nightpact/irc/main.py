"""`nightpact irc`: check the settings and the models, then host games until it is stopped."""

import signal
from argparse import RawDescriptionHelpFormatter
from collections.abc import Sequence

from agents.llm.client import Model
from agents.llm.faults import Outage
from agents.llm.probe import prove
from agents.llm.providers import Providers
from nightpact.formats.dollars import fine_dollars
from nightpact.irc.connection import Connection, Dropped, Refused
from nightpact.irc.host import Host
from nightpact.irc.settings import Settings
from nightpact.irc.table_setup import GAME, TableSetup
from nightpact.matches.budget import CapReached, SeatMeter
from nightpact.matches.costs import USUAL_CAP, costs, without_a_price
from nightpact.matches.lineup import items
from nightpact.matches.lineup_file import LLM
from nightpact.terminal.arguments import Parser, microdollars, whole_number
from nightpact.terminal.failures import BAD_ARGUMENTS, SERVER_DOWN, fail, warn
from nightpact.terminal.rule_flags import add_rule_flags, rules_given, rules_help


def _parser() -> Parser:
    parser = Parser(
        "irc",
        "Host Trust in an IRC channel. Set NIGHTPACT_IRC_SERVER and NIGHTPACT_IRC_CHANNEL;\n"
        "docs/reference/settings.md has the rest.",
    )
    parser.add_argument(
        "--seats",
        type=items,
        default=(),
        metavar="A,B,…",
        help=f"who fills the seats that people leave empty: each a bot, {LLM}, {LLM}:MODEL, or"
        " the import path of a bot of your own; a short list repeats",
    )
    parser.add_argument(
        "--players",
        type=whole_number(GAME.seats[0], GAME.seats[-1]),
        metavar="N",
        help=f"the table's size; without it, {GAME.seats[-1]} people may join, and --seats"
        f" fills up to {GAME.usual_seats}",
    )
    parser.add_argument(
        "--cap",
        type=microdollars,
        metavar="DOLLARS",
        help=f"the most that this run spends on models; {fine_dollars(USUAL_CAP)} by default",
    )
    add_rule_flags(parser, [GAME.options_type])
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.epilog = f"Trust's options:\n{rules_help(GAME.options_type)}"
    return parser


def main(arguments: Sequence[str]) -> None:
    given = _parser().parse_args(arguments)
    settings = Settings.read()
    setup = TableSetup(
        settings.records,
        Providers.from_environment(),
        seats=given.seats,
        players=given.players,
        options=rules_given(GAME.name, GAME.options_type, vars(given)),
        cap=given.cap,
    )
    if setup.lineup.unpriced:
        warn(without_a_price(setup.lineup))
    _try_models(setup)

    def joined(nick: str) -> None:
        print(f"In {settings.channel} as {nick}. Records go to {settings.records}.", flush=True)

    connection = Connection(settings, Host(settings, setup), joined)
    before = signal.signal(signal.SIGTERM, lambda *_: connection.close())
    try:
        connection.run()
    except Dropped as cause:
        fail(str(cause), BAD_ARGUMENTS if isinstance(cause, Refused) else SERVER_DOWN)
    finally:
        signal.signal(signal.SIGTERM, before)
        for line in costs(setup.lineup, setup.budget.by_model):
            print(line)


def _try_models(setup: TableSetup) -> None:
    """A wrong key or name would otherwise show only as a game that is paused for ever."""
    for provider in setup.lineup.model_settings.values():
        try:
            prove(Model(provider, SeatMeter(provider, setup.budget)), GAME)
        except CapReached:
            fail("--cap leaves no room for one call of the model. Raise it.")
        except Outage as outage:
            if not outage.trouble.passes:
                raise
            warn(str(outage))
