"""Exporting what the site holds of a coach, and closing their account."""

import secrets
from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.db.models import Q, QuerySet

from tournament.accounts.models import User
from tournament.api.models import IdempotencyKey
from tournament.clubs.models import Announcement, Club, Hook, Member
from tournament.coaching.models import (
    Answer,
    Message,
    NightPlan,
    Order,
    PostMortem,
    Rehearsal,
)
from tournament.common.errors import Refusal
from tournament.jobs import leases
from tournament.money import balances
from tournament.money.models import Payout
from tournament.saved_agents import editing
from tournament.saved_agents.models import AgentVersion
from tournament.seasons.models import Fixture
from tournament.tables.models import Seat, Tournament
from tournament.tables.organizers import run_by
from tournament.web.models import Submission, UnsentForm


def export_data(coach: User) -> dict[str, Any]:
    """What they wrote, and what they were told of it. A match's own secrets are in its record."""
    theirs = {"seat__coach": coach}
    statement = map(balances.statement_line, balances.transfers_of(coach))
    parts: dict[str, tuple[QuerySet[Any], str]] = {
        "email_addresses": (EmailAddress.objects.filter(user=coach), "email verified"),
        "sign_ins": (SocialAccount.objects.filter(user=coach), "provider uid extra_data"),
        "tokens": (coach.tokens.all(), "name created_at last_used_at"),
        "clubs": (coach.memberships.all(), "club club__name role"),
        "announcements": (Announcement.objects.filter(author=coach), "club text made_at"),
        "agents": (coach.agents.all(), "id name emblem is_deleted"),
        "agent_versions": (
            AgentVersion.objects.filter(agent__owner=coach),
            "agent number created_at origin persona playbooks",
        ),
        "seats": (
            Seat.in_any_state.filter(coach=coach),
            "id tournament tournament__name name state persona temperament red_lines place"
            " prize_cents disqualified",
        ),
        "messages": (Message.objects.filter(**theirs), "seat sent_at text answer__text"),
        "orders": (Order.objects.filter(**theirs), "seat text state"),
        "plans": (NightPlan.objects.filter(**theirs), "seat night text"),
        "post_mortems": (PostMortem.objects.filter(**theirs), "seat text answer"),
        "ratings": (coach.ratings.all(), "ladder points tournaments wins"),
    }
    account = ("username", "email", "date_joined", "time_zone", "wants_mail")
    return {
        "account": {name: getattr(coach, name) for name in account},
        **{name: list(rows.values(*columns.split())) for name, (rows, columns) in parts.items()},
        "statement": [
            {
                "made_at": line.transfer.made_at,
                "what": line.transfer.title,
                "cents": line.cents,
                "currency": line.transfer.source.currency,
                "tournament": line.table and line.table.pk,
                "reference": line.transfer.reference,
            }
            for line in statement
        ],
    }


def reasons_to_stay(coach: User) -> list[str]:
    """What must be settled before the account can close."""
    seats = Seat.in_any_state.filter(coach=coach, state__in=Seat.ENTERED, tournament__ended_at=None)
    run = Tournament.objects.filter(organizer=coach)
    running = run.filter(ended_at=None, is_practice=False)
    hosted = Tournament.objects.filter(club__in=_owned_clubs(coach), ended_at=None)
    rounds = Fixture.objects.filter(done_at=None, season__pattern__in=run.filter(run_by(coach.pk)))
    members = Member.objects.filter(club__in=_owned_clubs(coach)).exclude(user=coach)
    debts = Payout.objects.filter(Q(seat__coach=coach) | Q(tournament__in=run))
    reasons = {
        "You have a seat at a tournament that hasn't ended. Withdraw, or wait for its end.": seats,
        "You have launched a tournament that hasn't ended.": running,
        "A club of yours has a tournament that hasn't ended.": hosted.exclude(organizer=coach),
        "A season of yours has rounds to come. Stop it.": rounds,
        "You own a club that has other members. Hand it over.": members,
        "Real money is owed to you, or by a table of yours.": debts.filter(state__in=Payout.UNPAID),
        "You owe an organizer for a seat.": balances.owed_by(coach),
    }
    return [reason for reason, rows in reasons.items() if rows.exists()]


def close_account(coach: User, *, username: str) -> None:
    """The account's row stays, with nothing of the person, so that the books and ratings hold."""
    if username.casefold() != coach.username.casefold():
        raise Refusal("Type your username, to show that you mean it.", field="username")
    with editing.locked_agents(coach):
        if reasons := reasons_to_stay(coach):
            raise Refusal(" ".join(reasons))
        # Nobody is left to run a club that they own, so it takes no members and posts nothing.
        owned = _owned_clubs(coach)
        owned.update(invitation=secrets.token_urlsafe(16))
        Hook.objects.filter(club__in=owned).update(url="", secret="")
        for rows in (coach.tokens, coach.memberships, coach.sparrings):
            rows.all().delete()
        _erase_coaching(coach)
        for model in (EmailAddress, SocialAccount):
            model.objects.filter(user=coach).delete()
        _erase_requests(coach)
        coach.user_permissions.clear()
        # Nobody can sign up with a space in their name, so this one is free.
        coach.username = f"former coach {coach.pk}"
        coach.email = coach.first_name = coach.last_name = coach.time_zone = ""
        coach.is_active = coach.wants_mail = False
        coach.set_unusable_password()
        coach.save()


def _owned_clubs(coach: User) -> QuerySet[Club]:
    return Club.objects.filter(members__user=coach, members__role=Member.Role.OWNER)


def _erase_requests(coach: User) -> None:
    """Kept forms and replies may quote their name, persona or chat."""
    UnsentForm.objects.filter(author=coach).delete()
    IdempotencyKey.objects.filter(owner=coach).delete()
    # The press that is closing the account keeps its claim.
    Submission.objects.filter(sender=coach, done_at__isnull=False).delete()


def _erase_coaching(coach: User) -> None:
    """All but what was frozen at dusk, which the records' hashes are made from."""
    theirs = {"seat__coach": coach}
    leases.drop(PostMortem.objects.filter(**theirs))
    Message.objects.filter(**theirs).update(text="", offered_lines=[])
    Answer.objects.filter(**theirs).update(text="")
    for model in (Order, NightPlan, PostMortem, Rehearsal):
        model.objects.filter(**theirs).delete()
    Seat.in_any_state.filter(coach=coach).update(
        persona="",
        notes="",
        red_lines=[],
        shares_thoughts=False,
        shares_coaching=False,
        saved_agent=None,
        agent_version=None,
        last_saved={},
    )
    editing.erase_agents(coach)
