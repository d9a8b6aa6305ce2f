"""What only a real browser can show."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.model_server import CHAT_ANSWER
from tests.tournament.end_to_end.site import Site

CHROMIUM = shutil.which("chromium")


@pytest.fixture
def page():
    if CHROMIUM is None:
        pytest.skip("There is no chromium on PATH.")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 390, "height": 800}, timezone_id="Asia/Tokyo")
        complaints = []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        yield page
        browser.close()
    assert complaints == []


def test_the_coachs_page_follows_the_night_and_keeps_a_half_typed_message(
    tmp_path, model_server, page
):
    with Site(tmp_path, **model_server.environment()) as site:
        page.goto(site.links["Coach"])
        page.get_by_label("Your agent's name").fill("Zoë")
        page.get_by_role("button", name="Pay $15").click()
        page.get_by_label("Your message").fill("Hello.")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#chat")).to_contain_text(CHAT_ANSWER)
        expect(page.locator(".status time")).to_contain_text("GMT+9")

        page.get_by_role("button", name="ready for night 1").click()
        page.get_by_label("Your message").fill("Half a tho")
        expect(page.locator("#phase")).to_have_text("Day 2")

        expect(page.get_by_label("Your message")).to_have_value("Half a tho")
        page.get_by_role("button", name="Draw it").click()
        expect(page.locator("#red-lines li")).to_contain_text("Always honor")
        expect(page.get_by_label("Your message")).to_have_value("Half a tho")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.goto("about:blank")
