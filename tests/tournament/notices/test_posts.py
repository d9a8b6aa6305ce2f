"""A club's posts, as the far end of the socket gets them."""

import hashlib
import hmac
from base64 import b64decode, b64encode
from datetime import timedelta

import pytest

from tests.hook_server import HookServer
from tests.tournament.clubs.making import club_of, cup_of, play_heats
from tests.tournament.playing import enter, launch, play_out, started, wait, work
from tests.tournament.web.pages import as_, words
from tournament.clubs import management
from tournament.notices import hooks, posts
from tournament.notices.models import Post
from tournament.organizing import moderation

HOUR = timedelta(hours=1)
LOUD = "@everyone <!channel> [a](http://b) <@1>"


@pytest.fixture
def far_end(transactional_db, settings):
    with HookServer() as server:
        settings.POST_HOSTS = [server.host]
        yield server


def club_posting(organizer, far_end, kind="signed"):
    club = club_of(organizer)
    management.add_hook(organizer, club.pk, kind=kind, url=f"http://{far_end.host}/secret-path")
    return club


def test_a_table_posts_its_opening_its_draw_each_dawn_and_its_winner(far_end, organizer, coach):
    table = launch(organizer, club=club_posting(organizer, far_end).pk, seats=5, house_seats=4)
    work()
    enter(coach, table)
    table = play_out(table)

    told = [one.json for one in far_end.received]
    assert [one["type"] for one in told] == ["opened", "drawn", *["dawn"] * table.night, "won"]
    assert told[0]["text"] == "Entries are open for The Cup: Pact, at $15 in play money."
    assert table.seats.get(place=1).name in told[-1]["text"]
    assert all(one["url"].endswith(table.get_absolute_url()) for one in told)
    assert table.match.seed not in str(told)


def test_a_cup_posts_for_itself_and_its_final_alone(far_end, organizer):
    play_heats(cup_of(organizer, 13, club=club_posting(organizer, far_end).pk))
    work(Post)
    assert [one.json["type"] for one in far_end.received] == ["drawn", "dawn", "won"]


def test_a_hidden_name_is_not_posted(far_end, organizer, coach):
    table = started(organizer, coach, club=club_posting(organizer, far_end).pk)
    moderation.hide_name(organizer, table.pk, table.seats.get(coach=coach).pk, hidden=True)
    play_out(table)
    assert len(far_end.received) == 4
    assert not any("Zoë" in one.json["text"] for one in far_end.received)


def test_a_signed_post_can_be_checked_by_the_standard(far_end, organizer):
    club = club_posting(organizer, far_end)
    launch(organizer, club=club.pk)
    work()

    ((_, headers, body),) = far_end.received
    key = b64decode(club.hooks.get().secret.removeprefix("whsec_"))
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.{body.decode()}".encode()
    expected = b64encode(hmac.new(key, signed, hashlib.sha256).digest()).decode()
    assert headers["webhook-signature"] == f"v1,{expected}"


def test_a_name_stays_text_on_discord(far_end, organizer):
    launch(organizer, name=LOUD, club=club_posting(organizer, far_end, "discord").pk)
    work()
    sent = far_end.received[0].json
    assert sent["allowed_mentions"] == {"parse": []}
    assert r"\@everyone \<!channel\> \[a\]\(http\://b\) \<\@1\>" in sent["content"]


def test_a_name_stays_text_on_slack(far_end, organizer):
    launch(organizer, name=LOUD, club=club_posting(organizer, far_end, "slack").pk)
    work()
    sent = far_end.received[0].json
    assert ("<" in sent["text"], sent["mrkdwn"], "link_names" in sent) == (False, False, False)


def test_a_post_is_tried_again_when_asked_and_holds_up_no_table(far_end, clock, organizer, coach):
    far_end.respond = lambda request: (429, {"Retry-After": "90"}, {})
    table = play_out(started(organizer, coach, club=club_posting(organizer, far_end).pk))
    first = [one.headers["webhook-id"] for one in far_end.received]
    assert table.phase == "finished"

    far_end.respond = lambda request: (200, {}, {})
    wait(clock, timedelta(seconds=89))
    assert len(far_end.received) == len(first)
    wait(clock, timedelta(seconds=1))
    wait(clock, HOUR)

    assert [one.headers["webhook-id"] for one in far_end.received] == first * 2


def test_a_post_is_given_up_in_the_end_and_its_address_is_never_told(
    far_end, clock, organizer, caplog
):
    far_end.respond = lambda request: (500, {}, {})
    club = club_posting(organizer, far_end)
    launch(organizer, club=club.pk)
    for _ in range(posts.MOST_TRIES + 1):
        wait(clock, HOUR)

    page = as_(organizer).get(f"{club.get_absolute_url()}manage/")
    assert len(far_end.received) == posts.MOST_TRIES
    assert "It answered 500." in words(page)
    assert "secret-path" not in page.text + caplog.text


@pytest.mark.parametrize("status", [302, 307, 404])
def test_a_redirect_is_not_followed_and_a_refusal_is_not_repeated(
    far_end, clock, organizer, status
):
    far_end.respond = lambda request: (status, {"Location": f"http://{far_end.host}/other"}, {})
    launch(organizer, club=club_posting(organizer, far_end).pk)
    for _ in range(2):
        wait(clock, HOUR)
    assert [one.path for one in far_end.received] == ["/secret-path"]


def test_a_host_that_the_operator_no_longer_allows_gets_nothing(far_end, settings, organizer):
    club = club_posting(organizer, far_end)
    settings.POST_HOSTS = ["hooks.invalid"]
    launch(organizer, club=club.pk)
    work()
    assert (far_end.received, club.hooks.get().trouble) == (
        [],
        "The site no longer allows its host.",
    )


@pytest.mark.parametrize(
    ("address", "is_allowed"),
    [
        ("https://discord.com/api/webhooks/1/a", True),
        ("HTTPS://Hooks.Slack.com/services/a", True),
        ("http://discord.com/api/webhooks/1/a", False),
        ("https://discord.com:8443/", False),
        ("https://discord.com.invalid/", False),
        ("https://discord.com@hooks.invalid/", False),
        ("https://hooks.invalid/discord.com", False),
        ("http://127.0.0.1/", False),
        ("discord.com/api", False),
        ("https://[", False),
    ],
)
def test_by_default_only_discord_and_slack_can_be_addressed(address, is_allowed):
    assert (hooks.why_forbidden(address) is None) == is_allowed
