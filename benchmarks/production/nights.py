import time
from collections import deque
from statistics import median

from benchmarks.production.rig import Rig
from benchmarks.production.spectators import watching
from benchmarks.report import Report

ROUNDS = range(1, 5)
CONNECTIONS = "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"


def warm_up(rig: Rig) -> None:
    """A new process is slow for its first few moves, and a site is seldom new."""
    deque(rig.play_night(rig.seat(2), 1))


def one_table(rig: Rig, report: Report) -> None:
    rig.delay, tables, ratios = 1, rig.seat(1), []
    for night in ROUNDS:
        dusk = time.time()
        deque(rig.play_night(tables, night))
        ratios += rig.over_floor(tables, night, dusk)
        rig.moves(tables, night)
    report.note("nights 1 to 4: " + ", ".join(f"{ratio:.2f}" for ratio in ratios))
    report.target("one table, 1 s model: worst night ÷ floor", max(ratios), most=1.2)


def cpu_for_a_decision(rig: Rig, report: Report) -> None:
    """Everything that the site does from dusk to the dawn emails, shared among the moves."""
    rig.delay, tables, costs = 1, rig.seat(10), []
    for night in ROUNDS:
        before = rig.cpu()
        deque(rig.play_night(tables, night))
        after, moves = rig.cpu(), rig.moves(tables, night)
        parts = {part: (after[part] - before[part]) * 1_000 / moves for part in after}
        costs.append(parts["workers"] + parts["beat"])
        shares = ", ".join(f"{part} {ms:.1f}" for part, ms in parts.items())
        report.note(f"round {night}, {moves:,} moves, ms each: {shares}")
    report.target("workers' and beat's ms for a decision, dearest round", max(costs), most=25)
    report.target("round 4 ÷ round 1", costs[-1] / costs[0], most=1.5)


def a_hundred_tables(rig: Rig, report: Report) -> None:
    rig.delay, tables = 20, rig.seat(100)
    workers, megabytes, connections = rig.processes("worker", "coaching"), 0.0, 0
    with watching(rig.site.nginx.port, f"/tournaments/{tables[0]}/") as crowd:
        dusk = time.time()
        for _ in rig.play_night(tables, 1, emails=False):
            megabytes = max(megabytes, sum(worker.memory_info().rss for worker in workers) / 1e6)
            connections = max(connections, rig.sql(CONNECTIONS)[0][0])
    ratios = rig.over_floor(tables, 1, dusk)
    report.note(f"{rig.moves(tables, 1):,} moves; the median table took {median(ratios):.2f}")
    report.target("100 tables, 20 s model: worst night ÷ floor", max(ratios), most=1.5)
    report.target("all workers' memory at its peak, MB", megabytes, most=1_500)
    report.target("database connections at their peak", connections, most=49)
    report.note(f"{crowd.polls:,} polls, {crowd.pages:,} of them answered with a new page")
    report.floor("spectators' requests a second", crowd.rate, least=2_000)
    report.target(f"their p95 in ms (p99 is {crowd.p99 * 1e3:.0f})", crowd.p95 * 1e3, most=100)
    report.target("their errors", crowd.errors, most=0)
