"""Making and changing saved agents. Each change of a persona or a playbook adds a version."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Final

from django.db import transaction

from agents.llm.prompts import LONGEST_PERSONA
from agents.orders import check_room
from arena import codec
from arena.errors import BadRedLine, BadSetup
from arena.game import AnyGame
from arena.games import DEFAULT_GAME, find_game
from arena.names import find_name
from arena.red_lines import TypedLine
from arena.text import listed, one_line, quoted
from nightpact.names import admit_name
from tournament.accounts.models import User
from tournament.coaching.character import read_temperament
from tournament.common.errors import Refusal
from tournament.saved_agents.access import access_agent, access_version, agents_of
from tournament.saved_agents.models import AgentVersion, Playbook, SavedAgent
from tournament.watching.emblems import HUES, SHAPES

MOST_AGENTS: Final = 20


@contextmanager
def locked_agents(coach: User) -> Iterator[None]:
    """Every change to a coach's agents holds this lock. Take any table's lock first."""
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=coach.pk)
        yield


def create_agent(
    coach: User,
    *,
    name: str,
    emblem: str = "",
    persona: str = "",
    playbooks: Mapping[str, Playbook] = {},
    origin: str = "Made",
) -> SavedAgent:
    with locked_agents(coach):
        if agents_of(coach).count() >= MOST_AGENTS:
            raise Refusal(f"You can keep {MOST_AGENTS} agents. Delete one to make room.")
        agent = SavedAgent(owner=coach, emblem=_read_emblem(emblem))
        agent.name = _read_name(name, agent)
        agent.save()
        add_version(agent, origin, persona, playbooks)
        return agent


def change_agent(
    coach: User,
    agent_id: int,
    *,
    based_on: int | None = None,
    name: str | None = None,
    emblem: str | None = None,
    persona: str | None = None,
    playbooks: Mapping[str, Playbook] = {},
    origin: str = "Edited",
) -> SavedAgent:
    """What isn't given stays. `based_on` is the version that the coach was looking at."""
    with locked_agents(coach):
        agent = access_agent(coach, agent_id)
        if based_on not in (None, agent.latest.number):
            raise Refusal(
                f"You were editing version {based_on}, and {agent.name} is now at version"
                f" {agent.latest.number}, so nothing was saved."
            )
        agent.name = agent.name if name is None else _read_name(name, agent)
        agent.emblem = agent.emblem if emblem is None else _read_emblem(emblem)
        agent.save()
        add_version(agent, origin, agent.latest.persona if persona is None else persona, playbooks)
        return agent


def restore_version(coach: User, agent_id: int, number: int) -> SavedAgent:
    """As a new version, so that none is lost."""
    with locked_agents(coach):
        agent = access_agent(coach, agent_id)
        old = access_version(agent, number)
        playbooks = {game: old.playbook(game) for game in {*old.playbooks, *agent.latest.playbooks}}
        add_version(agent, f"Restored from version {number}", old.persona, playbooks)
        return agent


def delete_agent(coach: User, agent_id: int) -> None:
    with locked_agents(coach):
        agents_of(coach).filter(pk=access_agent(coach, agent_id).pk).update(is_deleted=True)


def erase_agents(coach: User) -> None:
    """For an account that is closing, once nothing refers to them."""
    AgentVersion.objects.filter(agent__owner=coach).delete()
    coach.agents.all().delete()


def add_version(
    agent: SavedAgent, origin: str, persona: str, playbooks: Mapping[str, Playbook]
) -> AgentVersion:
    """Under `locked_agents`. Other games' playbooks carry over. With no change, none is added."""
    if len(persona) > LONGEST_PERSONA:
        raise Refusal(f"A persona has at most {LONGEST_PERSONA} characters.", field="persona")
    last = agent.versions.order_by("number").last()
    stored = {**(last.playbooks if last else {})}
    for game, playbook in playbooks.items():
        stored[game] = codec.dump(playbook)
        if playbook == Playbook.blank(game):
            del stored[game]
    if not last or (last.persona, last.playbooks) != (persona, stored):
        number = last.number + 1 if last else 1
        last = agent.versions.create(
            number=number, origin=origin, persona=persona, playbooks=stored
        )
    agent.latest = last
    return last


def agent_called(coach: User, name: str) -> SavedAgent | None:
    agents = {agent.name: agent for agent in agents_of(coach)}
    return agents.get(find_name(name, agents) or "")


def read_game(name: str, field: str = "game") -> AnyGame:
    try:
        return find_game(name)
    except BadSetup as error:
        raise Refusal(str(error), field=field) from None


def read_playbook(
    game: AnyGame, temperament: str, orders: Sequence[str], red_lines: Sequence[TypedLine]
) -> Playbook:
    """Held to the same limits as a seat. Each order is put on one line."""
    if any(line.player.strip() for line in red_lines):
        raise Refusal(
            "A saved agent's red line can't name a rival, since they differ from table to table."
            " Give it a condition instead.",
            field="red_lines",
        )
    texts = tuple(dict.fromkeys(filter(None, map(one_line, orders))))
    try:
        check_room(texts)
        lines = game.red_lines.read_all(red_lines, rivals=())
    except BadRedLine as error:
        raise Refusal(str(error), field="red_lines") from None
    except BadSetup as error:
        raise Refusal(str(error), field="orders") from None
    return Playbook(read_temperament(game.name, temperament), texts, lines)


def revised(game: AnyGame, playbook: Playbook, **parts: Any) -> Playbook:
    """The playbook with some of `read_playbook`'s arguments given anew."""
    lines = [TypedLine(line.kind, when=line.when) for line in playbook.red_lines]
    kept: dict[str, Any] = {**vars(playbook), "red_lines": lines}
    return read_playbook(game, **kept | parts)


def _read_name(typed: str, agent: SavedAgent) -> str:
    try:
        name = admit_name(typed, find_game(DEFAULT_GAME), taken=())
    except BadSetup as error:
        raise Refusal(str(error), field="name") from None
    if (namesake := agent_called(agent.owner, name)) and namesake != agent:
        raise Refusal(f"You have an agent called {quoted(namesake.name)} already.", field="name")
    return name


def _read_emblem(typed: str) -> str:
    match re.findall(r"[^\W_]+", typed.lower()):
        case []:
            return ""
        case [colour, shape] if colour in HUES and shape in SHAPES:
            return f"{colour} {shape}"
    raise Refusal(
        f"An emblem is a colour ({listed(HUES, 'or')}) and then a shape ({listed(SHAPES, 'or')}).",
        field="emblem",
    )
