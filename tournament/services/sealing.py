"""A table's hash chain. Always under the table's lock."""

import secrets

from django.utils.crypto import salted_hmac

from agents.contract import Coaching
from agents.llm.prompts import shared_prompt
from arena import codec
from arena.chain import PlayedWindow, canonical
from arena.referee import Referee
from tournament.models import Match, Seat, Tournament, Window
from tournament.selectors.records import charter_of


def commit_to_a_match(table: Tournament) -> None:
    """Before anyone enters, so that the seed can't be chosen to suit them."""
    Match.objects.create(
        tournament=table, seed=secrets.token_hex(16), prompt=shared_prompt(table.rulebook)
    )
    table.commitment = table.head = charter_of(table).digest
    table.save()


def sealed_orders(seat: Seat, coaching: Coaching) -> str:
    table = seat.tournament
    # The seed is published at the end, and short orders can be guessed: so the salt is keyed.
    label = canonical([table.match.seed, seat.name, table.night])
    salt = salted_hmac("frozen orders", label, algorithm="sha256").hexdigest()
    character = {"persona": seat.persona, "temperament": seat.temperament}
    return canonical(codec.dump(coaching) | character | {"salt": salt})


def add_link(table: Tournament, window: Window, played: PlayedWindow, referee: Referee) -> None:
    """The caller saves both."""
    if table.commitment:
        table.head = window.link = played.link_after(
            table.head,
            number=window.number + 1,
            seed=table.match.seed,
            players=referee.terms.players,
        )
