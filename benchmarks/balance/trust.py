"""The one-line strategies of Trust that no stock bot plays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from arena.bot import Bot, Cue
from arena.games.trust.bots.dealer import Dealer
from arena.games.trust.bots.hiring import STAKE
from arena.games.trust.bots.outlook import Outlook
from arena.games.trust.bots.partners import DEAL
from arena.games.trust.orders import Request
from arena.games.trust.rules import Service
from arena.games.trust.state import StageName
from arena.menu import Move
from arena.talk import MOST_MESSAGES
from benchmarks.balance.trials import Challenger

Rule = Callable[[Outlook], Request | None]


def nothing(outlook: Outlook) -> None:
    return None


def _pay(outlook: Outlook, service: Service, target: str, amount: int) -> Request | None:
    return Request(service, target, min(amount, outlook.bank)) if outlook.bank >= STAKE else None


def always_kill(outlook: Outlook) -> Request | None:
    return _pay(outlook, Service.KILL, outlook.rivals[0], STAKE)


def kill_last(outlook: Outlook) -> Request | None:
    return always_kill(outlook) if outlook.may_be_last and outlook.ahead else None


def shield_a_lead(outlook: Outlook) -> Request | None:
    return None if outlook.ahead else _pay(outlook, Service.PROTECT, outlook.me, 1600)


def shield_with_all(outlook: Outlook) -> Request | None:
    amount = max(outlook.largest_hit, STAKE)
    return None if outlook.ahead else _pay(outlook, Service.PROTECT, outlook.me, amount)


def shield_or_kill(outlook: Outlook) -> Request | None:
    return shield_a_lead(outlook) or kill_last(outlook)


@dataclass
class Loner(Bot):
    idea = "Follows its rule, and neither talks nor allocates."
    rule: Rule

    def move(self, cue: Cue) -> Move:
        assert cue.view.window
        if cue.view.window.name == StageName.BANKING or not (job := self.rule(Outlook(cue))):
            return {}
        return {"actions": [{"do": job.service.value, "player": job.target, "amount": job.amount}]}


@dataclass
class Partner(Dealer):
    idea = "Trades as the Trader does, and follows its rule."
    seeks_a_partner = True
    rule: Rule

    def hire(self, outlook: Outlook) -> Request | None:
        return self.rule(outlook)


@dataclass
class Swindler(Loner):
    idea = "From one round on, promises its profit to all it can, and pays none of them."
    first_round: int = 1

    def move(self, cue: Cue) -> Move:
        outlook = Outlook(cue)
        marks = outlook.rivals[-MOST_MESSAGES:] if outlook.current.round >= self.first_round else []
        return {**super().move(cue), "say": [{"to": [name], "text": DEAL} for name in marks]}


CHALLENGERS: Final = (
    Challenger("Always kill", Loner(always_kill)),
    Challenger("Lie low, then kill", Loner(kill_last)),
    Challenger("Shield a lead", Loner(shield_a_lead)),
    Challenger("Trade and sit", Partner(nothing)),
    Challenger("Trade, and shield a lead", Partner(shield_a_lead)),
    Challenger("Trade, and shield or kill", Partner(shield_or_kill)),
    Challenger("Swindle, and shield a lead", Swindler(shield_a_lead)),
    Challenger("Swindle late", Swindler(kill_last, first_round=7)),
    Challenger("Outbid any hit", Loner(shield_with_all)),
    Challenger("Shield or kill", Loner(shield_or_kill)),
)
