"""One agent's move: one task."""

from django.utils import timezone

from agents.bots import find_bot
from agents.contract import Agent, Briefing, Reply
from agents.llm.agent import ModelAgent
from arena import codec
from arena.referee import seat_seed
from tournament.models import Decision, ModelCall, Seat
from tournament.selectors.matches import view_of
from tournament.services import leases, outages
from tournament.services.locking import locked_table
from tournament.services.metering import model_for
from tournament.services.phases import advance


def make_decision(decision_id: int) -> None:
    decisions = Decision.objects.select_related("window", "seat__tournament__match").defer(
        "seat__tournament__match__state"
    )
    with leases.claim(decisions, decision_id) as decision:
        if decision:
            with outages.retried(decision):
                briefing = _briefing(decision)
                _store(decision, _agent(decision.seat).decide(briefing))


def _briefing(decision: Decision) -> Briefing:
    seat, table = decision.seat, decision.seat.tournament
    return Briefing(
        view=view_of(seat, decision.window),
        menu=codec.load_menu(table.game, decision.menu),
        seed=seat_seed(table.match.seed, seat.name),
        orders=tuple(seat.orders),
        notes=seat.notes,
    )


def _agent(seat: Seat) -> Agent:
    if seat.temperament:
        return find_bot(seat.tournament.game_name, seat.temperament)
    return ModelAgent(model_for(seat, ModelCall.Purpose.NIGHT), seat.persona)


def _store(decision: Decision, reply: Reply) -> None:
    with locked_table(decision.seat.tournament_id) as table:
        if leases.release(
            decision,
            move=reply.move,
            thought=reply.thought,
            default=reply.default or "",
            retries=reply.retries,
            done_at=timezone.now(),
        ):
            if reply.notes != decision.seat.notes:
                Seat.objects.filter(pk=decision.seat_id).update(notes=reply.notes)
            outages.note_success(table, decision)
            advance(table)
