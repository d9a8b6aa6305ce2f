"""The `say` part of a move, which every game shares."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import partial
from typing import Final, Literal, NotRequired, TypedDict

from arena import schema
from arena.errors import IllegalMove
from arena.events import EVERYONE, Arrange, Audience, Event
from arena.menu import LISTS, Checked, Move, Roster
from arena.names import alphabet, find_name
from arena.text import listed, one_line, quoted
from arena.values import named_value

ALL: Final = "all"
MOST_MESSAGES: Final = 4
LONGEST_MESSAGE: Final = 500


class Certainty(StrEnum):
    """How sure a speaker says they are of a claim."""

    GUESS = "GUESS"
    LIKELY = "LIKELY"
    SURE = "SURE"


class Message(TypedDict):
    to: Literal["all"] | list[str]
    text: str
    claim: NotRequired[Move]


# For a game whose messages can carry a claim: it gives the claim tidied, or raises IllegalMove.
ReadClaim = Callable[[object], Move]


@named_value
class Said(Event):
    """A player's own words. No other event may carry any."""

    fleeting = True

    speaker: str
    text: str

    @property
    def listeners(self) -> tuple[str, ...]:
        """Those addressed in private; empty for public talk."""
        if isinstance(self.audience, str):
            return ()
        return tuple(name for name in self.audience if name != self.speaker)

    def narrate(self, arrange: Arrange) -> str:
        address = listed(arrange(listeners)) if (listeners := self.listeners) else ALL
        return f"{self.speaker} to {address}: {quoted(self.text)}"


def say_instructions(*, public: bool = True) -> str:
    return (
        f"say: up to {MOST_MESSAGES} short messages ({LONGEST_MESSAGE} characters at most), each to"
        f" a list of players{f', or to {quoted(ALL)} in public' if public else ''}."
    )


def say_schema(
    roster: Roster, *, public: bool = True, claim: schema.Schema | None = None
) -> schema.Schema:
    listeners = schema.array(schema.one_of(roster.rivals), least=1, most=len(roster.rivals))
    address = schema.either(listeners, schema.one_of([ALL])) if public else listeners
    parts = {"to": address, "text": schema.text(LONGEST_MESSAGE)}
    message = schema.fields(parts | {"claim": claim} if claim else parts)
    return schema.array(message, most=MOST_MESSAGES)


def check_say(
    raw: Move,
    roster: Roster,
    checked: Checked,
    *,
    public: bool = True,
    claim: ReadClaim | None = None,
) -> None:
    if "say" not in raw:
        return
    read = partial(_message, roster, public, claim)
    for message in checked.read_list(raw, "say", MOST_MESSAGES, read) or ():
        if message["text"] or "claim" in message:
            checked.move.setdefault("say", []).append(message)


def read_words(raw: object, longest: int) -> str:
    if not isinstance(raw, str):
        raise IllegalMove("the text must be a string.")
    words = one_line(raw)
    if len(words) > longest:
        raise IllegalMove(f"the text has {len(words)} characters; the most is {longest}.")
    return words


def audience_of(speaker: str, message: Message) -> Audience:
    return EVERYONE if message["to"] == ALL else (speaker, *message["to"])


def deliver(moves: Mapping[str, Move]) -> list[Event]:
    return [
        Said(audience=audience_of(speaker, message), speaker=speaker, text=message["text"])
        for speaker, move in moves.items()
        for message in move.get("say", ())
    ]


def spoken(move: Move) -> list[str]:
    """The move's messages, each as 'to Bo: "Hello."'."""
    said = [(message["to"], quoted(message["text"])) for message in move.get("say", ())]
    return [f"to {ALL if to == ALL else listed(to)}: {words}" for to, words in said]


def spoken_deeds(move: Move) -> list[str]:
    """The move's messages, as they stand among a game's `deeds`."""
    return [f"Said {message}" for message in spoken(move)]


def _message(roster: Roster, public: bool, claim: ReadClaim | None, raw: object) -> Message:
    if not isinstance(raw, dict):
        raise IllegalMove('a message is an object with "to" and "text".')
    address = _address(raw.get("to"), roster)
    if not public and address == ALL:
        raise IllegalMove(f"nothing can be said in public now. Name {listed(roster.rivals, 'or')}.")
    message: Message = {"to": address, "text": read_words(raw.get("text"), LONGEST_MESSAGE)}
    if claim and raw.get("claim") is not None:
        message["claim"] = claim(raw["claim"])
    return message


def _address(raw: object, roster: Roster) -> Literal["all"] | list[str]:
    if raw == ALL:
        return ALL
    names = [raw] if isinstance(raw, str) else raw
    if not isinstance(names, LISTS) or not names:
        raise IllegalMove(f'"to" must be a list of players, or "{ALL}".')
    if len(names) == 1 and isinstance(names[0], str) and find_name(names[0], (ALL,)):
        return ALL
    return sorted(set(map(roster.rival, names)), key=alphabet)
