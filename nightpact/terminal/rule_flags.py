"""Every game's rule options as flags."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from collections.abc import Iterable, Mapping
from textwrap import fill
from typing import Any, Final

from arena.errors import BadSetup
from arena.options import Options
from arena.text import listed
from nightpact.formats.rule_options import rule_options

# Keeps them apart from a command's own arguments.
_PREFIX: Final = "rule:"


def add_rule_flags(parser: ArgumentParser, types: Iterable[type[Options]]) -> None:
    """Games may share a flag, so its value is read only once the game is known."""
    options = {option.name: option for type_ in types for option in rule_options(type_)}
    for name, option in options.items():
        parser.add_argument(
            *dict.fromkeys((_flag(name), f"--{name}")),
            action=BooleanOptionalAction if option.is_switch else "store",
            dest=_PREFIX + name,
            default=SUPPRESS,
            help=SUPPRESS,
        )


def rules_given(game: str, type_: type[Options], arguments: Mapping[str, Any]) -> dict[str, Any]:
    options = {option.name: option for option in rule_options(type_)}
    typed = {
        key.removeprefix(_PREFIX): value
        for key, value in arguments.items()
        if key.startswith(_PREFIX)
    }
    if strangers := typed.keys() - options:
        own = f"Its own are {listed(map(_flag, options))}." if options else "It has none."
        raise BadSetup(f"{_flag(min(strangers))} is another game's option, not {game}'s. {own}")
    return {name: options[name].read(value) for name, value in typed.items()}


def rules_help(type_: type[Options]) -> str:
    lines = []
    for option in rule_options(type_):
        flag, words = _flag(option.name), option.description
        usage = f"{flag}, --no-{flag[2:]}" if option.is_switch else f"{flag} {option.sample}"
        if option.usual:
            words += f" Default: {option.usual}."
        lines += [f"  {usage}", fill(words, 78, initial_indent=" " * 6, subsequent_indent=" " * 6)]
    return "\n".join(lines)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
