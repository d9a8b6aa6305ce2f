"""Telling one prompt's fault from the platform's.

No text may pause a table, and no outage may default a player. So a prompt is blamed only while
the server answers a neutral one, and is then sent again with less of what people wrote.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Final

from agents.llm.client import Model
from agents.llm.faults import CutShort, Outage, OverBudget, Overflow, Rejected, Suspect, Unreadable
from agents.llm.probe import check_alive
from agents.llm.request import Request, Turn

# A server that fails at random shouldn't cost an agent what its rivals said.
FAILURES_TO_BLAME_A_PROMPT: Final = 3


class Asker:
    """Asks one question, in the fullest of its forms that the server will take."""

    def __init__(self, model: Model, forms: Iterable[Request], *, is_a_move: bool = False) -> None:
        """A move's last form holds no player's or coach's words, and its Overflow is let out."""
        self._model = model
        self._is_a_move = is_a_move
        self._unmade = iter(forms)
        self._forms = [next(self._unmade)]
        self._roomier = False
        # How many of the forms have been given up.
        self.steps_down = 0
        self.retries = 0
        self.last_reply = ""

    def ask(self, *more: Turn) -> str:
        """The reply's text. Raises Outage, Rejected, CutShort, Unreadable or OverBudget."""
        doubted = None
        while True:
            try:
                self.last_reply = self._insist(self._request(self.steps_down, more))
                break
            except CutShort:
                if self._roomier:
                    raise
                self._roomier = True
            except Suspect as failure:
                if isinstance(failure, Overflow) and self._is_a_move:
                    raise
                if doubted is None and not failure.explicit:
                    doubted = self.steps_down
                if not self._step_down():
                    # With nobody's words left to blame, a breakdown is the server's own.
                    broken = self._is_a_move and not failure.explicit
                    raise (failure.as_outage() if broken else Rejected) from None
            self.retries += 1
        if doubted is not None:
            # The plainer form may have worked only because a burst of errors had passed.
            with suppress(Suspect, Outage, CutShort, Unreadable, OverBudget):
                self.last_reply = self._model.ask(self._request(doubted, more))
                self.steps_down = doubted
        return self.last_reply

    def _request(self, step: int, more: tuple[Turn, ...]) -> Request:
        request = replace(self._forms[step], turns=(*self._forms[step].turns, *more))
        return request.roomier() if self._roomier else request

    def _step_down(self) -> bool:
        """Go on to the next form that differs from this one, if there is any."""
        self._forms += self._unmade
        failed = self._forms[self.steps_down]
        for step in range(self.steps_down + 1, len(self._forms)):
            if self._forms[step] != failed:
                self.steps_down = step
                return True
        return False

    def _insist(self, request: Request) -> str:
        """Lets Suspect through only once the prompt has been shown to be at fault."""
        failures = 0
        while True:
            try:
                return self._model.ask(request)
            except Overflow:
                raise
            except Suspect as failure:
                failures += 1
                # An overloaded server sheds large requests first, so the probe is as large.
                check_alive(self._model, 0 if failure.explicit else request.size)
                if failure.explicit or failures == FAILURES_TO_BLAME_A_PROMPT:
                    raise
