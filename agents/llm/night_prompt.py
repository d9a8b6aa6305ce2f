"""The prompt for one move."""

from dataclasses import replace
from itertools import accumulate
from typing import Final, NamedTuple

from agents.contract import Briefing
from agents.cuts import Cut, CutBy, for_the_speaker
from agents.llm.parsing import spoken_part
from agents.llm.prompts import (
    LONGEST_NOTES,
    introduction,
    joined,
    notes_section,
    scouting_section,
    section,
    shared_prompt,
)
from agents.llm.provider import Provider
from agents.llm.request import PromptMessage, Request, clipped, size
from agents.llm.transcript import NOTICE_BYTES, Transcript
from arena import schema
from arena.game import Exhibit
from arena.menu import Menu
from arena.talk import LONGEST_MESSAGE, MOST_MESSAGES
from arena.text import harmless, quoted

LONGEST_THOUGHT: Final = 1_500
LONGEST_COMPLAINT: Final = 600
LONGEST_ECHO: Final = 1_200
# Kept free in every prompt, so that a retry's complaint fits within the limit too.
_SPARE: Final = LONGEST_ECHO + LONGEST_COMPLAINT + 200
# Bytes kept free, however long the situation, for notices of what was cut and what can be said.
_NOTICES: Final = NOTICE_BYTES + 300
# The most that one player can say in a window, at four bytes a character.
_MOST_SAID: Final = MOST_MESSAGES * LONGEST_MESSAGE * 4
# What a message's line usually takes besides its text: its speaker, its address and a claim.
_ADDRESS: Final = 50
# Shares of the room that is left after the rules, the orders and the bookkeeping. Notes and the
# last thought take at most the first. New talk can count on at least the second.
_OWN_WORDS_SHARE: Final = 0.3
_NEW_TALKS_SHARE: Final = 0.5
# The most of that room that the dossiers take.
_SCOUTING_SHARE: Final = 0.1
# How much less room the next window may leave, for its longer schema and bookkeeping. In bytes.
_NEXT_WINDOW: Final = 4_000
# OpenAI allows four cache marks in a prompt, and the system message takes one.
_MARKED_PAGES: Final = 3


class Prompt(NamedTuple):
    request: Request
    cuts: tuple[Cut, ...]
    # Part of the transcript was dropped to keep within the size limit.
    is_shortened: bool


def night_prompt(
    briefing: Briefing,
    persona: str,
    provider: Provider,
    most: int | None = None,
    withheld: frozenset[str] = frozenset(),
) -> Prompt:
    """The prompt for one move. What changes least comes first, so that a provider can cache it.

    `most` is a limit in bytes below the provider's. Only the transcript and notes shrink to fit it.
    """
    view, game = briefing.view, briefing.view.terms.game
    assert view.window
    orders = len(briefing.coaching.orders)
    shared = briefing.prompt or shared_prompt(view.terms.rulebook)
    opening = introduction(game, shared, view.me, persona, briefing.coaching, withheld)
    opening = joined(opening, section("Your reply", _reply_format(orders)))
    # A provider charges for what it stores, so nothing is marked that no later prompt will repeat.
    is_repeated = game.has_steady_schemas and not view.window.ends_night
    system = PromptMessage("system", opening, marks=(len(opening),) if is_repeated else ())
    request = Request((system,), provider.reply_tokens, reply_schema(briefing))

    standings = section("Standings", [game.scoreboard(view)])
    task = section(f"Your move: {view.window.title}", _task(briefing.menu, orders))
    room = provider.night_bytes - request.size - size(standings) - size(task) - _SPARE
    now = clipped(section("Now", [game.situation(view)]), room - _NOTICES)
    room -= size(now)
    exhibits = game.exhibits(view)
    if (facts := sum(size(_facts(exhibit)) for exhibit in exhibits)) <= room // 2:
        room -= facts
    else:
        exhibits = ()
    room -= max(provider.night_bytes - most, 0) if most else 0
    warnings = section("Your messages", [_allowance(briefing, room), *_cut(briefing, withheld)])
    warnings = clipped(warnings, max(room // 4, _NOTICES - NOTICE_BYTES))
    room -= size(warnings)
    scouting = scouting_section(view, briefing.records, int(room * _SCOUTING_SHARE))
    room -= size(scouting)

    own_words = _own_words(briefing, withheld, int(room * _OWN_WORDS_SHARE))
    transcript = Transcript(view, exhibits, withheld)
    whole = transcript.size
    transcript.fit(room - size(own_words))
    evidence = (
        "\n".join(filter(None, (_facts(exhibit), talk)))
        for exhibit, talk in zip(exhibits, transcript.exhibited, strict=True)
    )
    latest = (standings, scouting, own_words, now, *evidence, warnings, task)
    text = joined(*transcript.pages, transcript.notice, *latest)
    ends = accumulate(len(page) + 2 for page in transcript.pages) if is_repeated else ()
    messages = (system, PromptMessage("user", text, tuple(ends)[-_MARKED_PAGES:]))
    request = replace(request, messages=messages, can_shrink=transcript.size > 0)
    return Prompt(request, transcript.cuts, is_shortened=transcript.size < whole)


def complaint(refused: str, problems: list[str]) -> tuple[PromptMessage, PromptMessage]:
    """The two messages that ask for a retry. Some servers insist that the roles alternate."""
    reasons = clipped(" ".join(problems), LONGEST_COMPLAINT)
    return (
        PromptMessage("assistant", clipped(harmless(spoken_part(refused)), LONGEST_ECHO) or "…"),
        PromptMessage(
            "user", f"The referee refused your reply: {reasons} Send the whole reply again."
        ),
    )


def _allowance(briefing: Briefing, room: int) -> str:
    """How much the player can say, if a listener might not get it all.

    It is judged from the player's own room, since a listener's depends on their secret orders.
    """
    assert briefing.view.window
    speakers = max(len(briefing.view.window.actors) - 1, 1)
    each = int((room - _NEXT_WINDOW) * _NEW_TALKS_SHARE) // speakers
    if each >= _MOST_SAID or "say" not in briefing.menu.parts():
        return ""
    if each < 2 * _ADDRESS:
        return "Prompts are small here. When all talk at once, even a short message may be cut."
    return (
        f"Prompts are small here. When all talk at once, a listener usually has room for about"
        f" {each} characters from you, less {_ADDRESS} for each message, and for a third as many"
        " in a non-Latin script. More may be cut."
    )


def _cut(briefing: Briefing, withheld: frozenset[str]) -> list[str]:
    naming = not briefing.view.terms.game.has_hidden_roles
    # A message's opening may hold the very word that the provider rejects.
    can_quote = not withheld and all(cut.by is not CutBy.FILTER for cut in briefing.cuts)
    called = "" if can_quote else "A message of yours"
    return list(for_the_speaker(briefing.cuts, naming=naming, called=called))


def _own_words(briefing: Briefing, withheld: frozenset[str], room: int) -> str:
    """The agent's notes and its last thought. If both don't fit, the thought is dropped."""
    notes = notes_section(briefing.notes, briefing.coaching, withheld, room)
    thought = briefing.thought and section("Your last thought", [quoted(briefing.thought)])
    fits = size(notes) + size(thought) <= room and briefing.thought not in withheld
    return joined(notes, thought if fits else "")


def _facts(exhibit: Exhibit) -> str:
    return section(exhibit.title, exhibit.facts)


def reply_schema(briefing: Briefing) -> schema.Schema:
    parts = {"thought": schema.text(LONGEST_THOUGHT)}
    if orders := len(briefing.coaching.orders):
        numbers = schema.one_of(str(number) for number in range(1, orders + 1))
        parts["orders"] = schema.array(numbers, most=orders)
    notes = {"notes": schema.optional(schema.text(LONGEST_NOTES))}
    return schema.fields(parts | briefing.menu.parts_for_a_model() | notes)


def _reply_format(orders: int) -> tuple[str, ...]:
    return (
        "One JSON object, with the parts of your move and these:",
        f"thought: your reasoning, in up to {LONGEST_THOUGHT:,} characters. No rival sees it, and"
        " you see it again at your next move.",
        "orders: the numbers of your coach's orders that this move follows." if orders else "",
        f"notes: what to remember for longer, in up to {LONGEST_NOTES:,} characters. They replace"
        " your notes; null keeps them. On later nights you are shown results and your latest"
        " private talk, but not public talk.",
    )


def _task(menu: Menu, orders: int) -> tuple[str, ...]:
    citations = '"orders": […], ' if orders else ""
    example = f'For example: {{"thought": "…", {citations}{menu.sketch()}, "notes": null}}'
    return ("Reply with one JSON object.", menu.instructions(), example if menu.sketch() else "")
