"""Ganging up on the leader. Whoever holds a rapier is counted in, so no talk has to be read."""

from math import ceil
from typing import Final

from arena.games.weapons import rules
from arena.games.weapons.arms import price
from arena.games.weapons.bots.plan import RAPIER, Plan, is_armed, most_stabs

# The most healing that a leader is expected to repeat, and a margin on top, in percent.
USUAL_HEALING: Final = 200
MARGIN: Final = 110
# Before the last turn, the posse must be able to afford this many times the stabs that it needs.
RESERVE: Final = 1.5
# It gives up tribute to chase a distant leader only with so few turns left.
CHASE: Final = 3


def hunt(plan: Plan, percents: range) -> None:
    """It acts once it trails, and so much of the match has gone as it draws from `percents`."""
    leader = plan.least(plan.rivals, lambda rival: -rival.macks)
    if not leader or leader.macks <= plan.me.macks:
        return
    # All must pick the same one of several leaders, so a lot of its own comes last.
    level = (rival for rival in plan.rivals if rival.macks == leader.macks)
    leader = plan.least(level, lambda rival: rival.health) or leader
    if not plan.may_harm(leader):
        return
    is_time = 100 * plan.turn >= plan.draw("arming", percents) * plan.options.turns
    # Healing comes before the blows.
    healing = plan.options.healing(
        leader.health, plan.last_healing(leader) // rules.HEALTH_PER_MACK
    )
    stabs = RAPIER.uses_to_kill(leader.health + max(healing, 0) * rules.HEALTH_PER_MACK)
    if is_time and price(RAPIER, plan.me.weapons, stabs) <= plan.macks:
        # It needs no help, and gives no warning.
        plan.stab(leader, stabs)
        return
    if not is_armed(plan.me):
        if is_time and plan.turns_left and plan.macks >= RAPIER.cost:
            plan.arm()
            plan.remark = f"{leader.player} leads. I'm buying a rapier. Who else?"
        return
    if plan.turns_left > CHASE and plan.me.square.distance(leader.square) > rules.STRIDE:
        return

    health = leader.health + min(plan.last_healing(leader), USUAL_HEALING)
    needed, mine = RAPIER.uses_to_kill(health * MARGIN // 100), most_stabs(plan.me)
    ours = sum(most_stabs(one) for one in plan.living if one is not leader and is_armed(one))
    if mine and (not plan.turns_left or ours >= needed * RESERVE):
        # In the last turn, macks that don't win are worth little.
        plan.stab(leader, ceil(needed * mine / ours) if plan.turns_left else mine)
        if plan.macks >= RAPIER.usage:
            plan.remark = f"{leader.player} leads with {leader.macks:,}. Rapiers out, this turn."


def fortify(plan: Plan, health: int) -> None:
    """A leader also outheals the whole posse, if half its macks will do it."""
    if all(rival.macks <= plan.me.macks for rival in plan.rivals):
        safe = RAPIER.damage * sum(map(most_stabs, filter(is_armed, plan.rivals))) + 1
        if (safe - plan.me.health) // rules.HEALTH_PER_MACK <= plan.macks // 2:
            health = max(health, safe)
    plan.heal_to(health)
