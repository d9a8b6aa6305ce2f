"""A table's record and its hash chain: the commitment, each window's link, and the whole."""

import secrets
from collections import defaultdict
from collections.abc import Sequence

from agents.llm.prompts import shared_prompt
from arena.chain import Charter, PlayedWindow, digest_of
from arena.chance import Chance
from arena.record import Record
from arena.referee import Referee
from tournament.coaching.models import FrozenOrders
from tournament.nights.models import Decision, Window
from tournament.tables.locking import LockedTable
from tournament.tables.models import Match, Tournament


def commit_to_a_match(table: LockedTable, seed: str = "") -> None:
    """Draw the seed and publish its hash before anyone enters, so that it can't favour them.

    A cup commits to the seed of its draw. Its own stays secret, as its heats' follow from it.
    """
    # The rulebook depends on how many play.
    prompt = "" if table.may_start_short else shared_prompt(table.rulebook)
    Match.objects.create(tournament=table, seed=seed or secrets.token_hex(16), prompt=prompt)
    digest = digest_of(seed_of_the_draw(table)) if table.is_cup else charter_of(table).digest
    table.commitment = table.head = digest
    table.save()


def seed_of_the_draw(cup: Tournament) -> str:
    return Chance(cup.match.seed).within("draw").seed


def add_link(table: LockedTable, window: Window, played: PlayedWindow, referee: Referee) -> None:
    """Add the window's link to the chain. The caller saves the table and the window."""
    table.head = window.link = played.link_after(
        table.head, number=window.number + 1, seed=table.match.seed, players=referee.terms.players
    )


def charter_of(table: Tournament) -> Charter:
    return Charter(
        game=table.game_name,
        rules=table.rules_version,
        seed=table.match.seed,
        options=table.options,
        model=table.model,
        prompt=table.match.prompt,
    )


def as_played(table: Tournament, windows: Sequence[Window]) -> list[PlayedWindow]:
    """All their moves are in."""
    moves: dict[int, dict[str, object]] = defaultdict(dict)
    defaults: dict[int, dict[str, str]] = defaultdict(dict)
    decisions = Decision.objects.filter(window__in=windows).order_by("seat_id")
    for pk, name, move, default in decisions.values_list("window", "seat__name", "move", "default"):
        moves[pk][name] = move
        if default:
            defaults[pk][name] = default

    orders: dict[int, dict[str, str]] = defaultdict(dict)
    frozen = FrozenOrders.objects.filter(
        seat__tournament=table, night__in={window.night for window in windows}
    )
    for night, name, sealed in frozen.order_by("seat").values_list("night", "seat__name", "sealed"):
        orders[night][name] = digest_of(sealed)
    return [
        PlayedWindow(
            round=window.round,
            name=window.name,
            moves=moves[window.pk],
            defaults=defaults[window.pk],
            orders=orders[window.night],
            link=window.link or None,
        )
        for window in windows
    ]


def links_of(table: Tournament) -> list[Window]:
    return list(table.windows.exclude(link="").defer("events", "standings"))


def record_of(table: Tournament) -> Record:
    """A finished table's record. Its links are the published ones, never worked out again."""
    if table.is_published:
        return Record.read(table.match.record)
    seats = table.seats.defer("notes")
    return Record(
        **dict(charter_of(table)),
        format=1,
        commitment=table.commitment,
        players=[seat.name for seat in seats],
        seats={seat.name: seat.kind for seat in seats},
        open=table.allows_programs,
        windows=as_played(table, list(table.windows.defer("events", "standings"))),
        result=table.match.result,
    )
