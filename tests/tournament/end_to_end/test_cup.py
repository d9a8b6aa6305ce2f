"""A club's cup of forty, from its entries to its payout, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.command_line import nightpact
from tests.tournament.clubs.making import agent_name
from tests.tournament.end_to_end.browsing import DESKTOP, PHONE
from tests.tournament.end_to_end.site import Person, Site
from tests.tournament.end_to_end.test_browser import PASSWORD, phase

pytestmark = pytest.mark.slow

# The others are made in one go, as hashing their passwords would take longer than the cup.
TOKENS = """
from tournament.accounts import tokens
from tournament.accounts.models import User
from tournament.money import ledger
for number in range(39):
    ledger.open_wallet(user := User.objects.create_user(f"coach{number}"))
    print("token:", tokens.issue(user, name="script"))
"""


class Crowd:
    """The other coaches, through the API."""

    def __init__(self, site, folder):
        made = nightpact(folder, "shell", "-c", TOKENS).stdout
        self.tokens, self.http = re.findall(r"token: (.*)", made), Person(site).http

    def call(self, number, method, path, **body):
        headers = {"Authorization": f"Bearer {self.tokens[number]}"}
        return self.http.request(method, f"/api/v1{path}", json=body, headers=headers)

    def enter(self, cup_id):
        for number in range(39):
            agent = {"name": agent_name(number), "temperament": ("Saint", "Mirror")[number % 2]}
            self.call(number, "POST", f"/tournaments/{cup_id}/seat/", **agent).raise_for_status()

    def get_ready(self, heats):
        for heat in heats:
            for coach in (one["coach"] for one in heat["runners"] if one["coach"] != "marlowe"):
                path = f"/tournaments/{heat['tournament']}/seat/ready/"
                self.call(int(coach.removeprefix("coach")), "PUT", path, night=1).raise_for_status()


def launch_the_cup(site, organizer):
    organizer.page.goto(f"{site.address}/home/")
    organizer.follow("your clubs")
    organizer.fill(name="The Owls")
    organizer.check("clubs")
    organizer.press("Found")
    organizer.check("club-manage")
    club = organizer.page.url.removesuffix("manage/")
    organizer.page.goto(club)
    organizer.follow("Launch a table or cup")
    expect(organizer.page.locator("#id_club")).to_have_value(re.compile("1"))
    organizer.page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    terms = {"entries": "40", "prizes": "50, 30, 20", "description": "Our winter open."}
    organizer.fill(name="The Open", **terms)
    organizer.fill(rule_multipliers="1", rule_talk_windows="1")
    organizer.check("launch-cup")
    organizer.press("Launch")
    phase(organizer).to_have_text("Taking entries")
    return club


def test_a_cup_of_forty_goes_from_entries_to_payout(tmp_path, visit):
    with Site(tmp_path / "home", NIGHTPACT_REQUESTS_A_MINUTE="0") as site:
        organizer, coach = visit(DESKTOP), visit(PHONE)
        organizer.page.goto(site.links["Organizer"])
        club, crowd = launch_the_cup(site, organizer), Crowd(site, tmp_path)
        address = organizer.page.url
        cup_id = int(address.split("/")[-2])

        def heats(stage):
            every = crowd.http.get(f"/api/v1/cups/{cup_id}/").json()["heats"]
            return [heat for heat in every if heat["stage"] == stage]

        coach.page.goto(f"{site.address}/accounts/signup/")
        coach.fill(
            username="marlowe", email="m@example.com", password1=PASSWORD, password2=PASSWORD
        )
        coach.press("Sign up")
        coach.page.goto(address)
        coach.check("cup-open")
        coach.follow("Take a seat")
        coach.fill(name="Zoë")
        coach.press("Pay $15")
        expect(coach.page.locator("#entry")).to_contain_text("You are in")
        crowd.enter(cup_id)

        expect(organizer.page.locator("#bracket .runners li")).to_have_count(40)
        organizer.check("cup-heats")
        expect(coach.page.locator("#heats li")).to_have_count(1)
        coach.check("cup-entry")
        coach.follow("The Open, heat")
        coach.press("ready for night 1")
        crowd.get_ready(heats(1))
        expect(organizer.page.locator("#heat-5 .runners li")).to_have_count(8)
        (final,) = heats(2)
        if any(runner["coach"] == "marlowe" for runner in final["runners"]):
            coach.page.goto(f"{site.address}/tournaments/{final['tournament']}/seat/")
            coach.press("ready for night 1")
        crowd.get_ready([final])

        phase(organizer).to_have_text("Finished")
        organizer.check("cup-finished")
        winners = crowd.http.get(f"/api/v1/cups/{cup_id}/").json()["prizewinners"]
        assert sum(one["prize_cents"] for one in winners) == 600_00
        expect(organizer.page.locator("#prizewinners li")).to_have_count(len(winners))
        paid = next(one for one in winners if one["coach"] != "marlowe")
        account = crowd.call(int(paid["coach"].removeprefix("coach")), "GET", "/me/").json()
        assert account["play_cents"] == 85_00 + paid["prize_cents"]
        assert nightpact(tmp_path, "audit").returncode == 0
        organizer.follow("Console")
        organizer.check("cup-console")
        coach.page.goto(club)
        coach.check("club")
        for visitor in (organizer, coach):
            visitor.page.close()
