"""A coach's saved agents, and an agent's public record."""

from typing import Any

from rest_framework import serializers as s

from agents.orders import MOST_ORDERS
from arena.games import DEFAULT_GAME
from arena.red_lines import MOST_RED_LINES, TypedLine
from tournament.api.fields import Count, Input, Line, Prose, Shape
from tournament.api.operations import Caller, Coaching, Public, calls, operation
from tournament.coaching.api import RedLine, Text, changes
from tournament.saved_agents import editing, lineups, results, seating, serializers
from tournament.saved_agents.access import (
    access_agent,
    access_public_agent,
    access_version,
    agents_with_latest,
)
from tournament.saved_agents.comparing import differences
from tournament.saved_agents.models import AgentVersion, Playbook
from tournament.tables.access import access_game


class PlaybookChange(Input):
    temperament = Line(required=False, help_text="The bot that plays it where there is no model.")
    orders = s.ListField(child=Prose(), required=False, max_length=MOST_ORDERS)
    red_lines = s.ListField(child=RedLine(), required=False, max_length=MOST_RED_LINES)

    def validate_red_lines(self, lines: list[dict[str, Any]]) -> list[TypedLine]:
        return [TypedLine(**line) for line in lines]


class NewAgent(Input):
    name = Line()
    emblem = Line(required=False, allow_blank=True, help_text="Such as `teal star`.")
    persona = Prose(required=False, allow_blank=True)
    games = s.DictField(child=PlaybookChange(), required=False, help_text="By the game's name.")

    sample = {"name": "Marlowe", "games": {"pact": {"red_lines": [{"kind": "keep_promises"}]}}}


class AgentChange(NewAgent):
    name = Line(required=False)
    based_on = Count(required=False, help_text="If given, it is refused unless that is the latest.")

    sample = {"games": {"pact": {"orders": ["Praise the leader in public."]}}}


class Pair(Shape):
    old = Count()
    new = Count()


class LineupText(Input):
    lineup = s.CharField(trim_whitespace=False, help_text="The file's text.")
    game = Line(default=DEFAULT_GAME, help_text="For the seats that name none.")

    sample = {"lineup": '[[seat]]\nlabel = "Wary"\nplays = "Mirror"\n'}


class Saving(Input):
    leave_out = s.ListField(
        child=Prose(),
        required=False,
        max_length=2 * MOST_ORDERS,
        help_text="Orders, by their text.",
    )

    sample = {}


class Agents(Coaching):
    get = calls(agents_with_latest, "List your agents", gives=serializers.Agent, many=True)

    @operation(
        "Make an agent", takes=NewAgent, gives=serializers.Agent, created=True, idempotent=True
    )
    def post(self, request: Caller, games: dict[str, Any] | None = None, **given: Any) -> object:
        playbooks = _playbooks(AgentVersion(), games or {})
        return editing.create_agent(request.user, playbooks=playbooks, **given)


class Agent(Coaching):
    get = calls(access_agent, "Get one of your agents", gives=serializers.Agent)
    delete = calls(editing.delete_agent, "Delete an agent")

    @operation(
        "Change an agent",
        description="What you leave out stays. A new persona or playbook makes a new version.",
        takes=AgentChange,
        gives=serializers.Agent,
    )
    def patch(
        self, request: Caller, agent_id: int, games: dict[str, Any] | None = None, **given: Any
    ) -> object:
        with editing.locked_agents(request.user):
            playbooks = _playbooks(access_agent(request.user, agent_id).latest, games or {})
            return editing.change_agent(request.user, agent_id, playbooks=playbooks, **given)


class Versions(Coaching):
    @operation("List an agent's versions", gives=serializers.AgentVersion, paged=True)
    def get(self, request: Caller, agent_id: int) -> object:
        return access_agent(request.user, agent_id).versions.all()


class Restore(Coaching):
    post = calls(
        editing.restore_version, "Restore a version, as a new one", gives=serializers.Agent
    )


class Compare(Coaching):
    @operation("Compare two versions", query=Pair, gives=serializers.Difference, many=True)
    def get(self, request: Caller, agent_id: int, old: int, new: int) -> object:
        agent = access_agent(request.user, agent_id)
        return differences(access_version(agent, old), access_version(agent, new), agent.name)


class Export(Coaching):
    @operation("Export an agent as a lineup file", gives=serializers.Lineup)
    def get(self, request: Caller, agent_id: int, game: str) -> object:
        agent = access_agent(request.user, agent_id)
        return {"lineup": lineups.export_agent(agent, access_game(game))}


class Import(Coaching):
    @operation(
        "Import a lineup file's agents", takes=LineupText, gives=serializers.Agent, many=True
    )
    def post(self, request: Caller, lineup: str, game: str) -> object:
        return lineups.import_agents(request.user, lineup=lineup.encode(), game=game)


class SaveSeat(Coaching):
    post = changes(
        seating.save_seat,
        "Save your seat's coaching to its agent",
        takes=Saving,
        gives=serializers.Agent,
    )


class Lessons(Coaching):
    post = calls(
        seating.keep_lesson,
        "Keep a lesson as an order for next time",
        takes=Text,
        gives=serializers.Agent,
    )


class PublicAgent(Public):
    @operation("Get an agent's public record", gives=serializers.PublicAgent)
    def get(self, request: Caller, agent_id: int) -> object:
        agent = access_public_agent(agent_id, request.user.pk)
        return {"agent": agent, "games": results.public_records(agent)}


def _playbooks(version: AgentVersion, changes: dict[str, Any]) -> dict[str, Playbook]:
    games = {editing.read_game(name, "games"): parts for name, parts in changes.items()}
    return {
        game.name: editing.revised(game, version.playbook(game.name), **parts)
        for game, parts in games.items()
    }
