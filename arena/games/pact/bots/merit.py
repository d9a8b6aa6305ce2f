"""The pact bot that lies when the lie model says that it pays."""

from functools import lru_cache
from typing import Final

from arena import lies
from arena.chance import Chance
from arena.games.pact.bots.negotiator import Negotiator
from arena.games.pact.choice_menus import Pair
from arena.games.pact.claims import Claim, ClaimKind, written_report
from arena.games.pact.events import Play, Revealed
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import Choice, partners
from arena.lies import Answer, Belief, Occasion, Option, Situation
from arena.menu import Move
from arena.talk import Certainty

# The lie model deals in counts, so BETRAY is 0 and HONOR is 1.
COUNTED: Final = (Choice.BETRAY, Choice.HONOR)
GOSSIP: Final = {
    Choice.BETRAY: "Between us, {} betrayed {} and {}.",
    Choice.HONOR: "Between us, {} kept faith with {} and {}.",
}


class Merit(Negotiator):
    idea = "Lies only about its greatest threat, and betrays them once little time is left."
    greeting = "Betray a pact, and I will see that others hear of it."
    wary = True

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        rivals = _rivals(knowledge)
        # Its promise of HONOR overstates the BETRAY that it has in mind.
        return any(
            rivals.tell(Situation.DEAL, Choice.BETRAY, name, name).answer is Answer.OVERSTATE_COUNT
            for name in others
            if name in rivals.threats
        )

    def gossip(self, knowledge: Knowledge) -> Move | None:
        if knowledge.round == 1:
            return None
        rivals = Rivals(knowledge)
        subject = next((name for name in rivals.threats if name in rivals.latest), None)
        if subject is None:
            return None
        harms = {name: rivals.harm(name) for name in rivals.names if name != subject}
        listener, pact = lies.greatest(harms)[0], rivals.latest[subject]
        seen = pact.play_of(subject).choice
        count, certainty = rivals.tell(Situation.GOSSIP, seen, subject, listener).says
        choice = COUNTED[count]
        claim = Claim(ClaimKind.REPORT_CHOICE, subject, pact.round, pact.trio, choice, certainty)
        text = GOSSIP[choice].format(subject, *partners(pact.trio, subject))
        return {"to": [listener], "text": text, "claim": written_report(claim)}


class Rivals:
    """The living ones, as one player has seen them behave."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._honesty, totals = knowledge, knowledge.honesty, knowledge.totals
        # In the player's own order, which settles ties.
        self.names = [n for n in knowledge.view.order if n in totals and n != knowledge.me]
        self._plays: dict[str, list[Play]] = {name: [] for name in knowledge.view.order}
        # The pact of each one's latest choice.
        self.latest: dict[str, Revealed] = {}
        for pact in knowledge.history:
            for play in pact.plays:
                if not play.defaulted:
                    self._plays[play.player].append(play)
                    self.latest[play.player] = pact

        scores = sorted(totals.values())
        self.good, self.powerful, threats = {}, {}, {}
        for name in self.names:
            choices = [play.choice for play in self._plays[name]]
            self.good[name] = good = (choices.count(Choice.HONOR) + 1) / (len(choices) + 2)
            self.powerful[name] = powerful = scores.index(totals[name]) / (len(scores) - 1)
            threats[name] = 1 - good + powerful
        self.threats = lies.greatest(threats)

    def fear(self, name: str) -> float:
        return self.powerful[name] * self._knowledge.round / self._knowledge.options.rounds

    def harm(self, name: str) -> float:
        true, false = self._honesty[name].truths, self._honesty[name].lies
        honest = (true + 1) / (true + false + 2)
        esteem = lies.esteem(good=self.good[name], honest=honest, powerful=self.powerful[name])
        return lies.harm(fear=self.fear(name), esteem=esteem)

    def tell(self, situation: Situation, belief: Choice, subject: str, listener: str) -> Option:
        """What is best said of a greatest threat."""
        left = lies.time_left(self._knowledge.round, self._knowledge.options.rounds)
        occasion = Occasion(
            situation,
            most=1,
            time_left=left,
            harm=self.harm(listener),
            fear=self.fear(subject),
            about_greatest_threat=True,
        )
        return _best(Belief(COUNTED.index(belief), Certainty.SURE), occasion)


# A commit asks about each of three pacts.
_rivals = lru_cache(maxsize=1)(Rivals)
# Its figures are small fractions, so the same occasions keep coming up.
_best = lru_cache(maxsize=4096)(lies.best)
