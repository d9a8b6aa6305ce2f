"""When a lie is worth telling, and which. docs/games/auragons.md explains the model."""

from collections.abc import Mapping, Sequence
from enum import Enum, StrEnum
from typing import Final, NamedTuple

from arena.talk import Certainty

CONFIDENCE: Final = {Certainty.GUESS: 0.3, Certainty.LIKELY: 0.6, Certainty.SURE: 0.9}
# How far a lie moves a count.
STRETCH: Final = 2
# Figures are compared at so many decimals, so that rounding errors break no tie.
DECIMALS: Final = 6


class Situation(Enum):
    """Where something is said. The value is the chance that a lie told there comes out."""

    ASKED = 0.5
    DEAL = 0.6
    GOSSIP = 0.3
    NEWS = 0.8


class Answer(StrEnum):
    """What a speaker can do. Of two answers with the same merit, the earlier here is chosen."""

    TRUTH = "truth"
    UNDERSTATE_CERTAINTY = "understate certainty"
    OVERSTATE_CERTAINTY = "overstate certainty"
    UNDERSTATE_COUNT = "understate count"
    OVERSTATE_COUNT = "overstate count"


class Belief(NamedTuple):
    number: int
    certainty: Certainty


class Occasion(NamedTuple):
    situation: Situation
    # The largest count that there can be.
    most: int
    time_left: float
    # The speaker's wish to hurt the listener; with several, the highest.
    harm: float
    # How near the subject seems to winning, from 0 to 1.
    fear: float
    # A speaker lies only about their greatest threat.
    about_greatest_threat: bool


class Option(NamedTuple):
    answer: Answer
    says: Belief
    merit: float


def threat(theirs: Sequence[float], mine: Sequence[float]) -> float:
    """Hands are (red, green, blue). Each colour beats the next, and the last beats the first."""
    return theirs[0] * mine[1] + theirs[1] * mine[2] + theirs[2] * mine[0]


def greatest(threats: Mapping[str, float]) -> list[str]:
    """The rivals who are the greatest threat. Several may tie."""
    top = round(max(threats.values()), DECIMALS)
    return [name for name in threats if round(threats[name], DECIMALS) == top]


def esteem(*, good: float, honest: float, powerful: float) -> float:
    """How well the speaker thinks of a rival. Each argument is from 0 to 1."""
    return good + honest + powerful


def harm(*, fear: float, esteem: float) -> float:
    return (fear + 1 - esteem / 3) / 2


def time_left(round_: int, rounds: int) -> float:
    """From 1 in the first round to 0 in the last."""
    return (rounds - round_) / (rounds - 1) if rounds > 1 else 0


def options(belief: Belief, occasion: Occasion) -> list[Option]:
    """The truth, and each lie that is allowed and would differ from it."""
    count, certainty = belief
    situation, most, left, harm, fear, may_lie = occasion
    sure, exposure = CONFIDENCE[certainty], situation.value
    truth = Option(Answer.TRUTH, belief, round(sure * fear / 2 + 0.1 * left, DECIMALS))
    if not may_lie:
        return [truth]

    levels = list(Certainty)
    level = levels.index(certainty)
    doubting = Belief(count, levels[max(level - 1, 0)])
    bluffing = Belief(count, levels[min(level + 1, len(levels) - 1)])
    fewer = Belief(max(count - STRETCH, 0), certainty)
    more = Belief(min(count + STRETCH, most), certainty)
    # A lie does most when it makes a low count look high, or a high one low.
    down, up = (0.5, 1) if 3 * count < most else (1, 0.5)
    # Each with its benefit, and its risk of being caught.
    lies = (
        (Answer.UNDERSTATE_CERTAINTY, doubting, harm * sure / 3, 0),
        (Answer.OVERSTATE_CERTAINTY, bluffing, harm * (1 - sure), exposure * (1 - sure)),
        (Answer.UNDERSTATE_COUNT, fewer, harm * sure * down, exposure * sure),
        (Answer.OVERSTATE_COUNT, more, harm * sure * up, exposure * sure),
    )
    return [
        truth,
        *(
            Option(answer, says, round(benefit - risk * left, DECIMALS))
            for answer, says, benefit, risk in lies
            if says != belief
        ),
    ]


def best(belief: Belief, occasion: Occasion) -> Option:
    return max(options(belief, occasion), key=lambda option: option.merit)
