"""Who plays a match and by which rules."""

import re
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from math import ceil
from typing import Any, Final, NamedTuple, Self

from agents.bots import HOUSE_BOTS, find_bot
from agents.cast import stock_names
from agents.contract import Coaching
from agents.llm.prompts import shared_prompt
from agents.llm.provider import HOW_TO_ADD_A_MODEL, Effort, Provider
from agents.llm.providers import Providers, UnknownModel
from arena import codec
from arena.chain import canonical, digest_of
from arena.errors import BadSetup
from arena.game import AnyGame, Terms
from arena.names import find_name
from arena.record import Labelled
from arena.text import counted, listed, quoted
from nightpact.matches import own_bots
from nightpact.matches.lineup_file import LLM, WrittenSeat
from nightpact.matches.own_bots import Function
from nightpact.names import admit_name

# In `nightpact.env`, a seat that its caller moves.
AGENT: Final = "agent"


class Coached(NamedTuple):
    """A seat to which a lineup file has given a label of its own."""

    plays: str
    persona: str | None
    coaching: Coaching
    prompt: str | None = None
    temperature: float | None = None
    reasoning: Effort | None = None

    @property
    def digest(self) -> str:
        settings = [self.prompt, self.temperature, self.reasoning]
        # Records hold this digest, so a seat that sets none of the three must keep its own.
        varied = settings if any(one is not None for one in settings) else []
        return digest_of(canonical([self.persona, codec.dump(self.coaching), *varied]))[:12]

    def calling(self, provider: Provider) -> Provider:
        """Its model's settings, with the seat's own in their place."""
        own = {"temperature": self.temperature, "reasoning_effort": self.reasoning}
        body = {key: one for key, one in provider.extra_body.items() if own.get(key) is None}
        body |= {} if self.temperature is None else {"temperature": self.temperature}
        reasoning = self.reasoning or provider.reasoning
        return provider.model_copy(update={"extra_body": body, "reasoning": reasoning})


@dataclass(frozen=True)
class Lineup:
    terms: Terms
    # For each player, its kind of seat: a bot's name, "llm:MODEL", an import path or a label.
    seats: Mapping[str, str]
    # The user's own bots, by kind of seat.
    functions: Mapping[str, Function]
    providers: Providers
    # By label.
    coached: Mapping[str, Coached] = field(default_factory=dict)

    @classmethod
    def agree(
        cls,
        game: AnyGame,
        providers: Providers,
        *,
        seats: Sequence[str | Function | WrittenSeat] = (),
        names: Sequence[str] = (),
        players: int | None = None,
        options: Mapping[str, Any],
        has_agents: bool = False,
    ) -> Self:
        """A checked lineup, or BadSetup. With `has_agents`, a seat may be AGENT."""
        seats = [one for seat in seats for one in _each_of(seat)]
        count = (len(names) or max(game.usual_seats, len(seats))) if players is None else players
        if names and len(names) != count:
            raise BadSetup(f"{counted(len(names), 'name')} can't name {count} players.")
        game.read_options(options, count)
        if len(seats) > count:
            raise BadSetup(f"{len(seats)} seats are too many for {counted(count, 'player')}.")

        admitted: list[str] = []
        for typed in names or stock_names(game.reserved_names)[:count]:
            admitted.append(admit_name(typed, game, admitted))
        terms = Terms.agree(game, admitted, options)
        reader = _SeatReader(terms, providers, has_agents)
        kinds = reader.read(seats or [bot.name for bot in HOUSE_BOTS[game.name]])
        seated = dict(zip(admitted, cycle(kinds), strict=False))
        return cls(terms, seated, reader.functions, providers, reader.coached)

    def plays(self, kind: str) -> str:
        """The bot, model or import path that a kind of seat stands for."""
        return self.coached[kind].plays if kind in self.coached else kind

    @property
    def labels(self) -> dict[str, Labelled]:
        return {
            label: Labelled(plays=one.plays, coaching=one.digest)
            for label, one in self.coached.items()
        }

    @property
    def warnings(self) -> list[str]:
        """Of red lines that can never apply."""
        game = self.terms.game
        sizes = game.field_sizes(self.terms.options, len(self.seats))
        return [
            f"{label}: {warning}"
            for label, one in self.coached.items()
            for warning in game.red_lines.never_applying(one.coaching.red_lines, label, sizes)
        ]

    @property
    def models(self) -> dict[str, str]:
        """For each player that is a model, the model's name."""
        return {
            player: plays.removeprefix(f"{LLM}:")
            for player, kind in self.seats.items()
            if (plays := self.plays(kind)).startswith(f"{LLM}:")
        }

    @property
    def model_settings(self) -> dict[str, Provider]:
        """By name, each model that has a seat."""
        return {name: self.providers.find(name) for name in self.models.values()}

    def provider_of(self, player: str) -> Provider:
        """The settings with which that model's seat is called."""
        provider = self.providers.find(self.models[player])
        coached = self.coached.get(self.seats[player])
        return coached.calling(provider) if coached else provider

    @property
    def unpriced(self) -> list[Provider]:
        return [model for model in self.model_settings.values() if not model.has_a_price]

    @property
    def matches_at_once(self) -> int:
        """How many matches it takes to reach the tightest provider's limit on calls at once."""
        seated = [self.providers.find(name) for name in self.models.values()]
        seats = Counter(model.name for model in seated)
        return min(ceil(model.concurrency / seats[model.name]) for model in seated)

    @property
    def prompt(self) -> str:
        return shared_prompt(self.terms.rulebook) if self.models else ""

    @property
    def patience(self) -> float:
        return self.providers.patience


class _SeatReader:
    """Turns seats as they were given into kinds of seat, and keeps what each kind stands for."""

    def __init__(self, terms: Terms, providers: Providers, has_agents: bool) -> None:
        self.functions: dict[str, Function] = {}
        self.coached: dict[str, Coached] = {}
        self._terms, self._providers, self._has_agents = terms, providers, has_agents

    def read(self, seats: Sequence[str | Function | WrittenSeat]) -> list[str]:
        kinds, unlabelled = [], set()
        for number, seat in enumerate(seats, start=1):
            if isinstance(seat, WrittenSeat):
                try:
                    kinds.append(self._label(seat, number))
                except BadSetup as error:
                    raise BadSetup(f"Seat {number} of the lineup. {error}") from None
            else:
                kinds.append(self._kind(seat))
                unlabelled.add(kinds[-1])
        if clash := unlabelled & self.coached.keys():
            raise BadSetup(f"The label {quoted(min(clash))} is the name of another seat's player.")
        return kinds

    def _label(self, seat: WrittenSeat, number: int) -> str:
        if len(items(seat.plays)) > 1:
            raise BadSetup("With a label or coaching, `plays` names just one player.")
        coaching = seat.coaching(self._terms)
        plays = self._kind(_with_its_provider(seat, self._providers))
        _check_experiment(seat, reads_prompt=plays in self.functions or plays == AGENT)
        own = Coached(plays, seat.persona, coaching, seat.prompt, seat.temperature, seat.reasoning)
        label = seat.label or f"{plays} (seat {number})"
        if self.coached.setdefault(label, own) != own:
            raise BadSetup(f"Another kind of seat is called {quoted(label)} already.")
        return label

    def _kind(self, seat: str | Function) -> str:
        if callable(seat):
            return self._register(own_bots.kind_of(seat), seat)
        if self._has_agents and find_name(seat, [AGENT]):
            return AGENT
        word, _, model = seat.partition(":")
        if word.strip().lower() == LLM:
            return f"{LLM}:{self._provider(model.strip()).full_name}"
        if own_bots.is_import_path(seat):
            return self._register(*own_bots.imported(seat))
        try:
            return find_bot(self._terms.game.name, seat, in_lab=True).name
        except BadSetup as error:
            raise BadSetup(
                f"{error} For a model, use {LLM} or {LLM}:MODEL; for a bot of your own, its import"
                " path, such as mybots.wary."
            ) from None

    def _provider(self, model: str) -> Provider:
        if not self._providers:
            raise BadSetup(f"An {LLM} seat needs a model server. {HOW_TO_ADD_A_MODEL}")
        try:
            return self._providers.find(model or self._providers.default)
        except UnknownModel as error:
            raise BadSetup(str(error)) from None

    def _register(self, name: str, function: Function) -> str:
        """The function's kind of seat. Functions with one name, such as lambdas, are numbered."""
        own_bots.check_function(name, function)
        kind, number = name, 1
        while self.functions.setdefault(kind, function) != function:
            number += 1
            kind = f"{name} {number}"
        return kind


def random_seed() -> int:
    return secrets.randbelow(10**9)


def items(typed: str) -> list[str]:
    return [item.strip() for item in re.split("[,;]", typed) if item.strip()]


def _each_of(seat: str | Function | WrittenSeat) -> Sequence[str | Function | WrittenSeat]:
    """A file's seat that says only who plays is read as --seats is, and may list several."""
    if isinstance(seat, WrittenSeat) and not (seat.label or seat.is_coached):
        return items(seat.plays) or [seat.plays]
    return [seat]


def _with_its_provider(seat: WrittenSeat, providers: Providers) -> str:
    """`plays`, as it would be written with no `provider` beside it."""
    if not (seat.provider and seat.is_a_model):
        return seat.plays
    model, known = seat.plays.partition(":")[2].strip(), providers.names
    if not (provider := find_name(seat.provider, known)):
        advice = f"Choose {listed(known, 'or')}." if known else "Set NIGHTPACT_PROVIDERS to a file."
        raise BadSetup(f"There is no provider called {quoted(seat.provider)}. {advice}")
    if not model:
        raise BadSetup(f"Say which of that provider's models plays, as {LLM}:MODEL.")
    alone, _, written = model.rpartition("@")
    if (other := find_name(written, known) if alone else None) not in (None, provider):
        raise BadSetup(f"`plays` names the provider {other}, and `provider` another.")
    return f"{LLM}:{alone if other else model}@{provider}"


def _check_experiment(seat: WrittenSeat, *, reads_prompt: bool) -> None:
    """A setting that would do nothing is refused, or an experiment could vary nothing."""
    idle = [key for key in seat.experiment_keys if not (reads_prompt and key == "prompt")]
    if idle and not seat.is_a_model:
        raise BadSetup(f"{quoted(seat.plays)} is no model, so it has no use for {listed(idle)}.")
