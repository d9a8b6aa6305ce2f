"""Where tonight's choices would leave a player, by the referee's own scoring."""

from collections.abc import Mapping, Sequence

from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import Trio
from arena.games.pact.scoring import after_dawn, rounds_in, state_after, supposed
from arena.games.pact.standings import standings
from arena.ranking import Standing


class Forecast:
    def __init__(self, knowledge: Knowledge) -> None:
        view = knowledge.view
        self._state = state_after(view.terms, rounds_in(view.memory.past))
        self._me, self._round, self._is_final = view.me, knowledge.round, knowledge.is_final
        self._pledged = knowledge.pledged_to_betray
        self._pacts = {
            trio: supposed(self._round, trio, self._pledged.get(trio, ()))
            for trio in knowledge.board.sealed
        }

    @property
    def premise(self) -> str:
        if not self._pledged:
            return "everyone honored"
        return "those who promised BETRAY in your hearing kept their word, and the rest honored"

    def standings(self, betrayers: Mapping[Trio, Sequence[str]]) -> list[Standing]:
        """Of tonight's players, if no more pacts seal, and the premise holds in all but these."""
        changed = {trio: supposed(self._round, trio, names) for trio, names in betrayers.items()}
        pacts = list((self._pacts | changed).values())
        return list(standings(after_dawn(self._state, pacts))[: len(self._state.living)])

    def place(self, rows: Sequence[Standing]) -> str:
        own = next(row for row in rows if row.player == self._me)
        tied = " on a tiebreak" if [row.score for row in rows].count(own.score) > 1 else ""
        fate = " (out)" if own.out else " (a win)" if self._is_final and own.place == 1 else ""
        return f"place {own.place}{tied}{fate}"
