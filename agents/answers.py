"""An answer is a move as its player writes it: a JSON object, perhaps with a thought and notes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Final

from agents.contract import Briefing, Cause, Reply
from agents.llm.night_prompt import LONGEST_THOUGHT, night_prompt
from agents.llm.prompts import LONGEST_NOTES
from agents.llm.provider import Provider
from agents.llm.request import Request
from arena.menu import Menu
from arena.schema import Schema
from arena.text import excerpt, listed, one_line, shortened

# What an answer may hold beside the parts of its move.
BESIDE_THE_MOVE: Final = ("thought", "notes", "orders")
_USUAL: Final = Provider()


def move_schema(menu: Menu) -> Schema:
    """The schema of a program's move. Unlike a model's strict schema, it requires no part."""
    return {"type": "object", "properties": menu.parts(), "additionalProperties": False}


def request_for(briefing: Briefing, persona: str) -> Request:
    """What a model with the usual settings would be sent, for a program to read or to pass on."""
    return night_prompt(briefing, persona, _USUAL).request


def read_answer(answer: Mapping[str, Any], briefing: Briefing) -> tuple[Reply, list[str]]:
    """The reply as far as it is legal, and what is wrong with the rest."""
    checked = briefing.menu.check(answer)
    problems = checked.problems + checked.omissions
    reply = Reply(
        checked.move,
        thought=_words(answer, "thought", LONGEST_THOUGHT),
        notes=_words(answer, "notes", LONGEST_NOTES) or briefing.notes,
        default=Cause.ILLEGAL if problems else None,
        cited=_cited(answer.get("orders"), len(briefing.coaching.orders)),
        overruled=tuple(checked.overruled),
    )
    return reply, problems


def faults_in(answer: Mapping[str, Any], menu: Menu) -> list[str]:
    """What is wrong with a program's answer. An unknown key counts: forgiving it would hide a bug.

    So does a choice that is left out, unless the whole move is empty.
    """
    move = {key: value for key, value in answer.items() if key not in BESIDE_THE_MOVE}
    checked = menu.check(move)
    strange = [
        f"this window takes {listed(menu.parts() or ['nothing'])}, not {excerpt(str(key))}."
        for key, value in move.items()
        if key not in checked.move and value not in (None, "", [], (), {})
        if key not in menu.parts()
    ]
    return strange + checked.problems + (checked.omissions if move else [])


def faults_and_waste(answer: Mapping[str, Any], menu: Menu) -> list[str]:
    """Stricter than `faults_in`, for a program that can go on after a refusal.

    It adds a bad thought or notes, and then any legal part that the rules are sure to drop.
    """
    texts = [
        f"{key} must be a string of up to {longest:,} characters."
        for key, longest in (("thought", LONGEST_THOUGHT), ("notes", LONGEST_NOTES))
        if (text := answer.get(key)) is not None
        if not (isinstance(text, str) and len(one_line(text)) <= longest)
    ]
    faults = faults_in(answer, menu) + texts
    return faults or menu.wasted(menu.check(answer).move)


def legal_reply(answer: Mapping[str, Any], briefing: Briefing) -> Reply:
    """The reply for an answer with no faults. Even an empty move is not marked as a default."""
    return replace(read_answer(answer, briefing)[0], default=None)


def _words(answer: Mapping[str, Any], key: str, longest: int) -> str:
    value = answer.get(key)
    return shortened(one_line(value), longest) if isinstance(value, str) else ""


def _cited(raw: object, orders: int) -> tuple[int, ...]:
    """The order numbers that the reply cites. A made-up one is ignored, as not worth a retry."""
    named = {str(item).strip() for item in raw} if isinstance(raw, list) else set()
    return tuple(number for number in range(1, orders + 1) if str(number) in named)
