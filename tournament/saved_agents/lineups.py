"""A saved agent as a lineup file, which `play` and `simulate` take too."""

from typing import Final

from arena.errors import BadSetup
from arena.game import AnyGame
from arena.text import listed
from nightpact.matches.lineup_file import LLM, WrittenLine, WrittenSeat, read_lineup, write_lineup
from tournament.accounts.models import User
from tournament.common.errors import Refusal
from tournament.saved_agents import editing
from tournament.saved_agents.models import Playbook, SavedAgent

ADVICE: Final = (
    "# One seat fills the whole table. Add a [[seat]] for its rivals.\n"
    f'# With plays = "{LLM}" it plays on a model, which reads its persona and orders.\n\n'
)


def export_agent(agent: SavedAgent, game: AnyGame) -> str:
    """Its latest version. It plays as its temperament, so that the file runs with no model."""
    playbook = agent.latest.playbook(game.name)
    seat = WrittenSeat(
        label=agent.name,
        plays=playbook.temperament,
        game=game.name,
        emblem=agent.emblem,
        persona=agent.latest.persona or None,
        orders=playbook.orders,
        red_lines=tuple(WrittenLine(kind=one.kind, when=one.when) for one in playbook.red_lines),
    )
    return ADVICE + write_lineup(seat)


def import_agents(coach: User, *, lineup: bytes, game: str) -> list[SavedAgent]:
    """All or none of the seats with a label. One that the coach has already gets a new version.

    `game` is for the seats that name none.
    """
    try:
        seats = dict(enumerate(read_lineup(lineup), start=1))
    except BadSetup as error:
        raise Refusal(str(error), field="lineup") from None
    seats = {number: seat for number, seat in seats.items() if seat.label or seat.is_coached}
    if not 0 < len(seats) <= editing.MOST_AGENTS:
        raise Refusal(
            f"The lineup needs from 1 to {editing.MOST_AGENTS} seats with a label, which becomes"
            " the agent's name.",
            field="lineup",
        )
    usual, agents, seen = editing.read_game(game), {}, set()
    with editing.locked_agents(coach):
        for number, seat in seats.items():
            try:
                played = editing.read_game(seat.game) if seat.game else usual
                agent = _import(coach, seat, played)
                if (agent.pk, played.name) in seen:
                    raise Refusal(f"An earlier seat is {agent.name} at {played.title} too.")
                seen.add((agent.pk, played.name))
            except Refusal as refusal:
                raise Refusal(f"Seat {number} of the lineup. {refusal}", field="lineup") from None
            agents[agent.pk] = agent
    return list(agents.values())


def _import(coach: User, seat: WrittenSeat, game: AnyGame) -> SavedAgent:
    if not seat.label:
        raise Refusal("Give it a label, which becomes the agent's name.")
    if keys := seat.experiment_keys:
        raise Refusal(f"On the site, the table sets an agent's {listed(keys)}. Take that out.")
    agent = editing.agent_called(coach, seat.label)
    old = agent.latest.playbook(game.name) if agent else Playbook.blank(game.name)
    temperament = old.temperament if seat.is_a_model else seat.plays
    playbooks = {game.name: editing.read_playbook(game, temperament, seat.orders, seat.typed_lines)}
    if agent:
        return editing.change_agent(
            coach,
            agent.pk,
            emblem=seat.emblem or None,
            persona=seat.persona,
            playbooks=playbooks,
            origin="Imported",
        )
    return editing.create_agent(
        coach,
        name=seat.label,
        emblem=seat.emblem,
        persona=seat.persona or "",
        playbooks=playbooks,
        origin="Imported",
    )
