import pytest

from arena.errors import BadSetup
from arena.game import Terms
from arena.games import find_game
from arena.games.weapons.arms import WEAPONS
from arena.match import Match
from nightpact.conformance.playouts import NAMES
from tests.arena.games.weapons.script import GAME

SQUARES = [(3, 3), (27, 27), (27, 3), (3, 27), (15, 3), (15, 27), (3, 15), (27, 15)]


def start(seats=4, seed="1", **options):
    return Match(Terms.agree(GAME, NAMES[:seats], options), seed)


def windows(match):
    while match.window:
        yield match.window
        match.play({})


@pytest.mark.parametrize("seats", range(4, 9))
def test_the_first_squares_are_dealt_by_lot_and_reported_to_all(seats):
    reports = [start(seats, str(seed), start_macks=7).events[0] for seed in range(8)]

    for report in reports:
        assert sorted(one.square for one in report.fighters) == sorted(SQUARES[:seats])
        assert {(one.health, one.macks, one.weapons) for one in report.fighters} == {(100, 7, ())}
    assert len({report.fighters[0].square for report in reports}) > 1


def test_the_weapons_are_those_of_the_rules():
    assert {
        w.name: (w.cost, w.range, w.damage, w.usage, w.lifespan, w.targeted)
        for w in WEAPONS.values()
    } == {
        "pencil": (10, 1, 2, 1, 10, True),
        "knife": (25, 2, 10, 10, 10, True),
        "rapier": (75, 5, 20, 10, 25, True),
        "pistol": (75, 7, 5, 5, 50, True),
        "machine_gun": (200, 10, 35, 25, 10, True),
        "stare": (275, 10, 75, 50, 10, True),
        "bomb": (400, 20, 50, 75, 5, False),
        "collider": (1000, 30, 200, 0, 1, False),
    }


def test_a_match_is_four_nights_of_three_turns_each_with_two_windows_of_talk():
    played = list(windows(start()))

    assert [window.name for window in played] == ["talk", "talk", "actions"] * 12
    assert [(w.night, w.round) for w in played if w.ends_night] == [(1, 3), (2, 6), (3, 9), (4, 12)]


def test_the_last_night_may_be_short_and_a_turn_may_have_no_talk():
    played = windows(start(turns=3, turns_per_night=2, talk_windows=0))

    assert [(w.night, w.ends_night) for w in played] == [(1, False), (1, True), (2, True)]


def test_a_window_of_talk_takes_no_actions():
    checked = start().menu(NAMES[0]).check({"actions": [{"do": "heal", "macks": 1}]})

    assert checked.problems == ["actions: this window is only for talk."]


@pytest.mark.parametrize(("typed", "cap"), [(" Off", None), ("", None), ("200", 200)])
def test_the_cap_can_be_typed_as_off(typed, cap):
    assert start(heal_cap=typed).terms.options.heal_cap == cap


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ({"seats": 3}, "4 to 8 players, not 3"),
        ({"seats": 9}, "4 to 8 players, not 9"),
        ({"turns": 0}, "turns: .* greater than or equal to 1"),
        ({"heal_cap": 99}, "heal_cap: .* greater than or equal to 100"),
        ({"loot_percent": 101}, "loot_percent: .* less than or equal to 100"),
    ],
)
def test_a_table_outside_the_bounds_is_refused(bad, reason):
    with pytest.raises(BadSetup, match=reason):
        start(**bad)


@pytest.mark.parametrize("name", ["gold", "Knife", "move"])
def test_a_word_of_the_game_is_no_name(name):
    with pytest.raises(BadSetup, match="the game uses the word"):
        Terms.agree(GAME, [name, *NAMES[:3]])


def test_version_2_caps_healing_unless_told_not_to():
    def cap(version, **options):
        return find_game("weapons", version).read_options(options, 6).heal_cap

    assert (cap(1), cap(2), cap(2, heal_cap="off"), cap(1, heal_cap=200)) == (None, 400, None, 200)
