"""The two bots that can be dealt either team."""

from arena.actions import ActionMenu
from arena.bot import Bot, Cue
from arena.chance import Chance
from arena.games.boreal.bots.council import Council
from arena.games.boreal.bots.saboteur import saboteur
from arena.games.boreal.bots.steward import steward
from arena.games.boreal.rules import MOST_ACTIONS, Team
from arena.menu import Move
from arena.verbs import Action, Verb, Word


class Shaman(Bot):
    idea = "As a villager, gives its share and hunts spoilers. As a wolf, spoils in secret."

    def move(self, cue: Cue) -> Move:
        council = Council(cue)
        return saboteur(council) if council.card.team is Team.WOLVES else steward(council)


class Drifter(Bot):
    idea = "Crafts, gives and votes at random, whatever its team."

    def move(self, cue: Cue) -> Move:
        menu, window = cue.menu, cue.view.window
        assert isinstance(menu, ActionMenu)
        assert window
        luck = Chance(cue.seed).within(window.title)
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
