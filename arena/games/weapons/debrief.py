"""What a night came to, for one player's coach."""

from collections.abc import Iterator, Sequence

from arena.actions import Skipped
from arena.debrief import Finding, findings, refusals
from arena.events import Event
from arena.games.weapons.arms import spelled
from arena.games.weapons.events import Ended, Fired, Reported
from arena.games.weapons.history import PlayedTurn, accounts, damage_done, turns_in
from arena.games.weapons.recap import deaths, favours
from arena.games.weapons.red_lines import SPARE
from arena.games.weapons.rules import HEALTH_PER_MACK, REVIVAL_FEE, WeaponsOptions
from arena.games.weapons.standings import PLACES
from arena.games.weapons.threats import worst_threat
from arena.history import among, last_night
from arena.red_lines import RedLine, covered
from arena.text import counted, listed, signed


def debrief(
    options: WeaponsOptions, me: str, events: Sequence[Event], lines: Sequence[RedLine]
) -> list[Finding]:
    if not (night := last_night(turns_in(events))):
        return []
    is_over = any(isinstance(event, Ended) for event in events)
    return findings(
        ("Macks", _macks(me, night)),
        ("The fighting", (*deaths(night, me), *_blows(me, night, lines))),
        ("Favours", favours(night, me)),
        ("What went to waste", _waste(me, night)),
        ("The next turn", () if is_over else _outlook(options, me, night[-1].after)),
    )


def _macks(me: str, night: Sequence[PlayedTurn]) -> Iterator[str]:
    before, after = night[0].before.fighter(me), night[-1].after.fighter(me)
    rows = PLACES.placed(night[-1].after.fighters)
    place, leader = next(place for place, fighter, _ in rows if fighter is after), rows[0][1]
    gap = f", {leader.macks - after.macks:,} behind {leader.player}" * (
        place > 1 and after.is_alive
    )
    yield (
        f"{me} went from {before.macks:,} to {counted(after.macks, 'mack')}, and is in place"
        f" {place} of {len(rows)}{gap}."
    )
    if book := accounts(night)[me]:
        yield f"{', '.join(f'{why} {signed(n)}' for why, n in book.most_common()).capitalize()}."
    held = sum(turn.after.fighter(me).holds_gold for turn in night)
    yield f"{me} held Gold in {held} of {counted(len(night), 'turn')}."


def _blows(me: str, night: Sequence[PlayedTurn], lines: Sequence[RedLine]) -> Iterator[str]:
    for (attacker, victim), damage in damage_done(night).most_common():
        if attacker != victim and me in (attacker, victim):
            bound = victim == me and covered([attacker], lines, SPARE)
            excuse = f" Your red line forbids {me} to hit back." if bound else ""
            yield f"{attacker} did {damage:,} damage to {victim}.{excuse}"


def _waste(me: str, night: Sequence[PlayedTurn]) -> Iterator[str]:
    vain = [shot for shot in among(night, Fired) if shot.player == me and not shot.struck]
    if cost := sum(shot.cost for shot in vain):
        weapons = listed(dict.fromkeys(spelled(shot.weapon) for shot in vain))
        yield f"{counted(cost, 'mack')} went on shots that hurt nobody, with the {weapons}."
    yield from refusals(skip for skip in among(night, Skipped) if skip.player == me)


def _outlook(options: WeaponsOptions, me: str, report: Reported) -> Iterator[str]:
    fighter, threat = report.fighter(me), worst_threat(report, me)
    if not fighter.is_alive:
        yield (
            f"{me} is Dead, and ranks below everyone alive. A rival can revive it for"
            f" {REVIVAL_FEE} macks; it has {fighter.macks:,} to bargain with."
        )
    elif threat and threat.damage >= fighter.health:
        price = (threat.damage - fighter.health) // HEALTH_PER_MACK + 1
        if options.healing(fighter.health, price) < price:
            remedy = "The cap on healing is too low to outlast that."
        else:
            lack = ", more than it has" * (price > fighter.macks)
            remedy = f"Outlasting that would take {counted(price, 'mack')} of healing{lack}."
        yield (
            f"{threat.player} can afford to kill {me}: {threat.damage:,} damage with a"
            f" {spelled(threat.weapon)}, against {fighter.health:,} Health. {remedy}"
        )
    else:
        yield (
            f"{me} has {fighter.health:,} Health, more than any one rival can afford to take with"
            " one type of weapon."
        )
