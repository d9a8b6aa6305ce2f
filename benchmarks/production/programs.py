"""500 programs that wait for a turn at once, and then play a night."""

import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from statistics import median
from typing import Any, Final

from benchmarks.production.rig import CLOCK, Rig
from benchmarks.report import Report
from tests.production.seeding import seat_programs

TABLES: Final = 50
PAGES: Final = 100
# Long enough for them all to have asked.
SETTLING_SECONDS: Final = 15
LONGEST: Final = 600
CONNECTIONS: Final = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"


class Programs:
    def __init__(self, rig: Rig) -> None:
        self.port: int = rig.site.nginx.port
        self.is_over = False
        # What each has last done, by its token.
        self.asked_at: dict[str, float] = {}
        self.first_turns: dict[str, float] = {}
        self.faults: list[str] = []

    @property
    def held(self) -> int:
        """Those whose request has been with the site for over a second."""
        return sum(time.time() - at > 1 for at in list(self.asked_at.values()))

    def play(self, table: int, token: str) -> None:
        site, give_up_at = HTTPConnection("127.0.0.1", self.port, timeout=90), time.time() + LONGEST

        def call(method: str, body: object = None) -> Any:
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            address = f"/api/v1/tournaments/{table}/seat/turn/?wait=50"
            site.request(method, address, json.dumps(body) if body else None, headers)
            response = site.getresponse()
            reply = response.read()
            if response.status != 200 and not self.is_over:
                self.faults.append(f"{method} {response.status}")
            return json.loads(reply) if response.status == 200 else {"turn": None, "retry_after": 1}

        while not self.is_over and time.time() < give_up_at:
            self.asked_at[token] = time.time()
            now = call("GET")
            del self.asked_at[token]
            if turn := now["turn"]:
                self.first_turns.setdefault(token, time.time())
                call("POST", {"turn": turn["id"], "move": {}})
            time.sleep(now["retry_after"])


def waiting_programs(rig: Rig, report: Report) -> None:
    seated, programs = seat_programs(rig.size.count(TABLES), **CLOCK), Programs(rig)
    seats = [(table, token) for table, tokens in seated.items() for token in tokens]
    rig.drop_unsent_emails()
    alone = _front_page(rig)
    with ThreadPoolExecutor(len(seats)) as pool:
        playing = [pool.submit(programs.play, *seat) for seat in seats]
        try:
            time.sleep(rig.size.seconds(SETTLING_SECONDS) + 1)
            beside = _front_page(rig)
            report.floor("programs held at once", programs.held, least=len(seats))
            report.target("the front page beside them ÷ alone", beside / alone, most=1.5)
            report.target("database connections meanwhile", rig.sql(CONNECTIONS)[0][0], most=50)
            dusk = time.time()
            windows = rig.play_night(list(seated), 1)
            waits = [at - dusk for at in programs.first_turns.values()]
            report.note(
                f"from one dusk, a first turn came in {median(waits):.1f} s, and {max(waits):.1f}"
                f" at worst; a window took {median(windows):.1f} s"
            )
            report.note(f"{rig.moves(list(seated), 1):,} moves, none of them late")
        finally:
            programs.is_over = True
            rig.cancel(list(seated))
    for one in playing:
        one.result()
    report.target(f"failed requests {dict(Counter(programs.faults))}", len(programs.faults), most=0)


def _front_page(rig: Rig) -> float:
    times = []
    for _ in range(PAGES):
        began = time.monotonic()
        rig.site.http.get("/").raise_for_status()
        times.append(time.monotonic() - began)
    return median(times)
