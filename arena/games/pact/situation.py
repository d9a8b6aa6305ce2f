"""Where a player stands, in words."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Final

from arena.game import View
from arena.games.pact.claims import Mark
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import Choice, Trio, partners
from arena.ranking import Standing
from arena.text import counted, listed

MOST_OFFERS_SHOWN: Final = 18
MOST_MARKS_SHOWN: Final = 4


def scoreboard(view: View) -> str:
    knowledge = Knowledge(view)
    return "\n".join((*_table(knowledge), *_marks(knowledge)))


def situation(view: View) -> str:
    knowledge = Knowledge(view)
    lines = list(_round(knowledge))
    if view.window and view.window.name == "talk" and view.me in view.window.actors:
        lines += _bargaining(knowledge)
    return "\n".join(lines)


def _table(knowledge: Knowledge) -> list[str]:
    honesty = knowledge.honesty

    def facts(row: Standing) -> Iterator[str]:
        plays = knowledge.plays(row.player)
        betrayals = sum(play.choice is Choice.BETRAY for play in plays)
        yield counted(row.score, "point")
        yield "out" if row.out else f"betrayed {betrayals} of {len(plays)}"
        truths, lies = honesty[row.player].truths, honesty[row.player].lies
        if (truths or lies) and not row.out:
            yield f"lied {lies} of {truths + lies}"
        if row.at_risk:
            yield "below the cut line"

    # Before the first dawn there is nothing to tell.
    return knowledge.view.table(facts) if knowledge.view.standings[0].place else []


def _marks(knowledge: Knowledge) -> Iterator[str]:
    """The last dawn's, gravest first; then each claimant's in turn, so that none hides others."""
    turns: Counter[tuple[str, Mark]] = Counter()
    ranks = {}
    for marked in knowledge.marked:
        matters = marked.mark is not Mark.VOID or marked.claimant == knowledge.me
        if matters and marked.round == knowledge.round - 1 and marked not in ranks:
            turns[marked.claimant, marked.mark] += 1
            ranks[marked] = (list(Mark).index(marked.mark), turns[marked.claimant, marked.mark])
    for marked in sorted(ranks, key=ranks.__getitem__)[:MOST_MARKS_SHOWN]:
        yield f"Marked {marked.narrate(knowledge.view.arrange)}"
    if len(ranks) > MOST_MARKS_SHOWN:
        yield f"({counted(len(ranks) - MOST_MARKS_SHOWN, 'more mark')} left out.)"


def _round(knowledge: Knowledge) -> Iterator[str]:
    cut, pacts = knowledge.cut, [trio for trio in knowledge.board.sealed if knowledge.me in trio]
    yield (
        f"Round {knowledge.round} of {knowledge.options.rounds}."
        + (f" The lowest {cut} go out at dawn." if cut else "")
    )
    yield f"Your pacts tonight: {_pairs(knowledge, pacts)}."


def _bargaining(knowledge: Knowledge) -> Iterator[str]:
    me, view, board = knowledge.me, knowledge.view, knowledge.board
    rivals = [name for name in view.order if name != me and board.slots.get(name)]
    slots = ", ".join(f"{name} {board.slots[name]}" for name in rivals) or "none"
    yield f"You have {counted(board.slots[me], 'slot')} open. Others' open slots: {slots}."
    if not board.slots[me]:
        return
    banned = [trio for trio in board.banned if me in trio and set(trio) <= board.slots.keys()]
    if banned:
        yield f"Banned from last round: {_pairs(knowledge, banned)}."
    signed = knowledge.offers(board.slots)
    offers = _most_promising(knowledge, signed)
    for trio in _in_order(knowledge, offers[:MOST_OFFERS_SHOWN]):
        signers = ["you" if name == me else name for name in view.arrange(signed[trio])]
        yield f"Trio {_pairs(knowledge, [trio])} is signed by {listed(signers)}."
    if unshown := offers[MOST_OFFERS_SHOWN:]:
        yield f"({counted(len(unshown), 'more offer')} left out.)"
    if knowledge.refused:
        yield f"You refuse {listed(view.arrange(knowledge.refused))}."


def _most_promising(knowledge: Knowledge, signed: Mapping[Trio, set[str]]) -> list[Trio]:
    """Those nearest to sealing first; then each signer's in turn, so that none hides another's."""
    turns: Counter[frozenset[str]] = Counter()
    ranks = {}
    for trio in _in_order(knowledge, list(signed)):
        signers = frozenset(signed[trio])
        turns[signers] += 1
        ranks[trio] = (-len(signers), turns[signers])
    return sorted(ranks, key=ranks.__getitem__)


def _pairs(knowledge: Knowledge, trios: list[Trio]) -> str:
    pairs = [
        f"with {listed(knowledge.view.arrange(partners(trio, knowledge.me)))}"
        for trio in _in_order(knowledge, trios)
    ]
    return "; ".join(pairs) or "none"


def _in_order(knowledge: Knowledge, trios: list[Trio]) -> list[Trio]:
    return sorted(trios, key=lambda trio: sorted(map(knowledge.view.order.index, trio)))
