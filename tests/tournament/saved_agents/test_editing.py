"""Making an agent, and its versions, on the pages and in the API."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.red_lines import RedLine
from tests.tournament.api.callers import API, caller, error_of
from tests.tournament.playing import fresh
from tests.tournament.saved_agents.making import marlowe, playbooks
from tests.tournament.web.pages import as_, button_of, form_of, sent_by, soup, words
from tournament.common.errors import Refusal
from tournament.saved_agents import editing
from tournament.saved_agents.models import Playbook

AGENTS = f"{API}/me/agents/"


def press(client, page, label, **typed):
    """With every held line, where `sent_by` keeps only the last of a name."""
    button = button_of(page, label)
    held = [field["value"] for field in form_of(button).select("[name=lines]")]
    data = sent_by(button, **typed) | {"lines": held}
    return client.post(page.wsgi_request.path, data, follow=True)


def test_a_playbook_is_built_on_its_page_and_saved_as_one_version(coach):
    client, agent = as_(coach), editing.create_agent(coach, name="Marlowe")
    page = client.get(f"{agent.get_absolute_url()}games/pact/")

    page = press(client, page, "Add this line", kind="honor", orders="1. Be bold.\n\n- Be  brief.")
    page = press(client, page, "Add this line", kind="shun", who="leads")
    page = press(client, page, "Add this line", kind="keep_promises")
    page = press(client, page, "Put first")
    assert "can never apply" in words(page, "#red-lines")
    assert fresh(agent).latest.number == 1
    page = press(client, page, "Remove")
    page = press(client, page, "Save as", kind="betray", moment="final", temperament="Snake")

    lines = (RedLine("keep_promises"), RedLine("shun", when=("leads",)))
    lines += (RedLine("betray", when=("final",)),)
    assert fresh(agent).latest.playbook("pact") == Playbook(
        "Snake", ("Be bold.", "Be brief."), lines
    )
    assert "saved, at version 2" in words(page)


def test_an_edit_of_an_older_version_is_refused_once_and_keeps_what_was_typed(coach):
    client, agent = as_(coach), marlowe(coach)
    page = client.get(f"{agent.get_absolute_url()}games/pact/")
    editing.change_agent(coach, agent.pk, persona="Warm.")

    page = press(client, page, "Add this line", kind="keep_promises", orders="Mine.")
    page = press(client, page, "Save as")
    assert "is now at version 2, so nothing was saved" in words(page, "#refused")
    press(client, page, "Save as")

    latest = fresh(agent).latest
    assert (latest.persona, latest.playbook("pact").orders) == ("Warm.", ("Mine.",))
    assert len(latest.playbook("pact").red_lines) == 3


def test_only_a_real_change_makes_a_version_and_a_restored_one_is_new(coach):
    agent = marlowe(coach)
    editing.change_agent(coach, agent.pk, name="Marley", emblem="RED-sun", playbooks=playbooks())
    assert (fresh(agent).emblem, fresh(agent).latest.number) == ("red sun", 1)
    editing.change_agent(
        coach, agent.pk, persona="", playbooks=playbooks("Idle", ["Sit."], [], "trust")
    )

    restored = editing.restore_version(coach, agent.pk, 1).latest

    first = agent.versions.get(number=1)
    assert (restored.number, restored.persona, restored.playbooks) == (3, "Dry.", first.playbooks)
    assert agent.versions.get(number=2).playbook("trust").orders == ("Sit.",)


def test_a_comparison_shows_each_line_that_came_or_went(coach):
    agent = marlowe(coach, orders=["Be bold.", "<b>Lie.</b>"])
    editing.change_agent(coach, agent.pk, playbooks=playbooks(orders=["Be bold.", "Smile."]))

    page = as_(coach).get(f"{agent.get_absolute_url()}compare/?old=1")

    assert words(page, "#differences") == (
        "What changed Pact: orders Be bold. removed <b>Lie.</b> added Smile."
    )


@pytest.mark.parametrize(
    ("body", "field", "cause"),
    [
        ({"name": "MARLOWE"}, "name", "already"),
        ({"name": "Referee"}, "name", "can't be a name"),
        ({"emblem": "star"}, "emblem", "a colour"),
        ({"persona": "x" * 301}, "persona", "at most 300"),
        ({"games": {"chess": {}}}, "games", "no game called"),
        ({"games": {"pact": {"temperament": "Idle"}}}, "temperament", "no bot called"),
        ({"games": {"pact": {"orders": ["x" * 4_001]}}}, "orders", "4,000 bytes"),
        (
            {"games": {"pact": {"red_lines": [{"kind": "shun", "player": "Bo"}]}}},
            "red_lines",
            "name a",
        ),
        (
            {"games": {"pact": {"red_lines": [{"kind": "honor"}, {"kind": "betray"}]}}},
            "red_lines",
            "line 2",
        ),
    ],
)
def test_a_bad_agent_is_refused_with_its_cause_and_nothing_is_stored(coach, body, field, cause):
    marlowe(coach)

    error = error_of(caller(coach).post(AGENTS, {"name": "Quill"} | body), 400, "invalid")

    assert cause in error["fields"][field][0]
    assert coach.agents.count() == 1


def test_the_api_changes_only_the_parts_that_it_is_given(coach):
    api, agent = caller(coach), marlowe(coach)
    address = f"{AGENTS}{agent.pk}/"

    latest = api.patch(address, {"games": {"PACT": {"orders": ["Smile."]}}}).json()["latest"]

    pact = latest["games"]["pact"]
    assert (latest["persona"], pact["temperament"], pact["orders"]) == (
        "Dry.",
        "Mirror",
        ["Smile."],
    )
    assert (
        pact["red_lines"][0]["text"] == "Always betray a pact with anyone who has betrayed Marlowe"
    )
    error_of(api.patch(address, {"persona": "", "based_on": 1}), 409, "refused")
    assert [one["number"] for one in api.get(f"{address}versions/").json()["results"]] == [2, 1]
    assert api.get(f"{address}compare/?old=1&new=2").json()[0]["lines"][1] == ["added", "Smile."]
    assert api.post(f"{address}versions/1/restore/").json()["latest"]["number"] == 3


def test_deleting_an_agent_frees_its_name_and_its_place(coach):
    agents = [editing.create_agent(coach, name=f"Agent {'x' * n}") for n in range(1, 19)]
    agents += [marlowe(coach), marlowe(coach, "Quill")]
    with pytest.raises(Refusal, match="You can keep 20"):
        marlowe(coach, "Another")

    assert caller(coach).delete(f"{AGENTS}{agents[-1].pk}/").status_code == 204

    assert marlowe(coach, "Quill") != agents[-1]
    assert as_(coach).get(agents[-1].get_absolute_url()).status_code == 404
    assert len(soup(as_(coach).get("/home/agents/")).select("#agents li")) == 20


@pytest.mark.parametrize("address", ["/home/agents/", AGENTS, AGENTS + "{id}/versions/"])
def test_a_list_takes_no_more_queries_as_it_grows(coach, django_assert_num_queries, address):
    client = caller(coach) if address.startswith(API) else as_(coach)
    agent = marlowe(coach)
    address = address.format(id=agent.pk)
    client.get(address)
    with CaptureQueriesContext(connection) as short:
        client.get(address)
    queries = len(short)

    marlowe(coach, "Quill")
    editing.change_agent(coach, agent.pk, persona="Warm.")

    with django_assert_num_queries(queries):
        assert client.get(address).status_code == 200


def test_each_agent_is_listed_at_its_latest_version(coach, rival):
    first, deleted, _ = (marlowe(coach, name) for name in ("Marlowe", "Gone", "Quill"))
    marlowe(rival)
    editing.change_agent(coach, first.pk, persona="Warm.")
    editing.delete_agent(coach, deleted.pk)

    listed = caller(coach).get(AGENTS).json()

    assert [(one["name"], one["latest"]["number"]) for one in listed] == [
        ("Marlowe", 2),
        ("Quill", 1),
    ]
