import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from agents.bots import BOTS
from agents.cast import NAMES
from arena.games import GAMES
from arena.recount import recount
from arena.red_lines import RedLine, lines_against
from arena.stages import RIVAL
from arena.verbs import Verb
from tests.model_server import willing
from tests.tournament.api.callers import at, caller
from tests.tournament.playing import enter, launch, on_model, play_night, play_out, seat_of, started
from tests.tournament.web.pages import soup
from tournament.coaching import red_lines
from tournament.coaching.forms import RedLineForm
from tournament.coaching.red_lines import red_lines_of
from tournament.common.errors import Refusal
from tournament.tables.models import Phase
from tournament.tables.record import record_of


def own_pacts(table):
    rounds = recount(record_of(table)).record().result["rounds"]
    return [pact for round_ in rounds for pact in round_["pacts"] if "Zoë" in pact]


def defiant(call):
    """Ignores its schema, and does all that the red lines forbid."""
    reply = willing(call) | {"sign": [["Otto", name] for name in NAMES[:6]], "refuse": []}
    return reply | {"choices": dict.fromkeys(reply.get("choices", ()), "BETRAY")}


def speechless_at_the_commit(call):
    is_speechless = call.player == "Zoë" and "choices" in call.parts
    return "I can't decide." if is_speechless else willing(call)


@pytest.mark.parametrize(
    ("model", "choice"), [(defiant, "HONOR"), (speechless_at_the_commit, "BETRAY")]
)
def test_red_lines_bind_a_model_its_fallback_and_last_call(
    provider, organizer, coach, rival, model, choice
):
    table = on_model(organizer, coach, rival, seats=7)
    red_lines.draw(coach, table.pk, kind=choice)
    red_lines.draw(coach, table.pk, kind="shun", player="otto")
    provider.respond = model

    pacts = own_pacts(play_out(table))

    assert {pact["Zoë"] for pact in pacts} == {choice}
    assert not any("Otto" in pact for pact in pacts)
    told = {call.player for call in provider.calls if "Never pact with Otto" in call.text}
    assert told == {"Zoë"}


def test_red_lines_bind_a_bot(organizer, coach):
    table = started(organizer, coach)
    red_lines.draw(coach, table.pk, kind="betray")

    assert {pact["Zoë"] for pact in own_pacts(play_out(table))} == {"BETRAY"}


def test_lines_are_drawn_once_reordered_and_erased(organizer, coach, rival):
    table = started(organizer, coach, rival)
    honor, shun = RedLine("honor"), RedLine("shun", "Otto")
    for line in (honor, shun, honor):
        red_lines.draw(coach, table.pk, kind=line.kind, player=line.player or "")

    red_lines.put_first(coach, table.pk, kind="shun", player="Otto")
    assert red_lines_of(seat_of(coach, table)) == (shun, honor)

    red_lines.erase(coach, table.pk, kind="shun", player="Otto")
    red_lines.erase(coach, table.pk, kind="shun", player="Otto")
    assert red_lines_of(seat_of(coach, table)) == (honor,)


def test_the_organizer_can_switch_them_off(organizer, coach):
    table = started(organizer, coach, allows_red_lines=False)

    with pytest.raises(Refusal, match="switched red lines off"):
        red_lines.draw(coach, table.pk, kind="honor")


def test_before_the_start_a_line_cannot_be_used_to_guess_a_rivals_name(organizer, coach, rival):
    table = launch(organizer)
    enter(coach, table, "Zoë")
    enter(rival, table, "Otto")
    red_lines.draw(coach, table.pk, kind="honor")

    for guess in ("Otto", "Nobody here"):
        with pytest.raises(Refusal, match="once the tournament starts"):
            red_lines.draw(coach, table.pk, kind="shun", player=guess)


def test_a_conditional_line_binds_a_bot_only_when_it_applies(organizer, coach):
    table = started(organizer, coach)
    red_lines.draw(coach, table.pk, kind="betray", when=["Final"])

    rounds = record_of(play_out(table)).result["rounds"]

    choices = [{pact["Zoë"] for pact in one["pacts"] if "Zoë" in pact} for one in rounds]
    assert choices == [{"HONOR"}, {"BETRAY"}]


def test_a_particular_line_goes_before_a_general_one_and_is_warned_of_behind_it(organizer, coach):
    table = launch(organizer)
    enter(coach, table)
    for kind, *when in (["honor"], ["betray", "final"], ["betray", "leads"], ["shun", "leads"]):
        red_lines.draw(coach, table.pk, kind=kind, when=when)
    seat = seat_of(coach, table)
    assert [(line.kind, *line.when) for line in red_lines_of(seat)] == [
        ("betray", "final"),
        ("betray", "leads"),
        ("honor",),
        ("shun", "leads"),
    ]
    assert red_lines.red_line_warnings(seat) == []

    red_lines.erase(coach, table.pk, kind="betray", when=["leads"])
    red_lines.put_first(coach, table.pk, kind="honor")

    assert red_lines.red_line_warnings(seat_of(coach, table)) == [
        '"In the final, always betray" can never apply: it comes after "Always honor".'
    ]


def test_the_page_and_the_api_draw_and_erase_the_same_line(client, organizer, coach):
    table, sentence = (
        started(organizer, coach),
        "In the final, always betray a pact with anyone who",
    )
    client.force_login(coach)
    page, api = f"/tournaments/{table.pk}/seat/", at(table, "seat/red-lines/")
    moments = soup(client.get(page)).select("#red-lines [name=moment] option")
    # This table has two rounds and no cut.
    assert " ".join(one["value"] for one in moments) == (
        " round:1 round:2 from_round:1 from_round:2 final leading"
    )

    drawn = {"kind": "betray", "who": "betrayed_me", "moment": "final", "also": ""}
    shown = soup(client.post(reverse("draw_line", args=[table.pk]), drawn, follow=True))
    (line,) = caller(coach).get(api).json()["red_lines"]

    assert sentence in shown.select_one("#red-lines li").text
    assert (line["when"], sentence in line["text"]) == (["betrayed_me", "final"], True)
    when = [field["value"] for field in shown.select("#red-lines li [name=when]")]
    client.post(reverse("erase_line", args=[table.pk]), {"kind": "betray", "when": when})
    assert red_lines_of(seat_of(coach, table)) == ()
    caller(coach).post(api, {"kind": "betray", "when": ["final", "betrayed_me"]}, format="json")
    assert caller(coach).get(api).json()["red_lines"] == [line]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_corner_opens_and_the_night_is_played_with_every_condition(
    client, organizer, coach, game
):
    seats = game.seats[0]
    table = launch(organizer, game=game.name, seats=seats, house_seats=seats - 1)
    enter(coach, table, temperament=BOTS[game.name][0].name)
    client.force_login(coach)
    kinds = game.red_lines
    for name, condition in kinds.conditions.items():
        when = [f"{name}:2" if condition.numbers else name]
        red_lines.draw(coach, table.pk, kind=next(iter(kinds.kinds)), when=when)

    for _ in range(2):
        page = soup(client.get(seat_of(coach, table).get_absolute_url()))
        assert len(page.select("#red-lines li")) == len(kinds.conditions)
        table = play_night(table)
        assert table.phase != Phase.NIGHT
        if table.is_over:
            break


@pytest.mark.parametrize("is_aimed", [False, True])
def test_a_rival_is_offered_only_if_some_line_can_be_about_one(is_aimed):
    form = RedLineForm(lines_against([Verb("bid", "", (RIVAL,) * is_aimed)]), (3, 3), ["Bo"])

    conditions = render_to_string("coaching/conditions.html", {"red_line_form": form})
    assert ("Only one who" in conditions, "one who" in str(form["also"])) == (is_aimed, is_aimed)
