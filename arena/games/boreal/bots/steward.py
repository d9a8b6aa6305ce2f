"""The bot that plays for the village."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Final

from arena.bot import Bot, Cue
from arena.games.boreal.bots.council import SAVES_FROM, Council, craft, declare, give, power, vote
from arena.games.boreal.objectives import HOARD, Objective
from arena.games.boreal.roles import HUNGER_ODDS, Role
from arena.games.boreal.rules import ACCEPT, MOST_ACTIONS, MOST_ATTEMPTS, ROUNDS, Stage
from arena.games.boreal.totems import MOST_HELD, Totem, described
from arena.menu import Move
from arena.talk import ALL
from arena.verbs import Action

REQUEST: Final = "I would like "


class Steward(Bot):
    idea = "Declares what it can spare, gives its share of the need, and votes out likely spoilers."

    def move(self, cue: Cue) -> Move:
        return steward(Council(cue))


def steward(council: Council) -> Move:
    if council.stage is Stage.MOON:
        room = MOST_HELD - len(council.held)
        return {"actions": [craft(_best_attempts(council.card.role, room)), *_power(council)]}

    held, goal = Counter(council.held), _goal(council)
    spare, lacking = held - goal, goal - held
    if council.stage is Stage.MORNING:
        requests = [{"to": ALL, "text": f"{REQUEST}{described(lacking.elements())}."}]
        return {"say": [declare(spare.elements(), council.needs), *(requests if lacking else ())]}

    gifts = Counter(council.share()) & spare
    if council.stage is Stage.NOON:
        actions = [*map(give, gifts.elements()), *_offers(council, spare - gifts)]
    else:
        gifts = held if _empties_its_hands(council) else gifts
        actions = [_vote(council), *map(give, gifts.elements()), *_accepts(council, lacking)]
    return {"actions": actions[:MOST_ACTIONS]}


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
    suspects = sorted(council.rivals, key=council.suspicion().__getitem__)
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


def _offers(council: Council, spare: Counter[Totem]) -> Iterator[Action]:
    for asker, wanted in council.heard(REQUEST).items():
        totem = next((totem for totem in wanted if spare[totem]), None)
        if totem and asker != council.me:
            spare[totem] -= 1
            yield give(totem, asker)


def _accepts(council: Council, lacking: Counter[Totem]) -> Iterator[Action]:
    for offer in council.now.open_offers if lacking else ():
        if offer.taker == council.me and lacking[offer.totem]:
            lacking[offer.totem] -= 1
            yield {"do": ACCEPT, "from": offer.giver, "totem": offer.totem.value}


def _vote(council: Council) -> Action:
    return vote(council.likeliest(council.rivals))
