"""The table's lock. Whatever changes a table takes it first, so two services can't deadlock."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from django.db import transaction
from django.http import Http404

from tournament import compiled, logs
from tournament.models import Tournament

# The weaker lock lets a worker store a row that only refers to the table.
_LOCKED: Final = Tournament.objects.select_for_update(no_key=True)


@contextmanager
def locked_table(table_id: int) -> Iterator[Tournament]:
    """A transaction that holds the table. Read the clock inside it: the wait may be long."""
    with logs.about(tournament=table_id), transaction.atomic():
        if not (found := compiled.select(_LOCKED, pk=table_id)):
            raise Http404
        yield found[0]
