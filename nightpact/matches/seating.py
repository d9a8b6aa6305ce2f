"""Seating a lineup for one match, and the record of who was given what."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, Final

from agents.bots import find_bot
from agents.cast import stock_persona
from agents.contract import Agent, Coaching
from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.faults import Outage
from agents.llm.probe import OnOutage, prove
from agents.llm.prompts import ROLE, shared_prompt
from agents.llm.provider import Provider
from agents.table import Table
from arena import codec
from arena.match import Match
from arena.record import Given, Record
from nightpact.matches.budget import Budget, SeatMeter
from nightpact.matches.lineup import AGENT, Coached, Lineup
from nightpact.matches.own_bots import OwnBot
from nightpact.matches.trace import MatchTrace, Trace, without_texts

_RECORDED_SETTINGS: Final = {
    "model",
    "kind",
    "reasoning",
    "reply_format",
    "reply_tokens",
    "prompt_tokens",
}


class SeatedMatch:
    """One match of a lineup: its table, what its models have cost, and then its record.

    The caller puts an agent in `agents` for each seat that is AGENT.
    """

    def __init__(
        self,
        lineup: Lineup,
        seed: str,
        budget: Budget | None = None,
        on_outage: OnOutage = lambda outage: None,
        trace: MatchTrace | None = None,
    ) -> None:
        self.lineup = lineup
        self.match = Match(lineup.terms, seed)
        self.meters: dict[str, SeatMeter] = {}
        self.agents: dict[str, Agent] = {}
        self.given: dict[str, Given] = {}
        models, coaching, prompts = lineup.models, {}, {}
        for number, (player, kind) in enumerate(lineup.seats.items()):
            seat = lineup.coached.get(kind) or Coached(kind, None, Coaching())
            coaching[player], persona = seat.coaching, seat.persona or ""
            if seat.prompt is not None:
                prompts[player] = shared_prompt(lineup.terms.rulebook, seat.prompt)
            if player in models:
                provider = lineup.provider_of(player)
                persona = stock_persona(number) if seat.persona is None else persona
                self.meters[player] = meter = SeatMeter(provider, budget)
                agent = ModelAgent(Model(provider, meter), persona)
                self.agents[player] = trace.watching(agent, self.match, kind) if trace else agent
                self.given[player] = _given(seat, persona, _settings(provider))
            elif seat.plays in lineup.functions:
                self.agents[player] = OwnBot(seat.plays, lineup.functions[seat.plays], persona)
                self.given[player] = _given(seat, persona)
            elif seat.plays == AGENT:
                self.given[player] = _given(seat, persona)
            else:
                self.agents[player] = find_bot(lineup.terms.game.name, seat.plays, in_lab=True)
                if seat.coaching.red_lines:
                    self.given[player] = Given(plays=seat.plays, red_lines=_red_lines(seat))
        self.table = Table(
            self.match, self.agents, lineup.patience, on_outage, coaching, prompts=prompts
        )

    def record(self) -> Record:
        """Whatever is left of the match is played first."""
        for _ in self.table.play():
            pass
        costs = {
            p: meter.microdollars for p, meter in self.meters.items() if meter.provider.has_a_price
        }
        seats = {
            "seats": dict(self.lineup.seats),
            "labels": self.lineup.labels,
            "given": self.given,
        }
        record = self.match.record(prompt=self.lineup.prompt)
        return record.model_copy(update=seats | {"microdollars": costs})


def prove_models(
    lineup: Lineup,
    budget: Budget | None = None,
    on_outage: OnOutage = lambda outage: None,
    trace: Trace | None = None,
) -> list[SeatMeter]:
    """Make each model's test calls, so that a wrong setting can't fill a match with defaults.

    It waits for a server as long as the match would. Raises Outage or CapReached.
    """
    meters: list[SeatMeter] = []
    for provider in map(lineup.provider_of, lineup.models):
        if all(provider != meter.provider for meter in meters):
            meters.append(SeatMeter(provider, budget))
            model = Model(provider, meters[-1])
            with trace.testing(model) if trace else nullcontext(model) as tried:
                prove(tried, lineup.terms.game, patience=lineup.patience, on_outage=on_outage)
    return meters


@contextmanager
def outages_as_connection_errors() -> Iterator[None]:
    """For the Python interface, whose callers know nothing of Outage."""
    try:
        yield
    except Outage as outage:
        raise ConnectionError(str(outage)) from None


def _given(seat: Coached, persona: str, settings: dict[str, Any] | None = None) -> Given:
    return Given(
        plays=seat.plays,
        red_lines=_red_lines(seat),
        orders=list(seat.coaching.orders),
        persona=persona,
        prompt=ROLE if seat.prompt is None else seat.prompt,
        settings=settings,
    )


def _red_lines(seat: Coached) -> list[dict[str, Any]]:
    return [codec.dump(line) for line in seat.coaching.red_lines]


def _settings(provider: Provider) -> dict[str, Any]:
    extra = without_texts(provider.extra_body)
    return provider.model_dump(include=_RECORDED_SETTINGS) | {
        "provider": provider.name,
        "temperature": extra.pop("temperature", None),
        "extra_body": extra,
    }
