"""Running totals over any number of matches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from arena.game import AnyGame
from arena.statistics import Question, Rate
from nightpact.lab.figures import Answers, Figures, Kind, Liar, Numbering, Position
from nightpact.lab.outcomes import Outcome, Setup, Showing
from nightpact.lab.rates import ByMatch, Count
from nightpact.lab.win_rates import Estimate, Wins


@dataclass(slots=True)
class _KindTotals:
    """The totals of one kind of seat."""

    habits: list[ByMatch]
    wins: Wins = field(default_factory=Wins)
    beaten: ByMatch = field(default_factory=ByMatch)
    defaults: ByMatch = field(default_factory=ByMatch)
    microdollars: int | None = 0

    def add(self, showings: Sequence[Showing], players: int) -> None:
        """All its seats in one match."""
        self.beaten.add(*beaten_by(showings, players))
        for number, habit in enumerate(self.habits):
            habit.add(*pooled(showing.habits[number] for showing in showings))
        self.defaults.add(*pooled(showing.defaults for showing in showings))
        costs = [self.microdollars, *(showing.microdollars for showing in showings)]
        self.microdollars = None if None in costs else sum(filter(None, costs))

    def kind(self, name: str, players: int) -> Kind:
        beaten = self.beaten.share()
        place = Estimate(
            *(1 + one * (players - 1) for one in (beaten.rate, beaten.low, beaten.high))
        )
        habits = tuple(habit.share() for habit in self.habits)
        return Kind(
            name, self.wins.estimate(), place, habits, self.defaults.share(), self.microdollars
        )


class Totals:
    """The totals of matches with one setup. The matches themselves are not kept."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self.matches = 0
        # Records that were left out, as their match had been counted.
        self.copies = 0
        self._setup: Setup | None = None
        self._kinds: dict[str, _KindTotals] = defaultdict(
            lambda: _KindTotals(habits=[ByMatch() for _ in game.habits])
        )
        self._by_seat: dict[int, Wins] = defaultdict(Wins)
        self._by_alphabet: dict[int, Wins] = defaultdict(Wins)
        # By the question and the answer.
        self._verdicts: dict[tuple[str, str], ByMatch] = defaultdict(ByMatch)
        # The lies that paid, by the liar's kind and the listener's (None for any).
        self._lies: dict[tuple[str, str | None], ByMatch] = defaultdict(ByMatch)

    def add(self, outcome: Outcome) -> None:
        self._setup = outcome.setup
        self.matches += 1
        self._add_verdicts(outcome)
        self._add_lies(outcome)
        players = len(outcome.showings)
        winning = [showing.kind for showing in outcome.showings if showing.won]
        winners = len(winning)
        for kind, held in Counter(showing.kind for showing in outcome.showings).items():
            self._kinds[kind].wins.add(
                held=held, winning=winning.count(kind), winners=winners, players=players
            )
            self._kinds[kind].add([one for one in outcome.showings if one.kind == kind], players)
        for seat, showing in enumerate(outcome.showings):
            for wins in (self._by_seat[seat], self._by_alphabet[showing.in_alphabet]):
                wins.add(held=1, winning=showing.won, winners=winners, players=players)

    def figures(self) -> Figures:
        assert self._setup, "A report needs a match."
        kinds = sorted(
            (totals.kind(name, self._setup.seats) for name, totals in self._kinds.items()),
            key=lambda kind: (-kind.wins.rate, kind.mean_place.value, kind.name),
        )
        seats = range(self._setup.seats)
        tests = len(self._by_seat) + len(self._by_alphabet)
        by_seat, by_alphabet = (
            _positions([numbering[index] for index in seats], tests)
            for numbering in (self._by_seat, self._by_alphabet)
        )
        return Figures(
            self.game,
            self._setup,
            self.matches,
            kinds=tuple(kinds),
            numberings=(
                Numbering("seat", "seat", by_seat),
                Numbering("alphabet", "place in the alphabet", by_alphabet),
            ),
            questions=tuple(map(self._answers, self.game.questions)),
            liars=self._liars([kind.name for kind in kinds]),
            copies=self.copies,
        )

    def _add_verdicts(self, outcome: Outcome) -> None:
        given, asked = Counter(outcome.verdicts), Counter(label for label, _ in outcome.verdicts)
        for question in self.game.questions:
            for answer in question.answers:
                key = question.label, answer
                self._verdicts[key].add(given[key], asked[question.label])

    def _add_lies(self, outcome: Outcome) -> None:
        told: dict[tuple[str, str | None], list[bool]] = defaultdict(list)
        for liar, listeners, paid in outcome.deceits:
            for kind in {None, *listeners}:
                told[liar, kind].append(paid)
        for key, lies in told.items():
            self._lies[key].add(sum(lies), len(lies))

    def _liars(self, kinds: Sequence[str]) -> tuple[Liar, ...]:
        liars = (
            Liar(liar, lies, {kind: self._lies[liar, kind].share() for kind in kinds})
            for liar in kinds
            if (lies := self._lies[liar, None].share()).chances
        )
        return tuple(sorted(liars, key=lambda liar: -liar.lies.chances))

    def _answers(self, question: Question) -> Answers:
        rates = {one: self._verdicts[question.label, one].share() for one in question.answers}
        return Answers(question.label, rates)


def _positions(numbering: Sequence[Wins], tests: int) -> tuple[Position, ...]:
    return tuple(
        Position(number, wins.estimate(), min(1, tests * wins.p_value(1 / len(numbering))))
        for number, wins in enumerate(numbering, start=1)
    )


def pooled(rates: Iterable[Rate]) -> Rate:
    times, chances = zip(*rates, strict=True)
    return Rate(sum(times), sum(chances))


def beaten_by(showings: Sequence[Showing], players: int) -> Count:
    """A mean place as a rate: of these seats' rivals, those that finished above them."""
    return sum(showing.place - 1 for showing in showings), len(showings) * (players - 1)
