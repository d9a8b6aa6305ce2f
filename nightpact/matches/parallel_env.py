"""A match as a PettingZoo environment: one step is one window in which an agent has a move."""

import json
from collections.abc import Mapping
from random import Random
from typing import Any, ClassVar, Final

from gymnasium.spaces import Text
from pettingzoo import ParallelEnv

from agents.answers import faults_and_waste, legal_reply
from agents.bots import Instant
from agents.contract import Briefing, Cause, Reply
from agents.llm.client import LARGEST_REPLY
from agents.llm.faults import Unreadable
from agents.llm.parsing import last_object
from arena.errors import BadSetup
from arena.events import told_plainly, visible
from arena.menu import Menu
from arena.random_moves import random_move
from nightpact.matches.lineup import AGENT, Lineup, random_seed
from nightpact.matches.runs import Run
from nightpact.matches.seating import SeatedMatch, outages_as_connection_errors, prove_models
from nightpact.matches.turn import Turn

Info = dict[str, Any]

LONGEST_TEXT: Final = LARGEST_REPLY
_OF_A_TURN: Final = ("round", "window", "schema", "reply_schema", "prompt", "standings")
_NO_MOVE: Final = {"type": "object", "properties": {}, "additionalProperties": False}


class AnyText(Text):
    """Players write in every script, and gymnasium's own space must list its characters."""

    def __init__(self) -> None:
        super().__init__(LONGEST_TEXT, min_length=0)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= LONGEST_TEXT


class Moves(AnyText):
    """A move as JSON text. A sample is a random legal move of the coming window."""

    menu: Menu | None = None

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        random = Random(int(self.np_random.integers(2**63)))
        return json.dumps(random_move(self.menu, random) if self.menu else {})


class Handed(Instant):
    """Plays the reply that the environment's caller has handed in."""

    reply: Reply

    def decide(self, briefing: Briefing) -> Reply:
        return self.reply


class MatchEnv(ParallelEnv):  # type: ignore[misc]
    """Every agent stays until the end, since one that is out may yet win, as with its team."""

    metadata: ClassVar[dict[str, Any]] = {"name": "nightpact", "render_modes": ["ansi"]}

    def __init__(self, lineup: Lineup, render_mode: str | None = None) -> None:
        self.possible_agents = [
            p for p, kind in lineup.seats.items() if lineup.plays(kind) == AGENT
        ]
        if not self.possible_agents:
            raise BadSetup(f'No seat is "{AGENT}". For a match with none, use nightpact.play.')
        if render_mode not in (None, "ansi"):
            raise BadSetup('The only render mode is "ansi".')
        self.render_mode = render_mode
        self.agents: list[str] = []
        self.observation_spaces = {agent: AnyText() for agent in self.possible_agents}
        self.action_spaces = {agent: Moves() for agent in self.possible_agents}
        self._run, self._episodes = Run(lineup, str(random_seed())), 0
        self._handed = {agent: Handed() for agent in self.possible_agents}
        self._briefings: dict[str, Briefing] = {}
        self._seated: SeatedMatch | None = None

    def observation_space(self, agent: str) -> AnyText:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Moves:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, str], dict[str, Info]]:
        """Without a seed, the next match of the last seed's run. The rules are set in `env`."""
        lineup = self._run.lineup
        if seed is not None:
            self._run, self._episodes = Run(lineup, str(int(seed))), 0
        self._episodes += 1
        with outages_as_connection_errors():
            if self._seated is None:
                prove_models(lineup)
            self._seated = SeatedMatch(lineup, self._run.seed_of(self._episodes))
            self._seated.agents |= self._handed
            self.agents = list(self.possible_agents)
            self._play_until_an_agent_moves()
        return self._observe({})

    def step(
        self, actions: Mapping[str, object]
    ) -> tuple[dict[str, str], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        """An action is a dict, or text that ends in one as JSON. One that isn't due is ignored."""
        if not self.agents:
            raise RuntimeError("No episode is being played. Call reset().")
        if strangers := actions.keys() - self.agents:
            raise ValueError(f"{min(map(repr, strangers))} is not one of env.agents.")
        problems = {}
        for agent, briefing in self._briefings.items():
            self._handed[agent].reply, problems[agent] = _read(actions.get(agent), briefing)
        with outages_as_connection_errors():
            next(self._playing.table.play(), None)
            self._play_until_an_agent_moves()

        observations, infos = self._observe(problems)
        match, agents = self._playing.match, self.agents
        is_over = match.window is None
        winners = match.terms.game.placings(match.referee.state)[0] if is_over else ()
        rewards = {agent: 1 / len(winners) if agent in winners else 0.0 for agent in agents}
        self.agents = [] if is_over else agents
        ended, truncated = dict.fromkeys(agents, is_over), dict.fromkeys(agents, False)
        return observations, rewards, ended, truncated, infos

    def record(self) -> dict[str, Any]:
        """The finished episode's record, as `nightpact.play` gives it."""
        if self._playing.match.window:
            raise RuntimeError("The episode has a record only once it has finished.")
        return self._playing.record().model_dump(mode="json")

    def render(self) -> str:
        """The match so far, as a spectator has seen it."""
        return "\n".join(map(told_plainly, visible(self._playing.match.events, None)))

    @property
    def _playing(self) -> SeatedMatch:
        if self._seated is None:
            raise RuntimeError("No episode has begun. Call reset().")
        return self._seated

    def _play_until_an_agent_moves(self) -> None:
        table, self._briefings = self._playing.table, {}
        while window := table.match.window:
            if actors := [actor for actor in window.actors if actor in self._handed]:
                self._briefings = table.briefings(actors)
                return
            next(table.play())

    def _observe(self, problems: Mapping[str, list[str]]) -> tuple[dict[str, str], dict[str, Info]]:
        observations, infos = {}, {}
        match = self._playing.match
        for agent in self.agents:
            briefing = self._briefings.get(agent)
            self.action_spaces[agent].menu = briefing.menu if briefing else None
            own = next(row for row in match.standings if row.player == agent)
            info: Info = {"to_move": bool(briefing), "problems": problems.get(agent, [])}
            info |= {"place": own.place, "score": own.score, "out": own.out}
            if briefing:
                turn = Turn(briefing, Random(), {}, self._playing.given[agent].persona or "")
                info |= {name: getattr(turn, name) for name in _OF_A_TURN}
                text = "\n\n".join(message["content"] for message in turn.prompt)
            else:
                info["schema"] = dict(_NO_MOVE)
                news = "You have no move now." if match.window else "The match is over."
                text = f"{match.terms.game.scoreboard(match.view_by_day(agent))}\n\n{news}"
            observations[agent], infos[agent] = text, info
        return observations, infos


def _read(action: object, briefing: Briefing) -> tuple[Reply, list[str]]:
    """The reply that is played, and why it is the fallback, if it is."""
    cause = Cause.UNREADABLE
    try:
        answer = last_object(action) if isinstance(action, str) else action
        problems = ["Give a dict, or JSON text; {} is the empty move."]
    except Unreadable as reason:
        answer, problems = None, [f"It can't be read, as {reason}"]
    if isinstance(answer, Mapping):
        cause, problems = Cause.ILLEGAL, faults_and_waste(answer, briefing.menu)
        if not problems:
            return legal_reply(answer, briefing), []
    return Reply(briefing.menu.fallback(), notes=briefing.notes, default=cause), problems
