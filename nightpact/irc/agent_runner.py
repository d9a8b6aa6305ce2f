"""Getting an agent's moves on a thread, so that a slow model can't hold up the connection."""

import logging
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Final

from agents.bots import Instant
from agents.contract import Agent, Briefing, Cause, Reply
from agents.llm.faults import Outage, back_off
from agents.table import start_deciding
from nightpact.matches.budget import CapReached
from nightpact.matches.own_bots import BotError, OwnBot

log = logging.getLogger(__name__)

# After this many outages in a row, a model is still asked but no longer waited for.
DOWN_AFTER: Final = 3


class AgentRunner:
    """It makes one call at a time, so a stuck model piles up neither threads nor bills."""

    def __init__(self, agent: Agent) -> None:
        self.reply: Reply | None = None
        self.is_capped = False
        self._agent = agent
        self._question: Briefing | None = None
        self._pending: tuple[Briefing, Future[Reply]] | None = None
        self._notes = self._last_thought = ""
        self._failures = 0
        # Seconds until it may be asked again.
        self._back_off: float = 0

    @property
    def is_awaited(self) -> bool:
        return not self.reply and self._failures < DOWN_AFTER

    def ask(self, briefing: Briefing) -> None:
        """Any answer that is still to come, to an earlier question, will be dropped."""
        self._question, self.reply = briefing, None

    def poll(self, seconds: float) -> Reply | None:
        """Given the seconds since the last poll, it returns the reply once, when it comes."""
        self._back_off = max(self._back_off - seconds, 0)
        if self._question and not (self._pending or self._back_off):
            reminded = replace(self._question, notes=self._notes, thought=self._last_thought)
            self._pending = self._question, self._start(reminded)
        if not (self._pending and self._pending[1].done()):
            return None
        (question, answer), self._pending = self._pending, None
        reply = self._outcome(question, answer)
        if not reply or question is not self._question:
            return None
        self._question, self.reply = None, reply
        self._notes, self._last_thought = reply.notes, reply.thought
        return reply

    def _outcome(self, question: Briefing, answer: Future[Reply]) -> Reply | None:
        cause = Cause.ILLEGAL
        try:
            reply = answer.result()
        except Outage as outage:
            if not self._failures:
                log.warning("%s", outage)
            self._failures += 1
            self._back_off = back_off(self._failures, outage.retry_after)
            return None
        except CapReached:
            self.is_capped, cause = True, Cause.NO_RETRY
        except BotError as error:
            log.warning("%s", error)
        except Exception:
            log.exception("%s could not move.", question.view.me)
        else:
            self._failures = 0
            return reply
        return Reply(question.menu.fallback(), notes=self._notes, default=cause)

    def _start(self, briefing: Briefing) -> Future[Reply]:
        is_instant = isinstance(self._agent, Instant) and not isinstance(self._agent, OwnBot)
        return start_deciding(partial(self._agent.decide, briefing), on_a_thread=not is_instant)
