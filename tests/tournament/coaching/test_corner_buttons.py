"""Each of a coach's buttons does only what it says, and only to what its page showed."""

from contextlib import contextmanager
from typing import NamedTuple

import pytest
from bs4 import Tag
from django.apps import apps
from django.db import transaction
from django.utils import timezone

from tests.tournament.api.callers import at, caller, error_of
from tests.tournament.playing import (
    enter,
    fresh,
    launch,
    on_model,
    play_night,
    say,
    seat_of,
    started,
    work,
)
from tests.tournament.web.pages import as_, button_of, buttons, push, soup, text_of, url, words
from tournament.coaching import character, order_editing, plans, red_lines
from tournament.coaching.models import Message, NightPlan, Order, Rehearsal
from tournament.coaching.orders import standing_texts
from tournament.coaching.plans import plan_of
from tournament.entries import entering
from tournament.lifecycle import phases
from tournament.tables.models import Seat
from tournament.web.models import Submission, UnsentForm

TYPED = {"text": "Half a thou", "temperament": "Snake", "kind": "betray", "shares_thoughts": "on"}
ORDER_LISTED = {"Order.state", "Order.rank", "Order.changed_after"}
# By panel or page, and label: all that the button may change. A bare name is a new row.
CHANGES = {
    ("live", "I’m ready for night 1"): {"Seat.ready_for"},
    ("live", "I need more time"): {"Seat.ready_for"},
    ("coach", "Send"): {"Message", "Answer", "Folding", "Planning"},
    ("coach", "Change temperament"): {"Seat.temperament"},
    ("coach", "Keep it as written"): {"Order", "Order.state"},
    ("plan", "Delete the plan"): {"NightPlan.text"},
    ("off-the-plan", "Dismiss"): {"NightPlan.set_aside"},
    ("orders", "Pin"): {"Order.pinned"},
    ("orders", "Unpin"): {"Order.pinned"},
    ("orders", "Delete"): {"Order.state", "Order.changed_after", "NightPlan.removed_orders"},
    ("orders", "Delete unread"): {"Message.folded", "Order", "NightPlan.removed_orders"},
    ("write-order", "Add the order"): {"Order"},
    ("offer", "Draw this red line"): {"Seat.red_lines"},
    ("first-steps", "Draw this line"): {"Seat.red_lines"},
    ("character", "Delete the persona for good"): {"Seat.persona"},
    ("character", "Delete the notes"): {"Seat.notes"},
    ("set-aside", "Put on the list"): ORDER_LISTED,
    ("set-aside", "Dismiss"): {"Order.state"},
    ("set-aside", "Dismiss all"): {"Order.state"},
    ("red-lines", "Remove"): {"Seat.red_lines"},
    ("red-lines", "Put first"): {"Seat.red_lines"},
    ("red-lines", "Draw it"): {"Seat.red_lines"},
    ("rehearsals", "Rehearse night 1"): {"Rehearsal"},
    ("sharing", "Save"): {"Seat.shares_thoughts"},
    ("Edit", "Save"): {
        "Order",
        "Order.text",
        "Order.rank",
        "Order.changed_after",
        "NightPlan.removed_orders",
    },
    ("Edit the plan", "Save"): {"NightPlan.text"},
}
# The other buttons add something, or name in full what they change.
OF_ONE_SUBJECT = ("plan", "off-the-plan", "orders", "set-aside", "sharing", "Edit", "Edit the plan")


class Button(NamedTuple):
    name: tuple[str, str]
    tag: Tag
    page: str

    def push(self, client):
        # With something unsaved, Ready is refused.
        return push(client, self.tag, self.page, **{} if "ready" in self.name[1] else TYPED)


def corner(client, table):
    return client.get(url(table, "seat/"))


def every_button(client, table):
    """One of each kind, on the corner and on the pages for editing that it links to."""
    page, found = corner(client, table), {}
    for tag in buttons(page):
        panel = tag.css.closest("#live, .panel, .notice")
        if not tag.has_attr("hidden"):
            found.setdefault((panel["id"].rstrip("-0123456789"), text_of(tag)), (tag, ""))
    for link in soup(page).select("main a"):
        if link.text.startswith("Edit") and (link.text, "Save") not in found:
            for tag in buttons(client.get(link["href"])):
                found[link.text, text_of(tag)] = (tag, link["href"])
    return [Button(name, *rest) for name, rest in found.items()]


def rows():
    return {
        (model.__name__, number): row
        for model in apps.get_app_config("tournament").get_models()
        # These only make a press count once, and carry its words back to their box.
        if model not in (Submission, UnsentForm)
        for number, row in enumerate(model._base_manager.order_by("pk").values())
    }


def changes_since(before):
    after, changed = rows(), set()
    for key in before.keys() | after.keys():
        if key in before and key in after:
            changed |= {f"{key[0]}.{f}" for f in after[key] if after[key][f] != before[key][f]}
        else:
            changed.add(key[0])
    return changed


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def coach_in_every_way(coach, table):
    if not table.model:
        return
    for text in ("Be bold.", "Be kind.", "Hello. Be brief.", "Lie.", "Cheat."):
        say(coach, table, text)
    Order.objects.filter(text="Be kind.").update(pinned=True)
    Order.objects.filter(text="Hello. Be brief.").update(text="Be brief.")
    Order.objects.filter(text__in=["Lie.", "Cheat."]).update(state=Order.State.NO_ROOM)
    Message.objects.create(seat=seat_of(coach, table), day=1, text="Run.", sent_at=timezone.now())
    Message.objects.filter(text="Be bold.").update(offered_lines=[{"kind": "keep_promises"}])
    table.seats.update(notes="Otto lies.")
    plans.write_plan(coach, table.pk, "Lie low.")
    NightPlan.objects.update(set_aside=["Shout."])
    for rival in list(table.seats.exclude(coach=coach))[:2]:
        red_lines.draw(coach, table.pk, kind="shun", player=rival.name)


@pytest.fixture
def tables(provider, organizer, coach, rival):
    on_a_model, of_bots = on_model(organizer, coach, rival), started(organizer, coach, rival)
    coach_in_every_way(coach, on_a_model)
    phases.set_ready(coach, of_bots.pk, night=1, ready=True)
    return on_a_model, of_bots


def test_each_button_changes_only_what_it_declares_and_nothing_on_a_later_day(tables, coach):
    client = as_(coach)
    pressed = [button for table in tables for button in every_button(client, table)]
    assert {button.name for button in pressed} == CHANGES.keys()

    before = rows()
    for button in pressed:
        with undone():
            button.push(client)
            # Without it, the coach's other tabs would not notice. A glance reads sharing itself.
            noticed = set() if button.name == ("sharing", "Save") else {"Seat.revision"}
            assert changes_since(before) == CHANGES[button.name] | noticed, button.name

    for table in tables:
        assert play_night(table).night == 2
    before = rows()
    for button in pressed:
        if button.name != ("sharing", "Save"):
            assert "That was for night 1" in words(button.push(client)), button.name
    assert not changes_since(before)


@pytest.mark.parametrize("model", ["test-model", ""], ids=["model", "bots"])
def test_no_button_for_a_seat_that_was_given_up_touches_the_next(provider, organizer, coach, model):
    table, client = launch(organizer, model=model), as_(coach)
    enter(coach, table)
    if model:
        plans.write_plan(coach, table.pk, "Lie low.")
    leaving = url(table, "seat/withdraw/")
    old = every_button(client, table)
    old.append(Button(("", ""), button_of(client.get(leaving), "Withdraw"), leaving))
    entering.withdraw(coach, table.pk)
    enter(coach, table, "Pia")

    before = rows()
    for button in old:
        assert "an earlier seat of yours" in words(button.push(client)), button.name
    assert not changes_since(before)


def test_a_button_is_refused_if_its_subject_was_changed_in_another_tab(tables, coach):
    client, (table, of_bots) = as_(coach), tables
    old = {button.name: button for each in tables for button in every_button(client, each)}
    for order in Order.objects.filter(text__in=["Be bold.", "Be kind.", "Cheat."]):
        order_editing.edit_order(coach, table.pk, order.pk, f"{order.text} Or not.")
    plans.write_plan(coach, table.pk, "Stand tall.")
    character.set_temperament(coach, of_bots.pk, "Grudger")
    character.set_sharing(coach, of_bots.pk, shares_thoughts=False, shares_coaching=True)

    before = rows()
    for (panel, label), button in old.items():
        if label == "Change temperament" or (panel in OF_ONE_SUBJECT and label != "Delete unread"):
            assert "has changed since you saw it" in words(button.push(client)), button.name
    assert not changes_since(before)

    edit = old["Edit the plan", "Save"]
    refused = edit.push(client)
    assert words(refused, "textarea, #as-it-stands") == "Half a thou Stand tall."
    push(client, button_of(refused, "Save"), edit.page)
    assert plan_of(seat_of(coach, table)).text == "Half a thou"


def test_the_api_holds_a_change_to_the_version_that_was_read(provider, organizer, coach):
    table, api = on_model(organizer, coach), caller(coach)
    say(coach, table, "Be bold.")
    [order] = api.get(at(table, "seat/orders/")).json()["standing"]
    day = api.get(at(table, "seat/")).json()["versions"]["day"]
    address = at(table, f"seat/orders/{order['id']}/?version={order['version']}")

    assert api.put(address, {"text": "Be shy."}).status_code == 204
    assert "has changed" in error_of(api.delete(address), 409, "refused")["message"]
    play_night(table)
    for version in (day, "nonsense"):
        late = api.post(at(table, f"seat/messages/?version={version}"), {"text": "Go."})
        error_of(late, 409, "refused")
    assert standing_texts(seat_of(coach, table)) == ("Be shy.",)


def test_a_rehearsal_tries_an_unsent_message_and_gives_it_back(provider, organizer, coach):
    table, client = on_model(organizer, coach), as_(coach)
    rehearse = button_of(corner(client, table), "Rehearse")

    page = push(client, rehearse, text="Betray Flo if")
    another = push(client, rehearse, text="Something else")
    work()

    assert "no real order. It is tried here as one" in words(page, "#trial")
    assert {"Betray Flo if" in call.text for call in provider.calls if call.is_move} == {True}
    back = client.get(soup(page).select_one(".terms a")["href"])
    assert words(back, "#id_text") == "Betray Flo if"
    assert "still playing" in words(another)
    assert words(another, "#id_text") == "Something else"
    assert not Message.objects.exists()


def test_a_rehearsal_tries_a_ticked_temperament_and_leaves_it_ticked(organizer, coach):
    table, client = started(organizer, coach), as_(coach)

    page = push(client, button_of(corner(client, table), "Rehearse"), temperament="Snake")

    assert "This tries Snake. For the real night, Zoë is still Saint" in words(page, "#trial")
    assert Rehearsal.objects.get().temperament == "Snake"
    back = client.get(soup(page).select_one(".terms a")["href"])
    assert soup(back).select_one("#coaching [checked]")["value"] == "Snake"


def test_ready_waits_for_what_is_unsaved_and_keeps_it(tables, coach):
    client, (table, of_bots) = as_(coach), tables
    more_time = button_of(corner(client, of_bots), "I need more time")
    unready = push(client, more_time, temperament="Snake")
    before = rows()

    ticked = push(client, button_of(unready, "ready for"))
    typed = push(client, button_of(corner(client, table), "ready for"), text="Betray Bo.")

    assert "the temperament that you ticked is not saved" in words(ticked, ".error")
    assert soup(ticked).select_one("#coaching [checked]")["value"] == "Snake"
    assert "your message is not sent" in words(typed, ".error")
    assert words(typed, "#id_text") == "Betray Bo."
    assert not changes_since(before)


def test_ready_in_an_old_tab_leaves_a_newer_temperament(organizer, coach):
    table, client = started(organizer, coach), as_(coach)
    ready = button_of(corner(client, table), "ready for")
    character.set_temperament(coach, table.pk, "Snake")

    push(client, ready)

    assert (Seat.objects.get(coach=coach).temperament, fresh(table).phase) == ("Snake", "night")
