"""A user's function as a bot.

This imports any module that a seat names, so the site must never use it.
"""

import inspect
import re
import reprlib
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any, Final

from agents.answers import legal_reply, read_answer
from agents.bots import Instant
from agents.contract import Briefing, Cause, Reply
from arena.errors import BadSetup
from arena.text import excerpt, listed, one_line, shortened
from nightpact.matches.turn import Turn, wants_retry

# As many as a model gets.
MOST_RETRIES: Final = 1

Function = Callable[[Turn], Mapping[str, Any]]


class BotError(BadSetup):
    """A user's bot raised an exception, or returned what is not a legal move."""


class OwnBot(Instant):
    """For one seat in one match, since it keeps that player's notes and chance."""

    def __init__(self, kind: str, function: Function, persona: str = "") -> None:
        self._kind = kind
        self._function = function
        self._persona = persona
        self._random: Random | None = None
        self._notes: dict[Any, Any] = {}

    def decide(self, briefing: Briefing) -> Reply:
        self._random = self._random or Random(briefing.seed)
        turn = Turn(briefing, self._random, self._notes, self._persona)
        for retries in range(MOST_RETRIES + 1):
            try:
                move = self._function(turn)
            except (Exception, SystemExit) as error:
                raise self._error(turn, f"raised {_described(error)}", error) from error
            if not isinstance(move, Mapping):
                fault = f"returned {reprlib.repr(move)}. Return a dict; {{}} is the empty move."
                turn.problems = [f"It {fault}"]
            elif problems := turn.check(move):
                fault, turn.problems = f"made an illegal move: {problems[0]}", problems
            else:
                return replace(legal_reply(move, briefing), retries=retries)
            if not wants_retry(turn):
                raise self._error(turn, fault)
        # As for a model, the legal parts stand.
        reply, _ = read_answer(move if isinstance(move, Mapping) else {}, briefing)
        return replace(reply, default=Cause.ILLEGAL, retries=MOST_RETRIES)

    def _error(self, turn: Turn, fault: str, error: BaseException | None = None) -> BotError:
        place = ""
        if code := _code_of(self._function):
            frames = traceback.extract_tb(error.__traceback__ if error else None)
            own = [frame.lineno for frame in frames if frame.filename == code.co_filename]
            place = f"{code.co_filename}, line {own[-1] if own else code.co_firstlineno}: "
        when = f"as {turn.me} in round {turn.round}'s {turn.window}"
        return BotError(one_line(f"{place}{self._kind}, {when}, {fault}"))


def is_import_path(typed: str) -> bool:
    return bool(re.search(r"[.:]", typed))


def imported(typed: str) -> tuple[str, Function]:
    """The path in its one spelling, and the function. `bots/mine.py:wary` is `bots.mine.wary`."""
    path = re.sub(r"\.py(?=:)", "", "".join(typed.split())).removeprefix("./")
    *packages, name = parts = re.split(r"[.:/]", path)
    if name == "py" or not all(re.fullmatch(r"[\w-]+", part) for part in parts):
        raise BadSetup(
            f"{excerpt(typed)} is no import path. For a function wary in ./mybots.py, write"
            " mybots.wary."
        )
    module = _module(".".join(packages))
    if not callable(function := getattr(module, name, None)):
        source = getattr(module, "__file__", None) or module.__name__
        functions = [
            found
            for found, value in inspect.getmembers(module, inspect.isfunction)
            if value.__module__ == module.__name__ and not found.startswith("_")
        ]
        advice = f" It has {shortened(listed(functions), 200)}." if functions else ""
        raise BadSetup(f"{source} has no function called {name}.{advice}")
    return ".".join(parts), function


def kind_of(function: Function) -> str:
    named = function if hasattr(function, "__name__") else type(function)
    return f"{named.__module__}.{named.__name__}"


def check_function(kind: str, function: Function) -> None:
    if inspect.isclass(function) or inspect.iscoroutinefunction(function):
        raise BadSetup(f"{kind} must be a plain function, which takes a turn and returns a dict.")


def _module(name: str) -> Any:
    # An installed command, unlike `python -m`, doesn't look in the working directory.
    here = str(Path.cwd())
    if here not in sys.path:
        sys.path.insert(0, here)
    try:
        return import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise BadSetup(f"There is no module called {name}, in {here} or installed.") from None
        raise BotError(
            one_line(f"{_place_in(name, error)}importing {name} raised {_described(error)}")
        ) from error


def _place_in(module: str, error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}, line {error.lineno}: "
    places = [
        f"{frame.f_code.co_filename}, line {line}: "
        for frame, line in traceback.walk_tb(error.__traceback__)
        if f"{module}.".startswith(f"{frame.f_globals.get('__name__')}.")
    ]
    return places[-1] if places else ""


def _code_of(function: Function) -> Any:
    """The code that the user wrote, behind any decorator, `partial` or callable object."""
    inner = inspect.unwrap(getattr(function, "func", function))
    return getattr(inner, "__code__", None) or getattr(type(inner).__call__, "__code__", None)


def _described(error: BaseException) -> str:
    reason = shortened(str(error), 300)
    return f"{type(error).__name__}{reason and ': '}{reason}".rstrip(".") + "."
