"""A match as it is shown in the terminal. The viewer sees everything, secrets too."""

from collections import Counter
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from agents.contract import Reply
from agents.cuts import for_the_listener
from agents.table import Played
from arena.events import EVERYONE, Event, told_plainly
from arena.ranking import Standing
from arena.talk import Said
from nightpact.matches.budget import SeatMeter, spent_by_model
from nightpact.matches.costs import costs
from nightpact.matches.lineup import Lineup
from nightpact.matches.seating import SeatedMatch


class Commentary:
    """Everything is printed as Text, never as a string, so that no word is read as markup."""

    def __init__(self, console: Console, lineup: Lineup) -> None:
        self._console = console
        self._lineup = lineup
        self._night = 0

    def opening(self, events: Sequence[Event]) -> None:
        for event in events:
            self._line(_told(event))

    def window(self, played: Played, standings: Sequence[Standing]) -> None:
        window = played.window
        if window.night != self._night:
            self._night = window.night
            self._console.print(Rule(Text(f"Night {window.night}", "bold blue"), style="blue"))
        self._console.print(Text(window.title, "bold"))
        for player, reply in played.replies.items():
            if reply.thought:
                self._line(Text(f"{player} thinks: {reply.thought}", "dim italic"))
            if reply.default:
                self._line(Text(f"{player} defaults: {reply.default.explanation}.", "red"))
            if reply.withheld:
                without = f"{player} moves without {reply.withheld}, which the provider rejects."
                self._line(Text(without, "yellow"))
            for cut in for_the_listener(reply.cuts):
                self._line(Text(f"{player} didn't hear all. {cut}", "yellow"))

        if played.ends_night:
            self._console.print(Rule(Text(f"Dawn {window.night}", "bold yellow"), style="yellow"))
        for event in played.events:
            if not event.summarised:
                self._line(_told(event))
        if played.ends_night:
            self._console.print(self._leaderboard(standings))

    def usage(
        self, seated: SeatedMatch, replies: Sequence[tuple[str, Reply]], tests: Sequence[SeatMeter]
    ) -> None:
        """`replies` are the whole match's, each with its player. `tests` hold the test calls."""
        meters = seated.meters
        all_meters = [*meters.values(), *tests]
        calls = [reading for meter in all_meters for reading in meter.readings]
        retries = sum(reply.retries for _, reply in replies)
        defaults = [reply.default for _, reply in replies if reply.default]
        cuts = sum(len(reply.cuts) for _, reply in replies)
        of_models = [
            (meters[player].provider, reply) for player, reply in replies if player in meters
        ]
        remedies = {m.reworded(reply.default.remedy) for m, reply in of_models if reply.default}
        squeezes = Counter(
            (reply.squeeze, model.reworded(reply.squeeze.remedy))
            for model, reply in of_models
            if reply.squeeze
        )
        sent = sum(call.input_tokens for call in calls)
        made = sum(call.output_tokens for call in calls)
        lines = [
            f"Model calls: {len(calls)}. Retries: {retries}. Defaults: {len(defaults)}.",
            f"Tokens: {sent:,} in, {made:,} out. Messages cut: {cuts}.",
            *costs(self._lineup, spent_by_model(all_meters)),
            *sorted(remedies - {""}),
            *(f"{squeeze.report(n)} {remedy}" for (squeeze, remedy), n in squeezes.items()),
        ]
        self._console.print(Text("\n".join(lines)))

    def _line(self, text: Text) -> None:
        self._console.print(Padding(text, (0, 0, 0, 2), expand=False))

    def _leaderboard(self, standings: Sequence[Standing]) -> Table:
        table, score_name = Table(box=box.SIMPLE_HEAD), self._lineup.terms.game.score_name
        table.add_column("#", justify="right")
        table.add_column("Agent")
        table.add_column("Played by")
        table.add_column(score_name, justify="right")
        table.add_column("")
        for row in standings:
            remarks = [
                row.remark or ("out" if row.out else ""),
                "below the cut line" if row.at_risk and not row.out else "",
                f"tie decided by {row.tiebreak}" if row.tiebreak else "",
            ]
            score = f"{row.score:,}" if score_name else ""
            cells = (row.place or "", row.player, self._lineup.seats[row.player], score)
            table.add_row(
                *(Text(str(cell)) for cell in cells),
                Text(", ".join(filter(None, remarks))),
                style="dim" if row.out else "bold" if row.place == 1 else None,
            )
        return table


def _told(event: Event) -> Text:
    public = event.audience == EVERYONE
    text = Text(told_plainly(event))
    if isinstance(event, Said):
        text.stylize("default" if public else "dim")
        text.stylize("bold", 0, len(event.speaker))
    else:
        text.stylize("cyan" if public else "dim cyan")
    return text
