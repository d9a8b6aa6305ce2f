"""What each player can do in a window.

Every well-formed action is legal, and the rules skip those that turn out invalid. The schema
offers only what the player's own macks and weapons allow as the turn begins.
"""

from collections.abc import Iterator
from typing import Final

from arena.games.weapons import rules
from arena.games.weapons.arms import WEAPONS, most_uses, types_in
from arena.games.weapons.board import CENTRES, EDGE, SPREAD
from arena.games.weapons.state import Fighter, State
from arena.menu import Roster
from arena.verbs import LARGEST_NUMBER, LooseNumber, Verb, Word

ALIASES: Final = ("stab", "detonate", "fire", "shoot")


def verbs_for(state: State, roster: Roster) -> Iterator[Verb]:
    fighters = {fighter.player: fighter for fighter in state.fighters}
    me, rivals = fighters[roster.me], [fighters[name] for name in roster.rivals]
    offers = (
        *(_living_offers(state, me, rivals) if me.is_alive else ()),
        *_trades(state, me, roster.rivals),
    )
    yield from _grammar(roster.rivals)
    yield from (verb for verb in offers if verb.is_possible)


def _grammar(rivals: tuple[str, ...]) -> Iterator[Verb]:
    player, weapon = Word("player", rivals), Word("weapon", tuple(WEAPONS))
    targeted = tuple(name for name in WEAPONS if WEAPONS[name].targeted)
    untargeted = tuple(name for name in WEAPONS if name not in targeted)
    macks, times = (
        LooseNumber("macks", 1, LARGEST_NUMBER),
        LooseNumber("times", 1, LARGEST_NUMBER, default=1),
    )
    forms: tuple[tuple[str, tuple[Word | LooseNumber, ...]], ...] = (
        (rules.GIVE, (player, weapon)),
        (rules.GIVE, (player, macks)),
        (rules.BUY, (weapon,)),
        (rules.HEAL, (macks,)),
        (rules.MOVE, (LooseNumber("x", 0, EDGE), LooseNumber("y", 0, EDGE))),
        (rules.USE, (Word("weapon", targeted), player, times)),
        (rules.USE, (Word("weapon", untargeted), times)),
        (rules.CLAIM, (weapon,)),
        (rules.REVIVE, (player,)),
    )
    for verb, arguments in forms:
        yield Verb(verb, "", arguments, ALIASES if verb == rules.USE else (), offered=False)


def _trades(state: State, me: Fighter, rivals: tuple[str, ...]) -> Iterator[Verb]:
    player = Word("player", rivals)
    affordable = tuple(name for name in WEAPONS if WEAPONS[name].cost <= me.macks)
    yield Verb(rules.BUY, "pays for one new copy.", (Word("weapon", affordable),))
    yield Verb(rules.GIVE, "hands over a weapon.", (player, Word("weapon", types_in(me.weapons))))
    if state.options.allows_mack_gifts(state.turn):
        macks = LooseNumber("macks", 1, me.macks)
        yield Verb(rules.GIVE, "hands over macks.", (player, macks), key="pay")


def _living_offers(state: State, me: Fighter, rivals: list[Fighter]) -> Iterator[Verb]:
    low, high = me.square.around(rules.STRIDE)
    yield Verb(
        rules.MOVE,
        f"goes to a square with x from {low.x} to {high.x} and y from {low.y} to {high.y}. Once.",
        (LooseNumber("x", low.x, high.x), LooseNumber("y", low.y, high.y)),
    )
    yield Verb(
        rules.HEAL,
        f"buys {rules.HEALTH_PER_MACK} Health for each mack. Once.",
        (LooseNumber("macks", 1, state.options.healing(me.health, me.macks)),),
    )
    yield from _attacks(me, [rival for rival in rivals if rival.is_alive])

    within_reach = types_in(
        copy
        for armoury in state.armouries
        if me.square.distance(CENTRES[armoury.colour]) <= rules.STRIDE + SPREAD
        for copy in armoury.weapons
    )
    advice = "takes a weapon from the armoury of the Colour where you end your move. Once."
    yield Verb(rules.CLAIM, advice, (Word("weapon", within_reach),))
    if me.macks >= rules.REVIVAL_FEE:
        dead = Word("player", tuple(rival.player for rival in rivals if not rival.is_alive))
        yield Verb(rules.REVIVE, f"raises a Dead player for {rules.REVIVAL_FEE}. Once.", (dead,))


def _attacks(me: Fighter, living: list[Fighter]) -> Iterator[Verb]:
    # How near each rival can be once both have moved.
    gaps = {rival.player: me.square.distance(rival.square) - 2 * rules.STRIDE for rival in living}
    nearest = min(gaps.values(), default=EDGE)
    for targeted in (True, False):
        uses = {
            name: count
            for name, weapon in WEAPONS.items()
            if weapon.targeted is targeted and weapon.range >= nearest
            if (count := most_uses(weapon, me.weapons, me.macks))
        }
        if not uses:
            continue
        weapons, times = Word("weapon", tuple(uses)), LooseNumber("times", 1, max(uses.values()), 1)
        whom = "one player" if targeted else "everyone in range"
        advice = f"attacks {whom} so many times. Own the weapon, or buy it in this same list."
        reach = max(WEAPONS[name].range for name in uses)
        targets = Word("player", tuple(name for name in gaps if gaps[name] <= reach))
        if targeted:
            yield Verb(rules.USE, advice, (weapons, targets, times))
        else:
            yield Verb(rules.USE, advice, (weapons, times), key="detonate")
