"""What a night meant for one player, from what that player was told."""

from collections.abc import Iterator, Sequence

from arena.actions import Skipped
from arena.debrief import Finding, findings, refusals
from arena.events import Event
from arena.games.auragons.events import Verified
from arena.games.auragons.hands import HAND_SIZE, in_words
from arena.games.auragons.history import PlayedRound, history, scores
from arena.games.auragons.knowledge import is_lie
from arena.games.auragons.recap import lead, verdict
from arena.games.auragons.rules import ACCEPT, ANSWER, Outcome
from arena.history import among, last_night
from arena.text import counted, listed


def debrief(me: str, events: Sequence[Event], goal: int) -> list[Finding]:
    rounds = history(events)
    night = last_night(rounds)
    return findings(
        ("Where it stands", _standing(me, rounds, night, goal)),
        ("Its duels", [line for played in night for line in _duels(me, played)]),
        ("What it heard", _hearsay(me, night, rounds[-1])),
        ("What it told", _tellings(me, rounds, night)),
        ("Ignored", _snubs(me, night)),
        ("Refused", refusals(among(night, Skipped))),
    )


def _standing(
    me: str, rounds: Sequence[PlayedRound], night: Sequence[PlayedRound], goal: int
) -> Iterator[str]:
    score, change = scores(rounds)[me], scores(night)[me]
    scored = f"{me} scored {change} in this night"
    if ended := rounds[-1].ended:
        yield f"{scored}, and ends on {score}."
        yield verdict(ended)
    else:
        yield f"{scored}. It has {score}, of a goal of {goal}."
        yield lead(rounds)
        yield f"It now holds {in_words(rounds[-1].openings[me].hand)}."


def _duels(me: str, played: PlayedRound) -> Iterator[str]:
    if me not in played.clashes:
        yield f"Round {played.round}: it attacked nobody."
    for duel in played.duels:
        if me == duel.attacker:
            clash = played.clashes[me]
            yield (
                f"Round {played.round}: its {clash.attack.topic.colour} {duel.outcome} against"
                f" {clash.defence.topic}, which made up {clash.defence.count} of the {HAND_SIZE}."
            )
        elif me == duel.defender and duel.outcome is Outcome.WON:
            clash = played.clashes[duel.attacker]
            yield (
                f"Round {played.round}: {clash.attack.topic} beat its"
                f" {clash.defence.topic.colour}, of which it held {clash.defence.count}."
            )


def _hearsay(me: str, night: Sequence[PlayedRound], latest: PlayedRound) -> Iterator[str]:
    heard = sum(len(played.heard_by(me)) for played in night)
    if not heard:
        return
    checks = among(night, Verified)
    yield f"It heard {counted(heard, 'statement')}, and could check {len(checks) or 'none'}."
    for check in checks:
        if not check.is_right:
            said = f"{check.telling.speaker} said that {check.telling.statement}"
            yield f"Round {check.round}: {said}. It was {check.truth}."
    before, now = night[0].openings[me].trust, latest.trust_of(me)
    if moved := [one for one in before if now[one.rival] != one.trust]:
        changes = (f"in {one.rival} from {one.trust} to {now[one.rival]}" for one in moved)
        yield f"Its trust went {listed(changes)}."


def _tellings(
    me: str, rounds: Sequence[PlayedRound], night: Sequence[PlayedRound]
) -> Iterator[str]:
    own = [
        (played.round, told) for played in night for told in played.tellings if told.speaker == me
    ]
    lies = [(round_, told) for round_, told in own if is_lie(rounds[:round_], told)]
    if own:
        made = counted(len(own), "statement")
        yield f"It made {made}, and knew {len(lies) or 'none'} to be false."
    for round_, told in lies:
        yield f"Round {round_}: it lied to {told.hearers} that {told.statement}."


def _snubs(me: str, night: Sequence[PlayedRound]) -> Iterator[str]:
    for played in night:
        replies = {(told.speaker, told.verb) for told in played.heard_by(me)}
        for request in played.requests:
            verb, noun = (ACCEPT, "deal") if request.offered else (ANSWER, "ask")
            if request.sender == me and (request.receiver, verb) not in replies:
                yield f"Round {played.round}: {request.receiver} let its {noun} lapse."
