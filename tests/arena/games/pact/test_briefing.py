"""The bookkeeping that a player is given, against worked positions."""

import re

import pytest

from arena.games.pact.claims import Mark
from tests.arena.games.pact.script import (
    HELLO,
    NAMES,
    PACT,
    VERSION_1,
    all_sign,
    bargain,
    commits,
    named,
    play_huddle,
    play_nights,
    promise,
    report,
    ring,
    signs,
    start,
    tells,
    totals,
)


def told(match, player="Ada"):
    view = match.view(player)
    return f"{PACT.scoreboard(view)}\n{view.terms.game.situation(view)}"


def line_of(match, name, reader="Ada"):
    return next(line for line in told(match, reader).splitlines() if line.startswith(f"{name}:"))


def as_read(match, letters, reader="Ada"):
    return match.view(reader).arrange(named(letters))


def with_(match, letters):
    return "with {} and {}".format(*as_read(match, letters))


def promises(**by_player):
    return {name: {"promise": made} for name, made in by_player.items()}


@pytest.fixture
def second_night():
    """Bo has broken a promise to Ada, and one of six goes out tonight."""
    match = start(6, cuts=[0, 1, 0], multipliers=[1, 1, 2])
    bargain(match, "ABC ADE BCD BDE")
    play_huddle(match, promises(Bo={"Ada, Cy": "HONOR", "Di, Ed": "HONOR"}))
    match.play(commits("AbC ADE BCD BDE"))
    assert totals(match) == {"Ada": -4, "Bo": 10, "Cy": -4, "Di": 6, "Ed": 0, "Flo": -12}
    return match


def test_standings_go_by_place_and_those_level_on_points_in_the_readers_own_order():
    orders = set()
    for seed in "123456":
        match = play_nights(start(seed=seed), "aBC")
        listed = [line.split(":")[0] for line in told(match, "Bo").splitlines()[:10]]

        assert listed[0] == "Ada"
        assert listed[3:] == as_read(match, "DEFGHIJ", "Bo")
        orders.add(tuple(listed))
    assert len(orders) == 6


def test_a_rivals_line_has_their_promises_and_what_they_did_in_pacts_with_me(second_night):
    assert line_of(second_night, "Bo") == (
        "Bo: place 1, 10 points; betrayed 1 of 3; promises kept 1, broken 1;"
        " with you: round 1 BETRAY (promise broken)."
    )
    assert line_of(second_night, "Flo").endswith("betrayed 0 of 0; no earlier pact with you.")


def test_the_margin_is_to_the_cut_line_from_either_side(second_night):
    assert "the cut after round 2 would take Flo." in told(second_night)
    assert "You are 8 points ahead of Flo, the highest below the next cut" in told(second_night)
    assert "You are 8 points behind Ada, the lowest above" in told(second_night, "Flo")


def test_the_forecast_counts_tonights_missing_pacts_and_is_worded_as_one(second_night):
    second_night.play(all_sign("BCF BDF CDF"))

    assert (
        "If no more pacts sealed and everyone honored, then with missing pacts counted you would"
        " have -16 points and place 6 (out): 4 points behind Ed, the lowest above the next cut"
    ) in told(second_night)


def test_the_final_says_what_is_doubled_and_the_margin_to_the_lead(second_night):
    final = told(play_nights(second_night, ""))

    assert "It is the final: the highest total at dawn wins." in final
    assert "but not earlier totals, are multiplied by 2: a missing pact costs 8." in final
    assert "You are 14 points behind Bo, the leader." in final


def test_talk_lists_every_banned_trio_and_everyones_open_slots(second_night):
    second_night.play(all_sign("BCF"))

    banned = re.search(r"Banned tonight: (.*)\.", told(second_night))[1].split("; ")
    assert sorted(banned) == sorted(
        ", ".join(as_read(second_night, trio)) for trio in ("ABC", "ADE", "BCD", "BDE")
    )
    slots = re.search(r"Others' open slots: (.*)\.", told(second_night))[1].split(", ")
    assert sorted(slots) == ["Bo 2", "Cy 2", "Di 3", "Ed 3", "Flo 2"]


def test_my_own_lists_and_the_offers_to_me_are_shown():
    match = start()

    match.play(all_sign("BCA") | {"Ada": signs("AFG ADE") | {"refuse": ["Jun"]}})

    assert f"only your signature, while their slots last: {with_(match, 'BC')}." in told(match)
    assert "You refuse Jun." in told(match)
    first, second = (as_read(match, pair) for pair in ("FG", "DE"))
    assert f"It is now {[first, second]}.".replace("'", '"') in match.menu("Ada").instructions()


def test_a_hold_is_listed_with_what_would_free_it_for_as_long_as_it_stands():
    match = start(5)
    match.play(all_sign("ABC ABD"))
    match.play(all_sign("ABE"))

    hold = f"Your trio {with_(match, 'BE')} is held: "
    assert hold in told(match)
    assert "refuse {} and {}".format(*as_read(match, "CD")) in told(match)
    assert "is held" not in told(match, "Cy")
    match.play({"Bo": {"sign": []}})
    assert hold not in told(match)


def test_one_who_has_been_silent_is_warned_of_last_call():
    match = start()

    match.play({"Bo": HELLO})

    assert ["last call passes you over" in told(match, name) for name in NAMES[:2]] == [True, False]


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (PACT, ["3 more talk", "3 more huddle", "2 more huddle", "1 more huddle", "last huddle"]),
        (VERSION_1, ["3 more talk", "last huddle"]),
    ],
)
def test_each_window_says_how_many_are_left(game, expected):
    match = start(game=game, huddle_windows=1)
    left = []

    while match.window.name != "commit":
        left.append(re.search(r"(\d more|last) (talk|huddle)", told(match))[0])
        match.play(all_sign(ring("ABCDEFGHIJ", 2)) if len(left) == 1 else {"Ada": HELLO})

    assert left == expected


@pytest.fixture
def commit(second_night):
    match = second_night
    refusing = {name: [n for n in NAMES[:6] if n != name] for name in NAMES[:6]}
    moves = all_sign("ABD BCF BDF")
    match.play({name: moves.get(name, {}) | {"refuse": refusing[name]} for name in refusing})
    match.play({"Bo": tells("A", promise("HONOR", "AD", 2)), "Cy": tells("A", None)})
    match.play({"Di": {"say": [{"to": "all", "text": "Ada is next."}, *HELLO["say"]]}})
    match.play({})
    play_huddle(match, promises(Di={"Ada, Bo": "HONOR"}), promises(Di={"Ada, Bo": "BETRAY"}))
    return match


def test_at_the_commit_a_pact_comes_with_its_promises_records_and_talk(commit):
    (exhibit,) = PACT.exhibits(commit.view("Ada"))

    assert exhibit.title == f"Your pact {with_(commit, 'BD')}"
    assert "Di BETRAY (changed from HONOR)" in exhibit.facts[0]
    assert exhibit.facts[1] == "Last promised in a message: Bo HONOR."
    assert any(fact.startswith("Bo: betrayed 1 of 3; promises kept 1") for fact in exhibit.facts)
    assert sorted((said.speaker, said.text) for said in exhibit.talk) == [
        ("Bo", "Mark this."),
        ("Di", "Ada is next."),
        ("Di", "Hello."),
    ]


def test_the_forecast_takes_those_who_promised_to_betray_at_their_word(commit):
    assert "If those who promised BETRAY in your hearing kept their word" in told(commit)
    assert "you would have -14 points" in told(commit)
    # Flo isn't in that pact, and never heard the promise.
    assert "If everyone honored" in told(commit, "Flo")


def test_when_few_trios_are_left_they_are_listed_and_a_full_player_is_not_asked_to_sign():
    match = start(5)

    match.play(all_sign("ABC ACD ADE"))

    left = re.search(r"can still seal: (.*)\.", told(match, "Bo"))[1].split("; ")
    assert sorted("".join(sorted(re.findall("[A-Z]", trio))) for trio in left) == [
        *("BCD", "BCE", "BDE", "CDE")
    ]
    assert "as your slots are full" in match.menu("Ada").instructions()


@pytest.mark.parametrize("pact", ["ABD", "AbD", "ABd", "Abd", "aBD", "abD", "aBd", "abd"])
def test_each_outcome_foretold_at_the_commit_is_what_dawn_then_gives(commit, pact):
    (exhibit,) = PACT.exhibits(commit.view("Ada"))
    way = {"BD": "both honor", "bD": "Bo betrays", "Bd": "Di betrays", "bd": "both betray"}
    own = "HONOR" if pact[0] == "A" else "BETRAY"
    foretold = next(fact for fact in exhibit.facts if fact.startswith(f"If you {own}"))

    commit.play(commits(f"{pact} BCF BDF"))

    row = next(row for row in commit.standings if row.player == "Ada")
    points = row.score + 4 + 2 * 4
    tied = " on a tiebreak" * (list(totals(commit).values()).count(row.score) > 1)
    outcome = f"{way[pact[1:]]}: {points:+}, place {row.place}{tied}{' (out)' * row.out}"
    assert f"{outcome};" in foretold.replace(".", ";")


def test_a_report_of_a_choice_that_is_still_to_be_made_is_never_worded_as_past():
    match = start(5)
    bargain(match, "BCD")

    (said, *_) = match.play({"Ada": tells("all", report("choice", "BETRAY", "BCD"))})
    deeds = PACT.deeds("Ada", tells("all", report("choice", "BETRAY", "BCD")))
    play_huddle(match)
    marked = next(event for event in match.play({}) if event.kind == "marked")

    for sentence in (said.narrate(sorted), deeds[1], marked.narrate(sorted)):
        assert "Bo's choice with Cy and Di in round 1 is BETRAY" in sentence


@pytest.mark.parametrize("game", [PACT, VERSION_1])
def test_the_rulebook_explains_the_games_own_words(game):
    rulebook = start(game=game).terms.rulebook

    assert all(re.search(rf"{mark} \(", rulebook) for mark in set(Mark) - {Mark.TRUE})
    for explained in ("held instead: not sealed", "slots to fill", "willing to join", "banned"):
        assert explained in rulebook
    assert ("A later promise replaces" in rulebook) == (game is PACT)
