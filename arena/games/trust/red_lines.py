"""Trust's red lines. Each rules out one kind of payment."""

from collections.abc import Sequence
from typing import Final

from arena.conditions import BEFORE_NIGHT, FROM_NIGHT, LEADING, LEADS, Case, Condition
from arena.game import View
from arena.games.trust.events import Killed, Spied
from arena.games.trust.rules import ALLOCATE, PROFIT, Service, dollars
from arena.red_lines import RedLine, RedLineKind, RedLineKinds, covered
from arena.text import listed

SPARE: Final = "spare"
RESPECT: Final = "respect"
ABANDON: Final = "abandon"
SNUB: Final = "snub"


def _spied_on_me(case: Case) -> str:
    for spied in case.events(Spied):
        if spied.target == case.me and case.rival in spied.payers:
            return f"{case.rival} spied on {case.me} in round {spied.round}"
    return ""


def _has_killed(case: Case) -> str:
    for killed in case.events(Killed):
        if case.rival in killed.payers:
            return f"{case.rival} paid to kill {killed.target}"
    return ""


HAS_KILLED: Final = Condition("killed", "is known to have killed", _has_killed, of_a_rival=True)
KINDS: Final = RedLineKinds(
    RedLineKind(
        SPARE, "Never kill", "Never pay to kill {}", "Never pay for a kill", verb=Service.KILL
    ),
    RedLineKind(
        RESPECT, "Never spy on", "Never pay to spy on {}", "Never pay for a spy", verb=Service.SPY
    ),
    RedLineKind(
        ABANDON,
        "Never protect",
        "Never pay to protect {}",
        "Never pay for protection",
        verb=Service.PROTECT,
    ),
    RedLineKind(
        SNUB,
        "Never allocate to",
        "Never allocate profit to {}",
        "Never allocate profit",
        verb=ALLOCATE,
    ),
    conditions=(
        Condition("spied_on_me", "is known to have spied on {me}", _spied_on_me, of_a_rival=True),
        HAS_KILLED,
        HAS_KILLED.negated(
            "never_killed", "is not known to have killed", "{rival} was not known to have killed"
        ),
        LEADS,
        LEADING,
        BEFORE_NIGHT,
        FROM_NIGHT,
    ),
    first=RedLine(SNUB, when=(HAS_KILLED.name,)),
)


def warnings(view: View, lines: Sequence[RedLine]) -> list[str]:
    rivals = [row.player for row in view.standings if not row.out and row.player != view.me]
    told = []
    if RedLine(ABANDON) in lines:
        told.append(f"{view.me} can't pay for its own protection either.")
    if barred := covered(rivals, lines, SNUB):
        share = dollars(PROFIT // len(rivals))
        told.append(
            f"{view.me} can allocate to nobody, so every rival will get {share} a round from it."
            if barred == rivals
            else f"{listed(barred)} will still share in any profit that {view.me} leaves"
            f" unallocated: up to {share} a round."
        )
    return told
