"""Founding a club, joining and leaving it, and what its organizers do."""

import secrets
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Final

from django.db import transaction
from django.db.models import Max, Q
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from arena.text import excerpt
from tournament.accounts.models import User
from tournament.accounts.permissions import require_organizer
from tournament.clubs.access import access_run_club, is_banned, membership
from tournament.clubs.models import Announcement, Club, Hook, Member
from tournament.common.errors import Refusal
from tournament.jobs import queue
from tournament.lifecycle import admission, phases
from tournament.notices import hooks
from tournament.notices.models import Mail
from tournament.tables.locking import locked_table
from tournament.tables.models import Phase, Seat
from tournament.tables.overview import entered_seats

LONGEST_NAME: Final = 80
LONGEST_TEXT: Final = 2_000
LONGEST_REASON: Final = 200
MOST_OWNED: Final = 10
MOST_MEMBERS: Final = 2_000
MOST_HOOKS: Final = 5
ANNOUNCEMENTS_A_DAY: Final = 10

Role = Member.Role


@contextmanager
def locked_club(club_id: int) -> Iterator[Club]:
    with transaction.atomic():
        yield get_object_or_404(Club.objects.select_for_update(no_key=True), pk=club_id)


@contextmanager
def as_its_organizer(organizer: User, club_id: int) -> Iterator[Club]:
    with locked_club(club_id):
        yield access_run_club(organizer, club_id)


@transaction.atomic
def found_club(owner: User, *, name: str, description: str = "") -> Club:
    require_organizer(owner)
    if owner.memberships.filter(role=Role.OWNER).count() >= MOST_OWNED:
        raise Refusal(f"You can own {MOST_OWNED} clubs.")
    club = Club(invitation=secrets.token_urlsafe(16))
    _describe(club, name, description)
    club.members.create(user=owner, role=Role.OWNER)
    return club


def describe_club(
    organizer: User, club_id: int, *, name: str | None = None, description: str | None = None
) -> Club:
    with as_its_organizer(organizer, club_id) as club:
        name = club.name if name is None else name
        _describe(club, name, club.description if description is None else description)
        return club


def renew_invitation(organizer: User, club_id: int) -> None:
    with as_its_organizer(organizer, club_id) as club:
        club.invitation = secrets.token_urlsafe(16)
        club.save()


def why_not_joining(user: User, club: Club, invitation: str) -> str | None:
    """`invitation` may be the whole link."""
    if not constant_time_compare(invitation.rpartition("=")[2].strip(), club.invitation):
        return "This club is by invitation. Ask one of its organizers for the latest link."
    if is_banned(user, club.pk):
        return "This club has banned you."
    if club.members.count() >= MOST_MEMBERS:
        return f"This club has the {MOST_MEMBERS:,} members that it can take."
    return None


def join(user: User, club_id: int, *, invitation: str) -> None:
    with locked_club(club_id) as club:
        if not membership(club_id, user.pk):
            if reason := why_not_joining(user, club, invitation):
                raise Refusal(reason)
            club.members.create(user=user)


def leave(user: User, club_id: int) -> None:
    """Their seats stay as they are."""
    with locked_club(club_id) as club:
        if (member := get_object_or_404(club.members, user=user)).role == Role.OWNER:
            raise Refusal("You own this club. Hand it over to another member first.")
        member.delete()


def set_role(owner: User, club_id: int, member_id: int, *, role: str) -> None:
    """Making another the owner makes the old one an organizer."""
    with as_its_organizer(owner, club_id) as club:
        own, member = club.members.get(user=owner), get_object_or_404(club.members, pk=member_id)
        if own.role != Role.OWNER or own == member:
            raise Refusal("Only the club's owner can change a role, and only another's.")
        if role not in Role.values:
            raise Refusal(f"A role is {', '.join(Role.values)}.", field="role")
        if role == Role.OWNER:
            _require_no_stake(own)
            club.members.filter(pk=own.pk).update(role=Role.ORGANIZER)
        club.members.filter(pk=member.pk).update(role=role)


def remove_member(organizer: User, club_id: int, member_id: int) -> None:
    with as_its_organizer(organizer, club_id) as club:
        _removable(club, organizer, get_object_or_404(club.members, pk=member_id)).delete()


def ban(organizer: User, club_id: int, *, username: str, reason: str = "") -> None:
    """They also lose their seats at tables that have yet to start, with a refund."""
    if len(reason) > LONGEST_REASON:
        raise Refusal(f"A reason has at most {LONGEST_REASON} characters.", field="reason")
    with as_its_organizer(organizer, club_id) as club:
        # Only those whom its organizers have seen, so that this tells of no other account.
        entrants = Seat.in_any_state.filter(tournament__club=club).values("coach")
        known = User.objects.filter(Q(pk__in=club.members.values("user")) | Q(pk__in=entrants))
        if not (user := known.filter(username__iexact=username.removeprefix("@")).first()):
            shown = excerpt(username)
            raise Refusal(f"No member or entrant of this club is called {shown}.", field="username")
        if member := membership(club_id, user.pk):
            _removable(club, organizer, member).delete()
        club.bans.update_or_create(user=user, defaults={"reason": reason})
    # Each table takes its own lock, after the ban is there for `enter` to see.
    for table_id in club.tables.filter(phase=Phase.OPEN).values_list("pk", flat=True):
        with locked_table(table_id) as table:
            seat = entered_seats(table).filter(coach=user).first()
            if seat and phases.takes_entries(table):
                admission.remove(table, seat)
                phases.advance(table)


def lift_ban(organizer: User, club_id: int, ban_id: int) -> None:
    with as_its_organizer(organizer, club_id) as club:
        get_object_or_404(club.bans, pk=ban_id).delete()


def announce(
    organizer: User, club_id: int, *, text: str, tournament: int | None = None
) -> Announcement:
    """Members read it. It is emailed once to each entrant of what hasn't ended, or of just one."""
    if not 0 < len(text) <= LONGEST_TEXT:
        raise Refusal(f"An announcement has 1 to {LONGEST_TEXT:,} characters.", field="text")
    with as_its_organizer(organizer, club_id) as club:
        recent = club.announcements.filter(made_at__gt=timezone.now() - timedelta(days=1))
        if recent.count() >= ANNOUNCEMENTS_A_DAY:
            raise Refusal(f"A club makes at most {ANNOUNCEMENTS_A_DAY} announcements in 24 hours.")
        if tournament is None:
            tables = club.tables.filter(ended_at=None, cup=None)
        elif not (tables := club.tables.filter(pk=tournament)).exists():
            raise Refusal("That is not one of this club's tournaments.", field="tournament")
        made = club.announcements.create(author=organizer, text=text)
        seats = Seat.in_any_state.filter(tournament__in=tables, state__in=Seat.ENTERED)
        latest = seats.exclude(coach=None).order_by().values("coach").annotate(seat=Max("pk"))
        news = (
            Mail(seat_id=row["seat"], occasion=Mail.Occasion.NEWS, announcement=made)
            for row in latest
        )
        queue.start(*news, at=timezone.now())
        return made


def add_hook(organizer: User, club_id: int, *, kind: str, url: str) -> Hook:
    with as_its_organizer(organizer, club_id) as club:
        if reason := hooks.why_forbidden(url):
            raise Refusal(reason, field="url")
        if club.hooks.filter(url=url).exists():
            raise Refusal("The club posts there already.", field="url")
        if club.hooks.count() >= MOST_HOOKS:
            raise Refusal(f"A club posts to at most {MOST_HOOKS} places. Remove one first.")
        key = b64encode(secrets.token_bytes(32)).decode()
        secret = f"{hooks.SECRET_PREFIX}{key}" if kind == Hook.Kind.SIGNED else ""
        return club.hooks.create(kind=kind, url=url, secret=secret)


def remove_hook(organizer: User, club_id: int, hook_id: int) -> None:
    with as_its_organizer(organizer, club_id) as club:
        hook = get_object_or_404(club.hooks, pk=hook_id)
        # The row stays, as a table may be adding a post for it just now.
        club.hooks.filter(pk=hook.pk).update(url="", secret="")


def _describe(club: Club, name: str, description: str) -> None:
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"A name has 1 to {LONGEST_NAME} characters.", field="name")
    if len(description) > LONGEST_TEXT:
        raise Refusal(f"This has at most {LONGEST_TEXT:,} characters.", field="description")
    club.name, club.description = name, description
    club.save()


def _removable(club: Club, organizer: User, member: Member) -> Member:
    is_owner = club.members.filter(user=organizer, role=Role.OWNER).exists()
    if member.role == Role.OWNER or (member.organizes and not is_owner):
        raise Refusal("Only the owner can put an organizer out, and nobody can put the owner out.")
    return member


def _require_no_stake(owner: Member) -> None:
    """Handing the club over would free a friend to act on a table at which the owner sits."""
    seats = Seat.objects.filter(coach=owner.user_id, tournament__club=owner.club_id)
    running = seats.filter(tournament__ended_at=None).select_related("tournament")
    if any(seat.tournament.has_cash_prize for seat in running):
        raise Refusal("You play for one of the club's cash prizes. Hand it over once that ends.")
