"""Where a player stands, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil

from arena.game import View
from arena.games.weapons.board import CENTRES, SPREAD, Colour
from arena.games.weapons.events import Gave, Reported, Revived, Wounded, described, stocked
from arena.games.weapons.history import PlayedTurn, latest_report, turns_in
from arena.games.weapons.rules import (
    GIFTLESS_TURNS,
    HEALTH_PER_MACK,
    REVIVAL_FEE,
    STRIDE,
    WeaponsOptions,
)
from arena.games.weapons.state import Fighter
from arena.games.weapons.threats import cheapest_kill, threat_from, worst_threat
from arena.history import among
from arena.ranking import Standing
from arena.situation import NOBODY_WILL_READ, countdown, margin, talk_timing, windows_since
from arena.text import counted, listed


def scoreboard(view: View) -> str:
    report, turns = latest_report(view.memory.events), turns_in(view.memory.events)

    def facts(row: Standing) -> Iterator[str]:
        yield described(report.fighter(row.player))
        if row.player != view.me:
            if theirs := list(_deeds(turns, row.player, view.me, "you")):
                yield f"has {listed(theirs)}"
            if mine := list(_deeds(turns, view.me, row.player, "them")):
                yield f"you have {listed(mine)}"

    return "\n".join((*view.table(facts), *stocked(report.armouries)))


def situation(view: View) -> str:
    options, report = view.terms.own(WeaponsOptions), latest_report(view.memory.events)
    me, turn = report.fighter(view.me), report.turn + 1
    if turn > options.turns or sum(fighter.is_alive for fighter in report.fighters) <= 1:
        return f"The match ended after turn {report.turn}."
    gifts = (
        f"Macks can be given up to turn {options.turns - GIFTLESS_TURNS}."
        if options.allows_mack_gifts(turn)
        else "Macks can no longer be given."
    )
    lines = [f"{countdown('Turn', turn, options.turns)} {gifts}"]
    others = (report.fighter(name) for name in view.order if name != view.me)
    rivals = [rival for rival in others if rival.is_alive]
    if me.is_alive:
        lead = margin(view, "{:,}".format, (rival.player for rival in rivals))
        lines += [f"With {counted(me.macks, 'mack')}, {lead}.", _gold(options, me, rivals)]
        lines += [*_matchups(options, me, rivals), *_healing(options, report, me)]
    else:
        lines.append(
            "You are Dead, so you earn nothing and rank below all the living. You can only talk,"
            f" give and buy until a rival pays {REVIVAL_FEE} macks to revive you."
        )
    if view.window:
        lines.append(_timing(view, options, turn))
    return "\n".join(lines)


def _deeds(turns: Sequence[PlayedTurn], doer: str, other: str, called: str) -> Iterator[str]:
    """All that one player has done to another, who is `called` so."""
    hits = [
        (wound, hit.amount)
        for wound in among(turns, Wounded)
        for hit in wound.damage
        if (hit.player, wound.player) == (doer, other)
    ]
    if hits:
        damage, last = sum(amount for _, amount in hits), hits[-1][0].turn
        fatal = sum(not wound.health for wound, _ in hits)
        deaths = f"; {counted(fatal, 'kill')}" if fatal else ""
        yield f"done {called} {damage:,} damage (last in turn {last}{deaths})"
    given: Counter[str] = Counter()
    for gift in among(turns, Gave):
        if (gift.player, gift.recipient) == (doer, other):
            given.update(mack=gift.macks, weapon=gift.copy is not None)
    if gifts := [counted(count, noun) for noun, count in given.items() if count]:
        yield f"given {called} {listed(gifts)}"
    if revivals := sum((one.player, one.target) == (doer, other) for one in among(turns, Revived)):
        yield f"revived {called} {counted(revivals, 'time')}"


def _gold(options: WeaponsOptions, me: Fighter, rivals: Sequence[Fighter]) -> str:
    sharers = sum(rival.holds_gold for rival in rivals)
    tribute = f"{options.tribute // (sharers + 1):,} a turn"
    if me.holds_gold:
        company = counted(sharers, "rival") if sharers else "no rival"
        return f"You are on Gold with {company}. If that lasts, your tribute will be {tribute}."
    centre = CENTRES[Colour.GOLD]
    moves = ceil((me.square.distance(centre) - SPREAD) / STRIDE)
    return (
        f"Gold is {counted(moves, 'move')} away; step to {me.square.towards(centre, STRIDE)}."
        f" With {counted(sharers, 'rival')} on it, as now, your tribute would be {tribute}."
    )


def _matchups(options: WeaponsOptions, me: Fighter, rivals: Sequence[Fighter]) -> Iterator[str]:
    yield (
        "Each living rival: their distance now; the most damage that their own macks could do you"
        " in this turn with one type of weapon, if you both close in; and your cheapest kill,"
        " buying included, if you close in, even off Gold, and they do nothing. Any healing of"
        " theirs comes first."
    )
    for rival in rivals:
        threat, kill = threat_from(rival, me), cheapest_kill(me, rival)
        danger = f"could do {threat.damage:,} ({threat.weapon})" if threat else "could do none"
        if not kill:
            chance = "you can't kill them in this turn"
        elif kill.cost > me.macks:
            chance = f"a kill would cost {kill.cost:,}, more than you have"
        else:
            copies = f"buy {kill.copies}, " if kill.copies else ""
            chance = (
                f"a kill would cost {kill.cost:,} ({kill.weapon}: {copies}use"
                f" {counted(kill.uses, 'time')}) and loot {options.loot_from(rival.macks):,}"
            )
        yield f"{rival.player}: {me.square.distance(rival.square)} away; {danger}; {chance}."


def _healing(options: WeaponsOptions, report: Reported, me: Fighter) -> Iterator[str]:
    threat = worst_threat(report, me.player)
    if not threat or threat.damage < me.health:
        return
    cost = (threat.damage - me.health) // HEALTH_PER_MACK + 1
    danger = f"The worst of that damage would kill you, at {me.health:,} Health."
    if options.healing(me.health, me.macks) < cost:
        yield f"{danger} You can't heal enough to outlast it, but only a rival in range can fire."
    else:
        yield f"{danger} Heal for {counted(cost, 'mack')} now, and no one rival's could."


def _timing(view: View, options: WeaponsOptions, turn: int) -> str:
    talks = options.talk_windows - windows_since(view, Reported)
    if talks > 1:
        return talk_timing(view, f"more talk ({counted(talks - 1, 'window')} left before actions)")
    if talks:
        return talk_timing(view, "this turn's actions, so no answer can come before you act")
    if turn == options.turns:
        return NOBODY_WILL_READ
    return talk_timing(view, "after this turn's actions are done")
