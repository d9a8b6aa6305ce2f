"""Trust: give your profit to your rivals, hire the syndicate, and be the richest one left alive."""

from arena.games.trust.game import Trust

VERSIONS = (Trust(),)
