"""The course of a round: the report, windows of orders, departures, processing and the end."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from arena.actions import actions_in, skipped
from arena.chance import Chance
from arena.events import EVERYONE, Event
from arena.games.trust.events import Ended, Left, Ordered, Placing, Readied, Received, Reported
from arena.games.trust.orders import Sum, judge
from arena.games.trust.rules import LAST_STANDING, LEAVE, READY
from arena.games.trust.standings import standings
from arena.games.trust.state import Account, Exit, StageName, State
from arena.games.trust.syndicate import process
from arena.menu import Move
from arena.stages import Step


def report(state: State, received: Mapping[str, int]) -> list[Event]:
    banks = tuple(Sum(account.player, account.bank) for account in state.living)
    estates = tuple(
        Sum(gone.player, gone.bank)
        for gone in state.out
        if gone.round == state.round - 1 and gone.window is None
    )
    night = state.options.calendar.night_of(state.round)
    return [
        Reported(audience=EVERYONE, night=night, round=state.round, banks=banks, estates=estates),
        *(
            Received(audience=(player,), player=player, amount=received.get(player, 0))
            for player in state.players
        ),
    ]


def resolve(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    events: list[Event] = []
    leavers = {player for player, move in moves.items() if actions_in(move, LEAVE)}
    living = []
    out = list(state.out)
    for account in state.living:
        player = account.player
        amended, told = _amend(account, moves[player], leavers, state.is_truce)
        events += told
        if player in leavers:
            out.append(Exit(player, account.bank, state.round, state.closed))
        else:
            living.append(amended)

    ready = tuple(one.player for one in living if actions_in(moves[one.player], READY))
    if ready and state.stage is StageName.DISCUSSION:
        events.append(Readied(audience=EVERYONE, players=ready))
    events += [
        Left(audience=EVERYONE, round=state.round, window=state.closed, player=player)
        for player in state.players
        if player in leavers
    ]

    state = replace(state, living=tuple(living), out=tuple(out), closed=state.closed + 1)
    if len(living) <= LAST_STANDING:
        return _end(state, events, processed=False)
    if state.stage is StageName.BANKING:
        return _close_round(state, events)
    if len(ready) == len(living) or state.closed == state.options.discussion_windows:
        state = replace(state, stage=StageName.BANKING)
    return Step(state, events)


def _amend(
    account: Account, move: Move, leavers: Collection[str], truce: bool
) -> tuple[Account, list[Event]]:
    player, orders = account.player, account.orders
    events: list[Event] = []
    for action in move.get("actions", ()):
        verdict = judge(orders, action, player=player, bank=account.bank, truce=truce)
        if isinstance(verdict, str):
            events.append(skipped(player, action, verdict))
        else:
            orders = verdict
    if leavers:
        orders = orders.without(leavers)
    if orders != account.orders and player not in leavers:
        events.append(Ordered(audience=(player,), player=player, orders=orders))
    return Account(player, account.bank, orders), events


def _close_round(state: State, events: list[Event]) -> Step[State]:
    accounts, received, victims, outcomes = process(state.round, state.living)
    dead = (Exit(one.player, one.bank, state.round) for one in accounts if one.player in victims)
    state = replace(
        state,
        living=tuple(Account(a.player, a.bank) for a in accounts if a.player not in victims),
        out=(*state.out, *dead),
        books=(*state.books, accounts),
    )
    if len(state.living) <= LAST_STANDING or state.round == state.options.rounds:
        return _end(state, [*events, *outcomes], processed=True)
    state = replace(state, round=state.round + 1, stage=StageName.DISCUSSION, closed=0)
    return Step(state, [*events, *outcomes, *report(state, received)])


def _end(state: State, events: list[Event], *, processed: bool) -> Step[State]:
    state = replace(state, stage=StageName.OVER)
    placings = tuple(
        Placing(row.place, row.player, row.score, alive=not row.out)
        for row in standings(state)
        if row.place
    )
    ended = Ended(audience=EVERYONE, round=state.round, processed=processed, placings=placings)
    return Step(state, [*events, ended])
