"""What the pact bots say, and on what occasion."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Final

from arena.game import View
from arena.games.pact.bots.boycott import is_accusation
from arena.games.pact.choice_menus import HuddleMenu, Pair
from arena.games.pact.claims import Claim, written_report
from arena.games.pact.events import Claimed, Offered, PromiseChanged
from arena.games.pact.rules import Choice, Trio, partners
from arena.menu import Move
from arena.talk import ALL, Said
from arena.text import listed

INVITATIONS: Final = (
    "{} and {}, I have signed for the three of us. Will you?",
    "{} and {}, shall we make a pact? My name is on it.",
    "There is room for you both with me, {} and {}.",
)
NO_PARTNERS: Final = "I have nobody to sign with tonight."
CALL: Final = "{} betrayed {} and me without cause. Refuse them tonight."
ASSENT: Final = "On the record, I refuse {} tonight."
DECLINE: Final = "I won't sign with {}. Offer me another partner."
WARNING: Final = "I have not forgotten. I will betray this one."
CHALLENGE: Final = "{} is ahead, and this is the last night. I will betray this one."
NOTICE: Final = "Be warned: I will betray this one."
RETORT: Final = "I won't give way to that. I will betray this one too."
ANSWERS: Final = {
    Choice.HONOR: "My word stands. I will honor our pact.",
    Choice.BETRAY: "My word stands. I will betray our pact.",
}


def invitation(trios: Sequence[Trio], me: str, lots: Mapping[str, int]) -> Move:
    if not trios:
        # With nothing to sign it must speak, or last call would pass it over.
        return {"to": ALL, "text": NO_PARTNERS}
    others = partners(trios[0], me)
    return {"to": others, "text": INVITATIONS[lots[others[0]] % len(INVITATIONS)].format(*others)}


def call_to_boycott(charge: Claim, me: str) -> Move:
    (third,) = set(charge.trio) - {charge.player, me}
    return {"to": ALL, "text": CALL.format(charge.player, third), "claim": written_report(charge)}


def assent(view: View, boycott: Collection[str]) -> Move | None:
    """To those who have just accused someone whom it now boycotts."""
    calls = [
        event
        for event in view.memory.tonight[-1]
        if type(event) is Claimed and event.speaker != view.me
        if is_accusation(event.claim) and event.claim.player in boycott
    ]
    if not calls:
        return None
    accused = listed(view.arrange({call.claim.player for call in calls}))
    return {"to": view.arrange({call.speaker for call in calls}), "text": ASSENT.format(accused)}


def decline(view: View, shunned: Collection[str]) -> Move | None:
    """To those who have just offered it a pact with someone whom it refuses."""
    askers, unwanted = set(), set()
    for event in view.memory.tonight[-1]:
        if type(event) is Offered and event.signer != view.me and event.signer not in shunned:
            for name in event.trio:
                if name in shunned:
                    askers.add(event.signer)
                    unwanted.add(name)
    if not askers:
        return None
    text = DECLINE.format(listed(view.arrange(unwanted), "or"))
    return {"to": view.arrange(askers), "text": text}


def warning(pair: Pair, front_runner: str | None, is_revenge: bool) -> Move:
    """With no reason of its own, it is under a red line."""
    text = CHALLENGE.format(front_runner) if front_runner else WARNING if is_revenge else NOTICE
    return {"to": pair, "text": text}


def answers(view: View, menu: HuddleMenu, but: Collection[Pair]) -> Iterator[Move]:
    """Its promise again, to each pact in which someone has just asked it, or changed theirs."""
    latest = view.memory.tonight[-1]
    changed = [set(e.trio) for e in latest if type(e) is PromiseChanged and e.player != view.me]
    askers = {
        said.speaker
        for said in latest
        if isinstance(said, Said) and view.me in said.listeners and "?" in said.text
    }
    for pair, promise in menu.standing:
        if pair not in but and (askers.intersection(pair) or {view.me, *pair} in changed):
            yield {"to": pair, "text": ANSWERS[promise]}
