"""Resolving the commits: choices revealed, points scored, the cut made."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena.events import EVERYONE, Event
from arena.game import Step
from arena.games.pact.board import Board
from arena.games.pact.events import (
    Eliminated,
    LastWord,
    Play,
    Revealed,
    Score,
    Scored,
    Shortage,
    Won,
)
from arena.games.pact.menus import pact_key
from arena.games.pact.rules import SLOTS, Choice, Trio, partners, payoff
from arena.games.pact.standings import FIRST_OUT, FIRST_PLACE, deciding_link
from arena.games.pact.state import Dawn, Night, Stage, State, Tally
from arena.menu import Move


def resolve_commit(state: State, moves: Mapping[str, Move]) -> Step[State]:
    pacts = tuple(_reveal(state, trio, moves) for trio in state.night.sealed)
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
            decided_by=deciding_link(FIRST_OUT, tally, lowest_survivor),
        )
        for tally in gone
    )

    final = state.round == state.options.rounds
    after = replace(
        state,
        living=tuple(tally for tally in tallies if tally not in gone),
        out=(*state.out, *gone),
        dawns=(*state.dawns, Dawn(pacts, scored, cut)),
        night=Night(Stage.OVER if final else Stage.TALK),
    )
    last_words = [
        LastWord(audience=EVERYONE, speaker=player, text=move["line"])
        for player, move in moves.items()
        if "line" in move
    ]
    outlook = [_winner(after)] if final else _shortage(after)
    return Step(after, [*pacts, *last_words, scored, *cut, *outlook])


def _reveal(state: State, trio: Trio, moves: Mapping[str, Move]) -> Revealed:
    written = {name: moves[name].get("choices", {}).get(pact_key(trio, name)) for name in trio}
    choices = {name: Choice(choice or Choice.HONOR) for name, choice in written.items()}
    first, second, third = (
        Play(
            name,
            choices[name],
            points=payoff(choices[name], (choices[other] for other in partners(trio, name))),
            defaulted=written[name] is None,
            promise=state.night.promises[name].get(pact_key(trio, name)),
        )
        for name in trio
    )
    return Revealed(audience=EVERYONE, round=state.round, plays=(first, second, third))


def _score(state: State, pacts: Sequence[Revealed]) -> tuple[Scored, list[Tally]]:
    multiplier = state.options.multipliers[state.round - 1]
    plays: dict[str, list[Play]] = {player: [] for player in state.players}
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


def _winner(state: State) -> Won:
    winner, runner_up, *_ = FIRST_PLACE.order(state.living)
    return Won(
        audience=EVERYONE,
        player=winner.player,
        total=winner.total,
        ahead_of=runner_up.player,
        decided_by=deciding_link(FIRST_PLACE, winner, runner_up),
    )


def _shortage(state: State) -> list[Event]:
    room = len(Board(state.players, state.banned, ()).fullest().trios)
    needed = len(state.living) * SLOTS // 3
    if room == needed:
        return []
    return [Shortage(audience=EVERYONE, round=state.round, room=room, needed=needed)]
