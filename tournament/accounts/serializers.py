"""The caller's own account."""

from rest_framework import serializers as s

from tournament.api.fields import Shape


class Me(Shape):
    username = s.CharField()
    email = s.CharField()
    email_verified = s.BooleanField()
    is_organizer = s.BooleanField()
    time_zone = s.CharField()
    wants_mail = s.BooleanField()
    play_cents = s.IntegerField()
    owed_cents = s.IntegerField(help_text="Real money that is yet to reach you.")


class Token(Shape):
    id = s.IntegerField()
    name = s.CharField()
    tournament = s.IntegerField(
        source="seat.tournament_id", allow_null=True, help_text="If it is limited to a seat there."
    )
    created_at = s.DateTimeField()
    last_used_at = s.DateTimeField(allow_null=True)
