"""Sparring, and practice tables."""

from rest_framework import serializers as s

from arena.games import DEFAULT_GAME
from tournament.api.fields import Count, Input, Line, Shape
from tournament.api.operations import Caller, Coaching, Handler, calls, operation
from tournament.coaching.serializers import RedLine, SeatDetail
from tournament.practice import practice_tables, sparring
from tournament.practice.reports import Report
from tournament.watching.serializers import Finding


class AgentSparring(Input):
    game = Line(default=DEFAULT_GAME)
    version = Count(required=False, help_text="Left out: the latest.")
    against = Count(required=False, help_text="Another version, to play on the same seeds.")

    sample = {"game": "pact"}


class SeatSparring(Input):
    from_today = s.BooleanField(required=False, help_text="Otherwise from the start.")
    temperament = Line(required=False, help_text="Left out: your seat's, or your saved agent's.")
    against = Count(required=False, help_text="A version of your saved agent.")

    sample = {"from_today": True}


class PracticeTable(Input):
    game = Line(default=DEFAULT_GAME)
    agent = Count(required=False, help_text="One of `me/agents/`.")
    name = Line(required=False, help_text="Needed without `agent`.")
    temperament = Line(required=False)
    program = s.BooleanField(required=False, help_text="Your program plays, at `seat/turn/`.")

    sample = {"name": "Marlowe"}


class WhichSide(Shape):
    side = Count(default=1)


class SparringRow(Shape):
    id = s.IntegerField()
    title = s.CharField()
    played = s.IntegerField(help_text="Matches so far. 0 once it is done, if it failed.")
    done_at = s.DateTimeField(allow_null=True)


class Estimate(Shape):
    value = s.FloatField()
    low = s.FloatField(help_text="Of the 95% interval.")
    high = s.FloatField()


class BadMatch(Shape):
    number = s.IntegerField()
    place = s.IntegerField()


class SparredSide(Shape):
    name = s.CharField(source="side.label")
    temperament = s.CharField(source="side.temperament")
    red_lines = RedLine(many=True)
    winning = Estimate()
    surviving = Estimate(allow_null=True, help_text="The next cut. Null if none is left.")
    average_place = s.FloatField()
    worst = BadMatch(many=True)


class SparringReport(Shape):
    sparring = SparringRow()
    matches = s.IntegerField(source="bout.matches", help_text="How many it set out to play.")
    sides = SparredSide(many=True, help_text="Empty until it is done.")
    difference = Estimate(allow_null=True, help_text="In winning: the first less the second.")


class Finisher(Shape):
    player = s.CharField(source="standing.player")
    score = s.IntegerField(source="standing.score")
    bot = s.CharField()


class SparredNight(Shape):
    number = s.IntegerField()
    findings = Finding(many=True)


class Sparred(Shape):
    place = s.IntegerField()
    is_as_counted = s.BooleanField(help_text="False if an upgrade has changed the bots since.")
    finishers = Finisher(many=True, help_text="Best first.")
    nights = SparredNight(many=True)


def _begins(service: Handler, summary: str, takes: type[Input]) -> Handler:
    return calls(service, summary, takes=takes, gives=SparringRow, created=True, idempotent=True)


class AgentSparrings(Coaching):
    post = _begins(sparring.spar_agent, "Spar with a saved agent", AgentSparring)


class SeatSparrings(Coaching):
    post = _begins(sparring.spar_seat, "Spar with your seat's red lines", SeatSparring)


class Sparrings(Coaching):
    get = calls(sparring.sparrings_of, "List your sparrings", gives=SparringRow, many=True)


class Sparring(Coaching):
    @operation("Get a sparring as far as it has got", gives=SparringReport)
    def get(self, request: Caller, sparring_id: int) -> object:
        return Report(sparring.access_sparring(request.user, sparring_id))


class SparredMatch(Coaching):
    @operation("Get one match of a sparring", query=WhichSide, gives=Sparred)
    def get(self, request: Caller, sparring_id: int, number: int, side: int) -> object:
        return Report(sparring.access_sparring(request.user, sparring_id)).match(number, side)


class PracticeTables(Coaching):
    post = calls(
        practice_tables.open_practice_table,
        "Open a practice table",
        takes=PracticeTable,
        gives=SeatDetail,
        created=True,
        idempotent=True,
    )
