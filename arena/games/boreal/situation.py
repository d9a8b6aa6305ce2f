"""Where a player stands, in words."""

from collections import Counter
from collections.abc import Iterator
from typing import Final

from arena.game import View
from arena.games.boreal.events import Marked, Peeked, titled
from arena.games.boreal.objectives import Objective
from arena.games.boreal.rules import ROUNDS, Stage
from arena.games.boreal.tally import SURPLUS
from arena.games.boreal.totems import MOST_HELD, Totem, described
from arena.games.boreal.winter import Round, Winter
from arena.ranking import Standing
from arena.text import listed

MOST_OFFERS_SHOWN: Final = 8


def scoreboard(view: View) -> str:
    winter = Winter(view.memory.events)
    blame = winter.blame()
    gifts = sum((one.fed + one.contributed for one, _ in winter.suns), Counter[str]())

    def facts(row: Standing) -> Iterator[str]:
        yield row.remark.lower() or "alive"
        if winter.suns and not row.out:
            yield f"gifts {gifts[row.player]}, blame {blame[row.player]:.1f}"

    lines = view.table(facts)
    if winter.suns:
        lines.append("Blame shares each tally's bad totems among all who could have given them.")
    return "\n".join(lines)


def situation(view: View) -> str:
    winter, me = Winter(view.memory.events), view.me
    now, card = winter.now, winter.cards[me]
    if winter.ended:
        return f"The match ended in round {now.number}. {winter.ended.headline}"
    lines = [
        f"Round {now.number} of {ROUNDS}. Morale is {winter.morale}."
        f" Wolves alive: {winter.wolves_left} of {len(now.opened.living)} players.",
        f"The tribe needs {now.needs}. With {SURPLUS} points more, morale rises.",
        f"You are a {titled(card.team, card.role)}.{_pack(view, winter)}",
        f"Your objective is to {card.objective.task}. {progress(winter, me)}",
    ]
    if me in winter.exiles:
        return "\n".join((*lines, "You are in exile."))
    held = winter.held[me]
    lines.append(f"You hold {described(held)}, with room for {MOST_HELD - len(held)} more.")
    if view.window and view.window.name != Stage.MOON:
        lines += _sun(view, now)
    return "\n".join(lines)


def secrets(view: View) -> list[str]:
    winter, me = Winter(view.memory.events), view.me
    card = winter.cards[me]
    return [
        f"{me} is a {titled(card.team, card.role)}, whose power {card.role.trade.power}."
        + _pack(view, winter),
        f"Its objective is to {card.objective.task}. {progress(winter, me)}",
        f"It holds {described(winter.held[me])}.",
        *(
            f"Round {one.number}: {peek.narrate(view.arrange)}"
            for one in winter.rounds
            for peek in one.all(Peeked)
        ),
    ]


def progress(winter: Winter, player: str) -> str:
    objective, met = winter.cards[player].objective, winter.has_met(player)
    if winter.ended:
        return "It was met." if met else "It was not met."
    if objective.is_about_holding and player in winter.exiles:
        return "An exile can't meet it."
    if objective is Objective.MISCHIEF:
        return "No sun has been missed." if met else "A sun was missed, so it is lost."
    if met:
        return "It is met, for now." if objective.is_about_holding else "It is met, for good."
    if objective is Objective.POISON:
        return f"So far: {sum(given.count(Totem.HUNGER) for given in winter.gifts_of(player))}."
    if objective is Objective.TRIUMPH:
        return f"So far: {sum(tally.is_exceeded for tally in winter.tallies)}."
    return "It is not met yet."


def _pack(view: View, winter: Winter) -> str:
    return f" The wolves are {listed(view.arrange(winter.wolves))}." if winter.wolves else ""


def _sun(view: View, now: Round) -> Iterator[str]:
    for deed, times in (("Fed", now.fed), ("Contributed", now.contributed)):
        givers = ", ".join(f"{name} {times[name]}" for name in view.arrange(times))
        yield f"{deed} in this sun: {times.total()}{f' ({givers})' if givers else ''}."
    if now.all(Marked) and not now.gifts_of(view.me):
        yield "A Singer's mark will copy your first gift to the tribe."
    offers = [f"{o.totem} from {o.giver}" for o in now.open_offers if o.taker == view.me]
    if offers:
        more = len(offers) - MOST_OFFERS_SHOWN
        shown = [*offers[:MOST_OFFERS_SHOWN], f"{more} more"] if more > 0 else offers
        yield f"You can accept: {listed(shown)}."
