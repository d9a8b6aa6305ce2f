"""Sending one post to Discord, Slack or a signed webhook, at a host that the operator allows."""

import hmac
import json
import re
import time
from base64 import b64decode, b64encode
from html import escape
from typing import Final, NamedTuple

import httpx2
from django.conf import settings

from arena.text import listed
from tournament.clubs.models import Hook

SECRET_PREFIX: Final = "whsec_"
LONGEST_URL: Final = 500
SECONDS: Final = 10
# Only these may be reached without TLS, and only if the operator lists them.
LOOPBACK: Final = ("127.0.0.1", "localhost")
DISCORD_SUPPRESS_EMBEDS: Final = 4


class News(NamedTuple):
    # The same at each try, so that a receiver can drop a repeat.
    id: str
    occasion: str
    tournament: int
    text: str
    url: str


class Failure(NamedTuple):
    trouble: str
    # In seconds. None if another try would do no better.
    wait: float | None


def why_forbidden(typed: str) -> str | None:
    """The address is read by the client that would call it, so the two can't disagree."""
    try:
        url = httpx2.URL(typed)
    except httpx2.InvalidURL:
        return "That is not a web address."
    if len(typed) > LONGEST_URL or url.userinfo:
        return f"Give an address of up to {LONGEST_URL} characters, with no user name in it."
    if url.scheme != "https" and not (url.scheme == "http" and url.host in LOOPBACK):
        return "The address must begin with https://."
    if url.netloc.decode() not in settings.POST_HOSTS:
        allowed = listed(settings.POST_HOSTS, "or")
        return f"This site posts only to {allowed}. Its operator can allow another host."
    return None


def send(hook: Hook, news: News) -> Failure | None:
    # The operator's list may have changed since the hook was added.
    if why_forbidden(hook.url):
        return Failure("The site no longer allows its host.", None)
    body = json.dumps(_payload(hook, news)).encode()
    headers = {"Content-Type": "application/json", **_signature(hook, news, body)}
    try:
        # Streamed, so that a reply of any size is left unread.
        with httpx2.stream(
            "POST",
            hook.url,
            content=body,
            headers=headers,
            timeout=SECONDS,
            follow_redirects=False,
            trust_env=False,
        ) as reply:
            status, wait = reply.status_code, reply.headers.get("Retry-After", "")
    except httpx2.HTTPError:
        return Failure("It could not be reached.", 0)
    if reply.is_success:
        return None
    passes = reply.is_server_error or status in (408, 429)
    seconds = float(wait) if re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?", wait) else 0
    return Failure(f"It answered {status}.", seconds if passes else None)


def _payload(hook: Hook, news: News) -> dict[str, object]:
    if hook.kind == Hook.Kind.DISCORD:
        # A backslash makes any mark plain text, so that no name is a mention, a link or a heading.
        text = re.sub(r"[\\*_~`|<>\[\]()#@:-]", r"\\\g<0>", news.text)
        quiet = {"allowed_mentions": {"parse": []}, "flags": DISCORD_SUPPRESS_EMBEDS}
        return {"content": f"{text}\n{news.url}", **quiet}
    if hook.kind == Hook.Kind.SLACK:
        # Slack's mentions and masked links are all written between < and >.
        text = f"{escape(news.text, quote=False)}\n{news.url}"
        return {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
    return {
        "type": news.occasion,
        "tournament": news.tournament,
        "text": news.text,
        "url": news.url,
    }


def _signature(hook: Hook, news: News, body: bytes) -> dict[str, str]:
    """As the Standard Webhooks specification has it."""
    if not hook.secret:
        return {}
    key, now = b64decode(hook.secret.removeprefix(SECRET_PREFIX)), int(time.time())
    signed = b64encode(hmac.digest(key, f"{news.id}.{now}.".encode() + body, "sha256")).decode()
    return {
        "webhook-id": news.id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{signed}",
    }
