"""Pressing a page's buttons as a browser would, with the CSRF check on."""

import re
from copy import deepcopy
from typing import NamedTuple

from django.test import Client

from tests.tournament.web.pages import soup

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
    parsed = soup(page)
    button = parsed.find("button", string=re.compile(label))
    form = button.find_parent("form") or parsed.find(id=button["form"])
    fields = form.select("input[name]:not([type=radio], [type=checkbox]), input[checked]")
    fields += parsed.select(f"input[form='{form.get('id')}']")
    data = {field["name"]: field.get("value", "") for field in fields}
    for select in form.select("select"):
        data[select["name"]] = (select.select_one("[selected]") or select.option)["value"]
    if button.has_attr("name"):
        data[button["name"]] = button["value"]
    address = button.get("formaction") or form.get("action") or address_of(page)
    return Press(address, data | typed)


def address_of(page):
    return page.wsgi_request.get_full_path()


def sign_in(client, page, name):
    return press_of(page, "Sign [Ii]n", login=name, password=PASSWORD).by(client)
