"""Each game's ratings, best first."""

from typing import Final, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Exists, OuterRef, Q, Window
from django.db.models.functions import Rank

from tournament.ratings.models import Rating, ladder_name
from tournament.tables.models import Seat

ROWS_A_PAGE: Final = 50
AMONG: Final = {"everyone": Q(), "coaches": Q(coach__isnull=False), "house": Q(coach=None)}


class Rung(NamedTuple):
    # Equal points share a rank.
    rank: int
    rating: Rating
    # False for a coach whose name is hidden at every table where they have played.
    is_named: bool

    @property
    def name(self) -> str:
        return str(self.rating) if self.is_named else Seat.HIDDEN_COACH


class Leaderboard:
    def __init__(self, game_name: str, among: str, *, is_open: bool = False) -> None:
        ladder = ladder_name(game_name, is_open=is_open)
        self._ratings = Rating.objects.filter(AMONG[among], ladder=ladder)

    def page(self, number: int | str | None) -> tuple[Page[tuple[int, int]], list[Rung]]:
        """The nearest page that there is. Only its own rows are read whole."""
        ranked = self._ratings.annotate(rank=Window(Rank(), order_by="-points"))
        pages = Paginator(ranked.order_by("-points", "pk").values_list("pk", "rank"), ROWS_A_PAGE)
        pages.count = self._ratings.count()
        page = pages.get_page(number)
        ranks = dict(list(page))
        named = Exists(Seat.objects.named().filter(coach=OuterRef("coach")))
        rows = Rating.objects.select_related("coach").annotate(is_named=named).in_bulk(ranks)
        return page, [
            Rung(rank, rows[pk], rows[pk].is_named or not rows[pk].coach)
            for pk, rank in ranks.items()
        ]

    def find(self, coach_id: int | None) -> tuple[Rung, int] | None:
        """A coach's own row, and the number of its page."""
        own = self._ratings.filter(coach=coach_id).first() if coach_id else None
        if own is None:
            return None
        above = self._ratings.filter(points__gt=own.points).count()
        level = self._ratings.filter(points=own.points, pk__lt=own.pk).count()
        return Rung(above + 1, own, is_named=True), (above + level) // ROWS_A_PAGE + 1
