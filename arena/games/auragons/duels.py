"""The duel window, and the end of a round."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from arena.actions import actions_in
from arena.chance import Chance
from arena.events import EVERYONE, Event
from arena.games.auragons.events import Clashed, Duel, Fought, Regard, Verified
from arena.games.auragons.hands import Colour, Hand, auragons, outcome_of, turned
from arena.games.auragons.opening import announce, dreams
from arena.games.auragons.rules import ATTACK, MOST_TRUST, StageName
from arena.games.auragons.standings import ending
from arena.games.auragons.state import Duellist, State
from arena.games.auragons.statements import Topic, sighting
from arena.menu import Move
from arena.stages import Step


def fight(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    clashes = list(_clashes(state, moves, chance))
    duels = tuple(map(_as_seen_by_all, clashes))
    checks = list(_checks(state, clashes))
    duellists = tuple(
        Duellist(
            one.player,
            _hand_after(one, clashes),
            one.score + sum(duel.points.get(one.player, 0) for duel in duels),
            _trust_after(one, checks),
        )
        for one in state.duellists
    )
    events: list[Event] = [Fought(audience=EVERYONE, round=state.round, duels=duels)]
    events += [*clashes, *checks]

    options = state.options
    goal_reached = any(one.score >= options.goal for one in duellists)
    if goal_reached or state.round == options.rounds:
        state = State(options, duellists, state.round, (), duels, StageName.OVER)
        return Step(state, [*events, ending(state, goal_reached=goal_reached)])
    state = State(options, duellists, state.round + 1, dreams(duellists, chance), duels)
    return Step(state, [*events, *announce(state)])


def clash(round_: int, hands: Mapping[str, Hand], attack: Topic, defence: Topic) -> Clashed:
    return Clashed(
        audience=(attack.subject, defence.subject),
        round=round_,
        attack=sighting(attack.subject, hands[attack.subject], attack.colour),
        defence=sighting(defence.subject, hands[defence.subject], defence.colour),
    )


def opponents(player: str, duels: Iterable[Duel]) -> set[str]:
    """On either side."""
    pairs = ({duel.attacker, duel.defender} for duel in duels)
    return {name for pair in pairs if player in pair for name in pair} - {player}


def _clashes(state: State, moves: Mapping[str, Move], chance: Chance) -> Iterator[Clashed]:
    hands = state.hands
    for attacker, move in moves.items():
        for action in actions_in(move, ATTACK):
            defender = action["player"]
            drawn = chance.pick(auragons(hands[defender]), "defence against", attacker)
            attack = Topic(attacker, Colour(action["colour"]))
            yield clash(state.round, hands, attack, Topic(defender, drawn))


def _as_seen_by_all(clashed: Clashed) -> Duel:
    attack, defence = clashed.attack.topic, clashed.defence.topic
    return Duel(attack.subject, defence.subject, outcome_of(attack.colour, defence.colour))


def _checks(state: State, clashes: Sequence[Clashed]) -> Iterator[Verified]:
    for player, dream in zip(state.players, state.dreams, strict=True):
        own = (one for one in clashes if player in one.audience)
        sightings = [dream, *(side for one in own for side in (one.attack, one.defence))]
        seen = {one.topic: one.count for one in sightings}
        for told in state.tellings:
            if player in told.listeners and told.statement.topic in seen:
                truth = seen[told.statement.topic]
                yield Verified(
                    audience=(player,), round=state.round, player=player, telling=told, truth=truth
                )


def _hand_after(duellist: Duellist, clashes: Sequence[Clashed]) -> Hand:
    for one in clashes:
        if one.attack.topic.subject == duellist.player:
            return turned(duellist.hand, one.attack.topic.colour, one.defence.topic.colour)
    return duellist.hand


def _trust_after(duellist: Duellist, checks: Sequence[Verified]) -> tuple[Regard, ...]:
    earned: Counter[str] = Counter()
    for check in checks:
        if check.player == duellist.player:
            earned[check.telling.speaker] += check.telling.statement.trust_earned(check.truth)
    return tuple(
        replace(regard, trust=min(max(regard.trust + earned[regard.rival], 0), MOST_TRUST))
        for regard in duellist.trust
    )
