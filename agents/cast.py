"""Names and personas for agents that nobody has named."""

from collections.abc import Collection
from typing import Final

from arena.names import find_name

# One for each letter, because the alphabet breaks ties.
NAMES: Final = (
    *("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hana", "Ivo", "Jun", "Kit", "Lux", "Mina"),
    *("Nox", "Oda", "Pim", "Quin", "Rue", "Sol", "Tam", "Uma", "Vik", "Wren", "Xan", "Yara", "Zed"),
)

PERSONAS: Final = (
    "A warm host who remembers every favour.",
    "A dry accountant who trusts numbers over words.",
    "A cheerful gambler with a short memory.",
    "A patient diplomat who wants everyone owing them something.",
    "A blunt old sailor who says little and forgives less.",
    "A charming newcomer who asks many questions.",
    "A nervous scholar who plans three moves ahead.",
    "A proud duellist who answers every slight.",
    "A village gossip who trades in other people's records.",
    "A quiet gardener who plays for the last round.",
)


def stock_names(taken: Collection[str]) -> list[str]:
    return [name for name in NAMES if not find_name(name, taken)]


def stock_persona(seat: int) -> str:
    return PERSONAS[seat % len(PERSONAS)]
