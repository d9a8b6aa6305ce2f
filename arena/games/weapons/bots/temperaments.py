"""The Weapons bots that do something. Their numbers go by lot, so no one wall beats them all."""

from arena.games.weapons import rules
from arena.games.weapons.bots.fighting import fight, fortify
from arena.games.weapons.bots.marcher import Marcher
from arena.games.weapons.bots.plan import RAPIER, Plan, most_stabs
from arena.games.weapons.state import Fighter


class Medic(Marcher):
    idea = "Spends about a third of all it earns on healing, and is slow to fight."

    def spend(self, plan: Plan) -> None:
        options = plan.options
        wage = options.income + options.tribute // len(plan.living)
        earned = options.start_macks + wage * (plan.turn - 1)
        budget = earned * plan.draw("share", range(27, 41)) // 100
        plan.heal_to(rules.FRESH_HEALTH + budget * rules.HEALTH_PER_MACK)
        fight(plan, range(67, 117))


class Brawler(Marcher):
    idea = "Arms early, and stabs the leader, or else a weakling on Gold."

    def spend(self, plan: Plan) -> None:
        fortify(plan, plan.draw("health", range(300, 501)))
        on_gold = (rival for rival in plan.targets if rival.holds_gold)
        weakest = plan.least(on_gold, lambda rival: rival.health)
        if weakest and plan.cost_to_kill(weakest) <= plan.macks // 3:
            plan.kill(weakest)
            plan.remark = f"Gold is crowded, and {weakest.player} is the weakest on it."
        else:
            fight(plan, range(9, 51))


class Fort(Marcher):
    idea = "Heals to the cap, or else to 700 or more, saves the rest, and is slow to fight."

    def spend(self, plan: Plan) -> None:
        fortify(plan, plan.draw("health", range(700, 1401)))
        fight(plan, range(67, 117))


class Sentry(Marcher):
    idea = "Heals as Guard does, and harms nobody."

    def spend(self, plan: Plan) -> None:
        fortify(plan, max(map(most_stabs, plan.rivals), default=0) * RAPIER.damage + 1)


class Guard(Sentry):
    idea = "Heals to just above the most rapier damage that any one rival can afford."

    def spend(self, plan: Plan) -> None:
        super().spend(plan)
        fight(plan, range(51, 117))


class Raider(Marcher):
    idea = "Heals, and from turn 3 goes anywhere for a kill that would pay."

    def spend(self, plan: Plan) -> None:
        fortify(plan, plan.draw("health", range(300, 501)))
        affordable = filter(plan.can_kill, plan.rivals if plan.turn >= 3 else ())
        prey = plan.least(affordable, lambda rival: -_profit(plan, rival))
        if prey and _profit(plan, prey) > 0:
            plan.kill(prey)
        else:
            fight(plan, range(17, 67))


def _profit(plan: Plan, prey: Fighter) -> int:
    """The loot, and the tribute that the kill would win or the trip would lose, less the cost."""
    options, others = plan.options, sum(rival.holds_gold for rival in plan.rivals)
    share = options.tribute // (others + 1)
    if prey.holds_gold:
        tribute = (options.tribute // others - share) * (plan.turns_left + 1)
    else:
        tribute = -share * (plan.me.square.distance(prey.square) // rules.STRIDE)
    return options.loot_from(prey.macks) + tribute - plan.cost_to_kill(prey)
