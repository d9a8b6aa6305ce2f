"""Clubs, seasons and cups for tests."""

from datetime import timedelta

from django.utils import timezone

from tests.tournament.playing import BRIEF, dusk, enter, fresh, launch, open_jobs, person, work
from tournament.clubs import management
from tournament.clubs.models import Member
from tournament.cups.models import CupStep
from tournament.nights.models import Window
from tournament.organizing import controls
from tournament.seasons import schedule
from tournament.tables.models import Phase

# Distinct however they are folded, for up to 1,000 entries.
SOUNDS = ("ba", "de", "fi", "go", "hu", "ka", "le", "mo", "nu", "pi")


def agent_name(number):
    return "Z" + "".join(SOUNDS[int(digit)] for digit in f"{number:03}")


def club_of(owner, *members, organizers=()):
    club = management.found_club(owner, name="The Owls")
    for user in (*members, *organizers):
        management.join(user, club.pk, invitation=club.invitation)
    for member in club.members.filter(user__in=organizers):
        management.set_role(owner, club.pk, member.pk, role=Member.Role.ORGANIZER)
    return club


def season_at(club, *, starts_at=None, terms=(), **plan):
    owner = club.members.get(role=Member.Role.OWNER).user
    starts_at = starts_at or timezone.now() + timedelta(days=1)
    terms = {"seats": 5, "options": BRIEF, "starts_at": starts_at} | dict(terms)
    first = launch(owner, club=club.pk, **terms)
    plan = {"name": "Winter", "time_zone": "UTC", "rounds": 3} | plan
    return schedule.begin_season(owner, tournament=first.pk, **plan)


def enter_crowd(table, count, first=0, **more):
    return [
        enter(person(f"coach{number}"), table, agent_name(number), "Mirror", **more)
        for number in range(first, first + count)
    ]


def cup_of(organizer, count, **terms):
    """One that has started with so many entries, and has its first heats open."""
    cup = launch(organizer, **{"entries": max(count, 11) + 1, "options": BRIEF} | terms)
    enter_crowd(cup, count, invitation=cup.invitation)
    controls.start_now(organizer, cup.pk)
    work(CupStep)
    return fresh(cup)


def play_heats(cup):
    """Until nothing is left that can be played."""
    while True:
        work(Window, CupStep)
        days = cup.heats.filter(phase=Phase.DAY, paused_at=None)
        if not (days or open_jobs().exists()):
            return fresh(cup)
        for heat in days:
            dusk(heat)
