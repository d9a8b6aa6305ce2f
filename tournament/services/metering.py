"""A seat's line to the table's model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from django.conf import settings
from django.db import connection

from agents.llm.client import Model
from agents.llm.faults import Outage
from agents.llm.meter import Reading
from agents.llm.request import Request
from tournament.models import ModelCall, Seat
from tournament.services.outages import NO_PROVIDER


@dataclass(frozen=True)
class SeatMeter:
    seat_id: int
    purpose: ModelCall.Purpose

    @contextmanager
    def measure(self, request: Request) -> Iterator[Reading]:
        reading = Reading()
        try:
            yield reading
        finally:
            ModelCall.objects.create(seat_id=self.seat_id, purpose=self.purpose, **asdict(reading))
            connection.close()


def model_for(seat: Seat, purpose: ModelCall.Purpose) -> Model:
    """Call this last: it gives up the database connection, which no wait for a model may hold."""
    if settings.PROVIDER is None:
        raise Outage(NO_PROVIDER)
    model = Model(settings.PROVIDER, seat.tournament.model, SeatMeter(seat.pk, purpose))
    connection.close()
    return model
