"""The pinned values come from `sha256sum`. If one changes, stored matches no longer replay."""

from collections import Counter

from arena.chance import Chance

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed")
# printf '7\037window\0373' | sha256sum
WINDOW_3 = "49f4ff49205ae149235fb342e18708153f91fc93eea9448f0e160559575e0572"


def test_a_lot_is_the_hash_of_the_seed_and_the_label():
    assert Chance("7").lot("window", 3) == int(WINDOW_3, 16)
    assert Chance("7").within("window", 3).seed == WINDOW_3


def test_a_draw_is_the_remainder_of_the_lot():
    assert Chance("7").below(100, "window", 3) == int(WINDOW_3, 16) % 100
    assert Chance("7").pick(NAMES, "window", 3) == NAMES[int(WINDOW_3, 16) % 5]


def test_a_shuffle_is_the_same_whatever_order_the_names_come_in():
    expected = ("Ed", "Cy", "Bo", "Di", "Ada")

    assert Chance("7").shuffled(NAMES, "seats") == expected
    assert Chance("7").shuffled(reversed(NAMES), "seats") == expected


def test_labels_that_spell_the_same_text_are_different_draws():
    assert len({Chance("7").lot(1, 23), Chance("7").lot(12, 3), Chance("71").lot(23)}) == 3


def test_a_shuffle_favours_no_name():
    firsts = Counter(Chance(str(seed)).shuffled(NAMES, "seats")[0] for seed in range(1000))

    assert all(160 < firsts[name] < 240 for name in NAMES)


def test_printing_a_source_of_chance_does_not_give_its_seed_away():
    assert "hidden" not in repr(Chance("hidden"))
