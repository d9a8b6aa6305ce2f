"""The one-line strategies of Auragons that no stock bot plays."""

from typing import Final

from arena.bot import Bot, Cue
from arena.games.auragons.bots.mind import Mind
from arena.games.auragons.bots.temperaments import Hermit
from arena.games.auragons.hands import COLOURS, Colour, held, outcome_of
from arena.games.auragons.history import history
from arena.games.auragons.rules import ATTACK, Outcome, StageName
from arena.menu import Move
from benchmarks.balance.trials import Challenger


class Dreamer(Bot):
    idea = "Attacks whom it dreamt of, and bets on that colour or against it."

    def move(self, cue: Cue) -> Move:
        if not cue.view.window or cue.view.window.name != StageName.DUEL:
            return {}
        own = history(cue.view.memory.events)[-1].openings[cue.view.me]
        topic = own.dream.topic
        wanted = Outcome.WON if own.dream.count > 1 else Outcome.LOST
        colour = next(one for one in COLOURS if outcome_of(one, topic.colour) is wanted)
        attack = {"do": ATTACK, "player": topic.subject, "colour": colour.value}
        return {"actions": [attack]} if colour in held(own.hand) else {}


class Listener(Hermit):
    idea = "Uses all that it hears, tells nothing, and leaves the leader to the others."
    listens = True


class Bully(Listener):
    idea = "Attacks those who have no points, while there are any."

    def worth(self, mind: Mind, rival: str, colour: Colour) -> float:
        return mind.expected_points(rival, colour) + 10 * (mind.fear(rival) == 0)


CHALLENGERS: Final = (
    Challenger("attack by the dream alone", Dreamer()),
    Challenger("listen, and tell nothing", Listener()),
    Challenger("attack those with no points", Bully()),
)
