from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

from django.db import connection
from django.utils import timezone

from tests.tournament.tables import dusk, fresh, started
from tournament import compiled
from tournament.models import Decision

WITH_TABLES = Decision.objects.select_related("seat__tournament").order_by("pk")


def test_a_select_finds_what_the_orm_finds_whatever_it_was_first_given(
    organizer, coach, django_assert_num_queries
):
    table, token, now = dusk(started(organizer, coach)), uuid4(), timezone.now()
    Decision.objects.filter(seat__coach=coach).update(token=token)
    filters = [
        *({"token": value} for value in (None, token, uuid4())),
        *({"held_until__lte": now - timedelta(days=days)} for days in (1, 0)),
        {"seat": table.seats.last().pk, "done_at": None},
    ]

    found = [compiled.select(WITH_TABLES, **where) for where in filters]

    assert found == [list(WITH_TABLES.filter(**where)) for where in filters]
    assert [len(rows) for rows in found] == [4, 1, 0, 0, 5, 1]
    with django_assert_num_queries(0):
        assert found[1][0].seat.tournament.standings == table.standings


def test_an_update_stores_each_kind_of_value_in_the_rows_that_match(organizer, coach):
    dusk(started(organizer, coach))
    first, second, *_ = Decision.objects.order_by("pk")
    values = {"move": {"line": "100%s '"}, "token": uuid4(), "done_at": timezone.now(), "cited": []}
    unfinished = {"pk": first.pk, "done_at": None}

    assert [compiled.update(Decision, unfinished, **values) for _ in range(2)] == [1, 0]

    assert {name: getattr(fresh(first), name) for name in values} == values
    assert fresh(second).move is None
    compiled.update(Decision, {"pk": first.pk}, move=None)
    assert not Decision.objects.filter(move__isnull=False).exists()


def test_threads_that_share_a_query_each_get_their_own_rows(transactional_db, organizer, coach):
    dusk(started(organizer, coach))
    ids = list(Decision.objects.values_list("pk", flat=True))

    def fetch(pk):
        found = {compiled.select(WITH_TABLES, pk=pk)[0].pk for _ in range(40)}
        connection.close()
        return found

    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(fetch, ids)) == [{pk} for pk in ids]
