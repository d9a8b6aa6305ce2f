"""The steps of `check-model`: a model is tried as the games will use it."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, NamedTuple

from agents.cast import stock_persona
from agents.contract import Briefing, Cause
from agents.llm.agent import ModelAgent
from agents.llm.capacity import check_capacity
from agents.llm.client import Model
from agents.llm.faults import Outage, faults_of
from agents.llm.meter import Reading, Tally
from agents.llm.probe import PROBE, OnOutage, check_alive, patiently, prove, proving_requests
from agents.llm.provider import Provider
from agents.llm.request import BYTES_PER_TOKEN
from agents.llm.samples import every_kind_of_window
from agents.llm.sizes import usual_tokens
from agents.llm.troubles import SLOW, Trouble
from arena.game import AnyGame
from arena.text import counted

MOSTLY_DEFAULTS: Final = Trouble(
    "Most of the model's moves can't be played.",
    "Use a stronger model, or set NIGHTPACT_REPLY_FORMAT=json_schema on a server that enforces it.",
)


class Step(NamedTuple):
    title: str
    # Says what it found, or raises Outage.
    run: Callable[[], str]


class TimedMove(NamedTuple):
    seconds: float
    calls: Sequence[Reading]
    default: Cause | None


class Checkup:
    def __init__(
        self, provider: Provider, games: Sequence[AnyGame], patience: float, on_outage: OnOutage
    ) -> None:
        self.tally = Tally()
        self.moves: dict[str, list[TimedMove]] = {game.name: [] for game in games}
        self._provider, self._games = provider, games
        self._patience, self._on_outage = patience, on_outage
        self._model = Model(provider, self.tally)

    def parts(self) -> list[list[Step]]:
        """The steps, in groups. A failure ends its group, and one in the first group ends all."""
        full_size = f"A prompt of full size, {self._provider.prompt_tokens:,} tokens"
        return [
            [Step("The server, the key and the model's name", self._connect)],
            *map(self._steps_for, self._games),
            [Step(full_size, self._fill)],
        ]

    def planned_tokens(self) -> list[int]:
        """Roughly the input of each call, if none is made twice."""
        tokens = [PROBE.size // BYTES_PER_TOKEN, self._provider.prompt_tokens]
        for game in self._games:
            requests = proving_requests(game, self._provider.reply_tokens)
            tokens += [request.size // BYTES_PER_TOKEN for request in requests]
            move = min(usual_tokens(game, game.usual_seats), self._provider.prompt_tokens)
            tokens += [move] * len(every_kind_of_window(game))
        return tokens

    def take(self, step: Step) -> str:
        with faults_of(self._provider):
            return step.run()

    def _steps_for(self, game: AnyGame) -> list[Step]:
        steps = [Step(f"{game.title}: its reply schemas", partial(self._prove, game))]
        for briefing in every_kind_of_window(game):
            assert briefing.view.window
            title = f"{game.title}: a move in {briefing.view.window.title}"
            steps.append(Step(title, partial(self._move, game, briefing)))
        return steps

    def _connect(self) -> str:
        patiently(partial(check_alive, self._model), self._patience, self._on_outage)
        return "ok"

    def _prove(self, game: AnyGame) -> str:
        prove(self._model, game, patience=self._patience, on_outage=self._on_outage)
        return "ok"

    def _move(self, game: AnyGame, briefing: Briefing) -> str:
        def attempt() -> TimedMove:
            began, before = time.monotonic(), len(self.tally.readings)
            reply = ModelAgent(self._model, stock_persona(0)).decide(briefing)
            calls = [call for call in self.tally.readings[before:] if not call.request.is_probe]
            return TimedMove(time.monotonic() - began, calls, reply.default)

        def unless_slow(outage: Outage) -> None:
            # The model is warm by now, so another try would only take as long again.
            if outage.trouble == SLOW:
                raise outage
            self._on_outage(outage)

        move, made = patiently(attempt, self._patience, unless_slow), self.moves[game.name]
        made.append(move)
        if 2 * sum(bool(one.default) for one in made) > len(every_kind_of_window(game)):
            raise Outage(MOSTLY_DEFAULTS)
        if move.default:
            return f"a default, as {move.default.explanation}"
        return "ok" if len(move.calls) == 1 else f"ok, in {counted(len(move.calls), 'call')}"

    def _fill(self) -> str:
        # It is the dearest call, so it gets no more than a second try.
        if patiently(partial(check_capacity, self._model, self.tally), 0, self._on_outage):
            return "ok, and read whole"
        return "taken, but with no real count of its tokens a silent cut can't be ruled out"
