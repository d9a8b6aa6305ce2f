"""A season of cups, played by bots beside the drill's tables, through the same storm."""

from datetime import timedelta

from tests.production.seeding import seat_cup
from tests.production.servers import until

ENTRIES = 30
SET_OFF = (
    "UPDATE tournament_tournament SET deadline = now() + '3 s', day_length = %s WHERE id = %s",
    "UPDATE tournament_fixture SET send_at = now() + '3 s', held_until = now() + '3 s'"
    " WHERE done_at IS NULL",
)
ENDED = "SELECT 1 FROM tournament_tournament WHERE id = %s AND phase = 'finished'"
HEATS = "SELECT heat_number, head FROM tournament_tournament WHERE cup_id = %s ORDER BY 1"
PLACES = "SELECT name, place, prize_cents FROM tournament_seat WHERE tournament_id = %s ORDER BY 1"
ROUNDS = """
    SELECT number, phase FROM tournament_fixture
    LEFT JOIN tournament_tournament t ON t.id = tournament_id ORDER BY number
"""
CUPS = "SELECT count(*) FROM tournament_tournament WHERE heat_seats IS NOT NULL"


class Season:
    def __init__(self, seed):
        options = {"multipliers": [1, 2], "talk_windows": 1}
        terms = {"seats": 5, "advance": 2, "prizes": (50, 30, 20), "options": options}
        self.cup = seat_cup(ENTRIES, seed=seed, rounds=3, **terms)

    def set_off(self, sql, *, day_seconds):
        """The first cup's start, and with it the opening of the second, are 3 s away."""
        sql(SET_OFF[0], timedelta(seconds=day_seconds), self.cup)
        sql(SET_OFF[1])

    def has_ended(self, sql):
        return bool(sql(ENDED, self.cup))

    def outcome(self, sql, seconds):
        """Each heat's last hash, each entry's place and prize, and the rounds that have opened."""
        until(lambda: self.has_ended(sql), seconds, every=0.5)
        assert sql(CUPS) == [(2,)]
        return sql(HEATS, self.cup), sql(PLACES, self.cup), sql(ROUNDS)
