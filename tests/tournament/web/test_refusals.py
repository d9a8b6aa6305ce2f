"""A refusal is seen, and nothing typed is lost."""

import re

import pytest
from django.contrib.sessions.models import Session
from django.core.signing import Signer

from tests.tournament.clubs.making import club_of
from tests.tournament.playing import enter, fresh, launch, on_model, say, verified
from tests.tournament.web.pages import as_, soup, url, words
from tests.tournament.web.tabs import PASSWORD, address_of, browser, press_of, sign_in
from tournament.accounts import tokens
from tournament.accounts.permissions import set_organizer
from tournament.clubs import management
from tournament.coaching import order_editing
from tournament.coaching.models import Message
from tournament.entries import entering
from tournament.lifecycle import phases
from tournament.notices.mail import UNSUBSCRIBE_SALT
from tournament.web import submissions
from tournament.web.models import UnsentForm

TYPED = 'Trust "Otto" & <b>nobody</b> else.\r\nEver.'


@pytest.fixture
def table(provider, organizer, coach, rival):
    return on_model(organizer, coach, rival)


def send_press(client, table):
    return press_of(client.get(url(table, "seat/")), "^Send", text=TYPED)


@pytest.mark.parametrize("cookies_are_gone", [False, True])
def test_a_message_outlives_its_session_and_is_sent_only_when_asked(table, coach, cookies_are_gone):
    client = browser(coach)
    press = send_press(client, table)
    Session.objects.all().delete()
    if cookies_are_gone:
        client.cookies.clear()

    door = press.by(client)
    assert "signed out, so nothing was done" in words(door, "#notices")
    assert "Otto" not in door.text
    asked = sign_in(client, door, "coach")
    assert not Message.objects.exists()
    tabs = [press_of(page, "Send the message") for page in (asked, client.get(address_of(asked)))]
    for tab in tabs:
        tab.by(client)

    assert Message.objects.get().text == TYPED.replace("\r", "")
    assert not UnsentForm.objects.exists()


def test_a_page_from_before_signing_in_again_keeps_its_message(table, coach):
    client = browser(coach)
    press = send_press(client, table)
    Session.objects.all().delete()
    sign_in(client, client.get("/accounts/login/"), "coach")

    asked = press.by(client)

    assert "had expired" in words(asked, "[role=alert]")
    assert "<b>nobody</b>" in words(asked, "#typed")
    assert not Message.objects.exists()


@pytest.mark.parametrize("rival_signs_in_first", [False, True])
def test_another_account_is_shown_nothing_of_it(table, coach, rival_signs_in_first):
    client = browser(coach)
    press = send_press(client, table)
    Session.objects.all().delete()

    if rival_signs_in_first:
        sign_in(client, client.get("/accounts/login/"), "rival")
        page = press.by(client)
    else:
        page = sign_in(client, press.by(client), "rival")

    assert "another account" in words(page)
    assert "Otto" not in page.text
    assert not Message.objects.exists()
    assert "Otto" in words(browser(coach).get(address_of(page)), "#typed")


def test_a_form_that_names_its_account_falsely_is_not_kept(table, coach):
    client = browser(coach)
    press = send_press(client, table)
    press.data.update(csrfmiddlewaretoken="x" * 64, drawn_for=f"{coach.pk}:forged")

    assert press.by(client).status_code == 403
    assert not UnsentForm.objects.exists()


def test_a_password_is_never_kept(coach):
    client = browser(coach)
    typed = dict.fromkeys(("oldpassword", "password1", "password2"), PASSWORD)
    press = press_of(client.get("/accounts/password/change/"), "Change it", **typed)
    del client.cookies["csrftoken"]

    assert "had expired" in words(press.by(client), "#notices")
    assert not UnsentForm.objects.exists()


def test_only_an_accounts_newest_unsent_forms_are_kept(coach):
    kept = [
        submissions.keep_unsent(coach, "/home/", [("text", "Hello.")], "Expired.")
        for _ in range(submissions.MOST_UNSENT + 1)
    ]

    assert set(UnsentForm.objects.all()) == set(kept[1:])


def test_pin_after_a_session_has_ended_leads_back_to_the_corner_and_pins_nothing(table, coach):
    client, order = browser(coach), say(coach, table, "Trust Otto.").orders.get()
    press = press_of(client.get(url(table, "seat/")), "^Pin")
    Session.objects.all().delete()

    door = press.by(client)

    assert "nothing was done" in words(door, "#notices")
    assert address_of(sign_in(client, door, "coach")) == url(table, "seat/")
    assert not fresh(order).pinned


@pytest.mark.parametrize("is_ready", [False, True])
def test_ready_or_not_after_a_session_has_ended_only_puts_the_words_back(
    table, coach, rival, is_ready
):
    phases.set_ready(coach, table.pk, night=1, ready=is_ready)
    client, label = browser(coach), "more time" if is_ready else "ready for night"
    press = press_of(client.get(url(table, "seat/")), label, text="Trust Otto.")
    Session.objects.all().delete()

    corner = sign_in(client, press.by(client), "coach")

    assert "nothing was done" in words(corner, "#notices")
    assert words(corner, "#coaching textarea") == "Trust Otto."
    assert label in words(corner, "#ready")
    assert not Message.objects.exists()
    assert "Trust Otto." not in browser(rival).get(address_of(corner)).text


def test_reloading_after_asking_for_more_time_does_not_ask_again(table, coach):
    phases.set_ready(coach, table.pk, night=1, ready=True)
    client = browser(coach)
    first = press_of(client.get(url(table, "seat/")), "more time", text="Trust Otto.").by(client)
    press_of(client.get(url(table, "seat/")), "ready for night").by(client)

    assert first.wsgi_request.method == "GET"
    reloaded = client.get(address_of(first))

    assert "You are ready" in words(reloaded)
    assert words(reloaded, "#coaching textarea") == "Trust Otto."


def test_reloading_after_stopping_emails_does_not_stop_them_again(coach):
    client, token = browser(), Signer(salt=UNSUBSCRIBE_SALT, sep=".").sign(str(coach.pk))

    page = press_of(client.get(f"/unsubscribe/{token}/"), "Stop them").by(client)

    assert (page.wsgi_request.method, fresh(coach).wants_mail) == ("GET", False)


def test_another_tabs_poll_does_not_use_up_a_refusal(table, coach):
    client = browser(coach)
    client.get(url(table, "seat/orders/clear/"))

    client.get(url(table, "seat/?seen=old"), headers={"HX-Request": "true"})

    assert "Nothing was done" in words(client.get(url(table, "seat/")), "#notices")


def test_an_order_deleted_in_another_tab_gets_a_sentence_that_keeps_the_edit(table, coach, rival):
    client, order = browser(coach), say(coach, table, "Trust Otto.").orders.get()
    address = url(table, f"seat/orders/{order.pk}/")
    press = press_of(client.get(address), "^Save", text="Trust nobody.")
    order_editing.delete_order(coach, table.pk, order.pk)

    page = press.by(client)

    assert address_of(page) == url(table, "seat/")
    assert words(page, "#notices") == "That order has been deleted. You had typed: Trust nobody."
    assert "has been deleted" in words(client.get(address, follow=True), "#notices")
    assert browser(rival).get(address).status_code == 404


def test_a_seat_that_has_gone_gets_a_sentence_for_its_coach_and_organizer_alone(
    organizer, coach, rival
):
    table = launch(organizer)
    remove = url(table, f"console/seats/{enter(coach, table).pk}/remove/")
    entering.withdraw(coach, table.pk)

    for user, address in ((organizer, remove), (coach, url(table, "seat/withdraw/"))):
        page = as_(user).post(address, follow=True)
        assert (page.status_code, bool(words(page, "#notices .error"))) == (200, True)
        assert as_(user).get(address, follow=True).status_code == 200
        assert as_(rival).post(address).status_code == 404


def test_a_seat_that_has_gone_gets_a_sentence_for_whoever_runs_its_club_now(
    organizer, coach, rival
):
    set_organizer(rival, allowed=True)
    club = club_of(organizer, organizers=[rival])
    table = launch(rival, club=club.pk)
    remove = url(table, f"console/seats/{enter(coach, table).pk}/remove/")
    entering.withdraw(coach, table.pk)
    management.ban(organizer, club.pk, username="rival")

    assert "no longer has a seat" in words(as_(organizer).post(remove, follow=True), "#notices")
    assert as_(rival).post(remove).status_code == 404


def test_a_refused_record_of_a_payment_repeats_its_reference(organizer, coach):
    table = launch(organizer, payment_method="cash", how_to_pay="At the door.")
    enter(verified(coach), table, invitation=table.invitation)
    client, typed = browser(organizer), "Receipt 7 " * 20

    books = client.get(url(table, "console/books/"))
    page = press_of(books, "Record as paid", reference=typed).by(client)

    assert typed.strip() in words(page, "#notices .error")


def test_a_token_revoked_in_another_tab_gets_a_sentence(coach):
    tokens.issue(coach, name="A script")
    client = browser(coach)
    first, second = (press_of(client.get("/home/tokens/"), "Revoke") for _ in range(2))
    first.by(client)

    assert "revoked already" in words(second.by(client), "#notices")


@pytest.mark.parametrize("way", ["same browser", "another browser", "sent again"])
def test_an_invited_newcomer_who_verifies_lands_at_the_table(organizer, mailoutbox, settings, way):
    settings.ACCOUNT_RATE_LIMITS = False
    table = launch(organizer, payment_method="cash", how_to_pay="At the door.")
    invitation, client = url(table, f"enter/?invitation={table.invitation}"), browser()
    door = client.get(invitation, follow=True)
    form = client.get(soup(door).select_one("main a[href*=signup]")["href"])
    account = {"username": "new", "email": "new@example.com"}
    press_of(form, "Sign [Uu]p", password1=PASSWORD, password2=PASSWORD, **account).by(client)
    if way == "sent again":
        mailoutbox.clear()
        client.post(
            "/accounts/email/",
            press_of(client.get("/home/"), "^Save").data | {"action_send": "", **account},
        )
    link = re.search(r"/accounts/confirm-email/\S+", mailoutbox[-1].body)[0]
    if way == "another browser":
        client = browser()

    page = press_of(client.get(link), "verify it").by(client)
    if way == "another browser":
        page = sign_in(client, page, "new")

    assert address_of(page) == invitation
    assert "Hold the seat" in words(page, "main button")
