"""The bot that plays for the wolves."""

from collections import Counter
from typing import Final

from arena.bot import Bot, Cue
from arena.games.boreal.bots.council import SAVES_FROM, Council, craft, give, power
from arena.games.boreal.bots.shares import food_share, remedy_share
from arena.games.boreal.bots.speech import speech
from arena.games.boreal.bots.trades import accepts, offers
from arena.games.boreal.objectives import HOARD, Objective
from arena.games.boreal.roles import Role
from arena.games.boreal.rules import MOST_ACTIONS, MOST_ATTEMPTS, StageName
from arena.games.boreal.totems import MOST_HELD, Totem
from arena.menu import Move

# The chance in a hundred that it shows a hand without the remedy. Always to do so would stand out.
BLUFFS: Final = 50


class Saboteur(Bot):
    idea = "Talks, votes and gives in step with the village, but slips in bad totems for good."

    def move(self, cue: Cue) -> Move:
        return saboteur(Council(cue))


def saboteur(council: Council) -> Move:
    if council.stage is StageName.MOON:
        return _moon(council)
    gifts = [*_food(council), *_contributions(council)]
    actions = [
        *council.ballot(),
        *map(give, gifts),
        *accepts(council, Counter(), len(gifts)),
        # Or else an offer would prove a villager.
        *offers(council, Counter(council.held) - Counter(gifts)),
    ]
    return {"say": speech(council), "actions": actions[:MOST_ACTIONS]}


def _moon(council: Council) -> Move:
    actions = [craft(min(MOST_HELD - len(council.held), MOST_ATTEMPTS))]
    mates = [name for name in council.rivals if name in council.winter.wolves]
    if council.card.role is Role.SINGER and council.now.number == 1:
        # A mark shows as an extra gift, and in round 1 little else sets a giver apart.
        mates = council.rivals
    if mates and council.card.role in (Role.BUILDER, Role.SINGER):
        actions.append(power(council.luck.pick(mates, "power", council.now.number)))
    return {"actions": actions}


def _food(council: Council) -> list[Totem]:
    """Hunger first. Real food is only for keeping up appearances."""
    keeps = council.card.objective is Objective.HUNGER and council.now.number >= SAVES_FROM
    food = [Totem.HUNGER] * (council.held.count(Totem.HUNGER) - HOARD * keeps)
    if council.stage is StageName.MORNING or council.now.number == 1:
        food += [Totem.SUSTENANCE] * council.held.count(Totem.SUSTENANCE)
    return food[: food_share(council.square, council.me)]


def _contributions(council: Council) -> list[Totem]:
    needs, round_ = council.needs, council.now.number
    fakes = list(filter(needs.is_unhelpful, council.held))
    share = remedy_share(council.square, council.me)
    if council.stage is not StageName.MORNING:
        return fakes[:share]
    if fakes and council.card.objective is Objective.MISCHIEF:
        return fakes[:1]
    has_remedy = needs.crisis.remedy in council.held
    if round_ == 1:
        # Few hold the remedy yet, so that a bluff would be one of few hands.
        return fakes[:share] if has_remedy else []
    if has_remedy:
        return [*fakes, needs.crisis.remedy][:share]
    return fakes[:share] if council.luck.below(100, "bluff", round_) < BLUFFS else []
