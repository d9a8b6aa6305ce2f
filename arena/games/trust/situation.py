"""Where a player stands, in words."""

from collections.abc import Iterator, Sequence

from arena.game import View
from arena.games.trust.events import Reported
from arena.games.trust.history import PlayedRound
from arena.games.trust.orders import Orders, errand
from arena.games.trust.rules import (
    LAST_STANDING,
    MINIMUM,
    Service,
    TrustOptions,
    dollars,
    signed_dollars,
)
from arena.games.trust.state import StageName
from arena.games.trust.syndicate import share_of
from arena.ranking import Standing
from arena.situation import (
    NOBODY_WILL_READ,
    countdown,
    in_rounds,
    margin,
    talk_timing,
    windows_since,
)
from arena.stages import Window
from arena.text import counted, listed


def scoreboard(view: View) -> str:
    rounds = PlayedRound.read(view.memory.events)
    paid = [played for played in rounds if played.after]
    exits = {
        left.player: f"left in round {left.round}" for played in rounds for left in played.left
    }
    exits |= {
        name: f"killed in round {played.round}" for played in rounds for name in played.victims
    }

    def facts(row: Standing) -> Iterator[str]:
        name = row.player
        if row.out:
            yield exits[name]
            return
        change = f" ({signed_dollars(paid[-1].changes[name])} last round)" if paid else ""
        yield f"bank {dollars(row.score)}{change}"
        if name != view.me:
            yield from _dealings(paid, name, view.me)

    return "\n".join(view.table(facts))


def situation(view: View, options: TrustOptions) -> str:
    *past, played = PlayedRound.read(view.memory.events)
    if played.ended:
        return f"The match ended in round {played.round}."
    heading = (
        f"Round {played.round}."
        if options.is_endless
        else countdown("Round", played.round, options.rounds)
    )
    if view.me not in played.players:
        return f"{heading} You are out of the game."

    rivals = [name for name in played.players if name != view.me]
    deaths = counted(len(played.players) - LAST_STANDING, "more death")
    lines = [
        f"{heading} {deaths} would end the match.",
        f"With {dollars(played.before[view.me])}, {margin(view, dollars, rivals)}.",
    ]
    if past:
        lines.append(_last_round(past[-1], view.me))
    if requests := played.orders_of(view.me).requests:
        lines.append(f"Your requests, which stand for this round: {listed(map(str, requests))}.")
    if view.window and view.window.name == StageName.BANKING:
        share = dollars(share_of(Orders(), len(played.players)))
        lines.append(f"Requests are closed. If you allocate nothing, each rival will get {share}.")
    else:
        lines += _means(view, played, options.is_truce(played.round))
    if view.window:
        lines.append(_timing(view, view.window, options))
    return "\n".join(lines)


def secrets(view: View) -> list[str]:
    """What the player's spies found, and what they paid for without being named."""
    told = []
    for played in PlayedRound.read(view.memory.events):
        hit = played.orders_of(view.me).request(Service.KILL)
        unnamed = [killed.target for killed in played.killed if not killed.payers]
        lines = [event.narrate(view.arrange) for event in (*played.spy_reports, *played.failed)]
        if hit and hit.target in unnamed:
            lines.append(f"{view.me} paid {hit}, and was not named.")
        told += [f"Round {played.round}: {line}" for line in lines]
    return told


def armed(played: PlayedRound, player: str) -> list[str]:
    """The rivals who can afford a kill as this round opens."""
    rivals = (name for name in played.players if name != player)
    return [name for name in rivals if played.before[name] >= MINIMUM[Service.KILL]]


def _dealings(paid: Sequence[PlayedRound], rival: str, me: str) -> Iterator[str]:
    if given := sum(played.gifts.get((me, rival), 0) for played in paid):
        yield f"has had {dollars(given)} from you in all"
    if spied := [played for played in paid if rival in played.orders]:
        gift = spied[-1].gifts.get((rival, me), 0)
        yield f"gave you {dollars(gift)} in round {spied[-1].round}"
    when: dict[str, list[int]] = {}
    for played in paid:
        for deed in _deeds(played, rival, me):
            when.setdefault(deed, []).append(played.round)
    yield from (f"{deed} {in_rounds(numbers)}" for deed, numbers in when.items())


def _deeds(played: PlayedRound, rival: str, me: str) -> Iterator[str]:
    """What the reader knows of one rival's round with the syndicate, if it bears on them."""
    errands = [(one.service, one.target) for one in played.orders_of(rival).requests]
    errands += [(Service.SPY, one.target) for one in played.spied if rival in one.payers]
    errands += [(Service.KILL, one.target) for one in played.killed if rival in one.payers]
    for service, target in dict.fromkeys(errands):
        if target == me or service is Service.KILL:
            yield f"paid to {errand(service, 'you' if target == me else target)}"
    for failed in played.failed:
        if failed.target == rival:
            yield f"was protected from your {failed.service}"


def _last_round(played: PlayedRound, me: str) -> str:
    received, even = played.received(me), played.even_receipts
    return (
        f"Last round you received {dollars(received)}, where even splits would have"
        f" brought {dollars(even)}. The syndicate took {dollars(played.takings)} from the table."
    )


def _means(view: View, played: PlayedRound, truce: bool) -> Iterator[str]:
    orders = played.orders_of(view.me)
    spare = played.before[view.me] - orders.cost
    if spare < min(MINIMUM.values()):
        another = "another" if orders.requests else "a"
        yield f"You have {dollars(spare)} to spare, which is too little for {another} request."
    elif orders.requests:
        yield f"You have {dollars(spare)} to spare for more."
    else:
        yield "You have made no request in this round."
    if truce:
        yield "There is a truce in this round."
    elif killers := view.arrange(armed(played, view.me)):
        banks = [played.before[name] for name in killers]
        both = f" any one of them, and {dollars(sum(banks))} all" if len(banks) > 1 else " them"
        yield (
            f"{listed(killers)} can afford a kill. A protect pool of {dollars(max(banks))} would"
            f" be sure to stop{both}."
        )
    else:
        yield "No rival can afford a kill in this round."


def _timing(view: View, window: Window, options: TrustOptions) -> str:
    if window.name == StageName.BANKING:
        if window.round == options.rounds:
            return NOBODY_WILL_READ
        return talk_timing(view, "after this round's profits are paid and its kills are done")
    if left := options.discussion_windows - windows_since(view, Reported) - 1:
        discussion = f"more discussion ({counted(left, 'window')} left)"
        return talk_timing(view, f"{discussion}, or banking if all are ready now")
    return talk_timing(view, "banking, when it is too late to make or change a request")
