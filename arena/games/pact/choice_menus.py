"""What a player may do in the huddle and the commit: a choice for each pact."""

from collections.abc import Iterable
from dataclasses import field
from functools import lru_cache

from arena import schema
from arena.errors import IllegalMove
from arena.games.pact.claiming import (
    Form,
    Rounds,
    claiming_instructions,
    claiming_schema,
    read_claim,
)
from arena.games.pact.rules import CHOICES, LONGEST_LINE, Choice, Trio, partners
from arena.menu import Checked, Menu, Move, Roster
from arena.names import LONGEST, alphabetical, find_name
from arena.talk import check_say, read_words
from arena.text import excerpt, listed, quoted
from arena.values import value

# The two partners in one of the mover's pacts.
Pair = tuple[str, str]


@lru_cache(maxsize=1024)
def key_of(pair: Pair) -> str:
    """How a move names one of the mover's pacts: "Bo, Cy"."""
    return ", ".join(alphabetical(pair))


def pair_in(trio: Trio, player: str) -> Pair:
    one, other = partners(trio, player)
    return one, other


@value
class PactsMenu(Menu):
    """A menu with a choice for each of the mover's pacts."""

    roster: Roster
    pairs: tuple[Pair, ...]
    # The choices that red lines have fixed.
    forced: tuple[tuple[Pair, Choice], ...] = ()
    # How many of the other pacts a red line lets the mover betray. None if there is no limit.
    spare_betrayals: int | None = None

    def forced_choice(self, others: Iterable[str]) -> Choice | None:
        return next((choice for pair, choice in self.forced if set(pair) == set(others)), None)

    def _forced_notice(self) -> str:
        notice = "".join(
            f"\nA red line fixes your choice for {quoted(_label(pair))}: {choice}."
            for pair, choice in self.forced
        )
        if self.spare_betrayals is None:
            return notice
        pacts = "the others" if self.forced else "your pacts"
        return f"{notice}\nA red line lets you BETRAY at most {self.spare_betrayals} of {pacts}."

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
        for pact in torn:
            del choices[pact]
        if choices:
            checked.move[part] = dict(sorted(choices.items()))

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
    rounds: Rounds = field(kw_only=True)
    # The mover's promises that stand, if this move leaves them alone.
    standing: tuple[tuple[Pair, Choice], ...] = ()
    # The pacts in which a red line holds the mover to their last promise.
    binding: tuple[Pair, ...] = ()

    def parts(self) -> dict[str, schema.Schema]:
        parts = {"say": claiming_schema(self.roster, self.rounds, Form.REPORT)}
        if self.pairs:
            promise = schema.optional(schema.one_of(Choice))
            parts["promise"] = schema.fields({_label(pair): promise for pair in self.pairs})
        return parts

    def instructions(self) -> str:
        if not self.pairs:
            return claiming_instructions(Form.REPORT)
        bound = listed(quoted(_label(pair)) for pair in self.binding)
        force = (
            f"A red line holds you to it for {bound}." if self.binding else "It doesn't bind you."
        )
        return (
            f"{claiming_instructions(Form.REPORT)}\n"
            "promise: for each of your pacts"
            f" ({self._labels()}), tell its members HONOR or BETRAY, or null for no new promise."
            f" {force}{self._forced_notice()}"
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
        if self.forced or self.spare_betrayals is not None:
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
        wanted, forced = checked.move.get("choices", {}), dict(self.forced)
        if self.spare_betrayals is not None:
            # Of too many betrayals, those of the pacts that were sealed first stand.
            free = (pair for pair in self.pairs if pair not in forced)
            betrayed = [pair for pair in free if wanted.get(key_of(pair)) == Choice.BETRAY]
            forced |= dict.fromkeys(betrayed[self.spare_betrayals :], Choice.HONOR)
        checked.overruled += [
            f"It wanted to {wanted[key_of(pair)]} with {listed(alphabetical(pair))}."
            for pair, choice in forced.items()
            if wanted.get(key_of(pair), choice) != choice
        ]
        if choices := wanted | {key_of(pair): choice.value for pair, choice in forced.items()}:
            checked.move["choices"] = dict(sorted(choices.items()))


def _label(pair: Pair) -> str:
    """The pact as its reader is shown it. The record has `key_of`, which is the same for all."""
    return ", ".join(pair)


def _choice(raw: object) -> str:
    word = raw.strip().upper() if isinstance(raw, str) else None
    if word not in CHOICES:
        raise IllegalMove("the choice must be HONOR or BETRAY.")
    return str(word)
