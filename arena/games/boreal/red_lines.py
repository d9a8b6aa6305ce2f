"""Boreal's red lines. None names a team, so each can be drawn before the deal."""

from collections.abc import Iterator, Sequence
from typing import Final

from arena.game import View
from arena.games.boreal.objectives import Objective
from arena.games.boreal.roles import Role
from arena.games.boreal.rules import ACCEPT, GIVE, POWER, VOTE
from arena.games.boreal.totems import Totem
from arena.games.boreal.winter import Winter
from arena.red_lines import RedLine, RedLineKind, RedLineKinds
from arena.verbs import Ban

SPARE: Final = "spare"
SHUN: Final = "shun"
IGNORE: Final = "ignore"
NOURISH: Final = "nourish"

KINDS: Final = RedLineKinds(
    RedLineKind(SPARE, "Never vote against", "Never vote to exile {}", "Never vote for an exile"),
    RedLineKind(SHUN, "Never trade with", "Never trade with {}", "Never trade with a player"),
    RedLineKind(IGNORE, "Never use a power on", "Never use a power on {}", "Never use a power"),
    RedLineKind(
        NOURISH,
        "Never give hunger to",
        "Never give hunger to {}",
        "Never give hunger to the tribe or to a player",
    ),
)


def one_by_one(lines: Sequence[RedLine], rivals: Sequence[str]) -> Iterator[RedLine]:
    """A ban on the whole verb would also rule out giving to the tribe, or voting for nobody."""
    for line in lines:
        if line.kind in (SPARE, SHUN) and not line.player:
            yield from (RedLine(line.kind, name) for name in rivals)
        else:
            yield line


def bans(line: RedLine) -> tuple[Ban, ...]:
    return {
        SPARE: (Ban(VOTE, line.naming("player")),),
        SHUN: (Ban(GIVE, line.naming("to")), Ban(ACCEPT, line.naming("from"))),
        IGNORE: (Ban(POWER, line.naming("player")),),
        NOURISH: (Ban(GIVE, (*line.naming("to"), ("totem", Totem.HUNGER.value))),),
    }[line.kind]


def warnings(view: View, lines: Sequence[RedLine]) -> list[str]:
    winter, me = Winter(view.memory.events), view.me
    card, told = winter.cards[me], []
    if RedLine(NOURISH) in lines:
        if card.objective is Objective.POISON and not winter.has_met(me):
            told.append(f"{me} can't meet its objective, which is to {card.objective.task}.")
        elif card.objective is Objective.POVERTY:
            told.append(f"{me} must finish holding nothing, and can't give its hunger away.")
    if RedLine(IGNORE) in lines and card.role is Role.FIREKEEPER:
        told.append(f"{me} can't burn its own hunger either.")
    return told
