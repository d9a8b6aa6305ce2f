"""Open tables, and a program's side of them."""

from datetime import timedelta

from tests.tournament.api.callers import at, bearing
from tests.tournament.playing import BRIEF, enter, fresh, launch, work
from tournament.accounts import tokens

MOVE_TIME = timedelta(seconds=60)
NAMES = ("Zoë", "Otto")


class Program:
    def __init__(self, coach, table):
        self.table = table
        self.api = bearing(tokens.issue_for_seat(coach, table.pk))

    def look(self, wait=0):
        response = self.api.get(at(self.table, f"seat/turn/?wait={wait}"))
        assert response.status_code == 200, response.text
        return response.json()

    def send(self, move, turn=None):
        body = {"turn": turn or self.look()["turn"]["id"], "move": move}
        return self.api.post(at(self.table, "seat/turn/"), body)

    def step(self):
        now = self.look()
        if now["status"] == "day":
            ready = f"/api/v1/tournaments/{now['tournament']}/seat/ready/"
            assert self.api.put(ready, {"night": now["night"]}).status_code < 300
        elif now["status"] == "move":
            assert self.send({}, now["turn"]["id"]).status_code == 200
        work()
        return now["status"]


def open_table(organizer, *coaches, seats=5, options=BRIEF, **plan):
    """On its first day, with a program for each coach."""
    plan = {"allows_programs": True, "move_time": MOVE_TIME} | plan
    table = launch(
        organizer, seats=seats, house_seats=seats - len(coaches), options=options, **plan
    )
    for coach, name in zip(coaches, NAMES, strict=False):
        enter(coach, table, name, program=True)
    return fresh(table), *(Program(coach, table) for coach in coaches)


def play_out(*programs):
    for _ in range(500):
        if {program.step() for program in programs} == {"over"}:
            return
    raise AssertionError("The programs never finished.")
