"""Offers made and taken, which only the two players hear of."""

from collections import Counter
from collections.abc import Iterator

from arena.games.boreal.bots.council import SAVES_FROM, Council, give
from arena.games.boreal.bots.speech import requests
from arena.games.boreal.rules import ACCEPT, StageName
from arena.games.boreal.totems import MOST_HELD, Totem
from arena.verbs import Action


def offers(council: Council, spare: Counter[Totem]) -> Iterator[Action]:
    """One totem for each who asked, but none for the accused."""
    if council.stage is not StageName.NOON or council.now.number < SAVES_FROM:
        return
    for asker, totem in requests(council).items():
        if spare[totem] and asker != council.square.accused:
            spare[totem] -= 1
            yield give(totem, asker)


def accepts(council: Council, lacking: Counter[Totem], spent: int) -> Iterator[Action]:
    """Whatever fits, of what its objective lacks or the round calls for."""
    room, useful = (
        MOST_HELD - len(council.held) + spent,
        (Totem.SUSTENANCE, council.needs.crisis.remedy),
    )
    own = (offer for offer in council.now.open_offers if offer.taker == council.me)
    for offer in sorted(own, key=lambda offer: not lacking[offer.totem]):
        if room and (lacking[offer.totem] > 0 or offer.totem in useful):
            lacking[offer.totem] -= 1
            room -= 1
            yield {"do": ACCEPT, "from": offer.giver, "totem": offer.totem.value}
