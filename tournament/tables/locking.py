"""The table's lock. Whatever changes a table takes it first, so two services can't deadlock.

A function that needs the lock takes a `LockedTable` or a `LockedSeat`. Only this module makes them,
so mypy refuses a call that is made without the lock.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NewType

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.transaction import TransactionManagementError
from django.shortcuts import get_object_or_404

from tournament.common import logs
from tournament.tables.models import Act, Seat, Tournament

LockedTable = NewType("LockedTable", Tournament)
# A seat whose table is locked.
LockedSeat = NewType("LockedSeat", Seat)


@contextmanager
def locked_table(table_id: int) -> Iterator[LockedTable]:
    """A transaction that holds the table. Read the clock inside it: the wait may be long."""
    with logs.about(tournament=table_id), transaction.atomic():
        # The weaker lock lets a worker store a row that only refers to the table.
        locking = Tournament.objects.select_for_update(no_key=True)
        yield LockedTable(get_object_or_404(locking, pk=table_id))


def lock_tables(tables: QuerySet[Tournament]) -> list[LockedTable]:
    """Until the caller's transaction ends. In the order of ids, so that two can't deadlock."""
    _require_transaction()
    return [LockedTable(table) for table in tables.select_for_update(no_key=True).order_by("pk")]


def create_locked(table: Tournament) -> LockedTable:
    """Store a new table. Nobody else can see it until the caller's transaction ends."""
    _require_transaction()
    table.save(force_insert=True)
    return LockedTable(table)


def locked_seat(table: LockedTable, seat: Seat) -> LockedSeat:
    if seat.tournament_id != table.pk:
        raise ValueError(f"Seat {seat.pk} is not at table {table.pk}.")
    seat.tournament = table
    return LockedSeat(seat)


def table_of(seat: LockedSeat) -> LockedTable:
    return LockedTable(seat.tournament)


def log_act(table: LockedTable, text: str) -> None:
    """Add a line to the table's public log."""
    by = table.acting_organizer and f" (By {table.acting_organizer}.)"
    Act.objects.create(tournament=table, text=text + by)


def _require_transaction() -> None:
    if not connection.in_atomic_block:
        raise TransactionManagementError("A table can be locked only inside a transaction.")
