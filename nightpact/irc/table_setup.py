"""What all of a run's games share: the options, the agents, the budget, and the records' folder."""

import logging
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Final

from agents.llm.providers import Providers
from arena.errors import BadSetup
from arena.game import Terms
from arena.games import find_game
from arena.games.trust.rules import TrustOptions
from nightpact.irc.seats import Seats
from nightpact.matches.budget import Budget
from nightpact.matches.costs import cap_for
from nightpact.matches.lineup import Lineup
from nightpact.matches.seating import SeatedMatch

log = logging.getLogger(__name__)

GAME: Final = find_game("trust")
# A person's kind of seat, in a record.
PERSON: Final = "person"


class TableSetup:
    def __init__(
        self,
        records: Path,
        providers: Providers,
        *,
        seats: Sequence[str],
        players: int | None,
        options: Mapping[str, Any],
        cap: int | None,
    ) -> None:
        """Raises BadSetup. The cap is in microdollars, for all its games together."""
        # The lineup is given no options, as it would refuse an endless game.
        self.lineup = Lineup.agree(GAME, providers, seats=seats, players=players, options={})
        size = len(self.lineup.seats)
        self.options: TrustOptions = GAME.read_options(options, size, endless=True)
        self.lobby_size = players or GAME.seats[-1]
        self._kinds = list(self.lineup.seats.values()) if seats else []
        self.budget = Budget(cap_for(self.lineup, cap), expected=0)
        self._records = records
        try:
            records.mkdir(mode=0o700, parents=True, exist_ok=True)
            TemporaryFile(dir=records).close()
        except OSError as error:
            raise BadSetup(
                f"Can't keep records in {records}: {error.strerror}. Set NIGHTPACT_IRC_RECORDS to a"
                " folder that you can write to."
            ) from None

    def agents_beside(self, people: int) -> int:
        return max(len(self._kinds) - people, 0)

    def seat(self, seats: Seats) -> SeatedMatch:
        """Name the seats, and fill the empty ones."""
        agents = seats.name_all(self.agents_beside(len(seats)), GAME)
        players = [seat.name for seat in seats]
        terms = Terms.agree(GAME, players, self.options.model_dump(), endless=True)
        kinds = dict(zip(agents, self._kinds, strict=False))
        lineup = replace(self.lineup, terms=terms, seats=kinds)
        return SeatedMatch(lineup, secrets.token_hex(16), self.budget)

    def save_record(self, seated: SeatedMatch) -> None:
        """Write a finished game's record. A full disk is no reason to stop hosting."""
        record = seated.record()
        record.seats = dict.fromkeys(record.players, PERSON) | record.seats
        path = self._records / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{record.digest[:8]}.json"
        try:
            self._records.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.write_text(record.model_dump_json() + "\n", encoding="utf-8")
        except OSError as error:
            log.error(
                "Can't write %s: %s. It is: %s", path, error.strerror, record.model_dump_json()
            )
