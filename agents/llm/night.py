"""The prompt for one move."""

from dataclasses import replace
from typing import Final

from agents.contract import Briefing
from agents.llm.parsing import spoken_part
from agents.llm.prompts import (
    FRESH_WINDOWS,
    LONGEST_NOTES,
    Detail,
    introduction,
    joined,
    notes_section,
    section,
    shared_prompt,
    story,
)
from agents.llm.provider import Provider
from agents.llm.request import BYTES_PER_TOKEN, Request, Turn, clipped, size
from arena import schema
from arena.menu import Menu
from arena.text import harmless

LONGEST_THOUGHT: Final = 400
LONGEST_COMPLAINT: Final = 600
LONGEST_ECHO: Final = 1_200
# Kept free in every prompt, so that a retry's complaint fits within the limit too.
_SPARE: Final = LONGEST_ECHO + LONGEST_COMPLAINT + 200
# Of the prompt, by the night's last window.
_TALKS_SHARE: Final = 0.34


def night_request(briefing: Briefing, persona: str, provider: Provider, detail: Detail) -> Request:
    """Its parts go from the steadiest to the newest, so that a provider can cache the start."""
    view, terms = briefing.view, briefing.view.terms
    assert view.window
    citing = len(briefing.coaching.orders) if detail >= Detail.COACHED else 0
    shared = briefing.prompt or shared_prompt(terms.rulebook)
    opening = introduction(terms.game, shared, view.me, persona, briefing.coaching, detail)
    opening = joined(opening, section("Your reply", _reply_format(citing)))
    request = Request((Turn("system", opening),), provider.reply_tokens, _shape(briefing, citing))
    standings = section("Standings", [terms.game.scoreboard(view)])
    notes = notes_section(briefing.notes, detail)
    task = section(f"Your move: {view.window.title}", _task(briefing.menu, citing))

    limit = provider.prompt_tokens * BYTES_PER_TOKEN
    left = limit - request.size - size(standings) - size(notes) - size(task) - _SPARE
    now = clipped(section("Now", [terms.game.situation(view)]), left)
    windows = min(max(terms.game.most_windows(terms.options) - 1, 1), FRESH_WINDOWS + 1)
    allowance = int(limit * _TALKS_SHARE) // windows
    told = story(view, "Tonight", allowance=allowance, most=left - size(now), detail=detail)
    question = Turn("user", joined(standings, told, notes, now, task))
    return replace(request, turns=(*request.turns, question))


def complaint(refused: str, problems: list[str]) -> tuple[Turn, Turn]:
    """The two turns that ask for a retry. Some servers take only turns that alternate."""
    reasons = clipped(" ".join(problems), LONGEST_COMPLAINT)
    return (
        Turn("assistant", clipped(harmless(spoken_part(refused)), LONGEST_ECHO) or "…"),
        Turn("user", f"The referee refused your reply: {reasons} Send the whole reply again."),
    )


def _shape(briefing: Briefing, orders: int) -> schema.Schema:
    parts = {"thought": schema.text(LONGEST_THOUGHT)}
    if orders:
        numbers = schema.one_of(str(number) for number in range(1, orders + 1))
        parts["orders"] = schema.array(numbers, most=orders)
    notes = {"notes": schema.optional(schema.text(LONGEST_NOTES))}
    return schema.fields(parts | briefing.menu.parts() | notes)


def _reply_format(orders: int) -> tuple[str, ...]:
    return (
        "One JSON object, with the parts of your move and these:",
        "thought: your reasoning, in a sentence or two. No rival sees it.",
        "orders: the numbers of your coach's orders that this move follows." if orders else "",
        "notes: what to remember, since tonight's talk will be forgotten. They replace your"
        " notes; null keeps them.",
    )


def _task(menu: Menu, orders: int) -> tuple[str, ...]:
    citations = '"orders": […], ' if orders else ""
    example = f'For example: {{"thought": "…", {citations}{menu.sketch()}, "notes": null}}'
    return ("Reply with one JSON object.", menu.instructions(), example if menu.sketch() else "")
