"""Forms in a real browser, on a slow line."""

import pytest
from playwright.sync_api import expect

from tests.tournament.end_to_end.browsing import LATENCY_MS, PHONE, slow_down
from tests.tournament.end_to_end.site import Person
from tests.tournament.end_to_end.test_browser import site

__all__ = ["site"]

pytestmark = pytest.mark.slow


def double_click(page, name):
    """How many requests it made. The second click comes before the first's answer."""
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    button = page.get_by_role("button", name=name, exact=True)
    with page.expect_event("load"):
        button.click(click_count=2, delay=LATENCY_MS / 4, no_wait_after=True)
    return len(posts)


def test_twice_is_once_a_refusal_is_in_view_and_a_draft_is_kept(site, visit):
    host = Person(site, site.links["Organizer"]).follow("Launch").press("Launch", name="The Cup")
    entrance, corner = f"{host.path}enter/", f"{site.address}{host.path}seat/"
    for link, name in (("Organizer", "Otto"), ("Coach", "Zoë")):
        Person(site, site.links[link]).open(entrance).press("Pay", name=name)

    plain = visit(PHONE, java_script_enabled=False)
    plain.page.goto(site.links["Coach"])
    plain.page.goto(corner)
    slow_down(plain.page)
    plain.fill(text="Be brave.")
    assert double_click(plain.page, "Send") == 2
    expect(plain.page.locator(".bubble.coach")).to_have_count(1)
    plain.fill(text="Too long. " * 900)
    plain.press("Send")
    expect(plain.page.locator("#refused")).to_be_in_viewport(ratio=1)
    expect(plain.page.locator("#refused")).to_be_focused()

    coach = visit(PHONE)
    page = coach.page
    page.goto(site.links["Coach"])
    with page.expect_popup() as opened:
        page.evaluate("open('/home/tokens/')")
    other_tab = opened.value
    slow_down(other_tab)
    other_tab.locator("#id_name").fill("My laptop")
    double_click(other_tab, "Make a token")
    expect(other_tab.locator("#secret")).to_contain_text("np_")
    other_tab.reload()
    expect(other_tab.locator("#tokens li")).to_have_count(1)

    page.bring_to_front()
    page.goto(f"{corner}orders/clear/#red-lines")
    expect(page.locator("#notices .error")).to_be_in_viewport(ratio=1)
    expect(page.locator("#notices .error")).to_be_focused()
    coach.fill(text="Trust nobody.")
    other_tab.get_by_role("button", name="Sign out").click()
    expect(other_tab.get_by_role("link", name="Sign in")).to_be_visible()
    coach.press("Send")
    expect(page.locator("#notices")).to_contain_text("signed out")
    coach.check("signed-out")
    kept = page.url

    page.goto(site.links["Organizer"])
    page.goto(corner)
    expect(page.locator("#id_text")).to_have_value("")
    page.goto(site.links["Coach"])
    page.goto(corner)
    expect(page.locator("#id_text")).to_have_value("Trust nobody.")
    page.goto(kept)
    coach.check("unsent")
    coach.press("Send the message")
    expect(page.locator(".bubble.coach")).to_have_count(2)
    expect(page.locator("#id_text")).to_have_value("")
    coach.fill(text="Too long. " * 900)
    coach.press("Send")
    coach.check("refused")

    coach.unfold("red-lines")
    (line,) = page.locator("#id_kind").select_option(index=1)
    page.context.clear_cookies()
    expect(page.get_by_text("You have been signed out")).to_be_in_viewport(timeout=30_000)
    coach.check("signed-out-bar")
    coach.follow("Sign in")
    expect(page.locator("[name=next]")).to_have_value(f"{host.path}seat/")
    page.goto(site.links["Coach"])
    page.goto(corner)
    expect(page.locator("#id_kind")).to_have_value(line)
    expect(page.locator("#id_text")).to_have_value("Too long. " * 900)
    expect(page.locator("#signed-out")).to_be_hidden()
