"""Where a player stands, in words."""

from collections.abc import Iterator

from arena.game import View
from arena.games.trust.ledger import Page, ledger
from arena.games.trust.rules import MINIMUM, PROFIT, Service, TrustOptions, dollars
from arena.games.trust.state import Stage
from arena.text import listed


def scoreboard(view: View) -> str:
    lines = view.table(
        lambda row: [row.remark.lower() if row.out else f"bank {dollars(row.score)}"]
    )
    return "\n".join(lines)


def situation(view: View, options: TrustOptions) -> str:
    *past, page = ledger(view.memory.events)
    if page.ended:
        return f"The match ended in round {page.round}."
    heading = f"Round {page.round}{'' if options.is_endless else f' of {options.rounds}'}."
    if view.me not in page.players:
        return f"{heading} You are out of the game."

    money = f"Your bank is {dollars(page.opening[view.me])}."
    if past:
        money += f" You received {dollars(past[-1].received(view.me))} last round."
    lines = [f"{heading} {money}"]
    if view.window:
        lines.append(f"Your standing orders: {page.orders_of(view.me)}.")
    if view.window and view.window.name == Stage.BANKING:
        lines.append(f"Requests are closed. You have {dollars(PROFIT)} in all to allocate.")
    else:
        lines += _means(view, page, options.is_truce(page.round))
    return "\n".join(lines)


def secrets(view: View) -> list[str]:
    """What the player's spies found, and what they paid for without being named."""
    told = []
    for page in ledger(view.memory.events):
        hit = page.orders_of(view.me).request(Service.KILL)
        unnamed = [killed.target for killed in page.killed if not killed.payers]
        lines = [event.narrate(view.arrange) for event in (*page.reports, *page.failed)]
        if hit and hit.target in unnamed:
            lines.append(f"{view.me} paid {hit}, and was not named.")
        told += [f"Round {page.round}: {line}" for line in lines]
    return told


def armed(page: Page, player: str) -> list[str]:
    """The rivals who can afford a kill as this round opens."""
    rivals = (name for name in page.players if name != player)
    return [name for name in rivals if page.opening[name] >= MINIMUM[Service.KILL]]


def _means(view: View, page: Page, truce: bool) -> Iterator[str]:
    spare = page.opening[view.me] - page.orders_of(view.me).cost
    if spare < min(MINIMUM.values()):
        yield f"You have {dollars(spare)} to spare, which is too little for another request."
    else:
        yield f"New requests can cost {dollars(spare)} in all."
    if truce:
        yield "There is a truce in this round."
    else:
        yield f"Rivals who can afford a kill: {listed(view.arrange(armed(page, view.me)))}."
