"""What the site does for every game. A new game is enrolled by itself."""

import pytest

from arena.events import visible
from arena.games import GAMES
from arena.record import Record
from arena.recount import recount
from nightpact.conformance.playouts import random_match, replay
from tests.model_server import CHAT_ANSWER, willing
from tests.tournament.api.callers import API, at, caller
from tests.tournament.games.sitting import LONGEST_NAMES
from tests.tournament.playing import BRIEF, SHORT, enter, fresh, launch, play_night, say, work
from tests.tournament.web.pages import as_, soup, url, words
from tournament.money.audit import audit
from tournament.money.balances import wallet_balance
from tournament.money.ledger import PLAY_MONEY_CENTS
from tournament.nights.models import Decision, Window
from tournament.organizing import moderation
from tournament.ratings.models import RatingChange
from tournament.tables.matches import view_of
from tournament.tables.models import Match, Phase, Tournament

every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
# Only to save time: a game that isn't here is played at its usual length.
TWO_NIGHTS = {
    "pact": SHORT,
    "trust": {"rounds": 3, "discussion_windows": 1},
    "weapons": {"turns": 3, "turns_per_night": 2, "talk_windows": 1},
    "auragons": {"rounds": 3},
}
ONE_NIGHT = TWO_NIGHTS | {"pact": BRIEF}
FEE = 3_33
ORDER = "Trust nobody."


def got(client, path):
    response = client.get(path)
    assert response.status_code == 200, path
    return response


def only_talks(call):
    """Zoë does nothing that she needn't, so that she can't walk out on her coach."""
    reply = willing(call)
    if call.is_move and call.player == "Zoë":
        reply = {part: reply[part] for part in reply if part != "actions"} | {"say": []}
    return reply


def rehearse(browser, table):
    real = Match.objects.values_list().get()
    rehearsal = browser.post(url(table, "seat/rehearsals/")).url
    work()
    assert words(got(browser, rehearsal), "#progress") == "The rehearsal is over."
    assert Match.objects.values_list().get() == real


@every_game
def test_a_paid_tournament_is_coached_played_paid_out_rated_and_recounted(
    game, provider, organizer, coach, rival, mailoutbox
):
    provider.respond, seats = only_talks, game.seats[0]
    table = launch(
        organizer,
        game=game.name,
        seats=seats,
        house_seats=seats - 2,
        options=TWO_NIGHTS.get(game.name, {}),
        fee_cents=FEE,
        model="test-model",
    )
    enter(coach, table, "Zoë")
    enter(rival, table, "Otto")
    browser, script = as_(coach), caller(coach)

    assert say(coach, table, ORDER).answer.text == CHAT_ANSWER
    kind = next(iter(game.red_lines.kinds.values()))
    browser.post(url(table, "seat/red-lines/"), {"kind": kind.name, "player": "otto"})
    corner = got(browser, url(table, "seat/"))
    assert kind.about_one.format("Otto") in words(corner, "#red-lines")
    secrets = game.secrets(view_of(fresh(table).seats.get(coach=coach)))
    assert len(soup(corner).select("#secrets li")) == len(secrets)
    assert got(script, at(table, "seat/")).json()["secrets"] == secrets

    rehearse(browser, table)

    table = play_night(table)
    assert ORDER in words(got(browser, url(table, "seat/")), "#debrief-1")
    assert words(got(as_(None), url(table)), "#recap")
    if table.phase == Phase.DAY and not table.seats.get(coach=coach).out:
        rehearse(browser, table)
    while table.phase == Phase.DAY:
        table = play_night(table)

    assert table.phase == Phase.FINISHED
    told = [call.text for call in provider.prompts if call.is_move and call.player == "Zoë"]
    assert {ORDER in text and kind.about_one.format("Otto") in text for text in told} == {True}
    assert not Decision.objects.filter(seat__name="Otto").exclude(default="").exists()

    record = Record.read(got(browser, url(table, "record.json")).content)
    recount(record)
    winners = record.result["placings"][0]
    standings = got(script, at(table)).json()["standings"]
    prizes = {row["player"]: row["prize_cents"] for row in standings if row["prize_cents"]}
    assert prizes.keys() == set(winners) == {r["player"] for r in standings if r["place"] == 1}
    assert sum(prizes.values()) == seats * FEE
    assert max(prizes.values()) - min(prizes.values()) <= 1
    assert wallet_balance(coach) == PLAY_MONEY_CENTS - FEE + prizes.get("Zoë", 0)
    assert audit().faults == []
    assert all(name in words(got(browser, url(table)), ".status") for name in winners)

    assert RatingChange.objects.filter(rating__coach__in=[coach, rival]).count() == 2
    assert "coach" in words(got(browser, f"/leaderboard/{game.name}/"), "#you")
    style = words(got(browser, "/coaches/@coach/"), ".style")
    assert all(habit.label in style for habit in game.habits)
    debriefs = got(script, at(table, "seat/debriefs/")).json()
    dawns = [letter for letter in mailoutbox if letter.subject.startswith("Dawn")]
    assert len(debriefs) == sum(letter.to == [coach.email] for letter in dawns) > 0
    assert all(debrief["findings"] for debrief in debriefs)

    # The pages are worked out again from events in which a name has been replaced.
    moderation.hide_name(organizer, table.pk, table.seats.get(coach=rival).pk, hidden=True)
    last = len(record.windows)
    for path in ("", "nights/1/", "replay/1/?as=1", f"replay/{last}/"):
        assert "Otto" not in got(as_(None), url(table, path)).text
    for path in ("nights/", "events/?unsealed=true", f"replay/{last}/"):
        assert "Otto" not in got(as_(None), at(table, path)).text


@every_game
def test_its_windows_fit_their_columns_and_can_be_told_apart(game):
    windows = [match.window for match, _ in replay(random_match(game))]

    for column in ("name", "title"):
        longest = Window._meta.get_field(column).max_length
        assert all(len(getattr(window, column)) <= longest for window in windows)
    assert len({(window.night, window.title) for window in windows}) == len(windows)


@every_game
def test_a_player_who_is_out_has_no_move_and_is_told_nothing_private(game):
    finished = random_match(game, game.seats[-1])

    for match, _ in replay(finished):
        out = {row.player for row in match.standings if row.out}
        assert out.isdisjoint(match.window.actors)
        for player in out:
            later = finished.events[len(match.events) :]
            assert visible(later, player) == visible(later, None)


@every_game
def test_it_has_a_front_page_rules_and_a_place_in_the_api(game, client, db):
    for path in (f"/?game={game.name}", f"/rules/{game.name}/", f"/leaderboard/{game.name}/"):
        page = got(client, path)
        assert words(page, ".games [aria-current]") == game.title
        assert len(soup(page).select(".games a")) == len(GAMES)

    (listed,) = (one for one in got(client, f"{API}/games/").json() if one["name"] == game.name)
    assert listed["options"].keys() == listed["options_schema"]["properties"].keys()


@every_game
def test_the_launch_form_left_as_it_comes_opens_the_usual_table(game, organizer):
    client, address = as_(organizer), f"/tournaments/new/?game={game.name}&preset=instant"
    form = soup(got(client, address)).find(id="launch")
    typed = {
        field["name"]: field.get("value", "on" if field["type"] == "checkbox" else "")
        for field in form.select("input:not([type=checkbox]), input[checked]")
    }

    client.post(address, typed | {"name": "The Cup", "pace": "quick"})

    table = Tournament.objects.get()
    assert (table.game, table.seat_count, table.coach_seats) == (game, game.usual_seats, 1)
    assert table.game_options == game.options_type()


@pytest.mark.slow
@every_game
def test_the_shared_pages_fit_a_phone_at_the_largest_table(game, sit, look):
    options = ONE_NIGHT.get(game.name, {})
    sitting = sit(game.name, seats=game.seats[-1], names=LONGEST_NAMES, options=options)

    look(sitting.play(nights=1), "corner", "seat/", coach=True)
