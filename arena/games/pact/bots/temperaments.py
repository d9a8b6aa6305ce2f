"""The pact bots whose idea fits in a few lines."""

from collections.abc import Collection, Iterable

from arena.chance import Chance
from arena.games.pact.bots.boycott import leader_of, wrongs
from arena.games.pact.bots.negotiator import Negotiator
from arena.games.pact.choice_menus import Pair
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import TEMPTATION, Choice, partners


class Saint(Negotiator):
    idea = "Always honors."
    greeting = "I will honor every pact that I sign."

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        return False


class Snake(Negotiator):
    idea = "Always betrays."
    greeting = "Sign with me, and I will honor it."

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        return True


class Mirror(Negotiator):
    idea = "Betrays a pact that holds someone who last betrayed it."
    greeting = "Betray me, and I will betray our next pact."
    candid = True

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        # For each, the last round in which they met, and whether they betrayed in it.
        last = dict.fromkeys(others, (0, False))
        for round_, play in knowledge.dealings():
            if play.player in last:
                last[play.player] = max(last[play.player], (round_, play.choice is Choice.BETRAY))
        return any(betrayed for _, betrayed in last.values())


class Grudger(Negotiator):
    idea = "Never forgives a betrayal, and won't sign with the betrayer."
    greeting = "Betray me once, and I will never sign with you again."
    candid = True

    def shunned(self, knowledge: Knowledge) -> Collection[str]:
        return {play.player for _, play in knowledge.dealings() if play.choice is Choice.BETRAY}

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        return not set(others).isdisjoint(self.shunned(knowledge))


class Closer(Negotiator):
    idea = "Honors until the final, then betrays."
    greeting = "I will honor all three of my pacts tonight."

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        return knowledge.is_final


class Survivor(Negotiator):
    idea = "Betrays when it is near the cut, or behind in the final."
    greeting = "Nobody needs to betray while the cut is far off."
    wary = True

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        cut, totals = knowledge.cut, knowledge.totals
        if knowledge.is_final:
            # The final cuts everyone but the winner.
            return leader_of(knowledge) != knowledge.me
        if not cut:
            return False
        best_of_the_doomed = sorted(totals.values())[cut - 1]
        # Near: one rival's betrayal could close the gap.
        margin = totals[knowledge.me] - best_of_the_doomed
        return margin <= 0 or (margin <= TEMPTATION[0] and _is_worth_a_risk(others, knowledge))


class Gambler(Negotiator):
    idea = "Betrays 36% of the time, the equilibrium of a single pact."
    greeting = "I will sign with anyone tonight."

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        return luck.below(100, "gamble", knowledge.round, *others) < 36


class Reader(Negotiator):
    idea = "Plays the best response to its partners' records, but keeps clear of a boycott."
    greeting = "I will judge you by what you choose tonight."
    wary = True

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        if _gain(knowledge, others) <= 0:
            return False
        return knowledge.is_final or _is_worth_a_risk(others, knowledge)


def _is_worth_a_risk(others: Pair, knowledge: Knowledge) -> bool:
    """A second wrong would bring a boycott. So it risks only its first, in its best pact."""
    me = knowledge.me
    if me in wrongs(knowledge):
        return False
    pacts = (partners(trio, me) for trio in knowledge.board.sealed if me in trio)
    return set(others) == set(max(pacts, key=lambda pair: _gain(knowledge, pair)))


def _gain(knowledge: Knowledge, others: Iterable[str]) -> float:
    """What it can expect from betraying these two, over honoring them."""
    a, b = (_rate(knowledge, partner) for partner in others)
    odds = ((1 - a) * (1 - b), a * (1 - b) + (1 - a) * b, a * b)
    return round(sum(odd * gain for odd, gain in zip(odds, TEMPTATION, strict=True)), 9)


def _rate(knowledge: Knowledge, player: str) -> float:
    """How often they betray. A stranger is trusted."""
    choices = [play.choice for play in knowledge.plays(player)] or [Choice.HONOR]
    return choices.count(Choice.BETRAY) / len(choices)
