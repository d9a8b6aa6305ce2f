import pytest

from agents.orders import MOST_ORDERS, ORDERS_BYTES, part_that_fits, used


def test_a_full_list_takes_nothing_more():
    assert part_that_fits(["Go."] * (MOST_ORDERS - 1), "Stop.") == "Stop."
    assert part_that_fits(["Go."] * MOST_ORDERS, "Stop.") == ""


@pytest.mark.parametrize("unit", ["Trust Bo. ", "word ", "雷", '"\n', "x"])
def test_of_a_long_text_the_beginning_fits(unit):
    text, standing = unit * 3_000, ["y" * 3_000]

    part = part_that_fits(standing, text)

    assert text.startswith(part)
    assert ORDERS_BYTES - 20 < used([*standing, part]) <= ORDERS_BYTES


def test_it_is_cut_after_a_sentence_and_never_to_a_stub():
    assert part_that_fits([], "Never ever trust Bo. " * 300).endswith("Bo.")
    assert (
        part_that_fits(["y" * (ORDERS_BYTES - 30)], "Betray Bo only if he betrays you first.") == ""
    )
