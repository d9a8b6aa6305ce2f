"""Signing in with another account, whose provider is a server on loopback."""

import sys
from urllib.parse import parse_qsl, urlsplit

import pytest

from agents.environment import BadSetting
from tests.hook_server import HookServer
from tests.tournament.end_to_end.site import Person, Site
from tests.tournament.web.pages import words
from tournament.config.variables import Site as Variables

# GITHUB_URL is allauth's setting for a GitHub of one's own.
WITH_A_GITHUB_AT = """
import os
from tournament.config import cli, settings
settings.SOCIALACCOUNT_PROVIDERS["github"]["GITHUB_URL"] = os.environ["GITHUB_URL"]
cli.main()
"""
ANSWERS = {
    "/login/oauth/access_token": {"access_token": "a-token"},
    "/api/v3/user": {"id": 7, "login": "octo", "name": "Real Name"},
    "/api/v3/user/emails": [{"email": "octo@example.com", "primary": True, "verified": True}],
}


def go_on_with_github(site, github):
    person = Person(site, "/accounts/login/")
    form = person.page.find("button", string="Go on with GitHub").parent
    token = {"csrfmiddlewaretoken": form.input["value"]}
    sent_to = person.http.post(form["action"], data=token, follow_redirects=False).headers[
        "Location"
    ]
    assert urlsplit(sent_to).netloc == github.host
    asked = dict(parse_qsl(urlsplit(sent_to).query))
    return person.open(f"{asked['redirect_uri']}?code=a-code&state={asked['state']}")


@pytest.mark.slow
def test_a_newcomer_chooses_a_name_gets_a_wallet_and_comes_back(tmp_path):
    with HookServer() as github:
        github.respond = lambda request: (200, {}, ANSWERS[request.path])
        variables = {
            "GITHUB_URL": f"http://{github.host}",
            "GITHUB_CLIENT_ID": "an-id",
            "GITHUB_CLIENT_SECRET": "a-secret",
            "NIGHTPACT_SECRET_KEY": "a key",
            "NO_PROXY": "127.0.0.1",
        }
        with Site(tmp_path, [sys.executable, "-c", WITH_A_GITHUB_AT], **variables) as site:
            newcomer = go_on_with_github(site, github).press("Sign up", username="marlowe")
            again = go_on_with_github(site, github)

            for person in (newcomer, again):
                assert "marlowe" in person.open("/home/").sees("body")
                assert "$100" in person.sees()
            policy = Person(site).http.get("/accounts/login/").headers["Content-Security-Policy"]
            assert "form-action 'self' https://github.com" in policy


def test_none_is_offered_unless_it_is_set(client, db):
    assert "Go on with" not in words(client.get("/accounts/login/"))


def test_half_a_setting_is_refused(monkeypatch):
    monkeypatch.setenv("DISCORD_CLIENT_ID", "an-id")
    with pytest.raises(BadSetting, match="DISCORD_CLIENT_SECRET"):
        Variables.read()
