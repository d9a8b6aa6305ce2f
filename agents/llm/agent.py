"""A seat played by a language model."""

from dataclasses import dataclass, replace
from typing import Any

from agents.contract import Briefing, Cause, Reply
from agents.llm.blame import Asker
from agents.llm.client import Model
from agents.llm.faults import CutShort, OverBudget, Rejected, Unreadable
from agents.llm.night import LONGEST_THOUGHT, complaint, night_request
from agents.llm.parsing import last_object
from agents.llm.prompts import LONGEST_NOTES, Detail
from agents.llm.request import Turn
from arena.text import listed, one_line, shortened


@dataclass(frozen=True, slots=True)
class ModelAgent:
    model: Model
    persona: str = ""

    def decide(self, briefing: Briefing) -> Reply:
        """Always a legal move, unless the platform is at fault: then it raises Outage.

        OverBudget is let through only if the meter refuses the very first call.
        """
        forms = (
            night_request(briefing, self.persona, self.model.provider, detail)
            for detail in reversed(Detail)
        )
        asker = Asker(self.model, forms, ends_bare=True)
        fallback = Reply(briefing.menu.fallback(), notes=briefing.notes)

        reply, problems = _attempt(asker, briefing, fallback)
        if problems:
            asker.retries += 1
            reply, _ = _attempt(asker, briefing, reply, *complaint(asker.last_reply, problems))
        withheld = Detail(Detail.FULL - asker.steps_down).withheld
        return replace(reply, retries=asker.retries, withheld=withheld)


def _attempt(
    asker: Asker, briefing: Briefing, so_far: Reply, *more: Turn
) -> tuple[Reply, list[str]]:
    """The reply that stands if this attempt is the last, and what a retry could put right."""
    parts = briefing.menu.parts()
    try:
        answer = last_object(asker.ask(*more))
        if answer and not answer.keys() & parts:
            raise Unreadable(f"it has none of the keys of a move: {listed(parts)}.")
    except Unreadable as reason:
        return replace(so_far, default=Cause.UNREADABLE), [f"it can't be read, as {reason}"]
    except CutShort:
        return replace(so_far, default=Cause.CUT_SHORT), []
    except Rejected:
        return replace(so_far, default=Cause.REJECTED), []
    except OverBudget:
        if not asker.retries:
            raise
        return replace(so_far, default=Cause.NO_RETRY), []

    checked = briefing.menu.check(answer)
    problems = checked.problems + checked.omissions
    reply = Reply(
        checked.move,
        thought=_words(answer, "thought", LONGEST_THOUGHT),
        notes=_words(answer, "notes", LONGEST_NOTES) or so_far.notes,
        default=Cause.ILLEGAL if problems else None,
        cited=_cited(answer.get("orders"), len(briefing.coaching.orders)),
        overruled=tuple(checked.overruled),
    )
    return reply, problems


def _words(answer: dict[str, Any], key: str, longest: int) -> str:
    value = answer.get(key)
    return shortened(one_line(value), longest) if isinstance(value, str) else ""


def _cited(raw: object, orders: int) -> tuple[int, ...]:
    """A citation of no such order is ignored: it is no part of the move, and not worth a retry."""
    named = {str(item).strip() for item in raw} if isinstance(raw, list) else set()
    return tuple(number for number in range(1, orders + 1) if str(number) in named)
