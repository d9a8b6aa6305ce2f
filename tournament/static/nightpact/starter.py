"""A program that plays a seat at Nightpact. It needs only Python 3.9 or later.

    NIGHTPACT_TOKEN=np_... python3 starter.py https://SITE/tournaments/12/    plays your seat there
    NIGHTPACT_TOKEN=np_... python3 starter.py https://SITE [GAME]             plays for practice

Change `decide`, and leave the rest.
"""

from __future__ import annotations

import json
import os
import re
import secrets
import sys
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

NAME = "Starter"
# Seconds to keep trying a site that doesn't answer. Its downtime doesn't count against a move.
PATIENCE = 900


def decide(turn: dict[str, Any]) -> dict[str, Any]:
    """A move that fits turn["schema"]. {} is always legal.

    To let a model play, send it turn["prompt"], and return the JSON object that it replies with.
    """
    view, parts = turn["view"], turn["schema"]["properties"]
    if view["game"] != "pact":
        return {}
    plays = [play for event in view["events"] for play in event["details"].get("plays", [])]
    traitors = {play["player"] for play in plays if play["choice"] == "BETRAY"}

    if "sign" in parts:
        # Sign with the best-placed players who have never betrayed anyone.
        others = [row["player"] for row in view["standings"] if not row["out"]]
        others.remove(view["me"])
        others.sort(key=lambda name: name in traitors)
        offers = [
            event["details"]["trio"] for event in view["events"] if event["kind"] == "offered"
        ]
        trusted = [trio for trio in offers if not traitors & set(trio) - {view["me"]}]
        pairs = [[name for name in trio if name in others] for trio in reversed(trusted)]
        pairs += [others[n : n + 2] for n in range(len(others) - 1)]
        return {"sign": [pair for pair in pairs if len(pair) == 2][:6]}
    if "choices" in parts:
        return {
            "choices": {
                partners: "BETRAY" if traitors & set(partners.split(", ")) else "HONOR"
                for partners in parts["choices"]["properties"]
            }
        }
    return {}


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def call(method: str, url: str, body: object = None) -> Any:
    """The reply's JSON. A site that is busy or restarting is asked again."""
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"}, method=method)
    request.add_header("Idempotency-Key", secrets.token_hex())
    request.add_unredirected_header(
        "Authorization", f"Bearer {os.environ['NIGHTPACT_TOKEN'].strip()}"
    )
    give_up_at, has_warned = time.monotonic() + PATIENCE, False
    while time.monotonic() < give_up_at:
        try:
            with urlopen(request, timeout=60) as response:
                return json.loads(response.read() or "null")
        except HTTPError as error:
            if error.code < 500 and error.code != 429:
                is_ours = error.headers.get_content_type() == "application/json"
                reason = json.load(error)["error"]["message"] if is_ours else f"{url}: {error}"
                raise Refused(error.code, reason) from None
            trouble: Exception = error
        except (OSError, HTTPException) as error:
            trouble = error
        if not has_warned:
            has_warned = True
            print(f"No answer ({trouble}). Trying again.", flush=True)
        time.sleep(1)
    raise Refused(0, "The site has stopped answering.")


def play(api: str, table: int) -> None:
    seat = f"{api}/tournaments/{table}/seat"
    while (now := call("GET", f"{seat}/turn/"))["status"] != "over":
        try:
            if now["status"] == "move":
                move(seat, now["turn"])
            elif now["status"] == "day":
                # To coach by day on the site, replace this with a sleep.
                ready = f"{api}/tournaments/{now['tournament']}/seat/ready/"
                call("PUT", ready, {"night": now["night"]})
            else:
                time.sleep(now["retry_after"])
        except Refused as refusal:
            # The table has moved on meanwhile.
            if refusal.status != 409:
                raise
            print(refusal, flush=True)
    ending = call("GET", f"{seat}/")
    result = f"took place {ending['place']}" if ending["place"] else "has no more moves"
    print(f"{ending['name']} {result}.")


def move(seat: str, turn: dict[str, Any]) -> None:
    try:
        played = call("POST", f"{seat}/turn/", {"turn": turn["id"], "move": decide(turn)})
    except Refused as refusal:
        if refusal.status != 400:
            raise
        print(f"Refused: {refusal} Sending the empty move.", flush=True)
        played = call("POST", f"{seat}/turn/", {"turn": turn["id"], "move": {}})
    view = turn["view"]
    print(f"Round {view['round']}, {view['window']}: {json.dumps(played['move'])}", flush=True)


def practice_table(api: str, game: str) -> int:
    """The one that an earlier run left unfinished, or else a new one."""
    for seat in call("GET", f"{api}/me/seats/")["results"]:
        if seat["name"] == NAME and not (seat["out"] or seat["place"]):
            table = call("GET", f"{api}/tournaments/{seat['tournament']}/")
            if table["is_practice"] and table["game"] == game and table["allows_programs"]:
                return int(table["id"])
    practice = {"game": game, "name": NAME, "program": True}
    return int(call("POST", f"{api}/me/practice/", practice)["tournament"])


def main(address: str = "", game: str = "pact") -> None:
    given = re.match(r"(https?://[^/]+)(?:/(?:api/v1/)?(?:tournaments|cups)/(\d+))?", address)
    if not (given and os.environ.get("NIGHTPACT_TOKEN")):
        sys.exit(__doc__)
    site, table = given.groups()
    api = f"{site}/api/v1"
    try:
        table = table or practice_table(api, game)
        print(f"Playing. Watch at {site}/tournaments/{table}/", flush=True)
        play(api, int(table))
    except Refused as refusal:
        sys.exit(str(refusal))


if __name__ == "__main__":
    main(*sys.argv[1:3])
