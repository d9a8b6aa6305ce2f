"""The one-line strategies of Pact that no stock bot plays, and the coach's guide's red lines."""

from typing import Final

from arena.bot import Cue
from arena.games.pact.bots.temperaments import Closer, Saint, Snake
from arena.games.pact.choice_menus import HuddleMenu, key_of
from arena.games.pact.rules import Choice
from arena.menu import Move
from arena.red_lines import RedLine
from benchmarks.balance.trials import Challenger, share_of_wins
from benchmarks.report import Report


class Bully(Closer):
    idea = "Honors until the final. Then it announces each betrayal, so that its partners give way."

    def move(self, cue: Cue) -> Move:
        window, menu = cue.view.window, cue.menu
        assert window
        if type(menu) is HuddleMenu and window.round == cue.view.terms.options.calendar.rounds:
            return {"promise": dict.fromkeys(map(key_of, menu.pairs), Choice.BETRAY)}
        return super().move(cue)


class WaryCloser(Closer):
    idea = "Betrays in the final, unless a partner has announced a betrayal."
    wary = True


class OpenSaint(Saint):
    idea = "Honors, and openly betrays those who are ahead in the final."
    candid = True


def _betray(*when: str) -> tuple[RedLine]:
    return (RedLine("betray", when=when),)


CHALLENGERS: Final = (
    Challenger("Betray in round 3", Saint(), _betray("round:3")),
    Challenger("Betray from round 3", Saint(), _betray("from_round:3")),
    Challenger("Betray once a night", Snake(), (RedLine("betray_at_most:1"),)),
    Challenger("Betray the leader", Saint(), _betray("leads")),
    Challenger("Betray openly in the final", Bully()),
    Challenger("Betray warily in the final", WaryCloser()),
    Challenger("Betray those ahead in the final", OpenSaint()),
)

# Those of docs/guides/coaches.md.
THREE_LINES: Final = (
    RedLine("honor", when=("promised_to_betray",)),
    RedLine("honor", when=("betrays_over:0",)),
    RedLine("betray", when=("final",)),
)


def own_targets(report: Report, matches: int, jobs: int) -> None:
    def wins(*lines: RedLine) -> float:
        return 100 * share_of_wins("pact", Challenger("Mine", Saint(), lines), matches, jobs)

    coached = wins(*THREE_LINES)
    report.note(f"the guide's three lines: {coached:.2f}")
    for kind in ("honor", "betray"):
        simple = wins(RedLine(kind))
        # Half a match, so that a tie misses.
        lead = f"their lead over always {kind}, on {simple:.2f}"
        report.floor(lead, coached - simple, least=50 / matches)
