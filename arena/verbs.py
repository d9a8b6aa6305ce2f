"""The grammar of actions: {"do": "kill", "player": "Bo", "amount": 1000}."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Final

from arena import schema
from arena.errors import IllegalMove
from arena.menu import Roster
from arena.names import LONGEST, find_name
from arena.text import excerpt, listed
from arena.values import value

Action = Mapping[str, Any]

LARGEST_NUMBER: Final = 10**9
_TYPED_NUMBER: Final = re.compile(r"\$?\s*([0-9]{1,10}|[0-9]{1,3}(,[0-9]{3}){1,3})")


@value
class Word:
    """An argument that is one of a list: a player, a weapon, a colour."""

    name: str
    among: tuple[str, ...]

    def shape(self) -> schema.Schema:
        return schema.one_of(self.among)

    def read(self, typed: object, roster: Roster) -> str:
        if not isinstance(typed, str):
            raise IllegalMove(f"{self.name} must be {listed(self.among, 'or')}.")
        if word := find_name(typed, self.among) or find_name("_".join(typed.split()), self.among):
            return word
        if find_name(typed, (roster.me,)):
            raise IllegalMove(f"{self.name} can't be {roster.me}, who is you.")
        if gone := find_name(typed, roster.out):
            raise IllegalMove(f"{gone} is out of the game.")
        shown = excerpt(typed, LONGEST)
        raise IllegalMove(f"{self.name} must be {listed(self.among, 'or')}, not {shown}.")


@value
class Number:
    """An argument that is a whole number in a range."""

    name: str
    least: int
    most: int
    default: int | None = None

    def shape(self) -> schema.Schema:
        return schema.whole(self.least, self.most)

    def read(self, typed: object, roster: Roster) -> int:
        if typed is None:
            typed = self.default
        elif isinstance(typed, str) and (digits := _TYPED_NUMBER.fullmatch(typed.strip())):
            typed = int(digits[1].replace(",", ""))
        elif isinstance(typed, float) and typed.is_integer():
            typed = int(typed)
        if type(typed) is not int or not self.admits(typed):
            span = f" from {self.least:,} to {self.most:,}" if self.least <= self.most else ""
            raise IllegalMove(f"{self.name} must be a whole number{span}.")
        return typed

    def admits(self, number: int) -> bool:
        return self.least <= number <= self.most


@value
class LooseNumber(Number):
    """Its range is only what the schema offers. The rules refuse others, as the window resolves."""

    def admits(self, number: int) -> bool:
        return 0 <= number <= LARGEST_NUMBER


@value
class Verb:
    """One form of an action. Several may share a name; the first that fits is taken."""

    name: str
    # What the player's instructions say of the action.
    advice: str
    arguments: tuple[Word | Number, ...] = ()
    aliases: tuple[str, ...] = ()
    # False if it is legal to write but pointless, so that the schema leaves it out.
    offered: bool = True
    # What a model writes for this form, where it is not the verb's only one.
    key: str = ""
    # For a verb with a form for each first argument, so that its key keeps one shape when there
    # happens to be just one form: "accept Bo".
    is_keyed_by_first: bool = False

    @property
    def is_possible(self) -> bool:
        return all(
            argument.among if isinstance(argument, Word) else argument.least <= argument.most
            for argument in self.arguments
        )

    def shape(self) -> schema.Schema:
        arguments = {argument.name: argument.shape() for argument in self.arguments}
        return schema.fields({"do": schema.one_of([self.name]), **arguments})


@value
class Ban:
    """The actions that a red line rules out: those of this verb with these words."""

    verb: str
    words: tuple[tuple[str, str], ...] = ()
    # For the debrief, if its line has conditions: the line, and why it applies.
    because: str = ""

    def covers(self, action: Action) -> bool:
        return action["do"] == self.verb and all(action.get(a) == word for a, word in self.words)

    def narrow(self, verb: Verb) -> Verb:
        """The verb, with its choices cut so that it offers no action that this ban covers."""
        among = {a.name: a.among for a in verb.arguments if isinstance(a, Word)}
        if verb.name != self.verb or any(word not in among.get(a, ()) for a, word in self.words):
            return verb
        avoidable = [(name, word) for name, word in self.words if len(among[name]) > 1]
        if not avoidable:
            return replace(verb, offered=False)
        name, word = avoidable[-1]
        rest = Word(name, tuple(other for other in among[name] if other != word))
        return replace(verb, arguments=tuple(rest if a.name == name else a for a in verb.arguments))


def read_action(verbs: tuple[Verb, ...], roster: Roster, raw: object) -> dict[str, Any]:
    if not (isinstance(raw, dict) and isinstance(typed := raw.get("do"), str)):
        raise IllegalMove('an action is an object with "do".')
    wanted = typed.strip().lower()
    # Keyed by the arguments read before failing: the form that got furthest gives the best reason.
    failures: dict[int, IllegalMove] = {}
    for verb in verbs:
        if wanted == verb.name or wanted in verb.aliases:
            action: dict[str, Any] = {"do": verb.name}
            try:
                for argument in verb.arguments:
                    action[argument.name] = argument.read(raw.get(argument.name), roster)
                if verb.arguments and raw.keys() - action.keys():
                    _refuse_strays(verbs, verb, raw)
            except IllegalMove as failure:
                failures.setdefault(len(action), failure)
            else:
                return action
    if failures:
        raise failures[max(failures)]
    # What isn't offered may be a bad idea, such as leaving the match.
    offered = [verb for verb in verbs if verb.offered] or verbs
    names = listed(dict.fromkeys(verb.name for verb in offered), "or")
    raise IllegalMove(f'"do" must be {names} now, not {excerpt(typed, LONGEST)}.')


def _refuse_strays(verbs: tuple[Verb, ...], form: Verb, raw: Action) -> None:
    """Refuse an argument that belongs to another form. Ignoring it would change the meaning."""
    own = [argument.name for argument in form.arguments]
    for argument in (argument for verb in verbs for argument in verb.arguments):
        if argument.name not in own and raw.get(argument.name):
            raise IllegalMove(f"this {form.name} takes only {listed(own)}, not {argument.name}.")


def spelled(action: Action) -> str:
    """'kill Bo 1000'. A database may store the keys in any order, so call it on a checked one."""
    return " ".join(map(str, action.values()))
