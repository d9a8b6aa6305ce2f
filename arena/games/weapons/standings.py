"""The living by their macks, then the Dead by how long they lasted."""

from collections.abc import Iterable
from typing import Final

from arena.games.weapons.state import Fighter
from arena.ranking import Chain, Link, Standing

DEAD: Final = "Dead"

PLACES: Final = Chain[Fighter](
    Link("survival", lambda fighter: not fighter.is_alive),
    Link("the later death", lambda fighter: -(fighter.died or 0)),
    Link("macks", lambda fighter: -fighter.macks),
)


def standings(fighters: Iterable[Fighter], played: int) -> tuple[Standing, ...]:
    rows: list[Standing] = []
    for place, fighter, link in PLACES.placed(fighters):
        rows.append(
            Standing(
                fighter.player,
                place=place if played else None,
                score=fighter.macks,
                tiebreak=link if rows and rows[-1].score == fighter.macks else None,
                remark="" if fighter.is_alive else DEAD,
            )
        )
    return tuple(rows)
