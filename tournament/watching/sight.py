"""How a reader has chosen to see a finished match. Every link from one of its pages keeps that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Self
from urllib.parse import urlencode

from django.http import HttpRequest

from tournament.tables.models import Seat, Tournament
from tournament.tables.visibility import Viewpoint

SPECTATOR: Final = "spectator"


@dataclass(frozen=True)
class Sight:
    # A seat's number, or empty for everything. Anything else is a spectator, so a slip hides more.
    seen_by: str = ""
    hides_ending: bool = False

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        return cls(request.GET.get("as", "").strip(), request.GET.get("ending") == "hidden")

    def reader(self, seats: Sequence[Seat]) -> Seat | None:
        return {str(number): seat for number, seat in enumerate(seats, start=1)}.get(self.seen_by)

    def viewpoint(self, table: Tournament, seats: Sequence[Seat]) -> Viewpoint:
        viewpoint = Viewpoint.public(table, seats, seat=self.reader(seats))
        return viewpoint.sealed() if self.seen_by else viewpoint

    def with_(self, **more: object) -> str:
        """A query, without its question mark."""
        chosen = {"as": self.seen_by, "ending": "hidden" * self.hides_ending} | more
        return urlencode({name: value for name, value in chosen.items() if value}, doseq=True)

    @property
    def query(self) -> str:
        """To put after an address."""
        return f"?{query}" if (query := self.with_()) else ""
