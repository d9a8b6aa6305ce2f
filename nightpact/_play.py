"""The Python interface: `nightpact.play` and `nightpact.env`."""

from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.llm.providers import Providers
from arena.games import DEFAULT_GAME, find_game
from nightpact.matches.lineup import AGENT, Lineup, items, random_seed
from nightpact.matches.lineup_file import read_lineup
from nightpact.matches.own_bots import Function
from nightpact.matches.seating import SeatedMatch, outages_as_connection_errors, prove_models

if TYPE_CHECKING:
    from nightpact.matches.parallel_env import MatchEnv


def play(
    game: str = DEFAULT_GAME,
    *,
    seats: str | Function | Iterable[str | Function] = (),
    lineup_file: str | Path | None = None,
    names: str | Iterable[str] = (),
    players: int | None = None,
    seed: int | None = None,
    options: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Play one match, and return its record as `json.loads` would.

    A seat is a stock bot's name, "llm", "llm:MODEL", "llm:MODEL@PROVIDER", an import path, or a
    function that takes a `Turn` and returns a move. A short list repeats.

    Raises ValueError if no match can be made of the arguments, BotError if a function fails or
    makes an illegal move, and ConnectionError if a model fails its test calls or its server
    stays down.
    """
    lineup = _lineup(game, seats, lineup_file, names, players, options)
    seated = SeatedMatch(lineup, str(random_seed() if seed is None else _whole("seed", seed)))
    with outages_as_connection_errors():
        prove_models(lineup)
        return seated.record().model_dump(mode="json")


def env(
    game: str = DEFAULT_GAME,
    *,
    seats: str | Function | Iterable[str | Function] = (),
    lineup_file: str | Path | None = None,
    names: str | Iterable[str] = (),
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
) -> "MatchEnv":
    """A PettingZoo `ParallelEnv`. Its agents are the seats that are "agent": by default, all.

    The arguments are otherwise those of `play`. It needs the extra `nightpact[env]`.
    """
    if not find_spec("pettingzoo"):
        raise ImportError("nightpact.env needs an extra: pip install 'nightpact[env]'.")
    from nightpact.matches.parallel_env import MatchEnv

    seats = _several(seats) or ([] if lineup_file else [AGENT])
    lineup = _lineup(game, seats, lineup_file, names, players, options, has_agents=True)
    return MatchEnv(lineup, render_mode)


def _lineup(
    game: str,
    seats: object,
    file: str | Path | None,
    names: object,
    players: int | None,
    options: Mapping[str, Any] | None,
    *,
    has_agents: bool = False,
) -> Lineup:
    kinds, named = _several(seats), _several(names)
    _check_strings("the game", [game], "a string")
    _check_strings(
        "a seat", [seat for seat in kinds if not callable(seat)], "a string or a function"
    )
    _check_strings("a name", named, "a string")
    if file and kinds:
        raise ValueError("Give seats or a lineup file, not both.")
    return Lineup.agree(
        find_game(game),
        Providers.from_environment(),
        seats=read_lineup(Path(file)) if file else kinds,
        names=named,
        players=None if players is None else _whole("players", players),
        options=options or {},
        has_agents=has_agents,
    )


def _several(given: object) -> list[Any]:
    if isinstance(given, str):
        return items(given)
    if isinstance(given, Iterable):
        return list(given)
    return [] if given is None else [given]


def _check_strings(what: str, values: Iterable[object], wanted: str) -> None:
    for value in values:
        if not isinstance(value, str):
            raise ValueError(f"Give {what} as {wanted}, not {value!r}.")


def _whole(what: str, value: object) -> int:
    # By way of its text, so that a record's own seed is taken, and 1.5 is not.
    try:
        return int(str(value))
    except ValueError:
        raise ValueError(f"Give {what} as a whole number, not {value!r}.") from None
