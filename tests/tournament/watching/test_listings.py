"""The front page's feature, and the list of every table."""

from datetime import timedelta

from django.utils import timezone

from arena.record import Record
from nightpact import play
from tests.tournament.playing import dusk, launch, on_model
from tests.tournament.web.pages import as_, soup, text_of, words
from tournament.launching.publishing import publish, publish_sample


def names(address):
    return [text_of(link) for link in soup(as_(None).get(address)).select(".card h3")]


def test_every_public_table_can_be_reached_by_game_and_state(organizer):
    for number in range(31):
        launch(organizer, name=f"Pact {number}")
    launch(organizer, name="Later", game="trust", starts_at=timezone.now() + timedelta(days=2))
    launch(organizer, name="Private", by_invitation=True)

    assert len({*names("/tournaments/"), *names("/tournaments/?page=2")}) == 32
    assert names("/tournaments/?game=Trust&state=open") == ["Later"]
    assert names("/tournaments/?state=finished") == []
    assert soup(as_(None).get("/tournaments/?game=trust")).select_one(".card time")
    assert len(names("/")) == 6


def test_the_front_page_shows_a_finished_match_without_its_ending_until_a_night_is_live(
    provider, organizer, coach
):
    publish_sample()
    publish(Record.model_validate(play("auragons", seed=1)))
    table = on_model(organizer, coach)
    feature = words(as_(None).get("/"), "#feature")
    assert "played by a language model and bots" in feature
    assert ("Boycott" in feature, "wins" in feature) == (True, False)

    dusk(table)

    assert "Watch it live" in words(as_(None).get("/"), "#feature")
