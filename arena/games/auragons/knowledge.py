"""What a player can work out about a rival's hand: odds for each of the 28 that there are."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from arena.games.auragons.hands import (
    COLOURS,
    HAND_SIZE,
    HANDS,
    OPENING_HANDS,
    PLACE,
    Colour,
    defence_against,
    held,
    outcome_of,
    turned,
)
from arena.games.auragons.history import PlayedRound
from arena.games.auragons.rules import POINTS, Outcome
from arena.games.auragons.statements import Sighting, Telling, Topic

# In the order of HANDS. They needn't add up to 1.
Odds = tuple[float, ...]


class Hint(NamedTuple):
    colour: Colour
    number: int
    # What it multiplies the odds of any other count by: 0 for a sighting.
    doubt: float


class Attack(NamedTuple):
    """The rival attacked. Only the defender knows with what."""

    outcome: Outcome
    attack: Colour | None


Clue = Hint | Attack

_OPENING: Final = tuple(float(hand in OPENING_HANDS) for hand in HANDS)
# For each attack: from which hand, to which, and how likely. Any colour held is as likely a choice.
_CHANGES: Final = {
    Attack(outcome, attack): [
        (
            number,
            HANDS.index(turned(hand, colour, defence_against(colour, outcome))),
            1 if attack else 1 / len(held(hand)),
        )
        for number, hand in enumerate(HANDS)
        for colour in held(hand)
        if attack in (colour, None)
    ]
    for outcome in Outcome
    for attack in (*COLOURS, None)
}


def sightings(played: PlayedRound, player: str) -> list[Sighting]:
    """The dream first."""
    seen = [played.openings[player].dream] if player in played.openings else []
    for clash in played.clashes.values():
        if player in clash.audience:
            seen.append(clash.defence if clash.attack.topic.subject == player else clash.attack)
    return seen


def clues(played: PlayedRound, player: str, rival: str) -> Iterator[Clue]:
    """All that one round showed the player of the rival, up to the next one's opening."""
    for seen in sightings(played, player):
        if seen.topic.subject == rival:
            yield Hint(seen.topic.colour, seen.count, 0)
    for duel in played.duels:
        if duel.attacker == rival:
            attack = played.clashes[rival].attack.topic.colour if duel.defender == player else None
            yield Attack(duel.outcome, attack)


@lru_cache(maxsize=512)
def odds(evidence: tuple[Clue, ...]) -> Odds:
    """Evidence grows at its end, so the cache spares nearly all of the work."""
    if not evidence:
        return _OPENING
    before, clue = odds(evidence[:-1]), evidence[-1]
    if isinstance(clue, Hint):
        colour, count, doubt = clue
        place = PLACE[colour]
        pairs = zip(HANDS, before, strict=True)
        return tuple([odd if hand[place] == count else odd * doubt for hand, odd in pairs])
    after = [0.0] * len(HANDS)
    for old, new, share in _CHANGES[clue]:
        after[new] += before[old] * share
    return tuple(after)


def chances(of_hands: Odds, colour: Colour) -> list[float]:
    """The probability of each count, from 0 up."""
    counts, place, total = [0.0] * (HAND_SIZE + 1), PLACE[colour], sum(of_hands)
    for hand, odd in zip(HANDS, of_hands, strict=True):
        counts[hand[place]] += odd
    return [odd / total for odd in counts]


def seen_odds(rounds: Sequence[PlayedRound], player: str, rival: str) -> Odds:
    """As the player could work them out before the last round's duels, believing nobody."""
    *past, played = rounds
    before_duels = PlayedRound(played.opening, played.openings.values())
    return odds(tuple(clue for one in (*past, before_duels) for clue in clues(one, player, rival)))


def possible_counts(rounds: Sequence[PlayedRound], player: str, topic: Topic) -> list[int]:
    of_hands = seen_odds(rounds, player, topic.subject)
    return [n for n, chance in enumerate(chances(of_hands, topic.colour)) if chance]


def expected_points(of_hands: Odds, attack: Colour) -> float:
    """The attacker's, on average."""
    points = sum(
        odd * hand[PLACE[defence]] * POINTS[outcome_of(attack, defence)][0]
        for hand, odd in zip(HANDS, of_hands, strict=True)
        for defence in COLOURS
    )
    return points / (HAND_SIZE * sum(of_hands))


def checked(played: PlayedRound, player: str) -> dict[Telling, bool]:
    """Whether each statement that the player checked in a round was right.

    It is worked out again, because an agent's memory of the checks themselves fades.
    """
    seen = {one.topic: one.count for one in sightings(played, player)} if played.is_over else {}
    return {
        told: seen[told.statement.topic] == told.statement.count
        for told in played.heard_by(player)
        if told.statement.topic in seen
    }


def is_lie(rounds: Sequence[PlayedRound], told: Telling) -> bool:
    """The speaker had seen enough to know better. It was told in the last of these rounds."""
    return told.statement.count not in possible_counts(rounds, told.speaker, told.statement.topic)
