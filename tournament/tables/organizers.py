"""Who runs a table: the organizers of its club or, if it has none, whoever launched it."""

from typing import Final

from django.db.models import Q

from tournament.accounts.models import User
from tournament.clubs.models import Member
from tournament.payments.methods import Cash
from tournament.tables.models import Seat, Tournament

NOBODY_TO_PAY: Final = (
    "This table takes no more entries or money, since whoever collects its cash no longer runs it."
)


def is_organizer(user: User) -> bool:
    """Whether the operator lets them launch tables."""
    return user.has_perm("tournament.organize")


def run_by(user_id: int | None) -> Q:
    """A filter for tables."""
    clubs = Member.objects.filter(user=user_id or 0, role__in=Member.ORGANIZERS).values("club")
    return (Q(organizer=user_id or 0, club=None) | Q(club__in=clubs)) & Q(is_practice=False)


def organizers_of(table: Tournament, roles: tuple[str, ...] = Member.ORGANIZERS) -> set[int]:
    """Their ids. `roles` are those in its club that count."""
    if table.club_id is None:
        return {table.organizer_id}
    members = Member.objects.filter(club=table.club_id, role__in=roles)
    return set(members.values_list("user", flat=True))


def is_run_by(table: Tournament, user_id: int | None) -> bool:
    return bool(user_id) and not table.is_practice and user_id in organizers_of(table)


def in_charge_of(table: Tournament) -> User:
    """Who is told when it needs mending: its launcher or, if they can't act, its club's owner."""
    if table.club_id is None or may_be_followed(table):
        return table.organizer
    owner = Member.objects.filter(club=table.club_id, role=Member.Role.OWNER).first()
    return owner.user if owner else table.organizer


def has_lost_its_launcher(table: Tournament) -> bool:
    return table.club_id is not None and not is_run_by(table, table.organizer_id)


def why_no_more_cash(table: Tournament) -> str:
    """Empty unless the launcher, whom its terms name as collecting the cash, has left."""
    is_closed = table.payment_method == Cash.name and has_lost_its_launcher(table)
    return NOBODY_TO_PAY if is_closed else ""


def how_to_pay_for(seat: Seat) -> str:
    """A seat that plays on unpaid still owes the launcher, who still owes the prize."""
    if seat.state == Seat.State.HELD and (why := why_no_more_cash(seat.tournament)):
        return why
    return seat.tournament.how_to_pay


def may_be_followed(table: Tournament) -> bool:
    """A sequel spends on models, and may collect cash, in the name of this table's launcher."""
    return is_organizer(table.organizer) and is_run_by(table, table.organizer_id)


def has_a_stake(table: Tournament, organizer_id: int) -> bool:
    """Whether this organizer plays for the table's cash prize, or answers to one who does.

    Otherwise the launcher, or the club's owner, could appoint a friend to act for them.
    """
    if not table.has_cash_prize:
        return False
    bound = {organizer_id, table.organizer_id, *organizers_of(table, (Member.Role.OWNER,))}
    return (table.cup or table).seats.filter(coach__in=bound).exists()
