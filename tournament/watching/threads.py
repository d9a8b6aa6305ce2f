"""A night's talk as conversations: each among the same players, across its windows."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Final

from arena.events import EVERYONE, Event
from arena.names import alphabetical
from arena.talk import Said
from tournament.tables.history import ClosedWindow
from tournament.watching.chronicle import Night

# In place of members, for the private doings that belong to no conversation.
ASIDE: Final = None


@dataclass
class Line:
    event: Event
    window: ClosedWindow
    # Its speaker's, in that window.
    thought: str = ""

    @property
    def is_notable(self) -> bool:
        return isinstance(self.event, Said) or self.event.audience == EVERYONE


@dataclass
class Thread:
    # Empty for the whole table.
    members: tuple[str, ...] | None
    lines: list[Line] = field(default_factory=list)
    # In a replay, those from before its window.
    earlier: list[Line] = field(default_factory=list)

    @property
    def is_aside(self) -> bool:
        return self.members is ASIDE


def threads_of(night: Night) -> list[Thread]:
    """The whole table first, then each in the order that it began, and what is aside last."""
    lines = list(_lines_of(night))
    private = {_members(line.event) for line in lines if line.event.audience != EVERYONE}
    lively = private & {_members(line.event) for line in lines if line.is_notable}
    threads: dict[tuple[str, ...] | None, Thread] = {(): Thread(())}
    for line in lines:
        members: tuple[str, ...] | None = _members(line.event)
        if members not in lively:
            members = () if line.event.audience == EVERYONE else ASIDE
        threads.setdefault(members, Thread(members)).lines.append(line)
    return sorted((one for one in threads.values() if one.lines), key=lambda one: one.is_aside)


def threads_in_last_window(night: Night, thoughts: Mapping[str, str]) -> list[Thread]:
    """Those that it added to. `thoughts` are that window's, by speaker."""
    window, threads = night.windows[-1], []
    for whole in threads_of(night):
        if new := [line for line in whole.lines if line.window is window]:
            earlier = [] if whole.is_aside else whole.lines[: -len(new)]
            threads.append(Thread(whole.members, new, earlier))
    if night.over:
        # What is said to the table at dawn answers what was revealed in the others.
        threads.sort(key=lambda one: (one.is_aside, not one.members))
    spoken = [line for one in threads for line in one.lines if isinstance(line.event, Said)]
    unplaced = dict(thoughts)
    # A thought goes beside its thinker's first private words, which are where the lies are told.
    for line in sorted(spoken, key=lambda line: line.event.audience == EVERYONE):
        assert isinstance(line.event, Said)
        line.thought = unplaced.pop(line.event.speaker, "")
    return threads


def story_of(night: Night, players: Collection[str]) -> Thread:
    """All that passed among just these players, or any two of them, in order."""
    members = tuple(alphabetical(players))
    lines = [
        line
        for line in _lines_of(night)
        if len(among := _members(line.event)) > 1 and set(among) <= set(members)
    ]
    return Thread(members, lines)


def _lines_of(night: Night) -> Iterator[Line]:
    for window in night.windows:
        yield from (Line(event, window) for event in night.talk_in(window))


def _members(event: Event) -> tuple[str, ...]:
    return () if event.circle == EVERYONE else tuple(alphabetical(set(event.circle)))
