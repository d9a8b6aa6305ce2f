"""The bot that plays for the wolves."""

from collections import Counter
from collections.abc import Callable
from typing import Final

from arena.bot import Bot, Cue
from arena.games.boreal.bots.council import (
    SAVES_FROM,
    Council,
    craft,
    declare,
    give,
    power,
    spread,
    vote,
)
from arena.games.boreal.objectives import HOARD, Objective
from arena.games.boreal.roles import Role
from arena.games.boreal.rules import MOST_ATTEMPTS, Stage
from arena.games.boreal.totems import MOST_HELD, Pile, Totem, described
from arena.menu import Move

STOCK: Final = "For the pack, I have "
MARK: Final = "Let us blame "
# In a strike, all wolves but one spend this many bad totems. A large village shrugs off fewer.
STRIKE_PER_WOLF: Final = 2
# Between strikes it gives up to this many towards each need, so as not to stand out as a miser.
MOST_HELP: Final = 2


class Saboteur(Bot):
    idea = "Saves up bad totems with the pack, and slips them in among the village's gifts."

    def move(self, cue: Cue) -> Move:
        return saboteur(Council(cue))


def saboteur(council: Council) -> Move:
    mates = [name for name in council.rivals if name in council.winter.wolves]
    if council.stage is Stage.MOON:
        return _moon(council, mates)
    stock = _stock(council)
    if council.stage is Stage.MORNING:
        whisper = {"to": mates, "text": f"{STOCK}{described(stock)}."}
        cover = declare(_cover(council, stock), council.needs)
        return {"say": [cover, *([whisper] if mates else ())]}
    if council.stage is Stage.NOON:
        return {"actions": list(map(give, _gifts(council, stock, mates)))}
    return {"actions": [vote(_mark(council, mates))]}


def _moon(council: Council, mates: list[str]) -> Move:
    actions = [craft(min(MOST_HELD - len(council.held), MOST_ATTEMPTS))]
    if mates and council.card.role in (Role.BUILDER, Role.SINGER):
        actions.append(power(council.luck.pick(mates, "power", council.now.number)))
    scapegoat = _scapegoat(council, mates)
    say = [{"to": mates, "text": f"{MARK}{scapegoat}."}] if mates and scapegoat else []
    return {"say": say, "actions": actions}


def _stock(council: Council) -> Pile:
    """What it holds, less what it keeps for its objective."""
    keeps = council.card.objective is Objective.HUNGER and council.now.number >= SAVES_FROM
    return tuple((Counter(council.held) - Counter({Totem.HUNGER: HOARD * keeps})).elements())


def _cover(council: Council, stock: Pile) -> list[Totem]:
    """It passes its hunger off as sustenance, and one unhelpful totem as the remedy."""
    needs = council.needs
    bluffs = not needs.is_famine and any(map(needs.is_unhelpful, stock))
    food = [Totem.SUSTENANCE if totem is Totem.HUNGER else totem for totem in stock]
    return food + [needs.crisis.remedy] * bluffs


def _gifts(council: Council, stock: Pile, mates: list[str]) -> list[Totem]:
    needs, share = council.needs, council.share()
    stocks = {n: t for n, t in council.heard(STOCK).items() if n in mates or n == council.me}
    stocks = stocks or {council.me: stock}

    def strike(is_bad: Callable[[Totem], bool]) -> list[Totem]:
        counts = {name: sum(map(is_bad, totems)) for name, totems in stocks.items()}
        pack = len(stocks)
        if sum(counts.values()) <= pack:
            return []
        part = spread(max(pack + 1, STRIKE_PER_WOLF * pack - 1), counts).get(council.me, 0)
        return list(filter(is_bad, stock))[:part]

    def token(totem: Totem) -> list[Totem]:
        return [totem] * min(MOST_HELP, share.count(totem), stock.count(totem))

    gifts = strike(lambda totem: totem is Totem.HUNGER) or token(Totem.SUSTENANCE)
    if not needs.is_famine and needs.crisis.remedy in share:
        gifts += strike(needs.is_unhelpful) or token(needs.crisis.remedy)
    on_streak = council.card.objective is Objective.MISCHIEF and council.winter.has_met(council.me)
    if on_streak and not any(map(needs.is_unhelpful, gifts)):
        gifts += list(filter(needs.is_unhelpful, stock))[:1]
    return gifts


def _scapegoat(council: Council, mates: list[str]) -> str | None:
    """The villager who looks worst, if any looks bad enough for a vote not to stand out."""
    return council.likeliest(name for name in council.rivals if name not in mates)


def _mark(council: Council, mates: list[str]) -> str | None:
    """The first name that the pack heard in the Moon."""
    if not mates:
        return _scapegoat(council, mates)
    calls = (s.text for s in council.talk if s.speaker in (*mates, council.me))
    names = (text.removeprefix(MARK)[:-1] for text in calls if text.startswith(MARK))
    return next((name for name in names if name in council.rivals), None)
