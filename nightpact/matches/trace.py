"""`--trace`: a line of JSON for each call to a model. docs/reference/trace.md has the format."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import RLock
from typing import Any, BinaryIO, Final, NamedTuple

from agents.contract import Briefing, Reply
from agents.llm.agent import ModelAgent
from agents.llm.client import Exchange, Model
from agents.llm.completion import raw_parts
from agents.llm.faults import Unreadable
from agents.llm.parsing import last_object
from arena.errors import BadSetup
from arena.match import Match
from nightpact.matches.output_files import explaining_write_errors, lock
from nightpact.matches.runs import Run

# How a line begins. They are of one length, so that a line can be marked where it lies.
KEPT: Final = b'{"abandoned": false, '
ABANDONED: Final = b'{"abandoned":  true, '
HIDDEN: Final = "[hidden]"
ELSEWHERE: Final = "Give --trace another path, or delete the file."
_NO_SEAT: Final = dict.fromkeys(("match", "seed", "window", "round", "name", "player", "label"))


class Trace:
    """Its file is only added to, so a call that was paid for is kept even if its match is not."""

    def __init__(self, path: Path, file: BinaryIO, run: Run) -> None:
        self.path, self.run = path, run
        self._file = file
        self._lock = RLock()

    def of_match(self, number: int) -> "MatchTrace":
        return MatchTrace(self, number)

    def abandon(self, has_no_record: Callable[[int], bool]) -> set[int]:
        """Mark the calls of such matches, and give the numbers of the others.

        Raises BadSetup, with nothing changed, unless the whole file is of this run.
        """
        with self._lock, explaining_write_errors(self.path, "trace"):
            self._file.seek(0)
            marks, kept, end = [], set(), 0
            for count, line in enumerate(self._file, start=1):
                if not line.endswith(b"\n") and KEPT.startswith(line[: len(KEPT)]):
                    break
                if (number := self._match_of(count, line)) and line.startswith(KEPT):
                    if has_no_record(number):
                        marks.append(end)
                    else:
                        kept.add(number)
                end += len(line)
            for start in marks:
                self._file.seek(start)
                self._file.write(ABANDONED)
            # A run that was killed may have left half a line.
            self._file.truncate(self._file.seek(end))
            return kept

    @contextmanager
    def testing(self, model: Model) -> Iterator[Model]:
        calls: list[Exchange] = []
        try:
            yield replace(model, on_exchange=calls.append)
        finally:
            self.write(model, calls, _NO_SEAT, None)

    def write(
        self, model: Model, calls: Sequence[Exchange], seat: Mapping[str, Any], reply: Reply | None
    ) -> None:
        """One seat's calls in one window. `reply` is None if they gave no move."""
        last = next((call for call in reversed(calls) if not call.reading.request.is_probe), None)
        lines = []
        for call in calls:
            facts = {
                "run": self.run.digest,
                **seat,
                **_facts(model, call, reply if call is last else None),
            }
            lines.append(KEPT + json.dumps(facts, ensure_ascii=False).encode(errors="replace")[1:])
        with self._lock, explaining_write_errors(self.path, "trace"):
            # A seat's thread may outlive a run that was interrupted.
            if not self._file.closed:
                self._file.writelines(line + b"\n" for line in lines)
                self._file.flush()

    def give_up(self, has_no_record: Callable[[int], bool]) -> None:
        """End the trace of a run that has stopped short, while its seats may still be thinking."""
        with self._lock:
            self.abandon(has_no_record)
            self.close()

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._file.close()

    def _match_of(self, count: int, line: bytes) -> int | None:
        try:
            call = json.loads(line) if line.startswith((KEPT, ABANDONED)) else {}
            run, number = call["run"], call["match"] and int(call["match"])
        except (ValueError, KeyError, TypeError, RecursionError):
            raise BadSetup(
                f"Line {count:,} of {self.path} is no part of a trace. {ELSEWHERE}"
            ) from None
        if number and run != self.run.digest:
            raise BadSetup(
                f"{self.path} is the trace of a run with other seats, rules or seed. {ELSEWHERE}"
            )
        return number or None


class MatchTrace(NamedTuple):
    trace: Trace
    number: int

    def watching(self, agent: ModelAgent, match: Match, label: str) -> ModelAgent:
        def write(briefing: Briefing, calls: Sequence[Exchange], reply: Reply | None) -> None:
            window = briefing.view.window
            assert window
            at = (self.number, match.seed, match.referee.resolved + 1, window.round, window.name)
            seat = dict(zip(_NO_SEAT, (*at, briefing.view.me, label), strict=True))
            self.trace.write(agent.model, calls, seat, reply)

        return _Traced(agent.model, agent.persona, write)


@dataclass(frozen=True)
class _Traced(ModelAgent):
    write: Callable[[Briefing, Sequence[Exchange], Reply | None], None] = lambda *told: None

    def decide(self, briefing: Briefing) -> Reply:
        calls: list[Exchange] = []
        agent, reply = ModelAgent(replace(self.model, on_exchange=calls.append), self.persona), None
        try:
            reply = agent.decide(briefing)
            return reply
        finally:
            self.write(briefing, calls, reply)


@contextmanager
def tracing(path: Path, run: Run) -> Iterator[Trace]:
    """The caller calls `abandon` before any model is asked."""
    with explaining_write_errors(path, "trace"):
        if path.exists() and not path.is_file():
            raise BadSetup(f"{path} is not a plain file. Give --trace another path.")
        path.touch()
        trace = Trace(path, file := path.open("r+b"), run)
    with closing(trace):
        lock(path, file, "trace")
        yield trace


def without_texts(extra: Any) -> Any:
    """Of a provider's `extra_body`, any of whose texts could be a key."""
    return _mapped(extra, lambda text: HIDDEN)


def _facts(model: Model, call: Exchange, reply: Reply | None) -> dict[str, Any]:
    provider, reading = model.provider, call.reading
    body = call.received.decode(errors="replace")
    with suppress(ValueError, RecursionError):
        # Written again, so that no way of escaping the key can hide it from `without_key`.
        body = json.dumps(json.loads(body), ensure_ascii=False)
    text, reasoning = raw_parts(body)
    facts = {
        "model": provider.full_name,
        "is_test": reading.request.is_probe,
        "request": {**call.sent, **without_texts(provider.extra_body)},
        "response": body,
        "reply": text,
        "reasoning": reasoning,
        "thought": _thought_in(text),
        "move": reply and json.dumps(reply.move, ensure_ascii=False),
        "default": reply and reply.default,
        "input_tokens": reading.input_tokens,
        "cached_tokens": reading.cached_tokens,
        "output_tokens": reading.output_tokens,
        "microdollars": provider.price.of_reading(reading) if provider.has_a_price else None,
        "seconds": round(call.seconds, 3),
    }
    return {name: _mapped(one, model.without_key) for name, one in facts.items()}


def _thought_in(text: str | None) -> str | None:
    with suppress(Unreadable):
        if isinstance(thought := last_object(text or "").get("thought"), str):
            return thought
    return None


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    """The JSON value, with each text in it changed."""
    if isinstance(value, dict):
        return {key: _mapped(one, change) for key, one in value.items()}
    if isinstance(value, list):
        return [_mapped(one, change) for one in value]
    return change(value) if isinstance(value, str) else value
