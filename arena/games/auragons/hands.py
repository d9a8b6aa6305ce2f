"""Colours, the hands that they make up, and what a duel does to one."""

from enum import StrEnum
from itertools import permutations
from typing import Final

from arena.games.auragons.rules import Outcome


class Colour(StrEnum):
    """Each beats the next, and the last beats the first."""

    RED = "red"
    GREEN = "green"
    BLUE = "blue"


# Red, green and blue.
Hand = tuple[int, int, int]

COLOURS: Final = tuple(Colour)
PLACE: Final = {colour: place for place, colour in enumerate(COLOURS)}
HAND_SIZE: Final = 6
HANDS: Final[tuple[Hand, ...]] = tuple(
    (red, green, HAND_SIZE - red - green)
    for red in range(HAND_SIZE + 1)
    for green in range(HAND_SIZE + 1 - red)
)
OPENING_HANDS: Final = tuple(hand for hand in HANDS if hand in permutations((3, 2, 1)))

# How many places on from the attacking colour the defending one is.
_STEPS: Final = {Outcome.DREW: 0, Outcome.WON: 1, Outcome.LOST: 2}


def defence_against(attack: Colour, outcome: Outcome) -> Colour:
    return COLOURS[(PLACE[attack] + _STEPS[outcome]) % len(COLOURS)]


def outcome_of(attack: Colour, defence: Colour) -> Outcome:
    return next(outcome for outcome in _STEPS if defence_against(attack, outcome) is defence)


def held(hand: Hand) -> list[Colour]:
    return [colour for colour in COLOURS if hand[PLACE[colour]]]


def auragons(hand: Hand) -> list[Colour]:
    return [colour for colour in COLOURS for _ in range(hand[PLACE[colour]])]


def turned(hand: Hand, attack: Colour, defence: Colour) -> Hand:
    counts = list(hand)
    counts[PLACE[attack]] -= 1
    counts[PLACE[defence]] += 1
    red, green, blue = counts
    return red, green, blue


def in_words(hand: Hand) -> str:
    red, green, blue = hand
    return f"{red} red, {green} green and {blue} blue"
