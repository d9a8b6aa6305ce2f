"""A cup of 1,000 bots, with days of a second, from its draw to its payout."""

import time
from typing import Final

from benchmarks.production.nights import Peaks
from benchmarks.production.rig import Rig
from benchmarks.report import Report
from tests.production.seeding import seat_cup

ENTRIES: Final = 1_000
LONGEST: Final = 1_800
PHASE: Final = "SELECT phase FROM tournament_tournament WHERE id = %s"
MOVES: Final = """
    SELECT count(DISTINCT t.id), count(*) FROM tournament_decision
    JOIN tournament_window w ON w.id = window_id
    JOIN tournament_tournament t ON t.id = tournament_id
    WHERE cup_id = %s
"""


def large_cup(rig: Rig, report: Report) -> None:
    entries, began, peaks = rig.size.count(ENTRIES), time.monotonic(), Peaks(rig)
    cup = seat_cup(entries, seed=next(rig.seeds), prizes=(50, 30, 20))
    peaks.look()
    report.note(
        f"{entries:,} entered and paid in {time.monotonic() - began:.0f} s; the workers hold"
        f" {peaks.megabytes:.0f} MB"
    )
    rig.sql("UPDATE tournament_tournament SET day_length = '1 s' WHERE id = %s", cup)
    dusk = rig.dusk([cup])
    with rig.profiled(report):
        while rig.sql(PHASE, cup) != [("finished",)]:
            if time.time() > dusk + LONGEST:
                raise TimeoutError("The cup never ended.")
            peaks.look()
            time.sleep(0.5)
    [[heats, moves]] = rig.sql(MOVES, cup)
    report.note(
        f"{heats} heats and {moves:,} moves in {time.time() - dusk:.0f} s, with at most"
        f" {peaks.megabytes:.0f} MB in the workers and {peaks.connections} connections"
    )
    rig.drop_unsent_emails()
    began = time.monotonic()
    page = rig.site.http.get(f"/cups/{cup}/").raise_for_status()
    report.note(
        f"its page has {len(page.content) / 1e3:.0f} kB, and took {time.monotonic() - began:.1f} s"
    )
    report.target("faults in the books", rig.site.run("nightpact audit").returncode, most=0)
