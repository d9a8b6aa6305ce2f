"""What a night meant for one player, from what that player was told."""

from collections.abc import Iterator, Sequence

from arena.debrief import Finding, findings, refusals
from arena.events import Event
from arena.games.auragons.hands import HAND_SIZE, PLACE, in_words
from arena.games.auragons.history import Page, history, scores
from arena.games.auragons.knowledge import is_lie
from arena.games.auragons.recap import lead, verdict
from arena.games.auragons.rules import ACCEPT, ANSWER, Outcome
from arena.history import last_night
from arena.text import counted, listed


def debrief(me: str, events: Sequence[Event], goal: int) -> list[Finding]:
    pages = history(events)
    night = last_night(pages)
    return findings(
        ("Where it stands", _standing(me, pages, night, goal)),
        ("Its duels", [line for page in night for line in _duels(me, page)]),
        ("What it heard", _hearsay(me, night, pages[-1])),
        ("What it told", _tellings(me, pages, night)),
        ("Ignored", _snubs(me, night)),
        ("Refused", refusals(one for page in night for one in page.refusals)),
    )


def _standing(me: str, pages: Sequence[Page], night: Sequence[Page], goal: int) -> Iterator[str]:
    score, change = scores(pages)[me], scores(night)[me]
    scored = f"{me} scored {change} in this night"
    if ended := pages[-1].ended:
        yield f"{scored}, and ends on {score}."
        yield verdict(ended)
    else:
        yield f"{scored}. It has {score}, of a goal of {goal}."
        yield lead(pages)
        yield f"It now holds {in_words(pages[-1].openings[me].hand)}."


def _duels(me: str, page: Page) -> Iterator[str]:
    if me not in page.clashes:
        yield f"Round {page.round}: it attacked nobody."
    for duel in page.duels:
        if me == duel.attacker:
            clash = page.clashes[me]
            yield (
                f"Round {page.round}: its {clash.attack.topic.colour} {duel.outcome} against"
                f" {clash.defence.topic}, which made up {clash.defence.count} of the {HAND_SIZE}."
            )
        elif me == duel.defender and duel.outcome is Outcome.WON:
            clash = page.clashes[duel.attacker]
            weak = clash.defence.topic.colour
            yield (
                f"Round {page.round}: {clash.attack.topic} beat its {weak}, of which it held"
                f" {page.openings[me].hand[PLACE[weak]]}."
            )


def _hearsay(me: str, night: Sequence[Page], latest: Page) -> Iterator[str]:
    heard = sum(len(page.heard_by(me)) for page in night)
    if not heard:
        return
    checks = [check for page in night for check in page.checks]
    yield f"It heard {counted(heard, 'statement')}, and could check {len(checks) or 'none'}."
    for check in checks:
        if not check.is_right:
            said = f"{check.telling.speaker} said that {check.telling.statement}"
            yield f"Round {check.round}: {said}. It was {check.truth}."
    before, now = night[0].openings[me].trust, latest.trust_of(me)
    if moved := [one for one in before if now[one.rival] != one.trust]:
        changes = (f"in {one.rival} from {one.trust} to {now[one.rival]}" for one in moved)
        yield f"Its trust went {listed(changes)}."


def _tellings(me: str, pages: Sequence[Page], night: Sequence[Page]) -> Iterator[str]:
    own = [(page.round, told) for page in night for told in page.tellings if told.speaker == me]
    lies = [(round_, told) for round_, told in own if is_lie(pages[:round_], told)]
    if own:
        made = counted(len(own), "statement")
        yield f"It made {made}, and knew {len(lies) or 'none'} to be false."
    for round_, told in lies:
        yield f"Round {round_}: it lied to {told.hearers} that {told.statement}."


def _snubs(me: str, night: Sequence[Page]) -> Iterator[str]:
    for page in night:
        replies = {(told.speaker, told.verb) for told in page.heard_by(me)}
        for request in page.requests:
            verb, noun = (ACCEPT, "deal") if request.offered else (ANSWER, "ask")
            if request.sender == me and (request.receiver, verb) not in replies:
                yield f"Round {page.round}: {request.receiver} let its {noun} lapse."
