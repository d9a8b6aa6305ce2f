"""What a bot makes of the round from its own view."""

from collections.abc import Sequence
from functools import cached_property
from random import Random as Dice

from arena.actions import ActionMenu
from arena.bot import Cue
from arena.games.trust.history import PlayedRound, named_killers
from arena.games.trust.rules import LAST_STANDING, MINIMUM, Service, TrustOptions
from arena.verbs import Number, Word


class Outlook:
    def __init__(self, cue: Cue) -> None:
        self._cue, self.me = cue, cue.view.me
        *self.past, self.current = PlayedRound.read(cue.view.memory.events)
        self.banks = self.current.before
        self.bank = self.banks[self.me]
        self._rounds = cue.view.terms.own(TrustOptions).rounds

    def dice(self, label: str) -> Dice:
        """They fall alike in every window of a round, so a bot keeps to its plan."""
        return Dice(f"{self._cue.seed} {self.current.round} {label}")

    @cached_property
    def rivals(self) -> list[str]:
        """The richest first, with ties by lot."""
        names = [name for name in self._cue.view.arrange(self.current.players) if name != self.me]
        self.dice("ties").shuffle(names)
        return sorted(names, key=lambda name: -self.banks[name])

    @property
    def ahead(self) -> list[str]:
        return [name for name in self.rivals if self.banks[name] > self.bank]

    @property
    def lead(self) -> int:
        """Over the richest rival. It is negative for a bot that is behind."""
        return self.bank - self.banks[self.rivals[0]]

    @property
    def killers(self) -> set[str]:
        return named_killers(self.past)

    @property
    def may_be_last(self) -> bool:
        """Whether the limit, or one more death, would end the match with this round."""
        return self.current.round == self._rounds or len(self.rivals) == LAST_STANDING

    @property
    def is_late(self) -> bool:
        return self.may_be_last or self.current.round + 1 == self._rounds

    @property
    def largest_hit(self) -> int:
        """The most that one rival can pay for a kill, or 0 if none can."""
        most = self.banks[self.rivals[0]]
        return most if most >= MINIMUM[Service.KILL] else 0

    def targets(self, service: Service, amount: int) -> Sequence[str]:
        """Those that its bank, a truce and its red lines leave it."""
        assert isinstance(self._cue.menu, ActionMenu)
        for verb in self._cue.menu.offered:
            match verb.arguments:
                case Word(among=names), Number(most=most) if verb.name == service:
                    return names if most >= amount else ()
        return ()
