"""The one-line strategies of Pact that no stock bot plays."""

from typing import Final

from benchmarks.balance.trials import Challenger

CHALLENGERS: Final[tuple[Challenger, ...]] = ()
