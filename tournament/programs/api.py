"""A program's turn, and its move."""

from typing import Final

from rest_framework import serializers as s
from rest_framework.exceptions import AuthenticationFailed

from tournament.accounts.models import Token
from tournament.api.fields import Count, Input, Shape, texts
from tournament.api.operations import AtTheSeat, Caller, calls, operation
from tournament.programs import turns
from tournament.programs.turns import Status
from tournament.watching.serializers import Event

# Under the minute after which many proxies give up.
LONGEST_WAIT: Final = 50
# For a program that can't be kept waiting, or that leaves the day to its coach.
ASK_AGAIN_SECONDS: Final = 3


class Patience(Shape):
    wait = s.IntegerField(
        min_value=0,
        max_value=LONGEST_WAIT,
        default=25,
        help_text="The most seconds to hold the request while `status` is `waiting`.",
    )


class SeenStanding(Shape):
    player = s.CharField()
    place = s.IntegerField(allow_null=True)
    score = s.IntegerField()
    out = s.BooleanField()


class View(Shape):
    game = s.CharField(source="briefing.view.terms.game.name")
    me = s.CharField(source="briefing.view.me")
    round = s.IntegerField(source="window.round")
    window = s.CharField(source="window.name")
    options = s.DictField()
    standings = SeenStanding(source="briefing.view.standings", many=True, help_text="Best first.")
    events = Event(source="briefing.view.memory.events", many=True, help_text="Oldest first.")
    notes = s.CharField(source="briefing.notes", help_text="The last that came with a move.")


class PromptMessage(Shape):
    role = s.CharField()
    content = s.CharField()


class ProgramTurn(Shape):
    id = s.IntegerField(source="window.pk", help_text="Send it back with the move.")
    deadline = s.DateTimeField(help_text="Downtime and pauses move it later.")
    seconds_left = s.FloatField()
    view = View(source="*")
    schema = s.DictField(help_text="The JSON schema of a move.")
    prompt = PromptMessage(source="request.messages", many=True, help_text="As a model gets it.")
    reply_schema = s.DictField(source="request.schema", help_text="Strict, for a model's reply.")


class TurnStatus(Shape):
    status = s.ChoiceField(Status.choices, source="position.status")
    tournament = s.IntegerField(
        source="position.seat.tournament_id", help_text="In a cup, the seat's latest heat."
    )
    night = s.IntegerField(source="position.seat.tournament.night")
    retry_after = s.IntegerField(help_text="Seconds to sleep before asking again.")
    turn = ProgramTurn(
        source="position.turn", allow_null=True, help_text="Null unless a move is due."
    )


class Move(Input):
    turn = Count(help_text="The turn's `id`.")
    move = s.JSONField(help_text="Of either schema. It may hold `thought` and `notes` too.")

    sample = {"turn": 1, "move": {"say": [{"to": "all", "text": "Good evening."}]}}

    def validate_move(self, move: object) -> object:
        if not isinstance(move, dict):
            raise s.ValidationError("A move is a JSON object; {} is the empty move.")
        return move


class Played(Shape):
    move = s.DictField(help_text="As it will be played.")
    overruled = texts(help_text="What your red lines changed.")


class SeatTurn(AtTheSeat):
    post = calls(turns.make_move, "Make your program's move", takes=Move, gives=Played)

    @operation("Wait for your program's turn", query=Patience, gives=TurnStatus)
    def get(self, request: Caller, table_id: int, wait: int) -> object:
        position, was_held = turns.wait_for_turn(request.user, table_id, wait)
        if not Token.objects.filter(pk=request.auth.pk).exists():
            raise AuthenticationFailed("That token has been revoked.")
        is_idle = position.status == Status.DAY or (
            position.status == Status.WAITING and not was_held
        )
        return {"position": position, "retry_after": ASK_AGAIN_SECONDS if is_idle else 0}
