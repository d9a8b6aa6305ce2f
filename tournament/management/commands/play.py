from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.conf import settings
from rich.console import Console
from rich.text import Text

from agents.llm.faults import Outage
from agents.llm.meter import Tally
from agents.table import Table
from arena.match import Match
from tournament.management import base
from tournament.terminal import files
from tournament.terminal.commentary import Commentary
from tournament.terminal.lineup import Lineup, add_lineup_arguments


class Command(base.Command):
    help = "Play one match in the terminal."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_lineup_arguments(parser)
        parser.add_argument("--out", type=Path, metavar="FILE", help="write the record here")

    def handle(self, *args: Any, seed: int, out: Path | None, **options: Any) -> None:
        lineup = Lineup.from_arguments(options, settings.PROVIDER)
        with files.writing(out) if out else nullcontext() as write:
            match = self._play(lineup, seed)
            if write:
                write(match.record(prompt=lineup.prompt).model_dump_json().encode())

    def _play(self, lineup: Lineup, seed: int) -> Match:
        console, match, tally = Console(), Match(lineup.terms, str(seed)), Tally()
        warned = set()

        def warn(outage: Outage) -> None:
            if outage.trouble not in warned:
                warned.add(outage.trouble)
                patience = f"Trying again for up to {lineup.patience:g} s."
                console.print(Text(f"{outage.trouble.reason} {patience}", "yellow"))

        console.print(Text(f"{lineup.terms.game.title}, seed {seed}", "bold"))
        commentary = Commentary(console, lineup)
        retries, defaults = 0, []
        with console.status("Thinking") if lineup.uses_a_model else nullcontext():
            for played in Table(match, lineup.agents(tally), lineup.patience, warn).play():
                commentary.window(played, match.standings)
                retries += sum(reply.retries for reply in played.replies.values())
                defaults += [reply.default for reply in played.replies.values() if reply.default]
        if lineup.uses_a_model:
            commentary.usage(tally.readings, retries, defaults)
        return match
