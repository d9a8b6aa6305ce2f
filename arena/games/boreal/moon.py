"""The Moon: powers and crafting."""

from collections.abc import Mapping
from dataclasses import replace

from arena.actions import actions_in, skipped
from arena.chance import Chance
from arena.events import Event
from arena.games.boreal.events import Built, Burned, Crafted, Invoked, Marked, Peeked
from arena.games.boreal.roles import Role, craft, success
from arena.games.boreal.rules import CRAFT, MOST_ATTEMPTS, POWER, StageName
from arena.games.boreal.state import Member, State
from arena.games.boreal.totems import MOST_HELD, Totem, pile
from arena.menu import Move
from arena.stages import Step


class Moon:
    def __init__(self, state: State, chance: Chance) -> None:
        self.state = state
        self.chance = chance
        self.living = state.living
        self.held = {name: list(member.totems) for name, member in self.living.items()}
        self.attempts: dict[str, int] = {}
        self.targets: dict[str, str] = {}
        self.events: list[Event] = []

    def resolve(self, moves: Mapping[str, Move]) -> Step[State]:
        for player, move in moves.items():
            self._read(player, move)
        for _, target in self._powers(Role.FIREKEEPER):
            self._burn(target)
        for player, attempts in self.attempts.items():
            if attempts:
                self._craft(self.living[player], attempts)
        for builder, target in self._powers(Role.BUILDER):
            self._build(builder, self.living[target])
        for watcher, target in self._powers(Role.WATCHER):
            self._peek(watcher, target)
        marked = [target for _, target in self._powers(Role.SINGER)]
        self.events += [Marked(audience=(name,), player=name) for name in marked]

        members = tuple(
            member
            if member.exiled
            else replace(
                member,
                totems=pile(self.held[member.player]),
                marks=marked.count(member.player),
                gifts=(*member.gifts, ()),
            )
            for member in self.state.members
        )
        return Step(replace(self.state, members=members, stage=StageName.MORNING), self.events)

    def _read(self, player: str, move: Move) -> None:
        for action in actions_in(move, CRAFT):
            if player in self.attempts:
                self.events.append(skipped(player, action, "A Moon takes one craft."))
            elif action["attempts"] > MOST_ATTEMPTS:
                self.events.append(skipped(player, action, f"The most is {MOST_ATTEMPTS}."))
            else:
                self.attempts[player] = action["attempts"]
        for action in actions_in(move, POWER):
            if player in self.targets:
                self.events.append(skipped(player, action, "A Moon takes one power."))
                continue
            role, target = self.living[player].role, action["player"]
            self.targets[player] = target
            if role is not Role.WATCHER:
                self.events.append(
                    Invoked(audience=(player,), player=player, role=role, target=target)
                )

    def _powers(self, role: Role) -> list[tuple[str, str]]:
        return [pair for pair in self.targets.items() if self.living[pair[0]].role is role]

    def _burn(self, player: str) -> None:
        hunger = self.held[player].count(Totem.HUNGER)
        self.held[player] = [totem for totem in self.held[player] if totem is not Totem.HUNGER]
        self.events.append(Burned(audience=(player,), player=player, hunger=hunger))

    def _craft(self, member: Member, attempts: int) -> None:
        player = member.player

        def roll(purpose: str, attempt: int) -> int:
            return self.chance.below(100, "craft", player, purpose, attempt)

        made = craft(member.role, member.team, attempts, roll)
        lost = tuple(totem for totem in made if not self._keep(player, totem))
        self.events.append(
            Crafted(audience=(player,), player=player, attempts=attempts, made=made, lost=lost)
        )

    def _build(self, builder: str, member: Member) -> None:
        player = member.player
        totem = success(member.role, member.team, self.chance.below(100, "extra", builder))
        kept = self._keep(player, totem)
        self.events.append(Built(audience=(player,), player=player, totem=totem, kept=kept))

    def _peek(self, watcher: str, target: str) -> None:
        held = self.held[target]
        totem = self.chance.pick(held, "peek", watcher) if held else None
        self.events.append(Peeked(audience=(watcher,), player=watcher, target=target, totem=totem))

    def _keep(self, player: str, totem: Totem) -> bool:
        if fits := len(self.held[player]) < MOST_HELD:
            self.held[player].append(totem)
        return fits
