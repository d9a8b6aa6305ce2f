"""The pact bots whose idea fits in a few lines."""

from collections.abc import Collection
from typing import ClassVar, Final

from arena.chance import Chance
from arena.games.pact.bots.negotiator import Negotiator
from arena.games.pact.choice_menus import Pair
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

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        return False


class Snake(Negotiator):
    idea = "Always betrays."
    greetings = ("Tonight is a fresh start for us all.", "You can trust me. Who is in?")

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        return True


class Mirror(Negotiator):
    idea = "Betrays a pact that holds someone who last betrayed it."
    greetings = ("I give back what I get.", "Treat me well and I will do the same.")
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
    greetings = ("Cross me once and we are done.", "I deal with those who have kept faith.")
    candid = True

    def shunned(self, knowledge: Knowledge) -> Collection[str]:
        return {play.player for _, play in knowledge.dealings() if play.choice is Choice.BETRAY}

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        return not set(others).isdisjoint(self.shunned(knowledge))


class Closer(Negotiator):
    idea = "Honors until the final, then betrays."
    greetings = ("Steady partners go far.", "I am here for the long game.")

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        return knowledge.round == knowledge.options.rounds


class Survivor(Negotiator):
    idea = "Betrays when it is near the cut."
    greetings = ("I only want to see the morning.", "Let us all get through tonight.")

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        cut, totals = knowledge.cut, knowledge.totals
        if not cut:
            return False
        best_of_the_doomed = sorted(totals.values())[cut - 1]
        # Near: one rival's betrayal could close the gap.
        return totals[knowledge.me] - best_of_the_doomed <= TEMPTATION[0]


class Gambler(Negotiator):
    idea = "Betrays 36% of the time, the equilibrium of a single pact."
    greetings = ("I feel lucky tonight.", "Who will take a chance on me?")

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        return luck.below(100, "gamble", knowledge.round, *others) < 36


class Reader(Negotiator):
    idea = "Plays the best response to its partners' records."
    greetings: ClassVar[tuple[str, ...]] = (
        "I have read everyone's record.",
        "Your past choices speak for you.",
    )

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        (a, not_a), (b, not_b) = (_record(knowledge, partner) for partner in others)
        odds = (not_a * not_b, a * not_b + not_a * b, a * b)
        return sum(odd * gain for odd, gain in zip(odds, TEMPTATION, strict=True)) > 0


def _record(knowledge: Knowledge, player: str) -> tuple[int, int]:
    """The odds for and against their betraying. A stranger is trusted."""
    choices = [play.choice for play in knowledge.plays(player)] or [Choice.HONOR]
    return choices.count(Choice.BETRAY), choices.count(Choice.HONOR)
