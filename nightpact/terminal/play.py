"""`nightpact play`: one match, shown as it is played."""

from collections.abc import Sequence
from contextlib import nullcontext

from rich.console import Console
from rich.text import Text

from agents.contract import Reply
from agents.llm.faults import Outage
from arena.record import Record
from nightpact.matches.lineup import random_seed
from nightpact.matches.output_files import check_trace_path
from nightpact.matches.runs import MOST_MATCHES, Run
from nightpact.matches.seating import SeatedMatch, prove_models
from nightpact.matches.trace import ELSEWHERE, Trace, tracing
from nightpact.terminal import record_files
from nightpact.terminal.arguments import (
    Parser,
    add_lineup_arguments,
    add_trace_argument,
    file_path,
    lineup_from,
    whole_number,
)
from nightpact.terminal.commentary import Commentary
from nightpact.terminal.failures import fail


def make_parser() -> Parser:
    parser = Parser("play", "Play one match in the terminal.")
    add_lineup_arguments(parser)
    parser.add_argument(
        "--match",
        type=whole_number(1, MOST_MATCHES),
        metavar="N",
        help="play the Nth match that `simulate` would, given the same arguments",
    )
    parser.add_argument("--out", type=file_path, metavar="FILE", help="write the record here")
    add_trace_argument(parser)
    return parser


def main(arguments: Sequence[str]) -> None:
    given = make_parser().parse_args(arguments)
    seed, match, out = given.seed, given.match, given.out
    if match and seed is None:
        fail("--match needs the run's --seed, which is the seed of its first record.")
    run = Run(lineup_from(given), str(random_seed() if seed is None else seed))
    run_seed = run.seed if match and match > 1 else None
    number = match or 1
    check_trace_path(given.trace, out)
    with (
        record_files.writing(out, run_seed=run_seed) if out else nullcontext() as write,
        tracing(given.trace, run) if given.trace else nullcontext() as trace,
    ):
        if trace and trace.abandon(lambda other: False):
            fail(f"{trace.path} holds the calls of a finished match. {ELSEWHERE}")
        record = None
        try:
            record = _play(run, number, trace)
        finally:
            if trace and record is None:
                trace.give_up(lambda other: True)
        if write:
            write(record.model_dump_json().encode())


def _play(run: Run, number: int, trace: Trace | None) -> Record:
    lineup, seed = run.lineup_of(number), run.seed_of(number)
    console, warned = Console(), set()

    def warn(outage: Outage) -> None:
        if outage.advice not in warned:
            warned.add(outage.advice)
            patience = f"Trying again for up to {lineup.patience:g} s."
            console.print(Text(f"{outage} {patience}", "yellow"))

    with console.status("Trying the model") if lineup.models else nullcontext():
        tests = prove_models(lineup, on_outage=warn, trace=trace)
    console.print(Text(f"{lineup.terms.game.title}, seed {seed}", "bold"))
    seated = SeatedMatch(
        lineup, seed, on_outage=warn, trace=trace.of_match(number) if trace else None
    )
    commentary = Commentary(console, lineup)
    commentary.opening(seated.match.events)
    replies: list[tuple[str, Reply]] = []
    with console.status("Thinking") if lineup.models else nullcontext():
        for played in seated.table.play():
            commentary.window(played, seated.match.standings)
            replies += played.replies.items()
    if lineup.models:
        commentary.usage(seated, replies, tests)
    return seated.record()
