"""The bookkeeping in a player's prompt."""

from arena.events import visible
from arena.games.auragons.history import history
from arena.games.auragons.knowledge import checked
from arena.situation import NOBODY_WILL_READ
from nightpact.conformance.playouts import random_match
from tests.arena.games.auragons.script import AURAGONS, play, play_round, start


def now(match, player="Ada"):
    return AURAGONS.situation(match.view(player)).splitlines()


def about(match, rival, player="Ada"):
    return next(line for line in now(match, player) if line.startswith(f"{rival} (trust"))


def rows(match, player):
    lines = AURAGONS.scoreboard(match.view(player)).splitlines()
    return {name: facts.strip() for name, _, facts in (line.partition(":") for line in lines)}


def test_an_attack_is_valued_by_what_the_reader_has_seen():
    # Ada dreams of Ed's 3 blue, so Ed has 1.5 each of red and green on average. Green scores 2
    # on 3 and -1 on 1.5, of 6. Of Bo she knows nothing.
    (attacks,) = (line for line in now(start()) if line.startswith("Your own expected points"))

    assert "on Ed, red +0.0, green +0.8, blue +0.2" in attacks
    assert "on Bo, red +0.3, green +0.3, blue +0.3" in attacks


def test_statements_that_disagree_are_all_kept_and_those_known_to_be_false_are_marked():
    match = play(play(start()), "B gossip A E blue 3 SURE; C gossip A E blue 0 LIKELY")

    heard = about(match, "Ed").partition(" Heard: ")[2].removesuffix(".")

    assert set(heard.split("; ")) == {
        "3 blue, SURE, from Bo",
        "0 blue, LIKELY, from Cy (you know that it is false)",
    }
    assert "Heard" not in about(match, "Ed", "Di")


def test_last_rounds_word_is_kept_only_if_it_was_not_checked():
    match = play_round(start(), reply="B gossip A E blue 3 SURE; C gossip A E red 2 GUESS")

    assert about(match, "Ed").endswith(" Heard: 2 red, GUESS, from Cy last round.")


def test_a_rivals_line_counts_attacks_and_the_readers_own_checks_over_the_nights():
    match = play_round(start(), "B attack A red; A attack B red", reply="B gossip A E blue 0 SURE")
    for _ in range(4):
        play_round(match)

    assert rows(match, "Ada")["Bo"].endswith(
        "attacked you 1 time, you attacked them 1 time, your checks found 0 right and 1 wrong."
    )
    assert "checks" not in str(rows(match, "Bo")) + str(rows(match, "Cy"))


def test_the_checks_that_are_worked_out_again_are_the_referees():
    match = random_match(AURAGONS)
    rounds = [
        (p, round_) for p in match.terms.players for round_ in history(visible(match.events, p))
    ]

    assert any(round_.checks for _, round_ in rounds)
    for player, round_ in rounds:
        assert checked(round_, player) == {one.telling: one.is_right for one in round_.checks}


def test_a_reply_lists_what_can_be_answered_and_whom_news_can_be_about():
    match = play(
        play_round(start(), "C attack A red"), "B deal A C red 2 SURE D blue; D ask C E red"
    )

    assert now(match)[-3:-1] == [
        "You can accept Bo's deal, stating Di's blue to hear Cy's red.",
        "You can send news of Cy.",
    ]
    assert "You can answer Di on Ed's red." in now(match, "Cy")
    assert now(match, "Ed")[-2] == "You have no ask or deal to answer."


def test_the_heading_gives_the_margin_and_who_is_one_win_from_the_goal():
    matches = (play_round(start(str(seed), goal=4), "B attack C red") for seed in range(50))
    match = next(match for match in matches if match.standings[0].score == 2)

    assert now(match, "Cy")[0] == (
        "Round 2 of 8, with at most 6 more to come. On a score of -1, you trail Bo by 3."
        " One win could take Bo to the goal."
    )
    assert now(match, "Bo")[0].endswith("by 2. One win could take you to the goal.")


def test_a_speaker_is_told_that_nobody_will_read_the_last_duels_talk():
    match = play(play(play_round(start(rounds=2))))

    assert now(match)[-1] == NOBODY_WILL_READ
