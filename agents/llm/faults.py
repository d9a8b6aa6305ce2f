"""The ways in which a call can fail, sorted by whose fault it is."""

from agents.llm.troubles import TOO_LARGE, Trouble


class Outage(Exception):
    """The platform's fault. Wait and ask again; never default anyone for it."""

    def __init__(self, trouble: Trouble, *, retry_after: float = 0) -> None:
        super().__init__(f"{trouble.reason} {trouble.remedy}")
        self.trouble = trouble
        self.retry_after = retry_after


class Suspect(Exception):
    """A failure that the prompt's text may have caused. A neutral probe has to tell."""

    def __init__(self, otherwise: Trouble, *, explicit: bool = False) -> None:
        super().__init__(otherwise.reason)
        self.otherwise = otherwise
        # The server said no to this request. Otherwise it just broke down, as it might on any.
        self.explicit = explicit


class Overflow(Suspect):
    """The server refused the prompt for its size, or silently cut it."""

    def __init__(self, fits: int | None = None) -> None:
        super().__init__(TOO_LARGE, explicit=True)
        # The bytes that it should take, if that is known.
        self.fits = fits


class Rejected(Exception):
    """One prompt's fault: every form of it failed while the server answered others."""


class CutShort(Exception):
    """The reply ran out of tokens."""


class Unreadable(Exception):
    """The agent's fault: no move can be read from its reply. The message says why."""


class OverBudget(Exception):
    """The meter would not let the call be made."""

    def __init__(self, fits: int | None = None) -> None:
        super().__init__()
        # The bytes of a prompt that it would pay for, if a smaller one would do.
        self.fits = fits


def back_off(failures: int, retry_after: float = 0) -> float:
    """Seconds to wait after so many failures in a row."""
    return max(min(2.0 ** min(failures - 1, 5), 30), min(retry_after, 300))
