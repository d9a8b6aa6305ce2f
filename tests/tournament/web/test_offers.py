"""No page offers a button that can only refuse.

Each scene is walked by following links, so a new page is pressed without being listed here.
"""

import re
from urllib.parse import urljoin, urlsplit

import pytest
from django.db import connection, transaction
from django.utils import timezone

from agents.llm.troubles import Trouble
from agents.orders import MOST_ORDERS
from tests.stripe_server import StripeServer, deliver
from tests.tournament.money.test_real_money import (
    cash_table,
    filled,
    pay,
    pay_back,
    sponsor,
)
from tests.tournament.playing import (
    BRIEF,
    dusk,
    enter,
    launch,
    on_model,
    person,
    play_out,
    say,
    verified,
    work,
)
from tests.tournament.web.buttons import buttons_on
from tests.tournament.web.pages import as_, soup, url
from tournament.accounts import tokens
from tournament.coaching import chat
from tournament.entries import checkout, entering
from tournament.organizing import bookkeeping, controls
from tournament.outages import pauses
from tournament.practice import practice_tables, sparring
from tournament.saved_agents import editing
from tournament.tables.locking import locked_table

WALKED = re.compile(r"/home/(tokens/$|agents/|practice/)|/accounts/email/$|/tournaments/\d+/")
ONLY_READ = re.compile(r"/(replay|nights|chain|coaching)/|\.\w+$")
# A bookmark or the back button reaches these, whether or not a link still does.
BOOKMARKS = ("", "enter/", "seat/", "seat/withdraw/", "cancel/")


@pytest.fixture(autouse=True)
def presses_can_be_rolled_back(settings, monkeypatch):
    settings.REQUESTS_A_MINUTE = 0
    # A call to a model or to Stripe closes the connection, which would end the transaction.
    monkeypatch.setattr(connection, "close", lambda: None)


def walk(table, *people, also=()):
    """Press every button that these people can reach, each in the scene as it is now."""
    pressed, refused = set(), {}
    seats = table.seats.model.in_any_state.filter(tournament=table, coach__isnull=False)
    removals = [f"console/seats/{seat.pk}/remove/" for seat in seats[:2]]
    for user in people:
        client, found = as_(user), [*also, *(url(table, to) for to in (*BOOKMARKS, *removals))]
        for address in found:
            if (page := client.get(address)).status_code != 200:
                client.cookies.pop("messages", None)
                continue
            for link in soup(page).select("main a[href]"):
                path = urlsplit(urljoin(address, link["href"])).path
                if WALKED.match(path) and not ONLY_READ.search(path) and path not in found:
                    found.append(path)
            # Of a long list's like buttons, the last stands for all.
            for button in {button.label: button for button in buttons_on(page)}.values():
                pressed.add(button.label)
                with transaction.atomic():
                    if (why := button.press(client)) and button.press(client, typing=False):
                        refused[user.username, address, button.label] = why
                    transaction.set_rollback(True)
    assert refused == {}
    return pressed


def test_at_a_table_for_play_money(organizer, coach, rival):
    table = launch(organizer, seats=5, house_seats=2, options=BRIEF, fee_cents=60_00)
    enter(coach, table)
    enter(rival, launch(organizer, fee_cents=60_00))
    sponsor(table, bookkeeping.MOST_SPONSORED)
    for number in range(tokens.MOST_TOKENS):
        tokens.issue(rival, name=str(number))

    pressed = walk(table, organizer, coach, rival, also=["/home/"])
    assert {"Start now", "Withdraw", "Remove them", "Top up to $100", "Revoke"} <= pressed
    controls.start_now(organizer, table.pk)
    assert {"Pause", "Extend day 1", "Draw it"} <= walk(table, organizer, coach)
    controls.pause(organizer, table.pk)
    assert "Resume" in walk(table, organizer, coach)
    controls.resume(organizer, table.pk)
    assert "Hide name" in walk(dusk(table), organizer, coach)
    assert "Cancel the tournament" not in walk(play_out(table), organizer, coach)


def test_at_a_cash_table_where_the_organizer_sits(organizer, coach, rival):
    table = cash_table(organizer, options=BRIEF)
    others = [verified(person(name)) for name in ("cleo", "dmitri")]
    gone = enter(verified(rival), table, "Otto")
    pay(table, gone)
    entering.withdraw(rival, table.pk)
    pay_back(table, table.payouts.get())
    sponsor(table, 1_00, reference="cheque")
    seats = [
        enter(verified(user), table, f"Agent {user}") for user in (organizer, coach, rival, *others)
    ]

    assert "Record as paid" in walk(table, organizer, coach)
    for seat in seats:
        pay(table, seat)
    with locked_table(table.pk) as locked:
        pauses.pause(locked, Trouble("It broke.", "Mend it."), timezone.now())
    bookkeeping.reverse_payment(organizer, table.pk, seats[1].payment.pk)
    assert {"Try again now", "Record as paid"} <= walk(table, organizer, coach)
    controls.cancel_as_operator(table.pk)
    assert "Record as paid out" in walk(table, organizer, coach)


def test_at_a_cash_table_that_has_been_won(organizer, coach):
    table = filled(cash_table(organizer, options=BRIEF), coach)
    sponsor(table, 1_00, reference="cheque")
    pay_back(table, play_out(table).payouts.first())

    assert "Not paid? Reverse it" in walk(table, organizer)


def test_at_a_table_that_takes_cards(organizer, coach, rival, settings, client):
    with StripeServer() as stripe:
        stripe.install(settings)
        table = launch(organizer, payment_method="stripe", seats=5, house_seats=1)
        enter(verified(coach), table)
        enter(verified(rival), table, "Otto")
        deliver(client, stripe.pay(checkout.open_checkout(rival, table.pk).checkout))

        pressed = walk(table, verified(organizer), coach)
        assert {"Go on to pay", "Hold the seat while I pay"} <= pressed
        controls.cancel(organizer, table.pk)
        assert "Record as paid out" not in walk(table, organizer, coach, rival)


def test_at_a_table_on_a_model(provider, organizer, coach):
    table = on_model(organizer, coach, options=BRIEF)
    for text in ("Trust Otto.", "Betray Flo."):
        say(coach, table, text)

    assert {"Send", "Pin", "Delete", "Raise it"} <= walk(table, organizer, coach)
    for number in range(MOST_ORDERS):
        chat.send_message(coach, table.pk, f"Honor pact {number}.")
    work()
    pressed = walk(table, coach)
    assert "Dismiss" in pressed
    assert "Put on the list" not in pressed
    assert "Send" not in walk(dusk(table), coach)


def test_with_saved_agents_and_at_their_limits(organizer, coach):
    table = launch(organizer)
    agent = editing.create_agent(coach, name="Marlowe")
    editing.change_agent(coach, agent.pk, persona="Dry.")
    own = {"also": ["/home/agents/"]}

    pressed = walk(table, coach, **own)
    assert {"Pay $15 for Marlowe", "Restore version 1", "Spar", "Open the table"} <= pressed
    sparring.spar_agent(coach, agent.pk, game="pact")
    for _ in range(practice_tables.MOST_AT_ONCE):
        practice_tables.open_practice_table(coach, game="pact", agent=agent.pk)
    assert not {"Spar", "Open the table"} & walk(table, coach, **own)
