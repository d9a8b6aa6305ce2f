"""What a player faces in one window, in words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Final

from arena.game import View
from arena.games.pact.board import Board
from arena.games.pact.events import Held, HuddleOpened
from arena.games.pact.forecast import Forecast
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.margins import distance_to_line
from arena.games.pact.rules import Trio, partners
from arena.games.pact.state import StageName
from arena.text import counted, listed

# All that nine rivals can sign, with six trios each.
MOST_OFFERS_SHOWN: Final = 54
MOST_TRIOS_LISTED: Final = 15


def situation(view: View) -> str:
    knowledge = Knowledge(view)
    board, window = knowledge.board, view.window
    lines = [_round(knowledge)]
    if not (window and view.me in window.actors):
        return "\n".join((*lines, "Your pacts tonight: none."))
    lines += _windows_left(knowledge, window.name)
    lines += _own_pacts(knowledge, board, window.name)
    lines += _forecast(knowledge, board, window.name)
    if window.name == StageName.TALK:
        lines += _bargaining(knowledge, board)
    return "\n".join(lines)


def promises_in(knowledge: Knowledge, trio: Trio) -> str:
    """The huddle's, as they stand."""
    told = []
    for name in knowledge.view.arrange(trio):
        *earlier, standing = list(map(str, knowledge.promises(trio, name))) or ["none"]
        changed = f" (changed from {earlier[-1]})" if earlier else ""
        told.append(f"{knowledge.you(name)} {standing}{changed}")
    return ", ".join(told)


def with_partners(knowledge: Knowledge, trio: Trio) -> str:
    return f"with {listed(knowledge.view.arrange(partners(trio, knowledge.me)))}"


def _round(knowledge: Knowledge) -> str:
    times, cut, options = knowledge.multiplier, knowledge.cut, knowledge.options
    told = [f"Round {knowledge.round} of {options.rounds}."]
    if knowledge.is_final:
        told.append("It is the final: the highest total at dawn wins.")
    else:
        told.append(f"The lowest {cut} go out at dawn." if cut else "Nobody goes out at dawn.")
    if times > 1:
        told.append(
            f"Tonight's points, but not earlier totals, are multiplied by {times}: a missing pact"
            f" costs {-options.missing_pact_points * times}."
        )
    return " ".join(told)


def _windows_left(knowledge: Knowledge, stage: str) -> Iterator[str]:
    tonight = knowledge.view.memory.tonight
    if stage == StageName.TALK:
        if left := knowledge.options.talk_windows - len(tonight) - 1:
            yield f"Up to {counted(left, 'more talk window')} after this one, then last call."
        else:
            yield "This is the last talk window. Last call comes before anyone reads your messages."
    elif stage == StageName.HUDDLE:
        # A huddle that was never announced has one window.
        ends = [
            window + event.windows
            for window, events in enumerate(tonight)
            for event in events
            if type(event) is HuddleOpened
        ]
        if ends and (left := ends[0] - len(tonight)):
            yield f"Up to {counted(left, 'more huddle window')} after this one, then the commit."
        else:
            yield "This is the last huddle window. What you say is read at the commit, unanswered."


def _own_pacts(knowledge: Knowledge, board: Board, stage: str) -> Iterator[str]:
    pacts = _in_order(knowledge, (trio for trio in board.sealed if knowledge.me in trio))
    if stage == StageName.HUDDLE and any(knowledge.promises(t, name) for t in pacts for name in t):
        for trio in pacts:
            promises = promises_in(knowledge, trio)
            yield f"Your pact {with_partners(knowledge, trio)}. Promises: {promises}."
    else:
        yield f"Your pacts tonight: {_pairs(knowledge, pacts)}."
    if others := _in_order(knowledge, (trio for trio in board.sealed if knowledge.me not in trio)):
        yield f"Others' pacts: {_trios(knowledge, others)}."
    if stage != StageName.TALK and (
        short := [n for n in knowledge.view.order if board.slots.get(n)]
    ):
        missing = ", ".join(f"{knowledge.you(name)} {board.slots[name]}" for name in short)
        yield f"Missing pacts: {missing}."


def _forecast(knowledge: Knowledge, board: Board, stage: str) -> Iterator[str]:
    """While all have as many pacts and nobody has promised BETRAY, the standings say as much."""
    is_even = len(set(board.slots.values())) == 1 and not knowledge.pledged_to_betray
    if is_even and (stage == StageName.TALK or knowledge.round == 1):
        return
    me, forecast = knowledge.me, Forecast(knowledge)
    rows = forecast.standings({})
    own = next(row for row in rows if row.player == me)
    going = sum(row.out for row in rows) or sum(row.at_risk for row in rows)
    given = "If no more pacts sealed and" if stage == StageName.TALK else "If"
    yield (
        f"{given} {forecast.premise}, then with missing pacts counted you would have"
        f" {counted(own.score, 'point')} and {forecast.place(rows)}:"
        f" {distance_to_line(rows, me, going)}."
    )
    if stage != StageName.TALK:
        scores = {row.player: row.score for row in rows}
        order = sorted(knowledge.view.arrange(scores), key=lambda name: -scores[name])
        totals = ", ".join(f"{knowledge.you(name)} {scores[name]}" for name in order)
        yield f"The totals would be: {totals}."


def _bargaining(knowledge: Knowledge, board: Board) -> Iterator[str]:
    me, view = knowledge.me, knowledge.view
    rivals = [name for name in view.order if name != me and name in board.slots]
    slots = ", ".join(f"{name} {board.slots[name]}" for name in rivals)
    yield f"You have {counted(board.slots[me], 'slot')} open. Others' open slots: {slots}."
    if banned := _in_order(knowledge, (t for t in board.banned if board.slots.keys() >= set(t))):
        yield f"Banned tonight: {_trios(knowledge, banned)}."
    if not board.slots[me]:
        return
    # Late in a night, working these out from the bans and the slots is most of a player's task.
    if len(legal := _in_order(knowledge, board.legal_trios())) <= MOST_TRIOS_LISTED:
        yield f"The only trios that can still seal: {_trios(knowledge, legal)}."
    elif len(own := [trio for trio in legal if me in trio]) <= MOST_TRIOS_LISTED:
        yield f"The only trios open to you: {_pairs(knowledge, own)}."
    if view.memory.tonight and not knowledge.has_taken_part:
        yield "You have said and signed nothing tonight. Until you do, last call passes you over."
    if knowledge.refused:
        yield f"You refuse {listed(view.arrange(knowledge.refused))}."
    for event in view.memory.tonight[-1] if view.memory.tonight else ():
        if type(event) is Held and event.stands:
            hold = f"Your trio {with_partners(knowledge, event.trio)} is held"
            yield f"{hold}: {event.why(view.arrange)}. {event.remedy(view.arrange)}"
    yield from _offers(knowledge, knowledge.offers(board.slots))


def _offers(knowledge: Knowledge, signed: Mapping[Trio, set[str]]) -> Iterator[str]:
    me, offers = knowledge.me, _most_promising(knowledge, signed)
    shown = _in_order(knowledge, offers[:MOST_OFFERS_SHOWN])
    if ready := [trio for trio in shown if len(signed[trio]) == 2 and me not in signed[trio]]:
        yield f"Lacking only your signature, while their slots last: {_pairs(knowledge, ready)}."
    by_signers: dict[frozenset[str], list[Trio]] = {}
    for trio in (trio for trio in shown if trio not in ready):
        by_signers.setdefault(frozenset(signed[trio]), []).append(trio)
    for signers, trios in sorted(by_signers.items(), key=lambda group: -len(group[0])):
        names = listed(knowledge.you(name) for name in knowledge.view.arrange(signers))
        alone = " alone" if len(signers) == 1 else ""
        yield f"Your trios signed by {names}{alone}: {_pairs(knowledge, trios)}."
    if unshown := offers[MOST_OFFERS_SHOWN:]:
        yield f"({counted(len(unshown), 'more offer')} left out.)"


def _most_promising(knowledge: Knowledge, signed: Mapping[Trio, set[str]]) -> list[Trio]:
    """Those nearest to sealing first; then each signer's in turn, so that none hides another's."""
    turns: Counter[frozenset[str]] = Counter()
    ranks = {}
    for trio in _in_order(knowledge, signed):
        signers = frozenset(signed[trio])
        turns[signers] += 1
        ranks[trio] = (-len(signers), turns[signers])
    return sorted(ranks, key=ranks.__getitem__)


def _pairs(knowledge: Knowledge, trios: Iterable[Trio]) -> str:
    return "; ".join(with_partners(knowledge, trio) for trio in trios) or "none"


def _trios(knowledge: Knowledge, trios: Iterable[Trio]) -> str:
    return "; ".join(", ".join(knowledge.view.arrange(trio)) for trio in trios)


def _in_order(knowledge: Knowledge, trios: Iterable[Trio]) -> list[Trio]:
    return sorted(trios, key=lambda trio: sorted(map(knowledge.view.order.index, trio)))
