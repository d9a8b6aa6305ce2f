"""Pact: form three pacts of three each night, then secretly honor or betray each one."""

from arena.games.pact.game import Pact

VERSIONS = (Pact(),)
