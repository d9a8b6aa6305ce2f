"""Ready, with which coaches bring dusk forward."""

from rest_framework import serializers as s

from tournament.api.fields import Count, Input
from tournament.api.operations import AtTheSeat
from tournament.coaching.api import changes
from tournament.lifecycle import phases


class Readiness(Input):
    night = Count(help_text="The one that you mean, so that a late request can't skip a day.")
    ready = s.BooleanField(default=True)

    sample = {"night": 1, "ready": True}


class Ready(AtTheSeat):
    put = changes(phases.set_ready, "Say that you are ready for the night", takes=Readiness)
