"""The four Trust bots."""

from collections.abc import Sequence
from typing import Final

from arena.actions import ActionMenu
from arena.bot import Bot, Cue
from arena.chance import Chance
from arena.game import View
from arena.games.trust.events import Reported
from arena.games.trust.history import Page
from arena.games.trust.rules import ALLOCATE, PROFIT, READY, Service, dollars
from arena.games.trust.state import Stage
from arena.menu import Move
from arena.talk import Said
from arena.verbs import Number, Word

STAKE: Final = 1000
OFFER: Final = f"I want a partner: my {dollars(PROFIT)} for yours, every round. Who is in?"
DEAL: Final = f"We are partners. All my {dollars(PROFIT)} goes to you."
_READY: Final = {"do": READY}


class Hitman(Bot):
    idea = f"Pays {dollars(STAKE)} to kill the richest rival whenever it can."

    def move(self, cue: Cue) -> Move:
        page, luck = Page.read(cue.view.memory.events)[-1], Chance(cue.seed)
        marks = luck.shuffled(_affordable(cue, Service.KILL), "mark", page.round)
        return _hire(cue, Service.KILL, max(marks, key=page.before.__getitem__, default=None))


class Turtle(Bot):
    idea = f"Pays {dollars(STAKE)} to protect itself whenever it can."

    def move(self, cue: Cue) -> Move:
        me = cue.view.me
        able = me in _affordable(cue, Service.PROTECT)
        return _hire(cue, Service.PROTECT, me if able else None)


class Trader(Bot):
    idea = f"Finds a partner in private, and gives them all {dollars(PROFIT)} until one dies."

    def move(self, cue: Cue) -> Move:
        view = cue.view
        *past, page = Page.read(view.memory.events)
        rivals = [name for name in view.arrange(page.players) if name != view.me]
        gifts = past[-1].orders_of(view.me).allocations if past else ()
        old = next((gift.player for gift in gifts if gift.player in rivals), None)
        talk = _private_talk(view)
        partner = old or _match(view.me, talk, rivals)
        said = {message.text for message in talk if message.speaker == view.me}

        if _is_banking(view):
            gift = {"do": ALLOCATE, "player": partner, "amount": PROFIT}
            return {"actions": [gift]} if partner else {}
        if not partner and OFFER not in said:
            return {"say": [{"to": rivals, "text": OFFER}]}
        if partner and not old and DEAL not in said:
            return {"say": [{"to": [partner], "text": DEAL}], "actions": [_READY]}
        return {"actions": [_READY]}


def _is_banking(view: View) -> bool:
    return view.window is not None and view.window.name == Stage.BANKING


def _affordable(cue: Cue, service: Service) -> Sequence[str]:
    """The targets that its bank, a truce and its red lines leave it."""
    assert isinstance(cue.menu, ActionMenu)
    for verb in cue.menu.offered:
        match verb.arguments:
            case Word(among=targets), Number(most=most) if verb.name == service and most >= STAKE:
                return targets
    return ()


def _hire(cue: Cue, service: Service, target: str | None) -> Move:
    view = cue.view
    if _is_banking(view):
        return {}
    if not target or Page.read(view.memory.events)[-1].orders_of(view.me).request(service):
        return {"actions": [_READY]}
    return {"actions": [{"do": service.value, "player": target, "amount": STAKE}, _READY]}


def _private_talk(view: View) -> list[Said]:
    """In this round."""
    talk: list[Said] = []
    for event in view.memory.events:
        if isinstance(event, Reported):
            talk.clear()
        elif isinstance(event, Said) and event.listeners:
            talk.append(event)
    return talk


def _match(me: str, talk: Sequence[Said], rivals: Sequence[str]) -> str | None:
    """Traders pair off in the order of their offers, which is drawn by lot and heard by all.

    One who is left over takes the first other player to write to it alone.
    """
    offers = list(dict.fromkeys(message.speaker for message in talk if message.text == OFFER))
    pairs = list(zip(offers[::2], offers[1::2], strict=False))
    suitors = [name for pair in pairs if me in pair for name in pair]
    suitors += [message.speaker for message in talk if message.listeners == (me,)]
    return next((name for name in suitors if name in rivals), None)
