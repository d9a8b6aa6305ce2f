"""Ids in routes, whole links, and which page a button's address belongs to."""

import re
from typing import Final

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.urls.converters import IntConverter

# The first that matches the start of an address wins.
PAGES: Final = (
    (r"(/tournaments/\d+/)console/(payments|payouts|top-ups|books)/", r"\1console/books/"),
    (r"(/tournaments/\d+/)(console|start|cancel)/", r"\1console/"),
    (r"(/tournaments/\d+/(seat|enter|spending)/)", r"\1"),
    (r"(/clubs/\d+/(manage/|join/)?|/clubs/|/seasons/\d+/)", r"\1"),
    (r"(/tournaments/(\d+|new)/|/home/(agents|practice|tokens)/|/home/)", r"\1"),
)


def absolute(path: str) -> str:
    """At the site's own address. A request's host may be one that only a proxy knows."""
    return settings.SITE_URL + path


def page_of(address: str) -> str:
    for pattern, page in PAGES:
        if found := re.match(pattern, address):
            # The query of a page's own form may hold an invitation, or a preset.
            is_the_page = address.partition("?")[0] == found.expand(page)
            return address if is_the_page else found.expand(page)
    return reverse("front")


def route_of(request: HttpRequest) -> str:
    """Its name in the URL map."""
    return (request.resolver_match and request.resolver_match.url_name) or ""


class IdConverter(IntConverter):
    """`<id:name>` in a route. SQLite raises an error when it is asked for a longer number."""

    regex = "[0-9]{1,18}"
