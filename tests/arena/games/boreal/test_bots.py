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


def said(match):
    """By the whole table, in the coming window."""
    says = (move(match, name).get("say", ()) for name in match.window.actors)
    return sorted(message["text"] for say in says for message in say)


@pytest.mark.parametrize(
    ("card", "attempts"),
    [("firekeeper", 4), ("watcher", 3), ("builder", 3), ("singer", 3), ("firekeeper ssssss", 2)],
)
def test_the_steward_crafts_for_the_most_successes_less_hunger(card, attempts):
    assert actions(camp(A=card), "A", "craft") == script(f"A craft {attempts}")


def test_a_steward_firekeeper_burns_its_own_hunger_first():
    assert actions(camp(A="firekeeper h"), "A", "power") == script("A power A")
    assert actions(camp(A="firekeeper s"), "A", "power") != script("A power A")


def test_in_the_morning_a_steward_shows_its_hand_with_one_of_each_and_the_remedy_first():
    assert actions(play(camp(A="sshwwj")), "A") == script(
        "A give tribe warmth; A give tribe sustenance"
    )


@pytest.mark.parametrize(
    ("second", "remark"),
    [
        ("w", "We have at most 2 of 6 warmth. It is in reach, so give more if you can."),
        ("j", "We have at most 1 of 6 warmth. The Cold looks out of reach."),
    ],
)
def test_one_bot_says_at_noon_how_the_crisis_stands(second, remark):
    assert said(play(camp())) == []
    assert said(sun(1, A="w", B=second)) == [remark]


def test_the_bots_speak_once_of_a_spoiled_tally_and_once_for_a_vote():
    match = play(dusk(camp(B="s", E="hhh"), "E give tribe hunger 3; B give tribe sustenance"))

    (remark,) = said(match)
    assert remark in {f"We were given 3 hunger last sun, and {n} fed us most." for n in ("Ed", "I")}
    call = "Ed bears 2.2 of the blame for 3 spoiled gifts. That is cause for a vote."
    assert said(play(match)).count(call) == 1


def test_stewards_jointly_give_the_needs_and_a_random_margin_for_the_wolves():
    # Two wolves are counted, though all six play for the village: F = 3 and L = 6.
    totals = []
    for seed in range(20):
        match = play(camp(seed=str(seed), **RICH))
        for _ in range(3):
            match.play({name: move(match, name, Steward()) for name in match.window.actors})
        totals.append(given(match))

    assert {total["s"] for total in totals} == {7, 8, 9}
    assert {total["w"] for total in totals} == {14, 15, 16}


@pytest.mark.parametrize(("second", "warmth"), [("www", 6), ("", 1)])
def test_stewards_keep_their_totems_when_the_crisis_looks_out_of_reach(second, warmth):
    assert given(sun(A="www", B=second))["w"] == warmth


def test_stewards_feed_a_famine_only_if_they_can_meet_it():
    assert given(sun(crisis="famine", **dict.fromkeys("ABCD", "sssss")))["s"] >= 15
    assert given(sun(2, crisis="famine", A="ssssssss", B="ssssssss"))["s"] <= 9


def test_stewards_make_up_at_dusk_for_one_who_showed_a_hand_and_gave_no_more():
    match = sun(1, **dict.fromkeys("ABC", "ssssss"))
    match.play({NAMES[one]: move(match, one) for one in "AB"})

    assert given(match, "C")["s"] == 1
    assert given(shamans(match, 1))["s"] >= 7


@pytest.mark.parametrize(("totem", "takes"), [("warmth", True), ("joy", False), ("hunger", False)])
@pytest.mark.parametrize("taker", "AE")
def test_a_bot_takes_an_offer_that_the_round_calls_for(taker, totem, takes):
    match = play(camp(B="hwj"), f"B give {taker} {totem}", at="morning")

    assert bool(actions(match, taker, "accept")) is takes


@pytest.mark.parametrize(
    ("ballot", "vote"), [("", "nobody"), ("D vote E", "E"), ("D vote A", "nobody")]
)
def test_a_bot_joins_a_vote_that_has_cause(ballot, vote):
    # Each of the five who fed is 39% likely to be a wolf.
    gifts = "; ".join(f"{one} give tribe hunger" for one in "BCDEF")
    match = camp(**dict.fromkeys("BCDEF", "h"))
    dusk(match, f"{gifts}; {ballot}; A vote nobody; B vote nobody")
    match = play(match, at="noon")

    assert actions(match, "C", "vote") == script(f"A vote {vote}")


@pytest.mark.parametrize(
    ("gifts", "suspect"),
    [
        ("E give tribe hunger 3; B give tribe sustenance", "E"),
        ("E give tribe hunger; B give tribe sustenance 3", "nobody"),
        ("E give tribe hunger 2; B give tribe sustenance 3", "B"),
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


def test_the_saboteur_gives_a_stewards_share_in_bad_totems():
    match = play(camp(E="shhwjj", A="sssw"))

    assert actions(match, "E") == script("E give tribe hunger; E give tribe joy")


def test_with_no_hunger_the_saboteur_feeds_the_tribe_only_for_show():
    assert given(sun(round_=2, E="ssss"), "E") == {"s": 1}


@pytest.mark.parametrize(("round_", "least", "most"), [(1, 0, 0), (2, 35, 65)])
def test_after_round_one_the_saboteur_bluffs_a_remedy_half_the_time(round_, least, most):
    match = play(camp(round_=round_, E="j"))

    assert (
        least <= sum(bool(move(match, "E", seed=str(n)).get("actions")) for n in range(100)) <= most
    )


def test_the_saboteur_keeps_hunger_or_gives_an_unhelpful_totem_for_its_objective():
    assert held(sun(round_=5, E="12 hhhh", F="14 hhh"), "E") == "hhhh"
    assert given(sun(E="11 j", F="14 j"), "EF") == {"j": 1}


@pytest.mark.parametrize("spoiler", "AF")
def test_a_wolf_votes_with_the_village_even_against_its_mate(spoiler):
    match = dusk(camp(**{spoiler: "h"}), f"{spoiler} give tribe hunger")
    shamans(match, 3)

    assert actions(match, "E", "vote") == script(f"E vote {spoiler}")
    assert actions(match, spoiler, "vote") == script("E vote nobody")


def test_the_pack_names_nobody_while_nobody_looks_guilty():
    assert actions(shamans(camp(), 3), "E", "vote") == script("E vote nobody")


def test_the_shaman_is_a_steward_or_a_saboteur_by_its_team():
    match = play(camp(A="shhj", E="shhj"))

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
