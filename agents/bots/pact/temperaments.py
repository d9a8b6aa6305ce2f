"""The eight pact bots."""

from collections.abc import Collection
from fractions import Fraction
from typing import Final

from agents.bots.pact.negotiator import Negotiator
from arena.chance import Chance
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import PAYOFFS, Choice

# What betraying gains over honoring, against 0, 1 or 2 betraying partners.
TEMPTATION: Final = tuple(
    betray - honor
    for betray, honor in zip(PAYOFFS[Choice.BETRAY], PAYOFFS[Choice.HONOR], strict=True)
)


class Saint(Negotiator):
    idea = "Always honors."
    greetings = ("I honor every pact. Look at my record.", "Anyone is welcome to sign with me.")

    def betrays(self, others: list[str], knowledge: Knowledge, chance: Chance) -> bool:
        return False


class Snake(Negotiator):
    idea = "Always betrays."
    greetings = ("Tonight is a fresh start for us all.", "You can trust me. Who is in?")

    def betrays(self, others: list[str], knowledge: Knowledge, chance: Chance) -> bool:
        return True


class Mirror(Negotiator):
    idea = "Betrays a pact that holds someone who last betrayed it."
    greetings = ("I give back what I get.", "Treat me well and I will do the same.")
    candid = True

    def betrays(self, others: list[str], knowledge: Knowledge, chance: Chance) -> bool:
        for partner in others:
            dealings = _dealings(knowledge, partner)
            if dealings and Choice.BETRAY in dealings[max(dealings)]:
                return True
        return False


class Grudger(Negotiator):
    idea = "Never forgives a betrayal, and won't sign with the betrayer."
    greetings = ("Cross me once and we are done.", "I deal with those who have kept faith.")
    candid = True

    def shunned(self, knowledge: Knowledge) -> Collection[str]:
        return {
            play.player
            for pact in knowledge.history
            if knowledge.me in pact.trio
            for play in pact.plays
            if play.choice is Choice.BETRAY and play.player != knowledge.me
        }

    def betrays(self, others: list[str], knowledge: Knowledge, chance: Chance) -> bool:
        return any(partner in self.shunned(knowledge) for partner in others)


class Closer(Negotiator):
    idea = "Honors until the final, then betrays."
    greetings = ("Steady partners go far.", "I am here for the long game.")

    def betrays(self, others: list[str], knowledge: Knowledge, chance: Chance) -> bool:
        return knowledge.round == knowledge.options.rounds


class Survivor(Negotiator):
    idea = "Betrays when it is near the cut."
    greetings = ("I only want to see the morning.", "Let us all get through tonight.")

    def betrays(self, others: list[str], knowledge: Knowledge, chance: Chance) -> bool:
        cut = knowledge.cuts[knowledge.round - 1]
        if not cut:
            return False
        best_of_the_doomed = sorted(knowledge.totals.values())[cut - 1]
        # Near: one rival's betrayal could close the gap.
        return knowledge.totals[knowledge.me] - best_of_the_doomed <= TEMPTATION[0]


class Gambler(Negotiator):
    idea = "Betrays 36% of the time, the equilibrium of a single pact."
    greetings = ("I feel lucky tonight.", "Who will take a chance on me?")

    def betrays(self, others: list[str], knowledge: Knowledge, chance: Chance) -> bool:
        return chance.below(100, "gamble") < 36


class Reader(Negotiator):
    idea = "Plays the best response to its partners' records."
    greetings = ("I have read everyone's record.", "Your past choices speak for you.")

    def betrays(self, others: list[str], knowledge: Knowledge, chance: Chance) -> bool:
        p, q = (_betrayal_rate(knowledge, partner) for partner in others)
        odds = ((1 - p) * (1 - q), p * (1 - q) + (1 - p) * q, p * q)
        return sum(odd * gain for odd, gain in zip(odds, TEMPTATION, strict=True)) > 0


def _dealings(knowledge: Knowledge, partner: str) -> dict[int, list[Choice]]:
    """The partner's choices in the pacts we shared, by round."""
    rounds: dict[int, list[Choice]] = {}
    for pact in knowledge.history:
        if knowledge.me in pact.trio and partner in pact.trio:
            choice = pact.plays[pact.trio.index(partner)].choice
            rounds.setdefault(pact.round, []).append(choice)
    return rounds


def _betrayal_rate(knowledge: Knowledge, player: str) -> Fraction:
    plays = knowledge.plays[player]
    return Fraction(sum(play.choice is Choice.BETRAY for play in plays), len(plays) or 1)
