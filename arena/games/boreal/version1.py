"""Version 1 of the rules, under which stored matches replay and finish. It must never change.

Its food need counts only the living, at every size of table.
"""

from arena.games.boreal.game import Boreal


class BorealV1(Boreal):
    version = 1

    def extra_mouths(self, seats: int) -> int:
        return 0
