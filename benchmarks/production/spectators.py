"""A crowd at one live table, polling as its page does, from a process of its own.

Each spectator has a connection and a timetable. A poll is timed from when it was due, so a slow
site can't hide by slowing the crowd down.
"""

import asyncio
import gzip
import multiprocessing
import re
import resource
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from multiprocessing.connection import Connection
from statistics import quantiles
from typing import Any, Final

SPECTATORS: Final = 4_100
SECONDS_BETWEEN_POLLS: Final = 2
LONGEST_WATCH: Final = 900


@dataclass
class Crowd:
    polls: int = 0
    pages: int = 0
    errors: int = 0
    rate: float = 0
    p95: float = 0
    p99: float = 0
    waits: list[float] = field(default_factory=list)


class Spectator(asyncio.Protocol):
    def __init__(self, crowd: Crowd, path: str, due: float) -> None:
        self.crowd, self.path, self.due = crowd, path, due
        self.stamp, self.received = "", b""
        self.loop = asyncio.get_running_loop()

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        self.loop.call_at(self.due, self.poll)

    def connection_lost(self, error: Exception | None) -> None:
        self.crowd.errors += 1

    def poll(self) -> None:
        headers = "Host: 127.0.0.1\r\nHX-Request: true\r\nAccept-Encoding: gzip\r\n"
        request = f"GET {self.path}?seen={self.stamp} HTTP/1.1\r\n{headers}\r\n"
        self.transport.write(request.encode())

    def data_received(self, data: bytes) -> None:
        self.received += data
        head, is_whole, body = self.received.partition(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: (\d+)", head)
        if not is_whole or (length and len(body) < int(length[1])):
            return
        self.received = b""
        if head.startswith(b"HTTP/1.1 200"):
            self.stamp = _stamp_in(body)
            self.crowd.pages += 1
        elif not head.startswith(b"HTTP/1.1 204"):
            self.crowd.errors += 1
        self.crowd.waits.append(self.loop.time() - self.due)
        self.due += SECONDS_BETWEEN_POLLS
        self.loop.call_at(self.due, self.poll)


@lru_cache(maxsize=16)
def _stamp_in(page: bytes) -> str:
    return str(re.findall(r"seen=(\w+)", gzip.decompress(page).decode())[0])


async def _watch(port: int, path: str, parent: Connection) -> None:
    loop, crowd, leaving = asyncio.get_running_loop(), Crowd(), asyncio.Event()
    first = loop.time() + 5
    for number in range(SPECTATORS):
        due = first + SECONDS_BETWEEN_POLLS * number / SPECTATORS
        await loop.create_connection(partial(Spectator, crowd, path, due), "127.0.0.1", port)
    # Until everyone has the page.
    await asyncio.sleep(first + 2 * SECONDS_BETWEEN_POLLS - loop.time())
    crowd.waits, crowd.pages, began = [], 0, loop.time()
    parent.send("seated")
    loop.add_reader(parent.fileno(), leaving.set)
    await asyncio.wait_for(leaving.wait(), LONGEST_WATCH)
    waits, crowd.waits = crowd.waits, []
    crowd.polls, crowd.rate = len(waits), len(waits) / (loop.time() - began)
    crowd.p95, crowd.p99 = (quantiles(waits, n=100)[percent - 1] for percent in (95, 99))
    parent.send(crowd)


def _main(port: int, path: str, parent: Connection) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(2 * SPECTATORS, most), most))
    asyncio.run(_watch(port, path, parent))


@contextmanager
def watching(port: int, path: str) -> Iterator[Crowd]:
    """The crowd's figures are filled in as it leaves."""
    context, crowd = multiprocessing.get_context("spawn"), Crowd()
    ours, theirs = context.Pipe()
    process = context.Process(target=_main, args=(port, path, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        ours.recv()
        yield crowd
        ours.send("leave")
        vars(crowd).update(vars(ours.recv()))
    finally:
        process.kill()
