"""A glance is a few facts about a table: just enough to tell that its pages haven't changed.

A process looks again once its glances are `settings.GLANCE_SECONDS` old, in five queries, however
many tables are watched and however many readers watch them.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Final

from django.conf import settings
from django.db.models import Count
from django.utils import timezone

from tournament.nights.models import Decision, Window
from tournament.tables.models import IN_PLAY, Act, Seat, Tournament
from tournament.tables.overview import Overview
from tournament.tables.uninstalled import stored_game

# A table that nobody has asked about for so long is dropped.
WATCHED_SECONDS: Final = 10
# While one thread looks again, the others make do with glances up to this many times too old.
MOST_OVERDUE: Final = 3


@dataclass
class Glance:
    # Whatever changes a live page for all its readers.
    public: list[object]
    # By coach: whatever changes their corner alone.
    own: dict[int, object] = field(default_factory=dict)
    # The ids of the seats that have yet to move. Empty if roles are hidden.
    thinking: set[int] = field(default_factory=set, compare=False)
    # Read by the first poll that needs it, and shared for as long as glances stay the same.
    overview: Overview | None = field(default=None, compare=False)


class Watch:
    def __init__(self) -> None:
        self._glances: dict[int, Glance | None] = {}
        self._asked_at: dict[int, float] = {}
        self._read_at = time.monotonic()
        self._lock = threading.Lock()

    def glance_at(self, table_id: int) -> Glance | None:
        """None unless the table's match is being played."""
        now = self._asked_at[table_id] = time.monotonic()
        age = (now - self._read_at) / settings.GLANCE_SECONDS
        if age > 1 and self._lock.acquire(blocking=age > MOST_OVERDUE):
            try:
                self._look_again()
            finally:
                self._lock.release()
        glances = self._glances
        if table_id not in glances:
            glances[table_id] = glances_at([table_id]).get(table_id)
        return glances[table_id]

    def _look_again(self) -> None:
        now = time.monotonic()
        if now - self._read_at <= settings.GLANCE_SECONDS:
            return
        asked = self._asked_at.copy()
        self._asked_at = {pk: at for pk, at in asked.items() if now - at < WATCHED_SECONDS}
        watched = list(self._asked_at)
        glances = glances_at(watched)
        for pk, glance in glances.items():
            if (before := self._glances.get(pk)) == glance and before:
                glance.overview = before.overview
        self._glances, self._read_at = dict.fromkeys(watched) | glances, now


def glances_at(table_ids: Collection[int]) -> dict[int, Glance]:
    now, glances, open_roles = timezone.now(), {}, set()
    tables = Tournament.objects.filter(pk__in=table_ids, phase__in=IN_PLAY)
    clock = ("phase", "night", "head", "paused_at", "pause_reason")
    for pk, game, rules, deadline, *facts in tables.values_list(
        "pk", "game_name", "rules_version", "deadline", *clock
    ):
        glances[pk] = Glance([*facts, deadline, deadline and deadline <= now])
        if not stored_game(game, rules).has_hidden_roles:
            open_roles.add(pk)
    live = list(glances)

    acts = Act.objects.filter(tournament__in=live).order_by().values_list("tournament")
    for pk, count in acts.annotate(Count("pk")):
        glances[pk].public.append(count)

    actors, being_played = defaultdict(list), []
    windows = Window.objects.filter(tournament__in=live, closed_at=None)
    for window, pk, opens_at, names in windows.values_list(
        "pk", "tournament", "opens_at", "actors"
    ):
        glances[pk].public.append((window, opens_at <= now))
        if pk in open_roles and opens_at <= now:
            actors[pk] = names
            being_played.append(window)
    made = Decision.objects.filter(window__in=being_played)
    moved = set(made.values_list("seat", flat=True))

    private = ("revision", "shares_thoughts", "shares_coaching")
    for seat, pk, name, coach, ready_for, *own in Seat.objects.filter(
        tournament__in=live
    ).values_list("pk", "tournament", "name", "coach", "ready_for", *private):
        glance = glances[pk]
        if coach:
            glance.public.append(ready_for)
            glance.own[coach] = own
        if seat not in moved and name in actors[pk]:
            glance.thinking.add(seat)
    return glances
