"""What only a real browser can show."""

import re
import threading

import pytest
from playwright.sync_api import expect

from tests.model_server import CHAT_ANSWER, failure, willing
from tests.tournament.end_to_end.browsing import DESKTOP, PHONE, slow_down
from tests.tournament.end_to_end.site import Person, Site

pytestmark = pytest.mark.slow

PASSWORD = "a long password"


@pytest.fixture
def site(tmp_path, model_server):
    with Site(tmp_path, **model_server.environment(outage_patience=1)) as site:
        yield site


def phase(visitor):
    return expect(visitor.page.locator("#phase"))


def sign_up_and_enter(coach, address):
    coach.page.goto(address)
    coach.check("table-open")
    coach.follow("Take a seat")
    coach.check("sign-in")
    coach.page.locator("main").get_by_role("link", name="sign up").press("Enter")
    coach.fill(username="marlowe", email="m@example.com", password1=PASSWORD, password2=PASSWORD)
    coach.check("sign-up")
    coach.press("Sign up")
    coach.fill(name="Referee")
    coach.press("Pay $15")
    expect(coach.page.locator(".errorlist")).to_be_visible()
    coach.check("enter-refused")
    coach.fill(name="Zoë")
    coach.page.get_by_label("Show its thoughts").press("Space")
    coach.press("Pay $15")
    phase(coach).to_have_text("Taking entries")
    coach.check("corner-waiting")


def coach_the_first_day(coach):
    coach.fill(text="Betray everyone.")
    coach.page.keyboard.press("Control+Enter")
    expect(coach.page.locator("#chat")).to_contain_text(CHAT_ANSWER)
    expect(coach.page.locator("#orders")).to_contain_text("Betray everyone.")
    expect(coach.page.locator(".status time")).to_contain_text("JST")
    coach.unfold("red-lines")
    coach.page.locator("#id_kind").select_option("betray")
    coach.press("Draw it")
    expect(coach.page.locator("#red-lines li")).to_contain_text("Always betray")
    coach.page.get_by_text("Add conditions").press("Enter")
    coach.page.locator("#id_who").select_option("betrays_over:75")
    coach.page.locator("#id_moment").select_option("near_cut:4")
    coach.check("corner-conditions")
    coach.press("Draw it")
    expect(coach.page.locator("#red-lines li").first).to_contain_text("over 75% of their pacts")
    coach.unfold("plan")
    coach.follow("Write a plan")
    coach.fill(text="Lie low.")
    coach.check("edit-plan")
    coach.press("Save")
    expect(coach.page.locator("#plan li")).to_have_text(["Lie low."])
    coach.check("corner-day")
    coach.unfold("orders")
    coach.page.locator("#orders").get_by_role("link", name="Edit").first.press("Enter")
    expect(coach.page.locator("h1")).to_contain_text("Edit an order")
    coach.check("edit-order")
    coach.press("Save")
    coach.unfold("rehearsals")
    coach.press("Rehearse night 1")
    expect(coach.page.locator("#progress")).to_contain_text("is over")
    coach.check("rehearsal")
    coach.follow("Back to")


def test_each_role_goes_through_a_whole_tournament(site, visit, model_server):
    organizer, coach, spectator = visit(DESKTOP), visit(PHONE), visit(PHONE)
    organizer.page.goto(site.links["Organizer"])
    organizer.follow("Launch")
    organizer.fill(name="The Midwinter Cup")
    organizer.check("launch")
    organizer.press("Launch")
    phase(organizer).to_have_text("Taking entries")
    address = organizer.page.url

    sign_up_and_enter(coach, address)
    spectator.page.goto(site.address)
    spectator.check("front")
    spectator.follow("The Midwinter Cup")
    organizer.follow("Console")
    organizer.check("console-open")
    organizer.press("Start now")
    phase(coach).to_have_text("Day 1")
    coach_the_first_day(coach)

    dawn = threading.Event()
    model_server.respond = lambda call: (
        ("promise" not in call.parts or dawn.wait()) and willing(call)
    )
    coach.press("ready for night 1")
    expect(spectator.page.locator(".status")).to_contain_text("Huddle")
    expect(spectator.page.locator("#thinking")).to_have_text("Still thinking: Zoë")
    spectator.check("table-night")
    expect(coach.page.locator(".status")).to_contain_text("Huddle")
    coach.check("corner-night")
    spectator.follow("Zoë")
    expect(spectator.page.locator(".triangle")).to_have_count(3)
    spectator.follow("Show everyone")
    organizer.follow("Console")
    organizer.press("Pause")
    phase(spectator).to_contain_text("paused")
    spectator.check("table-paused")
    organizer.check("console-paused")
    organizer.press("Resume")
    dawn.set()

    expect(spectator.page.locator("#stage .pact.shown").first).to_be_visible()
    expect(spectator.page.locator("#standings")).to_be_hidden()
    spectator.check("table-revealing")
    spectator.page.keyboard.press("Escape")
    expect(spectator.page.locator("#standings")).to_be_visible()
    spectator.check("table-day")
    phase(coach).to_have_text("Day 2")
    coach.page.keyboard.press("Escape")
    coach.page.reload()
    coach.check("corner-debrief")
    assert coach.height < 2_000
    coach.follow("The debrief")
    expect(coach.page.locator("#debrief-1")).to_be_in_viewport()
    coach.check("corner-debrief-open")

    for night in (2, 3, 4):
        phase(coach).to_have_text(re.compile(f"Day {night}|Finished"))
        coach.page.keyboard.press("Escape")
        if coach.page.locator("#ready").count():
            coach.press(f"ready for night {night}")
    phase(coach).to_have_text("Finished")
    coach.page.keyboard.press("Escape")
    expect(coach.page.locator("#rating-change")).to_contain_text("from 1,000 to")
    coach.check("corner-over")
    coach.follow("Leaderboard")
    expect(coach.page.locator("#you")).to_contain_text("provisional")
    coach.check("leaderboard")
    coach.follow("marlowe")
    expect(coach.page.locator("#history")).to_contain_text("The Midwinter Cup")
    coach.check("profile")
    coach.follow("Your seats")
    coach.check("home")

    phase(spectator).to_have_text("Finished")
    # As on a first visit: the last dawn may have played out while the coach was being checked.
    spectator.page.evaluate("sessionStorage.clear()")
    spectator.page.reload()
    spectator.press("Skip to the result")
    expect(spectator.page.locator(".winner")).to_contain_text("wins $150")
    spectator.check("table-finished")
    spectator.follow("What was said in night 1")
    spectator.check("night-talk")
    spectator.page.go_back()
    spectator.follow("Watch the replay")
    spectator.follow("Next")
    phase(spectator).to_have_text("Night 1, Talk 2 of 4")
    spectator.check("replay")
    spectator.page.locator(".chips").get_by_role("link", name="Zoë").press("Enter")
    spectator.follow("Night 1, Commit")
    phase(spectator).to_have_text("Night 1, Commit")
    spectator.page.get_by_text("Said, thought, did").press("Enter")
    expect(spectator.page.locator(".turn")).to_have_count(1)
    expect(spectator.page.locator(".turn .thought")).to_be_visible()
    spectator.check("replay-one-agent")
    organizer.page.reload()
    organizer.check("console-finished")
    organizer.follow("Spending, and the cap")
    organizer.check("spending")


def make_an_agent(coach):
    page = coach.page
    coach.follow("Your agents")
    coach.fill(name="Marlowe")
    coach.check("agents")
    coach.press("Make it")
    coach.follow("Edit its name")
    page.get_by_label("teal").check()
    page.get_by_label("wheel").check()
    coach.fill(persona="A dry accountant.")
    coach.check("agent-edit")
    coach.press("Save")
    coach.follow("Edit for Pact")
    page.locator("#id_kind").select_option("betray")
    page.get_by_text("Add conditions").press("Enter")
    page.locator("#id_moment").select_option("final")
    coach.press("Add this line")
    coach.fill(orders="Praise the leader in public.")
    coach.check("agent-playbook")
    coach.press("Save as a new version")
    coach.check("agent")
    coach.follow("Compare with the latest")
    coach.check("agent-compare")


def test_an_agent_is_made_sparred_entered_coached_and_asked_why(site, visit, model_server):
    coach = visit(PHONE, reduced_motion="reduce")
    page, order = coach.page, "Never break a promise."
    offer = {"red_lines": [{"quote": order, "kind": "keep_promises"}]}
    model_server.respond = lambda call: willing(call) | offer if call.is_folding else willing(call)
    page.goto(site.links["Coach"])
    make_an_agent(coach)

    coach.follow("Spar both")
    coach.check("spar")
    coach.press("Spar")
    expect(page.locator("#progress")).to_contain_text("of 1,000 matches played")
    coach.check("sparring-progress")
    expect(page.locator("#verdict")).to_be_visible(timeout=90_000)
    coach.check("sparring")
    coach.follow("Match")
    coach.check("sparring-match")

    page.goto(site.links["Coach"])
    coach.check("enter-saved")
    coach.press("Pay $15 for Marlowe")
    coach.fill(text=order)
    coach.press("Send")
    expect(page.locator(".offer")).to_contain_text("Keep every promise")
    coach.check("corner-offer")
    coach.press("Draw this red line")
    expect(page.locator("#red-lines li")).to_have_count(2)
    coach.press("ready for night 1")
    phase(coach).to_have_text("Day 2")
    coach.follow("Scout your rivals")
    coach.check("scouting")
    coach.follow("Back to the corner")
    for night in (2, 3, 4):
        phase(coach).to_have_text(re.compile(f"Day {night}|Finished"))
        if page.locator("#ready").count():
            coach.press(f"ready for night {night}")
    phase(coach).to_have_text("Finished")

    coach.follow("Ask Marlowe why")
    page.get_by_label("Your message").fill("Why did we lose?")
    coach.press("Send")
    expect(page.locator("#chat")).to_contain_text(CHAT_ANSWER)
    coach.check("post-mortem")
    coach.follow("Keep a lesson")
    coach.check("lesson")
    coach.press("Keep it")
    page.goto(site.links["Coach"])
    coach.follow("Save it for next time")
    coach.check("save-seat")
    coach.press("Save")
    expect(page.locator("#versions")).to_contain_text("Saved from")
    coach.follow("public page")
    coach.check("agent-public")


def test_the_other_states_say_what_is_going_on(site, visit, model_server):
    organizer, coach = visit(PHONE), visit(DESKTOP)
    coach.page.goto(f"{site.address}/rules/")
    coach.check("rules")
    coach.page.goto(site.links["Coach"])
    coach.fill(name="W" * 24)
    coach.press("Pay $15")
    organizer.page.goto(site.links["Organizer"])
    organizer.follow("Console")
    organizer.fill(length="5 m")
    other_tab = Person(site, site.links["Organizer"]).follow("Console").press("Pause")
    phase(organizer).to_have_text("Day 1, paused")
    organizer.page.keyboard.type("in")
    expect(organizer.page.locator("#id_length")).to_have_value("5 min")
    organizer.press("Extend day 1")
    expect(organizer.page.locator("#log")).to_contain_text("Extended day 1 by 5 minutes")
    assert "the table has changed" in other_tab.press("Resume").sees("#notices")
    other_tab.press("Resume")
    phase(coach).to_have_text("Day 1")
    model_server.respond = lambda call: failure(401)
    coach.press("ready for night 1")
    expect(coach.page.locator("#pause")).to_contain_text("refuses our key")
    coach.check("corner-outage")

    expect(organizer.page.locator("#pause")).to_contain_text("To mend it")
    organizer.check("console-outage")
    organizer.follow("Cancel the tournament")
    organizer.check("cancel")
    organizer.press("Cancel the tournament")
    phase(coach).to_have_text("Cancelled")
    coach.check("corner-cancelled")

    model_server.respond = lambda call: {} if call.player == "Mute" else willing(call)
    host = Person(site, site.links["Organizer"]).follow("Launch")
    host.press("Launch", name="Twenty", seats="20", house_seats="19").press("Launch")
    coach.page.goto(f"{site.address}{host.path}enter/")
    coach.fill(name="Mute")
    coach.press("Pay $15 and take the seat")
    for night in (1, 2):
        coach.press(f"ready for night {night}")
        expect(coach.page.locator(f"#debrief-{night}")).to_be_attached()
        coach.page.keyboard.press("Escape")
    phase(coach).to_have_text("Finished")
    coach.page.keyboard.press("Escape")
    expect(coach.page.locator("#eliminated")).to_contain_text("Mute is out")
    coach.check("corner-eliminated")


def test_a_cash_seat_from_holding_to_refund_and_a_token_for_the_api(site, visit):
    organizer, coach = visit(PHONE), visit(DESKTOP)
    host = Person(site, site.links["Organizer"]).follow("Launch")
    terms = {"payment_method": "cash", "how_to_pay": "At the door.", "service_fee_cents": "2"}
    host.press("Launch", name="Cash Cup", model="", open_to_all="on", **terms)
    address = site.address + re.match(r"/tournaments/\d+/", host.path)[0]

    coach.page.goto(site.links["Coach"])
    coach.page.goto(f"{address}enter/")
    coach.fill(name="Zoë")
    coach.page.get_by_label("Saint").check()
    coach.check("enter-cash")
    coach.press("Hold the seat")
    expect(coach.page.locator("main")).to_contain_text("At the door.")
    coach.check("held")

    organizer.page.goto(site.links["Organizer"])
    organizer.page.goto(f"{address}console/books/")
    organizer.page.locator("#payments").get_by_label("Reference").fill("Receipt 7")
    organizer.press("Record as paid")
    coach.follow("Withdraw")
    expect(coach.page.locator("h1")).to_contain_text("Withdraw Zoë?")
    coach.press("Withdraw")
    expect(coach.page.locator("main")).to_contain_text("You withdrew")
    coach.check("withdrawn")
    organizer.page.reload()
    expect(organizer.page.locator("#payouts")).to_contain_text("$17")
    organizer.check("books")
    coach.page.goto(f"{site.address}/home/statement/")
    coach.check("statement")
    coach.page.goto(f"{address}chain/")
    coach.check("chain")

    coach.page.goto(f"{site.address}/home/tokens/")
    coach.fill(name="My script")
    coach.press("Make a token")
    expect(coach.page.locator("#secret")).to_contain_text("np_")
    coach.check("tokens")
    coach.page.goto(f"{site.address}/api/v1/docs/")
    expect(coach.page.get_by_text("Send your agent a message")).to_be_visible()


def test_an_update_keeps_the_readers_place_and_half_typed_text(site, visit):
    coach = visit(PHONE, reduced_motion="reduce")
    page = coach.page
    page.goto(site.links["Coach"])
    coach.fill(name="Zoë")
    coach.press("Pay $15")
    coach.press("ready for night 1")
    phase(coach).to_have_text("Day 2")
    assert page.evaluate("document.getAnimations().length") == 0
    expect(page.locator("#revealing")).to_be_hidden()

    page.locator("#rules summary").press("Enter")
    coach.unfold("red-lines")
    coach.fill(text="Half a tho")
    scrolled = page.evaluate("scrollY")
    Person(site, site.links["Coach"]).press("Draw it")
    expect(page.locator("#red-lines li")).to_contain_text("Always honor")

    expect(page.locator("#id_text")).to_be_focused()
    assert page.evaluate("scrollY") == scrolled > 0
    assert page.locator("#rules").get_attribute("open") is not None
    coach.press("Remove")
    expect(page.locator("#id_text")).to_have_value("Half a tho")


def test_by_night_a_corner_gains_each_windows_talk_and_follows_who_is_thinking(
    site, visit, model_server
):
    moves = threading.Semaphore(1)
    model_server.respond = lambda call: (
        (not call.is_move or call.player != "Zoë" or moves.acquire(timeout=60)) and willing(call)
    )
    coach = visit(DESKTOP, reduced_motion="reduce")
    page = coach.page
    page.goto(site.links["Coach"])
    coach.fill(name="Zoë")
    coach.press("Pay $15")
    coach.press("ready for night 1")
    expect(page.locator("#talk-0")).to_be_attached()
    page.locator("#rules summary").press("Enter")
    page.evaluate("document.getElementById('talk-0').isTheFirstCopy = true")
    scrolled = page.evaluate("scrollY")

    moves.release()
    expect(page.locator("#talk-1")).to_be_attached()
    assert page.evaluate("document.getElementById('talk-0').isTheFirstCopy")
    assert page.evaluate("scrollY") == scrolled > 0
    expect(page.locator("#rules summary")).to_be_focused()
    expect(page.locator("#thinking")).to_have_text("Still thinking: Zoë")
    expect(page.locator(".halo.thinking")).to_have_count(1)
    coach.check("corner-following")

    # A paused table stores the move, but doesn't close the window.
    organizer = Person(site, site.links["Organizer"])
    organizer.follow("Console")
    organizer.press("Pause")
    phase(coach).to_contain_text("paused")
    moves.release()
    expect(page.locator("#thinking, .halo.thinking")).to_have_count(0)


def test_on_a_slow_line_and_in_two_tabs_the_night_gets_what_the_page_lists(
    site, visit, model_server
):
    coach, order, read = visit(PHONE, reduced_motion="reduce"), "Betray Flo.", threading.Event()
    page, other = coach.page, Person(site, site.links["Coach"])
    other.press("Pay", name="Zoë").press("Send", text=order).wait_for("Pin", "#orders")
    model_server.respond = lambda call: (not call.is_folding or read.wait(60)) and willing(call)
    other.press("Send", text=f"Be calm. {order}")
    page.goto(site.links["Coach"])
    slow_down(page)
    coach.unfold("orders")
    coach.check("corner-unread")

    page.locator("#orders").get_by_role("link", name="Edit").click()
    coach.fill(text="Honor Flo.")
    other.press("Pin")
    coach.press("Save")
    expect(page.locator("#refused")).to_contain_text("has changed since you saw it")
    coach.check("edit-overtaken")
    coach.press("Save")
    expect(page.locator("#orders .words")).to_have_text(["Be calm.", "Honor Flo."])
    read.set()

    coach.fill(text="Half a tho")
    coach.unfold("rehearsals")
    coach.press("Rehearse night 1")
    expect(page.locator("#progress")).to_contain_text("is over")
    coach.check("rehearsal-trial")
    coach.follow("Back to")
    coach.press("ready for night 1")
    expect(page.locator("#notices")).to_contain_text("your message is not sent")
    expect(page.locator("#id_text")).to_have_value("Half a tho")
    coach.fill(text="")
    coach.press("ready for night 1")
    expect(page.locator("#debrief-1 .findings ol bdi")).to_have_text(["Be calm.", "Honor Flo."])
    coach.check("corner-went-in-with")
    assert not any(order in call.text for call in model_server.calls if call.is_move)


def test_without_javascript_the_pages_read_and_the_forms_work(site, visit):
    coach = visit(PHONE, java_script_enabled=False)
    page = coach.page
    page.goto(site.address)
    expect(page.locator(".payoff:visible")).to_have_text("You +2 Bo +2 Cy +2")
    page.locator("#betrays-1").check()
    page.locator("#betrays-3").check()
    expect(page.locator(".payoff:visible")).to_have_text("You −3 Bo +5 Cy −3")

    page.goto(site.links["Coach"])
    coach.fill(name="Zoë")
    coach.press("Pay $15")
    coach.fill(text="Be brave.")
    coach.press("ready for night 1")
    expect(page.locator("#notices")).to_contain_text("your message is not sent")
    coach.press("Send")
    expect(page.locator("#orders")).to_contain_text("Be brave.")
    coach.press("ready for night 1")
    Person(site, site.links["Spectator"]).wait_for("Day 2", "#phase")
    page.reload()

    expect(page.locator("#standings .row")).to_have_count(10)
    expect(page.locator("#debrief-1")).to_contain_text("Be brave.")


def test_a_first_visit_is_under_150_kb_and_all_from_the_site(site, visit):
    host = Person(site, site.links["Organizer"]).follow("Launch")
    host.press("Launch", name="Bots", model="", house_seats="10").wait_for("Finished", "#phase")
    page = visit(DESKTOP).page

    page.goto(f"{site.address}{host.path}")

    loads = page.evaluate(
        "performance.getEntries().filter(e => e.transferSize).map(e => [e.name, e.transferSize])"
    )
    assert all(address.startswith(site.address) for address, _ in loads)
    assert len(loads) > 5
    card = sum(size for address, size in loads if address.endswith("picture.png"))
    assert sum(size for _, size in loads) - card < 50_000
    assert card < 40_000
