"""Who lies, whether it comes out, and how duels and matches end."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from arena.events import Event
from arena.games.auragons.history import PlayedRound, duels_in, history
from arena.games.auragons.knowledge import is_lie
from arena.games.auragons.rules import ACCEPT, ANSWER, Outcome
from arena.games.auragons.statements import Telling
from arena.statistics import Assertion, Deceit, Gift, Habit, Question, Rate, Statistics
from arena.text import tallied

WINS: Final = Habit("attacks_won", "Attacks won", "of its attacks")
REPLIES: Final = Habit("replies", "Replies given", "of the asks and deals sent to it")
LIES: Final = Habit("lies", "Lies told", "of its statements")
CAUGHT_OUT: Final = Habit("caught", "Caught wrong", "of its statements")
HABITS: Final = (WINS, REPLIES, LIES, CAUGHT_OUT)

DUEL: Final = Question("How an attacker did", tuple(outcome.value for outcome in Outcome))
TRUE, MISTAKE, UNSEEN, CAUGHT = "true", "a mistake", "a lie that passed", "a lie that was caught"
STATEMENT: Final = Question("What a statement was", (TRUE, MISTAKE, UNSEEN, CAUGHT))
GOAL, LIMIT = "the goal", "the last round"
END: Final = Question("What ended the match", (GOAL, LIMIT))
QUESTIONS: Final = (DUEL, STATEMENT, END)


class _Judged(NamedTuple):
    round: int
    told: Telling
    is_true: bool
    is_lie: bool
    # A listener found it wrong.
    is_caught: bool

    @property
    def answer(self) -> str:
        """To the question STATEMENT."""
        if self.is_lie:
            return CAUGHT if self.is_caught else UNSEEN
        return TRUE if self.is_true else MISTAKE


def statistics(events: Sequence[Event]) -> Statistics:
    rounds = history(events)
    statements, duels = list(_judged(rounds)), duels_in(rounds)

    def conduct(name: str) -> dict[str, Rate]:
        attacks = [duel.outcome for duel in duels if duel.attacker == name]
        own = [one for one in statements if one.told.speaker == name]
        requests = sum(one.receiver == name for played in rounds for one in played.requests)
        verbs = [one.told.verb for one in own]
        return {
            WINS.name: Rate(attacks.count(Outcome.WON), len(attacks)),
            REPLIES.name: Rate(verbs.count(ANSWER) + verbs.count(ACCEPT), requests),
            LIES.name: Rate(sum(one.is_lie for one in own), len(own)),
            CAUGHT_OUT.name: Rate(sum(one.is_caught for one in own), len(own)),
        }

    verdicts = [(DUEL, duel.outcome.value) for duel in duels]
    verdicts += [(STATEMENT, one.answer) for one in statements]
    verdicts += [(END, GOAL if p.ended.goal_reached else LIMIT) for p in rounds if p.ended]
    return Statistics({name: conduct(name) for name in rounds[0].openings}, verdicts)


def deceits(events: Sequence[Event]) -> Iterator[Deceit]:
    """A lie paid if nobody caught it, and a listener went on to attack its subject in vain."""
    rounds = history(events)
    for lie in (one for one in _judged(rounds) if one.is_lie):
        told, duels = lie.told, rounds[lie.round - 1].duels
        misled = any(
            duel.attacker in told.listeners and duel.defender == told.statement.topic.subject
            for duel in duels
            if duel.outcome is not Outcome.WON
        )
        yield Deceit(told.speaker, told.listeners, misled and not lie.is_caught)


def assertions(events: Sequence[Event]) -> Iterator[Assertion]:
    for one in _judged(history(events)):
        told = one.told
        verdict = "lie" if one.is_lie else "true" if one.is_true else "mistaken"
        yield Assertion(
            one.round, told.speaker, told.listeners, told.verb, str(told.statement), verdict
        )


def gifts(events: Sequence[Event]) -> Iterator[Gift]:
    won = (duel for duel in duels_in(history(events)) if duel.outcome is Outcome.WON)
    return (Gift(duel.defender, duel.attacker, duel.points[duel.attacker]) for duel in won)


def dossier(events: Sequence[Event], player: str) -> list[str]:
    if not (attacks := [duel for duel in duels_in(history(events)) if duel.attacker == player]):
        return []
    won = sum(duel.outcome is Outcome.WON for duel in attacks)
    return [f"attacked {tallied(one.defender for one in attacks)}", f"won {won} of {len(attacks)}"]


def _judged(rounds: Sequence[PlayedRound]) -> Iterator[_Judged]:
    for played in rounds:
        for told in played.tellings:
            is_true = played.true_count(told.statement.topic) == told.statement.count
            lied = not is_true and is_lie(rounds[: played.round], told)
            yield _Judged(played.round, told, is_true, lied, bool(played.catchers(told)))
