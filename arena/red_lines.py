"""Limits that a coach puts on their own agent. They narrow its menu, so nothing can cross them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final, NamedTuple

from arena.conditions import (
    BEFORE_NIGHT,
    FROM_NIGHT,
    LEADING,
    LEADS,
    Case,
    Condition,
    FieldSizes,
    name_and_number,
    spelled,
)
from arena.errors import BadRedLine, BadSetup
from arena.names import LONGEST, find_name
from arena.text import excerpt, listed, quoted
from arena.verbs import Verb

if TYPE_CHECKING:
    from arena.game import View

MOST_RED_LINES: Final = 12
MOST_CONDITIONS: Final = 3


@dataclass(frozen=True, slots=True)
class RedLine:
    kind: str
    # None for everyone.
    player: str | None = None
    # All must hold, and those that are about a rival must hold of the same one.
    when: tuple[str, ...] = ()

    def naming(self, argument: str) -> tuple[tuple[str, str], ...]:
        """The words for a `Ban`: the line's player as this argument, or none for everyone."""
        return ((argument, self.player),) if self.player else ()


class TypedLine(NamedTuple):
    """A line as it was given, before it is read."""

    kind: str
    player: str = ""
    when: Sequence[str] = ()


class Applied(NamedTuple):
    """A line whose conditions hold just now."""

    line: RedLine
    # The rival of whom they hold. None if the line is about everyone.
    rival: str | None
    # Empty for a line with no conditions.
    why: str

    @property
    def plain(self) -> RedLine:
        """The line without conditions that it comes to."""
        return RedLine(self.line.kind, self.rival)


def covered(names: Iterable[str], lines: Iterable[RedLine], kind: str) -> list[str]:
    """Those of the names to which a line of this kind applies, whatever happens."""
    named = {line.player for line in lines if line.kind == kind and not line.when}
    return [name for name in names if name in named or None in named]


@dataclass(frozen=True, slots=True)
class RedLineKind:
    name: str
    label: str
    # With {} for the player's name. None if it can't be about a player.
    about_one: str | None
    # None if it must be about a player.
    about_everyone: str | None = None
    # The kind that it contradicts.
    opposite: str | None = None
    # The other kinds that have nothing left to decide, where this one has applied before them.
    overrides: tuple[str, ...] = ()
    # The kinds that it holds back, if it comes before them.
    limits: tuple[str, ...] = ()
    # The verb that it rules out, if that is all that it does. A rival is that verb's `player`.
    verb: str = ""


class RedLineKinds:
    """The red lines that one game offers, and their conditions."""

    def __init__(
        self,
        *kinds: RedLineKind,
        conditions: Iterable[Condition] = (),
        first: RedLine | None = None,
    ) -> None:
        """`first` is a sound line to suggest to a coach who has never drawn one."""
        self.first = first
        self.kinds = {kind.name: kind for kind in kinds}
        self.conditions = {condition.name: condition for condition in conditions}

    @property
    def can_clash(self) -> bool:
        """Whether the order of a coach's lines can matter."""
        return any(kind.opposite for kind in self.kinds.values())

    def describe(self, line: RedLine, me: str) -> str:
        """A sentence with no full stop. `me` is the agent's name."""
        kind = self.kinds[line.kind]
        of_rival, of_moment = (
            [condition.worded(me, number) for condition, number in conditions]
            for conditions in self._conditions(line)
        )
        whom = line.player or (of_rival and f"anyone who {listed(of_rival)}")
        words = str(kind.about_one).format(whom) if whom else str(kind.about_everyone)
        proviso = [f"if {line.player} {listed(of_rival)}"] if line.player and of_rival else []
        sentence = ", ".join([*of_moment, words[0].lower() + words[1:], *proviso])
        return sentence[0].upper() + sentence[1:]

    def read(
        self, kind: str, player: str, rivals: Collection[str], when: Sequence[str] = ()
    ) -> RedLine:
        """A line as it was typed. An empty `player` means everyone."""
        known = self.kinds.get(spelled(kind))
        if known is None:
            raise BadRedLine(f"The kinds of red line are: {', '.join(self.kinds)}.")
        name = find_name(player, rivals) if player.strip() else None
        if player.strip() and not name:
            raise BadRedLine(f"No rival called {excerpt(player, LONGEST)} is in play.")
        line = RedLine(known.name, name, self._read_conditions(known, when))
        is_about_one = name or self._conditions(line)[0]
        if is_about_one and known.about_one is None:
            raise BadRedLine(f"{quoted(known.label)} can't be about a rival.")
        if not is_about_one and known.about_everyone is None:
            raise BadRedLine(f"{quoted(known.label)} needs a player's name, or a condition on one.")
        return line

    def read_all(self, typed: Iterable[TypedLine], rivals: Collection[str]) -> tuple[RedLine, ...]:
        """A whole list, in the order given. A line that is repeated counts once."""
        lines: list[RedLine] = []
        for number, (kind, player, when) in enumerate(typed, start=1):
            try:
                if (line := self.read(kind, player, rivals, when)) not in lines:
                    self.check(line, lines, "the agent")
                    lines.append(line)
            except BadRedLine as error:
                raise BadRedLine(f"Red line {number}: {error}") from None
        return tuple(lines)

    def check(self, line: RedLine, beside: Sequence[RedLine], me: str) -> None:
        """Refuse one line too many, or the very opposite of one that is drawn."""
        if len(beside) >= MOST_RED_LINES:
            raise BadRedLine(f"The limit is {MOST_RED_LINES} red lines. Remove one first.")
        opposite = RedLine(str(self.kinds[line.kind].opposite), line.player, line.when)
        if opposite in beside:
            raise BadRedLine(
                f"{quoted(self.describe(line, me))} conflicts with"
                f" {quoted(self.describe(opposite, me))}. Remove that one first."
            )

    def place_for(
        self, line: RedLine, lines: Sequence[RedLine], sizes: FieldSizes, night: int
    ) -> int:
        """Where a new line goes: last, or before the first that would keep it from its work."""
        nights, limited = self._nights(line, sizes, night), self.kinds[line.kind].limits
        for place, other in enumerate(lines if self.can_clash else ()):
            if other.kind in limited or all(self._hides(other, line, sizes, n) for n in nights):
                return place
        return len(lines)

    def drawn(
        self, line: RedLine, lines: Sequence[RedLine], me: str, sizes: FieldSizes, night: int = 1
    ) -> tuple[RedLine, ...]:
        """The lines with this one in its place. Raises BadRedLine."""
        if line in lines:
            return tuple(lines)
        self.check(line, lines, me)
        place = self.place_for(line, lines, sizes, night)
        return (*lines[:place], line, *lines[place:])

    def applied(self, view: "View", line: RedLine, among: Sequence[str]) -> Iterator[Applied]:
        """The line once for each of these rivals to whom it applies, or once for everyone."""
        of_rival, of_moment = self._conditions(line)
        moment = [one.why(Case(view, number, "", among)) for one, number in of_moment]
        if not all(moment):
            return
        if not (line.player or of_rival):
            yield Applied(line, None, listed(moment) if moment else "")
            return
        for rival in among:
            if line.player in (None, rival):
                whys = [one.why(Case(view, number, rival, among)) for one, number in of_rival]
                if all(whys):
                    yield Applied(line, rival, listed([*whys, *moment]) if line.when else "")

    def in_force(self, view: "View", lines: Iterable[RedLine]) -> list[Applied]:
        rivals = [name for name in view.order if name != view.me]
        return [one for line in lines for one in self.applied(view, line, rivals)]

    def never_applying(
        self,
        lines: Sequence[RedLine],
        me: str,
        sizes: FieldSizes,
        night: int = 1,
        out: Collection[str] = (),
    ) -> list[str]:
        """A warning for each line that can decide nothing, on this night or any later one."""
        reasons: dict[RedLine, str] = {}
        # Of two lines that cover each other, only the later is warned of.
        for place, line in reversed(list(enumerate(lines))):
            later = [] if self.can_clash else [o for o in lines[place + 1 :] if o not in reasons]
            hiding = [
                next((o for o in [*lines[:place], *later] if self._hides(o, line, sizes, n)), None)
                for n in self._nights(line, sizes, night)
            ]
            if line.player in out:
                reasons[line] = f"{line.player} is out"
            elif not hiding:
                reasons[line] = "its conditions can't hold on any night that is left"
            elif None not in hiding:
                others = listed(quoted(self.describe(o, me)) for o in lines if o in hiding)
                reasons[line] = (
                    f"it {'comes after' if self.can_clash else 'adds nothing to'} {others}"
                )
        return [
            f"{quoted(self.describe(line, me))} can never apply: {why}."
            for line, why in reversed(reasons.items())
        ]

    def offered(self, sizes: FieldSizes, *, of_a_rival: bool) -> list[tuple[str, str]]:
        """For a menu: each condition that can hold in such a match, and its words."""
        nights = range(1, len(sizes) + 1)
        return [
            (f"{one.name}:{number}" if one.numbers else one.name, one.worded("your agent", number))
            for one in self.conditions.values()
            if one.of_a_rival == of_a_rival
            for number in ((one.usual or nights) if one.numbers else [0])
            if any(one.can_hold(number, night, sizes) for night in nights)
        ]

    def _read_conditions(self, kind: RedLineKind, typed: Sequence[str]) -> tuple[str, ...]:
        """In the game's own order, so that equal lines are equal."""
        if len(given := set(filter(None, map(spelled, typed)))) > MOST_CONDITIONS:
            raise BadRedLine(f"A red line has at most {MOST_CONDITIONS} conditions.")
        for text in given:
            self._check_condition(kind, text)
        names = list(self.conditions)
        return tuple(sorted(given, key=lambda text: (names.index(name_and_number(text)[0]), text)))

    def _check_condition(self, kind: RedLineKind, text: str) -> None:
        name, colon, _ = text.partition(":")
        offered = self.conditions.values()
        # It may be a known one, with something other than a whole number after it.
        near = (one for one in offered if one.numbers and name.startswith(f"{one.name}_"))
        if (condition := self.conditions.get(name) or next(near, None)) is None:
            known = ", ".join(f"{one.name}{':N' * bool(one.numbers)}" for one in offered)
            raise BadRedLine(f"There is no condition {excerpt(text)}. They are: {known}.")
        if condition.only_for and kind.name not in condition.only_for:
            raise BadRedLine(f"{condition.name} can't be a condition of {quoted(kind.label)}.")
        if not (numbers := condition.numbers):
            if colon:
                raise BadRedLine(f"{name} takes no number.")
        elif name != condition.name or not colon or name_and_number(text)[1] not in numbers:
            example = (condition.usual or (1, 2))[1]
            raise BadRedLine(
                f"{condition.name} takes a whole number from {numbers[0]} to {numbers[-1]}, as in"
                f" {condition.name}:{example}."
            )

    def _conditions(self, line: RedLine) -> tuple[list[tuple[Condition, int]], ...]:
        """With their numbers: those about a rival, and those of the moment."""
        every = [(self.conditions[name], n) for name, n in map(name_and_number, line.when)]
        return tuple([one for one in every if one[0].of_a_rival == side] for side in (True, False))

    def _nights(self, line: RedLine, sizes: FieldSizes, first: int) -> set[int]:
        """Those on which all of its conditions can hold."""
        conditions = [one for side in self._conditions(line) for one in side]
        if any(name in line.when for one, _ in conditions for name in one.excludes):
            return set()
        return {
            night
            for night in range(first, len(sizes) + 1)
            if all(one.can_hold(number, night, sizes) for one, number in conditions)
        }

    def _hides(self, broad: RedLine, narrow: RedLine, sizes: FieldSizes, night: int) -> bool:
        """Whether the one leaves the other nothing to do on that night, whatever happens."""
        if narrow.kind not in (broad.kind, *self.kinds[broad.kind].overrides):
            return False
        if broad.player not in (None, narrow.player):
            return False
        given = [one for side in self._conditions(narrow) for one in side]
        return all(
            (condition, number) in given
            or any(one.implies(n, condition.name, number) for one, n in given)
            or (condition.is_a_date and condition.can_hold(number, night, sizes))
            for side in self._conditions(broad)
            for condition, number in side
        )


def lines_against(verbs: Iterable[Verb]) -> RedLineKinds:
    """For each verb, a red line that rules it out."""
    kinds = []
    for verb in verbs:
        # This runs as the game's class is made, before its declaration can be checked.
        if not isinstance(verb.arguments, tuple):
            raise BadSetup(f"The arguments of {verb.name} must be a tuple, such as (RIVAL,).")
        never = f"Never {verb.name.replace('_', ' ')}"
        is_aimed = any(argument.name == "player" for argument in verb.arguments)
        about_one = f"Never pick {{}} for “{verb.name}”" if is_aimed else None
        kinds.append(RedLineKind(f"never_{verb.name}", never, about_one, never, verb=verb.name))
    return RedLineKinds(*kinds, conditions=(LEADS, LEADING, BEFORE_NIGHT, FROM_NIGHT))
