"""A deployment with a model of fixed delay, and the means to time its nights."""

import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, Final

import psutil
import psycopg

from tests.model_server import ModelServer, willing
from tests.production.deployment import Deployment
from tests.production.seeding import seat_tables, use_database
from tests.production.servers import Postgres
from tests.sampling import sample

DATABASE: Final = "bench"
LONGEST_NIGHT: Final = 600
SENTENCE: Final = "We have kept our word to each other so far, and I mean to keep mine tonight. "


@dataclass
class Rig:
    postgres: Any
    model: Any
    site: Any = None
    # Kept open, since making a connection would count as PostgreSQL's CPU.
    database: Any = None
    delay: float = 0

    def sql(self, statement: str, *parameters: object) -> Any:
        cursor = self.database.execute(statement, parameters)
        return cursor.description and cursor.fetchall()

    def seat(self, count: int) -> list[int]:
        """Of ten coached agents. A day lasts until `dusk`, and a night as long as it takes."""
        clock = {"day_length": timedelta(hours=12), "night_length": timedelta(seconds=1)}
        return list(seat_tables(count, coaches=10, seed=count, pace="classic", **clock))

    def dusk(self, tables: list[int]) -> None:
        self.sql("UPDATE tournament_tournament SET deadline = now() WHERE id = ANY(%s)", tables)

    def is_dawn(self, tables: list[int], night: int) -> bool:
        dark = "id = ANY(%s) AND night <= %s AND phase != 'finished'"
        return not self.sql(f"SELECT 1 FROM tournament_tournament WHERE {dark}", tables, night)

    def play_night(self, tables: list[int], night: int, *, emails: bool = True) -> Iterator[None]:
        """Yields about once a second, until every table's dawn and its emails."""
        self.dusk(tables)
        unsent = "SELECT 1 FROM tournament_mail WHERE done_at IS NULL AND occasion = 'dawn'"
        for _ in range(LONGEST_NIGHT):
            time.sleep(1)
            yield
            if self.is_dawn(tables, night) and not (emails and self.sql(unsent)):
                return
        raise TimeoutError("The night never ended.")

    def over_floor(self, tables: list[int], night: int, dusk: float) -> list[float]:
        """For each table: from the time that dusk was due until dawn, over windows times delay."""
        nights = self.sql(
            "SELECT extract(epoch FROM max(closed_at)), count(*) FROM tournament_window"
            " WHERE tournament_id = ANY(%s) AND night = %s GROUP BY tournament_id",
            tables,
            night,
        )
        return [(float(dawn) - dusk) / (windows * self.delay) for dawn, windows in nights]

    def moves(self, tables: list[int], night: int) -> int:
        [[moves, defaults]] = self.sql(
            "SELECT count(*), count(*) FILTER (WHERE d.default != '') FROM tournament_decision d"
            " JOIN tournament_window w ON w.id = window_id"
            " WHERE tournament_id = ANY(%s) AND night = %s",
            tables,
            night,
        )
        assert not defaults, "A default is quicker than a move, so the figures would flatter."
        return int(moves)

    def processes(self, *services: str) -> list[psutil.Process]:
        return [psutil.Process(running.process.pid) for running in self.site.of(*services)]

    def cpu(self) -> dict[str, float]:
        """Seconds so far."""
        parts = {
            "workers": self.processes("worker", "coaching"),
            "beat": self.processes("beat"),
            "PostgreSQL": [psutil.Process(self.postgres.process.pid)],
            "Redis": [psutil.Process(self.site.redis.process.pid)],
        }
        return {name: sum(map(_cpu_with_children, roots)) for name, roots in parts.items()}

    def respond(self, call: Any) -> object:
        """As wordy as a real model: two messages, a thought and notes."""
        due, reply = time.monotonic() + self.delay, willing(call)
        self.model.calls.clear()
        if call.is_move:
            reply |= {"thought": SENTENCE * 2, "notes": SENTENCE * 4}
            if "say" in reply:
                others = call.parts["say"]["items"]["properties"]["to"]
                whisper = sample(others, random.Random(call.text))
                reply["say"] = [{"to": to, "text": SENTENCE * 2} for to in ("all", whisper)]
        time.sleep(max(due - time.monotonic(), 0))
        return reply


def _cpu_with_children(root: psutil.Process) -> float:
    seconds = 0.0
    for process in (*root.children(), root):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


@contextmanager
def rigged() -> Iterator[Rig]:
    with Postgres(durable=True) as postgres, ModelServer() as model:
        rig = Rig(postgres, model)
        model.respond = rig.respond
        # A night is never given the eighth of the slots that is kept for chat.
        variables = model.environment(model_concurrency=1_200)
        postgres.create(DATABASE)
        use_database(postgres.url(DATABASE), **variables)
        with (
            tempfile.TemporaryDirectory() as logs,
            Deployment(Path(logs), postgres.url(DATABASE), **variables) as rig.site,
            psycopg.connect(postgres.url(DATABASE), autocommit=True) as rig.database,
        ):
            yield rig
