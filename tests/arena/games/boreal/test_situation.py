"""The bookkeeping in a player's prompt."""

from itertools import permutations

import pytest

from arena.events import visible
from arena.games.boreal.roles import Role
from arena.games.boreal.tally import Tally
from arena.games.boreal.winter import Winter
from arena.situation import NOBODY_WILL_READ
from nightpact.conformance.playouts import random_match
from tests.arena.games.boreal.script import BOREAL, camp, dusk, play

GIFTS = "A give tribe sustenance 3; B give tribe warmth 5; E give tribe hunger; F give tribe joy"


def opening():
    match = camp(A="watcher 1 sss", B="wwwww", C="singer w", E="14 hh", F="11 j", morale=9)
    return play(play(match, "A power F; C power B"), f"{GIFTS}; C give A warmth")


def test_an_offer_that_was_found_spent_is_no_longer_listed():
    match = play(play(camp(A="s", C="w")), "C give A warmth")
    assert "Offers open to you: warmth from Cy." in now(match)

    assert "Offers open" not in " ".join(now(play(match, "A accept C warmth; C give tribe warmth")))


def now(match, player="Ada"):
    return BOREAL.situation(match.view(player)).splitlines()


def rows(match, player):
    lines = BOREAL.scoreboard(match.view(player)).splitlines()
    return {name: facts.strip() for name, _, facts in (line.partition(":") for line in lines)}


def test_the_situation_gives_the_needs_the_card_the_gifts_so_far_and_the_offers():
    lines = now(opening())

    assert lines[:5] == [
        "Round 1 of 7, with at most 6 more to come. Morale is 9. Wolves alive: 2, against 4"
        " villagers. The wolves would win if 2 more villagers and no wolf were exiled.",
        "The tribe needs 3 food, and 6 warmth against the Cold. 8 warmth would gain 1 morale.",
        "You are a village Watcher.",
        "Your objective is to finish holding 4 or more sustenance. It is not met yet.",
        "You hold nothing, with room for 8 more.",
    ]
    assert lines[5].startswith("Fed in this sun: 4 (")
    assert lines[6].startswith("Contributed in this sun: 7 (")
    assert lines[7:9] == [
        "If no rival's gift is spoiled, that makes: food 4 of 3, crisis points 7 of 6.",
        "Offers open to you: warmth from Cy.",
    ]
    assert now(opening(), "Cy")[8] == "Your open offers: warmth to Ada."
    assert "offers" not in " ".join(now(opening(), "Di")).lower()


def test_the_tally_so_far_counts_the_readers_own_spoiled_gifts_and_nobody_elses():
    assert now(opening(), "Ed")[7].endswith("food 2 of 3, crisis points 7 of 6.")
    assert now(opening(), "Flo")[7].endswith("food 4 of 3, crisis points 6 of 6.")


def test_in_a_famine_only_food_counts():
    match = play(play(camp(crisis="famine", B="sssssw")), "B give tribe sustenance 5")
    play(match, "B give tribe warmth")

    assert now(match)[1].endswith("9 food in all. 11 would gain 1 morale.")
    assert now(match)[7].endswith("food 5 of 3, crisis points 2 of 6.")


@pytest.mark.parametrize(
    ("player", "crisis", "step"),
    [
        ("Ada", "cold", "In this round it would take 5 food or more."),
        ("Ada", "famine", "In this round it would take 14 food or more."),
        ("Ed", "cold", "In this round it would take 1 food or less."),
        ("Ed", "famine", "In this round it would take 4 food or less."),
        (
            "Flo",
            "cold",
            "In this round's sun you have yet to give the tribe protection, repair or joy.",
        ),
    ],
)
def test_an_objective_that_turns_on_a_sun_says_what_this_one_must_bring(player, crisis, step):
    assert now(camp(crisis=crisis, A="9", E="13", F="11"), player)[4] == step


def test_a_moon_gives_the_average_yield_of_each_number_of_attempts():
    # A Singer's three later attempts of four each fail 54% of the time, and half make hunger.
    assert Role.SINGER.expected(4) == pytest.approx((1 + 3 * 0.46, 3 * 0.54 / 2))
    assert now(camp(A="singer"))[-1] == (
        "On average, 1 to 5 attempts would give you 1.0, 1.8, 2.3, 2.4 or 2.1 successes, and"
        " 0.0, 0.1, 0.4, 0.8 or 1.4 hunger from failures."
    )


def test_singers_marks_are_counted_until_the_first_gift_uses_them():
    match = play(camp(A="ss", B="singer", C="singer"), "B power A; C power A")
    assert "Your first gift to the tribe will count 3 times, by a Singer's power." in now(match)

    play(match, "A give tribe sustenance")

    assert "Fed in this sun: 3 (Ada 3)." in now(match)
    assert "Singer" not in " ".join(now(match))


@pytest.mark.parametrize(
    ("exile", "blame"),
    [("nobody", (1.5, 1.0, 0.5)), ("F", (1.2, 0.8, 1.0)), ("B", (0.0, 2.0, 1.0))],
)
def test_an_exiled_wolf_takes_the_blame_first_and_an_exiled_villager_last(exile, blame):
    gifts = "B give tribe sustenance 3; E give tribe hunger 2; F give tribe hunger"
    match = dusk(camp(B="sss", E="hh", F="h"), f"{gifts}; A vote {exile}")

    found = Winter(match.view("Ada").memory.events).blame()

    assert (found["Bo"], found["Ed"], found["Flo"]) == pytest.approx(blame)


def test_a_rivals_line_holds_their_gifts_and_all_that_the_reader_alone_knows_of_them():
    match = dusk(play(opening(), "A accept C warmth"), "F vote A; A vote F")
    dusk(match, "F vote A; B vote D; C vote D")
    dusk(match)

    ada, bo = rows(match, "Ada"), rows(match, "Bo")

    assert ada["Ada (you)"] == "gifts 3/0 0/0 0/0, blame 0.8."
    assert ada["Ed"] == "gifts 1/0 0/0 0/0, blame 0.2, must have spoiled 1 or more."
    assert ada["Flo"] == (
        "gifts 0/1 0/0 0/0, blame 0.1, voted against you in rounds 1 and 2,"
        " you voted against them in round 1, your peeks saw joy."
    )
    assert ada["Cy"].endswith("gave you 1 totem.")
    assert rows(match, "Cy")["Ada"].endswith("had 1 totem from you.")
    assert ada["Di"] == "exiled villager, gifts 0/0 0/0 0/0, blame 0.0."
    assert (bo["Ed"], bo["Cy"]) == (
        "gifts 1/0 0/0 0/0, blame 0.2.",
        "gifts 0/0 0/0 0/0, blame 0.0.",
    )
    assert bo["Flo"] == "gifts 0/1 0/0 0/0, blame 0.1, must have spoiled 1 or more."


def test_nobody_is_ever_said_to_have_spoiled_more_than_they_did():
    match = random_match(BOREAL)
    truth, proofs = Winter(match.events).suns, 0

    for reader, suspect in permutations(match.terms.players, 2):
        known = Winter(visible(match.events, reader)).suns
        for (seen, _), (whole, _) in zip(known, truth, strict=True):
            given = Tally(whole.needs, whole.gifts_of(suspect))
            assert seen.proven_spoiled(suspect, reader) <= given.hunger + given.unhelpful
            proofs += seen.proven_spoiled(suspect, reader)

    assert proofs


def test_a_speaker_is_told_that_nobody_will_read_the_last_dusks_talk():
    match = play(camp(round_=7), at="noon")

    assert now(match)[0].startswith("Round 7 of 7, the last.")
    assert now(match)[-1] == NOBODY_WILL_READ
