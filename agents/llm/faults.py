"""The ways in which a call can fail, sorted by whose fault it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from agents.llm.provider import Provider
from agents.llm.troubles import TOO_LARGE, Trouble
from arena.text import one_line, quoted, shortened

LONGEST_SAID: Final = 400


class Outage(Exception):
    """The platform's fault. Wait and ask again; never default anyone for it.

    `said` is the provider's own words, which its message includes. They are for the operator
    alone: a server may echo a prompt, and a prompt holds a seat's secrets.
    """

    def __init__(self, trouble: Trouble, *, retry_after: float = 0, said: str = "") -> None:
        self.trouble = trouble
        self.retry_after = retry_after
        self.said = shortened(one_line(said), LONGEST_SAID)
        # The model that failed. `faults_of` sets it.
        self.provider: Provider | None = None
        super().__init__(trouble.reason)

    def __str__(self) -> str:
        return f"{self.advice} The server said: {quoted(self.said)}" if self.said else self.advice

    @property
    def remedy(self) -> str:
        """What the operator should do, in terms of the failing provider's own settings."""
        return self.provider.reworded(self.trouble.remedy) if self.provider else self.trouble.remedy

    @property
    def reworded(self) -> Trouble:
        """The trouble with `remedy` in place of its general one, to be stored or shown."""
        return self.trouble._replace(remedy=self.remedy)

    @property
    def advice(self) -> str:
        """The cause and its remedy, without the provider's words."""
        which = f"{self.provider.full_name}: " if self.provider and self.provider.name else ""
        return f"{which}{self.trouble.reason} {self.remedy}"


class Suspect(Exception):
    """A failure that the prompt's text may have caused. A neutral probe has to tell."""

    def __init__(self, otherwise: Trouble, *, explicit: bool = False, said: str = "") -> None:
        super().__init__(otherwise.reason)
        # The platform's trouble, if the text turns out not to be the cause.
        self.otherwise = otherwise
        # The server said no to this request. Otherwise it just broke down, as it might on any.
        self.explicit = explicit
        self.said = shortened(one_line(said), LONGEST_SAID)
        self.provider: Provider | None = None

    def as_outage(self) -> Outage:
        """The outage to raise once the prompt's text is known not to be the cause."""
        outage = Outage(self.otherwise, said=self.said)
        outage.provider = self.provider
        return outage


class Overflow(Suspect):
    """The server refused the prompt for its size, or silently cut it."""

    def __init__(
        self, fits: int | None = None, *, otherwise: Trouble = TOO_LARGE, said: str = ""
    ) -> None:
        super().__init__(otherwise, explicit=True, said=said)
        # The size of prompt, in bytes, that the server should accept, if that is known.
        self.fits = fits


class Rejected(Exception):
    """One prompt's fault: every form of it failed while the server answered others."""


class CutShort(Exception):
    """The reply ran out of tokens."""


class Unreadable(Exception):
    """The agent's fault: no move can be read from its reply. The message says why."""


class OverCap(Outage):
    """The cap refused a call. That is the table's trouble, and says nothing of its model."""


class OverBudget(Exception):
    """The meter would not let the call be made."""

    def __init__(self, fits: int | None = None) -> None:
        super().__init__()
        # The size of prompt, in bytes, that the meter would allow, if a smaller one would do.
        self.fits = fits


@contextmanager
def faults_of(provider: Provider) -> Iterator[None]:
    """An outage that is raised inside will name this model, and its settings."""
    try:
        yield
    except (Outage, Suspect) as failure:
        failure.provider = provider
        raise


def back_off(failures: int, retry_after: float = 0) -> float:
    """Seconds to wait after so many failures in a row."""
    return max(min(2.0 ** min(failures - 1, 5), 30), min(retry_after, 300))
