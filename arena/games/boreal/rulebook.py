"""The rules in words, made from the game's own numbers."""

from arena.games.boreal.objectives import HOARD, OBJECTIVES
from arena.games.boreal.roles import HUNGER_ODDS, OPENING_OWN, OPENING_SUSTENANCE, YIELD_ODDS, Role
from arena.games.boreal.rules import (
    CALENDAR,
    MOST_ATTEMPTS,
    OPENING_MORALE,
    ROUNDS,
    Crisis,
    Team,
    wolves_among,
)
from arena.games.boreal.tally import SURPLUS
from arena.games.boreal.totems import MOST_HELD, Totem
from arena.text import listed


def rulebook(seats: int, extra_mouths: int) -> str:
    extra = f", counting {extra_mouths} more than there are" if extra_mouths else ""
    remedies = ", ".join(f"{c.remedy} in {c.title()}" for c in Crisis if c is not Crisis.FAMINE)
    roles = "\n".join(
        f"{role.title()}: own {own}, second {second}; penalty {penalty}%; {power}."
        for role in Role
        for own, second, penalty, power in [role.trade]
    )
    first, second, third = YIELD_ODDS
    village = "; ".join(one.task for one in OBJECTIVES[Team.VILLAGE] if not one.hoard)
    wolves = "; ".join(one.task for one in OBJECTIVES[Team.WOLVES])
    return "\n\n".join(
        (
            f"Boreal has {seats} players, the tribe. {wolves_among(seats)} are secret wolves, who"
            " know each other and can't kill; the rest are the village. Morale starts at"
            f" {OPENING_MORALE}. The wolves win if a round ends with morale at 0 or less, or with"
            " at least as many living wolves as villagers. Otherwise the village wins after round"
            f" {ROUNDS}, and no sooner. Players, exiles too, place in tiers: team won and own"
            " objective met; team only; objective only; neither. The best tier shares the win."
            f" {CALENDAR.in_words()}",
            f"Objectives are secret. A villager's is one of: finish holding {HOARD} or more of a"
            f" set kind (not hunger); {village}. A wolf's is one of: {wolves}. An exile fails any"
            " that is about holding.",
            f"Totems are of six kinds: {listed(Totem)}. You hold up to {MOST_HELD}, in secret,"
            f" starting with {OPENING_SUSTENANCE} sustenance and {OPENING_OWN} of your role's own."
            " Given to the tribe, sustenance is +1 food and hunger is -1. Each round the tribe"
            f" needs food (2 for every 5 living players{extra}, rounded up) and, against a"
            " crisis that changes every round, a point for each living player. A point is 1"
            f" {remedies}, and in Famine 1 food beyond the food need. Required food is the food"
            " need, plus the points in a Famine. Warmth, protection, repair or joy that the crisis"
            " doesn't need is unhelpful, and counts for nothing.",
            "A round is a Moon, then a sun of three windows. All players move at once.\n"
            f"Moon: make 0 to {MOST_ATTEMPTS} attempts to craft, and use your power on another"
            " player (a Firekeeper may pick themselves). Only wolves talk, to each other.\n"
            "Morning, Noon, Dusk: talk and act. Gifts to the tribe are spent first, then offers"
            " from earlier windows are accepted, then new offers open, in private. So a totem that"
            " you accept can reach the tribe only in a later window. Offers reserve nothing, and"
            " lapse after Dusk.\n"
            'Dusk: also vote, in public, to exile a rival or "nobody". A player with more votes'
            " than any other choice is exiled: they lose their totems, can't act or talk again,"
            " and have their team shown.",
            "The tribe hears only how often a giver fed it (sustenance or hunger) or contributed"
            " (anything else), with a Singer's copies. After Dusk it sees the totals of each kind."
            f" Morale: -1 for too little food; -1 for too few points, or +1 for {SURPLUS} or more"
            " to spare (the crisis is exceeded); -1 for a villager exiled, or +1 for a wolf. No"
            " gift carries over.",
            "Your first craft attempt is certain. Each other fails with a chance of your penalty"
            f" times (attempts - 1), and {HUNGER_ODDS}% of failures make hunger. A villager's"
            f" success is {first}% their role's own totem, {second}% sustenance, {third}% its"
            f" second. A wolf's is {first}% hunger, {second}% own, {third}% second. What doesn't"
            " fit is lost. Burning comes before crafting, and the other powers after it. A target"
            " learns of any power but a Watcher's, and never who used it. Roles are secret, and"
            f" either team can have any:\n{roles}",
        )
    )
