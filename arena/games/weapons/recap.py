"""A night's story and each score's sum, for spectators."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from arena.debrief import Finding, findings
from arena.events import Event
from arena.games.weapons.arms import so_many
from arena.games.weapons.events import Gave, Looted, Revived, Wounded
from arena.games.weapons.history import PlayedTurn, accounts, damage_done, latest_report, turns_in
from arena.games.weapons.rules import WeaponsOptions
from arena.games.weapons.standings import PLACES
from arena.history import among, last_night
from arena.text import counted, listed

_MOST_FEUDS: Final = 3


def recap(events: Sequence[Event]) -> list[Finding]:
    if not (night := last_night(turns_in(events))):
        return []
    return findings(
        ("The lead", _lead(night)),
        ("The fighting", (*deaths(night), *_feuds(night))),
        ("Gold", _gold(night)),
        ("Favours", favours(night)),
    )


def sums(options: WeaponsOptions, events: Sequence[Event]) -> dict[str, list[str]]:
    books = accounts(turns_in(events))
    return {
        fighter.player: [
            f"At the start: {options.start_macks:,}",
            *(f"{why.capitalize()}: {n:+,}" for why, n in books[fighter.player].most_common()),
        ]
        for fighter in latest_report(events).fighters
    }


def deaths(night: Sequence[PlayedTurn], about: str | None = None) -> Iterator[str]:
    loot = {(looted.turn, looted.player): looted.total for looted in among(night, Looted)}
    for wound in among(night, Wounded):
        killers = [hit.player for hit in wound.damage]
        if not wound.health and about in (None, wound.player, *killers):
            others = [name for name in killers if name != wound.player]
            killed = f"was killed by {listed(others)}" if others else "died in their own blast"
            taken = loot.get((wound.turn, wound.player))
            looted = f", and looted of {counted(taken, 'mack')}" if taken else ""
            yield f"{wound.player} {killed} in turn {wound.turn}{looted}."


def favours(night: Sequence[PlayedTurn], about: str | None = None) -> Iterator[str]:
    gifts: dict[tuple[str, str], list[Gave]] = {}
    for gift in among(night, Gave):
        gifts.setdefault((gift.player, gift.recipient), []).append(gift)
    damage = damage_done(night)
    for (giver, taker), given in gifts.items():
        if about in (None, giver, taker):
            things = Counter(gift.copy.weapon if gift.copy else "mack" for gift in given)
            things["mack"] = sum(gift.macks for gift in given)
            what = listed(so_many(n, thing) for thing, n in things.items() if n)
            thanks = f" The same night, {taker} hit {giver}." if damage[taker, giver] else ""
            yield f"{giver} gave {taker} {what}.{thanks}"
    for revival in among(night, Revived):
        if about in (None, revival.player, revival.target):
            yield revival.narrate(list)


def _lead(night: Sequence[PlayedTurn]) -> Iterator[str]:
    rows = PLACES.placed(night[-1].after.fighters)
    leaders = [fighter for place, fighter, _ in rows if place == 1]
    best, names = leaders[0], listed(leader.player for leader in leaders)
    if len(leaders) > 1:
        yield f"{names} are level at the top, with {counted(best.macks, 'mack')} each."
    else:
        second = rows[1][1]
        gap = f", {best.macks - second.macks:,} ahead of {second.player}" * second.is_alive
        yield f"{names} is first with {counted(best.macks, 'mack')}{gap}."
    spent = {
        player: -sum(book[heading] for heading in ("weapons", "firing", "healing"))
        for player, book in accounts(night).items()
    }
    if most := max(spent.values(), default=0):
        spenders = listed(player for player in spent if spent[player] == most)
        yield f"{spenders} spent the most on arms and Health: {most:,}."


def _feuds(night: Sequence[PlayedTurn]) -> Iterator[str]:
    dead = {wound.player for wound in among(night, Wounded) if not wound.health}
    feuds = [
        f"{attacker} did {damage:,} damage to {victim}, who survived."
        for (attacker, victim), damage in damage_done(night).most_common()
        if victim not in dead and victim != attacker
    ]
    yield from feuds[:_MOST_FEUDS]
    if not (dead or feuds):
        yield "No rival was hurt."


def _gold(night: Sequence[PlayedTurn]) -> Iterator[str]:
    takers: dict[int, list[str]] = {}
    for player, book in accounts(night).items():
        takers.setdefault(book["tribute"], []).append(player)
    if not any(takers):
        yield "Nobody took any tribute."
    for macks in sorted(filter(None, takers), reverse=True):
        each = " each" if len(takers[macks]) > 1 else ""
        yield f"{listed(takers[macks])} took {macks:,}{each} in tribute."
