"""Survivors by their banks, then everyone else by how long they lasted."""

from typing import Final, NamedTuple

from arena.games.trust.state import StageName, State
from arena.names import alphabet
from arena.ranking import Criterion, Ranking, Standing

DEAD: Final = "Dead"
LEFT: Final = "Left"


class _Career(NamedTuple):
    player: str
    bank: int
    # Empty for a survivor.
    fate: str = ""
    round: int = 0
    window: int = 0


_PLACES: Final = Ranking[_Career](
    Criterion("survival", lambda career: bool(career.fate)),
    Criterion("the earlier exit", lambda career: -career.round),
    Criterion("the earlier exit", lambda career: career.fate == LEFT),
    Criterion("the earlier exit", lambda career: -career.window),
    Criterion("bank", lambda career: -career.bank),
)


def standings(state: State) -> tuple[Standing, ...]:
    if state.round == 1 and not state.out and state.stage is not StageName.OVER:
        return tuple(Standing(one.player, place=None, score=one.bank) for one in state.living)

    careers = [_Career(account.player, account.bank) for account in state.living]
    careers += [
        _Career(gone.player, gone.bank, DEAD, gone.round)
        if gone.window is None
        else _Career(gone.player, gone.bank, LEFT, gone.round, gone.window)
        for gone in sorted(state.out, key=lambda gone: alphabet(gone.player))
    ]
    return tuple(
        Standing(player, place, bank, out=bool(fate), tiebreak=tiebreak, remark=fate)
        for place, (player, bank, fate, *_), tiebreak in _PLACES.scored(careers, lambda c: c.bank)
    )
