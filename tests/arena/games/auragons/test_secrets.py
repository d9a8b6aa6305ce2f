"""Who sees what, from the wrong seat."""

from arena.events import visible
from tests.arena.games.auragons.script import (
    AURAGONS,
    BLUE,
    GREEN,
    HANDS,
    NAMES,
    RED,
    heard,
    of_kind,
    play,
    play_round,
    start,
)

NEXT = {"red": "green", "green": "blue", "blue": "red"}


def known_to(match, initial):
    """All that could reach a player's prompt or their coach."""
    name = NAMES[initial]
    view, events = match.view(name), visible(match.events, name)
    told = [view, match.menu(name), AURAGONS.situation(view), AURAGONS.secrets(view)]
    return [*told, events, AURAGONS.scene(match.terms, events)]


def public(match):
    events = visible(match.events, None)
    scene = AURAGONS.scene(match.terms, events)
    return [
        *(events, match.window, match.standings, AURAGONS.recap(events)),
        *(AURAGONS.sums(match.terms.options, events), scene.tonight.runners, scene.at_dawn.rounds),
    ]


def test_the_same_public_history_looks_the_same_under_other_hands_statements_and_trust():
    def history(hands, colour, reply):
        duels = f"A attack B {colour}; C attack D {colour}; E attack B {NEXT[colour]}"
        for seed in range(100):
            match, seen = start(str(seed), hands=hands, rounds=4), []
            for script in ["", reply, duels, "", reply, "", "", "", ""]:
                seen.append(public(play(match, script)))
            outcomes = sorted(map(str, of_kind(match, "fought")[0].duels))
            if [line.split()[-1] for line in outcomes] == ["won", "won", "drew"]:
                return match, seen
        raise AssertionError("No seed gives these results.")

    turned = {who: (blue, red, green) for who, (red, green, blue) in HANDS.items()}
    one, seen = history(HANDS | {"B": GREEN, "D": GREEN}, "red", "")
    other, also_seen = history(turned | {"B": BLUE, "D": BLUE}, "green", "C gossip A E blue 6 SURE")

    assert seen == also_seen
    assert all(one.referee.state.hands[n] != other.referee.state.hands[n] for n in NAMES.values())
    assert of_kind(other, "verified")
    assert AURAGONS.has_hidden_roles


def test_the_receiver_of_a_deal_learns_the_statement_only_by_accepting():
    one, other = (
        play(start(), f"A deal B C red {claim} D blue") for claim in ("2 SURE", "5 GUESS")
    )

    assert known_to(one, "B") == known_to(other, "B")
    assert heard(one, "B", "requested") == [
        "Ada offers Bo a deal: the count of Cy's red for that of Di's blue."
    ]
    assert known_to(play(one), "B") == known_to(
        play(play(start(), "A deal B C red 0 SURE D blue")), "B"
    )

    play(other, "B accept A D blue 1 LIKELY")

    delivered = [
        "Ada tells Bo, in a deal: Cy has 5 red, GUESS.",
        "Bo tells Ada, in a deal: Di has 1 blue, LIKELY.",
    ]
    assert heard(other, "A", "stated") == heard(other, "B", "stated") == delivered


def test_news_reaches_all_but_its_subject_who_cannot_tell_that_there_was_any():
    quiet, loud = (
        play(play(play_round(start(), "A attack B red")), news)
        for news in ("", "A news B red 1 SURE")
    )

    for listener in "CDE":
        assert heard(loud, listener, "stated") == [
            "Ada tells all but Bo, as news: Bo has 1 red, SURE."
        ]
    assert known_to(loud, "B") == known_to(quiet, "B")
    assert known_to(play(loud), "B") == known_to(play(quiet), "B")
    assert public(loud) == public(quiet)


def test_asks_deals_gossip_and_checks_leave_no_trace_for_a_third_player():
    busy = play_round(
        start(),
        approach="A ask B E blue; A deal B C red 2 SURE D red",
        reply="B answer A E blue 0 SURE; B accept A D red 3 SURE; B gossip A C red 1 GUESS",
    )

    assert known_to(busy, "C") == known_to(play_round(start()), "C")
    assert heard(busy, "A", "verified")
    assert heard(busy, "B", "verified") == []


def test_a_duels_colours_and_counts_are_for_its_two_parties():
    match = play_round(start(hands={"A": RED, "B": GREEN}), "A attack B red")

    colours = ["Ada's red (one of 6) met Bo's green (one of 6)."]
    assert heard(match, "A", "clashed") == heard(match, "B", "clashed") == colours
    assert heard(match, "C", "clashed", "fought") == ["Ada attacked Bo and won."]
    assert {event.kind for event in visible(match.events, None)} == {"began", "fought"}


def test_hands_and_trust_are_published_at_the_end():
    match = play_round(play_round(start(rounds=2), reply="C gossip A E blue 0 SURE"))

    *_, ended = visible(match.events, None)

    finishers = {one.player[0]: one for one in ended.finishers}
    assert {who: one.hand for who, one in finishers.items()} == HANDS
    assert [regard.trust for regard in finishers["A"].trust] == [5, 2, 5, 5]
    assert match.referee.result()["trust"]["Ada"]["Cy"] == 2
