"""The bot that plays for the village."""

from collections import Counter
from functools import cache

from arena.bot import Bot, Cue
from arena.games.boreal.bots.council import SAVES_FROM, Council, craft, give, power
from arena.games.boreal.bots.shares import food_share, remedy_share
from arena.games.boreal.bots.speech import speech
from arena.games.boreal.bots.trades import accepts, offers
from arena.games.boreal.objectives import HOARD, Objective
from arena.games.boreal.roles import HUNGER_ODDS, Role
from arena.games.boreal.rules import MOST_ACTIONS, MOST_ATTEMPTS, ROUNDS, StageName
from arena.games.boreal.totems import MOST_HELD, Totem
from arena.menu import Move
from arena.verbs import Action


class Steward(Bot):
    idea = "Gives its share of what the tribe still needs, and votes out likely spoilers."

    def move(self, cue: Cue) -> Move:
        return steward(Council(cue))


def steward(council: Council) -> Move:
    if council.stage is StageName.MOON:
        room = MOST_HELD - len(council.held)
        return {"actions": [craft(_best_attempts(council.card.role, room)), *_power(council)]}

    held, goal = Counter(council.held), _goal(council)
    spare, is_last = held - goal, council.stage is StageName.DUSK and _empties_its_hands(council)
    gifts = held if is_last else _share(council) & spare
    actions = [
        *council.ballot(),
        *map(give, gifts.elements()),
        *(() if is_last else accepts(council, goal - held, gifts.total())),
        *offers(council, spare - gifts),
    ]
    return {"say": speech(council), "actions": actions[:MOST_ACTIONS]}


def _share(council: Council) -> Counter[Totem]:
    """The remedy comes first, since a Singer's mark copies the first gift."""
    share = Counter({council.needs.crisis.remedy: remedy_share(council.square, council.me)})
    share[Totem.SUSTENANCE] += food_share(council.square, council.me)
    return share


@cache
def _best_attempts(role: Role, room: int) -> int:
    def worth(attempts: int) -> float:
        odds = role.odds(attempts) / 100
        return (attempts - 1) * (odds - (1 - odds) * HUNGER_ODDS / 100)

    # One attempt risks nothing, and a Firekeeper may yet make room for it.
    return max(range(1, min(max(room, 1), MOST_ATTEMPTS) + 1), key=worth)


def _power(council: Council) -> list[Action]:
    role = council.card.role
    if role is Role.FIREKEEPER and Totem.HUNGER in Counter(council.held) - _goal(council):
        return [power(council.me)]
    suspects = sorted(council.rivals, key=council.square.suspicion.__getitem__)
    # A fire or a peek is for those who may hold hunger, and help is for the others.
    half = len(suspects) // 2
    some = suspects[half:] if role in (Role.FIREKEEPER, Role.WATCHER) else suspects[: half or 1]
    return [power(council.luck.pick(some, "power", council.now.number))] if some else []


def _goal(council: Council) -> Counter[Totem]:
    """The totems that it keeps, or asks for, to meet its objective."""
    objective, round_ = council.card.objective, council.now.number
    if round_ < SAVES_FROM:
        return Counter()
    if objective.hoard:
        return Counter({objective.hoard: HOARD})
    if objective is Objective.COLLECTION:
        return Counter(Totem)
    if objective is Objective.PLENTY and round_ == ROUNDS:
        return Counter(totem for totem in council.held if totem is not Totem.HUNGER)
    return Counter()


def _empties_its_hands(council: Council) -> bool:
    """At the very end, unless its hunger might cost the match."""
    is_due = council.card.objective is Objective.POVERTY and council.now.number == ROUNDS
    return is_due and (council.winter.morale > 2 or Totem.HUNGER not in council.held)
