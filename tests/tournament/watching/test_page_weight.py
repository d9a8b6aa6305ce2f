"""What a page costs: in queries, and in bytes."""

import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.model_server import willing
from tests.tournament.playing import enter, launch, on_model, play_night, play_out, say, work
from tests.tournament.web.pages import as_, url
from tournament.coaching import red_lines
from tournament.coaching.character import set_sharing
from tournament.coaching.rehearsals import rehearse
from tournament.ratings.models import Rating

# For a reader who is signed in. Four of each are the session, the user and their permissions.
QUERIES = {
    "/": 7,
    "/rules/": 4,
    "/home/": 13,
    "/home/statement/": 11,
    "/tournaments/new/": 5,
    "{open}": 8,
    "{open}enter/": 13,
    "{live}": 8,
    "{live}nights/1/": 7,
    "{live}calendar.ics": 3,
    "{live}seat/": 27,
    "{live}seat/orders/{order}/": 8,
    "{live}seat/rehearsals/{rehearsal}/": 9,
    "{live}console/": 27,
    "{live}console/books/": 15,
    "{live}chain/": 7,
    "{live}spending/": 15,
    "{live}cancel/": 12,
    "{over}": 8,
    "{over}replay/3/": 8,
    "/tournaments/": 6,
    "{over}coaching/1/": 10,
    "/leaderboard/": 10,
    "/coaches/@coach/": 11,
    "/house/{house}/": 9,
    "/api/v1/leaderboard/pact/": 5,
    "/api/v1/coaches/@coach/": 6,
    "/api/v1/coaches/@coach/history/": 5,
}


def tables(organizer, coach, *, seats, nights):
    options = {
        "multipliers": [1] * (nights + 1),
        "cuts": [0] * (nights + 1),
        "talk_windows": nights,
    }
    live, over = (on_model(organizer, coach, seats=seats, options=options) for _ in range(2))
    set_sharing(coach, over.pk, shares_thoughts=True, shares_coaching=True)
    red_lines.draw(coach, live.pk, kind="honor")
    for night in range(nights):
        for table in (live, over):
            order = say(coach, table, f"Order {night}.").orders.get()
            play_night(table)
        order = say(coach, live, f"Another order {night}.").orders.get()
        rehearsal = rehearse(coach, live.pk)
        work()
    open_ = [launch(organizer, fee_cents=0) for _ in range(nights)][-1]
    enter(organizer, open_)
    addresses = {"open": url(open_), "live": url(live), "over": url(play_out(over))}
    house = Rating.objects.filter(coach=None).first()
    return addresses | {"order": order.pk, "rehearsal": rehearsal.pk, "house": house.pk}


def queries(client, path, **options):
    with CaptureQueriesContext(connection) as made:
        assert client.get(path, **options).status_code in (200, 204)
    return len(made)


@pytest.mark.slow
def test_each_page_has_a_pinned_count_of_queries_however_much_has_happened(
    provider, organizer, coach
):
    readers = {True: as_(organizer), False: as_(coach)}
    for size in ({"seats": 5, "nights": 1}, {"seats": 8, "nights": 3}):
        names = tables(organizer, coach, **size)
        counted = {
            page: queries(
                readers[page.endswith(("new/", "console/", "books/", "spending/", "cancel/"))],
                page.format(**names),
            )
            for page in QUERIES
        }

        assert counted == QUERIES


def test_a_spectators_poll_costs_three_queries_while_nothing_happens(provider, organizer, coach):
    table, client = on_model(organizer, coach), as_(None)
    stamp = client.get(url(table)).context["stamp"]

    assert queries(client, url(table, f"?seen={stamp}"), headers={"HX-Request": "true"}) == 3


@pytest.mark.slow
def test_with_every_agent_talking_to_the_limit_no_page_is_over_100_kb(provider, organizer, coach):
    """The rest of a first visit's 150 kB, the scripts and styles, is weighed in the browser."""
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=5)) for _ in range(2_000)]

    def flooding(call):
        say = [{"to": "all", "text": " ".join(rng.choices(words, k=83))} for _ in range(4)]
        return willing(call) | ({"say": say} if "say" in call.parts else {})

    table = on_model(organizer, coach, seats=10, options={}, house="model")
    provider.respond = flooding
    play_out(table)

    for path in ("", "seat/", "nights/1/", "replay/4/", "replay/4/?as=1"):
        page = as_(coach).get(url(table, path), headers={"Accept-Encoding": "gzip"})
        assert len(page.content) < 100_000
