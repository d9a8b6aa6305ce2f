"""A saved agent as a lineup file, and back."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from agents.llm.providers import Providers
from arena.errors import BadSetup
from arena.games import find_game
from nightpact.matches.lineup import Lineup
from nightpact.matches.lineup_file import read_lineup
from tests.tournament.api.callers import API, caller
from tests.tournament.playing import fresh
from tests.tournament.saved_agents.making import marlowe
from tests.tournament.web.pages import as_, words
from tournament.common.errors import Refusal
from tournament.saved_agents.lineups import import_agents

AWKWARD = ["Say \"]]\" and ''' \\ # [[seat]]", "雷を信じるな"]


def exported(agent, game="pact"):
    return as_(agent.owner).get(f"{agent.get_absolute_url()}games/{game}/lineup.toml").content


def upload(coach, data, game="trust"):
    fields = {"lineup": SimpleUploadedFile("mine.toml", data), "game": game}
    return as_(coach).post("/home/agents/import/", fields, follow=True)


def lineup_of(data, game):
    return Lineup.agree(
        find_game(game), Providers.from_environment({}), seats=read_lineup(data), options={}
    )


def test_another_coach_imports_just_what_was_exported(coach, rival):
    agent = marlowe(coach, orders=AWKWARD)

    page = upload(rival, exported(agent))

    copy = rival.agents.get()
    assert "Imported Marlowe, at version 1" in words(page)
    assert (copy.name, copy.emblem, copy.latest.persona) == ("Marlowe", "teal star", "Dry.")
    assert copy.latest.playbooks == agent.latest.playbooks


def test_the_lab_plays_an_export_as_the_site_would_and_only_in_its_game(coach):
    agent = marlowe(coach, orders=AWKWARD)

    plays, persona, coaching, *_ = lineup_of(exported(agent), "pact").coached["Marlowe"]

    playbook = agent.latest.playbook("pact")
    assert (plays, persona) == ("Mirror", "Dry.")
    assert (coaching.orders, coaching.red_lines) == (playbook.orders, playbook.red_lines)
    with pytest.raises(BadSetup, match="written for pact"):
        lineup_of(exported(agent), "trust")


def test_a_file_that_was_edited_becomes_a_version_and_its_house_seats_are_skipped(coach):
    agent, api = marlowe(coach), caller(coach)
    text = api.get(f"{API}/me/agents/{agent.pk}/lineup/pact/").json()["lineup"]
    text = text.replace("Be bold.", "Be shy.").replace('plays = "Mirror"', 'plays = "LLM:big"')

    [imported] = api.post(
        f"{API}/me/agents/import/", {"lineup": f'\ufeff{text}\n[[seat]]\nplays = "Saint, Snake"'}
    ).json()

    playbook = fresh(agent).latest.playbook("pact")
    assert (imported["id"], playbook.orders, playbook.temperament) == (
        agent.pk,
        ("Be shy.",),
        "Mirror",
    )


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ('plays = "Saint"\norders = ["Hi."]', "Seat 2 of the lineup. Give it a label"),
        ('label = "Bo"\nplays = "mybots.wary"', "no bot called"),
        ('label = "Bo"\nplays = "Saint"\ngame = "chess"', "no game called"),
        (
            'label = "Bo"\nplays = "Saint"\nred_lines = { kind = "shun", player = "Cy" }',
            "name a rival",
        ),
        ("label = Bo", "The lineup is not TOML"),
    ],
)
def test_one_bad_seat_imports_none(coach, second, cause):
    text = f'[[seat]]\nlabel = "Good"\nplays = "Saint"\n[[seat]]\n{second}'

    with pytest.raises(Refusal, match=cause):
        import_agents(coach, lineup=text.encode(), game="pact")

    assert not coach.agents.exists()
