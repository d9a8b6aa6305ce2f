"""One agent's move: one task."""

import logging
from functools import partial
from typing import Final

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from agents.bots import find_bot
from agents.contract import Agent, Briefing, Coaching, Reply
from agents.cuts import Cut
from agents.llm.agent import ModelAgent
from arena import codec
from arena.referee import seat_seed
from tournament import compiled, metrics
from tournament.models import Decision, Purpose, Seat
from tournament.quotes import most_moves
from tournament.selectors.matches import view_of
from tournament.selectors.orders import frozen_coaching
from tournament.services import leases, outages
from tournament.services.locking import locked_table
from tournament.services.metering import model_for
from tournament.services.ticking import advance_table

_DECISIONS: Final = (
    Decision.objects.select_related("window", "seat__tournament__match")
    .defer(*(f"seat__tournament__match__{name}" for name in ("opening", "state", "result")))
    .order_by()
)
_IDS: Final = Decision.objects.values_list("pk")

logger = logging.getLogger(__name__)


def make_decision(decision_id: int) -> None:
    with leases.claim(_DECISIONS, decision_id) as decision:
        if decision:
            with outages.retried(decision):
                briefing = _briefing(decision)
                _store(decision, _agent(decision).decide(briefing))


def _briefing(decision: Decision) -> Briefing:
    seat, table = decision.seat, decision.seat.tournament
    coaching = frozen_coaching(seat, decision.window.night)
    thought, cuts = ("", ()) if seat.temperament else _from_the_last_window(decision, coaching)
    return Briefing(
        view=view_of(seat, decision.window),
        menu=codec.load_menu(table.game, decision.menu),
        seed=seat_seed(table.match.seed, seat.name),
        coaching=coaching,
        notes=seat.notes,
        prompt=table.match.prompt,
        thought=thought,
        cuts=cuts,
        is_asked_again=decision.is_asked_again,
    )


def _from_the_last_window(decision: Decision, coaching: Coaching) -> tuple[str, tuple[Cut, ...]]:
    """The seat's thought, and its messages that a listener's prompt had no room for."""
    window, seat = decision.window, decision.seat
    moves = Decision.objects.filter(
        Q(seat=seat) | ~Q(cuts=[]),
        window__tournament=window.tournament_id,
        window__number=window.number - 1,
    ).values_list("seat", "thought", "window__night", "cuts")
    own, night = next((move[1:3] for move in moves if move[0] == seat.pk), ("", window.night))
    if night != window.night:
        # The thought may repeat what the coach has taken away since, and they can't delete it.
        then = frozen_coaching(seat, night)
        if not {then.plan, *then.orders} <= {"", coaching.plan, *coaching.orders}:
            own = ""
    cuts = (codec.load(Cut, cut) for *_, stored in moves for cut in stored)
    return own, tuple(cut for cut in cuts if cut.speaker == seat.name)


def _agent(decision: Decision) -> Agent:
    seat = decision.seat
    if seat.temperament:
        return find_bot(seat.tournament.game_name, seat.temperament)
    moves_after = most_moves(seat.tournament) - decision.window.number - 1
    return ModelAgent(model_for(decision, Purpose.NIGHT, moves_after=moves_after), seat.persona)


def _store(decision: Decision, reply: Reply) -> None:
    table = decision.seat.tournament
    # Only a move that may end an outage changes its table, and so needs the lock.
    ends_outage = decision.failures or decision.failing_since or table.paused_at
    with locked_table(table.pk) if ends_outage else transaction.atomic() as locked:
        if leases.release(
            decision,
            move=reply.move,
            thought=reply.thought,
            default=reply.default or "",
            retries=reply.retries,
            cited=reply.cited,
            overruled=reply.overruled,
            withheld=reply.withheld,
            cuts=[codec.dump(cut) for cut in reply.cuts],
            squeeze=reply.squeeze or "",
            done_at=timezone.now(),
        ):
            if reply.notes != decision.seat.notes:
                compiled.update(Seat, {"pk": decision.seat_id}, notes=reply.notes)
            if locked:
                outages.note_success(locked, decision)
            transaction.on_commit(partial(_count, reply))
    # Apart, so that a fault in closing the window can't undo a move that has been paid for.
    if not compiled.select(_IDS, window=decision.window_id, done_at=None):
        advance_table(decision.seat.tournament_id)


def _count(reply: Reply) -> None:
    metrics.MOVES.inc()
    if reply.default:
        metrics.DEFAULTS.labels(reply.default).inc()
    logger.info("Stored a move.", extra={"default": reply.default, "retries": reply.retries})
