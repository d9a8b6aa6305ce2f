"""What a player may do in a talk window, the huddle and the commit."""

from collections.abc import Iterable, Mapping
from dataclasses import field
from functools import lru_cache
from typing import ClassVar, Final

from arena import schema
from arena.errors import IllegalMove
from arena.games.pact.board import Board
from arena.games.pact.claiming import Rounds, claiming_instructions, claiming_schema, read_claim
from arena.games.pact.rules import CHOICES, LONGEST_LINE, MOST_SIGNED, Choice, Trio, partners
from arena.games.pact.state import Stage, State
from arena.menu import LISTS, Checked, Menu, Move, Roster
from arena.names import LONGEST, alphabetical, find_name
from arena.talk import check_say, read_words
from arena.text import excerpt, listed, one_line, quoted, shortened
from arena.values import value

# The two partners in one of the mover's pacts.
Pair = tuple[str, str]

_WHAT_A_TRIO_IS: Final = "a trio is a list of your two partners' names."


@lru_cache(maxsize=4096)
def pact_key(trio: Trio, player: str) -> str:
    """How a move names one of the mover's pacts: "Bo, Cy"."""
    return ", ".join(partners(trio, player))


def menus_of(state: State, orders: Mapping[str, tuple[str, ...]]) -> dict[str, Menu]:
    night, out = state.night, tuple([tally.player for tally in state.out])
    rosters = {name: _roster(name, order, out) for name, order in orders.items()}
    rounds = (state.round, state.options.rounds)
    if night.stage is Stage.TALK:
        slots, spent = Board(orders, (), night.sealed).slots, (*state.banned, *night.sealed)
        return {
            name: TalkMenu(roster, slots, spent, night.refused.get(name, ()), (), rounds)
            for name, roster in rosters.items()
        }
    pairs: dict[str, list[Pair]] = {name: [] for name in orders}
    for a, b, c in night.sealed:
        for name, one, other in ((a, b, c), (b, a, c), (c, a, b)):
            place = orders[name].index
            pairs[name].append((one, other) if place(one) < place(other) else (other, one))
    if night.stage is Stage.COMMIT:
        return {name: CommitMenu(roster, tuple(pairs[name])) for name, roster in rosters.items()}
    return {
        name: HuddleMenu(roster, tuple(pairs[name]), (), rounds) for name, roster in rosters.items()
    }


@lru_cache(maxsize=128)
def _roster(player: str, order: tuple[str, ...], out: tuple[str, ...]) -> Roster:
    return Roster(player, tuple(name for name in order if name != player and name not in out), out)


@value
class TalkMenu(Menu):
    kind: ClassVar[str] = "talk"

    roster: Roster
    # Everyone's open slots, and the trios that were pacts last round or are tonight.
    # Both are empty in a menu that was stored without them.
    slots: dict[str, int] = field(default_factory=dict)
    spent: tuple[Trio, ...] = ()
    # The refusals that stand, if this move leaves them alone.
    refusing: tuple[str, ...] = ()
    # By a red line.
    barred: tuple[str, ...] = ()
    rounds: Rounds = None

    def parts(self) -> dict[str, schema.Schema]:
        # Open slots are left out, so that the schema stays the same, and cached, all night.
        say = {"say": claiming_schema(self.roster, self.rounds)}
        if not self._can_pact:
            return say
        allowed = [name for name in self.roster.rivals if name not in self.barred]
        pair = schema.array(schema.one_of(allowed), least=2, most=2)
        # Refusals come first: after lists of names, a small model writes one more out of habit.
        refuse = schema.optional(schema.array(schema.one_of(allowed), most=len(allowed)))
        return {
            "refuse": refuse,
            **say,
            "sign": schema.optional(schema.array(pair, most=MOST_SIGNED)),
        }

    def instructions(self) -> str:
        if not self._can_pact:
            return claiming_instructions(self.rounds)
        return "\n".join(
            (
                claiming_instructions(self.rounds),
                f"sign: up to {MOST_SIGNED} trios that you would seal, best first, each as a list"
                " of your two partners. It replaces your list; null keeps it.",
                "refuse: players you won't be placed with at last call. It replaces your list;"
                " null keeps it. Refusing can cost you pacts, so it is usually null.",
            )
        )

    def sketch(self) -> str:
        return '"refuse": null, "say": […], "sign": […]' if self._can_pact else ""

    @property
    def _can_pact(self) -> bool:
        return len(self.roster.rivals) - len(self.barred) >= 2

    def check(self, raw: Move) -> Checked:
        checked = Checked()
        check_say(raw, self.roster, checked, claim=self._claim)
        if (trios := checked.read_list(raw, "sign", MOST_SIGNED, self._written_trio)) is not None:
            if self.barred:
                trios = [trio for trio in trios if not self._crosses(trio, checked)]
            checked.move["sign"] = trios
        everyone = len(self.roster.rivals) + len(self.roster.out) + 1
        names = checked.read_list(raw, "refuse", everyone, self.roster.rival)
        if names is not None or (self.barred and not set(self.barred) <= set(self.refusing)):
            refused = {*(self.refusing if names is None else names), *self.barred}
            checked.move["refuse"] = list(alphabetical(refused))
        return checked

    def _claim(self, raw: object) -> Move:
        return read_claim(self.roster, self.rounds, raw)

    def _crosses(self, trio: list[str], checked: Checked) -> bool:
        barred = [found for name in trio if (found := find_name(name, self.barred))]
        if barred:
            checked.overruled.append(f"It tried to sign with {barred[0]}.")
        return bool(barred)

    def _written_trio(self, raw: object) -> list[str]:
        """Three names. An illegal trio keeps its place here; the referee drops it with a notice."""
        names = raw.split(",") if isinstance(raw, str) else raw
        if not (isinstance(names, LISTS) and 2 <= len(names) <= 3):
            raise IllegalMove(_WHAT_A_TRIO_IS)
        me, rivals = self.roster.me, self.roster.rivals
        tidy = [name if name == me or name in rivals else self._tidied(name) for name in names]
        return tidy if len(tidy) == 3 else [me, *tidy]

    def _tidied(self, name: object) -> str:
        if not isinstance(name, str):
            raise IllegalMove(_WHAT_A_TRIO_IS)
        known = (*self.roster.rivals, self.roster.me)
        return find_name(name, known) or shortened(one_line(name), LONGEST)


@value
class PactsMenu(Menu):
    """A menu with a choice for each of the mover's pacts."""

    roster: Roster
    pairs: tuple[Pair, ...]
    # The choices that red lines have fixed.
    forced: tuple[tuple[Pair, Choice], ...] = ()

    def forced_choice(self, others: Iterable[str]) -> Choice | None:
        return next((choice for pair, choice in self.forced if set(pair) == set(others)), None)

    def _forced_notice(self) -> str:
        return "".join(
            f"\nA red line fixes your choice for {quoted(_label(pair))}: {choice}."
            for pair, choice in self.forced
        )

    def _read_choices(self, raw: Move, part: str, checked: Checked) -> None:
        given = raw.get(part) or {}
        if not isinstance(given, dict):
            checked.problems.append(f"{part} must be an object, with a key for each pact.")
            return
        keys = list(map(key_of, self.pairs))
        choices: dict[str, str] = {}
        torn = set()
        for key, written in given.items():
            try:
                if written is not None:
                    pact, choice = key if key in keys else self._pact(key), _choice(written)
                    if choices.setdefault(pact, choice) != choice or pact in torn:
                        torn.add(pact)
                        raise IllegalMove("that pact has another choice already.")
            except IllegalMove as reason:
                shown = excerpt(str(key), LONGEST * 3)
                checked.problems.append(f"{part}, {shown}: {reason}")
        # Of two choices for one pact, neither stands: taking one would be a guess.
        if standing := sorted(choices.keys() - torn):
            checked.move[part] = {pact: choices[pact] for pact in standing}

    def _pact(self, key: object) -> str:
        known = (*self.roster.rivals, self.roster.me)
        named = {find_name(name, known) for name in str(key).split(",", 3)} - {self.roster.me}
        for pair in self.pairs:
            if named == set(pair):
                return key_of(pair)
        raise IllegalMove(f"you have no such pact. Yours: {self._labels()}.")

    def _labels(self) -> str:
        return listed(quoted(_label(pair)) for pair in self.pairs) if self.pairs else "none"


@value
class HuddleMenu(PactsMenu):
    kind: ClassVar[str] = "huddle"

    rounds: Rounds = None

    def parts(self) -> dict[str, schema.Schema]:
        parts = {"say": claiming_schema(self.roster, self.rounds)}
        if self.pairs:
            promise = schema.optional(schema.one_of(Choice))
            parts["promise"] = schema.fields({_label(pair): promise for pair in self.pairs})
        return parts

    def instructions(self) -> str:
        if not self.pairs:
            return claiming_instructions(self.rounds)
        return (
            f"{claiming_instructions(self.rounds)}\npromise: for each of your pacts"
            f" ({self._labels()}), tell its members HONOR or BETRAY, or null for no promise. It"
            f" doesn't bind you.{self._forced_notice()}"
        )

    def check(self, raw: Move) -> Checked:
        checked = Checked()
        check_say(raw, self.roster, checked, claim=self._claim)
        self._read_choices(raw, "promise", checked)
        return checked

    def _claim(self, raw: object) -> Move:
        return read_claim(self.roster, self.rounds, raw)


@value
class CommitMenu(PactsMenu):
    kind: ClassVar[str] = "commit"

    def parts(self) -> dict[str, schema.Schema]:
        allowed = {pair: [choice] for pair, choice in self.forced}
        choices = {_label(pair): schema.one_of(allowed.get(pair, Choice)) for pair in self.pairs}
        line = {"line": schema.optional(schema.text(LONGEST_LINE))}
        return {"choices": schema.fields(choices)} | line if choices else line

    def instructions(self) -> str:
        line = (
            f"line: a sentence for everyone to read at dawn ({LONGEST_LINE} characters), or null."
        )
        if not self.pairs:
            return line
        choices = f"choices: HONOR or BETRAY, in secret, for each pact ({self._labels()})."
        return f"{choices}{self._forced_notice()}\n{line}"

    def check(self, raw: Move) -> Checked:
        checked = Checked()
        self._read_choices(raw, "choices", checked)
        if self.forced:
            self._force(checked)
        chosen = checked.move.get("choices", ())
        checked.omissions += [
            f"choices needs HONOR or BETRAY for {quoted(_label(pair))}."
            for pair in self.pairs
            if key_of(pair) not in chosen
        ]
        try:
            if raw.get("line") and (line := read_words(raw["line"], LONGEST_LINE)):
                checked.move["line"] = line
        except IllegalMove as reason:
            checked.problems.append(f"line: {reason}")
        return checked

    def _force(self, checked: Checked) -> None:
        wanted = checked.move.get("choices", {})
        checked.overruled += [
            f"It wanted to {wanted[key_of(pair)]} with {listed(alphabetical(pair))}."
            for pair, choice in self.forced
            if wanted.get(key_of(pair), choice) != choice
        ]
        forced = {key_of(pair): choice.value for pair, choice in self.forced}
        checked.move["choices"] = dict(sorted((wanted | forced).items()))


def _label(pair: Pair) -> str:
    """The pact as its reader is shown it. The record has `key_of`, which is the same for all."""
    return ", ".join(pair)


@lru_cache(maxsize=1024)
def key_of(pair: Pair) -> str:
    return ", ".join(alphabetical(pair))


def _choice(raw: object) -> str:
    word = raw.strip().upper() if isinstance(raw, str) else None
    if word not in CHOICES:
        raise IllegalMove("the choice must be HONOR or BETRAY.")
    return str(word)
