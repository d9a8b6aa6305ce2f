"""A match as rows of flat tables. docs/reference/tables.md has the columns."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Final

from arena.match import Match
from arena.record import Record
from arena.talk import ALL
from nightpact.lab.outcomes import Outcome

Row = dict[str, Any]

TABLES: Final = ("seats", "moves", "messages", "claims")


def rows_of(record: Record, match: Match) -> dict[str, list[Row]]:
    """By table. `match` is the record, recounted."""
    outcome = Outcome.of(match, record)
    labels = {p: one.kind for p, one in zip(record.players, outcome.showings, strict=True)}
    # The recount's moves are tidied, and there is one for every actor.
    windows = zip(match.record().windows, record.windows, strict=True)
    moves = [
        (
            {"window": number, "round": window.round, "name": window.name},
            {"player": player, "label": labels[player]},
            move,
            stored.defaults.get(player),
        )
        for number, (window, stored) in enumerate(windows, start=1)
        for player, move in window.moves.items()
    ]
    return {
        "seats": list(_seats(record, outcome)),
        "moves": [
            when | who | {"move": json.dumps(move, ensure_ascii=False), "default": default}
            for when, who, move, default in moves
        ],
        "messages": [
            when | who | _heard_by(() if said["to"] == ALL else said["to"]) | {"text": said["text"]}
            for when, who, move, _ in moves
            for said in move.get("say", ())
        ],
        "claims": [
            {"round": one.round, "player": one.speaker, "label": labels[one.speaker]}
            | _heard_by(one.listeners)
            | {"kind": one.kind, "text": one.text, "verdict": one.verdict}
            for one in match.terms.game.assertions(match.events)
        ],
    }


def _seats(record: Record, outcome: Outcome) -> Iterator[Row]:
    winners = sum(showing.won for showing in outcome.showings)
    for seat, (player, showing) in enumerate(zip(record.players, outcome.showings, strict=True), 1):
        row = {"game": record.game, "seed": record.seed, "seat": seat, "player": player}
        row |= {"label": showing.kind, "place": showing.place, "win": showing.won / winners}
        names = [*(habit.name for habit in outcome.setup.game.habits), "defaults"]
        for name, rate in zip(names, (*showing.habits, showing.defaults), strict=True):
            row |= {name: rate.times, f"{name}_out_of": rate.chances}
        yield row | {"microdollars": showing.microdollars}


def _heard_by(listeners: Iterable[str]) -> Row:
    return {"public": not listeners, "listeners": list(listeners)}
