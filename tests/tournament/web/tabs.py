"""Pressing a page's buttons as a browser would, with the CSRF check on."""

import re
from copy import deepcopy
from typing import NamedTuple

from django.test import Client

from tests.tournament.web.pages import action_of, sent_by, soup

PASSWORD = "a long password"


class Press(NamedTuple):
    """What a button sends, which can be sent again."""

    address: str
    data: dict

    def by(self, client, *, follow=True):
        return client.post(self.address, self.data, follow=follow)


def browser(user=None):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user)
    return client


def with_cookies_of(client):
    """The same browser, for a request whose answer it never takes in."""
    twin = browser()
    twin.cookies = deepcopy(client.cookies)
    return twin


def press_of(page, label, **typed):
    button = soup(page).find("button", string=re.compile(label))
    return Press(action_of(button, address_of(page)), sent_by(button) | typed)


def address_of(page):
    return page.wsgi_request.get_full_path()


def sign_in(client, page, name):
    return press_of(page, "Sign [Ii]n", login=name, password=PASSWORD).by(client)
