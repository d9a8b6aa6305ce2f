from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from tests.production.servers import until
from tests.tournament.playing import dusk, work
from tests.tournament.programs.playing import open_table
from tournament.organizing import controls
from tournament.programs.waiting_room import MOST_FOR_A_SEAT, room


@pytest.fixture
def waiting(transactional_db, organizer, coach, rival):
    """Zoë has moved, and Otto has not. It gives a way to begin one of her waits."""
    table, zoe, otto = open_table(organizer, coach, rival)
    dusk(table)
    work()
    zoe.send({})

    def look():
        try:
            return zoe.look(wait=30)
        finally:
            connection.close()

    def begin():
        before, looking = len(room), pool.submit(look)
        until(lambda: len(room) > before)
        return looking

    with ThreadPoolExecutor(3) as pool:
        yield table, zoe, otto, begin


def test_a_held_request_is_answered_when_the_next_window_opens(waiting):
    _, _, otto, begin = waiting
    looking = begin()

    otto.step()

    assert looking.result(20)["status"] == "move"
    assert len(room) == 0


def test_it_is_answered_when_the_table_is_cancelled(waiting):
    table, _, _, begin = waiting
    looking = begin()

    controls.cancel_as_operator(table.pk)

    assert looking.result(20)["status"] == "over"


def test_one_whose_time_is_up_can_ask_again_at_once(waiting):
    _, zoe, _, _ = waiting

    assert [zoe.look(wait)["retry_after"] for wait in (1, 0)] == [0, 3]


@pytest.mark.parametrize(("places", "held"), [(1, 1), (100, MOST_FOR_A_SEAT)])
def test_with_no_room_it_is_told_when_to_ask_again(waiting, settings, places, held):
    _, zoe, otto, begin = waiting
    settings.WAITING_PROGRAMS = places
    looking = [begin() for _ in range(held)]

    turned_away = zoe.look(wait=30)

    otto.step()
    assert (turned_away["status"], turned_away["retry_after"]) == ("waiting", 3)
    assert {one.result(20)["status"] for one in looking} == {"move"}


def test_a_token_that_is_revoked_while_it_waits_gets_no_turn(waiting, coach):
    _, _, otto, begin = waiting
    looking = begin()

    coach.tokens.all().delete()
    otto.step()

    with pytest.raises(AssertionError, match="has been revoked"):
        looking.result(20)
