import pytest

from arena.errors import BadSetup
from arena.names import alphabetical, check_name, find_name


def test_the_alphabet_is_code_point_order_without_case_or_accents():
    ordered = ("=1+1", "Ádám", "bo", "Émile", "Eve", "ﬁg", "Flo", "Straße", "Strat", "Zoë", "李雷")

    assert alphabetical(reversed(ordered)) == ordered


@pytest.mark.parametrize(
    ("typed", "meant"),
    [(" ada ", "Ada"), ("ZOE", "Zoë"), ("Zoe\u0308", "Zoë"), ("dr.  no", "Dr. No"), ("Ad", None)],
)
def test_a_typed_name_is_forgiven_its_case_accents_and_spaces_but_nothing_else(typed, meant):
    assert find_name(typed, ("Ada", "Zoë", "Dr. No")) == meant


@pytest.mark.parametrize("name", ["Dr. No", "Zoë", "李雷", "O'Neil", "=1+1", "x" * 24])
def test_an_unusual_name_can_be_taken_once(name):
    check_name(name, taken=["Ada"])

    with pytest.raises(BadSetup, match="taken"):
        check_name(name, taken=["Ada", name])


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("A", "2 to 24 characters"),
        ("x" * 25, "2 to 24 characters"),
        ("ada", "taken"),
        ("Adá", "taken"),
        ("Ａda", "taken"),
        ("ALL", "the word all"),
        ("referee", "the word Referee"),
        (" Bo", "spare spaces"),
        ("Bo\nCy", "control characters"),
        ("Bo\x00", "control characters"),
        ("Bo\ud800", "control characters"),
        ("Bo, Cy", "comma"),
        ('"Bo"', "double quote"),
    ],
)
def test_a_bad_name_is_refused_with_a_printable_reason(name, reason):
    with pytest.raises(BadSetup, match=reason) as refusal:
        check_name(name, taken=["Ada"])

    assert str(refusal.value).isprintable()
