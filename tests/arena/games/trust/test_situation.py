"""The bookkeeping in a player's prompt."""

from arena.situation import NOBODY_WILL_READ
from tests.arena.games.trust.script import TRUST, play, play_round, start, to_banking


def plot():
    """Ada and Bo kill Ed unnamed. Cy's spy sees Ada's part, and Di's spy on Cy fails."""
    match = start(5, rounds_per_night=1)
    requests = "A kill E 1000; B kill E 1000; C spy A 500; C protect C 500; D spy C 500"
    return play_round(match, requests + "; E protect E 800", "A allocate B 500; D allocate B 400")


def now(match, player):
    return TRUST.situation(match.view(player)).splitlines()


def rows(match, player):
    lines = TRUST.scoreboard(match.view(player)).splitlines()
    return {name: facts.strip() for name, _, facts in (line.partition(":") for line in lines)}


def test_the_situation_gives_the_margin_the_requests_and_what_is_left_to_spend():
    match = plot()

    play(match, "B spy A 600")

    assert now(match, "Bo") == [
        "Round 2 of 8, with at most 6 more to come. 2 more deaths would end the match.",
        "With $1175, you lead Di by $300.",
        "Last round you received $1175, where even splits would have brought $500."
        " The syndicate took $4300 from the table.",
        "Your requests, which stand for this round: $600 to spy on Ada.",
        "You have $575 to spare for more.",
        "No rival can afford a kill in this round.",
        "What you say now is read only in the next window: more discussion (1 window left), or"
        " banking if all are ready now.",
    ]
    assert now(match, "Ada")[1] == "With $400, you trail Bo by $775."
    assert now(match, "Ada")[3] == "You have $400 to spare, which is too little for a request."
    assert now(match, "Ed")[0].endswith("You are out of the game.")


def test_a_rivals_line_holds_only_what_the_reader_knows_of_them():
    match = plot()

    assert rows(match, "Cy")["Ada"].endswith(
        "bank $400 (-$600 last round), has had $125 from you in all, gave you $0 in round 1,"
        " paid to kill Ed in round 1."
    )
    assert rows(match, "Ada")["Cy"].endswith("round), paid to spy on you in round 1.")
    assert rows(match, "Di")["Cy"].endswith("was protected from your spy in round 1.")
    assert rows(match, "Di")["Bo"].endswith("has had $425 from you in all.")
    assert rows(match, "Di")["Ada"].endswith("has had $25 from you in all.")
    assert rows(match, "Bo")["Ed"] == "place 5, killed in round 1."


def test_a_rivals_deeds_are_gathered_over_the_nights():
    match = start(rounds_per_night=1)

    for _ in range(5):
        play_round(match, "A spy B 500; B spy A 500", "B allocate A 500; A allocate B 500")

    assert rows(match, "Ada")["Bo"].endswith(
        "has had $2500 from you in all, gave you $500 in round 5,"
        " paid to spy on you in 5 rounds (last in round 5)."
    )


def test_the_protection_that_is_said_to_be_sure_stops_every_rival_together():
    match = start(5)
    assert now(match, "Ada")[3].endswith(
        "A protect pool of $1000 would be sure to stop any one of them, and $4000 all."
    )

    play_round(match, "A protect A 1000; B kill A 1000")

    assert not [row for row in match.standings if row.out]


def test_a_speaker_is_told_when_requests_will_be_closed_and_when_nobody_will_read():
    match = play_round(start(rounds=2, discussion_windows=2))
    play(match)
    assert now(match, "Ada")[-1].endswith("when it is too late to make or change a request.")

    to_banking(match)

    assert now(match, "Ada")[0].startswith("Round 2 of 2, the last.")
    assert now(match, "Ada")[-2:] == [
        "Requests are closed. If you allocate nothing, each rival will get $166.",
        NOBODY_WILL_READ,
    ]


def test_one_who_left_is_listed_with_the_round():
    match = start(5)

    play(match, "E leave")

    assert rows(match, "Ada")["Ed"] == "place 5, left in round 1."
