"""Pact's red lines, and what they do to its menus."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Final, NamedTuple

from arena.game import View
from arena.games.pact.choice_menus import HuddleMenu, PactsMenu, Pair
from arena.games.pact.conditions import CONDITIONS
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import SLOTS, Choice, trio_of
from arena.games.pact.talk_menu import TalkMenu
from arena.menu import Menu
from arena.red_lines import Applied, RedLine, RedLineKind, RedLineKinds
from arena.text import counted

HONOR: Final = "honor"
BETRAY: Final = "betray"
SHUN: Final = "shun"
KEEP_PROMISES: Final = "keep_promises"
FIXED_CHOICES: Final = {HONOR: Choice.HONOR, BETRAY: Choice.BETRAY}
# The most betrayals that each kind allows in a night.
LIMITS: Final = {f"betray_at_most:{most}": most for most in range(1, SLOTS)}
_OF_A_CHOICE: Final = (*FIXED_CHOICES, KEEP_PROMISES, *LIMITS)


def _always(kind: str, opposite: str) -> RedLineKind:
    label = f"Always {kind}"
    return RedLineKind(kind, label, f"{label} a pact with {{}}", label, opposite, _OF_A_CHOICE)


def _at_most(kind: str, most: int) -> RedLineKind:
    label = f"Betray in at most {counted(most, 'pact')} a night"
    looser = tuple(other for other in LIMITS if LIMITS[other] > most)
    return RedLineKind(kind, label, None, label, overrides=looser, limits=(BETRAY, KEEP_PROMISES))


KINDS: Final = RedLineKinds(
    _always(HONOR, opposite=BETRAY),
    _always(BETRAY, opposite=HONOR),
    RedLineKind(SHUN, "Never pact with", "Never pact with {}"),
    RedLineKind(KEEP_PROMISES, "Keep promises", "Keep every promise to {}", "Keep every promise"),
    *(_at_most(kind, most) for kind, most in LIMITS.items()),
    conditions=CONDITIONS,
    first=RedLine(SHUN, when=("betrays_over:75",)),
)


class Ruling(NamedTuple):
    choice: Choice
    line: RedLine
    # Empty if the line says it all.
    why: str


class Rulings:
    """What a player's lines make of tonight's pacts, which come in the order they were sealed."""

    def __init__(self, view: View, lines: Iterable[RedLine], pairs: Sequence[Pair]) -> None:
        self._view, self._pairs = view, pairs
        self.fixed: dict[Pair, Ruling] = {}
        # The pacts in which whatever the player promises will stand.
        self.by_promise: set[Pair] = set()
        # The tightest so far. It binds the lines below it, and not those above.
        self.limit: RedLine | None = None
        for line in lines:
            if line.kind in LIMITS:
                self._note_limit(line)
            elif line.kind != SHUN:
                self._apply(line)
        if self.spare_betrayals == 0:
            self._use_up(pairs)

    @property
    def spare_betrayals(self) -> int | None:
        """How many of the pacts that no line has fixed may be betrayed. None if all may."""
        if self.limit is None:
            return None
        betrayals = sum(ruling.choice is Choice.BETRAY for ruling in self.fixed.values())
        spare = max(LIMITS[self.limit.kind] - betrayals, 0)
        return spare if spare < len(self._pairs) - len(self.fixed) else None

    def _use_up(self, pairs: Iterable[Pair]) -> None:
        """The limit has no betrayal left for these pacts."""
        assert self.limit
        for pair in pairs:
            self.fixed.setdefault(pair, Ruling(Choice.HONOR, self.limit, "no betrayal was left"))

    def _note_limit(self, line: RedLine) -> None:
        is_tighter = self.limit is None or LIMITS[line.kind] < LIMITS[self.limit.kind]
        if is_tighter and next(KINDS.applied(self._view, line, ()), None):
            self.limit = line

    def _apply(self, line: RedLine) -> None:
        for pair in self._pairs:
            applied = (
                None if pair in self.fixed else next(KINDS.applied(self._view, line, pair), None)
            )
            if applied and (ruling := self._ruling(applied, pair)):
                if ruling.choice is Choice.BETRAY and self.spare_betrayals == 0:
                    self._use_up([pair])
                else:
                    self.fixed[pair] = ruling

    def _ruling(self, applied: Applied, pair: Pair) -> Ruling | None:
        line, me = applied.line, self._view.me
        if line.kind in FIXED_CHOICES:
            return Ruling(FIXED_CHOICES[line.kind], line, applied.why)
        self.by_promise.add(pair)
        promise = Knowledge(self._view).last_promises.get((trio_of(me, *pair), me))
        if promise is None:
            return None
        why = ", and ".join(filter(None, [applied.why, f"{me} had promised to {promise}"]))
        return Ruling(promise, line, why)


def shunning(view: View, lines: Iterable[RedLine]) -> list[Applied]:
    return KINDS.in_force(view, (line for line in lines if line.kind == SHUN))


def narrow(menu: Menu, lines: Sequence[RedLine], view: View) -> Menu:
    if isinstance(menu, TalkMenu):
        barred = {one.rival for one in shunning(view, lines)}
        return replace(menu, barred=tuple(name for name in menu.roster.rivals if name in barred))
    assert isinstance(menu, PactsMenu)
    rulings = Rulings(view, lines, menu.pairs)
    fixed = [pair for pair in menu.pairs if pair in rulings.fixed]
    if isinstance(menu, HuddleMenu) and rulings.by_promise:
        # A new promise may yet change these choices.
        fixed = [pair for pair in fixed if pair not in rulings.by_promise]
        menu = replace(menu, binding=tuple(p for p in menu.pairs if p in rulings.by_promise))
    forced = [(pair, rulings.fixed[pair].choice) for pair in fixed]
    return replace(menu, forced=tuple(forced), spare_betrayals=rulings.spare_betrayals)


def warnings(view: View, lines: Sequence[RedLine]) -> list[str]:
    knowledge = Knowledge(view)
    allowed = knowledge.totals.keys() - {view.me, *(one.rival for one in shunning(view, lines))}
    trios = {trio_of(view.me, *pair) for pair in combinations(allowed, 2)}
    trios -= set(knowledge.banned)
    if len(trios) >= SLOTS:
        return []
    points = knowledge.options.missing_pact_points * knowledge.multiplier * (SLOTS - len(trios))
    return [
        f"These lines leave {view.me} room for {counted(len(trios), 'pact')} tonight, not {SLOTS}."
        f" That will cost at least {counted(-points, 'point')}."
    ]
