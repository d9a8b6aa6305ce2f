"""Who plays a match and by which rules, and seating them for one match."""

import re
import secrets
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from math import ceil
from typing import Any, NamedTuple, Self

from agents.bots import HOUSE_BOTS, find_bot
from agents.cast import NAMES, stock_persona
from agents.contract import Agent, Coaching
from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.faults import Outage
from agents.llm.probe import OnOutage, prove
from agents.llm.prompts import shared_prompt
from agents.llm.provider import HOW_TO_ADD_A_MODEL, Provider
from agents.llm.providers import Providers, UnknownModel
from agents.table import Table
from arena import codec
from arena.chain import canonical, digest_of
from arena.errors import BadSetup
from arena.game import AnyGame, Terms
from arena.match import Match
from arena.names import find_name
from arena.record import Labelled, Record
from arena.text import counted, quoted
from nightpact.matches import own_bots
from nightpact.matches.budget import Budget, SeatMeter
from nightpact.matches.lineup_file import LLM, WrittenSeat
from nightpact.matches.own_bots import Function, OwnBot
from nightpact.names import admit_name


class Coached(NamedTuple):
    """A seat to which a lineup file has given a label of its own."""

    plays: str
    persona: str | None
    coaching: Coaching

    @property
    def digest(self) -> str:
        return digest_of(canonical([self.persona, codec.dump(self.coaching)]))[:12]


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
    ) -> Self:
        """A checked lineup, or BadSetup."""
        seats = [one for seat in seats for one in _each_of(seat)]
        count = (len(names) or max(game.usual_seats, len(seats))) if players is None else players
        if names and len(names) != count:
            raise BadSetup(f"{counted(len(names), 'name')} can't name {count} players.")
        game.read_options(options, count)
        if len(seats) > count:
            raise BadSetup(f"{len(seats)} seats are too many for {counted(count, 'player')}.")

        stock = [name for name in NAMES if not find_name(name, game.reserved_names)]
        admitted: list[str] = []
        for typed in names or stock[:count]:
            admitted.append(admit_name(typed, game, admitted))
        functions: dict[str, Function] = {}
        wanted = seats or [bot.name for bot in HOUSE_BOTS[game.name]]
        terms, kinds, coached = Terms.agree(game, admitted, options), [], dict[str, Coached]()
        plain = set()
        for number, seat in enumerate(wanted, start=1):
            if not isinstance(seat, WrittenSeat):
                kinds.append(_kind(seat, game, providers, functions))
                plain.add(kinds[-1])
                continue
            try:
                if len(items(seat.plays)) > 1:
                    raise BadSetup("With a label or coaching, `plays` names just one player.")
                coaching = seat.coaching(terms)
                plays = _kind(seat.plays, game, providers, functions)
                own = Coached(plays, seat.persona, coaching)
                kinds.append(label := seat.label or f"{plays} (seat {number})")
                if coached.setdefault(label, own) != own:
                    raise BadSetup(f"Another kind of seat is called {quoted(label)} already.")
            except BadSetup as error:
                raise BadSetup(f"Seat {number} of the lineup. {error}") from None
        if clash := plain & coached.keys():
            raise BadSetup(f"The label {quoted(min(clash))} is the name of another seat's player.")
        seated = dict(zip(admitted, islice(cycle(kinds), count), strict=True))
        return cls(terms, seated, functions, providers, coached)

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


class SeatedMatch:
    """One match of a lineup: its table, what its models have cost, and then its record."""

    def __init__(
        self,
        lineup: Lineup,
        seed: str,
        budget: Budget | None = None,
        on_outage: Callable[[Outage], None] = lambda outage: None,
    ) -> None:
        self.lineup = lineup
        self.match = Match(lineup.terms, seed)
        self.meters: dict[str, SeatMeter] = {}
        agents: dict[str, Agent] = {}
        models, coaching = lineup.models, {}
        for number, (player, kind) in enumerate(lineup.seats.items()):
            plays, persona = lineup.plays(kind), None
            if coached := lineup.coached.get(kind):
                coaching[player], persona = coached.coaching, coached.persona
            if player in models:
                provider = lineup.providers.find(models[player])
                self.meters[player] = SeatMeter(provider, budget)
                model = Model(provider, provider.model, self.meters[player])
                persona = stock_persona(number) if persona is None else persona
                agents[player] = ModelAgent(model, persona)
            elif plays in lineup.functions:
                agents[player] = OwnBot(plays, lineup.functions[plays])
            else:
                agents[player] = find_bot(lineup.terms.game.name, plays, in_lab=True)
        self.table = Table(self.match, agents, lineup.patience, on_outage, coaching)

    @property
    def spent(self) -> Counter[str]:
        """By each model's name, in microdollars."""
        spent: Counter[str] = Counter()
        for meter in self.meters.values():
            spent[meter.provider.full_name] += meter.microdollars
        return spent

    def record(self) -> Record:
        """Whatever is left of the match is played first."""
        for _ in self.table.play():
            pass
        costs = {
            p: meter.microdollars for p, meter in self.meters.items() if meter.provider.has_a_price
        }
        record = self.match.record(prompt=self.lineup.prompt)
        seats, labels = dict(self.lineup.seats), self.lineup.labels
        return record.model_copy(update={"seats": seats, "labels": labels, "microdollars": costs})


def prove_models(
    lineup: Lineup, budget: Budget | None = None, on_outage: OnOutage = lambda outage: None
) -> list[SeatMeter]:
    """Make each model's test calls, so that a wrong setting can't fill a match with defaults.

    It waits for a server as long as the match would. Raises Outage or CapReached.
    """
    meters = [SeatMeter(provider, budget) for provider in lineup.model_settings.values()]
    for meter in meters:
        model = Model(meter.provider, meter.provider.model, meter)
        prove(model, lineup.terms.game, patience=lineup.patience, on_outage=on_outage)
    return meters


def random_seed() -> int:
    return secrets.randbelow(10**9)


def items(typed: str) -> list[str]:
    return [item.strip() for item in re.split("[,;]", typed) if item.strip()]


def _each_of(seat: str | Function | WrittenSeat) -> Sequence[str | Function | WrittenSeat]:
    """A file's seat that says only who plays is read as --seats is, and may list several."""
    if isinstance(seat, WrittenSeat) and not (seat.label or seat.is_coached):
        return items(seat.plays) or [seat.plays]
    return [seat]


def _kind(
    seat: str | Function, game: AnyGame, providers: Providers, functions: dict[str, Function]
) -> str:
    if callable(seat):
        return _register(own_bots.kind_of(seat), seat, functions)
    word, _, model = seat.partition(":")
    if word.strip().lower() == LLM:
        if not providers:
            raise BadSetup(f"An {LLM} seat needs a model server. {HOW_TO_ADD_A_MODEL}")
        try:
            return f"{LLM}:{providers.find(model.strip() or providers.default).full_name}"
        except UnknownModel as error:
            raise BadSetup(str(error)) from None
    if own_bots.is_import_path(seat):
        return _register(*own_bots.imported(seat), functions)
    try:
        return find_bot(game.name, seat, in_lab=True).name
    except BadSetup as error:
        raise BadSetup(
            f"{error} For a model, use {LLM} or {LLM}:MODEL; for a bot of your own, its import"
            " path, such as mybots.wary."
        ) from None


def _register(name: str, function: Function, functions: dict[str, Function]) -> str:
    """The function's kind of seat. Functions with one name, such as lambdas, are numbered."""
    own_bots.check_function(name, function)
    kind, number = name, 1
    while functions.setdefault(kind, function) != function:
        number += 1
        kind = f"{name} {number}"
    return kind
