"""From choices to points, and from points to the cut."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, reduce

from arena.events import EVERYONE, Event
from arena.game import Terms
from arena.games.pact.events import Eliminated, Play, Revealed, Score, Scored
from arena.games.pact.rules import SLOTS, Choice, PactOptions, payoff
from arena.games.pact.standings import FIRST_OUT, deciding_criterion
from arena.games.pact.state import Night, ScoredRound, StageName, State, Tally, opening_state
from arena.names import alphabet


def with_points(round_: int, plays: Sequence[Play]) -> Revealed:
    """The pact, with each member's points worked out from the three choices."""
    betrayals = [play.choice for play in plays].count(Choice.BETRAY)
    first, second, third = [
        Play(play.player, play.choice, payoff(play.choice, betrayals), play.defaulted, play.promise)
        for play in plays
    ]
    return Revealed(audience=EVERYONE, round=round_, plays=(first, second, third))


def supposed(round_: int, members: Iterable[str], betrayers: Collection[str]) -> Revealed:
    """The pact as it would be revealed if these members betrayed, and the rest honored."""
    choices = {name: Choice.BETRAY if name in betrayers else Choice.HONOR for name in members}
    return with_points(round_, [Play(name, choices[name], 0, False, None) for name in choices])


def after_dawn(state: State, pacts: Sequence[Revealed]) -> State:
    """The state once the round is scored on these pacts, and its cut is made."""
    scored, tallies = _score(state, pacts)
    worst_first = FIRST_OUT.order(tallies)
    cut_size = state.cuts[state.round - 1]
    gone, lowest_survivor = worst_first[:cut_size], worst_first[cut_size]
    cut = tuple(
        Eliminated(
            audience=EVERYONE,
            round=state.round,
            player=tally.player,
            behind=lowest_survivor.player,
            decided_by=deciding_criterion(FIRST_OUT, tally, lowest_survivor),
        )
        for tally in gone
    )
    return replace(
        state,
        living=tuple(sorted(worst_first[cut_size:], key=lambda tally: alphabet(tally.player))),
        out=(*state.out, *gone),
        dawns=(*state.dawns, ScoredRound(tuple(pacts), scored, cut)),
        night=Night(StageName.OVER if state.round == state.options.rounds else StageName.TALK),
    )


def state_after(terms: Terms, rounds: Iterable[Sequence[Revealed]]) -> State:
    """From the start. Every reader of a table asks for the same, in each window of a night."""
    return _state_after(terms.players, terms.own(PactOptions), tuple(map(tuple, rounds)))


@lru_cache(maxsize=1024)
def _state_after(
    players: tuple[str, ...], options: PactOptions, rounds: tuple[tuple[Revealed, ...], ...]
) -> State:
    return reduce(after_dawn, rounds, opening_state(players, options))


def rounds_in(events: Iterable[Event]) -> list[list[Revealed]]:
    """The pacts of each round that has been scored."""
    rounds: list[list[Revealed]] = [[]]
    for event in events:
        if isinstance(event, Revealed):
            rounds[-1].append(event)
        elif isinstance(event, Scored):
            rounds.append([])
    return rounds[:-1]


def _score(state: State, pacts: Sequence[Revealed]) -> tuple[Scored, list[Tally]]:
    multiplier = state.options.multipliers[state.round - 1]
    plays: Mapping[str, list[Play]] = {player: [] for player in state.players}
    for pact in pacts:
        for play in pact.plays:
            plays[play.player].append(play)

    scores, tallies = [], []
    for before in state.living:
        own = plays[before.player]
        points = sum(play.points for play in own)
        missing = SLOTS - len(own)
        score = (points + missing * state.options.missing_pact_points) * multiplier
        betrayals = before.betrayals + sum(play.choice is Choice.BETRAY for play in own)
        scores.append(Score(before.player, points, missing, score, before.total + score))
        tallies.append(Tally(before.player, before.total + score, score, betrayals))
    scored = Scored(
        audience=EVERYONE, round=state.round, multiplier=multiplier, scores=tuple(scores)
    )
    return scored, tallies
