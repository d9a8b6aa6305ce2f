"""What each player can do in a window."""

from collections.abc import Iterator
from typing import Final

from arena.games.trust.rules import ALLOCATE, LEAVE, MINIMUM, PROFIT, READY, RESET, Service, dollars
from arena.games.trust.state import Account, State
from arena.menu import Roster
from arena.verbs import LooseNumber, Verb, Word

_PURPOSES: Final = {
    Service.PROTECT: "to shield a player, or yourself, in this round",
    Service.SPY: "to see a rival's payments as this round ends",
    Service.KILL: "to have a rival killed as this round ends",
}
_LEAVE: Final = Verb(LEAVE, "", offered=False)
_READY: Final = Verb(READY, "ends the discussion and its talk, if all send it in this window.")
# They are legal in banking, but one list of allocations needs neither.
_IDLE_IN_BANKING: Final = (Verb(RESET, "", offered=False), Verb(READY, "", offered=False))


def discussion_verbs(state: State, roster: Roster) -> list[Verb]:
    account = next(one for one in state.living if one.player == roster.me)
    return [*_requests(account, roster.rivals, state.is_truce), _READY, _LEAVE]


def banking_verbs(state: State, roster: Roster) -> list[Verb]:
    return [_allocate(roster.rivals), *_IDLE_IN_BANKING, _LEAVE]


def _allocate(rivals: tuple[str, ...]) -> Verb:
    advice = (
        f"gives a rival part of your profit. Your amounts must add up to {dollars(PROFIT)} or"
        " less; the rest is split evenly."
    )
    return Verb(ALLOCATE, advice, (Word("player", rivals), LooseNumber("amount", 1, PROFIT)))


def _requests(account: Account, rivals: tuple[str, ...], truce: bool) -> Iterator[Verb]:
    for service, purpose in _PURPOSES.items():
        verb, advice = service.value, f"pays {dollars(MINIMUM[service])} or more {purpose}."
        targets = (account.player, *rivals) if service is Service.PROTECT else rivals
        amount = LooseNumber(
            "amount", MINIMUM[service], account.orders.available(service, account.bank)
        )
        barred = truce and service is Service.KILL
        yield Verb(verb, advice, (Word("player", targets), amount), offered=not barred)
        if standing := account.orders.request(service):
            cancel = (Word("player", (standing.target,)), LooseNumber("amount", 0, 0))
            yield Verb(verb, "cancels that request, free.", cancel, key=f"cancel_{verb}")
