"""Who may reach a saved agent. Its persona and playbooks are for its owner alone."""

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from tournament.accounts.models import User
from tournament.saved_agents.models import AgentVersion, SavedAgent
from tournament.tables.models import Phase, Seat


def agents_of(coach: User) -> QuerySet[SavedAgent]:
    return coach.agents.filter(is_deleted=False)


def agents_with_latest(coach: User) -> list[SavedAgent]:
    """For a list that shows each agent's latest version: it reads them all in one query."""
    newer = AgentVersion.objects.filter(agent=OuterRef("agent"), number__gt=OuterRef("number"))
    latest = AgentVersion.objects.filter(~Exists(newer), agent__in=agents_of(coach))
    agents = []
    for version in latest.select_related("agent").order_by("agent"):
        version.agent.latest = version
        agents.append(version.agent)
    return agents


def access_agent(coach: User, agent_id: int) -> SavedAgent:
    return get_object_or_404(agents_of(coach), pk=agent_id)


def access_version(agent: SavedAgent, number: int) -> AgentVersion:
    return get_object_or_404(agent.versions, number=number)


def access_public_agent(agent_id: int, reader_id: int | None) -> SavedAgent:
    """Under the name that it last had at a public table, where an organizer could have hidden it.

    Until it has finished such a table, only its owner finds it.
    """
    agents = SavedAgent.objects.filter(is_deleted=False).select_related("owner")
    agent = get_object_or_404(agents, pk=agent_id)
    named = public_seats().filter(agent_version__agent=agent, name_hidden=False)
    if name := named.values_list("name", flat=True).last():
        agent.name = name
    elif agent.owner_id != reader_id:
        raise Http404
    return agent


def finished_seats() -> QuerySet[Seat]:
    """In a cup, those at its heats. An open table doesn't count, as a program may play."""
    played = Seat.objects.filter(tournament__phase=Phase.FINISHED, tournament__heat_seats=None)
    return played.filter(tournament__is_practice=False, tournament__allows_programs=False)


def public_seats() -> QuerySet[Seat]:
    return finished_seats().filter(tournament__invitation="")
