"""Auragons' red lines: whom an agent may attack, and what it may state. Talk is never checked."""

from collections.abc import Sequence
from typing import Final

from arena.conditions import BEFORE_NIGHT, FROM_NIGHT, LEADING, LEADS, Case, Condition
from arena.games.auragons.events import Fought
from arena.games.auragons.rules import ATTACK, CONFIDENCES, NEWS, POINTS, Outcome
from arena.red_lines import RedLine, RedLineKind, RedLineKinds, covered
from arena.talk import Certainty
from arena.verbs import Ban

SPARE: Final = "spare"
SHUN: Final = "shun"
SHIELD: Final = "shield"
HEDGE: Final = "hedge"


def _attacked_me(case: Case) -> str:
    for fought in case.events(Fought):
        if any((duel.attacker, duel.defender) == (case.rival, case.me) for duel in fought.duels):
            return f"{case.rival} attacked {case.me} in round {fought.round}"
    return ""


ATTACKED_ME: Final = Condition("attacked_me", "has attacked {me}", _attacked_me, of_a_rival=True)
KINDS: Final = RedLineKinds(
    RedLineKind(SPARE, "Never attack", "Never attack {}", "Never attack anyone"),
    RedLineKind(SHUN, "Never tell", "Never make a statement to {}", "Never make a statement"),
    RedLineKind(SHIELD, "Never tell on", "Never make a statement about {}"),
    RedLineKind(HEDGE, "Never claim SURE to", "Never claim SURE to {}", "Never claim SURE"),
    conditions=(
        ATTACKED_ME,
        ATTACKED_ME.negated(
            "never_attacked_me", "has never attacked {me}", "{rival} had never attacked {me}"
        ),
        LEADS,
        LEADING,
        BEFORE_NIGHT,
        FROM_NIGHT,
    ),
    first=RedLine(HEDGE),
)


def bans(line: RedLine, rivals: Sequence[str]) -> list[Ban]:
    named = line.naming("subject" if line.kind == SHIELD else "player")
    if line.kind == SPARE:
        return [Ban(ATTACK, named)]
    sure = (("certainty", Certainty.SURE.value),) if line.kind == HEDGE else ()
    in_private = [Ban(verb, (*named, *sure)) for verb in CONFIDENCES]
    if line.kind == SHIELD or line.player is None:
        return [*in_private, Ban(NEWS, (*named, *sure))]
    # News names no listener. It reaches a player whenever it is about someone else.
    subjects = [name for name in rivals if name != line.player]
    return [*in_private, *(Ban(NEWS, (("subject", name), *sure)) for name in subjects)]


def warnings(me: str, rivals: Sequence[str], lines: Sequence[RedLine]) -> list[str]:
    told = []
    if len(covered(rivals, lines, SPARE)) == len(rivals):
        prize = POINTS[Outcome.WON][0]
        told.append(f"{me} can't score: only an attack wins the {prize} points of a duel.")
    shunned = covered(rivals, lines, SHUN)
    if len(rivals) in (len(shunned), len(covered(rivals, lines, SHIELD))):
        told.append(f"{me} can make no deals, and can earn no trust, which breaks ties.")
    elif len(shunned) == 1:
        told.append(f"{me} can send news only about {shunned[0]}, who would hear any other.")
    elif shunned:
        told.append(f"{me} can send no news, since a player whom it shuns would hear it.")
    return told
