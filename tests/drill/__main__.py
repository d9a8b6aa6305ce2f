"""The fault drill: the same tournaments in calm and in a storm must end with the same records."""

import argparse
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path

from arena.record import Record
from arena.recount import recount
from tests.drill.coaches import coaching
from tests.drill.faults import JUST_TICKED, MODEL_TIMEOUT, Faults, insist
from tests.drill.gate import Gate
from tests.drill.model import DrillModel, Purchases
from tests.drill.season import Season
from tests.model_server import CHAT_ANSWER
from tests.production.deployment import Deployment
from tests.production.seeding import seat_tables, use_database
from tests.production.servers import Postgres, until

LONGEST_WAIT = 900
# So many faults at a time are striking, or waiting for their parts of the site.
LOOKAHEAD = 6
# In microdollars. Lost calls are paid for in full, and must not pause a table for its cap.
CAP = 1_000_000_000
AT_NIGHT = "SELECT 1 FROM tournament_tournament WHERE phase = 'night'"
WINDOWS = """
    SELECT thought, tournament_id, number
    FROM tournament_decision JOIN tournament_window w ON w.id = window_id
    WHERE tournament_id = ANY(%s)
"""
CALLS = "SELECT count(*) FROM tournament_modelcall WHERE outcome = ANY(%s)"


def check(holds, claim):
    print(f"{'ok    ' if holds else 'FAILED'} {claim}", flush=True)
    if not holds:
        sys.exit(1)


class Drill:
    def __init__(self, postgres, model, logs, *, tables, short, seed):
        self.postgres, self.model, self.logs, self.seed = postgres, model, logs, seed
        # Short leases and little patience, so that takeovers and pauses both happen often.
        self.variables = model.server.environment(
            lease=4,
            outage_patience=2,
            model_timeout=MODEL_TIMEOUT,
            model_concurrency=64,
            requests_a_minute=0,
        )
        postgres.create("seated")
        use_database(postgres.url("seated"), **self.variables)
        self.nights = 2 if short else 4
        options = {"multipliers": [1, 2], "talk_windows": 1} if short else {}
        self.tokens = seat_tables(
            tables + 1,
            coaches=2,
            seed=seed,
            options=options,
            day_length=timedelta(hours=1),
            cap=CAP,
        )
        # Nobody coaches the last table, so it is still on its first day for the blackout.
        self.tokens.popitem()
        self.season = Season(seed)
        self.first_day = postgres.back_up("seated")

    @contextmanager
    def site(self, name, backup):
        self.postgres.restore(backup, name)
        self.model.purchases = Purchases(partial(self.postgres.sql, name))
        with Deployment(self.logs / name, self.postgres.url(name), **self.variables) as site:
            yield site
            audit = site.run("nightpact audit")
            check(audit.returncode == 0, audit.stdout.splitlines()[-1])

    def calm(self):
        with self.site("calm", self.first_day) as site, coaching(site, self.tokens) as outcome:
            sql = partial(self.postgres.sql, "calm")
            self.season.set_off(sql, day_seconds=1)
            self.records, self.chats = outcome(LONGEST_WAIT)
            heats, places, rounds = self.cup = self.season.outcome(sql, LONGEST_WAIT)
            check(
                rounds == [(1, "finished"), (2, "open"), (3, None)],
                f"a cup of {len(places)} played {len(heats)} heats, and its season's next opened",
            )
            for record in self.records.values():
                recount(Record.model_validate(record))
            windows = [window for record in self.records.values() for window in record["windows"]]
            moves = sum(len(window["moves"]) for window in windows)
            defaults = sum(len(window["defaults"]) for window in windows)
            check(
                not defaults, f"{len(self.records)} records of {moves} moves; {defaults} defaults"
            )
            self.windows = {
                prompt: window
                for prompt, *window in self.postgres.sql("calm", WINDOWS, list(self.tokens))
            }
            check(len(self.windows) == moves, "each move had a prompt of its own")
            self._check_purchases()
            answers = [answer for chat in self.chats for _, answer in chat]
            check(set(answers) == {CHAT_ANSWER}, f"{len(answers)} messages, each with its answer")

    def storm(self, rounds):
        """Gives a backup that was taken as it ended, with a call in the air."""
        gate = Gate(partial(insist, self.postgres, "storm"), list(self.tokens), self.nights)
        self.model.is_slow = True
        with (
            self.site("storm", self.first_day) as site,
            coaching(site, self.tokens, gate.may_begin) as outcome,
        ):
            draws = random.Random(self.seed)
            faults = Faults(site, self.postgres, "storm", self.model, gate, self.windows, draws)
            self.season.set_off(partial(insist, self.postgres, "storm"), day_seconds=5 + 8 * rounds)
            self._strike(faults, faults.schedule(rounds), gate)
            gate.open()
            with faults.call_in_the_air():
                backup = self.postgres.back_up("storm")
            self.model.is_slow = False
            self._compare("storm", *outcome(LONGEST_WAIT))
            self._check_interruptions(faults.interruptions)
            self._show_the_damage()
        return backup

    @contextmanager
    def restoration(self, backup):
        self.postgres.restore(backup, "peek")
        [[calls]] = self.postgres.sql("peek", CALLS, ["waiting"])
        check(calls and self.postgres.sql("peek", AT_NIGHT), f"it has {calls} calls in the air")
        with self.site("restored", backup) as site:
            with coaching(site, self.tokens) as outcome:
                self._compare("restored", *outcome(LONGEST_WAIT))
            yield site

    def blackout(self, site):
        sql = partial(self.postgres.sql, "restored")
        left = "SELECT min(extract(epoch FROM deadline - now())) FROM tournament_tournament"
        for process in site.processes:
            process.kill()
        sql("UPDATE tournament_tournament SET deadline = now() + '6 s' WHERE phase = 'day'")
        site.redis.stop()
        self.postgres.stop()
        time.sleep(7)
        self.postgres.start()
        site.redis.start()
        [[before]] = sql(left)
        check(before < 0, f"dusk was due {-before:.1f} s before the site came back")
        for process in site.processes:
            process.start()
        until(lambda: sql(JUST_TICKED))
        [[after]] = sql(left)
        is_day = not sql(AT_NIGHT)
        check(is_day and 4 < after < 9, f"of the 6 s that were left, coaches have {after:.1f}")
        until(lambda: sql(AT_NIGHT))

    def _strike(self, faults, schedule, gate):
        sql, during_the_cup = partial(insist, self.postgres, "storm"), []

        def strike(number, name):
            gate.ration(number / len(schedule))
            misses = faults.strike(name)
            during_the_cup.append(not self.season.has_ended(sql))
            with (self.logs / "faults.txt").open("a") as log:
                print(time.strftime("%X"), name, file=log)
            return misses

        with ThreadPoolExecutor(LOOKAHEAD) as pool:
            misses = sum(pool.map(strike, range(len(schedule)), schedule))
        for name, times in sorted(Counter(schedule).items()):
            print(f"       {times:3} × {name}")
        print(f"       {len(schedule)} faults struck work in progress; {misses} more tries missed")
        check(any(during_the_cup), f"{sum(during_the_cup)} of them came before the cup's end")

    def _compare(self, database, records, chats):
        cup = self.season.outcome(partial(self.postgres.sql, database), LONGEST_WAIT)
        check(
            cup == self.cup, "the cup's heats and prizes, and the season's rounds, are as in calm"
        )
        changed = [table for table in records if records[table] != self.records[table]]
        check(not changed, f"{len(records) - len(changed)} records are the same as in calm")
        check(chats == self.chats, "every message and its answer are the same as in calm")
        self._check_purchases()

    def _check_purchases(self):
        calls, again = self.model.purchases.asked.total(), self.model.purchases.bought_twice
        check(not again, f"of {calls} calls for moves, {len(again)} asked for a stored one")

    def _check_interruptions(self, interruptions):
        def asked_again(counts):
            return [self.model.purchases.asked[prompt] > counts[prompt] for prompt in counts]

        stored = [again for window in interruptions for again in asked_again(window.stored)]
        missing = [again for window in interruptions for again in asked_again(window.missing)]
        check(
            stored and not any(stored) and all(missing),
            f"after kills between replies, {sum(stored)} of {len(stored)} stored moves were asked"
            f" for again, and {sum(missing)} of {len(missing)} that were held in the air",
        )

    def _show_the_damage(self):
        [[spoilt]] = self.postgres.sql("storm", CALLS, ["failed", "lost"])
        logged = "".join(log.read_text() for log in (self.logs / "storm").glob("*.log"))
        check(spoilt, f"{spoilt} calls failed or were lost; {logged.count('is paused')} pauses")


def main():
    parser = argparse.ArgumentParser(prog="make drill", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the matches and the faults")
    parser.add_argument("--short", action="store_true", help="4 short tournaments; each fault once")
    parser.add_argument(
        "--rounds", type=int, default=10, help="each has 2 tournaments and 30 faults"
    )
    given = parser.parse_args()
    tables, rounds = (4, 0) if given.short else (2 * given.rounds, given.rounds)
    logs = Path(tempfile.mkdtemp(prefix="nightpact-drill-"))
    print(f"The logs are in {logs}, and are kept if it fails.")
    with Postgres() as postgres, DrillModel() as model:
        drill = Drill(postgres, model, logs, tables=tables, short=given.short, seed=given.seed)
        print("Calm", flush=True)
        drill.calm()
        print("Storm", flush=True)
        backup = drill.storm(rounds)
        print("A backup from the storm", flush=True)
        with drill.restoration(backup) as site:
            print("The whole site down across dusk", flush=True)
            drill.blackout(site)
    shutil.rmtree(logs)


main()
