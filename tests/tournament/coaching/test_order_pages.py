"""The coach's page: orders, red lines, the debrief and rehearsals."""

from datetime import timedelta

import pytest

from tests.model_server import completion, failure, willing
from tests.tournament.api.callers import at, caller
from tests.tournament.playing import dusk, on_model, play_night, say, seat_of, wait, work
from tests.tournament.web.pages import as_, button_of, push, soup, url, words
from tournament.coaching import red_lines
from tournament.coaching.models import Order
from tournament.coaching.orders import standing_texts
from tournament.coaching.rehearsals import rehearse
from tournament.spending.models import Budget


@pytest.fixture
def table(provider, organizer, coach, rival):
    return on_model(organizer, coach, rival)


def corner(coach, table):
    return as_(coach).get(url(table, "seat/"))


def press(coach, table, path, **data):
    return as_(coach).post(url(table, f"seat/{path}"), data, follow=True)


def test_an_order_is_beside_the_chat_and_leads_to_its_message(table, coach):
    message = say(coach, table, "Never trust Otto.")

    link = soup(corner(coach, table)).select_one("#orders").find("a", string="Its message")["href"]

    assert as_(coach).get(link).url.endswith(f"#message-{message.pk}")
    assert "1 standing order" in words(corner(coach, table), f"#message-{message.pk}")


def test_an_order_is_edited_pinned_and_deleted(table, coach):
    path = f"orders/{say(coach, table, 'Trust Otto.').orders.get().pk}/"

    edited = press(coach, table, path, text="Trust <nobody>.")
    assert words(edited, "#orders .words") == "Trust <nobody>."
    assert words(press(coach, table, f"{path}pin/", pinned=1), "#orders .tag") == "pinned"
    assert words(press(coach, table, f"{path}pin/"), "#orders .tag") == ""
    assert "None yet" in words(press(coach, table, f"{path}delete/"), "#orders")


def test_an_edit_that_dusk_overtakes_is_kept_in_the_box(table, coach):
    order = say(coach, table, "Trust Otto.").orders.get()
    dusk(table)

    page = press(coach, table, f"orders/{order.pk}/", text="Trust nobody.")

    assert "It is night" in words(page, ".notice.error")
    assert words(page, "#id_text") == "Trust nobody."


def test_what_does_not_fit_is_shown(table, coach):
    for number in range(14):
        say(coach, table, f"Order number {number}.")

    shown = words(corner(coach, table), "#set-aside")
    assert "2 set aside" in shown
    assert "Order number 13. It didn't fit." in shown

    assert not soup(press(coach, table, "orders/clear/")).select("#set-aside")
    assert Order.objects.filter(state="standing").count() == 12


def test_the_coach_is_told_when_replies_have_stopped(table, coach):
    Budget.objects.update(chat_share=0)

    page = press(coach, table, "message/", text="Betray Otto.")
    assert not soup(page).select(".notice.error")
    work()

    assert "replies have stopped" in words(corner(coach, table), "#no-replies")
    assert words(corner(coach, table), "#orders .words") == "Betray Otto."


def test_a_conflicting_red_line_is_refused_and_a_costly_one_is_warned_of(table, coach):
    press(coach, table, "red-lines/", kind="honor", player="Otto")

    refused = press(coach, table, "red-lines/", kind="betray", player="Otto")
    assert 'conflicts with "Always honor a pact with Otto"' in words(refused, "#red-lines .error")
    assert words(refused, "#red-lines [selected]") == (
        "Always betray Otto (anyone) (at any time) (nothing more)"
    )

    press(coach, table, "red-lines/", kind="shun", player="Otto")
    bot = table.seats.filter(coach=None).first().name
    warned = press(coach, table, "red-lines/", kind="shun", player=bot)
    assert "room for 1 pact tonight" in words(warned, "#red-lines .error")
    assert not words(press(coach, table, "red-lines/erase/", kind="shun", player=bot), ".error")


def test_at_dawn_the_debrief_has_what_it_thought_cited_said_and_did(provider, table, coach, rival):
    def traceable(call):
        reply = willing(call)
        if call.is_move and call.player == "Zoë":
            reply |= {"thought": "Otto worries me.", "orders": ["2"] if "line" in reply else []}
            reply["choices"] = dict.fromkeys(reply.get("choices", ()), "BETRAY")
        return reply

    provider.respond = traceable
    say(coach, table, "Be polite.")
    say(coach, table, "Honor every pact.")
    red_lines.draw(coach, table.pk, kind="honor")
    dusk(table)
    assert not soup(corner(coach, table)).select(".debrief")
    work()

    told = words(corner(coach, table), "#debrief-1")
    for expected in (
        "Otto worries me.",
        'Said to all: "Zoë is here."',
        "Be polite. never cited",
        "Honor every pact. cited in 1 of 3 moves",
        "Always honor: it fixed the choice with",
        "red line It wanted to BETRAY with",
        "BETRAY would have scored",
        "No cut is left.",
    ):
        assert expected in told
    assert "Otto worries me." not in corner(rival, table).text


def test_a_debrief_keeps_the_orders_as_they_were_that_night(table, coach):
    order = say(coach, table, "Trust Otto.").orders.get()
    play_night(table)

    page = press(coach, table, f"orders/{order.pk}/", text="Trust nobody.")

    assert "Trust Otto." in words(page, "#debrief-1")


def test_a_default_is_explained_to_the_coach_and_its_remedy_to_the_organizer(
    provider, table, organizer, coach
):
    def costly(call):
        if call.player != "Zoë":
            return willing(call)
        provider.respond = willing
        # What is left of the share is kept for the later moves.
        tariff = table.budget.tariff
        made = int(tariff.night_share / tariff.output_price * 3 / 5)
        return completion("No move.", usage={"prompt_tokens": 10, "completion_tokens": made})

    provider.respond = costly

    play_night(table)

    assert "a default stood in, because its first try failed" in words(
        corner(coach, table), ".debrief"
    )
    assert "1 move was a default" in words(as_(organizer).get(url(table, "console/")))
    assert "Raise the cap." in words(as_(organizer).get(url(table, "spending/")))
    assert "Raise the cap." not in words(as_(coach).get(url(table)))


def test_a_rehearsal_has_a_page_of_its_own_for_its_coach_alone(table, coach, rival):
    page = press(coach, table, "rehearsals/", text="Typed, but not sent.")
    assert "thinking" in words(page, "#progress")
    work()

    path = page.redirect_chain[-1][0]
    assert "Typed, but not sent." in words(as_(coach).get(path), ".debrief")
    assert "would have scored" in words(as_(coach).get(path), ".debrief")
    assert "You have 3 of 4 left" in words(corner(coach, table), "#rehearsals")
    assert as_(rival).get(path).status_code == 404


def test_a_pause_shows_on_every_page_of_the_table_and_only_the_organizer_is_told_the_remedy(
    clock, provider, organizer, coach, rival
):
    table = on_model(organizer, coach)
    order = say(coach, table, "Trust nobody.").orders.get()
    rehearsal = rehearse(coach, table.pk)
    provider.respond = lambda call: failure(401)
    dusk(table)
    work()
    wait(clock, timedelta(minutes=2))

    pages = {
        None: ["", "nights/1/"],
        rival: ["enter/"],
        coach: ["seat/", f"seat/orders/{order.pk}/", f"seat/rehearsals/{rehearsal.pk}/"],
        organizer: ["", "console/", "spending/", "cancel/"],
    }
    for user, paths in pages.items():
        for path in paths:
            notice = words(as_(user).get(url(table, path)), "#pause")
            assert "refuses our key" in notice
            assert ("OPENAI_API_KEY" in notice) == (user == organizer)
    assert "paused" in words(as_(None).get("/"), ".card")
    assert "paused" in words(as_(coach).get("/home/"), ".card")
    assert not seat_of(coach, table).decisions.exists()


def test_an_order_is_written_directly_with_no_call_and_is_then_like_any_other(
    provider, organizer, coach
):
    table, client, api = on_model(organizer, coach), as_(coach), caller(coach)
    provider.calls.clear()

    push(client, button_of(client.get(url(table, "seat/")), "Add the order"), text=" Is Bo safe? ")
    order = api.post(at(table, "seat/orders/"), {"text": "Be bold."}).json()
    assert (order["message"], provider.calls) == (None, [])
    assert "From your message" not in words(client.get(url(table, f"seat/orders/{order['id']}/")))
    api.put(at(table, f"seat/orders/{order['id']}/"), {"text": "Be shy."})
    say(coach, table, "Smile.")
    assert client.get(url(table, "seat/")).status_code == 200

    assert standing_texts(seat_of(coach, table)) == ("Is Bo safe?", "Be shy.", "Smile.")
    assert api.post(at(dusk(table), "seat/orders/"), {"text": "Late."}).status_code == 409
