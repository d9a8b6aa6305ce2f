"""What a bot believes about its rivals, worked out afresh from its cue."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Final

from arena import lies
from arena.bot import Cue
from arena.chance import Chance
from arena.games.auragons.hands import COLOURS, PLACE, Colour, defence_against
from arena.games.auragons.history import duels_in, history
from arena.games.auragons.knowledge import Clue, Hint, chances, clues, odds
from arena.games.auragons.rules import MOST_TRUST, OPENING_TRUST, POINTS, AuragonsOptions, Outcome
from arena.games.auragons.statements import Topic
from arena.talk import Certainty

# A player who is trusted less is ignored.
LEAST_TRUST: Final = 3
SURE_FROM: Final = 0.8
LIKELY_FROM: Final = 0.5


class Mind:
    def __init__(self, cue: Cue, *, listens: bool) -> None:
        self._view = view = cue.view
        self._listens = listens
        self.options = view.terms.own(AuragonsOptions)
        self.rounds = history(view.memory.events)
        self.me, self.current = view.me, self.rounds[-1]
        self.hand = self.current.openings[self.me].hand
        self.trust = self.current.trust_of(self.me)
        # Every tie goes to the first, so they come in an order drawn by lot.
        luck = Chance(cue.seed)
        self.rivals = luck.shuffled(self.trust, "rivals", self.current.round)
        self.colours = [
            Colour(name) for name in luck.shuffled(COLOURS, "colours", self.current.round)
        ]

    @property
    def friends(self) -> list[str]:
        return [name for name in self.rivals if self.trust[name] >= LEAST_TRUST]

    def topics(self, subjects: Iterable[str]) -> list[Topic]:
        return [Topic(subject, colour) for subject in subjects for colour in self.colours]

    def confidence(self, topic: Topic) -> float:
        return round(max(self._chances[topic.subject][PLACE[topic.colour]]), lies.DECIMALS)

    def belief(self, topic: Topic) -> lies.Belief:
        counts = self._chances[topic.subject][PLACE[topic.colour]]
        confidence = self.confidence(topic)
        likeliest = counts.index(max(counts))
        if confidence >= SURE_FROM:
            return lies.Belief(likeliest, Certainty.SURE)
        likely = confidence >= LIKELY_FROM
        return lies.Belief(likeliest, Certainty.LIKELY if likely else Certainty.GUESS)

    def expected_points(self, rival: str, attack: Colour) -> float:
        hand = self._estimates[rival]
        met = {outcome: hand[PLACE[defence_against(attack, outcome)]] for outcome in POINTS}
        points = sum(POINTS[outcome][0] * met[outcome] for outcome in Outcome) / sum(hand)
        return round(points, lies.DECIMALS)

    def setback(self, rival: str, attack: Colour) -> float:
        """What the attack should cost a rival who leads alone. Against any other, nothing."""
        if any(self._scores[rival] <= self._scores[n] for n in self._scores if n != rival):
            return 0
        hand, (_, wound) = self._estimates[rival], POINTS[Outcome.WON]
        beaten = hand[PLACE[defence_against(attack, Outcome.WON)]]
        return round(-wound * beaten / sum(hand), lies.DECIMALS)

    @cached_property
    def greatest_threats(self) -> list[str]:
        return lies.greatest({n: lies.threat(self._estimates[n], self.hand) for n in self.rivals})

    def fear(self, rival: str) -> float:
        return min(max(self._scores[rival] / self.options.goal, 0), 1)

    def harm(self, rival: str) -> float:
        outscored = sum(score < self._scores[rival] for score in self._scores.values())
        esteem = lies.esteem(
            good=1 / (1 + self._attacks_on_me[rival]),
            honest=self.trust[rival] / MOST_TRUST,
            powerful=outscored / len(self.rivals),
        )
        return lies.harm(fear=self.fear(rival), esteem=esteem)

    @cached_property
    def _scores(self) -> dict[str, int]:
        return {row.player: row.score for row in self._view.standings}

    @cached_property
    def _attacks_on_me(self) -> Counter[str]:
        return Counter(duel.attacker for duel in duels_in(self.rounds) if duel.defender == self.me)

    @cached_property
    def _chances(self) -> dict[str, list[list[float]]]:
        """By rival, colour and count."""
        by_rival = {name: odds(tuple(self._evidence(name))) for name in self.rivals}
        return {name: [chances(by_rival[name], c) for c in COLOURS] for name in self.rivals}

    @cached_property
    def _estimates(self) -> dict[str, list[float]]:
        return {
            name: [sum(n * chance for n, chance in enumerate(counts)) for counts in colours]
            for name, colours in self._chances.items()
        }

    def _evidence(self, rival: str) -> Iterator[Clue]:
        for played, hearsay in zip(self.rounds, self._hearsay, strict=True):
            yield from hearsay.get(rival, {}).values()
            yield from clues(played, self.me, rival)

    @cached_property
    def _hearsay(self) -> list[dict[str, dict[tuple[str, Colour], Hint]]]:
        """By round and subject. A speaker who repeats themselves counts once."""
        by_round = []
        for played in self.rounds:
            hints: dict[str, dict[tuple[str, Colour], Hint]] = {}
            for told in played.tellings if self._listens else ():
                said, trust = told.statement, self.trust.get(told.speaker, 0)
                if trust >= LEAST_TRUST:
                    hint = Hint(said.topic.colour, said.count, doubt(said.certainty, trust))
                    hints.setdefault(said.topic.subject, {})[told.speaker, hint.colour] = hint
            by_round.append(hints)
        return by_round


def doubt(certainty: Certainty, trust: int) -> float:
    """How much of its odds a statement leaves to a hand that it denies."""
    return math.pow(1 - lies.CONFIDENCE[certainty], trust / OPENING_TRUST)
