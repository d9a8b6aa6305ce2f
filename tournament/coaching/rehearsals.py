"""Trying an agent and its orders for one night against bots."""

import secrets
from collections.abc import Sequence
from typing import Final

from django.db.models import QuerySet
from django.utils import timezone

from agents.bots import HOUSE_BOTS, deal_bots, find_bot
from agents.contract import Agent, Coaching, Reply
from agents.llm.agent import ModelAgent
from agents.llm.faults import OverBudget
from agents.table import Played, Table
from arena import codec
from arena.chance import Chance
from arena.game import Terms, View
from arena.match import Match
from arena.ranking import Standing
from arena.rehearsal import rehearsal_of
from arena.text import harmless
from nightpact.names import with_stand_ins
from tournament.accounts.models import User
from tournament.coaching.access import by_day, refuse_a_program
from tournament.coaching.character import read_temperament
from tournament.coaching.chat import read_message
from tournament.coaching.frozen_orders import coaching_now
from tournament.coaching.models import Rehearsal
from tournament.coaching.scouting import records_for_agents
from tournament.common.errors import Refusal
from tournament.jobs import leases, queue
from tournament.outages import retries
from tournament.spending.meter import model_for
from tournament.spending.models import Purpose
from tournament.tables.locking import locked_table
from tournament.tables.models import Seat
from tournament.tables.visibility import Viewpoint, agent_memory

_REHEARSALS: Final = Rehearsal.objects.select_related("seat__tournament")


def rehearse(
    coach: User, table_id: int, text: str = "", temperament: str = "", rivals: Sequence[str] = ()
) -> Rehearsal:
    """Begin one, unless the same is running. It can try a message or a temperament, unsaved.

    `rivals` are the bots to play against, in place of the house's.
    """
    draft = read_message(text) if harmless(text) else ""
    with by_day(coach, table_id) as seat:
        table = seat.tournament
        refuse_a_program(seat)
        if (draft and seat.temperament) or (temperament and not seat.temperament):
            raise Refusal("A bot can try only a temperament, and a model only a message.")
        temperament = (
            read_temperament(table.game_name, temperament) if temperament else seat.temperament
        )
        bots = sorted({read_temperament(table.game_name, one, "rivals") for one in rivals})
        if running := Rehearsal.objects.filter(seat=seat, done_at=None).first():
            if (running.draft, running.temperament, running.rivals) != (draft, temperament, bots):
                raise Refusal("Another rehearsal is still playing. Try this one when it is over.")
            return running
        if seat.must_wait:
            raise Refusal("Your agent can rehearse once the match has started.")
        if not rehearsals_left(seat):
            raise Refusal(
                f"The organizer allows each coach {table.rehearsals}; you have none left."
            )
        rehearsal = Rehearsal(
            seat=seat,
            night=table.coming_night,
            seed=secrets.token_hex(16),
            players=practice_players(seat),
            memory=codec.dump_memory(agent_memory(seat)) if table.names_are_public else None,
            standings=table.standings,
            coaching=codec.dump(coaching_now(seat, draft)),
            temperament=temperament,
            rivals=bots,
            draft=draft,
            notes=seat.notes,
        )
        queue.start(rehearsal)
        return rehearsal


def practice_players(seat: Seat) -> list[str]:
    """The names at the seat's table. Its rivals' are secret until the start, so stand-ins play."""
    table = seat.tournament
    if table.names_are_public:
        return list(table.seats.values_list("name", flat=True))
    return with_stand_ins(seat.name, table.game, table.seat_count)


def play_rehearsal_window(rehearsal_id: int) -> None:
    with leases.claim(_REHEARSALS, rehearsal_id) as rehearsal:
        if rehearsal:
            with retries.retried(rehearsal):
                try:
                    _store(rehearsal, next(_table(rehearsal).play()))
                except OverBudget:
                    leases.release(rehearsal, done_at=timezone.now(), stopped=Rehearsal.Stop.BUDGET)


def rehearsals_of(seat: Seat) -> QuerySet[Rehearsal]:
    """Newest first, without their large columns."""
    return seat.rehearsals.defer("memory", "windows", "coaching").order_by("-id")


def rehearsals_left(seat: Seat) -> int:
    """Withdrawing and entering again gives a coach no more."""
    own = Rehearsal.objects.filter(seat__tournament=seat.tournament_id, seat__coach=seat.coach_id)
    used = own.exclude(stopped=Rehearsal.Stop.DUSK).count()
    return max(seat.tournament.rehearsals - used, 0)


def _table(rehearsal: Rehearsal) -> Table:
    """The rehearsal's agents, at its match as far as that has been played."""
    match, me = _match(rehearsal), rehearsal.seat.name
    for window in rehearsal.windows:
        match.play(window["moves"])
    game = match.terms.game.name
    bots = [find_bot(game, name) for name in rehearsal.rivals] or HOUSE_BOTS[game]
    rivals = set(rehearsal.players) - {me}
    agents: dict[str, Agent] = {**deal_bots(bots, rivals, Chance(rehearsal.seed))}
    if rehearsal.temperament:
        agents[me] = find_bot(game, rehearsal.temperament)
    else:
        agents[me] = ModelAgent(model_for(rehearsal, Purpose.REHEARSAL), rehearsal.seat.persona)
    coaching = {me: codec.load(Coaching, rehearsal.coaching)}
    last = rehearsal.windows and rehearsal.windows[-1]["reply"]
    replies = {me: codec.load(Reply, last)} if last else {}
    notes = {me: rehearsal.notes}
    table = rehearsal.seat.tournament
    # Before the start, a stand-in's name could be a real entrant's.
    records = records_for_agents(table, table.seats.all() if rehearsal.memory else ())
    return Table(
        match,
        agents,
        coaching=coaching,
        notes=notes,
        replies=replies,
        at_once=False,
        records=records,
    )


def _match(rehearsal: Rehearsal) -> Match:
    table, players = rehearsal.seat.tournament, tuple(rehearsal.players)
    terms = Terms(table.game, players, table.game_options)
    if rehearsal.memory is None:
        return Match(terms, rehearsal.seed)
    standings = tuple(codec.load(Standing, row) for row in rehearsal.standings)
    memory = codec.load_memory(table.game, rehearsal.memory)
    view = View(terms, rehearsal.seat.name, players, None, standings, memory)
    return rehearsal_of(view, rehearsal.seed)


def _store(rehearsal: Rehearsal, played: Played) -> None:
    me, now = rehearsal.seat.name, timezone.now()
    own = played.replies.get(me)
    viewpoint = Viewpoint.of_agent(rehearsal.seat.tournament, rehearsal.seat)
    window = {
        "title": played.window.title,
        "moves": {player: reply.move for player, reply in played.replies.items()},
        "reply": own and codec.dump(own),
        "events": [codec.dump(event) for event in viewpoint.sees(played.events)],
    }
    with locked_table(rehearsal.seat.tournament_id):
        if leases.release(
            rehearsal,
            windows=[*rehearsal.windows, window],
            notes=own.notes if own else rehearsal.notes,
            done_at=now if played.ends_night else None,
            held_until=now,
            sends=0,
            failures=0,
            failing_since=None,
        ):
            rehearsal.sends = 0
            queue.send([rehearsal])
