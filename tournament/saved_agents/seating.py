"""Between a saved agent and a seat: what it brings to a table, and what is saved back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from agents.cast import PERSONAS
from agents.sentences import gist, names_in
from arena import codec
from arena.text import one_line
from tournament.accounts.models import User
from tournament.coaching.access import refuse_a_bot
from tournament.coaching.character import read_temperament
from tournament.coaching.models import Order
from tournament.coaching.order_editing import read_order
from tournament.coaching.orders import order_list
from tournament.coaching.red_lines import red_lines_of
from tournament.common.errors import Refusal
from tournament.saved_agents import editing
from tournament.saved_agents.access import agents_of
from tournament.saved_agents.comparing import Difference, differences
from tournament.saved_agents.models import AgentVersion, Playbook, SavedAgent
from tournament.tables.access import access_own_seat
from tournament.tables.locking import LockedSeat, locked_seat, locked_table
from tournament.tables.models import Seat, Tournament

T = TypeVar("T")


def new_seat(
    table: Tournament,
    coach: User,
    agent_id: int | None,
    name: str,
    persona: str,
    temperament: str = "",
    *,
    program: bool = False,
) -> Seat:
    """Unsaved, and with its name unchecked. A saved agent brings whatever is left empty."""
    if program and not table.allows_programs:
        raise Refusal("A program can play only at an open table.", field="program")
    seat = Seat(tournament=table, coach=coach, name=name, is_program=program)
    if agent_id is not None:
        if (agent := agents_of(coach).filter(pk=agent_id).first()) is None:
            raise Refusal("You have no such agent. It may have been deleted.", field="agent")
        playbook = agent.latest.playbook(table.game_name)
        seat.name, seat.emblem = name or agent.name, agent.emblem
        seat.saved_agent, seat.agent_version = agent, agent.latest
        persona, temperament = persona or agent.latest.persona, temperament or playbook.temperament
        if table.allows_red_lines:
            seat.red_lines = [codec.dump(line) for line in playbook.red_lines]
    if table.model or program:
        seat.persona = persona
    else:
        seat.temperament = read_temperament(table.game_name, temperament)
    return seat


def take_orders(seat: LockedSeat) -> None:
    """Give a new seat its saved agent's orders."""
    if seat.agent_version and not seat.temperament:
        texts = seat.agent_version.playbook(seat.tournament.game_name).orders
        Order.objects.bulk_create(
            Order(seat=seat, text=text, rank=rank) for rank, text in enumerate(texts, start=1)
        )


def keep_new_agent(seat: LockedSeat) -> None:
    if namesake := agent_for(seat):
        raise Refusal(
            f"You have an agent called {namesake.name} already. Enter with that one, or choose"
            " another name.",
            field="name",
        )
    _save(seat, Draft.of(seat))


def agent_for(seat: Seat) -> SavedAgent | None:
    """The one that it came from or, failing that, the coach's agent of the same name."""
    assert seat.coach
    own = seat.saved_agent_id and agents_of(seat.coach).filter(pk=seat.saved_agent_id).first()
    return own or editing.agent_called(seat.coach, seat.name)


@dataclass(frozen=True)
class SavedCoaching:
    """An agent's persona, and its playbook for one game."""

    persona: str
    playbook: Playbook

    @classmethod
    def in_version(cls, version: AgentVersion | None, seat: Seat) -> "SavedCoaching":
        version = version or AgentVersion()
        return cls(version.persona, version.playbook(seat.tournament.game_name))


class Draft(NamedTuple):
    """What saving a seat would make of its agent."""

    # None if a new one would be made.
    agent: SavedAgent | None
    persona: str
    playbook: Playbook

    @classmethod
    def of(cls, seat: Seat) -> "Draft":
        """Only what was changed at the table is taken, so that no edit made elsewhere is undone."""
        agent = agent_for(seat)
        saved = SavedCoaching.in_version(agent.latest if agent else None, seat)
        before = _as_last_saved(seat)
        now = _coaching_at(seat, before)
        was, has, kept = before.playbook, now.playbook, saved.playbook
        playbook = Playbook(
            _merged(was.temperament, has.temperament, kept.temperament),
            _merged_orders(was.orders, has.orders, kept.orders),
            _merged(was.red_lines, has.red_lines, kept.red_lines),
        )
        return cls(agent, _merged(before.persona, now.persona, saved.persona), playbook)

    def differences(self, seat: Seat) -> list[Difference]:
        old = self.agent.latest if self.agent else AgentVersion()
        playbooks = old.playbooks | {seat.tournament.game_name: codec.dump(self.playbook)}
        return differences(old, AgentVersion(persona=self.persona, playbooks=playbooks), seat.name)


def naming_a_rival(seat: Seat, orders: Sequence[str]) -> list[str]:
    """Those that will mean little at another table. Before the start, names are secret."""
    table = seat.tournament
    rivals = table.seats.exclude(pk=seat.pk).values_list("name", flat=True)
    return [text for text in orders if table.names_are_public and names_in(text, rivals)]


def save_seat(coach: User, table_id: int, *, leave_out: Collection[str] = ()) -> SavedAgent:
    """Save the seat's coaching as a new version, without the orders in `leave_out`."""
    with locked_table(table_id) as table, editing.locked_agents(coach):
        seat = locked_seat(table, access_own_seat(coach, table_id))
        draft, unwanted = Draft.of(seat), set(map(gist, leave_out))
        orders = tuple(text for text in draft.playbook.orders if gist(text) not in unwanted)
        return _save(seat, draft._replace(playbook=replace(draft.playbook, orders=orders)))


def keep_lesson(coach: User, table_id: int, text: str) -> SavedAgent:
    """Add an order to the seat's saved agent, for its next table. It is saved first if need be."""
    text = read_order(text)
    with locked_table(table_id) as table, editing.locked_agents(coach):
        seat = locked_seat(table, access_own_seat(coach, table_id))
        refuse_a_bot(seat)
        agent = agent_for(seat) or _save(seat, Draft.of(seat))
        playbook = agent.latest.playbook(table.game_name)
        try:
            playbook = editing.revised(table.game, playbook, orders=[*playbook.orders, text])
        except Refusal as refusal:
            advice = f"Shorten the lesson, or take an order from {agent.name} first."
            raise Refusal(f"{refusal} {advice}", field="text") from None
        origin = f"A lesson from {table.name}"
        editing.add_version(agent, origin, agent.latest.persona, {table.game_name: playbook})
        return agent


def _save(seat: LockedSeat, draft: Draft) -> SavedAgent:
    table, agent = seat.tournament, draft.agent
    assert seat.coach
    origin = f"Saved from {table.name}"
    playbooks = {table.game_name: editing.revised(table.game, draft.playbook)}
    if agent:
        editing.add_version(agent, origin, draft.persona, playbooks)
    else:
        agent = editing.create_agent(
            seat.coach, name=seat.name, persona=draft.persona, playbooks=playbooks, origin=origin
        )
    seat.last_saved = codec.dump(_coaching_at(seat, _as_last_saved(seat)))
    seat.saved_agent, seat.revision = agent, seat.revision + 1
    # Once a night has been played, a coach could pick which results their agent is known by.
    if not seat.frozen_orders.exists():
        seat.agent_version = agent.latest
    seat.save(update_fields=["saved_agent", "agent_version", "last_saved", "revision"])
    return agent


def _as_last_saved(seat: Seat) -> SavedCoaching:
    if seat.last_saved:
        return codec.load(SavedCoaching, seat.last_saved)
    return SavedCoaching.in_version(seat.agent_version, seat)


def _coaching_at(seat: Seat, before: SavedCoaching) -> SavedCoaching:
    """What the table has no use for, such as orders among bots, is as it was before."""
    persona, playbook = before.persona, before.playbook
    if seat.temperament:
        playbook = replace(playbook, temperament=seat.temperament)
    else:
        persona = persona if seat.persona in PERSONAS else seat.persona
        orders = tuple(one_line(order.text) for order in order_list(seat).at_dusk)
        playbook = replace(playbook, orders=orders)
    if seat.tournament.allows_red_lines:
        lines = tuple(line for line in red_lines_of(seat) if not line.player)
        playbook = replace(playbook, red_lines=lines)
    return SavedCoaching(persona, playbook)


def _merged(before: T, at_the_table: T, saved: T) -> T:
    return saved if at_the_table == before else at_the_table


def _merged_orders(
    before: Sequence[str], at_the_table: Sequence[str], saved: Sequence[str]
) -> tuple[str, ...]:
    """An order that either side has dropped goes. The table's come before any added elsewhere."""
    old, here, there = (set(map(gist, texts)) for texts in (before, at_the_table, saved))
    kept = (text for text in at_the_table if gist(text) not in old - there)
    merged = (*kept, *(text for text in saved if gist(text) not in old | here))
    return tuple(saved) if at_the_table == before else merged
