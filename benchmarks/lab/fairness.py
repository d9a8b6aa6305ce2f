"""Whether a seat favours its player, and whether willing bots are ever left without a pact."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any, Final

from arena.games.pact.board import Board
from arena.games.pact.rules import Trio, trio_of
from arena.names import alphabetical
from benchmarks.report import Report

MATCHES: Final = 10_000


def _records(bot: str, matches: int) -> Iterator[dict[str, Any]]:
    command = [sys.executable, "manage.py", "simulate", "--seed=1", f"--seats={bot}"]
    with subprocess.Popen([*command, f"--matches={matches}"], stdout=subprocess.PIPE) as run:
        yield from map(json.loads, run.stdout or ())


def ten_alike(report: Report) -> None:
    wins: Counter[int] = Counter()
    nights: Counter[str] = Counter()
    for record in _records("Gambler", MATCHES):
        wins[record["players"].index(record["result"]["placings"][0][0])] += 1
    # Gamblers boycott each other, and Saints have no cause to.
    for record in _records("Saint", MATCHES // 10):
        nights.update(_fillings(record["result"]["rounds"]))
    shares = [100 * wins[seat] / MATCHES for seat in range(10)]
    report.floor("the lowest seat's wins, in %", min(shares), least=9)
    report.target("the highest seat's wins, in %", max(shares), most=11)
    report.note(f"{nights['full']:,} nights were full, and {nights['no room']:,} could not be")
    report.target("nights with fewer pacts than there was room for", nights["short"], most=0)


def _fillings(rounds: list[dict[str, Any]]) -> list[str]:
    fillings = []
    banned: list[Trio] = []
    for played in rounds:
        pacts, players = played["pacts"], alphabetical(played["totals"])
        if len(pacts) == len(players):
            fillings.append("full")
        else:
            room = len(Board(players, banned, ()).fullest().trios)
            fillings.append("no room" if len(pacts) == room else "short")
        banned = [trio_of(*pact) for pact in pacts]
    return fillings
