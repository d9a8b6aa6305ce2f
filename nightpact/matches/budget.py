"""Keeping a run within its cap, and metering each seat's model calls. In microdollars."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Condition

from agents.llm.meter import Reading
from agents.llm.provider import Provider
from agents.llm.request import Request


class CapReached(Exception):
    """It ends the run. OverBudget would only cost an agent its retry, and so change the match."""


class Budget:
    """A run's cap and what it has spent. All its matches and calls share it, from any thread."""

    def __init__(
        self,
        cap: int,
        *,
        expected: int,
        matches: int = 0,
        spent: int = 0,
        unrecorded: int = 0,
        note: Callable[[int], None] = lambda spent: None,
    ) -> None:
        """`expected` is for one match. `matches` have been played already, and cost `spent`.

        `unrecorded` is what earlier runs spent on test calls and unfinished matches. Before and
        after each call, `note` is given the most that the run may have spent so far.
        """
        self.cap = cap
        self.spent = spent + unrecorded
        self.unrecorded = unrecorded
        self._note = note
        # The part of `spent` that went on this run's test calls.
        self.on_tests = 0
        # What this run has spent, by each model's name.
        self.by_model: Counter[str] = Counter()
        self._expected = expected
        self._set_aside = 0
        self._begun = self._finished = matches
        self._cost_of_finished = spent
        self._changed = Condition()
        self._closed = False

    @contextmanager
    def testing(self) -> Iterator[None]:
        """Wraps the test calls. Raises CapReached at once if no match could follow them."""
        with self._changed:
            self._refuse_unless(self._has_room_for_a_match() or self._is_first_try())
        before = self.spent
        try:
            yield
        finally:
            self.on_tests += self.spent - before

    def begin(self, number: int) -> None:
        """Wait until this match is next in order, and there should be enough left to finish it.

        Otherwise the cap would stop many matches half-way, all paid for and none recorded.
        """
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._may_go_on(number))
            # Until a match has finished, its cost is only a guess, and no reason not to try one.
            self._refuse_unless(self._has_room_for_a_match() or self._is_first_try())
            self._begun += 1
            self._changed.notify_all()

    def finish(self, cost: int) -> None:
        with self._changed:
            self._finished += 1
            self._cost_of_finished += cost
            self._changed.notify_all()

    def set_aside(self, most: int) -> None:
        """Reserve a call's highest cost. If it won't fit, wait for other calls to settle first."""

        def fits() -> bool:
            return self.spent + self._set_aside + most <= self.cap

        with self._changed:
            self._changed.wait_for(lambda: self._closed or fits() or not self._set_aside)
            self._refuse_unless(fits())
            self._note(self.spent + self._set_aside + most)
            self._set_aside += most

    def settle(self, most: int, cost: int, model: str) -> None:
        with self._changed:
            self._set_aside -= most
            self.spent += cost
            self.by_model[model] += cost
            self._changed.notify_all()
            self._note(self.spent + self._set_aside)

    def close(self) -> None:
        """No further match or call begins."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _may_go_on(self, number: int) -> bool:
        is_alone = self._begun == self._finished
        return number == self._begun + 1 and (is_alone or self._has_room_for_a_match())

    def _is_first_try(self) -> bool:
        """No match has finished, and earlier attempts have used at most half of the cap."""
        return not self._finished and 2 * self.unrecorded <= self.cap

    def _has_room_for_a_match(self) -> bool:
        usual = self._cost_of_finished // self._finished if self._finished else self._expected
        # Allow twice the usual cost for each match under way, in case they all cost more.
        unfinished = 2 * (self._begun - self._finished) + 1
        return (
            self.unrecorded + self.on_tests + self._cost_of_finished + unfinished * usual
            <= self.cap
        )

    def _refuse_unless(self, allowed: bool) -> None:
        if self._closed or not allowed:
            self.close()
            raise CapReached


class SeatMeter:
    """What one seat's calls have used and cost in one match."""

    def __init__(self, provider: Provider, budget: Budget | None) -> None:
        self.readings: list[Reading] = []
        self.microdollars = 0
        self.provider = provider
        self._price = provider.price
        self._budget = budget

    @contextmanager
    def measure(self, request: Request) -> Iterator[Reading]:
        reading, most = Reading(request), self._price.most_for(request)
        if self._budget:
            self._budget.set_aside(most)
        try:
            yield reading
        finally:
            cost = self._price.of_reading(reading)
            self.readings.append(reading)
            self.microdollars += cost
            if self._budget:
                self._budget.settle(most, cost, self.provider.full_name)


def spent_by_model(meters: Iterable[SeatMeter]) -> Counter[str]:
    spent = Counter[str]()
    for meter in meters:
        spent[meter.provider.full_name] += meter.microdollars
    return spent
