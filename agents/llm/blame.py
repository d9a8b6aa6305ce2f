"""Telling one prompt's fault from the platform's.

No text may pause a table, and no outage may default a player. So a prompt is blamed only while
the server answers a neutral one, and is then sent again with less of what people wrote.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Final

from agents.llm.client import Model
from agents.llm.faults import CutShort, Outage, Rejected, Suspect, Unreadable
from agents.llm.request import Request, Turn
from arena import schema

# A server that fails at random shouldn't cost an agent what its rivals said.
FAILURES_TO_BLAME_A_PROMPT: Final = 3

PROBE_WORD: Final = "ready"


def probe_request(model: Model) -> Request:
    """Holds nobody's words, and uses each kind of schema that a move does."""
    words = schema.array(schema.one_of([PROBE_WORD]), least=1, most=1)
    shape = schema.fields({"status": words, "remark": schema.optional(schema.text(20))})
    turns = (
        Turn("system", "This is a test of the connection."),
        Turn("user", f'Reply with this JSON: {{"status": ["{PROBE_WORD}"], "remark": null}}'),
    )
    return Request(turns, model.provider.reply_tokens, shape)


class Asker:
    """Asks one question, in the fullest of its forms that the server will take."""

    def __init__(self, model: Model, forms: Iterable[Request], *, ends_bare: bool) -> None:
        """`ends_bare` says that the last of the forms holds no player's or coach's words."""
        self._model = model
        self._ends_bare = ends_bare
        self._forms = iter(forms)
        self._form = next(self._forms)
        self._roomier = False
        self.retries = 0

    def ask(self, *more: Turn) -> str:
        """The reply's text. Raises Outage, Rejected, CutShort or Unreadable."""
        while True:
            request = replace(self._form, turns=(*self._form.turns, *more))
            try:
                return self._insist(request.roomier() if self._roomier else request)
            except CutShort:
                if self._roomier:
                    raise
                self._roomier = True
            except Suspect as failure:
                plainer = next((form for form in self._forms if form != self._form), None)
                if plainer is None:
                    # With nobody's words left to blame, a timeout is the server's own doing.
                    overloaded = failure.load and self._ends_bare
                    raise (Outage(failure.otherwise) if overloaded else Rejected) from None
                self._form = plainer
            self.retries += 1

    def _insist(self, request: Request) -> str:
        """Lets Suspect through only once the prompt has been shown to be at fault."""
        failures = 0
        while True:
            try:
                return self._model.ask(request)
            except Suspect as failure:
                failures += 1
                self._probe()
                if failure.explicit or failures == FAILURES_TO_BLAME_A_PROMPT:
                    raise

    def _probe(self) -> None:
        try:
            self._model.ask(probe_request(self._model))
        except Suspect as failure:
            raise Outage(failure.otherwise) from None
        except (CutShort, Unreadable):
            pass  # A poor answer is still an answer.
