"""What a user's function is given when its move is due."""

import json
from collections.abc import Mapping
from functools import cached_property
from random import Random
from typing import Any

from agents.answers import faults_in, move_schema, request_for
from agents.bots import find_bot
from agents.contract import Briefing
from agents.llm.request import Request
from arena import codec


class Turn:
    """All that one player knows when a move is due, as plain data. A bot only reads it."""

    def __init__(
        self, briefing: Briefing, random: Random, notes: dict[Any, Any], persona: str
    ) -> None:
        assert briefing.view.window
        self._briefing = briefing
        self._random = random
        self._notes = notes
        self.me: str = briefing.view.me
        self.round: int = briefing.view.window.round
        self.window: str = briefing.view.window.name
        self._persona = persona
        # Why the function's last move for this turn was refused. Empty on its first try.
        self.problems: list[str] = []
        self._wants_retry = False

    @property
    def random(self) -> Random:
        """This player's own source of chance, seeded from the match."""
        return self._random

    @property
    def notes(self) -> dict[Any, Any]:
        """Whatever the bot puts in it is there on its later turns in this match."""
        return self._notes

    @cached_property
    def options(self) -> dict[str, Any]:
        """The rule options, defaults included."""
        return self._briefing.view.terms.options.model_dump(mode="json")

    @cached_property
    def standings(self) -> list[dict[str, Any]]:
        """Best first, each with `player`, `place`, `score` and `out`."""
        return [
            {"player": row.player, "place": row.place, "score": row.score, "out": row.out}
            for row in self._briefing.view.standings
        ]

    @cached_property
    def events(self) -> list[dict[str, Any]]:
        """Those that this player remembers, oldest first, each with a `kind`."""
        return [codec.dump(event) for event in self._briefing.view.memory.events]

    @cached_property
    def schema(self) -> dict[str, Any]:
        """The JSON schema of a move."""
        return _plain(move_schema(self._briefing.menu))

    @property
    def rulebook(self) -> str:
        return self._briefing.view.terms.rulebook

    @property
    def prompt(self) -> list[dict[str, str]]:
        """The messages that a model would be sent, each with `role` and `content`."""
        return [{"role": one.role, "content": one.content} for one in self._request.messages]

    @property
    def reply_schema(self) -> dict[str, Any]:
        """The strict JSON schema of a model's reply to the prompt, which is a move too."""
        return _plain(self._request.schema)

    def check(self, move: Mapping[str, Any]) -> list[str]:
        """What is wrong with this move. Empty if it is legal."""
        return faults_in(move, self._briefing.menu)

    def ask_for_retry(self) -> None:
        """If this turn's move is refused, call the function again, and don't end the match."""
        self._wants_retry = True

    def like(self, bot: str) -> dict[str, Any]:
        """The move that this stock bot would make here."""
        stock = find_bot(self._briefing.view.terms.game.name, bot, in_lab=True)
        return _plain(stock.decide(self._briefing).move)

    @cached_property
    def _request(self) -> Request:
        return request_for(self._briefing, self._persona)


def wants_retry(turn: Turn) -> bool:
    """A function, because every public attribute of Turn is part of the bots' interface."""
    return turn._wants_retry


def _plain(data: object) -> dict[str, Any]:
    """A copy with no tuple or enum in it, which a bot is free to change."""
    copy: dict[str, Any] = json.loads(json.dumps(data))
    return copy
