"""A free, unrated table against the house's bots, which any coach can open for themselves."""

from datetime import timedelta
from typing import Final

from django.db import transaction
from django.utils import timezone

from tournament.accounts.models import User
from tournament.common.errors import Refusal
from tournament.entries import entering
from tournament.launching.checks import check_terms
from tournament.saved_agents import editing
from tournament.saved_agents.models import Playbook
from tournament.tables import record
from tournament.tables.launch_terms import LaunchTerms
from tournament.tables.locking import create_locked, log_act
from tournament.tables.models import Seat, Tournament

MOST_AT_ONCE: Final = 3
MOST_A_DAY: Final = 20
# So that free tables can never crowd out those that were paid for.
MOST_ON_THE_SITE: Final = 200
# Dusk then falls whether or not the coach is ready, so an abandoned table plays itself out.
DAY: Final = timedelta(hours=1)


@transaction.atomic
def open_practice_table(
    coach: User,
    *,
    game: str,
    agent: int | None = None,
    name: str = "",
    temperament: str = "",
    program: bool = False,
) -> Seat:
    """The coach's seat, on its first day. It has no model: only an organizer may spend on one."""
    chosen = editing.read_game(game)
    terms = LaunchTerms(
        name=f"{chosen.title} practice",
        game=chosen.name,
        fee_cents=0,
        house_seats=chosen.usual_seats - 1,
        day_length=DAY,
        by_invitation=True,
        allows_programs=program,
    )
    unsaved, _ = check_terms(terms)
    unsaved.organizer, unsaved.is_practice = coach, True
    # Nobody else can wait for a table that isn't stored yet, so this lock may come first.
    with editing.locked_agents(coach):
        if reason := why_no_table(coach):
            raise Refusal(reason)
        table = create_locked(unsaved)
        record.commit_to_a_match(table)
        log_act(table, "Opened this table for practice.")
    if agent is None:
        temperament = temperament or Playbook.blank(chosen.name).temperament
    return entering.enter(
        coach, table.pk, agent=agent, name=name, temperament=temperament, program=program
    )


def why_no_table(coach: User) -> str | None:
    own = Tournament.objects.filter(organizer=coach, is_practice=True)
    if own.filter(ended_at=None).count() >= MOST_AT_ONCE:
        return f"You have {MOST_AT_ONCE} practice tables going. Play one of them out first."
    if own.filter(created_at__gt=timezone.now() - timedelta(days=1)).count() >= MOST_A_DAY:
        return f"The limit is {MOST_A_DAY} practice tables in 24 hours, and you have used them."
    if Tournament.objects.filter(is_practice=True, ended_at=None).count() >= MOST_ON_THE_SITE:
        return "The site has as many practice tables going as it allows. Try again in an hour."
    return None
