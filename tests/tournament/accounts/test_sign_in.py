from datetime import timedelta

import pytest

from tests.tournament.playing import launch
from tests.tournament.web.pages import soup, url, words
from tournament.accounts.sign_in import sign_in_path

SIGN_UP = {
    "username": "newcomer",
    "email": "new@example.com",
    "password1": "a long password",
    "password2": "a long password",
}


def test_a_new_account_has_play_money_and_is_no_organizer(db, client):
    client.post("/accounts/signup/", SIGN_UP)

    assert words(client.get("/home/"), "#balance") == "$100"
    assert client.get("/tournaments/new/").status_code == 403


def test_a_refused_sign_up_keeps_what_was_typed(coach, client):
    page = client.post("/accounts/signup/", SIGN_UP | {"username": "Coach"})

    assert "already exists" in words(page, ".errorlist")
    assert soup(page).select_one("#id_email")["value"] == "new@example.com"


@pytest.mark.parametrize("login", ["coach", " COACH ", "Coach@Example.com"])
def test_either_name_signs_in(coach, client, login):
    client.post("/accounts/login/", {"login": login, "password": "a long password"})

    assert client.get("/home/").status_code == 200


def test_the_demos_link_signs_its_coach_in_at_the_entry_form(client, organizer, coach):
    table = launch(organizer)

    page = client.get(sign_in_path(coach, table), follow=True)

    assert page.redirect_chain == [(url(table, "enter/"), 302)]


def test_a_link_that_is_altered_old_or_used_in_production_signs_nobody_in(
    clock, client, settings, organizer, coach
):
    link = sign_in_path(coach, launch(organizer))

    assert client.get(link.replace(f"/{coach.pk}.", f"/{organizer.pk}.")).status_code == 404
    settings.DEMO = False
    assert client.get(link).status_code == 404
    settings.DEMO = True
    clock.shift(timedelta(days=8))
    assert client.get(link).status_code == 404
