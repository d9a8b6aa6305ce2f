"""A seat played by a language model."""

import logging
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from agents.contract import Briefing, Cause, Reply
from agents.cuts import Squeeze
from agents.llm.blame import Asker
from agents.llm.client import Model
from agents.llm.faults import CutShort, OverBudget, Overflow, Rejected, Unreadable
from agents.llm.night import LONGEST_THOUGHT, Prompt, complaint, night_prompt
from agents.llm.parsing import last_object
from agents.llm.prompts import LONGEST_NOTES, Detail
from agents.llm.request import Turn
from arena.text import listed, one_line, shortened

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ModelAgent:
    model: Model
    persona: str = ""

    def decide(self, briefing: Briefing) -> Reply:
        """Always a legal move, unless the platform is at fault: then it raises Outage.

        OverBudget is let through only if the meter refuses the first call at its smallest. A
        prompt that is too large for the server or the cap is made smaller, so that no flood of
        talk can pause a table.
        """
        most, squeeze = None, None
        while True:
            full = self._prompt(briefing, Detail.FULL, most)
            try:
                reply = self._ask(briefing, full, most)
            except (Overflow, OverBudget) as refusal:
                is_overflow, was = isinstance(refusal, Overflow), full.request.size
                if not full.request.can_shrink:
                    raise (
                        refusal.as_outage() if isinstance(refusal, Overflow) else refusal
                    ) from None
                most = refusal.fits if refusal.fits and refusal.fits < was else was * 3 // 4
                squeeze = Squeeze.SERVER if is_overflow else Squeeze.CAP
            else:
                squeeze = squeeze or (Squeeze.SETTING if full.cuts else None)
                if squeeze:
                    _warn(squeeze, self.model.provider.reworded(squeeze.remedy))
                return replace(reply, squeeze=squeeze)

    def _ask(self, briefing: Briefing, full: Prompt, most: int | None) -> Reply:
        def prompt(detail: Detail) -> Prompt:
            return full if detail is Detail.FULL else self._prompt(briefing, detail, most)

        forms = (prompt(detail).request for detail in reversed(Detail))
        asker = Asker(self.model, forms, is_a_move=True)
        fallback = Reply(briefing.menu.fallback(), notes=briefing.notes)

        reply, problems = _attempt(asker, briefing, fallback)
        if problems:
            asker.retries += 1
            reply, _ = _attempt(asker, briefing, reply, *complaint(asker.last_reply, problems))
        detail = Detail(Detail.FULL - asker.steps_down)
        return replace(
            reply, retries=asker.retries, withheld=detail.withheld, cuts=prompt(detail).cuts
        )

    def _prompt(self, briefing: Briefing, detail: Detail, most: int | None) -> Prompt:
        return night_prompt(briefing, self.persona, self.model.provider, detail, most)


@cache
def _warn(squeeze: Squeeze, remedy: str) -> None:
    """Once in a process, for whoever has no console to look at."""
    logger.warning("A prompt was shortened, as %s. %s", squeeze.explanation, remedy)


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
