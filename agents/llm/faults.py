"""The ways in which a call can fail, sorted by whose fault it is."""

from enum import Enum


class Trouble(Enum):
    """The platform's faults: what anyone may be told, and what the operator should do."""

    UNREACHABLE = (
        "The model server can't be reached.",
        "Check that it is running, and that OPENAI_BASE_URL is its address.",
    )
    SLOW = (
        "The model server is too slow to answer.",
        "Raise NIGHTPACT_MODEL_TIMEOUT, or lower NIGHTPACT_MODEL_CONCURRENCY.",
    )
    BUSY = (
        "The model server is limiting our calls.",
        "Wait, or lower NIGHTPACT_MODEL_CONCURRENCY.",
    )
    FAILING = (
        "The model server is answering with errors.",
        "Check the provider's status, and that OPENAI_BASE_URL ends as it should, often in /v1.",
    )
    QUOTA = ("The account with the model's provider is out of credit.", "Add credit to it.")
    KEY = ("The model server refuses our key.", "Set OPENAI_API_KEY to a key that it accepts.")
    NO_SUCH_MODEL = (
        "The model server doesn't have this model.",
        "Check the model's name, and that OPENAI_BASE_URL ends as it should, often in /v1.",
    )
    NO_SCHEMAS = (
        "The model server doesn't accept our reply format.",
        "Set NIGHTPACT_REPLY_FORMAT=json_object for plain JSON mode.",
    )
    BAD_REQUEST = (
        "The model server rejects every request.",
        "Check the model's name, NIGHTPACT_REPLY_FORMAT, NIGHTPACT_REPLY_TOKENS and"
        " NIGHTPACT_REASONING against its documentation.",
    )
    NO_PROVIDER = (
        "No model server is configured.",
        "Set OPENAI_API_KEY or OPENAI_BASE_URL, then restart.",
    )

    def __init__(self, reason: str, remedy: str) -> None:
        self.reason = reason
        self.remedy = remedy

    @property
    def passes(self) -> bool:
        """Whether it may well clear with nobody doing anything."""
        return self in (Trouble.UNREACHABLE, Trouble.SLOW, Trouble.BUSY, Trouble.FAILING)


class Outage(Exception):
    """The platform's fault. Wait and ask again; never default anyone for it."""

    def __init__(self, trouble: Trouble, *, retry_after: float = 0) -> None:
        super().__init__(f"{trouble.reason} {trouble.remedy}")
        self.trouble = trouble
        self.retry_after = retry_after


class Suspect(Exception):
    """A failure that the prompt's text may have caused. A neutral probe has to tell."""

    def __init__(self, otherwise: Trouble, *, explicit: bool = False, load: bool = False) -> None:
        super().__init__(otherwise.name)
        self.otherwise = otherwise
        # The server said no to this request, so the same request needn't be sent again.
        self.explicit = explicit
        # An overloaded server fails in this way too, and may still manage a small probe.
        self.load = load


class Rejected(Exception):
    """One prompt's fault: every form of it failed while the server answered others."""


class CutShort(Exception):
    """The reply ran out of tokens."""


class Unreadable(Exception):
    """The agent's fault: no move can be read from its reply. The message says why."""


def back_off(failures: int, retry_after: float = 0) -> float:
    """Seconds to wait after so many failures in a row."""
    return max(min(2.0 ** min(failures - 1, 5), 30), min(retry_after, 300))
