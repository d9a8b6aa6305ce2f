"""Telling one prompt's fault from the platform's.

No text may pause a table, and no outage may default a player. So a prompt is blamed only while
the server answers a neutral one, and is then sent again with less of what people wrote.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Final

from agents.llm import troubles
from agents.llm.client import Model
from agents.llm.faults import CutShort, Outage, Rejected, Suspect
from agents.llm.probe import check_alive
from agents.llm.request import Request, Turn

# A server that fails at random shouldn't cost an agent what its rivals said.
FAILURES_TO_BLAME_A_PROMPT: Final = 3


class Asker:
    """Asks one question, in the fullest of its forms that the server will take."""

    def __init__(self, model: Model, forms: Iterable[Request], *, bare_at: int | None) -> None:
        """`bare_at` is the place among the forms of one that holds nobody's words, if any does."""
        self._model = model
        self._bare_at = bare_at
        self._forms = iter(forms)
        self._form = next(self._forms)
        # How many of the forms have been given up.
        self.steps_down = 0
        self._roomier = False
        self.retries = 0
        self.last_reply = ""

    def ask(self, *more: Turn) -> str:
        """The reply's text. Raises Outage, Rejected, CutShort, Unreadable or OverBudget."""
        while True:
            request = replace(self._form, turns=(*self._form.turns, *more))
            try:
                self.last_reply = self._insist(request.roomier() if self._roomier else request)
                return self.last_reply
            except CutShort:
                if self._roomier:
                    raise
                self._roomier = True
            except Suspect as failure:
                stepped = self._step_down()
                if self._is_the_servers_doing(failure, stepped):
                    raise Outage(failure.otherwise) from None
                if not stepped:
                    raise Rejected from None
            self.retries += 1

    def _is_the_servers_doing(self, failure: Suspect, stepped: bool) -> bool:
        if self._bare_at is None or not failure.load:
            return False
        # A server that is too slow must not cost an agent its coach's orders.
        too_slow = failure.otherwise == troubles.SLOW and self.steps_down >= self._bare_at
        return too_slow or not stepped

    def _step_down(self) -> bool:
        for form in self._forms:
            self.steps_down += 1
            if form != self._form:
                self._form = form
                return True
        return False

    def _insist(self, request: Request) -> str:
        """Lets Suspect through only once the prompt has been shown to be at fault."""
        failures = 0
        while True:
            try:
                return self._model.ask(request)
            except Suspect as failure:
                failures += 1
                # An overloaded server sheds large requests first, so the probe is as large.
                check_alive(self._model, request.size if failure.load else 0)
                if failure.explicit or failures == FAILURES_TO_BLAME_A_PROMPT:
                    raise
