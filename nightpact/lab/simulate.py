"""`nightpact simulate`: play a run's matches, carrying on from those already in its file."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from time import monotonic
from typing import BinaryIO, Final, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from agents.llm.faults import Outage
from arena.errors import BadSetup
from nightpact.formats.dollars import fine_dollars
from nightpact.lab import report_files, run_file
from nightpact.lab.figures import counted_matches
from nightpact.lab.outcomes import Outcome
from nightpact.lab.parallel import MOST_JOBS, WorkerLost, cores
from nightpact.lab.run_file import RunFile
from nightpact.lab.simulation import play_matches
from nightpact.lab.totals import Totals
from nightpact.matches.budget import Budget, CapReached
from nightpact.matches.costs import (
    TOKEN_LIMIT,
    USUAL_CAP,
    CostEstimate,
    cap_for,
    costs,
    without_a_price,
)
from nightpact.matches.lineup import random_seed
from nightpact.matches.output_files import check_trace_path, is_stdout
from nightpact.matches.runs import MOST_MATCHES, Run
from nightpact.matches.seating import prove_models
from nightpact.matches.trace import Trace, tracing
from nightpact.terminal.arguments import (
    Parser,
    add_lineup_arguments,
    add_trace_argument,
    file_path,
    lineup_from,
    microdollars,
    whole_number,
)
from nightpact.terminal.failures import (
    CAP_REACHED,
    INTERRUPTED,
    SERVER_DOWN,
    WORKER_LOST,
    fail,
    warn,
)

T = TypeVar("T")

SECONDS_A_FRAME: Final = 0.1


def make_parser() -> Parser:
    parser = Parser("simulate", "Play many matches, write one record a line, and report on them.")
    parser.add_argument(
        "--matches",
        type=whole_number(1, MOST_MATCHES),
        required=True,
        metavar="N",
        help="how many in all, counting those already in the file",
    )
    add_lineup_arguments(parser)
    parser.add_argument(
        "--jobs",
        type=whole_number(1, MOST_JOBS),
        metavar="N",
        help="matches played at once, for bots one on each core; it doesn't change the records",
    )
    parser.add_argument(
        "--out",
        type=file_path,
        metavar="FILE",
        help="write here, not to standard output; the same command again carries on",
    )
    parser.add_argument(
        "--cap",
        type=microdollars,
        metavar="DOLLARS",
        help=f"the most to spend on models; {fine_dollars(USUAL_CAP)} by default",
    )
    add_trace_argument(parser)
    report_files.add_report_arguments(parser)
    return parser


def main(arguments: Sequence[str]) -> None:
    given = make_parser().parse_args(arguments)
    out: Path | None = given.out
    console = Console(file=sys.stdout if out and not is_stdout(out) else sys.stderr)
    report_files.check_paths({"html": given.html, "csv": given.csv}, out)
    check_trace_path(given.trace, out, given.html, given.csv)
    to_stdout = partial(_print, sys.stdout.buffer)
    with ExitStack() as stack:
        # What a user's module prints must not fall among the records.
        stack.enter_context(redirect_stdout(sys.stderr))
        lineup = lineup_from(given)
        file = stack.enter_context(run_file.opened(out)) if out else None
        seed = given.seed
        if seed is None:
            seed = (file and file.seed) or random_seed()

        simulation, capped = Simulation(Run(lineup, str(seed)), given.matches, file), None
        try:
            if file:
                simulation.resume(file, given.jobs)
            trace = given.trace and stack.enter_context(simulation.traced(given.trace))
            simulation.play(file.write if file else to_stdout, given.jobs, given.cap, trace)
        except CapReached as reached:
            capped = str(reached)
        except Outage as outage:
            fail(f"{outage} {simulation.how_to_go_on()}", SERVER_DOWN)
        except WorkerLost as error:
            fail(f"{error} {simulation.how_to_go_on()}", WORKER_LOST)
        except KeyboardInterrupt:
            fail(f"Interrupted. {simulation.how_to_go_on()}", INTERRUPTED)

    if simulation.done:
        print(f"{counted_matches(simulation.done)} from seed {seed}.", file=sys.stderr)
        report_files.publish(simulation.totals, given, console)
    if capped:
        fail(f"{capped} {simulation.how_to_go_on(' with a higher --cap')}", CAP_REACHED)


class Simulation:
    """A run as it goes: how many of its matches are done, their totals, and what they cost."""

    def __init__(self, run: Run, matches: int, file: RunFile | None) -> None:
        self.run, self.matches, self.file = run, matches, file
        self.totals = Totals(run.lineup.terms.game)
        self.done = self.spent = 0
        # None for a pipe or a device, which a later command can't carry on from.
        self.out = file.path if file and file.path.is_file() else None

    def resume(self, file: RunFile, jobs: int | None) -> None:
        if file.held > self.matches:
            raise BadSetup(
                f"{file.path} holds {counted_matches(file.held)} already. Give --matches at least"
                " that many, or --out another path."
            )
        self.done = file.held
        with (
            closing(file.outcomes(self.run, min(jobs or cores(), cores()))) as outcomes,
            closing(_with_a_bar(outcomes, "Recounting", 0, file.held)) as shown,
        ):
            for outcome in shown:
                self._count(outcome)
        file.mend()
        if file.held:
            print(f"{file.path} holds {counted_matches(file.held)} of this run.", file=sys.stderr)

    @contextmanager
    def traced(self, path: Path) -> Iterator[Trace]:
        """For after `resume`. The calls of a match that has no record are marked, and stay."""
        if not self.run.lineup.models:
            warn(f"No seat is a model, so {path} will have no calls.")
        with tracing(path, self.run) as trace:
            held = trace.abandon(lambda number: number > self.done)
            if self.run.lineup.models and (missing := self.done - len(held)):
                warn(f"{path} lacks the calls of {counted_matches(missing)}, played without it.")
            try:
                yield trace
            finally:
                if self.done < self.matches:
                    trace.give_up(lambda number: number > self.done)

    def play(
        self, write: Callable[[bytes], None], jobs: int | None, cap: int | None, trace: Trace | None
    ) -> None:
        lineup, numbers, budget = self.run.lineup, range(self.done + 1, self.matches + 1), None
        if lineup.models and numbers:
            estimate, most = CostEstimate.of(lineup), cap_for(lineup, cap)
            # An unpriced model has a limit on tokens in place of a cap. It starts afresh each time.
            file = None if lineup.unpriced else self.file
            unrecorded = max(file.billed() - self.spent, 0) if file else 0
            quote = estimate.quote(len(numbers), cap, self.spent + unrecorded)
            print(without_a_price(lineup) if lineup.unpriced else quote, file=sys.stderr)
            budget = Budget(
                most,
                expected=estimate.expected,
                matches=self.done,
                spent=self.spent,
                unrecorded=unrecorded,
                note=file.note_bill if file else lambda spent: None,
            )
            # Models leave the cores idle: what limits them is the number of calls at once.
            jobs = jobs or min(lineup.matches_at_once, MOST_JOBS)
        try:
            if budget:
                with budget.testing():
                    prove_models(lineup, budget, trace=trace)
            with (
                closing(
                    play_matches(self.run, numbers, jobs or cores(), budget, trace)
                ) as simulated,
                closing(_with_a_bar(simulated, "Playing", self.done, self.matches)) as shown,
            ):
                for record, outcome in shown:
                    write(record)
                    self.done += 1
                    self._count(outcome)
        except CapReached:
            assert budget
            if lineup.unpriced:
                raise CapReached(f"With no price, a run may use only {TOKEN_LIMIT}.") from None
            raise CapReached(_at_the_cap(budget, self.spent)) from None
        finally:
            if budget:
                budget.close()
                print(*costs(lineup, budget.by_model), sep="\n", file=sys.stderr)

    def how_to_go_on(self, change: str = "") -> str:
        so_far = f"{self.done:,} of {counted_matches(self.matches)}"
        if self.out:
            return f"{self.out} has {so_far}. Run the same command{change} to go on."
        return (
            f"Seed {self.run.seed} got through {so_far}. To go on, put the records in a file and"
            f" run the same command{change}, giving that file as --out."
        )

    def _count(self, outcome: Outcome) -> None:
        self.totals.add(outcome)
        self.spent += sum(showing.microdollars or 0 for showing in outcome.showings)


def _at_the_cap(budget: Budget, recorded: int) -> str:
    spent = fine_dollars(budget.spent)
    if lost := budget.spent - budget.on_tests - budget.unrecorded - recorded:
        spent += f", of which {fine_dollars(lost)} went on matches that it cut short"
    if budget.unrecorded:
        earlier = fine_dollars(budget.unrecorded)
        spent += f". That counts {earlier} for earlier runs' test calls and unfinished matches"
    return f"The cap of {fine_dollars(budget.cap)} allows no more. Spent: {spent}."


def _with_a_bar(items: Iterable[T], doing: str, done: int, total: int) -> Generator[T, None, None]:
    """The items, with a bar on standard error if that is a terminal."""
    if not sys.stderr.isatty() or done == total:
        yield from items
        return
    # Drawn between items and not by a thread, which a worker must not be forked beside.
    with Progress(
        *(doing, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task, due = bar.add_task(doing, completed=done, total=total), 0.0
        for count, item in enumerate(items, start=done + 1):
            yield item
            if monotonic() >= due:
                bar.update(task, completed=count, refresh=True)
                due = monotonic() + SECONDS_A_FRAME


def _print(stdout: BinaryIO, line: bytes) -> None:
    try:
        # As bytes: a record is UTF-8, whatever the terminal's encoding.
        stdout.write(line + b"\n")
        stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BadSetup(f"Can't write to standard output: {error.strerror}.") from None
