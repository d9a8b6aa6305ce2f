"""The Trust bots that do something."""

from typing import Final

from arena.games.trust.bots.dealer import Dealer
from arena.games.trust.bots.hiring import hit, late_hit, shield
from arena.games.trust.bots.outlook import Outlook
from arena.games.trust.orders import Request
from arena.games.trust.rules import PROFIT, dollars

# How often the Hitman strikes before the last rounds.
NERVE: Final = 0.6


class Hitman(Dealer):
    idea = "In most rounds, pays to kill the richest rival, unless it leads."

    def hire(self, outlook: Outlook) -> Request | None:
        if outlook.lead > 0:
            return shield(outlook)
        if outlook.is_late and outlook.ahead:
            return late_hit(outlook)
        return hit(outlook, outlook.rivals) if outlook.dice("nerve").random() < NERVE else None


class Turtle(Dealer):
    idea = "Pays to protect itself whenever nobody is richer, and kills only near the end."

    def hire(self, outlook: Outlook) -> Request | None:
        return late_hit(outlook) if outlook.ahead else shield(outlook)


class Trader(Dealer):
    idea = f"Finds a partner in private, and gives them all {dollars(PROFIT)} while they pay back."
    seeks_a_partner = True

    def hire(self, outlook: Outlook) -> Request | None:
        return shield(outlook) if outlook.lead > 0 else late_hit(outlook)
