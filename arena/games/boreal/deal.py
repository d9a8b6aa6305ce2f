"""Teams, roles, objectives and crises, all by lot."""

from collections.abc import Iterable, Sequence
from itertools import chain, count, islice

from arena.chance import Chance
from arena.events import EVERYONE, Event
from arena.games.boreal.events import Dealt, Gathered, Holding, Opened
from arena.games.boreal.objectives import OBJECTIVES
from arena.games.boreal.roles import Role
from arena.games.boreal.rules import Crisis, Team, wolves_among
from arena.games.boreal.state import Member, State
from arena.games.boreal.tally import Needs
from arena.names import alphabetical
from arena.stages import Step


def start(players: Sequence[str], extra_mouths: int, chance: Chance) -> Step[State]:
    lots, wolves = chance.shuffled(players, "teams"), wolves_among(len(players))
    dealt = deal(Team.WOLVES, lots[:wolves], chance) | deal(Team.VILLAGE, lots[wolves:], chance)
    members = tuple(dealt[name] for name in alphabetical(players))
    state = State(members, Needs(draw_crisis(None, chance), len(members), extra_mouths))
    return Step(state, [*secrets_of(state), opened(state)])


def deal(team: Team, players: Sequence[str], chance: Chance) -> dict[str, Member]:
    """The players come in an order drawn by lot, and take their roles from one pack at a time."""
    packs = (chance.shuffled(Role, "roles", team, number) for number in count())
    roles = map(Role, islice(chain.from_iterable(packs), len(players)))
    return {
        name: Member(
            name, team, role, chance.pick(OBJECTIVES[team], "objective", name), role.opening_totems
        )
        for name, role in zip(players, roles, strict=True)
    }


def draw_crisis(last: Crisis | None, chance: Chance) -> Crisis:
    return chance.pick([crisis for crisis in Crisis if crisis is not last], "crisis")


def secrets_of(state: State) -> list[Event]:
    """What the deal tells the players."""
    wolves = tuple(member.player for member in state.members if member.team is Team.WOLVES)
    cards = (
        Dealt(
            audience=(m.player,), player=m.player, team=m.team, role=m.role, objective=m.objective
        )
        for m in state.members
    )
    return [*cards, Gathered(audience=wolves, wolves=wolves), *holdings(state.living.values())]


def holdings(members: Iterable[Member]) -> list[Event]:
    return [Holding(audience=(m.player,), player=m.player, totems=m.totems) for m in members]


def opened(state: State) -> Opened:
    return Opened(
        audience=EVERYONE,
        round=state.round,
        needs=state.needs,
        morale=state.morale,
        living=tuple(state.living),
    )
