"""The sample match's threads, short cut and pictures, and the same for every game."""

import re
from io import BytesIO
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from PIL import Image

from arena.games import GAMES
from arena.moments import Moment
from arena.talk import Said
from tests.tournament.playing import enter, launch, play_out, started
from tests.tournament.web.pages import as_, soup, text_of, url, words
from tournament.launching.publishing import publish_sample
from tournament.organizing import controls, moderation
from tournament.watching.emblems import short_names
from tournament.watching.replay import words_on

# Marlowe says it to one pact, in the huddle of night 3.
HUDDLE = 17


@pytest.fixture
def sample(db):
    return publish_sample()


def get(table, path=""):
    return as_(None).get(url(table, path))


def test_the_short_cut_says_why_tam_was_frozen_out_and_how_marlowe_won(sample):
    told = [words(get(sample, f"moments/{number}/"), "#moment") for number in range(1, 7)]

    assert [text_of(link) for link in soup(get(sample)).select("#story .items a")] == [
        "Tam betrays in 3 pacts",
        "Tam is frozen out",
        "Marlowe survives the cut",
        "Tam is frozen out again",
        "Marlowe betrays in 2 pacts",
        "Marlowe wins",
    ]
    assert "Tam had betrayed in 3 pacts, and broken 3 promises" in told[1]
    assert "Boycott: set REFUSE to Tam" in told[1]
    assert "went from place 7 into the lead" in told[4]
    assert "thinking" in told[4]
    assert "Marlowe ends on 12, and Tamsin on 10" in told[5]
    assert get(sample, "moments/7/").status_code == 404


@pytest.mark.parametrize(
    ("text", "is_quoted"), [("Bo lied.", True), ("not bo", True), ("背叛Bo", True), ("Bob", False)]
)
def test_what_was_said_of_a_player_is_found_however_the_name_was_typed(text, is_quoted):
    said = Said(audience=("Ada", "Cy"), speaker="Ada", text=text)
    night = SimpleNamespace(windows=[SimpleNamespace(number=0)], talk_in=lambda window: [said])

    assert bool(words_on(Moment(1, "Bo falls", (), "Bo"), night)) == is_quoted


def test_an_offer_and_its_answer_are_in_one_thread_with_the_seal_and_the_reveal(sample):
    threads = soup(get(sample, "nights/3/")).select(".thread")
    (pact,) = [one for one in threads if one["data-among"] == "Gus,Ione,Marlowe"]

    kinds = [line["class"][-1] for line in pact.select("li") if line["class"] != ["when"]]
    order = [
        kinds.index(kind) for kind in ("is-offered", "is-sealed", "is-promised", "is-revealed")
    ]
    assert order == sorted(order)
    assert any(len(one.select(".when")) > 1 and len(one.select(".private")) > 1 for one in threads)
    assert sum(len(one.select(".said")) for one in threads) == 21 + 11 + 6 + 6 + 15 + 5


def test_a_pacts_story_has_what_any_two_of_them_said_and_nobody_elses_words(sample):
    link = soup(get(sample, "replay/18/")).select_one('.pact[data-among="Gus,Ione,Marlowe"] a')
    story = soup(as_(None).get(link["href"]))

    assert {line["data-speaker"] for line in story.select(".said")} <= {"Gus", "Ione", "Marlowe"}
    assert "in private to" in story.text
    assert "promise broken" in text_of(story.select_one(".is-revealed"))


@pytest.mark.parametrize("path", [f"replay/{HUDDLE}/", "replay/18/", "moments/5/", "nights/3/"])
@pytest.mark.parametrize("seen_by", ["spectator", "Spectator", "99"])
def test_no_link_takes_a_spectator_to_a_secret_unasked(sample, path, seen_by):
    page = soup(get(sample, f"{path}?as={seen_by}&ending=hidden&agent=1"))
    choices = page.select('[aria-label="Point of view"] a')

    assert not page.select(".said.private, .thought")
    for link in page.select("main a"):
        if link not in choices and not link["href"].startswith(("#", "/rules/")):
            assert f"as={seen_by}" in link["href"], link


def test_a_hidden_ending_is_in_no_page_or_picture(sample):
    for path in ("moments/1/", "moments/6/", "replay/21/"):
        page = get(sample, f"{path}?ending=hidden")
        assert "Marlowe wins" not in page.text
        assert soup(page).find(property="og:image")["content"].endswith("?ending=hidden")
    assert "Night 4" not in words(get(sample, "replay/2/?ending=hidden"), "#timeline")
    held, whole = (get(sample, f"moments/6/picture.png{q}").content for q in ("?ending=hidden", ""))
    assert len(held) < len(whole) / 2


@pytest.mark.parametrize("path", ["", f"replay/{HUDDLE}/", "moments/5/"])
def test_a_link_unfurls_with_a_picture_that_is_the_same_for_every_view(sample, path):
    address = urlsplit(soup(get(sample, path)).find(property="og:image")["content"])
    drawn = {as_(None).get(f"{address.path}?as={who}").content for who in ("", "1", "spectator")}

    assert (bool(address.netloc), len(drawn)) == (True, 1)
    assert Image.open(BytesIO(*drawn)).size == (1200, 630)


def test_a_picture_drops_a_name_once_it_is_hidden_and_draws_any_script(organizer, coach):
    table = launch(organizer, name="冬の大会 " + "W" * 70, seats=5, house_seats=4)
    seat = enter(coach, table, "雷神")
    before = get(table, "picture.png").content
    moderation.hide_name(organizer, table.pk, seat.pk, hidden=True)
    assert get(table, "picture.png").content != before


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_game_has_a_short_cut_that_ends_with_its_winners(organizer, game):
    table = play_out(launch(organizer, game=game.name, house_seats=game.usual_seats))
    page, titles = get(table, "moments/"), []
    while True:
        titles.append(words(page, "#moment h3"))
        assert words(page, "#moment p")
        if not (link := soup(page).find(rel="next")):
            break
        page = as_(None).get(link["href"])

    assert 0 < len(titles) <= 6
    assert all(re.search("out|dead|the lead|betrays|the cut", title) for title in titles[:-1])
    assert titles[-1].endswith(("wins", "share the win"))
    assert "the bot " in words(get(table), "#cast")
    verdicts = [text_of(one) for one in soup(get(table)).select("#stage .verdict")]
    assert not any(verdict in words(get(table), "#recap") for verdict in verdicts)


def test_a_coachs_choice_of_bot_is_not_named_unless_they_publish(organizer, coach):
    assert "Zoë: a bot" in words(get(play_out(started(organizer, coach))), "#cast")


def test_a_table_with_no_replay_says_why(organizer, coach):
    table = started(organizer, coach)
    assert "The replay comes at the end" in words(get(table, "replay/"))
    controls.cancel(organizer, table.pk)
    assert "was cancelled" in words(get(table, "moments/"))
    assert "no record to check" in words(get(table, "chain/"))
    assert "prove at the end" not in words(get(table))


def test_the_page_says_who_leads_when_the_cut_is_and_counts_one_agents_lies(sample):
    dawn = get(sample, "replay/6/?agent=5")
    assert "after night 2" in words(dawn, "#standings .cut-line")
    assert words(dawn, "#lies-1 summary .hint").split()[0] == str(
        len(soup(dawn).select(".lies li"))
    )
    assert "had only 1 pact, which cost 8 each" in words(get(sample, "replay/12/"), "#recap")
    assert "first by 2. Its best: +14 in night 3." in words(get(sample), "#lead")


def test_shortened_names_stay_distinct():
    names = (
        "Ada",
        "Bartholomew I",
        "Bartholomew II",
        "Cassandra",
        "Dead one alive",
        "Dead two alive",
    )
    assert list(short_names(names, 6).values()) == [
        "Ada",
        "Cassa…",
        "Ba…w I",
        "Ba… II",
        "Dea…5",
        "Dea…6",
    ]
