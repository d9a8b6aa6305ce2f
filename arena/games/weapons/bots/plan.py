"""One bot's turn: the march to Gold, and the arithmetic of healing and the rapier."""

from collections.abc import Callable, Iterable
from math import ceil
from typing import Final

from arena.actions import ActionMenu
from arena.bot import Cue
from arena.chance import Chance
from arena.games.weapons import rules
from arena.games.weapons.arms import WEAPONS, copies_of, copies_short, most_uses
from arena.games.weapons.board import CENTRES, Colour, Square
from arena.games.weapons.events import Healed
from arena.games.weapons.history import latest_report
from arena.games.weapons.rules import WeaponsOptions
from arena.games.weapons.state import Fighter
from arena.verbs import Action

RAPIER: Final = WEAPONS["rapier"]


def is_armed(fighter: Fighter) -> bool:
    return bool(copies_of(fighter.weapons, RAPIER.name))


def most_stabs(fighter: Fighter) -> int:
    return most_uses(RAPIER, fighter.weapons, fighter.macks)


class Plan:
    """One turn's actions, and the macks that they leave."""

    def __init__(self, cue: Cue) -> None:
        self._events = cue.view.memory.events
        view, report = cue.view, latest_report(self._events)
        assert isinstance(cue.menu, ActionMenu)
        self._bans, self._luck = cue.menu.bans, Chance(cue.seed)
        self.options, self.turn = view.terms.own(WeaponsOptions), report.turn + 1
        self.turns_left = self.options.turns - self.turn
        self.me = report.fighter(view.me)
        self.living = [one for one in report.fighters if one.is_alive]
        self.rivals = [one for one in self.living if one is not self.me]
        self.macks = self.me.macks
        self.actions: list[Action] = []
        # What it tells the table, if anything.
        self.remark = ""
        self.head_for(CENTRES[Colour.GOLD])

    @property
    def targets(self) -> list[Fighter]:
        """Those in reach if they stand still, and whom no red line spares."""
        near = (one for one in self.rivals if self.square.distance(one.square) <= RAPIER.range)
        return [rival for rival in near if self.may_harm(rival)]

    def may_harm(self, rival: Fighter) -> bool:
        return not any(ban.covers(_stabs(rival, 1)) for ban in self._bans)

    def last_healing(self, rival: Fighter) -> int:
        """The Health that they bought in the last turn."""
        return rules.HEALTH_PER_MACK * sum(
            event.cost
            for event in self._events
            if type(event) is Healed and (event.player, event.turn) == (rival.player, self.turn - 1)
        )

    def draw(self, label: str, among: range) -> int:
        """The same all match, and unknown to its rivals."""
        return self._luck.pick(among, label)

    def least(self, rivals: Iterable[Fighter], measure: Callable[[Fighter], int]) -> Fighter | None:
        """Ties go by lot."""
        return min(
            rivals,
            key=lambda rival: (measure(rival), self._luck.lot("target", self.turn, rival.player)),
            default=None,
        )

    def head_for(self, goal: Square) -> None:
        self.square = self.me.square.towards(goal, rules.STRIDE)
        self.actions = [action for action in self.actions if action["do"] != rules.MOVE]
        if self.square != self.me.square:
            self.actions.append({"do": rules.MOVE, "x": self.square.x, "y": self.square.y})

    def heal(self, macks: int) -> None:
        if (cost := self.options.healing(self.me.health, min(macks, self.macks))) > 0:
            self.macks -= cost
            self.actions.append({"do": rules.HEAL, "macks": cost})

    def heal_to(self, health: int) -> None:
        self.heal(ceil((health - self.me.health) / rules.HEALTH_PER_MACK))

    def arm(self) -> None:
        self.macks -= RAPIER.cost
        self.actions.append({"do": rules.BUY, "weapon": RAPIER.name})

    def stab(self, target: Fighter, times: int) -> None:
        """As often as it can, up to `times`, or else it only closes in.

        It makes for the target's square, from which no one move leads out of a rapier's range.
        """
        if not (times := min(times, most_uses(RAPIER, self.me.weapons, self.macks))):
            return
        self.head_for(target.square)
        if target in self.targets:
            room = rules.MOST_ACTIONS - len(self.actions) - 1
            rapiers = min(copies_short(RAPIER, self.me.weapons, times), room)
            self.actions += [{"do": rules.BUY, "weapon": RAPIER.name}] * rapiers
            self.actions.append(_stabs(target, times))


def _stabs(target: Fighter, times: int) -> Action:
    return {"do": rules.USE, "weapon": RAPIER.name, "player": target.player, "times": times}
