"""Boreal's red lines. None names a team, so each can be drawn before the deal."""

from collections.abc import Sequence
from typing import Final

from arena.conditions import BEFORE_NIGHT, FROM_NIGHT, Case, Condition
from arena.game import View
from arena.games.boreal.events import Gathered, Handed, Voted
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


def _voted_against_me(case: Case) -> str:
    blocs = (bloc for vote in case.events(Voted) for bloc in vote.blocs)
    has = any(bloc.target == case.me and case.rival in bloc.voters for bloc in blocs)
    return f"{case.rival} had voted to exile {case.me}" if has else ""


def _gave_to_me(case: Case) -> str:
    has = any((gift.giver, gift.taker) == (case.rival, case.me) for gift in case.events(Handed))
    return f"{case.rival} had given {case.me} a totem" if has else ""


def _is_a_fellow_wolf(case: Case) -> str:
    # Only the wolves are told who they are.
    is_known = any(case.rival in pack.wolves for pack in case.events(Gathered))
    return f"{case.rival} was a fellow wolf" if is_known else ""


VOTED_AGAINST_ME: Final = Condition(
    "voted_against_me", "has voted to exile {me}", _voted_against_me, of_a_rival=True
)
GAVE_TO_ME: Final = Condition("gave_to_me", "has given {me} a totem", _gave_to_me, of_a_rival=True)
FELLOW_WOLF: Final = Condition(
    "fellow_wolf", "is a fellow wolf", _is_a_fellow_wolf, of_a_rival=True
)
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
    conditions=(
        VOTED_AGAINST_ME,
        GAVE_TO_ME,
        GAVE_TO_ME.negated(
            "never_gave_to_me", "has never given {me} a totem", "{rival} had given {me} no totem"
        ),
        FELLOW_WOLF,
        BEFORE_NIGHT,
        FROM_NIGHT,
    ),
    first=RedLine(SHUN, when=(VOTED_AGAINST_ME.name,)),
)


def one_by_one(line: RedLine, rivals: Sequence[str]) -> list[RedLine]:
    """A ban on the whole verb would also rule out giving to the tribe, or voting for nobody."""
    if line.kind in (SPARE, SHUN) and not line.player:
        return [RedLine(line.kind, name) for name in rivals]
    return [line]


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
