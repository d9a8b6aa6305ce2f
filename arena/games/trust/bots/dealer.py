"""What the bots share: they answer offers, drop a cheat, and starve the leader."""

from abc import abstractmethod
from typing import ClassVar

from arena.bot import Bot, Cue
from arena.games.trust.bots import partners
from arena.games.trust.bots.outlook import Outlook
from arena.games.trust.bots.partners import DEAL, NO_DEAL, OFFER
from arena.games.trust.orders import Request
from arena.games.trust.rules import ALLOCATE, PROFIT, READY, dollars
from arena.games.trust.state import StageName
from arena.menu import Move
from arena.talk import ALL, Said
from arena.verbs import Action


class Dealer(Bot):
    """Its subclasses differ in what they buy from the syndicate."""

    seeks_a_partner: ClassVar[bool] = False

    @abstractmethod
    def hire(self, outlook: Outlook) -> Request | None: ...

    def move(self, cue: Cue) -> Move:
        assert cue.view.window
        outlook = Outlook(cue)
        talk, old = partners.private_talk(outlook), partners.old_partner(outlook)
        partner = old or partners.new_partner(outlook, talk)
        if cue.view.window.name == StageName.BANKING:
            return {"actions": gifts} if (gifts := _gifts(outlook, partner)) else {}

        actions: list[Action] = []
        if not outlook.current.orders_of(outlook.me).requests and (job := self.hire(outlook)):
            actions.append({"do": job.service.value, "player": job.target, "amount": job.amount})
        proposal = None if old else self._proposal(outlook, partner, talk)
        # An offer needs another window for its answers.
        if not proposal or proposal["text"] != OFFER:
            actions.append({"do": READY})
        spurned = partners.unanswered(outlook, talk, partner)
        refusal = {"to": spurned, "text": NO_DEAL} if spurned else None
        say = [one for one in (_complaint(outlook), proposal, refusal) if one]
        return {"say": say, "actions": actions} if say else {"actions": actions}

    def _proposal(
        self, outlook: Outlook, partner: str | None, talk: list[Said]
    ) -> dict[str, object] | None:
        sent = {said.text for said in talk if said.speaker == outlook.me}
        if DEAL in sent:
            return None
        if partner:
            return {"to": [partner], "text": DEAL}
        if not self.seeks_a_partner:
            return None
        if OFFER not in sent:
            return {"to": outlook.rivals, "text": OFFER}
        # Nobody has answered, so it tries one rival. Those who made the offer are taken.
        offers = {said.speaker for said in talk if said.text == OFFER}
        taken = partners.cheats(outlook) | outlook.killers | offers
        free = [name for name in outlook.rivals if name not in taken]
        return {"to": [outlook.dice("court").choice(free)], "text": DEAL} if free else None


def _gifts(outlook: Outlook, partner: str | None) -> list[Action]:
    """All to a partner. Or else an even split, with nothing for a cheat, a killer or a leader."""
    if partner:
        return [{"do": ALLOCATE, "player": partner, "amount": PROFIT}]
    shunned = partners.cheats(outlook) | outlook.killers | set(outlook.ahead[:1])
    rest = [name for name in outlook.rivals if name not in shunned]
    # All $500 to one rival would be a partnership.
    if len(rest) < 2 or rest == outlook.rivals:
        return []
    return [{"do": ALLOCATE, "player": name, "amount": PROFIT // len(rest)} for name in rest]


def _complaint(outlook: Outlook) -> dict[str, object] | None:
    """Made once, as the next round opens."""
    cheat = partners.cheat_in(outlook.past[-1], outlook.me) if outlook.past else None
    if cheat not in outlook.rivals or any(
        isinstance(event, Said) and event.speaker == outlook.me for event in outlook.current.events
    ):
        return None
    return {"to": ALL, "text": f"I gave {cheat} my {dollars(PROFIT)}, and wasn't paid back."}
