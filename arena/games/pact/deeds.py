"""One player's move in plain words, for their coach."""

from collections.abc import Iterator

from arena.games.pact.claims import claim_in
from arena.games.pact.rules import partners
from arena.menu import Move
from arena.talk import spoken_deeds
from arena.text import listed, quoted


def deeds(player: str, move: Move) -> Iterator[str]:
    for said, message in zip(spoken_deeds(move), move.get("say", ()), strict=True):
        yield said
        if "claim" in message:
            yield f"Claimed that {claim_in(message['claim'], player).narrate(list)}."
    if "sign" in move:
        trios = "; ".join(f"with {listed(partners(trio, player))}" for trio in move["sign"])
        yield f"Signed {trios}." if trios else "Withdrew its signatures."
    if move.get("refuse"):
        yield f"Refused {listed(move['refuse'])} at last call."
    for pact, choice in move.get("promise", {}).items():
        yield f"Promised {listed(pact.split(', '))} to {choice}."
    for pact, choice in move.get("choices", {}).items():
        yield f"Chose {choice} with {listed(pact.split(', '))}."
    if "line" in move:
        yield f"Said at dawn: {quoted(move['line'])}"
