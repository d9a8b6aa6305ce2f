from collections import Counter
from itertools import pairwise

import pytest

from arena.chance import Chance
from arena.errors import BadSetup
from arena.game import Terms
from arena.games.boreal.deal import draw_crisis, start
from arena.games.boreal.objectives import Objective
from arena.games.boreal.roles import Role, success
from arena.games.boreal.rules import Crisis, Team, wolves_among
from arena.games.boreal.tally import Needs, Tally
from nightpact.conformance.playouts import NAMES
from tests.arena.games.boreal.script import (
    BOREAL,
    camp,
    dusk,
    exiles,
    heard,
    held,
    morale,
    moves,
    places,
    play,
    refusals,
    totems,
)


def problems(match, script):
    ((player, move),) = moves(script).items()
    return match.menu(player).check(move).problems


def test_a_table_has_6_to_24_players_and_no_options():
    assert [wolves_among(n) for n in (6, 9, 10, 14, 15, 19, 20, 24)] == [2, 2, 3, 3, 4, 4, 5, 5]
    for seats, options, reason in (
        (5, {}, "6 to 24 players, not 5"),
        (25, {}, "6 to 24 players, not 25"),
        (6, {"rounds": 3}, "rounds: Extra inputs"),
    ):
        with pytest.raises(BadSetup, match=reason):
            Terms.agree(BOREAL, NAMES[:seats], options)


@pytest.mark.parametrize("name", ["Tribe", "NOBODY", "Joy", "Wolf", "Singer", "Cold", "Spring"])
def test_a_word_of_the_game_cannot_be_a_name(name):
    with pytest.raises(BadSetup, match="the game uses the word"):
        Terms.agree(BOREAL, [name, *NAMES[:5]])


def test_each_team_draws_roles_from_its_own_packs_and_objectives_from_its_own_list():
    objectives, wolves = {team: set() for team in Team}, set()
    for seed in range(40):
        state = start(NAMES[: 6 + seed % 19], 0, Chance(str(seed))).state
        assert state.morale == 5
        for team in Team:
            members = [member for member in state.members if member.team is team]
            counts = [sum(member.role is role for member in members) for role in Role]
            assert max(counts) - min(counts) <= 1
            objectives[team] |= {member.objective for member in members}
        wolves |= {member.player for member in state.members if member.team is Team.WOLVES}
        for member in state.members:
            assert Counter(member.totems) == {"sustenance": 3, member.role.trade.own: 2}

    assert objectives == {"village": set(range(1, 11)), "wolves": set(range(11, 15))}
    assert wolves >= set(NAMES[:12])


def test_any_crisis_but_the_last_can_come_next():
    for last in (None, *Crisis):
        assert {draw_crisis(last, Chance(str(n))) for n in range(40)} == set(Crisis) - {last}


@pytest.mark.parametrize(
    ("role", "own", "second", "odds"),
    [
        ("firekeeper", "warmth", "protection", 52),
        ("watcher", "protection", "repair", 44),
        ("builder", "repair", "joy", 36),
        ("singer", "joy", "warmth", 28),
    ],
)
def test_a_role_has_its_odds_and_each_team_its_yields(role, own, second, odds):
    def yields(team):
        return [success(Role(role), team, roll) for roll in range(100)]

    assert Role(role).odds(5) == odds
    assert yields(Team.VILLAGE) == [own] * 45 + ["sustenance"] * 35 + [second] * 20
    assert yields(Team.WOLVES) == ["hunger"] * 45 + [own] * 35 + [second] * 20


def test_the_nights_hold_rounds_1_to_7_in_twos_and_the_village_wins_by_lasting():
    match, windows = camp(morale=15), []
    while window := match.window:
        windows.append((window.night, window.round, window.name))
        match.play({})
    crises = [tally.needs.crisis for tally in match.referee.state.tallies]

    assert windows == [
        (night, round_, name)
        for round_, night in enumerate((1, 1, 2, 2, 3, 3, 4), start=1)
        for name in ("moon", "morning", "noon", "dusk")
    ]
    assert all(one != other for one, other in pairwise(crises))
    assert (morale(match), match.referee.result()["winner"]) == (1, "village")


def test_a_moon_takes_one_craft_of_up_to_five_and_one_power():
    match = play(camp(), "A craft 6; A craft 1; B craft 1; B craft 5; C power A; C power B")

    assert sorted(refusals(match)) == [
        ("A", "The most is 5."),
        ("B", "A Moon takes one craft."),
        ("C", "A Moon takes one power."),
    ]
    assert [len(held(match, initial)) for initial in "ABC"] == [1, 1, 0]
    assert heard(match, "C", "peeked")[0].startswith("Cy peeked at Ada")


def test_only_a_firekeeper_may_target_themselves_and_nobody_may_target_an_exile():
    match = dusk(camp(7, A="firekeeper", B="builder"), "A vote G")

    assert problems(match, "A power A") == []
    assert "who is you" in problems(match, "B power B")[0]
    assert "Gus is out of the game" in problems(match, "B power G")[0]


def test_a_burn_comes_before_crafting_and_a_peek_after_an_extra():
    match = camp(A="firekeeper", B="builder", C="watcher", D="watcher", E="hhh", seed="2")

    play(match, "A power E; E craft 5; B power F; C power F; D power A")

    (crafted,) = (event for event in match.events if event.kind == "crafted")
    assert "hunger" in crafted.made
    assert totems(held(match, "E")) == totems(totem[0] for totem in crafted.made)
    (extra,) = totems(held(match, "F"))
    assert heard(match, "C", "peeked") == [f"Cy peeked at Flo, and saw {extra}."]
    assert heard(match, "D", "peeked") == ["Di peeked at Ada, and saw nothing."]


def test_an_extra_is_of_the_recipients_kind_and_crafts_that_do_not_fit_are_lost():
    extras = set()
    for seed in range(25):
        match = camp(A="builder", B="sssssss", E="firekeeper", seed=str(seed))
        play(match, "A power E; B craft 5")
        extras.add(held(match, "E"))
        (crafted,) = (event for event in match.events if event.kind == "crafted")
        assert (len(held(match, "B")), crafted.lost) == (8, crafted.made[1:])

    assert extras == set("hwp")


def test_marks_stack_copy_only_the_first_gift_and_last_one_round():
    match = camp(A="singer", B="singer", C="swww", D="ss", E="singer")
    play(match, "A power C; B power C; E power D")

    play(match, "C give tribe joy; C give tribe warmth; C give tribe sustenance", at="noon")
    dusk(match, "C give tribe warmth")
    dusk(match, "D give tribe sustenance")

    assert [tally.given for tally in match.referee.state.tallies] == [totems("swwww"), totems("s")]
    assert refusals(match) == [("C", "There is no joy left to give.")]


def test_an_offer_opens_in_the_next_window_closes_when_taken_and_lapses_after_dusk():
    match = camp(A="jjw")

    play(match, "A give B joy 2; A give C warmth; B accept A joy", at="morning")
    play(match, "B accept A joy 2; D accept A joy")
    play(dusk(match), "C accept A warmth", at="morning")

    assert [held(match, initial) for initial in "ABCD"] == ["wj", "j", "", ""]
    assert sorted(refusals(match)) == [(name, "No such offer is open.") for name in "BBCD"]


def test_a_refused_accept_leaves_the_offer_open_and_a_tribe_gift_makes_room_first():
    match = play(camp(A="j", B="ssssssss"), "A give B joy", at="morning")

    play(match, "B accept A joy")
    play(match, "B accept A joy; B give tribe sustenance")

    assert (held(match, "B"), refusals(match)) == ("sssssssj", [("B", "Inventory full.")])


def test_an_accepted_totem_can_be_offered_on_at_once_but_not_given_to_the_tribe():
    match = play(camp(A="j"), "A give B joy", at="morning")

    play(match, "B accept A joy; B give tribe joy; B give C joy")
    play(match, "C accept B joy")

    assert (held(match, "C"), refusals(match)) == ("j", [("B", "There is no joy left to give.")])


def test_a_window_takes_24_actions_however_they_are_typed():
    menu = play(camp(A="j")).menu("Ada")
    sloppy = {"do": " Give", "to": "TRIBE ", "totem": "Joy"}

    checked = menu.check({"actions": [sloppy] * 25})

    assert checked.move["actions"] == [{"do": "give", "to": "tribe", "totem": "joy"}] * 24
    assert checked.problems == ["actions takes at most 24 items, not 25."]


def test_the_schema_offers_only_totems_that_are_held_offers_that_are_open_and_votes_at_dusk():
    def forms(match, name):
        return [
            (verb.name, *(set(word.among) for word in verb.arguments))
            for verb in match.menu(name).offered
        ]

    match = play(camp(A="jw"), "A give B joy", at="morning")
    others = {"Bo", "Cy", "Di", "Ed", "Flo"}

    assert forms(match, "Ada") == [("give", to, {"joy", "warmth"}) for to in ({"tribe"}, others)]
    assert forms(match, "Bo") == [("accept", {"Ada"}, {"joy"})]
    assert forms(play(match), "Ada") == [
        ("give", {"tribe"}, {"joy", "warmth"}),
        ("vote", others | {"nobody"}),
    ]


def test_a_vote_is_for_dusk_for_another_player_and_counts_once():
    match = play(camp())
    assert 'now, not "vote"' in problems(match, "A vote B")[0]

    play(play(match))

    assert "who is you" in problems(match, "A vote A")[0]
    assert exiles(play(match, "A vote B; A vote C; A vote C")) == "B"
    assert refusals(match) == [("A", "A Dusk takes one vote.")] * 2


@pytest.mark.parametrize(
    "votes", ["", "A vote B; C vote nobody", "A vote B; C vote nobody; D vote nobody"]
)
def test_no_votes_a_tie_with_nobody_or_a_lead_for_nobody_exiles_no_one(votes):
    assert exiles(dusk(camp(), votes)) == ""


def test_an_exiles_gifts_count_their_totems_vanish_and_the_next_round_needs_less():
    match = dusk(camp(A="sssww"), "A give tribe sustenance 3; B vote A")

    assert (morale(match), held(match, "A")) == (3, "")
    assert heard(match, None, "exiled") == ["Ada was exiled, and was a villager."]
    assert (match.referee.state.needs.points, "Ada" in match.window.actors) == (5, False)


@pytest.mark.parametrize("crisis", Crisis)
def test_only_its_own_totem_scores_against_a_crisis(crisis):
    tally = Tally(Needs(crisis, 6), totems("s" * 9 + "h" + "w" + "pp" + "rrr" + "jjjj"))

    points = {"cold": 1, "howling": 2, "decay": 3, "despair": 4, "famine": 5}[crisis]
    assert (tally.food, tally.points) == (8, points)
    assert tally.unhelpful == (10 if crisis == "famine" else 10 - points)


def test_play_goes_on_with_no_wolves_and_broken_morale_is_checked_before_parity():
    alone = dusk(dusk(camp(), "A vote E"), "A vote F")
    both = dusk(dusk(camp(), "E vote A"), "E vote B")

    assert alone.window.round == 3
    assert (morale(both), both.referee.result()["ending"]) == (-1, "broken")


@pytest.mark.parametrize(
    ("number", "enough", "short"),
    [
        *((n, kind * 4 + "h", kind * 3 + "h") for n, kind in enumerate("swprj", start=1)),
        (6, "shwprj", "sswprj"),
        (7, "sswwpprj", "sswwpprh"),
        (7, "ssssssss", "sssssss"),
        (8, "", "h"),
        (12, "hhhh", "hhhs"),
    ],
)
def test_an_objective_about_holding_needs_its_totems_and_fails_in_exile(number, enough, short):
    results = [Objective(number).is_met(x, [], []) for x in (totems(enough), totems(short), None)]

    assert results == [True, False, False]


def test_objectives_9_10_and_13_are_met_at_their_edges_even_by_an_exile():
    def met(*suns):
        tallies = [Tally(Needs(Crisis.COLD, 10), totems(given)) for given in suns]
        return [n for n in (9, 10, 13) if Objective(n).is_met(None, [], tallies)]

    assert [met("s" * food) for food in (1, 2, 5, 6)] == [[13], [], [], [9]]
    assert met("ss" + "w" * 12, "ss" + "w" * 11) == []
    assert met("ss" + "w" * 12, "ss", "ss" + "w" * 12) == [10]


def test_objective_11_counts_only_suns_begun_alive_and_an_exile_can_come_first():
    def played(first_gift):
        match = camp(morale=3, E="11 jw", F="11 j")
        dusk(match, f"E give tribe {first_gift}; F give tribe joy; A vote E")
        return places(dusk(match))

    assert played("joy") == "E F ABCD"
    assert played("warmth") == "EF ABCD"


def test_players_place_by_team_and_then_by_objective():
    match = dusk(camp(morale=9, round_=7, A="8", B="8", E="12 hhhh"))

    assert places(match) == "AB CD E F"
    assert [row.place for row in match.standings] == [1, 1, 3, 3, 5, 6]
