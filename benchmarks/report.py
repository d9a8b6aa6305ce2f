from dataclasses import dataclass, field
from statistics import median
from timeit import repeat


@dataclass
class Report:
    missed: list[str] = field(default_factory=list)

    def note(self, line: str) -> None:
        print(f"        {line}", flush=True)

    def yardstick(self) -> None:
        """A shared machine's speed comes and goes, and the figures with it."""
        seconds = median(repeat("sum(n * n for n in range(1_000_000))", number=1, repeat=9))
        self.note(f"the yardstick takes {seconds * 1_000:.0f} ms")

    def target(self, measure: str, value: float, *, most: float) -> None:
        self._judge(value <= most, f"{measure}: {value:,.2f}, at most {most:,}")

    def floor(self, measure: str, value: float, *, least: float) -> None:
        self._judge(value >= least, f"{measure}: {value:,.2f}, at least {round(least, 3):,}")

    def _judge(self, is_met: bool, line: str) -> None:
        print(f"{'met    ' if is_met else 'MISSED '} {line}", flush=True)
        if not is_met:
            self.missed.append(line)
