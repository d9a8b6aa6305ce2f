"""The prompt for one move."""

from dataclasses import replace
from typing import Final

from agents.contract import Briefing
from agents.llm.prompts import (
    LONGEST_NOTES,
    Detail,
    introduction,
    joined,
    notes_section,
    section,
    story,
)
from agents.llm.provider import Provider
from agents.llm.request import BYTES_PER_TOKEN, Request, Turn, clipped
from arena import schema

LONGEST_THOUGHT: Final = 400
LONGEST_COMPLAINT: Final = 600
# Kept free in every prompt, so that a retry's complaint fits within the limit too.
_SPARE: Final = LONGEST_COMPLAINT + 200


def night_request(briefing: Briefing, persona: str, provider: Provider, detail: Detail) -> Request:
    view, menu = briefing.view, briefing.menu
    assert view.window
    shape = schema.fields(
        {
            "thought": schema.text(LONGEST_THOUGHT),
            **menu.parts(),
            "notes": schema.optional(schema.text(LONGEST_NOTES)),
        }
    )
    task = (
        "Reply with one JSON object.",
        "thought: your reasoning, in a sentence or two. No rival sees it.",
        menu.instructions(),
        "notes: what to remember, since tonight's talk will be forgotten. They replace your"
        " notes; null keeps them.",
    )
    opening = introduction(view.terms.rulebook, view.me, persona, briefing.orders, detail)
    system = Turn("system", opening)
    now = joined(
        notes_section(briefing.notes, detail),
        section("Now", [view.terms.game.situation(view)]),
        section(f"Your move: {view.window.title}", task),
    )
    frame = Request((system, Turn("user", now)), provider.reply_tokens, shape)

    limit = provider.prompt_tokens * BYTES_PER_TOKEN
    # Talk may fill half the prompt by the night's last window.
    allowance = limit // 2 // max(view.terms.game.most_windows(view.terms.options) - 1, 1)
    told = story(
        view, "Tonight", allowance=allowance, most=limit - frame.size - _SPARE, detail=detail
    )
    return replace(frame, turns=(system, Turn("user", joined(told, now))))


def complaint(problems: list[str]) -> Turn:
    reasons = clipped(" ".join(problems), LONGEST_COMPLAINT)
    return Turn("user", f"The referee refused your reply: {reasons} Send the whole reply again.")
