"""Who trades with whom. Only a message's address is read, unless it is in the bots' own words."""

from collections.abc import Sequence
from typing import Final

from arena.games.trust.bots.outlook import Outlook
from arena.games.trust.history import PlayedRound
from arena.games.trust.rules import PROFIT, dollars
from arena.talk import Said

OFFER: Final = f"I want a partner: my {dollars(PROFIT)} for yours, every round. Who is in?"
DEAL: Final = f"All my {dollars(PROFIT)} goes to you, for as long as yours comes to me."
NO_DEAL: Final = "No deal: I take one partner, and never a cheat or a killer."


def _paid_in_full(played: PlayedRound, me: str) -> str | None:
    gifts = played.orders_of(me).allocations
    return next((gift.player for gift in gifts if gift.amount == PROFIT), None)


def cheat_in(played: PlayedRound, me: str) -> str | None:
    """The partner of a past round, if the receipts prove that they didn't pay in full."""
    partner = _paid_in_full(played, me)
    return partner if partner and played.received(me) < PROFIT else None


def cheats(outlook: Outlook) -> set[str]:
    return {name for played in outlook.past if (name := cheat_in(played, outlook.me))}


def old_partner(outlook: Outlook) -> str | None:
    if not outlook.past or cheat_in(outlook.past[-1], outlook.me):
        return None
    partner = _paid_in_full(outlook.past[-1], outlook.me)
    return partner if partner in outlook.rivals else None


def private_talk(outlook: Outlook) -> list[Said]:
    """In this round."""
    return [one for one in outlook.current.events if isinstance(one, Said) and one.listeners]


def new_partner(outlook: Outlook, talk: Sequence[Said]) -> str | None:
    """Those who make the offer pair off in its order, which is drawn by lot and heard by all.

    Any other bot keeps to the rival it has written to, or takes the first to write to it alone.
    """
    me = outlook.me
    offers = list(dict.fromkeys(said.speaker for said in talk if said.text == OFFER))
    pairs = zip(offers[::2], offers[1::2], strict=False)
    suitors = [said.listeners[0] for said in talk if (said.speaker, said.text) == (me, DEAL)]
    suitors += [name for pair in pairs if me in pair for name in pair]
    suitors += [said.speaker for said in talk if said.listeners == (me,)]
    if not suitors:
        return None
    honest = set(outlook.rivals) - cheats(outlook) - outlook.killers - _parted(me, talk)
    return next((name for name in suitors if name in honest), None)


def unanswered(outlook: Outlook, talk: Sequence[Said], partner: str | None) -> list[str]:
    """Those who have written to it alone in this round, whom it won't take and hasn't told so."""
    writers = {said.speaker for said in talk if said.listeners == (outlook.me,)}
    waiting = writers - _parted(outlook.me, talk) - {partner}
    return [name for name in outlook.rivals if name in waiting]


def _parted(me: str, talk: Sequence[Said]) -> set[str]:
    """Those whom it has turned down in this round, or who have turned it down."""
    refusals = (said for said in talk if said.text == NO_DEAL)
    return {n for one in refusals for n in (one.listeners if one.speaker == me else [one.speaker])}
