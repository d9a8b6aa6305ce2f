"""Agents playing a match in memory, with no site around them."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import count
from threading import Thread
from typing import Final, NamedTuple

from agents.bots import Instant
from agents.contract import Agent, Briefing, Coaching, Reply, is_lost, to_ask_again
from agents.cuts import Cut
from agents.llm import troubles
from agents.llm.agent import ModelAgent
from agents.llm.faults import Outage, back_off
from agents.llm.gate import gate_of
from arena.events import Event
from arena.match import Match
from arena.referee import seat_seed
from arena.stages import Window

UNCOACHED: Final = Coaching()


class Played(NamedTuple):
    window: Window
    replies: Mapping[str, Reply]
    events: Sequence[Event]
    # It was the night's last window, or the match ended early.
    ends_night: bool


@dataclass
class Table:
    match: Match
    agents: Mapping[str, Agent]
    # Seconds to keep asking through an outage before letting it end the match.
    patience: float = 0
    on_outage: Callable[[Outage], None] = lambda outage: None
    coaching: Mapping[str, Coaching] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    # The replies in the last window.
    replies: Mapping[str, Reply] = field(default_factory=dict)
    # False keeps every model on the caller's thread.
    at_once: bool = True
    # As in a briefing.
    records: Mapping[str, str] | None = field(default_factory=dict)
    # For the players whose prompts don't begin as usual.
    prompts: Mapping[str, str] = field(default_factory=dict)
    _model_has_answered: bool = field(default=False, init=False)

    def play(self) -> Iterator[Played]:
        """Play to the end, yielding each window as it closes."""
        # A bot is done before a thread could start.
        slow = {
            p for p, agent in self.agents.items() if self.at_once and not isinstance(agent, Instant)
        }
        while window := self.match.window:
            briefings = self.briefings(window.actors)
            self.replies = replies = self._ask(briefings, slow)
            if any(reply.default for reply in replies.values()):
                replies |= self._ask(self._failed_alike(briefings), slow)
            moves, defaults = {}, {}
            for player, reply in replies.items():
                moves[player], self.notes[player] = reply.move, reply.notes
                if reply.default:
                    defaults[player] = reply.default
            events = self.match.play(moves, defaults)
            yield Played(window, replies, events, window.ends_night or not self.match.window)

    def briefings(self, actors: Iterable[str]) -> dict[str, Briefing]:
        """For the coming window."""
        cuts = [cut for reply in self.replies.values() for cut in reply.cuts]
        return {actor: self._brief(actor, cuts) for actor in actors}

    @cached_property
    def _seeds(self) -> dict[str, str]:
        return {player: seat_seed(self.match.seed, player) for player in self.agents}

    def _brief(self, player: str, cuts: Sequence[Cut]) -> Briefing:
        view, menu = self.match.view(player), self.match.referee.menu(player)
        coaching = self.coaching.get(player, UNCOACHED)
        if coaching.red_lines:
            menu = view.terms.game.narrow(menu, coaching.red_lines, view)
        thought = last.thought if (last := self.replies.get(player)) else ""
        own = tuple(cut for cut in cuts if cut.speaker == player) if cuts else ()
        return Briefing(
            view,
            menu,
            self._seeds[player],
            coaching,
            notes=self.notes.get(player, ""),
            prompt=self.prompts.get(player, ""),
            thought=thought,
            cuts=own,
            records=self.records,
        )

    def _failed_alike(self, briefings: Mapping[str, Briefing]) -> dict[str, Briefing]:
        models, lost = {}, []
        for player, reply in self.replies.items():
            if isinstance(agent := self.agents[player], ModelAgent):
                models[player] = agent.model.provider.name, agent.model.name
                if is_lost(reply.move, reply.default, briefings[player].menu):
                    lost.append(player)
        return {p: replace(briefings[p], is_asked_again=True) for p in to_ask_again(models, lost)}

    def _ask(self, briefings: Mapping[str, Briefing], slow: set[str]) -> dict[str, Reply]:
        """Ask every actor for a move. The `slow` players are asked at once, each on a thread."""
        thinking = {
            player: start_deciding(partial(self._patiently, self.agents[player], briefing))
            for player, briefing in briefings.items()
            if player in slow
        }
        return {
            player: thinking[player].result()
            if player in thinking
            else self.agents[player].decide(briefing)
            for player, briefing in briefings.items()
        }

    def _patiently(self, agent: Agent, briefing: Briefing) -> Reply:
        give_up_at = None
        for failures in count(1):
            try:
                reply = agent.decide(briefing)
                break
            except Outage as outage:
                if not give_up_at or _is_only_limited(agent, outage, give_up_at - self.patience):
                    give_up_at = time.monotonic() + self.patience
                left = give_up_at - time.monotonic()
                # A wrong key or model that has never worked won't start to.
                if left <= 0 or not (outage.trouble.passes or self._model_has_answered):
                    raise
                self.on_outage(outage)
                time.sleep(min(back_off(failures, outage.retry_after), left))
        self._model_has_answered = True
        return reply


def start_deciding(decide: Callable[[], Reply], *, on_a_thread: bool = True) -> Future[Reply]:
    """The future holds the reply, or whatever was raised."""
    future: Future[Reply] = Future()

    def run() -> None:
        try:
            future.set_result(decide())
        except Exception as error:
            future.set_exception(error)

    if on_a_thread:
        # An executor's threads would hold up Ctrl-C until every call had ended.
        Thread(target=run, daemon=True).start()
    else:
        run()
    return future


def _is_only_limited(agent: Agent, outage: Outage, since: float) -> bool:
    """Whether the provider is rate-limiting this call but answering others, and so isn't down."""
    return (
        outage.trouble == troubles.BUSY
        and isinstance(agent, ModelAgent)
        and gate_of(agent.model.provider).answered_at > since
    )
