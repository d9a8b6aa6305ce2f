"""A live page asks for itself again, and is sent only what it hasn't got.

Its address holds the stamp of what it shows. While that stands, the answer is 204. After that it is
the page, with an empty `hx-preserve` element in place of each part that the browser has already.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import wraps
from http import HTTPStatus
from typing import Final, Self

from django.http import HttpRequest, HttpResponse

from tournament.tables.models import Phase
from tournament.tables.overview import Overview, stamp_of
from tournament.watching.chronicle import Chronicle, Row

# On a 204, the ids of the seats that have yet to move. They are not worth a new page each.
THINKING: Final = "Still-Thinking"
LINK_LENGTH: Final = 12
# Earlier nights and their debriefs are drawn only for a reader who asks for them.
LATEST_NIGHTS: Final = 4


@dataclass(frozen=True)
class Stamp:
    """What a live page shows. It is made of public facts and the reader's own, so leaks nothing."""

    # The end of the chain.
    link: str
    phase: str
    night: int
    # Who is reading, and what is hidden or unsealed.
    sight: str
    # Everything around the stage and the status line.
    frame: str
    status: str

    def __str__(self) -> str:
        return ".".join(map(str, vars(self).values()))

    @classmethod
    def of(cls, request: HttpRequest, shown: Overview, *own: object) -> Self:
        table = shown.table
        hidden = (table.hidden_messages, [seat.name_hidden for seat in shown.seats])
        sight = (request.user.pk, hidden, table.is_over)
        taken = (shown.entries, len(shown.held), len(shown.waiting))
        frame = (table.deadline, table.paused_at, taken, len(shown.acts), own)
        link = table.head[:LINK_LENGTH]
        return cls(link, table.phase, table.night, stamp_of(sight), stamp_of(frame), shown.stamp())

    @classmethod
    def seen_by(cls, request: HttpRequest) -> Self | None:
        if not is_poll(request):
            return None
        match request.GET.get("seen", "").split("."):
            case [link, phase, night, sight, frame, status] if night.isdecimal() and len(night) < 6:
                return cls(link, phase, int(night), sight, frame, status)
        return None


@dataclass(frozen=True)
class Has:
    """The parts that a browser has already, just as they would be drawn now."""

    rules: bool = False
    # The nights and the debriefs up to these numbers.
    nights: int = 0
    debriefs: int = 0
    frame: bool = False
    # The talk of so many of the match's windows.
    windows: int = 0
    secrets: bool = False
    figure: bool = False
    standings: bool = False


def parts_had(request: HttpRequest, now: Stamp, chronicle: Chronicle) -> Has:
    seen = Stamp.seen_by(request)
    if seen is None or seen.sight != now.sight:
        return Has()
    if (windows := _windows_up_to(seen.link, chronicle)) is None:
        return Has()
    # A night leaves the stage, and its debrief is complete, only once the next has been played.
    old = max(seen.night - 2, 0)
    # A table may start with fewer seats than it offered, and its rulebook then changes.
    has_started_since = seen.phase == Phase.OPEN and now.phase != Phase.OPEN
    has = Has(rules=not has_started_since, nights=old, debriefs=old)
    if seen.night != now.night:
        return has
    standings = not chronicle.has_moved_after(windows)
    has = replace(has, debriefs=max(seen.night - 1, 0), standings=standings)
    if seen.phase != now.phase:
        return has
    return replace(
        has,
        frame=seen.frame == now.frame,
        windows=windows,
        secrets=seen.link == now.link,
        figure=standings and not chronicle.has_deeds_after(windows),
    )


def most_nights(request: HttpRequest) -> int | None:
    """How many of the nights that are over the page shows. None for all."""
    return None if request.GET.get("nights") == "all" else LATEST_NIGHTS


def is_poll(request: HttpRequest) -> bool:
    return "HTTP_HX_REQUEST" in request.META


def unchanged(
    request: HttpRequest, stamp: Stamp | str, thinking: Iterable[int] = ()
) -> HttpResponse | None:
    """The answer to a poll that has seen this stamp already."""
    # A ticket that gets this far has run out, and only a page can bring a new one.
    if is_poll(request) and request.GET.get("seen") == str(stamp) and "ticket" not in request.GET:
        return nothing_new(thinking)
    return None


def nothing_new(thinking: Iterable[int]) -> HttpResponse:
    seats = ",".join(map(str, sorted(thinking))) or "none"
    return HttpResponse(status=HTTPStatus.NO_CONTENT, headers={THINKING: seats})


def shared_by_strangers(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Let nginx give this answer, for a second, to everyone else who isn't signed in."""

    @wraps(view)
    def sharing(request: HttpRequest, **ids: int) -> HttpResponse:
        response = view(request, **ids)
        if not request.user.is_authenticated:
            response["X-Accel-Expires"] = "1"
        return response

    return sharing


def chosen_row(request: HttpRequest, parameter: str, chronicle: Chronicle) -> Row | None:
    """The agent that the address picks out, by its seat's number."""
    typed = request.GET.get(parameter)
    if not typed:
        return None
    return next((row for row in chronicle.rows if str(row.number) == typed), None)


def _windows_up_to(link: str, chronicle: Chronicle) -> int | None:
    """None if it is no link of this match: the page may be from before a backup was restored."""
    for window in reversed(chronicle.windows):
        if window.link[:LINK_LENGTH] == link:
            return window.number + 1
    return 0 if chronicle.table.commitment[:LINK_LENGTH] == link else None
