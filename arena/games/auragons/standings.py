"""Places by score. Trust is secret until the end, so only then does it break a tie."""

from collections import Counter

from arena.events import EVERYONE
from arena.games.auragons.events import Ended, Finisher
from arena.games.auragons.rules import StageName
from arena.games.auragons.state import Duellist, State
from arena.ranking import Criterion, Ranking, Standing


def standings(state: State) -> tuple[Standing, ...]:
    if state.round == 1 and state.stage is not StageName.OVER:
        return tuple(Standing(name, place=None, score=0) for name in state.players)
    return tuple(
        Standing(one.player, place, one.score, tiebreak=tiebreak)
        for place, one, tiebreak in _placed(state)
    )


def ending(state: State, *, goal_reached: bool) -> Ended:
    received = _trust_received(state)
    finishers = tuple(
        Finisher(one.player, place, one.score, one.hand, one.trust, received[one.player])
        for place, one, _ in _placed(state)
    )
    return Ended(
        audience=EVERYONE, round=state.round, goal_reached=goal_reached, finishers=finishers
    )


def _placed(state: State) -> list[tuple[int, Duellist, str | None]]:
    criteria: list[Criterion[Duellist]] = [Criterion("score", lambda one: -one.score)]
    if state.stage is StageName.OVER:
        received = _trust_received(state)
        criteria.append(Criterion("trust received", lambda one: -received[one.player]))
    return Ranking(*criteria).scored(state.duellists, lambda one: one.score)


def _trust_received(state: State) -> Counter[str]:
    received: Counter[str] = Counter()
    for one in state.duellists:
        received.update({regard.rival: regard.trust for regard in one.trust})
    return received
