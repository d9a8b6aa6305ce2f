"""How the bots answer what happens at the table. In a script a small letter betrays."""

import pytest

from tests.arena.games.pact.script import (
    bargain,
    initials,
    play_nights,
    promise,
    report,
    signs,
    start,
    tells,
)
from tests.arena.games.pact.test_bots import NINE, adas_move, betrayed_by

# Hana leads on 6, so that one betrayal elsewhere puts nobody ahead.
HANA_LEADS = "HIJ HIF HJF"


def after(*nights, seats=10):
    return play_nights(start(seats, cuts=[0, 0, 0, 0]), *nights)


def refused(move):
    return "".join(sorted(initials(move.get("refuse", ()))))


def texts(move):
    return [message["text"] for message in move.get("say", ())]


@pytest.mark.parametrize("bot", NINE)
def test_every_bot_boycotts_one_who_betrayed_two_pacts_of_others(bot):
    move = adas_move(bot, after("bCD bEF"))

    assert refused(move) == "B"
    assert move["sign"]
    assert not [trio for trio in move["sign"] if "Bo" in trio]


@pytest.mark.parametrize(
    ("nights", "outcasts"),
    [
        pytest.param([f"bCD {HANA_LEADS}"], "", id="one wrong"),
        pytest.param(["bCD"], "B", id="one wrong, by the leader"),
        pytest.param(["bCD bEF", ""], "B", id="the night before last"),
        pytest.param(["bCD bEF", "", ""], "", id="forgotten"),
        pytest.param(["bCD", "BcE BcF"], "", id="revenge"),
        pytest.param(["aCD aEF bGH bIJ"], "", id="it is an outcast itself"),
    ],
)
def test_a_boycott_needs_cause(nights, outcasts):
    assert refused(adas_move("Saint", after(*nights))) == outcasts


def test_a_boycott_leaves_four_to_sign_with_each_other():
    assert refused(adas_move("Saint", after("bcD bcE bDE", seats=5))) == "B"


@pytest.mark.parametrize(
    ("pact", "outcasts", "said"),
    [("BCD", "B", ["On the record, I refuse Bo tonight."]), ("ECD", "", []), ("BCG", "", [])],
    ids=["true", "of an innocent", "of another pact"],
)
def test_a_bot_joins_a_boycott_if_the_record_bears_out_the_charge(pact, outcasts, said):
    match = after(f"bCD {HANA_LEADS}")
    match.play({"Cy": tells("all", report("choice", "BETRAY", pact))})

    move = adas_move("Saint", match)

    assert (refused(move), texts(move)) == (outcasts, said)


def test_a_candid_bot_calls_for_a_boycott_of_its_betrayer_and_joins_it():
    move = adas_move("Mirror", after(f"AbC {HANA_LEADS}"))

    assert texts(move)[0] == "Bo betrayed Cy and me without cause. Refuse them tonight."
    assert move["say"][0]["claim"]["player"] == "Bo"
    assert refused(move) == "B"


def test_a_bot_says_why_it_turns_down_an_offer():
    match = after("bCD bEF")
    match.play({"Gus": signs("ABG")})

    assert adas_move("Saint", match)["say"] == [
        {"to": ["Gus"], "text": "I won't sign with Bo. Offer me another partner."}
    ]


@pytest.mark.parametrize(("word", "place"), [("HONOR", [0]), ("BETRAY", [])])
def test_a_promise_with_an_offer_puts_it_first_or_rules_it_out(word, place):
    match = start()
    offer = signs("AIJ") | tells("AJ", promise(word, "AJ"))
    match.play({"Ivo": offer, "Bo": signs("ABC ABD ABE")})

    trios = [initials(trio) for trio in adas_move("Saint", match)["sign"]]

    assert [number for number, trio in enumerate(trios) if trio == "AIJ"] == place


def warned(bot, *nights):
    """Ada has promised, and Bo has announced that he will betray."""
    match = after(*nights)
    bargain(match, "ABC")
    match.play({"Ada": adas_move(bot, match), "Bo": {"promise": {"Ada, Cy": "BETRAY"}}})
    return match


@pytest.mark.parametrize(("nights", "choice"), [([], "HONOR"), (["BDE"], "BETRAY")])
def test_a_wary_bot_gives_way_to_an_announced_betrayal_unless_it_is_behind(nights, choice):
    match = warned("Reader", *nights)
    match.play({})

    assert adas_move("Reader", match)["choices"] == {"Bo, Cy": choice}


@pytest.mark.parametrize(("nights", "choice"), [([], "HONOR"), (["BDE"], "BETRAY")])
def test_a_candid_bot_openly_defies_a_betrayer_who_is_ahead(nights, choice):
    match = warned("Mirror", *nights)
    answer = adas_move("Mirror", match)
    match.play({"Ada": answer})

    assert answer.get("promise", {"Bo, Cy": "HONOR"}) == {"Bo, Cy": choice}
    assert adas_move("Mirror", match)["choices"] == {"Bo, Cy": choice}


@pytest.mark.parametrize("bot", ["Mirror", "Grudger"])
def test_in_the_final_a_candid_bot_betrays_whoever_is_ahead(bot):
    assert betrayed_by(bot, after=["BIJ", "", ""], pacts="ABC ADE") == {"BC"}


@pytest.mark.parametrize(("night", "betrayed"), [("BIJ", {"DE"}), ("aIJ", set())])
def test_in_the_final_survivor_betrays_unless_it_leads(night, betrayed):
    assert betrayed_by("Survivor", after=[night, "", ""], pacts="ADE") == betrayed


@pytest.mark.parametrize(("nights", "count"), [([], 1), (["aIJ"], 0), (["", "", ""], 2)])
def test_reader_risks_one_betrayal_on_a_clean_slate_until_the_final(nights, count):
    assert len(betrayed_by("Reader", after=nights, pacts="ABC ADE")) == count
