"""What can be counted in a finished match, for the lab's report and a coach's profile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Habit:
    """Something that a player does at a measurable rate, such as betraying."""

    # The name is stored, and heads a column of the CSV report.
    name: str
    label: str
    # What the share is of: "of its choices".
    basis: str


class Rate(NamedTuple):
    times: int
    chances: int


@dataclass(frozen=True, slots=True)
class Question:
    """What the report counts answers to, such as what decided a cut. A match may give several."""

    label: str
    # Every possible answer.
    answers: tuple[str, ...]


class Deceit(NamedTuple):
    """One lie, and whether the liar gained by it, as the game judges that."""

    liar: str
    listeners: tuple[str, ...]
    paid: bool


class Assertion(NamedTuple):
    """A promise or a report that the referee could check, and its verdict."""

    # In which it was made.
    round: int
    speaker: str
    # Empty if it was made in public.
    listeners: tuple[str, ...]
    kind: str
    text: str
    # "true", "lie", "mistaken", or "void" if it never came to the test.
    verdict: str


class Gift(NamedTuple):
    """Score that one player gained at another's cost, and that the loser could have planned."""

    giver: str
    taker: str
    amount: int


class Statistics(NamedTuple):
    # For every player, a rate for every one of the game's habits, by name.
    conduct: Mapping[str, Mapping[str, Rate]]
    verdicts: Sequence[tuple[Question, str]]
