"""From one window to the next, and how a round ends: the vote, the tally and the check."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena.actions import actions_in, skipped
from arena.chance import Chance
from arena.events import EVERYONE, Event
from arena.games.boreal.deal import draw_crisis, holdings, opened
from arena.games.boreal.events import Bloc, Ended, Exiled, Tallied, Voted
from arena.games.boreal.moon import Moon
from arena.games.boreal.rules import NOBODY, ROUNDS, VOTE, Ending, StageName, Team
from arena.games.boreal.standings import fates
from arena.games.boreal.state import State
from arena.games.boreal.sun import Sun
from arena.games.boreal.tally import Tally
from arena.games.boreal.totems import pile
from arena.menu import Move
from arena.names import alphabetical
from arena.stages import Step


def moon(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    return _with_new_holdings(state, *Moon(state, chance).resolve(moves))


def sun(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    after, events = Sun(state).resolve(moves)
    after = replace(
        after, stage=StageName.NOON if state.stage is StageName.MORNING else StageName.DUSK
    )
    return _with_new_holdings(state, after, events)


def dusk(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    after, events = Sun(state).resolve(moves)
    after, closing = _close(after, moves, chance)
    return Step(after, [*events, *closing])


def _with_new_holdings(before: State, after: State, events: Sequence[Event]) -> Step[State]:
    pairs = zip(before.members, after.members, strict=True)
    return Step(after, [*events, *holdings(now for was, now in pairs if now.totems != was.totems)])


def _close(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    events: list[Event] = [
        skipped(player, action, "A Dusk takes one vote.")
        for player, move in moves.items()
        for action in actions_in(move, VOTE)[1:]
    ]
    blocs, living = _blocs(moves), state.living
    events.append(Voted(audience=EVERYONE, blocs=blocs))
    exile = living[name] if (name := _sole_leader(blocs)) else None
    if exile:
        events.append(Exiled(audience=EVERYONE, player=exile.player, team=exile.team))

    given = pile(totem for member in living.values() for totem in member.gifts[-1])
    tally = Tally(state.needs, given, exile.team if exile else None)
    state = replace(
        state,
        members=tuple(
            replace(m, exiled=True, totems=()) if m is exile else m for m in state.members
        ),
        morale=state.morale + tally.change,
        offers=(),
        tallies=(*state.tallies, tally),
    )
    events.append(Tallied(audience=EVERYONE, tally=tally, morale=state.morale))
    events += holdings(state.living.values())

    if ending := _ending(state):
        state = replace(state, ending=ending)
        return Step(state, [*events, Ended(audience=EVERYONE, ending=ending, fates=fates(state))])
    crisis = draw_crisis(state.needs.crisis, chance)
    needs = replace(state.needs, crisis=crisis, points=len(state.living))
    state = replace(state, needs=needs, round=state.round + 1, stage=StageName.MOON)
    return Step(state, [*events, opened(state)])


def _blocs(moves: Mapping[str, Move]) -> tuple[Bloc, ...]:
    voters = defaultdict(list)
    for player, move in moves.items():
        for action in actions_in(move, VOTE)[:1]:
            voters[action["player"]].append(player)
    blocs = (
        Bloc(None if target == NOBODY else target, alphabetical(names))
        for target, names in voters.items()
    )
    return tuple(sorted(blocs, key=lambda bloc: -len(bloc.voters)))


def _sole_leader(blocs: tuple[Bloc, ...]) -> str | None:
    leaders = [bloc.target for bloc in blocs if len(bloc.voters) == len(blocs[0].voters)]
    return leaders[0] if len(leaders) == 1 else None


def _ending(state: State) -> Ending | None:
    teams = [member.team for member in state.living.values()]
    if state.morale <= 0:
        return Ending.BROKEN
    if teams.count(Team.WOLVES) >= teams.count(Team.VILLAGE):
        return Ending.PARITY
    return Ending.SPRING if state.round == ROUNDS else None
