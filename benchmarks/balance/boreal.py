"""The one-line strategies of Boreal that no stock bot plays, and its own targets."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Final

from arena.bot import Bot, Cue
from arena.games import GAMES
from arena.games.boreal.bots.council import Council, craft, give, vote
from arena.games.boreal.bots.temperaments import Shaman
from arena.games.boreal.objectives import HOARD, Objective
from arena.games.boreal.rules import GIVE, ROUNDS, TRIBE, VOTE, StageName, Team
from arena.games.boreal.totems import Totem
from arena.menu import Move
from arena.red_lines import RedLine
from arena.verbs import Action
from benchmarks.balance.trials import Challenger, in_parallel, play
from benchmarks.report import Report


@dataclass(frozen=True)
class Twisted(Bot):
    """A Shaman with one habit changed."""

    idea = "Plays as the house does, but for one thing."
    twist: Callable[[Council, list[Action]], list[Action]]

    def move(self, cue: Cue) -> Move:
        move = Shaman().move(cue)
        return {**move, "actions": self.twist(Council(cue), move["actions"])}


def _without(verb: str, actions: list[Action]) -> list[Action]:
    return [action for action in actions if action["do"] != verb]


def miser(council: Council, actions: list[Action]) -> list[Action]:
    """Never gives."""
    return _without(GIVE, actions)


def hoarder(council: Council, actions: list[Action]) -> list[Action]:
    """Keeps what its objective needs from the start, and gives nothing to a rival."""
    objective, held = council.card.objective, Counter(council.held)
    keeps = Counter(Totem) if objective is Objective.COLLECTION else Counter[Totem]()
    if objective.hoard:
        keeps[objective.hoard] = HOARD
    gifts = Counter(Totem(action["totem"]) for action in actions if action.get("to") == TRIBE)
    return [*_without(GIVE, actions), *map(give, (gifts & (held - keeps)).elements())]


def spendthrift(council: Council, actions: list[Action]) -> list[Action]:
    """Gives at once all that helps its team."""
    if council.stage is not StageName.MORNING:
        return actions
    is_wolf, useful = (
        council.card.team is Team.WOLVES,
        (Totem.SUSTENANCE, council.needs.crisis.remedy),
    )
    return [give(totem) for totem in council.held if (totem in useful) != is_wolf]


def sleeper(council: Council, actions: list[Action]) -> list[Action]:
    """As a wolf, lies low, and then gives all its hunger when it is too late to be voted out."""
    if council.card.team is Team.VILLAGE or council.stage is StageName.MOON:
        return actions
    strikes = council.now.number == ROUNDS or council.winter.morale <= 2
    hunger = [totem for totem in council.held if totem is Totem.HUNGER]
    return [
        *_without(GIVE, actions),
        *map(give, hunger if strikes and council.stage is StageName.DUSK else ()),
    ]


def accuser(council: Council, actions: list[Action]) -> list[Action]:
    """Always votes against the most blamed rival who isn't of its pack."""
    if council.stage is not StageName.DUSK:
        return actions
    others = (name for name in council.rivals if name not in council.winter.wolves)
    return [*_without(VOTE, actions), vote(max(others, key=council.square.blame.__getitem__))]


def dabbler(council: Council, actions: list[Action]) -> list[Action]:
    """Crafts one sure totem, and does nothing else."""
    return [craft(1)] if council.stage is StageName.MOON else []


CHALLENGERS: Final = (
    Challenger("Miser", Twisted(miser)),
    Challenger("Hoarder", Twisted(hoarder)),
    Challenger("Spendthrift", Twisted(spendthrift)),
    Challenger("Sleeper", Twisted(sleeper)),
    Challenger("Accuser", Twisted(accuser)),
    Challenger("Dabbler", Twisted(dabbler)),
    Challenger("Pacifist", Shaman(), (RedLine("spare"),)),
)


def own_targets(report: Report, matches: int, jobs: int) -> None:
    report.note("the village's wins in %, when the house plays alone")
    for seats in GAMES["boreal"].seats:
        wins = 100 * sum(in_parallel(partial(_village_wins, seats), matches, jobs)) / matches
        report.floor(f"{seats} players", wins, least=40)
        report.target(f"{seats} players", wins, most=60)


def _village_wins(seats: int, number: int) -> bool:
    match = play("boreal", number, seats=seats)
    return bool(match.terms.game.summary(match.referee.state)["winner"] == Team.VILLAGE)
