"""The ten steps of a turn. Each finishes for everyone before the next begins."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from arena.actions import actions_in, skipped
from arena.chance import Chance
from arena.events import EVERYONE, Event
from arena.games.weapons import arms, rules
from arena.games.weapons.arms import WEAPONS
from arena.games.weapons.board import COLOURS, EDGE, Square
from arena.games.weapons.events import (
    Bought,
    Claimed,
    Died,
    Earned,
    Ended,
    Entry,
    Fired,
    Gave,
    Healed,
    Looted,
    Moved,
    Reported,
    Revived,
    Share,
    Wounded,
)
from arena.games.weapons.standings import standings
from arena.games.weapons.state import Armoury, Fighter, State
from arena.menu import Move
from arena.stages import Step
from arena.text import counted
from arena.verbs import Action


class _Refused(Exception):
    """With a sentence for the player. It is raised before anything has changed."""


def report(state: State) -> Reported:
    return Reported(
        audience=EVERYONE,
        turn=state.played,
        night=state.options.calendar.night_of(state.played),
        fighters=state.fighters,
        armouries=state.armouries,
    )


def after_talk(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    return Step(replace(state, talked=state.talked + 1), [])


def resolve(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    state, events = _Resolver(state, moves, chance).play()
    return Step(state, [*events, report(state), *([_ending(state)] if state.over else [])])


def _ending(state: State) -> Ended:
    rows = standings(state.fighters, state.played)
    return Ended(
        audience=EVERYONE,
        turn=state.played,
        winners=tuple(row.player for row in rows if row.place == 1),
        macks=rows[0].score,
        survivors=sum(fighter.is_alive for fighter in state.fighters),
    )


def _check_purse(fighter: Fighter, cost: int) -> None:
    if cost > fighter.macks:
        raise _Refused(f"It takes {counted(cost, 'mack')}, and {fighter.macks:,} remained.")


def _positive(amount: int) -> int:
    if not amount:
        raise _Refused("An amount must be 1 or more.")
    return amount


def _most_worn(fighter: Fighter, weapon: str) -> arms.Copy:
    if not (copies := arms.copies_of(fighter.weapons, weapon)):
        raise _Refused(f"{fighter.player} had no {weapon}.")
    return copies[0]


class _Resolver:
    def __init__(self, state: State, moves: Mapping[str, Move], chance: Chance) -> None:
        self.opening, self.options, self.moves, self.chance = state, state.options, moves, chance
        self.fighters = {fighter.player: fighter for fighter in state.fighters}
        self.armouries = {armoury.colour: armoury.weapons for armoury in state.armouries}
        # By victim, then by attacker.
        self.hits: dict[str, Counter[str]] = defaultdict(Counter)
        self.events: list[Event] = []

    def play(self) -> Step[State]:
        self._step(rules.GIVE, self._give)
        self._deliver_gifts()
        self._step(rules.BUY, self._buy)
        self._step(rules.HEAL, self._heal)
        self._step(rules.MOVE, self._move)
        self._step(rules.USE, self._fire)
        self._land_hits()
        self._loot()
        self._step(rules.CLAIM, self._claim, self.chance.shuffled(self.fighters, "claims"))
        self._step(rules.REVIVE, self._revive, self.chance.shuffled(self.fighters, "revivals"))
        self._pay()

        turn = self.opening.turn
        fighters = tuple(self.fighters.values())
        armouries = tuple(Armoury(*stock) for stock in self.armouries.items())
        over = turn == self.options.turns or len(self._living()) <= 1
        return Step(State(self.options, fighters, armouries, played=turn, over=over), self.events)

    def _step(
        self, verb: str, do: Callable[[Fighter, Action], None], order: Iterable[str] = ()
    ) -> None:
        # Taken first, so that a player revived in this step doesn't act in it.
        able = self.fighters if verb in rules.OPEN_TO_THE_DEAD else self._living()
        for player in order or self.fighters:
            for earlier, action in enumerate(actions_in(self.moves[player], verb)):
                try:
                    if player not in able:
                        raise _Refused("The Dead may only talk, give and buy.")
                    if earlier and verb in rules.ONCE_A_TURN:
                        raise _Refused(f"Only the first {verb} of a turn counts.")
                    do(self.fighters[player], action)
                except _Refused as reason:
                    self.events.append(skipped(player, action, str(reason)))

    def _give(self, giver: Fighter, action: Action) -> None:
        if "weapon" in action:
            copy = _most_worn(giver, action["weapon"])
            self._change(giver, weapons=arms.without(giver.weapons, copy))
            self._tell(Gave, giver, recipient=action["player"], copy=copy)
            return
        if not self.options.allows_mack_gifts(self.opening.turn):
            raise _Refused(f"Macks can't be given in the last {rules.GIFTLESS_TURNS} turns.")
        _check_purse(giver, macks := _positive(action["macks"]))
        self._change(giver, macks=giver.macks - macks)
        self._tell(Gave, giver, recipient=action["player"], macks=macks)

    def _deliver_gifts(self) -> None:
        for gift in (event for event in self.events if isinstance(event, Gave)):
            taker = self.fighters[gift.recipient]
            weapons = arms.racked(*taker.weapons, gift.copy) if gift.copy else taker.weapons
            self._change(taker, macks=taker.macks + gift.macks, weapons=weapons)

    def _buy(self, buyer: Fighter, action: Action) -> None:
        weapon = WEAPONS[action["weapon"]]
        _check_purse(buyer, weapon.cost)
        weapons = arms.racked(*buyer.weapons, arms.new_copy(weapon))
        self._change(buyer, macks=buyer.macks - weapon.cost, weapons=weapons)
        self._tell(Bought, buyer, weapon=weapon.name, cost=weapon.cost)

    def _heal(self, patient: Fighter, action: Action) -> None:
        cost = self.options.healing(patient.health, _positive(action["macks"]))
        if cost < 1:
            raise _Refused(f"Health can't pass {self.options.heal_cap:,}.")
        _check_purse(patient, cost)
        health = patient.health + cost * rules.HEALTH_PER_MACK
        self._change(patient, macks=patient.macks - cost, health=health)
        self._tell(Healed, patient, cost=cost, health=health)

    def _move(self, mover: Fighter, action: Action) -> None:
        square = Square(action["x"], action["y"])
        if max(square) > EDGE:
            raise _Refused(f"The board ends at {EDGE}.")
        if (distance := mover.square.distance(square)) > rules.STRIDE:
            raise _Refused(f"It is {distance} squares away, and the most is {rules.STRIDE}.")
        if distance:
            self._change(mover, square=square)
            self._tell(Moved, mover, origin=mover.square, square=square)

    def _fire(self, user: Fighter, action: Action) -> None:
        weapon, target = WEAPONS[action["weapon"]], action.get("player")
        times = min(_positive(action["times"]), weapon.paid_uses(user.macks))
        _most_worn(user, weapon.name)
        _check_purse(user, weapon.usage)

        if target:
            exposed = [target]
        else:
            exposed = [name for name in self.fighters if weapon.hits_user or name != user.player]
        reached = [
            name
            for name in exposed
            if user.square.distance(self.fighters[name].square) <= weapon.range
        ]
        missed = weapon.targeted and not reached
        weapons = user.weapons
        if not missed:
            times = min(times, arms.uses_in(weapons, weapon.name))
            weapons = arms.worn(weapons, weapon.name, times)
        struck = tuple(name for name in reached if self.fighters[name].is_alive)
        for name in struck:
            self.hits[name][user.player] += times * weapon.damage

        cost = times * weapon.usage
        self._change(user, macks=user.macks - cost, weapons=weapons)
        self._tell(
            Fired,
            user,
            weapon=weapon.name,
            target=target,
            times=times,
            cost=cost,
            missed=missed,
            struck=struck,
            destroyed=len(user.weapons) - len(weapons),
        )

    def _land_hits(self) -> None:
        for victim in self._those_hit():
            hits = self.hits[victim.player]
            health = max(victim.health - hits.total(), 0)
            damage = tuple(Share(*hit) for hit in hits.items())
            self._tell(Wounded, victim, damage=damage, health=health)
            if health:
                self._change(victim, health=health)
                continue
            if colour := COLOURS.get(victim.square):
                self.armouries[colour] = arms.racked(*self.armouries[colour], *victim.weapons)
            self._change(victim, health=0, weapons=(), died=self.opening.turn)
            self._tell(Died, victim, square=victim.square, weapons=victim.weapons)

    def _loot(self) -> None:
        living = self._living()
        for victim in (fighter for fighter in self._those_hit() if not fighter.is_alive):
            hits = {name: hit for name, hit in self.hits[victim.player].items() if name in living}
            loot, damage = self.options.loot_from(victim.macks), sum(hits.values())
            parts = ((name, loot * hit // damage) for name, hit in hits.items())
            if shares := tuple(Share(name, part) for name, part in parts if part):
                for share in shares:
                    self._credit(share.player, share.amount)
                    self._credit(victim.player, -share.amount)
                self._tell(Looted, victim, shares=shares)

    def _claim(self, claimant: Fighter, action: Action) -> None:
        if not (colour := COLOURS.get(claimant.square)):
            raise _Refused(f"{claimant.square} has no Colour, and so no armoury.")
        if not (copies := arms.copies_of(self.armouries[colour], action["weapon"])):
            raise _Refused(f"{colour}'s armoury had no {action['weapon']}.")
        best = copies[-1]
        self.armouries[colour] = arms.without(self.armouries[colour], best)
        self._change(claimant, weapons=arms.racked(*claimant.weapons, best))
        self._tell(Claimed, claimant, colour=colour, copy=best)

    def _revive(self, reviver: Fighter, action: Action) -> None:
        name = action["player"]
        if any(fighter.player == name and fighter.is_alive for fighter in self.opening.fighters):
            raise _Refused(f"{name} was alive when the turn began.")
        _check_purse(reviver, rules.REVIVAL_FEE)
        if self.fighters[name].is_alive:
            raise _Refused(f"The lot chose another player to revive {name}.")
        self._credit(reviver.player, -rules.REVIVAL_FEE)
        self._change(self.fighters[name], health=rules.FRESH_HEALTH, died=None)
        self._tell(Revived, reviver, target=name, cost=rules.REVIVAL_FEE)

    def _pay(self) -> None:
        living, income = self._living(), self.options.income
        on_gold = tuple(name for name in living if self.fighters[name].holds_gold)
        tribute = self.options.tribute // len(on_gold) if on_gold else 0
        for name in living:
            self._credit(name, income + tribute if name in on_gold else income)
        self.events.append(
            Earned(
                audience=EVERYONE,
                turn=self.opening.turn,
                living=living,
                on_gold=on_gold,
                income=income,
                tribute=tribute,
            )
        )

    def _living(self) -> tuple[str, ...]:
        return tuple(name for name, fighter in self.fighters.items() if fighter.is_alive)

    def _those_hit(self) -> list[Fighter]:
        return [fighter for name, fighter in self.fighters.items() if name in self.hits]

    def _credit(self, player: str, macks: int) -> None:
        fighter = self.fighters[player]
        self._change(fighter, macks=fighter.macks + macks)

    def _change(self, fighter: Fighter, **changes: Any) -> None:
        self.fighters[fighter.player] = replace(fighter, **changes)

    def _tell(self, type_: type[Entry], fighter: Fighter, **facts: Any) -> None:
        turn = self.opening.turn
        self.events.append(type_(audience=EVERYONE, turn=turn, player=fighter.player, **facts))
