"""Who holds each seat, and what it is called: by one name in the match, by its nick on IRC."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count

from agents.cast import stock_names
from arena.errors import BadSetup
from arena.game import AnyGame
from arena.names import LONGEST
from nightpact.irc.channel import Channel, Person
from nightpact.names import admit_name


@dataclass(eq=False)
class Seat:
    # What it is shown as, and named by in an order.
    nick: str
    # None for an agent.
    person: Person | None = None
    # Its name in the match, and its nick when the match began.
    name: str = ""
    first_nick: str = ""
    # While this is true, private lines are kept for its person until they come back.
    may_return: bool = False
    # While its person is away: the first round that they will have missed from its start.
    away_from: int = 0

    @property
    def address(self) -> str | None:
        return self.person.address if self.person else None

    @property
    def is_away(self) -> bool:
        return self.person is not None and not self.person.is_here


class Seats:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self.all: list[Seat] = []

    def __iter__(self) -> Iterator[Seat]:
        return iter(self.all.copy())

    def __len__(self) -> int:
        return len(self.all)

    def of(self, person: Person) -> Seat | None:
        return next((seat for seat in self.all if seat.person is person), None)

    def called(self, nick: str) -> Seat | None:
        fold = self._channel.fold
        return next((seat for seat in self.all if fold(seat.nick) == fold(nick)), None)

    def named(self, name: str) -> Seat:
        return next(seat for seat in self.all if seat.name == name)

    def nick(self, name: str) -> str:
        return self.named(name).nick

    def left_by(self, person: Person) -> Seat | None:
        """The empty seat that is theirs. Of several with their user@host, the nick must tell."""
        own = [s for s in self if s.is_away and s.person and s.person.userhost == person.userhost]
        if len(own) > 1:
            own = [seat for seat in own if seat is self.called(person.nick)]
        return own[0] if own else None

    def call(self, seat: Seat, nick: str) -> Seat | None:
        """Give the seat this nick. Any other seat that had it is renamed, and returned."""
        other = self.called(nick)
        seat.nick = nick
        if not other or other is seat:
            return None
        # No nick can hold a dot.
        other.nick += f".{self.all.index(other) + 1}"
        return other

    def name_all(self, agents: int, game: AnyGame) -> list[str]:
        """Fix the people's names, and seat so many agents. Gives the agents' names."""
        names: list[str] = []
        for seat in self:
            stem = seat.nick.replace("\\", "|")[: LONGEST - 3]
            numbered = (f"{start}_{number}" for number in count(1) for start in (stem, "Player"))
            tries = chain([seat.nick], numbered)
            seat.name = next(name for name in tries if _is_legal(name, names, game))
            seat.first_nick, seat.may_return = seat.nick, True
            names.append(seat.name)
        taken = [
            *names,
            *game.reserved_names,
            self._channel.own_nick,
            *(seat.nick for seat in self),
        ]
        free = stock_names(taken)
        # A spectator's words must not pass for an agent's, if that can be helped.
        free.sort(key=lambda name: self._channel.find(name) is not None)
        self.all += (Seat(name, name=name, first_nick=name) for name in free[:agents])
        return free[:agents]

    def with_nicks(self, talk: str) -> str:
        """An agent's words, for people."""
        return _swapped(talk, {seat.name: seat.nick for seat in self})

    def with_names(self, talk: str) -> str:
        """A person's words, for agents. A first nick is left alone, as a name is made from it."""
        return _swapped(talk, {s.nick: s.name for s in self if s.nick != s.first_nick})


def _is_legal(name: str, taken: list[str], game: AnyGame) -> bool:
    try:
        return admit_name(name, game, taken) == name
    except BadSetup:
        return False


def _swapped(text: str, words: Mapping[str, str]) -> str:
    return re.sub(r"[-\w\[-`{-}]+(\.[0-9]+)?", lambda word: words.get(word[0], word[0]), text)
