"""The platform's faults: what anyone may be told, and what the operator should do about it."""

from typing import Final, NamedTuple


class Trouble(NamedTuple):
    reason: str
    remedy: str
    # It may well clear with nobody doing anything.
    passes: bool = False


UNREACHABLE: Final = Trouble(
    "The model server can't be reached.",
    "Check that it is running, and that OPENAI_BASE_URL is its address.",
    passes=True,
)
SLOW: Final = Trouble(
    "The model server is too slow to answer.",
    "Raise NIGHTPACT_MODEL_TIMEOUT, or lower NIGHTPACT_MODEL_CONCURRENCY or"
    " NIGHTPACT_PROMPT_TOKENS.",
    passes=True,
)
BUSY: Final = Trouble(
    "The model server is limiting our calls.",
    "Wait, or lower NIGHTPACT_MODEL_CONCURRENCY or NIGHTPACT_PROMPT_TOKENS.",
    passes=True,
)
FAILING: Final = Trouble(
    "The model server is answering with errors.",
    "Check the provider's status, and that OPENAI_BASE_URL is complete: most end in /v1.",
    passes=True,
)
QUOTA: Final = Trouble(
    "The account with the model's provider is out of credit.", "Add credit to that account."
)
KEY: Final = Trouble(
    "The model server refuses our key.", "Set OPENAI_API_KEY to a key that it accepts."
)
NO_SUCH_MODEL: Final = Trouble(
    "The model server doesn't have this model.",
    "Check the model's name, and that OPENAI_BASE_URL is complete: most end in /v1.",
)
NO_SCHEMAS: Final = Trouble(
    "The model server doesn't accept our reply format.",
    "Set NIGHTPACT_REPLY_FORMAT=json_object for plain JSON mode.",
)
WRONG_FORMAT: Final = Trouble(
    "The model doesn't answer in the reply format.",
    "Use a model and server that keep to a JSON schema, or try the other NIGHTPACT_REPLY_FORMAT.",
)
NO_ROOM: Final = Trouble(
    "The model runs out of room before it answers.",
    "Raise NIGHTPACT_REPLY_TOKENS, or lower NIGHTPACT_REASONING.",
)
TOO_LARGE: Final = Trouble(
    "The model server can't hold even the shortest prompt.",
    "Give the server a context of at least 8,192 tokens.",
)
BAD_REQUEST: Final = Trouble(
    "The model server rejects every request.",
    "Check the model's name, NIGHTPACT_REPLY_TOKENS and NIGHTPACT_REASONING against the"
    " provider's documentation.",
)
