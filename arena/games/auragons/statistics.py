"""Who lies, whether it comes out, and how duels and matches end."""

from collections.abc import Iterator, Sequence
from typing import Final

from arena.events import Event
from arena.games.auragons.events import Fought
from arena.games.auragons.hands import PLACE
from arena.games.auragons.history import Page, history
from arena.games.auragons.knowledge import is_lie
from arena.games.auragons.rules import ACCEPT, ANSWER, Outcome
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


def statistics(events: Sequence[Event]) -> Statistics:
    pages = history(events)
    statements = list(_statements(pages))
    duels = [duel for page in pages for duel in page.duels]

    def conduct(name: str) -> dict[str, Rate]:
        attacks = [duel.outcome for duel in duels if duel.attacker == name]
        own = [(mark, caught) for speaker, mark, caught in statements if speaker == name]
        requests = sum(one.receiver == name for page in pages for one in page.requests)
        verbs = [told.verb for page in pages for told in page.tellings if told.speaker == name]
        return {
            WINS.name: Rate(attacks.count(Outcome.WON), len(attacks)),
            REPLIES.name: Rate(verbs.count(ANSWER) + verbs.count(ACCEPT), requests),
            LIES.name: Rate(sum(mark in (UNSEEN, CAUGHT) for mark, _ in own), len(own)),
            CAUGHT_OUT.name: Rate(sum(caught for _, caught in own), len(own)),
        }

    verdicts = [(DUEL, duel.outcome.value) for duel in duels]
    verdicts += [(STATEMENT, mark) for _, mark, _ in statements]
    verdicts += [(END, GOAL if p.ended.goal_reached else LIMIT) for p in pages if p.ended]
    return Statistics({name: conduct(name) for name in pages[0].openings}, verdicts)


def deceits(events: Sequence[Event]) -> Iterator[Deceit]:
    """A lie paid if nobody caught it, and a listener went on to attack its subject in vain."""
    pages = history(events)
    for page in pages:
        failed = {(d.attacker, d.defender) for d in page.duels if d.outcome is not Outcome.WON}
        for told in page.tellings:
            if is_lie(pages[: page.round], told):
                subject = told.statement.topic.subject
                misled = any((listener, subject) in failed for listener in told.listeners)
                yield Deceit(told.speaker, told.listeners, misled and not page.catchers(told))


def assertions(events: Sequence[Event]) -> Iterator[Assertion]:
    pages = history(events)
    tellings = ((page.round, told) for page in pages for told in page.tellings)
    for (round_, told), (_, mark, _) in zip(tellings, _statements(pages), strict=True):
        verdict = {TRUE: "true", MISTAKE: "mistaken"}.get(mark, "lie")
        yield Assertion(
            round_, told.speaker, told.listeners, told.verb, str(told.statement), verdict
        )


def gifts(events: Sequence[Event]) -> Iterator[Gift]:
    duels = (duel for one in events if isinstance(one, Fought) for duel in one.duels)
    won = (duel for duel in duels if duel.outcome is Outcome.WON)
    return (Gift(duel.defender, duel.attacker, duel.points[duel.attacker]) for duel in won)


def dossier(events: Sequence[Event], player: str) -> list[str]:
    duels = (duel for one in events if isinstance(one, Fought) for duel in one.duels)
    if not (attacks := [duel for duel in duels if duel.attacker == player]):
        return []
    won = sum(duel.outcome is Outcome.WON for duel in attacks)
    return [f"attacked {tallied(one.defender for one in attacks)}", f"won {won} of {len(attacks)}"]


def _statements(pages: Sequence[Page]) -> Iterator[tuple[str, str, bool]]:
    """Each one's speaker, what it was, and whether a listener found it wrong."""
    for page in pages:
        for told in page.tellings:
            topic = told.statement.topic
            if page.openings[topic.subject].hand[PLACE[topic.colour]] == told.statement.count:
                yield told.speaker, TRUE, False
                continue
            caught = bool(page.catchers(told))
            lie = CAUGHT if caught else UNSEEN
            yield told.speaker, lie if is_lie(pages[: page.round], told) else MISTAKE, caught
