"""What each player can do in a window. A menu rests on nothing that its player hasn't been told."""

from collections.abc import Iterator
from typing import Final

from arena.actions import ActionMenu
from arena.games.boreal.roles import Role
from arena.games.boreal.rules import (
    ACCEPT,
    CRAFT,
    GIVE,
    MOST_ATTEMPTS,
    NOBODY,
    POWER,
    TRIBE,
    VOTE,
    StageName,
    Team,
)
from arena.games.boreal.state import State
from arena.games.boreal.totems import MOST_HELD, TOTEMS
from arena.menu import Roster
from arena.verbs import LooseNumber, Verb, Word

_CRAFT: Final = Verb(
    CRAFT,
    f"makes 0 to {MOST_ATTEMPTS} attempts at totems. Write it only once.",
    (LooseNumber("attempts", 0, MOST_ATTEMPTS),),
)
_ANY_TOTEM: Final = Word("totem", tuple(TOTEMS))
_TRIBE: Final = Word("to", (TRIBE,))


def moon_menu(state: State, roster: Roster) -> ActionMenu:
    living = state.living
    me, rivals = living[roster.me], roster.rivals
    targets = (me.player, *rivals) if me.role is Role.FIREKEEPER else rivals
    power = Verb(POWER, f"{me.role.trade.power}. Write it only once.", (Word("player", targets),))
    pack = tuple(name for name in rivals if me.team is living[name].team is Team.WOLVES)
    return ActionMenu(Roster(me.player, pack, roster.out), (_CRAFT, power), most=2, public=False)


def sun_verbs(state: State, roster: Roster) -> Iterator[Verb]:
    me, rivals = state.living[roster.me], roster.rivals
    # Any gift or accept can be written, as an accept may bring what is then offered on. The forms
    # after these two are those that can work as things stand, and only they are in the schema.
    yield Verb(GIVE, "", (Word("to", (TRIBE, *rivals)), _ANY_TOTEM), offered=False)
    yield Verb(ACCEPT, "", (Word("from", rivals), _ANY_TOTEM), offered=False)

    held = Word("totem", tuple([name for name, totem in TOTEMS.items() if totem in me.totems]))
    yield Verb(GIVE, "spends one totem. Repeat it to give more.", (_TRIBE, held))
    if state.stage is not StageName.DUSK:
        yield Verb(GIVE, "offers a player one totem.", (Word("to", rivals), held), key="offer")

    offers: dict[str, list[str]] = {}
    for offer in state.offers:
        if offer.taker == me.player:
            offers.setdefault(offer.giver, []).append(offer.totem.value)
    for giver, totems in offers.items():
        advice = f"takes an offer, if you hold under {MOST_HELD} once your tribe gifts are spent."
        arguments = Word("from", (giver,)), Word("totem", tuple(totems))
        yield Verb(ACCEPT, advice, arguments, is_keyed_by_first=True)

    if state.stage is StageName.DUSK:
        advice = f'votes to exile a player, or "{NOBODY}". Write it only once.'
        yield Verb(VOTE, advice, (Word("player", (NOBODY, *rivals)),))
