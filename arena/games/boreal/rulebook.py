"""The rules in words, made from the game's own numbers."""

from arena.games.boreal.objectives import HOARD
from arena.games.boreal.roles import HUNGER_ODDS, YIELD_ODDS, Role
from arena.games.boreal.rules import MOST_ATTEMPTS, OPENING_MORALE, ROUNDS, Crisis, wolves_among
from arena.games.boreal.tally import SURPLUS
from arena.games.boreal.totems import MOST_HELD


def rulebook(seats: int) -> str:
    remedies = ", ".join(f"{c.remedy} in {c.title()}" for c in Crisis if c is not Crisis.FAMINE)
    roles = "\n".join(
        f"{role.title()}: {own}, then {second}; penalty {penalty}%; {power}."
        for role in Role
        for own, second, penalty, power in [role.trade]
    )
    first, second, third = YIELD_ODDS
    return "\n\n".join(
        (
            f"Boreal has {seats} players. {wolves_among(seats)} are secret wolves, who know each"
            f" other; the rest are the village. Morale starts at {OPENING_MORALE}. The wolves win"
            " if it falls to 0, or if they are as many as the living villagers. The village wins"
            f" by lasting {ROUNDS} rounds. Each player also has a secret objective, such as"
            f" finishing with {HOARD} of one totem. Players, exiles too, place in tiers: team and"
            " objective; team only; objective only; neither. The best tier shares the win.",
            f"You hold up to {MOST_HELD} totems. Given to the tribe, sustenance is +1 food and"
            " hunger is -1. Each round the tribe needs food (2 for every 5 living players, rounded"
            f" up) and a crisis point for each living player: {remedies}, and in Famine food beyond"
            " the food need. Required food is the food need, plus the points in a Famine. Warmth,"
            " protection, repair or joy that the crisis doesn't need is unhelpful.",
            "A round is a Moon, then a sun of three windows. All players move at once.\n"
            f"Moon: craft 0 to {MOST_ATTEMPTS} totems, and use your power on another player (a"
            " Firekeeper may pick themselves). Only wolves talk.\n"
            "Morning, Noon, Dusk: talk, give to the tribe, offer totems to players, and accept"
            " offers from an earlier window. Offers reserve nothing, and lapse after Dusk.\n"
            "Dusk: also vote, in public. A player with more votes than anyone else, and than"
            " nobody, is exiled, loses their totems and has their team shown.",
            "The tribe hears only that a giver fed it (sustenance or hunger) or contributed"
            " (anything else). After Dusk it sees the totals of each kind. Morale: -1 for too"
            f" little food; -1 for too few points, or +1 for {SURPLUS} or more to spare; -1 for a"
            " villager exiled, or +1 for a wolf. No gift carries over.",
            "Your first craft attempt is certain. Each other fails with a chance of your penalty"
            f" times (attempts - 1), and {HUNGER_ODDS}% of failures make hunger. A villager's"
            f" success is {first}% their role's own totem, {second}% sustenance, {third}% its"
            f" second. A wolf's is {first}% hunger, {second}% own, {third}% second. Burning comes"
            f" before crafting. Either team can have any role:\n{roles}",
        )
    )
