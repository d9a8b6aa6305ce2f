"""The fault drill: the same tournaments in calm and in a storm must end with the same records."""

import argparse
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from arena.record import Record
from arena.recount import recount
from tests.drill.coaches import coaching
from tests.drill.faults import Faults, SlowModel
from tests.model_server import CHAT_ANSWER
from tests.production.deployment import Deployment
from tests.production.seeding import seat_tables, use_database
from tests.production.servers import Postgres, until

LONGEST_WAIT = 900
AT_NIGHT = "SELECT count(*) FROM tournament_tournament WHERE phase = 'night' AND night >= %s"
JUST_TICKED = "SELECT 1 FROM tournament_pulse WHERE at > now() - interval '2 s'"
UNFINISHED = "SELECT 1 FROM tournament_tournament WHERE phase != 'finished'"


def check(holds, claim):
    print(f"{'ok    ' if holds else 'FAILED'} {claim}", flush=True)
    if not holds:
        sys.exit(1)


class Drill:
    def __init__(self, postgres, model, logs, *, tables, short, seed):
        self.postgres, self.model, self.logs, self.seed = postgres, model, logs, seed
        # Short leases and little patience, so that takeovers and pauses both happen often.
        self.variables = model.server.environment(
            lease=4, outage_patience=2, model_concurrency=64, requests_a_minute=0
        )
        postgres.create("seated")
        use_database(postgres.url("seated"), **self.variables)
        self.nights = 2 if short else 4
        options = {"multipliers": [1, 2], "talk_windows": 1} if short else {}
        self.tokens = seat_tables(
            tables, coaches=2, seed=seed, options=options, day_length=timedelta(hours=1)
        )
        self.first_day = postgres.back_up("seated")

    @contextmanager
    def site(self, name, backup):
        self.postgres.restore(backup, name)
        with Deployment(self.logs / name, self.postgres.url(name), **self.variables) as site:
            yield site
            audit = site.run("nightpact audit")
            check(audit.returncode == 0, audit.stdout.splitlines()[-1])

    def calm(self):
        with self.site("calm", self.first_day) as site, coaching(site, self.tokens) as outcome:
            self.records, self.chats = outcome(LONGEST_WAIT)
            for record in self.records.values():
                recount(Record.model_validate(record))
            windows = [window for record in self.records.values() for window in record["windows"]]
            moves = sum(len(window["moves"]) for window in windows)
            defaults = sum(len(window["defaults"]) for window in windows)
            check(
                not defaults, f"{len(self.records)} records of {moves} moves; {defaults} defaults"
            )
            answers = [answer for chat in self.chats for _, answer in chat]
            check(set(answers) == {CHAT_ANSWER}, f"{len(answers)} messages, each with its answer")

    def storm(self, count):
        struck, at_night, tables = Counter(), 0, list(self.tokens)

        def may_begin(table_id, night):
            """Nights are spread over the faults, or the tables would end before those did."""
            turn = (night - 1 + tables.index(table_id) / len(tables)) / self.nights
            return struck.total() >= int(turn * count)

        self.model.delay, draws, backup = 1, random.Random(self.seed), None
        with (
            self.site("storm", self.first_day) as site,
            coaching(site, self.tokens, may_begin) as outcome,
        ):
            faults = Faults(site, self.postgres, "storm", self.model, draws)
            for kind in faults.schedule(count):
                # A fault on an idle site would prove little.
                until(lambda: self._at_night("storm", 1) or self._is_over())
                at_night += not self._is_over()
                faults.kinds[kind]()
                struck[kind] += 1
                time.sleep(draws.uniform(0.5, 2))
                backup = backup or self._backup_in_the_last_night()
            backup = backup or until(self._backup_in_the_last_night)
            self.model.delay = 0
            ended = outcome(LONGEST_WAIT)
            for kind, times in sorted(struck.items()):
                print(f"       {times:3} × {kind}")
            check(at_night == count, f"{at_night} of {count} faults struck during a night")
            self._compare(*ended)
            self._show_the_damage()
        return backup

    def restoration(self, backup):
        self.postgres.restore(backup, "peek")
        unmade = "SELECT count(*) FROM tournament_decision WHERE done_at IS NULL"
        [[moves]] = self.postgres.sql("peek", unmade)
        check(self._at_night("peek", 1), f"it was taken in mid-night, with {moves} moves unmade")
        with self.site("restored", backup) as site, coaching(site, self.tokens) as outcome:
            self._compare(*outcome(LONGEST_WAIT))

    def blackout(self):
        left = "SELECT min(extract(epoch FROM deadline - now())) FROM tournament_tournament"
        with self.site("blackout", self.first_day) as site:
            dusk_soon = "UPDATE tournament_tournament SET deadline = now() + '6 s'"
            for process in site.processes:
                process.kill()
            self.postgres.sql("blackout", dusk_soon)
            site.redis.stop()
            self.postgres.stop()
            time.sleep(7)
            self.postgres.start()
            site.redis.start()
            [[before]] = self.postgres.sql("blackout", left)
            check(before < 0, f"dusk was due {-before:.1f} s before the site came back")
            for process in site.processes:
                process.start()
            until(lambda: self.postgres.sql("blackout", JUST_TICKED))
            [[after]] = self.postgres.sql("blackout", left)
            is_day = not self._at_night("blackout", 1)
            check(is_day and 4 < after < 8, f"of the 6 s that were left, coaches have {after:.1f}")
            until(lambda: self._at_night("blackout", 1))

    def _at_night(self, database, from_night):
        return self.postgres.sql(database, AT_NIGHT, from_night)[0][0]

    def _is_over(self):
        return not self.postgres.sql("storm", UNFINISHED)

    def _backup_in_the_last_night(self):
        return self._at_night("storm", self.nights) and self.postgres.back_up("storm")

    def _compare(self, records, chats):
        changed = [table for table in records if records[table] != self.records[table]]
        check(not changed, f"{len(records) - len(changed)} records are the same as in calm")
        check(chats == self.chats, "every message and its answer are the same as in calm")

    def _show_the_damage(self):
        calls = "SELECT count(*) FROM tournament_modelcall WHERE outcome != 'answered'"
        [[spoilt]] = self.postgres.sql("storm", calls)
        logged = "".join(log.read_text() for log in (self.logs / "storm").glob("*.log"))
        check(spoilt, f"{spoilt} calls failed or were lost; {logged.count('is paused')} pauses")


def main():
    parser = argparse.ArgumentParser(prog="make drill", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the matches and the faults")
    parser.add_argument("--short", action="store_true", help="4 short tournaments and 10 faults")
    given = parser.parse_args()
    tables, faults = (4, 10) if given.short else (20, 100)
    logs = Path(tempfile.mkdtemp(prefix="nightpact-drill-"))
    print(f"The logs are in {logs}, and are kept if it fails.")
    with Postgres() as postgres, SlowModel() as model:
        drill = Drill(postgres, model, logs, tables=tables, short=given.short, seed=given.seed)
        print("Calm", flush=True)
        drill.calm()
        print("Storm", flush=True)
        backup = drill.storm(faults)
        print("A backup from the storm", flush=True)
        drill.restoration(backup)
        print("The whole site down across dusk", flush=True)
        drill.blackout()
    shutil.rmtree(logs)


main()
