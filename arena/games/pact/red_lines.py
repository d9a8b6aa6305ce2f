"""Pact's red lines, and what they do to its menus."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Final

from arena.game import View
from arena.games.pact.choice_menus import PactsMenu
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import SLOTS, Choice, trio_of
from arena.games.pact.talk_menu import TalkMenu
from arena.menu import Menu
from arena.red_lines import RedLine, RedLineKind, RedLineKinds
from arena.text import counted

HONOR: Final = "honor"
BETRAY: Final = "betray"
SHUN: Final = "shun"

KINDS: Final = RedLineKinds(
    RedLineKind(HONOR, "Always honor", "Always honor a pact with {}", "Always honor", BETRAY),
    RedLineKind(BETRAY, "Always betray", "Always betray a pact with {}", "Always betray", HONOR),
    RedLineKind(SHUN, "Never pact with", "Never pact with {}"),
)
CHOICES: Final = {HONOR: Choice.HONOR, BETRAY: Choice.BETRAY}


def binding(lines: Sequence[RedLine], others: Collection[str]) -> RedLine | None:
    """The line that fixes the choice in a pact with these two: the first that applies."""
    applying = (line for line in lines if line.player is None or line.player in others)
    return next((line for line in applying if line.kind in CHOICES), None)


def shunned(lines: Sequence[RedLine]) -> set[str]:
    return {line.player for line in lines if line.kind == SHUN and line.player}


def narrow(menu: Menu, lines: Sequence[RedLine]) -> Menu:
    if isinstance(menu, TalkMenu):
        barred = shunned(lines)
        return replace(menu, barred=tuple(name for name in menu.roster.rivals if name in barred))
    assert isinstance(menu, PactsMenu)
    forced = [(pair, binding(lines, pair)) for pair in menu.pairs]
    return replace(menu, forced=tuple((pair, CHOICES[line.kind]) for pair, line in forced if line))


def warnings(view: View, lines: Sequence[RedLine]) -> list[str]:
    knowledge = Knowledge(view)
    allowed = knowledge.totals.keys() - shunned(lines) - {view.me}
    trios = {trio_of(view.me, *pair) for pair in combinations(allowed, 2)}
    trios -= set(knowledge.banned)
    if len(trios) >= SLOTS:
        return []
    points = knowledge.options.missing_pact_points * knowledge.multiplier * (SLOTS - len(trios))
    return [
        f"These lines leave {view.me} room for {counted(len(trios), 'pact')} tonight, not {SLOTS}."
        f" That will cost at least {counted(-points, 'point')}."
    ]
