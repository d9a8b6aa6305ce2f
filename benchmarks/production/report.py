from dataclasses import dataclass, field


@dataclass
class Report:
    missed: list[str] = field(default_factory=list)

    def note(self, line: str) -> None:
        print(f"        {line}", flush=True)

    def target(self, measure: str, value: float, *, most: float) -> None:
        self._judge(value <= most, f"{measure}: {value:,.2f}, at most {most:,}")

    def floor(self, measure: str, value: float, *, least: float) -> None:
        self._judge(value >= least, f"{measure}: {value:,.0f}, at least {least:,}")

    def _judge(self, is_met: bool, line: str) -> None:
        print(f"{'met    ' if is_met else 'MISSED '} {line}", flush=True)
        if not is_met:
            self.missed.append(line)
