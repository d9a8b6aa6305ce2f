"""The rules in words, made from the game's own numbers."""

from arena.games.weapons import rules
from arena.games.weapons.arms import WEAPONS, Weapon
from arena.games.weapons.board import CENTRES, EDGE, SPREAD
from arena.games.weapons.rules import WeaponsOptions
from arena.text import counted, listed


def rulebook(options: WeaponsOptions, seats: int) -> str:
    centres = listed(f"{colour} {centre}" for colour, centre in CENTRES.items())
    talk = f"{counted(options.talk_windows, 'window')} of talk, then " * bool(options.talk_windows)
    cap = f", up to {options.heal_cap:,} Health" if options.heal_cap else ", with no limit"
    entries = map(_entry, WEAPONS.values())
    return "\n\n".join(
        (
            f"Weapons has {seats} players and {counted(options.turns, 'turn')}. The living player"
            " with the most macks (money) at the end wins; equals share the pot. The Dead rank"
            " below the living, by the latest death and then by macks. Weapons and Health score"
            " nothing. The match ends early if a turn leaves at most one player alive. Everyone"
            f" starts with {rules.FRESH_HEALTH} Health, {counted(options.start_macks, 'mack')} and"
            f" no weapons. {options.calendar.in_words('turn')}",
            f"The board's x and y run from 0 to {EDGE}. Players may share a square. Distance is the"
            f" larger of the x and y differences. Squares within {SPREAD} of these centres have a"
            f" Colour, and each Colour has an armoury, at first empty: {centres}.",
            f"A turn is {talk}one window of talk and actions. All players act at once, step by"
            " step; your list's order counts only within a step. An invalid or unaffordable action"
            " is skipped, free. Only your first heal, move, claim and revive of a turn count. The"
            " Dead can only talk, give and buy. Divisions round down.\n"
            "1. give a weapon or macks to anyone, anywhere. A gift can be used in that turn, but"
            " not passed on."
            f" Macks can't be given in the last {rules.GIFTLESS_TURNS} turns.\n"
            "2. buy weapons. You can own several copies of a type.\n"
            f"3. heal yourself: {rules.HEALTH_PER_MACK} Health for each mack{cap}.\n"
            f"4. move up to {rules.STRIDE} squares.\n"
            "5. use weapons, as many times as you can pay for and their wear allows. Range is"
            " measured after everyone has moved. A target out of range is missed: you pay, but the"
            " weapon doesn't wear. Giving and using take your most worn copy.\n"
            "6. All hits land together, so the dying still fire. At 0 Health you are Dead, and"
            " your weapons go to the armoury of your square's Colour, or are destroyed if it has"
            " none.\n"
            f"7. Loot: {options.loot_percent}% of the macks that a victim has left go to those who"
            " hit them in this turn and survived, in proportion to damage. If none survived,"
            " nothing is taken.\n"
            "8. claim, free, the least worn copy of a type in the armoury where you stand.\n"
            f"9. revive, for {rules.REVIVAL_FEE} macks, a player who was Dead when the turn began."
            f" They rise where they lie, however far off, with {rules.FRESH_HEALTH} Health. Rival"
            " claims and revivals go by lot.\n"
            f"10. Each living player gains {counted(options.income, 'mack')}. The living on Gold"
            f" also split a tribute of {counted(options.tribute, 'mack')} evenly.",
            "\n".join(("A use hits one player, unless said otherwise.", *entries)),
            "Everything is public but private talk and skipped actions. Promises bind nobody.",
        )
    )


def _entry(weapon: Weapon) -> str:
    life = counted(weapon.lifespan, "use") if weapon.lifespan else "for ever"
    blast = f" Hits everyone in range, {'you too' if weapon.hits_user else 'but not you'}."
    return (
        f"{weapon.name}: costs {weapon.cost}, range {weapon.range}, damage {weapon.damage},"
        f" {counted(weapon.usage, 'mack')} a use, lasts {life}.{'' if weapon.targeted else blast}"
    )
