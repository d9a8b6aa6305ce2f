import pytest

from arena.events import EVERYONE, visible
from arena.talk import Said

PUBLIC = Said(audience=EVERYONE, speaker="Ada", text="Hello.")
PRIVATE = Said(audience=("Ada", "Bob"), speaker="Ada", text="Psst.")


def test_a_private_event_is_visible_to_those_it_names():
    assert visible([PUBLIC, PRIVATE], "Bob") == [PUBLIC, PRIVATE]


@pytest.mark.parametrize("reader", ["Cy", "Bo", "everyone", None])
def test_anyone_else_sees_a_private_event_only_once_the_match_is_over(reader):
    assert visible([PUBLIC, PRIVATE], reader) == [PUBLIC]
    assert visible([PUBLIC, PRIVATE], reader, over=True) == [PUBLIC, PRIVATE]


def test_an_event_has_no_default_audience():
    with pytest.raises(TypeError, match="audience"):
        Said(speaker="Ada", text="Hello.")
