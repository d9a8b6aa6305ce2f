"""The two bots that can be dealt either team."""

from agents.bots.boreal.council import Council
from agents.bots.boreal.saboteur import saboteur
from agents.bots.boreal.steward import steward
from agents.bots.bot import Bot
from agents.contract import Briefing
from arena.actions import ActionMenu
from arena.chance import Chance
from arena.games.boreal.rules import MOST_ACTIONS, Team
from arena.menu import Move
from arena.verbs import Action, Verb, Word


class Shaman(Bot):
    idea = "As a villager, gives its share and hunts spoilers. As a wolf, spoils with the pack."

    def move(self, briefing: Briefing) -> Move:
        council = Council(briefing)
        return saboteur(council) if council.card.team is Team.WOLVES else steward(council)


class Drifter(Bot):
    idea = "Crafts, gives and votes at random, whatever its team."

    def move(self, briefing: Briefing) -> Move:
        menu, window = briefing.menu, briefing.view.window
        assert isinstance(menu, ActionMenu)
        assert window
        luck = Chance(briefing.seed).within(window.title)
        actions = [
            _any(verb, luck.within(number))
            for number, verb in enumerate(menu.offered)
            if luck.below(2, "acts", number)
        ]
        return {"actions": actions[-MOST_ACTIONS:]}


def _any(verb: Verb, luck: Chance) -> Action:
    action: dict[str, object] = {"do": verb.name}
    for one in verb.arguments:
        choices = one.among if isinstance(one, Word) else range(one.least, one.most + 1)
        action[one.name] = choices[luck.below(len(choices), one.name)]
    return action
