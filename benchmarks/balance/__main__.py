import argparse
import sys
from importlib import import_module

from agents.bots import BOTS, LAB_BOTS
from agents.llm.providers import Providers
from arena.games import GAMES
from benchmarks.balance.trials import share_of_wins, stock
from benchmarks.report import Report
from nightpact.lab.parallel import cores
from nightpact.lab.simulation import play_matches
from nightpact.lab.totals import Totals
from nightpact.lab.win_rates import RISK
from nightpact.matches.lineup import Lineup
from nightpact.matches.runs import Run


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.balance", description="Exits 1 if a target is missed."
    )
    parser.add_argument("games", nargs="*", default=list(GAMES), metavar="GAME")
    parser.add_argument("--matches", type=int, default=2_000)
    parser.add_argument("--jobs", type=int, default=cores())
    parser.add_argument("--only", nargs="+", metavar="NAME", help="challengers, `house` or `own`")
    given, report = parser.parse_args(), Report()

    for game in given.games:
        # It has the game's one-line strategies, and perhaps targets of its own.
        own, fair = import_module(f"{__package__}.{game}"), 100 / GAMES[game].usual_seats
        print(f"\n{game}: wins in %, of {given.matches:,} matches. A fair share is {fair:.1f}.")
        for one in [*stock((*BOTS[game], *LAB_BOTS[game])), *own.CHALLENGERS]:
            if not given.only or one.name in given.only:
                wins = 100 * share_of_wins(game, one, given.matches, given.jobs)
                report.target(one.name, wins, most=_most(game, one.name))
        if not given.only or "house" in given.only:
            _house_alone(game, report, given.matches, given.jobs)
        if hasattr(own, "own_targets") and (not given.only or "own" in given.only):
            own.own_targets(report, given.matches, given.jobs)
    sys.exit(bool(report.missed))


def _house_alone(game: str, report: Report, matches: int, jobs: int) -> None:
    """The table that `simulate` seats by default."""
    lineup = Lineup.agree(GAMES[game], Providers.from_environment({}), options={})
    totals = Totals(GAMES[game])
    for _, outcome in play_matches(Run(lineup, "1"), range(1, matches + 1), jobs, None):
        totals.add(outcome)
    figures = totals.figures()
    for kind in figures.kinds:
        report.target(
            f"{kind.name}, in the house", 100 * kind.wins.rate, most=_most(game, kind.name)
        )
    for numbering in figures.numberings:
        rates = [100 * one.wins.rate for one in numbering.positions]
        report.note(f"by {numbering.label}, from {min(rates):.1f} to {max(rates):.1f}")
        chance = min(one.p_value for one in numbering.positions)
        report.floor("the chance of that, if the table is fair", chance, least=RISK)


def _most(game: str, name: str) -> float:
    return round((100 if name == "Idle" else 200) / GAMES[game].usual_seats, 1)


if __name__ == "__main__":
    main()
