"""Beginning and stopping a season, and the task that opens each of its rounds."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import Final

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from tournament.accounts.models import User
from tournament.accounts.permissions import require_organizer
from tournament.clubs.access import access_run_club, clubs_run_by
from tournament.clubs.models import Club, Member
from tournament.common.errors import Refusal
from tournament.common.time_zones import UNKNOWN_ZONE, find_zone
from tournament.jobs import leases, queue
from tournament.lifecycle.series import on_the_same_terms
from tournament.notices import posts
from tournament.notices.models import Mail, Post
from tournament.seasons.models import Fixture, Season
from tournament.spending.budgets import budget_as_data, open_budget
from tournament.tables import record
from tournament.tables.access import access_organized_table
from tournament.tables.locking import create_locked, locked_table, log_act
from tournament.tables.models import Phase, Tournament
from tournament.tables.organizers import may_be_followed

LONGEST_NAME: Final = 60
MOST_ROUNDS: Final = 60
MOST_DAYS_APART: Final = 60
MOST_POINTS: Final = 1_000
USUAL_POINTS: Final = (10, 7, 5, 3, 2, 1)
# A round that opens late, as after the site was down, takes entries for at least so long.
SHORTEST_NOTICE: Final = timedelta(hours=1)
AFTER_A_FAILURE: Final = timedelta(minutes=1)
FAILURES_BEFORE_AN_EMAIL: Final = 3

logger = logging.getLogger(__name__)


def patterns_at(club: Club) -> QuerySet[Tournament]:
    """The tables and cups that could be a season's first round."""
    tables = club.tables.filter(phase=Phase.OPEN, deadline__isnull=False, series=None, fixture=None)
    organizers = club.members.filter(role__in=Member.ORGANIZERS).values("user")
    return tables.filter(organizer__in=organizers).order_by("-id")


def begin_season(
    organizer: User,
    *,
    tournament: int,
    name: str,
    time_zone: str,
    rounds: int,
    every_days: int = 7,
    points: Sequence[int] = USUAL_POINTS,
    best: int | None = None,
) -> Season:
    """`tournament` becomes its first round, and each later one has the same terms and cap."""
    require_organizer(organizer)
    zone = find_zone(time_zone)
    checks = {
        "name": (0 < len(name) <= LONGEST_NAME, f"A name has 1 to {LONGEST_NAME} characters."),
        "time_zone": (zone, UNKNOWN_ZONE),
        "rounds": (1 < rounds <= MOST_ROUNDS, f"A season has 2 to {MOST_ROUNDS} rounds."),
        "every_days": (0 < every_days <= MOST_DAYS_APART, f"Give 1 to {MOST_DAYS_APART} days."),
        "best": (best is None or 0 < best <= rounds, f"From 1 to {rounds} results can count."),
        "points": (
            points
            and 0 < points[0] <= MOST_POINTS
            and list(points) == sorted(points, reverse=True),
            f"Give the points with the most first, and none over {MOST_POINTS:,}.",
        ),
    }
    for field, (holds, refusal) in checks.items():
        if not holds:
            raise Refusal(refusal, field=field)
    with locked_table(access_organized_table(organizer, tournament).pk) as first:
        club = clubs_run_by(organizer).filter(pk=first.club_id or 0).first()
        if not may_be_followed(first):
            refusal = f"{first.organizer}, in whose name its rounds would run, can't launch them."
            raise Refusal(refusal, field="tournament")
        if not (club and first.deadline and patterns_at(club).filter(pk=first.pk).exists()):
            raise Refusal(
                "A season begins with a table or cup of your club's that is taking entries, has a"
                " set start, doesn't repeat, and is in no other season.",
                field="tournament",
            )
        season = club.seasons.create(
            name=name,
            pattern=first,
            budget=budget_as_data(first),
            first_start=first.deadline,
            time_zone=str(zone),
            every_days=every_days,
            rounds=rounds,
            points=list(points),
            best=best,
        )
        now = timezone.now()
        season.fixtures.create(number=1, tournament=first, send_at=now, held_until=now, done_at=now)
        queue.start(Fixture(season=season, number=2), at=season.first_start)
        log_act(first, "Made this the first round of a season.")
        return season


@transaction.atomic
def stop_season(organizer: User, season_id: int) -> None:
    """No more rounds open. Those that have opened are played, and decide it."""
    season = _locked(season_id)
    access_run_club(organizer, season.club_id)
    _stop(season)


def open_fixture(fixture_id: int) -> None:
    with leases.claim(Fixture.objects.all(), fixture_id) as fixture:
        if fixture:
            try:
                _open(fixture)
            except Exception:
                logger.exception("%s could not be opened.", fixture)
                _try_later(fixture)


@transaction.atomic
def _open(fixture: Fixture) -> None:
    season, number = _locked(fixture.season_id), fixture.number
    if not leases.release(fixture, done_at=timezone.now()):
        return
    if not may_be_followed(season.pattern):
        _stop(season)
        _tell_that_it_did_not_open(fixture)
        return
    start = max(season.start_of(number), timezone.now() + SHORTEST_NOTICE)
    name = f"{season.name}, round {number}"
    table = create_locked(on_the_same_terms(season.pattern, name=name, deadline=start))
    record.commit_to_a_match(table)
    open_budget(table, season.budget)
    season.fixtures.filter(pk=fixture.pk).update(tournament=table)
    log_act(table, "Opened this round of its season.")
    posts.announce(table, Post.Occasion.OPENED)
    if number < season.rounds:
        queue.start(Fixture(season=season, number=number + 1), at=start)


@transaction.atomic
def _try_later(fixture: Fixture) -> None:
    failures = fixture.failures + 1
    is_ours = leases.put_off(fixture, timezone.now() + AFTER_A_FAILURE, failures=failures)
    if is_ours and failures == FAILURES_BEFORE_AN_EMAIL:
        _tell_that_it_did_not_open(fixture)


def _tell_that_it_did_not_open(fixture: Fixture) -> None:
    before = Tournament.objects.get(
        fixture__season=fixture.season_id, fixture__number=fixture.number - 1
    )
    queue.start(Mail(tournament=before, occasion=Mail.Occasion.SERIES_END))


def _locked(season_id: int) -> Season:
    return get_object_or_404(Season.objects.select_for_update(no_key=True), pk=season_id)


def _stop(season: Season) -> None:
    season.fixtures.filter(tournament=None).delete()
    season.rounds = season.fixtures.count()
    season.save()
