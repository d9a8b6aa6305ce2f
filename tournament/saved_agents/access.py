"""Who may reach a saved agent. Its persona and playbooks are for its owner alone."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from tournament.accounts.models import User
from tournament.saved_agents.models import AgentVersion, SavedAgent
from tournament.tables.models import Phase, Seat


def agents_of(coach: User) -> QuerySet[SavedAgent]:
    return coach.agents.filter(is_deleted=False)


def access_agent(coach: User, agent_id: int) -> SavedAgent:
    return get_object_or_404(agents_of(coach), pk=agent_id)


def access_version(agent: SavedAgent, number: int) -> AgentVersion:
    return get_object_or_404(agent.versions, number=number)


def access_public_agent(agent_id: int, reader_id: int | None) -> SavedAgent:
    """A stranger can find it only once it has finished a public table under its name."""
    has_a_record = Exists(public_seats().filter(agent_version__agent=OuterRef("pk")))
    agents = SavedAgent.objects.filter(Q(has_a_record) | Q(owner=reader_id), is_deleted=False)
    return get_object_or_404(agents.select_related("owner"), pk=agent_id)


def finished_seats() -> QuerySet[Seat]:
    return Seat.objects.filter(tournament__phase=Phase.FINISHED, tournament__is_practice=False)


def public_seats() -> QuerySet[Seat]:
    return finished_seats().filter(tournament__invitation="", name_hidden=False)
