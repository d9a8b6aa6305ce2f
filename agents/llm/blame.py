"""Telling one text's fault from the platform's. When in doubt, it is the platform's.

No text may pause a table, and no outage may cost a player anything. So a text is blamed only if
the prompt keeps failing with it, and works without it. Then that text alone is withheld.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from agents.llm import screening, troubles
from agents.llm.client import Model
from agents.llm.faults import CutShort, Outage, Overflow, Rejected, Suspect, faults_of
from agents.llm.probe import check_alive
from agents.llm.prompts import Words
from agents.llm.request import Request, Turn
from agents.llm.screening import Aliases

# How often a prompt must fail, while the server answers others, before its words are looked at.
TRIES: Final = 3
# A reply that runs out of room is given twice as much, so many times.
MOST_DOUBLINGS: Final = 2
# Each is a whole prompt, and paid for if it works.
MOST_STEPS_OF_A_SEARCH: Final = 12

# The request, without these texts.
Build = Callable[[frozenset[str]], Request]


class Failure(NamedTuple):
    # What to raise if no text turns out to be at fault.
    outage: Outage
    # The server read the prompt and turned it down. Otherwise it broke down, as it might on any.
    is_deliberate: bool


class Asker:
    """Asks one question, without whatever words the server won't take."""

    def __init__(
        self,
        model: Model,
        words: Words,
        build: Build,
        is_usable: Callable[[str], bool] | None = None,
    ) -> None:
        """A reply that `is_usable` turns down counts as the server's failure."""
        self._model = model
        self._words = words
        self._build = build
        self._is_usable = is_usable
        self._doublings, self._most_doublings = 0, MOST_DOUBLINGS
        self.withheld = screening.known_to_be_rejected(model, words)
        self.retries = 0
        self.last_reply = ""

    def ask(self, *more: Turn) -> str:
        """For a move, which can't go unmade. Raises Outage, Overflow, Unreadable or OverBudget."""
        with faults_of(self._model.provider):
            outcome = self._screened(more)
            self.last_reply = self._search(outcome) if isinstance(outcome, Failure) else outcome
        return self.last_reply

    def ask_or_give_up(self) -> str:
        """For the day, which can do without. Raises Outage, Rejected, Unreadable or OverBudget."""
        try:
            outcome = self._screened(())
        except Overflow:
            raise Rejected from None
        if isinstance(outcome, Failure):
            with faults_of(self._model.provider):
                raise Rejected if outcome.is_deliberate else outcome.outage
        return outcome

    def _screened(self, more: Sequence[Turn]) -> str | Failure:
        outcome = self._insist(self.withheld, more)
        if isinstance(outcome, Failure) and more and outcome.outage.trouble != troubles.SLOW:
            # They repeat the model's last reply, which may be what the server objects to.
            outcome = self._insist(self.withheld)
        if isinstance(outcome, str):
            return outcome
        if found := screening.rejected(self._model, self._words) - self.withheld:
            self.withheld |= found
            return self._insist(self.withheld)
        return outcome

    def _search(self, failure: Failure) -> str:
        """For a text that does harm only in its place, such as one that a reply would repeat."""
        # A slow or overloaded server takes a shorter prompt too, so there that would prove nothing.
        if not failure.is_deliberate:
            raise failure.outage
        words = (*self._words.texts, *self._words.names)
        suspects = [text for text in words if text not in self.withheld]
        reply = self._insist(self.withheld.union(suspects))
        if isinstance(reply, Failure):
            raise reply.outage

        # Always, `reply` is to the prompt without the guilty and the suspects.
        guilty: list[str] = []
        too_few = -1
        for _ in range(MOST_STEPS_OF_A_SEARCH):
            if too_few + 1 == len(suspects) and suspects:
                guilty.append(suspects.pop())
                too_few = -1
            if not suspects:
                break
            # With none first: the failure may have passed, or all the guilty have been found.
            fewer = 0 if too_few < 0 else (too_few + len(suspects)) // 2
            outcome = self._insist(self.withheld.union(guilty, suspects[:fewer]))
            if isinstance(outcome, Failure):
                too_few = fewer
            else:
                reply, suspects = outcome, suspects[:fewer]
        self.withheld = self.withheld.union(guilty, suspects)
        # So that the other listeners needn't pay for the same search.
        screening.note_rejected(self._model, set(guilty).intersection(self._words.talk))
        return reply

    def _insist(self, withheld: frozenset[str], more: Sequence[Turn] = ()) -> str | Failure:
        """A Failure only once the prompt has kept failing while the server answered another."""
        aliases, request = Aliases(self._words.names, withheld), self._build(withheld)
        request = aliases.hide_in(replace(request, turns=(*request.turns, *more)))
        failures = cut_short = 0
        while True:
            try:
                return self._readable(aliases.restore(self._call(request)))
            except CutShort:
                # Even with all the room that it will get, once may be chance.
                if cut_short == MOST_DOUBLINGS:
                    return Failure(Outage(troubles.NO_ROOM), is_deliberate=True)
                cut_short += 1
                self._doublings = min(self._doublings + 1, self._most_doublings)
                self.retries += 1
            except Overflow:
                raise
            except Suspect as suspect:
                failures += 1
                # An overloaded server sheds large requests first, so the probe is as large.
                check_alive(self._model, 0 if suspect.explicit else request.size)
                if failures == TRIES and suspect.otherwise == troubles.BAD_REQUEST:
                    self._rule_out_size(request, suspect)
                # A call that timed out is billed in full, and would take as long again.
                if failures == TRIES or suspect.otherwise == troubles.SLOW:
                    return Failure(suspect.as_outage(), suspect.explicit)

    def _call(self, request: Request) -> str:
        # More room takes more time, or an order to think at length could time a table out.
        scale = 2**self._doublings
        roomy = replace(request, room=request.room * scale)
        try:
            return self._model.ask(roomy, self._model.provider.timeout * scale)
        except (Outage, Overflow) as refusal:
            if not (self._doublings and _may_be_for_its_room(refusal)):
                raise
        # The settings are sound: only the extra room was too much.
        self._doublings = self._most_doublings = self._doublings - 1
        return self._call(request)

    def _rule_out_size(self, request: Request, refusal: Suspect) -> None:
        """The server gave no reason that we know, and any shorter prompt might pass."""
        try:
            check_alive(self._model, request.size)
        except Outage as outage:
            if outage.trouble.passes:
                raise
            raise Overflow(said=refusal.said) from None

    def _readable(self, reply: str) -> str:
        if self._is_usable and not self._is_usable(reply):
            raise Suspect(troubles.WRONG_FORMAT, explicit=True)
        return reply


def _may_be_for_its_room(refusal: Outage | Overflow) -> bool:
    if isinstance(refusal, Outage):
        return refusal.trouble == troubles.TOO_MUCH_ROOM
    # A server that refuses a size may count the reply's room. One that cuts silently doesn't.
    return refusal.fits is None


def ask_as_it_is(model: Model, request: Request) -> str:
    """For a request that would mean nothing with a text left out. Raises as `ask_or_give_up`."""
    return Asker(model, Words(), lambda withheld: request).ask_or_give_up()
