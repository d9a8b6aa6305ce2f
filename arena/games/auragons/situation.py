"""Where a player stands, in words."""

from collections.abc import Iterator, Sequence

from arena.game import View
from arena.games.auragons.hands import COLOURS, in_words
from arena.games.auragons.knowledge import possible_counts
from arena.games.auragons.ledger import Page, ledger
from arena.games.auragons.rules import AuragonsOptions, Stage
from arena.games.auragons.statements import Topic
from arena.text import listed


def scoreboard(view: View) -> str:
    return "\n".join(view.table(lambda row: [f"score {row.score}"]))


def situation(view: View, options: AuragonsOptions) -> str:
    pages = ledger(view.memory.events)
    page = pages[-1]
    if page.ended:
        return f"The match ended in round {page.round}."
    hand = in_words(page.openings[view.me].hand)
    lines = [
        f"Round {page.round} of {options.rounds}. The goal is {options.goal}. You hold {hand}."
    ]
    if view.window:
        lines += _dossier(view, pages)
    if view.window and view.window.name == Stage.REPLY:
        waiting = [one.narrate(view.arrange) for one in page.requests if one.receiver == view.me]
        lines += waiting or ["Nobody has sent you an ask or a deal."]
    return "\n".join(lines)


def secrets(view: View) -> list[str]:
    pages = ledger(view.memory.events)
    if pages[-1].ended:
        return []
    own = pages[-1].openings[view.me]
    return [
        f"{view.me} holds {in_words(own.hand)}.",
        f"Its dream for round {own.round}: {own.dream}.",
        *_dossier(view, pages),
    ]


def _dossier(view: View, pages: Sequence[Page]) -> Iterator[str]:
    """For each rival: what they can hold, by what was seen, and the latest word on each colour."""
    trust = pages[-1].trust_of(view.me)
    latest = {
        told.statement.topic: (page.round, told)
        for page in pages[-2:]
        for told in page.heard_by(view.me)
    }
    for rival in view.arrange(trust):
        topics = [Topic(rival, colour) for colour in COLOURS]
        counts = (f"{_span(possible_counts(pages, view.me, one))} {one.colour}" for one in topics)
        hearsay = "; ".join(
            f"{told.statement.count} {told.statement.topic.colour}, {told.statement.certainty},"
            f" from {told.speaker} in round {round_}"
            for round_, told in (latest[topic] for topic in topics if topic in latest)
        )
        heard = f" Heard: {hearsay}." if hearsay else ""
        yield f"{rival} (trust {trust[rival]}) must hold {listed(counts)}.{heard}"


def _span(counts: Sequence[int]) -> str:
    return f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
