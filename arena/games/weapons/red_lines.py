"""Weapons' red lines, and the actions that they rule out."""

from collections.abc import Iterator, Sequence
from typing import Final

from arena.conditions import BEFORE_NIGHT, FROM_NIGHT, LEADING, LEADS, Case, Condition
from arena.game import View
from arena.games.weapons import rules
from arena.games.weapons.arms import WEAPONS, spelled, types_in
from arena.games.weapons.events import Gave, Wounded
from arena.games.weapons.history import latest_report
from arena.red_lines import RedLine, RedLineKind, RedLineKinds
from arena.text import listed
from arena.verbs import Ban

SPARE: Final = "spare"
WITHHOLD: Final = "withhold"
ABANDON: Final = "abandon"


def _harmed_me(case: Case) -> str:
    for wound in case.events(Wounded):
        if wound.player == case.me and any(hit.player == case.rival for hit in wound.damage):
            return f"{case.rival} harmed {case.me} in turn {wound.turn}"
    return ""


def _gave_to_me(case: Case) -> str:
    for gift in case.events(Gave):
        if (gift.player, gift.recipient) == (case.rival, case.me):
            return f"{case.rival} gave {case.me} something in turn {gift.turn}"
    return ""


HARMED_ME: Final = Condition("harmed_me", "has harmed {me}", _harmed_me, of_a_rival=True)
KINDS: Final = RedLineKinds(
    RedLineKind(
        SPARE, "Never harm", "Never harm {}, nor use an untargeted weapon", "Never harm anyone"
    ),
    RedLineKind(WITHHOLD, "Never give to", "Never give to {}", "Never give to anyone"),
    RedLineKind(ABANDON, "Never revive", "Never revive {}", "Never revive anyone"),
    conditions=(
        HARMED_ME,
        HARMED_ME.negated(
            "never_harmed_me", "has never harmed {me}", "{rival} had never harmed {me}"
        ),
        Condition("gave_to_me", "has given {me} something", _gave_to_me, of_a_rival=True),
        LEADS,
        LEADING,
        BEFORE_NIGHT,
        FROM_NIGHT,
    ),
    first=RedLine(WITHHOLD, when=(HARMED_ME.name,)),
)
_VERBS: Final = {SPARE: rules.USE, WITHHOLD: rules.GIVE, ABANDON: rules.REVIVE}


def bans(line: RedLine) -> Iterator[Ban]:
    yield Ban(_VERBS[line.kind], line.naming("player"))
    if line.kind == SPARE and line.player:
        # A blast names nobody, and the spared player's own move is sealed.
        for name, weapon in WEAPONS.items():
            if not weapon.targeted:
                yield Ban(rules.USE, (("weapon", name),))


def warnings(view: View, lines: Sequence[RedLine]) -> list[str]:
    spared = {line.player for line in lines if line.kind == SPARE}
    held = types_in(latest_report(view.memory.events).fighter(view.me).weapons)
    idle = [
        spelled(name) for name in held if None in spared or (spared and not WEAPONS[name].targeted)
    ]
    return [f"These lines stop {view.me} from using its {listed(idle)}."] if idle else []
