"""A seat played by a language model."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from threading import Lock
from typing import Any, NamedTuple

from agents.answers import read_answer
from agents.contract import Briefing, Cause, Reply
from agents.cuts import Cut, CutBy, Squeeze
from agents.llm.blame import Asker
from agents.llm.client import Model
from agents.llm.faults import OverBudget, Overflow, Unreadable
from agents.llm.night_prompt import Prompt, complaint, night_prompt
from agents.llm.parsing import last_object
from agents.llm.probe import check_readable
from agents.llm.prompts import own_words_among, words_in
from agents.llm.request import Request
from agents.llm.tidying import tidied
from arena.menu import Menu
from arena.text import listed

logger = logging.getLogger(__name__)
# A window's seats finish together, so without a lock several could pass `_warn`'s cache.
_warning = Lock()


class Begun(NamedTuple):
    first_request: Request
    finish: Callable[[], Reply]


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
        return self.begin(briefing).finish()

    def begin(self, briefing: Briefing) -> Begun:
        """`decide` in two steps, for a caller that must know the first call's size beforehand."""
        prompts = cache(partial(night_prompt, briefing, self.persona, self.model.provider))
        first = prompts(self.model.context.fits, frozenset()).request
        return Begun(first, partial(self._decide, briefing, prompts))

    def _decide(self, briefing: Briefing, prompts: Callable[..., Prompt]) -> Reply:
        context = self.model.context
        most, squeeze, refused_above = context.fits, None, None
        while True:
            prompt = partial(prompts, most)
            try:
                reply = self._ask(briefing, prompt)
                break
            except (Overflow, OverBudget) as refusal:
                refused = prompt(frozenset()).request
                if not refused.can_shrink:
                    if isinstance(refusal, Overflow):
                        raise refusal.as_outage() from None
                    raise
                fits = refusal.fits or refused.size
                most = fits if fits < refused.size else refused.size * 3 // 4
                squeeze = Squeeze.SERVER if isinstance(refusal, Overflow) else Squeeze.CAP
                if squeeze is Squeeze.SERVER and not refusal.fits:
                    refused_above = most
        # A server that refuses a prompt names no limit, so remember the size that it then took.
        context.fits = refused_above or context.fits
        if not squeeze and most and prompt(frozenset()).is_shortened:
            squeeze = Squeeze.SERVER
        if not squeeze and any(cut.by is CutBy.ROOM for cut in reply.cuts):
            squeeze = Squeeze.SETTING
        if squeeze:
            with _warning:
                _warn(squeeze, self.model.provider.reworded(squeeze.remedy))
        return replace(reply, squeeze=squeeze)

    def _ask(self, briefing: Briefing, prompt: Callable[[frozenset[str]], Prompt]) -> Reply:
        view, coaching = briefing.view, briefing.coaching
        own = (self.persona, coaching, briefing.notes, briefing.thought)
        asker = Asker(self.model, words_in(view, *own), lambda withheld: prompt(withheld).request)
        holds_a_move = partial(_holds_a_move, briefing.menu)
        if briefing.is_asked_again:
            asker.is_usable = holds_a_move

        fallback = Reply(briefing.menu.fallback(), notes=briefing.notes)
        reply, problems = _attempt(asker.ask, briefing, fallback)
        if problems:
            asker.retries += 1
            retry = partial(asker.ask, *complaint(asker.last_reply, problems))
            try:
                reply, _ = _attempt(retry, briefing, reply)
            except OverBudget:
                reply = replace(reply, default=Cause.NO_RETRY)
        if reply.default is Cause.UNREADABLE and reply.move == fallback.move:
            # Before blaming the agent, rule out a gateway's own words and a rival's message.
            check_readable(self.model)
            asker.is_usable = holds_a_move
            if text := asker.ask_without_talk():
                reply, _ = _attempt(lambda: text, briefing, fallback)
        return replace(
            reply,
            retries=asker.retries,
            withheld=own_words_among(asker.withheld, view.me, *own),
            cuts=(*prompt(asker.withheld).cuts, *reply.cuts),
        )


@cache
def _warn(squeeze: Squeeze, remedy: str) -> None:
    """Log a shortened prompt once per process, for users who have no organizer's console."""
    logger.warning("A prompt was shortened, as %s. %s", squeeze.explanation, remedy)


def _attempt(ask: Callable[[], str], briefing: Briefing, so_far: Reply) -> tuple[Reply, list[str]]:
    """The reply that stands if this attempt is the last, and what a retry could put right."""
    menu = briefing.menu
    try:
        answer, overlong = tidied(_answer_in(ask(), menu), menu.parts())
    except Unreadable as reason:
        return replace(so_far, default=Cause.UNREADABLE), [f"it can't be read, as {reason}"]

    reply, problems = read_answer(answer, replace(briefing, notes=so_far.notes))
    cuts = tuple(Cut.to_length(briefing.view.me, text, length) for text, length in overlong)
    return replace(reply, cuts=cuts), problems


def _answer_in(text: str, menu: Menu) -> dict[str, Any]:
    answer, parts = last_object(text), menu.parts()
    if answer and not answer.keys() & parts:
        raise Unreadable(f"it has none of the keys of a move: {listed(parts)}.")
    return answer


def _holds_a_move(menu: Menu, text: str) -> bool:
    try:
        checked = menu.check(tidied(_answer_in(text, menu), menu.parts()).answer)
    except Unreadable:
        return False
    return not (checked.problems or checked.omissions) or checked.move != menu.fallback()
