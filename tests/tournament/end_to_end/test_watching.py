"""A newcomer watches the demo's sample match, by keyboard alone."""

import threading

import pytest
from playwright.sync_api import expect

from tests.model_server import willing
from tests.tournament.end_to_end.browsing import DESKTOP, PHONE
from tests.tournament.end_to_end.site import Person, Site
from tests.tournament.end_to_end.test_browser import phase

pytestmark = pytest.mark.slow


def watch_the_short_cut(viewer):
    viewer.follow("Watch the short cut")
    for number in range(1, 7):
        phase(viewer).to_have_text(f"Moment {number} of 6")
        if number in (1, 2, 6):
            viewer.check(f"moment-{number}")
        viewer.page.keyboard.press("l")
    expect(viewer.page.locator("#moment h3")).to_have_text("Marlowe wins")
    viewer.follow("The Midwinter match")
    viewer.page.locator("#story img").scroll_into_view_if_needed()
    viewer.check("sample")


def play_the_replay(viewer):
    page, now = viewer.page, viewer.page.locator("#spotlight .now")
    viewer.follow("Watch the replay")
    page.get_by_label("Place in the match").press("ArrowRight")
    phase(viewer).to_have_text("Night 1, Talk 2 of 4")
    box = page.locator("#scrubber").bounding_box()
    page.mouse.move(box["x"] + 12, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], y, steps=20)
    page.mouse.up()
    phase(viewer).to_have_text("Night 4, Commit")
    page.locator("#scrubber").fill("7")
    phase(viewer).to_have_text("Night 2, Talk 1 of 4")
    expect(now).to_contain_text("Boycott")
    expect(page.locator(".speaking")).to_have_attribute("data-player", "Basil")
    page.locator("#play").focus()
    while not now.locator("xpath=self::*[contains(@class, 'private')]").count():
        page.keyboard.press("ArrowRight")
    assert page.locator("#rays").get_attribute("d")
    viewer.check("replay-talk")

    page.locator("#scrubber").fill("17")
    phase(viewer).to_have_text("Night 3, Huddle")
    viewer.check("replay-huddle")
    page.keyboard.press("l")
    phase(viewer).to_have_text("Night 3, Commit")
    expect(page.locator("#standings")).to_be_hidden()
    viewer.check("replay-reveal")


def test_the_sample_is_watched_from_the_front_page_to_its_end(tmp_path, visit):
    with Site(tmp_path) as site:
        viewer = visit(PHONE)
        page = viewer.page
        page.clock.install()
        page.goto(site.address)
        viewer.check("front-sample")
        watch_the_short_cut(viewer)
        play_the_replay(viewer)

        page.get_by_label("Speed").select_option("4")
        page.keyboard.press("k")
        while "Marlowe wins" not in page.locator("#stage").inner_text():
            page.clock.run_for(30_000)
        page.clock.run_for(30_000)
        expect(page.locator("#play")).to_have_text("Play")
        assert page.url.endswith("/replay/22/")
        viewer.follow("Follow the pact of Gus, Marlowe and Tamsin")
        viewer.check("pact-story")
        page.close()


def test_live_talk_comes_line_by_line_and_no_update_drops_a_selection(
    tmp_path,
    visit,
    model_server,
):
    huddle, speech = threading.Event(), "A speech of some length. " * 12

    def respond(call):
        if "promise" in call.parts:
            huddle.wait()
        return willing(call) | (
            {"say": [{"to": "all", "text": speech}]} if "say" in call.parts else {}
        )

    first = threading.Event()
    model_server.respond = lambda call: (not call.is_move or first.wait()) and respond(call)
    with Site(tmp_path, **model_server.environment()) as site:
        coach = Person(site, site.links["Coach"]).press("Pay", name="Zoë")
        viewer = visit(DESKTOP)
        coach.press("ready for night 1")
        viewer.page.goto(site.links["Spectator"])
        viewer.page.locator("#live h1").select_text()
        first.set()
        expect(viewer.page.locator("#selecting")).to_be_visible()
        assert viewer.page.evaluate("String(getSelection())").startswith("Demo on")

        viewer.page.evaluate("getSelection().empty()")
        expect(viewer.page.locator("#feed .said[hidden]").first).to_be_attached()
        expect(viewer.page.locator("#feed .said").nth(2)).to_be_visible()
        viewer.check("live-talk")
        viewer.page.close()
        huddle.set()
