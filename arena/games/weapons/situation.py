"""Where a player stands, in words."""

from collections.abc import Iterator

from arena.game import View
from arena.games.weapons.board import CENTRES, Colour
from arena.games.weapons.events import Reported, described, stocked
from arena.games.weapons.history import latest_report
from arena.games.weapons.rules import STRIDE, WeaponsOptions
from arena.games.weapons.state import Fighter
from arena.games.weapons.threats import worst_threat
from arena.text import counted


def scoreboard(view: View) -> str:
    report = latest_report(view.memory.events)
    rows = view.table(lambda row: [described(report.fighter(row.player))])
    return "\n".join((*rows, *stocked(report.armouries)))


def situation(view: View) -> str:
    options, report = view.terms.own(WeaponsOptions), latest_report(view.memory.events)
    me, turn = report.fighter(view.me), report.turn + 1
    if turn > options.turns or sum(fighter.is_alive for fighter in report.fighters) <= 1:
        return f"The match ended after turn {report.turn}."
    lines = [f"Turn {turn} of {options.turns}. You have {counted(me.macks, 'mack')} to spend."]
    if not options.allows_mack_gifts(turn):
        lines.append("Macks can no longer be given.")
    if me.is_alive:
        lines += _prospects(view, report, me)
    else:
        lines.append("You are Dead. You can only talk, give and buy until a rival revives you.")
    return "\n".join(lines)


def _prospects(view: View, report: Reported, me: Fighter) -> Iterator[str]:
    if me.holds_gold:
        yield f"You are on Gold, at {me.square}. Stay on it to take tribute."
    else:
        step = me.square.towards(CENTRES[Colour.GOLD], STRIDE)
        yield f"You are at {me.square}, off Gold. Your best step towards it is to {step}."
    rivals = (report.fighter(name) for name in view.order if name != me.player)
    gaps = (f"{one.player} {me.square.distance(one.square)}" for one in rivals if one.is_alive)
    yield f"Distances before anyone moves: {', '.join(gaps)}."
    if threat := worst_threat(report, me.player):
        yield (
            f"You have {me.health:,} Health. Once you have both moved, one rival could afford to do"
            f" {threat.damage:,} damage to you with a {threat.weapon} alone."
        )
