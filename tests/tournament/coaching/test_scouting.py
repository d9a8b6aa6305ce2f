"""The dossiers on the coach's page, and in the agent's prompts."""

import pytest

from tests.tournament.api.callers import at, caller
from tests.tournament.playing import BRIEF, SHORT, enter, launch, play_night, play_out, say, seat_of
from tests.tournament.saved_agents.making import marlowe
from tests.tournament.web.pages import as_, soup, url, words
from tournament.entries import entering
from tournament.organizing import moderation


def with_a_record(organizer, coach, **terms):
    agent = marlowe(coach)
    table = launch(organizer, seats=5, house_seats=4, options=BRIEF, **terms)
    entering.enter(coach, table.pk, agent=agent.pk, invitation=table.invitation)
    return agent, seat_of(coach, play_out(table))


def facing(organizer, coach, agent, **terms):
    table = launch(organizer, seats=5, house_seats=3, options=SHORT, **terms)
    entering.enter(agent.owner, table.pk, agent=agent.pk)
    enter(coach, table)
    return table


@pytest.mark.parametrize("scouting", [True, False])
def test_an_agent_gets_its_coachs_dossiers_unless_the_organizer_says_not(
    provider, organizer, coach, rival, scouting
):
    agent, earlier = with_a_record(organizer, rival)
    table = play_night(facing(organizer, coach, agent, model="test-model", scouting=scouting))
    dossiers = {one["rival"]: one for one in caller(coach).get(at(table, "seat/scouting/")).json()}
    provider.calls.clear()

    say(coach, table, "Who is safe?")
    play_night(table)

    found = dossiers["Marlowe"]
    assert found["earlier"].startswith(
        f"Earlier: won {int(earlier.place == 1)} of 1 table, average"
    )
    told = " ".join(filter(None, ["Marlowe:", found["this_match"], found["earlier"]]))
    prompts = [call for call in provider.calls if call.player == "Zoë"]
    assert {(call.is_chat, told in call.text) for call in prompts} == {
        (True, scouting),
        (False, scouting),
    }
    # A house bot's record would give its temperament away.
    assert {one["earlier"] for name, one in dossiers.items() if name != "Marlowe"} == {""}


def test_a_table_by_invitation_is_in_no_dossier(organizer, coach, rival):
    agent, _ = with_a_record(organizer, rival, by_invitation=True)

    page = as_(coach).get(url(facing(organizer, coach, agent), "seat/scouting/"))

    assert "No record at a public table" in words(page, "#dossiers")
    assert not soup(page).select("#dossiers a")


def test_a_dossier_leads_to_the_agents_page_until_its_name_is_hidden(organizer, coach, rival):
    agent, _ = with_a_record(organizer, rival)
    table, client = facing(organizer, coach, agent), as_(coach)
    link = soup(client.get(url(table, "seat/scouting/"))).select_one("#dossiers a")
    assert "coached by rival" in words(client.get(link["href"]))

    moderation.hide_name(organizer, table.pk, seat_of(rival, table).pk, hidden=True)

    assert not soup(client.get(url(table, "seat/scouting/"))).select("#dossiers a")


def test_before_the_start_no_rival_is_named(organizer, coach, rival):
    table = launch(organizer)
    enter(rival, table, "Otto")
    enter(coach, table)

    assert caller(coach).get(at(table, "seat/scouting/")).json() == []
