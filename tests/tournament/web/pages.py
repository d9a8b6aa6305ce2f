"""Reading pages as a person would."""

from bs4 import BeautifulSoup
from django.test import Client


def as_(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def soup(response):
    return BeautifulSoup(response.content, "html.parser")


def words(response, selector="main"):
    return " ".join(" ".join(part.get_text() for part in soup(response).select(selector)).split())


def url(table, rest=""):
    return f"/tournaments/{table.pk}/{rest}"
