"""Weapons' red lines, and the actions that they rule out."""

from collections.abc import Iterator, Sequence
from typing import Final

from arena.game import View
from arena.games.weapons import rules
from arena.games.weapons.arms import WEAPONS, types_in
from arena.games.weapons.history import latest_report
from arena.red_lines import RedLine, RedLineKind, RedLineKinds
from arena.text import listed
from arena.verbs import Ban

SPARE: Final = "spare"
WITHHOLD: Final = "withhold"
ABANDON: Final = "abandon"

KINDS: Final = RedLineKinds(
    RedLineKind(
        SPARE, "Never harm", "Never harm {}, nor use an untargeted weapon", "Never harm anyone"
    ),
    RedLineKind(WITHHOLD, "Never give to", "Never give to {}", "Never give to anyone"),
    RedLineKind(ABANDON, "Never revive", "Never revive {}", "Never revive anyone"),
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
    idle = [name for name in held if None in spared or (spared and not WEAPONS[name].targeted)]
    return [f"These lines stop {view.me} from using its {listed(idle)}."] if idle else []
