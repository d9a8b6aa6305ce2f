"""Entering with a saved agent, saving back to it, and its results."""

import pytest

from arena.red_lines import RedLine
from tests.tournament.api.callers import API, at, caller, error_of
from tests.tournament.playing import (
    BRIEF,
    enter,
    fresh,
    launch,
    on_model,
    play_night,
    play_out,
    seat_of,
    started,
)
from tests.tournament.saved_agents.making import marlowe, playbooks
from tests.tournament.web.pages import as_, button_of, push, soup, url, words
from tournament.coaching import order_editing, red_lines
from tournament.coaching.orders import standing_orders, standing_texts
from tournament.common.errors import Refusal
from tournament.entries import entering
from tournament.organizing import moderation
from tournament.saved_agents import editing, seating
from tournament.saved_agents.results import public_history, public_records, results_by_version
from tournament.watching.emblems import emblem_of


def table_with(organizer, agent, **terms):
    table = launch(organizer, **{"seats": 5, "house_seats": 4, "options": BRIEF} | terms)
    entering.enter(agent.owner, table.pk, agent=agent.pk, invitation=table.invitation)
    return fresh(table)


def test_one_tap_brings_the_persona_orders_and_lines_into_the_night(provider, organizer, coach):
    marlowe(coach)
    table = launch(organizer, seats=5, house_seats=4, options=BRIEF, model="test-model")
    client, entry = as_(coach), url(table, "enter/")

    push(client, button_of(client.get(entry), "Pay $15 for Marlowe"), entry)
    play_night(table)

    prompt = next(call.text for call in provider.calls if call.player == "Marlowe")
    for told in ('"Dry."', '1. "Be bold."', "Always betray a pact with anyone who has betrayed"):
        assert told in prompt


def test_a_table_takes_only_what_it_has_a_use_for_and_saving_back_loses_none(organizer, coach):
    agent = marlowe(coach)
    table = table_with(organizer, agent, allows_red_lines=False)

    seat = seat_of(coach, table)
    assert (seat.temperament, seat.persona, seat.red_lines) == ("Mirror", "", [])
    assert standing_texts(seat) == ()
    assert seating.save_seat(coach, table.pk).latest == agent.latest


def test_an_agent_whose_name_is_taken_enters_under_another(organizer, coach, rival):
    agent, table, client = marlowe(coach), launch(organizer), as_(coach)
    enter(rival, table, "marlowe")
    entry = url(table, "enter/")

    refused = push(client, button_of(client.get(entry), "for Marlowe"), entry)
    assert "is taken at this table" in words(refused, "#refused")
    push(client, button_of(refused, "take the seat"), entry, name="Marlowe II")

    seat = seat_of(coach, table)
    assert (seat.name, seat.agent_version, len(seat.red_lines)) == ("Marlowe II", agent.latest, 2)


def test_nobody_enters_with_an_agent_of_anothers(organizer, coach, rival):
    reply = caller(rival).post(at(launch(organizer), "seat/"), {"agent": marlowe(coach).pk})

    assert "no such agent" in error_of(reply, 400, "invalid")["message"]


def test_a_new_agent_is_kept_unless_it_would_replace_one(organizer, coach):
    client, entry = as_(coach), url(launch(organizer), "enter/")
    push(
        client,
        button_of(client.get(entry), "take the seat"),
        entry,
        name="Zoë",
        temperament="Snake",
    )
    assert coach.agents.get().latest.playbook("pact").temperament == "Snake"

    with pytest.raises(Refusal, match="You have an agent called Zoë"):
        enter(coach, launch(organizer), "zoe", keep=True)
    assert coach.seats.count() == 1


def test_saving_back_takes_the_tables_changes_but_no_line_about_a_rival(provider, organizer, coach):
    agent = marlowe(coach, orders=["Be bold.", "Be rude."])
    table = table_with(organizer, agent, model="test-model")
    rival = table.seats.filter(coach=None).first().name
    order_editing.delete_order(coach, table.pk, standing_orders(seat_of(coach, table))[1].pk)
    for text in ("Smile.", f"Trust {rival}."):
        order_editing.write_order(coach, table.pk, text)
    red_lines.draw(coach, table.pk, kind="shun", player=rival)
    red_lines.draw(coach, table.pk, kind="shun", when=["leads"])
    seating.keep_lesson(coach, table.pk, "Count the points.")

    page = as_(coach).get(url(table, "seat/save/"))
    assert f"Never pact with {rival}" in words(page, "#left-behind")
    assert words(page, "label:has(.tag)") == f"Trust {rival}. names a rival here"
    offered = [box["value"] for box in soup(page).select("[name=ticked]")]
    ticked = [text for text in offered if rival not in text]
    as_(coach).post(url(table, "seat/save/"), {"lines": offered, "ticked": ticked})

    saved = fresh(agent).latest
    assert saved.playbook("pact").orders == ("Be bold.", "Smile.", "Count the points.")
    assert set(saved.playbook("pact").red_lines) == {
        *agent.latest.playbook("pact").red_lines,
        RedLine("shun", when=("leads",)),
    }
    assert (saved.number, saved.origin) == (3, "Saved from The Cup")


def test_a_table_counts_for_the_version_that_went_into_its_first_night(organizer, coach):
    agent = marlowe(coach)
    table = table_with(organizer, agent, options=BRIEF | {"multipliers": [1, 1]})
    red_lines.draw(coach, table.pk, kind="shun", when=["leads"])
    second = seating.save_seat(coach, table.pk).latest
    play_night(table)
    red_lines.erase(coach, table.pk, kind="honor")
    seating.save_seat(coach, table.pk)
    play_out(table)

    results = results_by_version(agent.versions.all())

    place = seat_of(coach, table).place
    assert results == {second.pk: [(table.game, 1, int(place == 1), place)]}
    assert "average place" in words(as_(coach).get(agent.get_absolute_url()), "#versions")


def test_a_seat_that_is_saved_after_it_has_played_brings_no_result(organizer, coach):
    table = play_out(started(organizer, coach))

    agent = caller(coach).post(at(table, "seat/save/"), {}).json()

    assert (agent["name"], agent["latest"]["results"]) == ("Zoë", [])


def test_a_lesson_that_does_not_fit_is_refused_with_what_to_do(provider, organizer, coach):
    table = on_model(organizer, coach)
    marlowe(coach, "Zoë", orders=[f"Order {n}." for n in range(12)])

    with pytest.raises(Refusal, match="take an order from Zoë first"):
        seating.keep_lesson(coach, table.pk, "One more.")


def test_a_public_page_shows_only_finished_public_tables_under_its_name(organizer, coach):
    agent, stranger = marlowe(coach), as_(None)
    address = f"/agents/{agent.pk}/"
    play_out(table_with(organizer, agent, name="Secret", by_invitation=True))
    hidden = table_with(organizer, agent, name="Hidden")
    moderation.hide_name(organizer, hidden.pk, seat_of(coach, hidden).pk, hidden=True)
    play_out(hidden)
    public = table_with(organizer, agent, name="Open")
    assert stranger.get(address).status_code == stranger.get(API + address).status_code == 404

    play_out(public)

    page = words(stranger.get(address))
    assert [name for name in ("Secret", "Hidden", "Open", "Dry.", "Mirror") if name in page] == [
        "Open"
    ]
    assert stranger.get(API + address).json()["games"][0]["results"]["tables"] == 2
    editing.delete_agent(coach, agent.pk)
    assert stranger.get(address).status_code == 404


def test_a_chosen_emblem_is_drawn_at_the_table_unless_the_name_is_hidden(organizer, coach):
    table = table_with(organizer, marlowe(coach))
    chosen = f'circle[fill="{emblem_of("", "teal star").colour}"]'
    assert len(soup(as_(None).get(url(table))).select(chosen)) == 2

    moderation.hide_name(organizer, table.pk, seat_of(coach, table).pk, hidden=True)

    assert not soup(as_(None).get(url(table))).select(chosen)


def test_saving_back_undoes_no_edit_that_was_made_elsewhere(provider, organizer, coach):
    agent = marlowe(coach, orders=["Be bold.", "Be brief.", "Be fair."])
    table = table_with(organizer, agent, model="test-model")
    elsewhere = playbooks(orders=["Be brief.", "Be fair.", "Be slow."], red_lines=[])
    editing.change_agent(coach, agent.pk, persona="Warm.", playbooks=elsewhere)
    order_editing.write_order(coach, table.pk, "Trust Pia.")
    seat_of(coach, table).orders.filter(text="Be fair.").delete()

    for _ in range(2):
        latest = seating.save_seat(coach, table.pk).latest
        playbook = latest.playbook("pact")
        assert (latest.number, latest.persona, playbook.red_lines) == (3, "Warm.", ())
        assert playbook.orders == ("Be brief.", "Trust Pia.", "Be slow.")


def test_a_seat_that_only_shares_an_agents_name_takes_nothing_from_it(provider, organizer, coach):
    before = marlowe(coach).latest
    table = launch(organizer, model="test-model")
    enter(coach, table, "Marlowe")
    order_editing.write_order(coach, table.pk, "Trust Pia.")
    after = seating.save_seat(coach, table.pk).latest
    assert after.persona == before.persona
    assert after.playbook("pact").red_lines == before.playbook("pact").red_lines
    assert after.playbook("pact").orders == ("Trust Pia.", "Be bold.")


def test_a_public_page_has_no_name_that_an_organizer_never_saw(organizer, coach):
    agent = marlowe(coach)
    play_out(table_with(organizer, agent))
    editing.change_agent(coach, agent.pk, name="Rudeness")
    assert words(as_(None).get(f"/agents/{agent.pk}/"), "h1").endswith("Marlowe")


def test_a_hidden_name_still_counts_and_is_not_given_away_by_scouting(organizer, coach, rival):
    agent = marlowe(coach)
    play_out(table_with(organizer, agent))
    table = launch(organizer, seats=5, house_seats=3, options=BRIEF)
    seat = entering.enter(coach, table.pk, agent=agent.pk)
    enter(rival, table)
    assert "Earlier: won" in words(as_(rival).get(url(table, "seat/scouting/")))
    moderation.hide_name(organizer, table.pk, seat.pk, hidden=True)
    page = as_(rival).get(url(table, "seat/scouting/"))
    assert "Earlier" not in words(page)
    assert emblem_of("Marlowe", "teal star").colour not in page.text
    play_out(table)
    assert (public_records(agent)[0].results.tables, public_history(agent).count()) == (2, 1)
