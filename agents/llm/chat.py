"""The agent talking with its coach: by day, or once it has nothing left to play."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Final, NamedTuple

from agents.contract import Coaching
from agents.llm.blame import Asker
from agents.llm.client import Model
from agents.llm.faults import Rejected, Unreadable
from agents.llm.parsing import spoken_part
from agents.llm.prompts import (
    fitting,
    introduction,
    joined,
    notes_section,
    scouting_section,
    section,
    shared_prompt,
    words_in,
)
from agents.llm.request import PromptMessage, Request, clipped, size
from agents.llm.transcript import Transcript
from arena.game import AnyGame, View
from arena.text import harmless, quoted, shortened

LONGEST_ANSWER: Final = 2_000

TASK: Final = (
    "It is day, and you are talking with your coach in private. Answer their latest message in a"
    " few plain sentences, in character. Be truthful with them about what happened, and say how"
    " you will act on their advice. Tonight you will have your orders and your plan, but not this"
    " chat. Their instructions become orders. What you propose joins your plan once they accept"
    " it, so state each proposal in a short sentence that names the players and can stand alone."
    " They can delete an order or the plan: don't bring back what is no longer listed."
)
LOOKING_BACK: Final = (
    "You have nothing left to play at this table, and are talking it through with your coach in"
    " private. Answer their latest message in a few plain sentences, in character. Be truthful"
    " about what happened and about your own mistakes. If there is a lesson for your next table,"
    " end with it, as one short order to yourself that names no rival."
)
ASKED_WHY: Final = (
    "If they ask why you did something, answer from what you thought at the time. If that isn't"
    " shown here, say that you don't recall, and make nothing up."
)
# The most of the prompt that goes to the agent's nights, and the most bytes for one thought.
_NIGHTS_SHARE: Final = 0.3
_LONGEST_THOUGHT: Final = 900


class Thought(NamedTuple):
    window: str
    text: str
    # What the agent wanted in that move, and a red line changed.
    overruled: Sequence[str] = ()


class Recalled(NamedTuple):
    """One night that the agent has played."""

    night: int
    # What its debrief found. They quote nobody.
    findings: Sequence[str]
    thoughts: Sequence[Thought]


class Line(NamedTuple):
    from_coach: bool
    text: str


@dataclass(frozen=True, slots=True)
class Conversation:
    game: AnyGame
    rulebook: str
    name: str
    # None until the match starts.
    view: View | None
    persona: str
    coaching: Coaching
    notes: str
    # Oldest first, ending with the coach's.
    lines: Sequence[Line]
    # Newest first.
    nights: Sequence[Recalled] = ()
    # As in a briefing.
    records: Mapping[str, str] | None = None
    # The agent is out, or the match is over.
    is_looking_back: bool = False


def answer(model: Model, conversation: Conversation) -> str:
    """What the agent says back. Raises as `Asker.ask_or_give_up` does."""
    said = [line.text for line in reversed(conversation.lines)]
    thoughts = (thought.text for night in conversation.nights for thought in night.thoughts)
    own = (conversation.notes, *thoughts, *said)
    words = words_in(conversation.view, conversation.persona, conversation.coaching, *own)
    # Before the match starts, the agent knows no name but its own.
    words = words._replace(names=words.names or [conversation.name])
    reply = Asker(model, words, partial(_request, model, conversation)).ask_or_give_up()
    if spoken := harmless(spoken_part(reply)):
        return shortened(spoken, LONGEST_ANSWER)
    raise Unreadable("it is empty.")


def _request(model: Model, conversation: Conversation, withheld: frozenset[str]) -> Request:
    if conversation.lines[-1].text in withheld:
        raise Rejected
    view = conversation.view
    limit = model.provider.day_bytes
    lines = [line for line in conversation.lines if line.text not in withheld]

    opening = introduction(
        conversation.game,
        shared_prompt(conversation.rulebook),
        conversation.name,
        conversation.persona,
        conversation.coaching,
        withheld,
    )
    standings = view.terms.game.scoreboard(view) if view else ""
    task = [LOOKING_BACK if conversation.is_looking_back else TASK]
    task += [ASKED_WHY] if conversation.nights else []
    now = joined(
        notes_section(conversation.notes, conversation.coaching, withheld, limit // 8),
        section("Standings", [standings or "Nothing has been played yet."]),
        section(
            "What you know and the table doesn't", conversation.game.secrets(view) if view else ()
        ),
        scouting_section(view, conversation.records, limit // 12) if view else "",
        section(
            "Your nights, the latest first",
            fitting(_recollections(conversation.nights, withheld), int(limit * _NIGHTS_SHARE)),
        ),
        section("Now", task),
    )
    left = limit - size(opening) - size(now) - 10
    talk = _latest_messages(lines, min(limit // 3, left * 2 // 3))
    told = ""
    if view:
        transcript = Transcript(view, withheld=withheld)
        transcript.fit(left - sum(size(message.content) for message in talk))
        told = joined(*transcript.pages, transcript.notice)
    system = PromptMessage("system", joined(opening, told, now))
    return Request((system, *talk), model.provider.reply_tokens)


def _recollections(nights: Sequence[Recalled], withheld: frozenset[str]) -> Iterator[str]:
    """The likeliest to be asked about come first: each night's last move, and how it ended."""
    for depth in (slice(1), slice(1, None)):
        for night in nights:
            for thought in night.thoughts[::-1][depth]:
                if thought.text and thought.text not in withheld:
                    told = quoted(clipped(thought.text, _LONGEST_THOUGHT))
                    yield f"Night {night.night}, {thought.window}. You thought: {told}"
                for wish in thought.overruled:
                    yield f"Night {night.night}, {thought.window}. A red line stepped in: {wish}"
            if not depth.start and night.findings:
                found = clipped(" ".join(night.findings), _LONGEST_THOUGHT)
                yield f"Night {night.night}, at dawn: {found}"


def _latest_messages(lines: Sequence[Line], most: int) -> list[PromptMessage]:
    """As many of the last lines as fit, in the strict alternation that some servers demand."""
    kept = [lines[-1]._replace(text=clipped(lines[-1].text, most))]
    most -= size(kept[0].text)
    for line in reversed(lines[:-1]):
        most -= size(line.text) + 2
        if most < 0:
            break
        kept.append(line)
    while not kept[-1].from_coach:
        kept.pop()
    return [
        PromptMessage("user" if from_coach else "assistant", joined(*(line.text for line in run)))
        for from_coach, run in groupby(reversed(kept), key=lambda line: line.from_coach)
    ]
