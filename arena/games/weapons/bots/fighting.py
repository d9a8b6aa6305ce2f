"""When a bot fights: alone and without warning if it can afford to, or else in a posse."""

from math import ceil
from typing import Final

from arena.games.weapons import rules
from arena.games.weapons.bots.plan import RAPIER, Plan, is_armed, most_stabs
from arena.games.weapons.state import Fighter
from arena.text import listed

# Before the last turn, the posse must be able to afford this many times the stabs that it needs.
RESERVE: Final = 1.5
# It gives up tribute to chase a distant leader only with so few turns left.
CHASE: Final = 3


def fight(plan: Plan, percents: range) -> None:
    """It picks no quarrel until so much of the match has gone as it draws from `percents`."""
    is_time = 100 * plan.turn >= plan.draw("arming", percents) * plan.options.turns
    ahead = [rival for rival in plan.rivals if rival.macks > plan.me.macks]
    if victim := _lone_victim(plan, ahead, is_time):
        plan.kill(victim)
    elif not ahead:
        _warn_off(plan)
    # All must pick the same one of several leaders, so its own lot comes last.
    elif (leader := plan.least(ahead, lambda r: (-r.macks, r.health))) and plan.may_harm(leader):
        if is_armed(plan.me):
            _join_the_posse(plan, leader)
        elif is_time and plan.turns_left and plan.macks >= RAPIER.cost:
            plan.arm()
            plan.remark = f"{leader.player} leads. I'm buying a rapier. Who else?"


def fortify(plan: Plan, health: int) -> None:
    """A leader also outheals the whole posse, if half its macks will do it."""
    if all(rival.macks <= plan.me.macks for rival in plan.rivals):
        safe = RAPIER.damage * sum(map(most_stabs, filter(is_armed, plan.rivals))) + 1
        if (safe - plan.me.health) // rules.HEALTH_PER_MACK <= plan.macks // 2:
            health = max(health, safe)
    plan.heal_to(health)


def _lone_victim(plan: Plan, ahead: list[Fighter], is_time: bool) -> Fighter | None:
    killable = list(filter(plan.can_kill, plan.rivals))
    deadly = [rival for rival in plan.rivals if most_stabs(rival) * RAPIER.damage >= plan.health]
    harmless = [rival for rival in killable if rival not in deadly]
    if len(plan.rivals) == len(killable) == 1:
        # That ends the match.
        return killable[0]
    is_standoff = any(is_armed(rival) or rival not in killable for rival in deadly)
    if len(plan.rivals) == 2 and is_standoff and harmless:
        # If the other two fought, the bystander would win.
        return harmless[0]
    if not ahead:
        # A leader is everyone's target, so it strikes first.
        threats = (rival for rival in killable if rival in deadly and is_armed(rival))
        return plan.least(threats, lambda rival: -rival.macks)
    # By lot, or it would be safe to stay second. One who has left Gold comes first, while in reach.
    richer = (rival for rival in killable if rival in ahead and is_time)
    return plan.least(richer, lambda rival: rival.holds_gold)


def _warn_off(plan: Plan) -> None:
    """Of several who share the lead, only the first speaks."""
    names = [rival.player for rival in plan.newly_armed if plan.may_harm(rival)]
    if names and plan.me is max(plan.living, key=lambda one: one.macks):
        plan.remark = f"{listed(names)}: once that rapier could kill me, I'll strike first."


def _join_the_posse(plan: Plan, leader: Fighter) -> None:
    """Whoever holds a rapier is counted in, so no talk has to be read."""
    if plan.turns_left > CHASE and plan.me.square.distance(leader.square) > rules.STRIDE:
        return
    needed, mine = plan.stabs_to_kill(leader), most_stabs(plan.me)
    ours = sum(most_stabs(one) for one in plan.living if one is not leader and is_armed(one))
    if mine and (not plan.turns_left or ours >= needed * RESERVE):
        # In the last turn, macks that don't win are worth little.
        plan.stab(leader, ceil(needed * mine / ours) if plan.turns_left else mine)
        if plan.macks >= RAPIER.usage:
            plan.remark = f"{leader.player} leads with {leader.macks:,}. Rapiers out, this turn."
