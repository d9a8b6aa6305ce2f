from collections import Counter

import pytest

from agents.bots import BotAgent
from agents.contract import Briefing
from arena.games.boreal.bots import Drifter, Saboteur, Shaman, Steward
from arena.games.boreal.winter import Winter
from nightpact.conformance.playouts import new_match
from tests.arena.games.boreal.script import BOREAL, NAMES, camp, dusk, held, moves, play

RICH = dict.fromkeys("ABCDEF", "sssswwww")


def move(match, initial, bot=None, seed="seed"):
    name = NAMES.get(initial, initial)
    reply = BotAgent(bot or Shaman()).decide(Briefing(match.view(name), match.menu(name), seed))
    assert not reply.overruled
    return reply.move


def actions(match, initial, do=None):
    return [one for one in move(match, initial).get("actions", []) if do in (None, one["do"])]


def script(line):
    (written,) = moves(line).values()
    return written["actions"]


def shamans(match, windows):
    for _ in range(windows):
        match.play({name: move(match, name) for name in match.window.actors})
    return match


def sun(windows=3, **position):
    """Nobody crafts, and then Shamans play the sun."""
    return shamans(play(camp(**position)), windows)


def given(match, initials="ABCDEF"):
    first = Winter(match.events).rounds[0]
    return Counter(totem[0] for one in initials for totem in first.gifts_of(NAMES[one]))


def said(match, initial):
    return [(message["to"], message["text"]) for message in move(match, initial)["say"]]


@pytest.mark.parametrize(
    ("card", "attempts"),
    [("firekeeper", 4), ("watcher", 3), ("builder", 3), ("singer", 3), ("firekeeper ssssss", 2)],
)
def test_the_steward_crafts_for_the_most_successes_less_hunger(card, attempts):
    assert actions(camp(A=card), "A", "craft") == script(f"A craft {attempts}")


def test_a_steward_firekeeper_burns_its_own_hunger_first():
    assert actions(camp(A="firekeeper h"), "A", "power") == script("A power A")
    assert actions(camp(A="firekeeper s"), "A", "power") != script("A power A")


def test_the_steward_declares_only_what_the_round_calls_for():
    assert said(play(camp(A="sshwj")), "A") == [("all", "I can give 2 sustenance and 1 warmth.")]


def test_stewards_jointly_give_the_needs_and_a_random_margin_for_the_wolves():
    # Two wolves are counted, though all six play for the village: F = 3 and L = 6.
    totals = []
    for seed in range(20):
        match = play(camp(seed=str(seed), **RICH))
        for _ in range(3):
            match.play({name: move(match, name, Steward()) for name in match.window.actors})
        totals.append(given(match))

    assert {total["s"] for total in totals} == {7, 8, 9}
    assert {total["w"] for total in totals} == {10, 11, 12}


@pytest.mark.parametrize(("last", "warmth"), [("ww", 8), ("w", 0)])
def test_stewards_keep_their_totems_when_the_crisis_looks_out_of_reach(last, warmth):
    assert given(sun(A="www", B="www", C=last))["w"] == warmth


def test_stewards_feed_a_famine_only_if_they_can_meet_it():
    assert given(sun(crisis="famine", **dict.fromkeys("ABCD", "sssss")))["s"] >= 15
    assert given(sun(crisis="famine", A="sssss", B="sssss"))["s"] <= 9


def test_stewards_make_up_at_dusk_for_one_who_declared_and_gave_nothing():
    match = sun(1, **dict.fromkeys("ABCD", "sssss"))
    match.play({NAMES[one]: move(match, one) for one in "ABC"})

    assert given(match)["s"] < 7 <= given(shamans(match, 1), "ABC")["s"]


@pytest.mark.parametrize(
    ("gifts", "suspect"),
    [
        ("E give tribe hunger 3; B give tribe sustenance", "E"),
        ("E give tribe hunger; B give tribe sustenance 3", "B"),
        ("E give tribe joy 2; B give tribe sustenance 3", "E"),
        ("E give tribe warmth; B give tribe sustenance 3", "nobody"),
        ("; ".join(f"{one} give tribe hunger" for one in "BCDEF"), "nobody"),
    ],
)
def test_the_steward_blames_givers_by_their_gifts_and_votes_only_when_sure(gifts, suspect):
    match = dusk(camp(B="sssh", C="h", D="h", E="hhhwjj", F="h"), gifts)
    play(match, at="noon")

    assert actions(match, "A", "vote") == script(f"A vote {suspect}")


@pytest.mark.parametrize(("round_", "gives"), [(4, True), (5, False)])
def test_the_steward_saves_for_its_objective_from_round_five(round_, gives):
    match = sun(round_=round_, A="2 wwww", B="9 wwww", C="9 wwww")

    assert (given(match, "A")["w"] > 0) is gives


@pytest.mark.parametrize(("round_", "left"), [(4, "jjj"), (5, "jjjj")])
def test_the_steward_trades_for_its_objective_from_round_five(round_, left):
    assert held(sun(round_=round_, A="5 jjj", B="9 jj"), "A") == left


@pytest.mark.parametrize(("morale", "gifts"), [(5, {"h": 1, "j": 1}), (2, {})])
def test_the_steward_empties_its_hands_at_the_end_unless_its_hunger_is_a_risk(morale, gifts):
    assert given(sun(round_=7, morale=morale, A="8 hj", **dict.fromkeys("BCD", "9")), "A") == gifts


@pytest.mark.parametrize(("totems", "attempts"), [("s", 5), ("ssssss", 2), ("ssssssss", 0)])
def test_the_saboteur_crafts_all_that_fits(totems, attempts):
    assert actions(camp(E=totems), "E", "craft") == script(f"E craft {attempts}")


def test_the_saboteur_lies_to_the_tribe_and_not_to_the_pack():
    assert said(play(camp(E="hhjj")), "E") == [
        ("all", "I can give 2 sustenance and 1 warmth."),
        (["Flo"], "For the pack, I have 2 hunger and 2 joy."),
    ]


@pytest.mark.parametrize("bad", "hj")
@pytest.mark.parametrize(
    ("stocks", "spent"), [((1, 1), [0, 0]), ((3, 0), [0, 3]), ((5, 1), [1, 2]), ((5, 5), [1, 2])]
)
def test_the_pack_saves_until_it_has_more_than_one_each_and_spreads_its_strike(bad, stocks, spent):
    match = sun(**RICH | {"E": bad * stocks[0], "F": bad * stocks[1]})

    assert sorted(given(match, wolf)[bad] for wolf in "EF") == spent


def test_a_larger_pack_strikes_harder():
    match = sun(seats=10, wolves="DEF", **dict.fromkeys("DEF", "hhhh"))

    assert sorted(given(match, wolf)["h"] for wolf in "DEF") == [1, 2, 2]


def test_with_nothing_to_strike_with_the_saboteur_helps_a_little():
    assert given(sun(E="sssswwww", A="wwww"), "E") == {"s": 2, "w": 2}


def test_the_saboteur_keeps_hunger_or_gives_an_unhelpful_totem_for_its_objective():
    assert held(sun(round_=5, E="12 hhhh", F="14 hhh"), "E") == "hhhh"
    assert given(sun(E="11 j", F="14 j"), "EF") == {"j": 1}


def test_the_pack_votes_as_one_against_a_villager_who_looks_guilty():
    match = dusk(camp(A="h", B="h"), "A give tribe hunger; B give tribe hunger")
    shamans(match, 3)

    (vote,) = actions(match, "E", "vote")
    assert vote["player"] in ("Ada", "Bo")
    assert actions(match, "F", "vote") == [vote]


def test_the_pack_names_nobody_while_nobody_looks_guilty():
    assert actions(shamans(camp(), 3), "E", "vote") == script("E vote nobody")


def test_the_shaman_is_a_steward_or_a_saboteur_by_its_team():
    match = play(camp(A="hhj", E="hhj"))

    assert move(match, "A") == move(match, "A", Steward()) != move(match, "A", Saboteur())
    assert move(match, "E") == move(match, "E", Saboteur()) != move(match, "E", Steward())


def test_the_drifter_tries_every_kind_of_action_and_the_menu_drops_none():
    match, deeds = new_match(BOREAL), set()
    while match.window:
        played = {}
        for name in match.window.actors:
            briefing = Briefing(match.view(name), match.menu(name), name)
            played[name] = Drifter().move(briefing)
            assert (
                BotAgent(Drifter()).decide(briefing).move.get("actions", [])
                == played[name]["actions"]
            )
            deeds |= {action["do"] for action in played[name]["actions"]}
        match.play(played)

    assert deeds == {"craft", "power", "give", "accept", "vote"}
