"""Lines that are waiting to be sent, or for the server to confirm them."""

from dataclasses import dataclass
from typing import Final, Protocol

from nightpact.irc.lines import pieces

# How many lines may be waiting in answer to one player, one spectator, and all spectators.
PLAYER_QUOTA: Final = 12
SPECTATOR_QUOTA: Final = 4
ALL_SPECTATORS_QUOTA: Final = 12
# Past this many, nobody new is let into a lobby, so a crowd can't fill the memory either.
CROWDED: Final = 100
# A server may hang up because of what a line says, so no line is sent again for ever.
MOST_SENDINGS: Final = 3


class Addressee(Protocol):
    @property
    def address(self) -> str | None:
        """Asked only as a line goes out, since a nick may change hands. None while away."""

    @property
    def may_return(self) -> bool: ...


@dataclass(frozen=True)
class Asker:
    """Whom a reply is for. Replies count against a quota, and the game's own lines don't."""

    userhost: str
    is_player: bool


@dataclass(eq=False)
class _Line:
    to: Addressee
    text: str
    asker: Asker | None
    sendings: int = 0


class Outbox:
    """First come, first sent. Each asker has a quota, so replies can't long delay the game."""

    def __init__(self) -> None:
        self._waiting: list[_Line] = []
        self._sent: list[_Line] = []
        # Those whom the server won't deliver to, and the game's lines that are kept for them.
        self._refused: dict[Addressee, list[_Line]] = {}

    @property
    def unconfirmed(self) -> int:
        return len(self._sent)

    @property
    def is_behind(self) -> bool:
        """Whether the game has said something that has yet to reach those who are there."""
        return any(not line.asker and line.to.address for line in (*self._sent, *self._waiting))

    @property
    def is_crowded(self) -> bool:
        return sum(bool(line.asker) for line in self._waiting) >= CROWDED

    def has_room_for(self, asker: Asker) -> bool:
        askers = [line.asker for line in self._waiting if line.asker]
        if asker.is_player:
            return askers.count(asker) < PLAYER_QUOTA
        spectators = sum(not other.is_player for other in askers)
        return askers.count(asker) < SPECTATOR_QUOTA and spectators < ALL_SPECTATORS_QUOTA

    def say(self, to: Addressee, text: str, speaker: str = "") -> None:
        """A line of the game's, which no quota limits."""
        self._waiting += (_Line(to, piece, None) for piece in pieces(text, speaker))

    def answer(self, asker: Asker, to: Addressee, *texts: str) -> None:
        if self.has_room_for(asker):
            self._waiting += (_Line(to, piece, asker) for text in texts for piece in pieces(text))

    def take(self) -> tuple[str, str] | None:
        """The next line to send: its target, and its text."""
        self._waiting = [line for line in self._waiting if line.to.address or line.to.may_return]
        for line in self._waiting:
            if address := line.to.address:
                self._waiting.remove(line)
                self._sent.append(line)
                line.sendings += 1
                return address, line.text
        return None

    def confirm(self) -> None:
        """The server has dealt with all that was sent. Whoever it reached gets what was kept."""
        reached = {line.to.address for line in self._sent}
        self._sent = []
        for to in list(self._refused):
            if to.address in reached or not (to.address or to.may_return):
                self._waiting += self._refused.pop(to)

    def refuse(self, to: Addressee) -> bool:
        """The server has dropped a line. True if it is the first since one got through."""
        is_first = all(other.address != to.address for other in self._refused)
        self._refused.setdefault(to, [])
        for line in [line for line in self._sent if line.to.address == to.address]:
            self._sent.remove(line)
            if not line.asker and line.sendings < MOST_SENDINGS:
                self._refused.setdefault(line.to, []).append(line)
        return is_first

    def recall(self, address: str | None = None) -> None:
        """Send again what may not have reached this address, or any. Twice is better than never."""
        lost = [line for line in self._sent if address in (None, line.to.address)]
        self._sent = [line for line in self._sent if line not in lost]
        self._waiting[:0] = [line for line in lost if line.sendings < MOST_SENDINGS]
