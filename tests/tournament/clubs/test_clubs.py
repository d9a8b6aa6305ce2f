"""Members, co-organizers, bans and announcements."""

from datetime import timedelta

import pytest
from django.db import connection
from django.http import Http404
from django.test.utils import CaptureQueriesContext

from tests.tournament.api.callers import API, caller
from tests.tournament.clubs.making import club_of
from tests.tournament.playing import (
    BRIEF,
    balances,
    enter,
    fresh,
    launch,
    person,
    started,
    verified,
    wait,
)
from tests.tournament.web.pages import as_, button_of, push, url, words
from tournament.clubs import management
from tournament.common.errors import Refusal
from tournament.organizing import bookkeeping, controls, fair_play


def test_a_club_is_founded_and_joined_through_its_pages(settings, organizer, coach):
    owner, joiner = as_(organizer), as_(coach)
    page = push(owner, button_of(owner.get("/clubs/"), "Found"), "/clubs/", name="<b>Owls</b>")
    club = organizer.memberships.get().club
    link = f"{club.get_absolute_url()}join/?invitation={club.invitation}"
    assert settings.SITE_URL + link in page.text

    assert "by invitation" in words(joiner.get(f"{club.get_absolute_url()}join/"))
    page = push(joiner, button_of(joiner.get(link), "Join"), link)

    assert words(page, "h1") == "<b>Owls</b>"
    assert caller(coach).get(f"{API}/clubs/").data[0]["role"] == "member"


def test_a_replaced_invitation_lets_nobody_in(organizer, coach):
    club = club_of(organizer)
    management.renew_invitation(organizer, club.pk)
    with pytest.raises(Refusal, match="latest link"):
        management.join(coach, club.pk, invitation=club.invitation)


def test_only_members_see_and_enter_its_private_tables_without_a_link(organizer, coach, rival):
    club = club_of(organizer, coach)
    table = launch(organizer, club=club.pk, by_invitation=True)

    assert enter(coach, table).state == "seated"
    with pytest.raises(Refusal, match="invitation"):
        enter(rival, table, "Otto")
    assert "The Cup" in words(as_(coach).get(club.get_absolute_url()))
    assert "The Cup" not in words(as_(rival).get(club.get_absolute_url()))


def test_a_co_organizer_runs_its_tables_under_their_own_name_while_they_are_one(
    organizer, coach, rival
):
    club = club_of(organizer, coach, organizers=[rival])
    table = started(organizer, coach, club=club.pk)
    with pytest.raises(Http404):
        controls.pause(coach, table.pk)

    controls.pause(rival, table.pk)

    assert "rival" in table.acts.last().text
    management.remove_member(organizer, club.pk, club.members.get(user=rival).pk)
    assert as_(rival).get(url(table, "console/")).status_code == 404


@pytest.mark.parametrize(
    ("sits", "bound"), [("rival", {"rival"}), ("organizer", {"organizer", "rival"})]
)
def test_the_rules_for_an_organizer_with_a_seat_bind_co_organizers(organizer, rival, sits, bound):
    people = {"organizer": organizer, "rival": rival}
    club = club_of(organizer, organizers=[rival])
    cash = {"payment_method": "cash", "how_to_pay": "At the bar.", "open_to_all": True}
    table = launch(organizer, club=club.pk, seats=5, options=BRIEF, **cash)
    for user, name in zip(
        [people[sits], *map(person, ("ada", "bram", "cleo", "dov"))],
        ("Zoë", "Otto", "Pia", "Rex", "Sol"),
        strict=True,
    ):
        seat = enter(verified(user), table, name)
        bookkeeping.record_payment(organizer, table.pk, seat.payment.pk, reference=name)

    for name in bound:
        for act in (
            controls.pause,
            controls.cancel,
            lambda *ids: controls.extend_day(*ids, timedelta(hours=1)),
            lambda *ids: fair_play.disqualify(*ids, seat.pk, reason="Too good."),
        ):
            with pytest.raises(Refusal, match="prize is cash"):
                act(people[name], table.pk)
    for name in people.keys() - bound:
        controls.pause(people[name], table.pk)
        assert fresh(table).paused_at


def test_a_ban_frees_their_seat_refunds_it_and_keeps_them_out_until_lifted(organizer, coach):
    club = club_of(organizer, coach)
    table = launch(organizer, club=club.pk)
    enter(coach, table)

    management.ban(organizer, club.pk, username="@COACH", reason="Two accounts.")

    assert (table.seats.count(), balances()["coach"], club.members.count()) == (0, 100_00, 1)
    other = launch(organizer, club=club.pk)
    with pytest.raises(Refusal, match="banned"):
        enter(coach, other)
    with pytest.raises(Refusal, match="banned"):
        management.join(coach, club.pk, invitation=club.invitation)
    management.lift_ban(organizer, club.pk, club.bans.get().pk)
    assert enter(coach, other).state == "seated"


def test_a_ban_tells_nothing_of_a_stranger_and_never_reaches_upwards(organizer, coach, rival):
    club = club_of(organizer, organizers=[rival])
    with pytest.raises(Refusal, match="No member or entrant"):
        management.ban(organizer, club.pk, username="coach")
    with pytest.raises(Refusal, match="owner"):
        management.ban(rival, club.pk, username="organizer")
    with pytest.raises(Refusal, match="Only the club's owner"):
        management.set_role(rival, club.pk, club.members.get(user=organizer).pk, role="member")


def test_an_owner_leaves_only_after_handing_over(organizer, coach):
    club = club_of(organizer, coach)
    with pytest.raises(Refusal, match="Hand it over"):
        management.leave(organizer, club.pk)
    management.set_role(organizer, club.pk, club.members.get(user=coach).pk, role="owner")
    management.leave(organizer, club.pk)
    assert list(club.members.values_list("user", "role")) == [(coach.pk, "owner")]


def test_an_announcement_reaches_each_entrant_once(clock, organizer, coach, rival, mailoutbox):
    club = club_of(organizer, rival)
    for _ in range(2):
        enter(coach, launch(organizer, club=club.pk))

    management.announce(organizer, club.pk, text="Start at <eight> & no later.")
    wait(clock, timedelta(seconds=1))

    (letter,) = mailoutbox
    assert letter.to == [coach.email]
    assert "Start at <eight> & no later." in letter.body
    assert "Start at <eight>" in words(as_(rival).get(club.get_absolute_url()))
    assert "Start at" not in words(as_(None).get(club.get_absolute_url()))


def test_announcements_are_limited(organizer):
    club = club_of(organizer)
    for number in range(management.ANNOUNCEMENTS_A_DAY):
        management.announce(organizer, club.pk, text=str(number))
    with pytest.raises(Refusal, match="at most 10"):
        management.announce(organizer, club.pk, text="More.")


def test_a_clubs_page_takes_as_many_queries_for_many_announcements_as_for_one(
    organizer, django_assert_num_queries
):
    club, client = club_of(organizer), as_(organizer)
    management.announce(organizer, club.pk, text="The first.")
    with CaptureQueriesContext(connection) as for_one:
        client.get(club.get_absolute_url())
    count = len(for_one)
    for number in range(3):
        management.announce(organizer, club.pk, text=str(number))

    with django_assert_num_queries(count):
        client.get(club.get_absolute_url())


def test_an_announcement_for_a_table_that_does_not_exist_goes_to_nobody(organizer):
    with pytest.raises(Refusal, match="not one of this club's"):
        management.announce(organizer, club_of(organizer).pk, text="Hello.", tournament=0)
