"""What holds for every route that takes a form. They come from the resolver, so none escapes."""

import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from django.db import transaction
from django.urls import get_resolver, resolve

import tournament
from tests.tournament.clubs.making import club_of, season_at
from tests.tournament.playing import enter, launch, on_model, say, verified
from tests.tournament.test_secrets import FIELDS, PARAMETER, changes, routes
from tests.tournament.web.pages import soup, words
from tests.tournament.web.tabs import Press, browser
from tournament.accounts import tokens
from tournament.saved_agents import editing
from tournament.web.models import UnsentForm
from tournament.web.once import CAN_BE_UNDONE
from tournament.web.routes import PAGES, page_of
from tournament.web.unsent import BUTTONS, NOT_TYPED

LAUNCH = {"game": "pact", "seats": 5, "fee_cents": 1, "house": "bots", "pace": "quick"}
GOOD = FIELDS | LAUNCH | {"night": 1, "length": "10 min", "rehearsals": 1, "temperament": ""}
GOOD |= {"entries": "", "tournament": ""}
# Whatever else the walk reaches, these must have acted, or it has shown nothing.
MUST_ACT = {"launch", "message", "tokens", "rehearse", "remove", "books", "revoke_token", "ready"}
MUST_ACT |= {"agents", "delete_agent", "save_seat", "keep_lesson"}
MUST_ACT |= {"clubs", "announce", "renew_invitation", "remove_member", "stop_season"}
# These answer with a page, as it holds a secret that is stored nowhere.
SHOWN_ONCE = {"tokens", "seat_token"}
# One address, two opposite buttons.
TOGGLES = {"ready", "pin_order", "hide_name", "hide_message", "repeat"}


@pytest.fixture
def addresses(provider, settings, organizer, coach):
    """Every page and button, at a table by day and one that is open, for one who runs and plays."""
    settings.REQUESTS_A_MINUTE = 0
    playing = on_model(organizer, organizer, coach)
    message = say(organizer, playing, "Trust Otto.")
    open_ = launch(organizer, payment_method="cash", how_to_pay="At the door.")
    held = enter(verified(coach), open_, invitation=open_.invitation)
    tokens.issue(organizer, name="A script")
    club = club_of(organizer, coach)
    ids = {
        "club_id": club.pk,
        "member_id": club.members.last().pk,
        "season_id": season_at(club).pk,
        "message_id": message.pk,
        "order_id": message.orders.get().pk,
        "agent_id": editing.create_agent(organizer, name="Quill").pk,
        "game": "pact",
        "seat_id": held.pk,
        "payment_id": held.payment.pk,
        "token_id": organizer.tokens.get().pk,
        "unsent_id": UnsentForm().pk,
    }
    found = []
    for route, view in routes():
        if not getattr(view, "csrf_exempt", False) and not route.startswith("api/"):
            ids["table_id"] = open_.pk if "/seats/" in route or "/pay" in route else playing.pk
            found.append("/" + PARAMETER.sub(lambda name: str(ids.get(name[1], 1)), route))
    return found


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def hidden_fields(client):
    form = soup(client.get("/home/tokens/")).select_one("main form.panel")
    return {field["name"]: field["value"] for field in form.select("[type=hidden]")}


def changes_by(press, client):
    with changes() as made:
        response = press.by(client, follow=False)
    own = ("tournament_submission", "tournament_unsentform", 'SET "revision"')
    return response, [sql for sql in made if not any(table in sql for table in own)]


def test_whatever_a_press_changes_its_twin_leaves_alone(addresses, organizer):
    acted = set()
    off = {name: value for name, value in GOOD.items() if name not in ("ready", "pinned", "on")}
    presses = [(address, GOOD) for address in addresses]
    presses += [(address, off) for address in addresses if resolve(address).url_name in TOGGLES]
    for address, fields in presses:
        with undone():
            client = browser(organizer)
            press = Press(address, fields | hidden_fields(client))
            first, made = changes_by(press, client)
            if not made:
                continue
            twin, made_again = changes_by(press, client)

        route = resolve(address).url_name
        acted.add(route)
        assert first.has_header("Location") or route in SHOWN_ONCE, f"Reloading {address} resends."
        assert made_again == [], address
        assert twin.url == first.get("Location", address), address
    assert acted >= MUST_ACT


def test_a_refusal_is_announced_at_the_top_of_the_page(addresses, organizer):
    client, refused = browser(organizer), set()
    empty = hidden_fields(client)
    for address in addresses:
        with undone():
            page = Press(address, empty).by(client)
        if b"<main" not in page.content:
            continue
        if soup(page).select("main .errorlist, main [role=alert]"):
            refused.add(resolve(address).url_name)
            assert soup(page).select("main > #notices:first-child [role=alert][autofocus]"), address
        elif page.status_code == 200 and not (
            page.redirect_chain or b'id="secret"' in page.content
        ):
            assert resolve(address).url_name.startswith("account_"), f"{address} says nothing"
        client.force_login(organizer)
    assert refused >= {"launch", "message", "draw_line", "edit_order", "account_change_password"}


def behind_sign_in(addresses):
    """The site's own addresses that need an account."""
    own = [a for a in addresses if hasattr(resolve(a).func, "login_url") and "/accounts/" not in a]
    assert {resolve(address).url_name for address in own} >= MUST_ACT
    return own


def test_after_a_session_has_ended_no_form_acts_or_loses_its_words(addresses, organizer):
    for address in behind_sign_in(addresses):
        client = browser(organizer)
        press = Press(address, {"text": "Trust nobody."} | hidden_fields(client))
        Session.objects.all().delete()

        answer, made = changes_by(press, client)
        client.force_login(organizer)

        assert made == [], address
        route, kept = resolve(address).url_name, client.get(answer.url, follow=True)
        assert "Trust nobody." in words(kept, "#typed, #coaching textarea"), address
        offered = words(kept, "form:has([name=unsent]) button")
        assert offered == ("" if route in TOGGLES else BUTTONS.get(route, "")), address


def test_no_address_opened_as_a_page_ends_on_a_405(addresses, organizer):
    client = browser(organizer)

    assert [a for a in addresses if client.get(a).status_code == 405] == []


def test_each_button_belongs_to_a_page_that_opens(addresses, organizer):
    client, own = browser(organizer), behind_sign_in(addresses)

    for page in {page_of(address) for address in own}:
        assert page != "/", [address for address in own if page_of(address) == page]
        assert client.get(page).status_code in (200, 302), page
        assert not client.cookies.get("messages"), f"{page} is only a button"


def test_each_route_that_is_listed_exists():
    steps = {step for route, _ in routes() if "api/" not in route for step in route.split("/")}

    assert get_resolver().reverse_dict.keys() >= CAN_BE_UNDONE | BUTTONS.keys() | TOGGLES
    assert steps >= set(re.findall(r"[a-z][a-z-]+", str(PAGES)))
    assert not SHOWN_ONCE & CAN_BE_UNDONE


def test_each_field_that_is_listed_as_not_typed_is_in_some_page():
    site = Path(tournament.__file__).parent
    sources = [*site.glob("**/*.html"), *site.glob("*/tags.py")]
    drawn = "".join(source.read_text() for source in sources)

    assert set(re.findall(r' name="(\w+)"', drawn)) >= NOT_TYPED
