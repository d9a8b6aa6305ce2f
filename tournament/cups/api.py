"""Following a cup. It is listed and launched in `launching.api`."""

from tournament.api.operations import Caller, Public, operation
from tournament.cups.progress import access_cup
from tournament.cups.serializers import CupDetail


class Cup(Public):
    @operation("Get a cup and its bracket", gives=CupDetail)
    def get(self, request: Caller, cup_id: int) -> object:
        return access_cup(cup_id)
