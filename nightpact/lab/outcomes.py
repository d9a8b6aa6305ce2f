"""The little that a report needs of each match."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple, Self

from pydantic_core import from_json

from arena.chain import canonical, digest_of
from arena.errors import BadSetup, Miscount, NotARecord
from arena.game import AnyGame
from arena.games import find_game
from arena.match import Match
from arena.names import alphabetical
from arena.record import LARGEST_RECORD, Record
from arena.recount import recount
from arena.statistics import Deceit, Rate
from arena.text import one_line
from nightpact.lab.parallel import in_order
from nightpact.terminal.record_files import record_texts

# A record needn't say who played.
UNKNOWN_KIND: Final = "not recorded"


class Setup(NamedTuple):
    """What the matches of one report have in common."""

    name: str
    rules: int
    seats: int
    # As JSON, defaults included.
    options: str

    @property
    def game(self) -> AnyGame:
        return find_game(self.name, self.rules)

    def difference_from(self, first: Self) -> str:
        if self.name != first.name:
            return f"is a match of {self.name}, not {first.name}"
        if self.rules != first.rules:
            return f"is under version {self.rules} of the rules, not {first.rules}"
        if self.seats != first.seats:
            return f"has {self.seats} players, not {first.seats}"
        ours, theirs = json.loads(self.options), json.loads(first.options)
        option = next(option for option in ours if ours[option] != theirs[option])
        return f"has {option} {json.dumps(ours[option])}, not {json.dumps(theirs[option])}"


class Showing(NamedTuple):
    """How one player did."""

    kind: str
    # Counted from 0.
    in_alphabet: int
    won: bool
    # Players who tie have the mean of the places that they cover.
    place: float
    # In the order of the game's habits.
    habits: tuple[Rate, ...]
    defaults: Rate
    microdollars: int | None


class Outcome(NamedTuple):
    setup: Setup
    # In the order of the seats.
    showings: tuple[Showing, ...]
    # A question's label, and its answer.
    verdicts: tuple[tuple[str, str], ...]
    # With kinds in place of names.
    deceits: tuple[Deceit, ...] = ()
    seed: str = ""
    # Each label of a lineup file, and what it stood for.
    labels: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, match: Match, record: Record) -> Self:
        game, players = match.terms.game, match.terms.players
        conduct, verdicts = game.statistics(match.events)
        placings, in_alphabet = record.result["placings"], alphabetical(players)
        places: dict[str, float] = {}
        for tied in placings:
            places |= dict.fromkeys(tied, len(places) + (len(tied) + 1) / 2)
        moves = Counter(
            player for window in record.windows for player in {*window.moves, *window.defaults}
        )
        defaults = Counter(player for window in record.windows for player in window.defaults)
        kinds = _kinds(record)
        showings = (
            Showing(
                kind=kinds[player],
                in_alphabet=in_alphabet.index(player),
                won=player in placings[0],
                place=places[player],
                habits=tuple(conduct[player][habit.name] for habit in game.habits),
                defaults=Rate(defaults[player], moves[player]),
                microdollars=_cost(record, player),
            )
            for player in players
        )
        return cls(
            Setup(game.name, game.version, len(players), match.terms.options.model_dump_json()),
            tuple(showings),
            tuple((question.label, answer) for question, answer in verdicts),
            tuple(
                Deceit(kinds[liar], tuple(kinds[name] for name in listeners), paid)
                for liar, listeners, paid in game.deceits(match.events)
            ),
            record.seed,
            tuple((label, f"{one.plays} {one.coaching}") for label, one in record.labels.items()),
        )


def outcomes_in(path: Path, jobs: int) -> Iterator[Outcome | None]:
    """One for each record of a file, and at least one. None stands for a match that came earlier.

    Raises NotARecord, Miscount or BadSetup, with a whole sentence that names the line.
    """
    first, seen = None, set()
    with closing(
        in_order(partial(_recounted, path), record_texts(path), jobs, batch=4)
    ) as recounted:
        for line, identity, outcome in recounted:
            first = first or outcome.setup
            if outcome.setup != first:
                raise BadSetup(
                    f"Line {line} of {path} {outcome.setup.difference_from(first)}. A report is of"
                    " one game, set of rules and size of table, so split the file."
                )
            yield None if identity in seen else outcome
            seen.add(identity)
    if first is None:
        raise NotARecord(f"{path} is empty. `nightpact simulate --out FILE` writes records.")


def _recounted(path: Path, numbered: tuple[int, bytes]) -> tuple[int, str, Outcome]:
    record, match = replayed(path, *numbered)
    return numbered[0], identity_of(record), Outcome.of(match, record)


def replayed(path: Path, line: int, text: bytes) -> tuple[Record, Match]:
    """Raises NotARecord or Miscount, with a whole sentence that names the line."""
    try:
        record = Record.read(text)
        return record, recount(record)
    except Miscount as error:
        raise Miscount(f"Line {line} of {path} doesn't recount: {error}") from None
    except NotARecord as error:
        if _is_torn(text):
            raise NotARecord(
                f"Line {line} of {path} stops part-way through a record, as when a run is"
                " interrupted. Resume the run, or delete that line."
            ) from None
        raise NotARecord(f"Line {line} of {path} is not a match record: {error}") from None


def identity_of(record: Record) -> str:
    """The same for every copy of a match, with or without its chain and costs."""
    moves = [window.moves for window in record.windows]
    return digest_of(canonical([record.seed, record.players, _kinds(record), moves]))


def _kinds(record: Record) -> dict[str, str]:
    return {name: one_line(record.seats.get(name, "")) or UNKNOWN_KIND for name in record.players}


def _is_torn(text: bytes) -> bool:
    """Whether its first line begins a record, and ends too soon."""
    line = text.partition(b"\n")[0].rstrip()
    if len(line) > LARGEST_RECORD or not line.startswith(b'{"'):
        return False
    try:
        from_json(line)
    except ValueError as error:
        return str(error).startswith("EOF")
    return False


def _cost(record: Record, player: str) -> int | None:
    """A bot costs nothing. None for a program, or if the kind or its model's price isn't known."""
    kind = record.seats.get(player, "")
    plays = record.labels[kind].plays if kind in record.labels else kind
    is_free = player in record.seats and not plays.startswith(("llm:", "program"))
    return record.microdollars.get(player, 0 if is_free else None)
