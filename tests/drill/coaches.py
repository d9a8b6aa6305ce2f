"""Coaches who use the API, and try again whenever the site fails them."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

import httpx2

PATIENCE = 300


class Coach:
    def __init__(self, site, table_id, token, leaving):
        self.site, self.table_id, self.token, self.leaving = site, table_id, token, leaving

    def call(self, method, path, body=None, key=None):
        headers = {"Authorization": f"Bearer {self.token}"} | (
            {"Idempotency-Key": key} if key else {}
        )
        address = f"/api/v1/tournaments/{self.table_id}/{path}"
        end = time.monotonic() + PATIENCE
        while time.monotonic() < end:
            with suppress(httpx2.TransportError):
                reply = self.site.http.request(method, address, json=body, headers=headers)
                if not reply.is_server_error:
                    return reply
            self.wait()
        raise TimeoutError(f"{address} never answered.")

    def get(self, path):
        return self.call("GET", path).raise_for_status().json()

    def wait(self):
        if self.leaving.wait(1):
            raise InterruptedError

    def play(self, may_begin):
        """Coach each day, to the end. Gives each message that the site has, and its answer."""
        while (table := self.get(""))["phase"] != "finished":
            night = table["night"]
            if table["phase"] == "day" and may_begin(self.table_id, night):
                seat = self.get("seat/")
                if not seat["out"] and seat["ready_for"] < night:
                    self.coach(seat["name"], night)
            self.wait()
        messages = self.get("seat/messages/")["results"]
        return [(message["text"], message["answer"]["text"]) for message in messages]

    def coach(self, name, night):
        order = {"text": f"{name}, on night {night} keep your word."}
        sent = self.call("POST", "seat/messages/", order, f"night-{night}").raise_for_status()
        path = f"seat/messages/{sent.json()['id']}/"
        while not ((message := self.get(path))["folded"] and message["answer"]["done_at"]):
            self.wait()
        # Refused if an earlier try brought dusk, and only its reply was lost.
        self.call("PUT", "seat/ready/", {"night": night})


@contextmanager
def coaching(site, tokens, may_begin=lambda table_id, night: True):
    """Every coach at work. Gives a function that waits for the records and the chats."""
    leaving = Event()
    coaches = [Coach(site, table, token, leaving) for table in tokens for token in tokens[table]]
    with ThreadPoolExecutor(len(coaches)) as pool:
        playing = [pool.submit(coach.play, may_begin) for coach in coaches]

        def outcome(seconds):
            end = time.monotonic() + seconds
            chats = [future.result(end - time.monotonic()) for future in playing]
            return {coach.table_id: coach.get("record/") for coach in coaches}, chats

        try:
            yield outcome
        finally:
            leaving.set()
