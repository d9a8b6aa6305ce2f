"""What a game's class must declare. A slip is named here, before it can break another game."""

import re
from collections.abc import Iterator
from typing import Any, Final

from arena.bot import Bot
from arena.errors import BadSetup
from arena.game import AnyGame, Game
from arena.options import Options
from arena.stages import Stage, State
from arena.verbs import Verb

_WORD: Final = re.compile("[a-z][a-z0-9_]*")
_REQUIRED: Final = {"name": str, "title": str, "seats": range, "usual_seats": int}


def check_declaration(game: AnyGame) -> None:
    if fault := next(_faults(game), None):
        raise BadSetup(fault)


def _faults(game: AnyGame) -> Iterator[str]:
    """Each check takes it that those before it have passed."""
    for name, type_ in _REQUIRED.items():
        if not isinstance(getattr(game, name, None), type_):
            yield f"Set `{name}`, as {type_.__name__}."
    if not _holds(getattr(game, "stages", None), Stage) or not game.stages:
        yield "Set `stages` to a tuple of Stages."
    if not game.bots or not all(
        _holds(bots, Bot) for bots in (game.bots, game.house_bots, game.lab_bots)
    ):
        yield "Give bots as a tuple of instances, such as (Random(),)."
    for bot in (*game.bots, *game.house_bots, *game.lab_bots):
        if not hasattr(bot, "idea"):
            yield f"Give the bot {bot.name} an `idea`, which coaches are shown."
    if not hasattr(game, "options_type"):
        yield "Name its state and its options, as in `class Dilemma(Game[Scores, DilemmaOptions])`."
    options = game.read_options({}, game.usual_seats)
    if any(isinstance(option, list | dict | set) for option in vars(options).values()):
        yield "An option with several values must be a tuple."
    if type(game).position is Game.position:
        if not issubclass(game.state_type, State):
            yield "Subclass arena.stages.State, or override `position`."
        if type(options).calendar is Options.calendar and not hasattr(options, "rounds"):
            yield "Give it an option called `rounds`."
    if len({stage.name for stage in game.stages}) < len(game.stages):
        yield "Give each stage a name of its own."
    for stage in game.stages:
        yield from (f"In the stage {stage.name}, {fault}" for fault in _of_stage(stage, options))


def _of_stage(stage: Stage[Any], options: Options) -> Iterator[str]:
    if stage.windows != "" and stage.windows not in vars(options):
        yield "`windows` must be the name of an option."
    if callable(stage.verbs):
        return
    if not _holds(stage.verbs, Verb):
        yield "`verbs` must be a tuple of Verbs, or a function."
    for verb in stage.verbs:
        if not _WORD.fullmatch(verb.name):
            yield f"the verb {verb.name} must be one word in lower case."


def _holds(given: object, type_: type) -> bool:
    return isinstance(given, tuple) and all(isinstance(one, type_) for one in given)
