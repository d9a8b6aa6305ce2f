"""States, events and memories as JSON, for whoever keeps a match between windows."""

from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import TypeAdapter

from arena.events import Event
from arena.game import AnyGame
from arena.memory import Dealings, Memory
from arena.talk import Said

T = TypeVar("T")

_adapters: dict[type, TypeAdapter[Any]] = {}


def dump(value: object) -> dict[str, Any]:
    data: dict[str, Any] = _adapter(type(value)).dump_python(value, mode="json")
    return {"kind": value.kind, **data} if isinstance(value, Event) else data


def load(type_: type[T], data: object) -> T:
    return _adapter(type_).validate_python(data)


def load_events(game: AnyGame, data: Iterable[dict[str, Any]]) -> tuple[Event, ...]:
    return tuple(load(game.event_types[event["kind"]], event) for event in data)


def dump_memory(memory: Memory) -> dict[str, Any]:
    return {
        "night": memory.night,
        "past": [dump(event) for event in memory.past],
        "tonight": [[dump(event) for event in events] for events in memory.tonight],
        "dealings": [[night, list(map(dump, talk))] for night, talk in memory.dealings],
    }


def load_memory(game: AnyGame, data: dict[str, Any]) -> Memory:
    tonight = tuple(load_events(game, events) for events in data["tonight"])
    dealings = tuple(
        Dealings(night, tuple(said for said in load_events(game, talk) if isinstance(said, Said)))
        for night, talk in data.get("dealings", ())
    )
    return Memory(data["night"], load_events(game, data["past"]), tonight, dealings)


def _adapter(type_: type[T]) -> TypeAdapter[T]:
    if type_ not in _adapters:
        _adapters[type_] = TypeAdapter(type_)
    return _adapters[type_]
