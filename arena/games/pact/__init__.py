"""Pact: form three pacts of three each night, then secretly honor or betray each one."""

from arena.games.pact.game import Pact
from arena.games.pact.version1 import PactV1

VERSIONS = (PactV1(), Pact())
