"""Version 1 of the rules, under which stored matches replay and finish. It must never change.

By default it has no cap on healing.
"""

from collections.abc import Mapping
from typing import Any, Final

from arena.games.weapons.game import Weapons
from arena.games.weapons.rules import WeaponsOptions

DEFAULTS: Final = {"heal_cap": None}


class WeaponsV1(Weapons):
    version = 1

    def read_options(
        self, raw: Mapping[str, Any], seats: int, *, endless: bool = False
    ) -> WeaponsOptions:
        return super().read_options({**DEFAULTS, **raw}, seats, endless=endless)
