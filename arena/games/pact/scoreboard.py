"""The standings as one player is shown them, with each rival's conduct."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Final

from arena.game import View
from arena.games.pact.claims import Mark
from arena.games.pact.events import Play
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.margins import distance_to_line
from arena.games.pact.rules import Choice
from arena.ranking import Standing
from arena.text import counted, listed

MOST_MARKS_SHOWN: Final = 4
# Of a rival's choices in pacts with the reader. A standard match has no more.
MOST_DEALINGS_SHOWN: Final = 9


def scoreboard(view: View) -> str:
    # Before the first dawn there is nothing to tell.
    if not view.standings[0].place:
        return ""
    knowledge = Knowledge(view)

    def facts(row: Standing) -> list[str]:
        points = counted(row.score, "point")
        return [points if row.out else f"{points}; {conduct(knowledge, row.player)}"]

    return "\n".join((*view.table(facts), *_margin(knowledge), *_marks(knowledge)))


def conduct(knowledge: Knowledge, player: str) -> str:
    """Their choices, their word, and what they did in pacts with the reader."""
    choices = [play.choice for play in knowledge.plays(player)]
    honesty = knowledge.honesty[player]
    told = [f"betrayed {choices.count(Choice.BETRAY)} of {len(choices)}"]
    if honesty.kept or honesty.broken:
        told.append(f"promises kept {honesty.kept}, broken {honesty.broken}")
    if honesty.lying_reports:
        told.append(counted(honesty.lying_reports, "lying report"))
    if player != knowledge.me:
        dealings = [
            (round_, play) for round_, play in knowledge.dealings() if play.player == player
        ]
        by_round = [
            f"round {round_} {', '.join(_choice(play) for _, play in plays)}"
            for round_, plays in groupby(dealings[-MOST_DEALINGS_SHOWN:], key=lambda one: one[0])
        ]
        told.append(f"with you: {', '.join(by_round)}" if dealings else "no earlier pact with you")
    return "; ".join(told)


def _choice(play: Play) -> str:
    return f"{play.choice} ({play.remark})" if play.defaulted or play.broke_promise else play.choice


def _margin(knowledge: Knowledge) -> Iterator[str]:
    view, options = knowledge.view, knowledge.options
    living = [row for row in view.standings if not row.out]
    if knowledge.me not in knowledge.totals or knowledge.round > options.rounds:
        return
    if at_risk := view.arrange(row.player for row in living if row.at_risk):
        cuts = enumerate(options.cuts_for(len(view.order)), start=1)
        due = next(round_ for round_, cut in cuts if cut and round_ >= knowledge.round)
        going = listed(map(knowledge.you, at_risk))
        yield f"On these totals, the cut after round {due} would take {going}."
    yield f"You are {distance_to_line(living, knowledge.me, len(at_risk))}."


def _marks(knowledge: Knowledge) -> Iterator[str]:
    """The last dawn's, gravest first; then each claimant's in turn, so that none hides others."""
    latest = [marked for marked in knowledge.marked if marked.round == knowledge.round - 1]
    turns: Counter[tuple[str, Mark]] = Counter()
    ranks = {}
    for marked in latest:
        # The rest are too many to list, and a promise that was kept is counted in its maker's line.
        is_kept = marked.mark is Mark.TRUE and marked.claim.is_promise
        if not (is_kept or marked.mark is Mark.VOID or marked in ranks):
            turns[marked.claimant, marked.mark] += 1
            ranks[marked] = (list(Mark).index(marked.mark), turns[marked.claimant, marked.mark])
    if counts := Counter(marked.mark for marked in latest):
        marks = listed(f"{counts[mark]} {mark}" for mark in Mark if counts[mark])
        yield f"The last dawn's marks, of claims that you made or heard: {marks}."
    for marked in sorted(ranks, key=ranks.__getitem__)[:MOST_MARKS_SHOWN]:
        yield f"Marked {marked.narrate(knowledge.view.arrange)}"
