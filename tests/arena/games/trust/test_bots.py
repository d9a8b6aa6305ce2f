from collections import Counter

import pytest

from agents.bots import find_bot
from agents.contract import Briefing
from arena.games.trust.bots.partners import NO_DEAL
from arena.games.trust.history import PlayedRound
from arena.red_lines import RedLine
from arena.referee import seat_seed
from tests.arena.games.trust.script import TRUST, play, play_round, refusals, start, to_banking


def move(bot, match, player="Ada", lines=()):
    menu = TRUST.narrow(match.menu(player), lines, match.view(player))
    briefing = Briefing(match.view(player), menu, seat_seed(match.seed, player))
    return dict(find_bot("trust", bot).decide(briefing).move)


def play_out(bots, seed="1", **options):
    match = start(len(bots), seed, **options)
    seats = dict(zip(match.terms.players, bots, strict=True))
    while match.window:
        match.play({actor: move(seats[actor], match, actor) for actor in match.window.actors})
    return match


def partners(round_):
    return {
        name: gift.player for name, orders in round_.orders.items() for gift in orders.allocations
    }


def test_idle_sends_empty_moves():
    record = play_out(["Idle"] * 4, rounds=1).record()

    assert [move for window in record.windows for move in window.moves.values()] == [{}] * 16


def test_idle_is_not_of_the_house():
    assert [bot.name for bot in TRUST.house_bots] == ["Trader", "Turtle", "Hitman"]


def hired(bot, banking="B allocate C 500; C allocate D 300; E allocate C 200", lines=(), **options):
    """What Ada asks of the syndicate in round 2, over many seeds. By default, Cy and Di lead."""
    matches = (play_round(start(5, str(n), **options), banking=banking) for n in range(20))
    actions = (move(bot, match, lines=lines)["actions"][0] for match in matches)
    return {(action["do"], action.get("player")) for action in actions}


def test_hitman_often_strikes_the_richest_rival_that_its_red_lines_allow():
    assert hired("Hitman") == {("kill", "Cy"), ("ready", None)}
    assert hired("Hitman", lines=[RedLine("spare", "Cy")]) == {("kill", "Di"), ("ready", None)}
    assert hired("Hitman", lines=[RedLine("spare")]) == {("ready", None)}


def test_hitman_breaks_a_tie_by_lot_and_finds_a_new_mark_if_the_first_leaves():
    marks = Counter(
        move("Hitman", start(seed=str(n)))["actions"][0].get("player") for n in range(90)
    )
    assert marks.keys() == {"Bo", "Cy", "Di", None}

    match = play_round(start(5, rounds=2), banking="A allocate C 500; C allocate B 500")
    play(match, "A kill B 1000")
    assert move("Hitman", match)["actions"] == [{"do": "ready"}]
    play(match, "B leave")
    assert move("Hitman", match)["actions"][0]["player"] == "Cy"


@pytest.mark.parametrize("bot", ["Trader", "Turtle", "Hitman"])
def test_a_bot_shields_a_lead_and_at_the_end_strikes_one_of_those_ahead(bot):
    assert hired(bot, "B allocate A 500") == {("protect", "Ada")}
    assert hired(bot, rounds=3) == {("kill", "Cy"), ("kill", "Di")}


def test_turtle_saves_while_it_trails():
    assert hired("Turtle") == {("ready", None)}


def test_a_bot_answers_an_offer_and_drops_and_names_a_partner_who_does_not_pay():
    match = start(5)
    offer = {"Bo": {"say": [{"to": ["Ada"], "text": "Swap?"}]}}
    match.play(offer)
    assert move("Turtle", match)["say"][0]["to"] == ["Bo"]
    to_banking(match)
    assert move("Turtle", match) == {"actions": [{"do": "allocate", "player": "Bo", "amount": 500}]}

    play(match, "A allocate B 500; B allocate C 500")
    match.play(offer)

    said = [message["text"] for message in move("Turtle", match)["say"]]
    assert said == ["I gave Bo my $500, and wasn't paid back.", NO_DEAL]
    to_banking(match)
    assert "Bo" not in {gift["player"] for gift in move("Turtle", match)["actions"]}


def test_a_bot_with_no_partner_gives_nothing_to_the_leader_or_a_named_killer():
    match = play_round(start(6), "B kill F 1000", "D allocate C 500")
    to_banking(match)

    gifts = {gift["player"]: gift["amount"] for gift in move("Turtle", match)["actions"]}

    assert gifts == {"Di": 250, "Ed": 250}


@pytest.mark.parametrize(("traders", "windows"), [(2, 1), (4, 3), (6, 3)])
def test_traders_pair_off_in_private_in_round_1_and_stay_paired_across_nights(traders, windows):
    bots = ["Trader"] * traders + ["Idle"] * (6 - traders)
    match = play_out(bots, rounds=5, discussion_windows=windows)

    # In the last two rounds they may kill.
    first, *later = map(partners, PlayedRound.read(match.events)[:4])

    assert len(first) == traders // 2 * 2
    assert all(first[partner] == name for name, partner in first.items())
    assert later == [first] * 3
    # An offer goes to each of the five rivals, and an answer to one. Nothing is said in public.
    heard_by = {len(event.listeners) for event in match.events if event.kind == "said"}
    assert heard_by == ({5} if windows == 1 else {1, 5})
    assert {e.share for e in match.events if e.kind == "paid" and e.player in first} == {0}


def test_traders_are_paired_by_lot():
    matches = (play_out(["Trader"] * 4, str(seed), rounds=1) for seed in range(20))

    assert {partners(PlayedRound.read(match.events)[0])["Ada"] for match in matches} == {
        "Bo",
        "Cy",
        "Di",
    }


def test_a_trader_whose_partner_is_killed_takes_whoever_answers_its_new_offer():
    match = play_round(start(5, discussion_windows=2), "C kill B 1000", "A allocate B 500")

    match.play({"Ada": move("Trader", match)})
    match.play({"Di": {"say": [{"to": ["Ada"], "text": "Count me in."}]}})

    assert move("Trader", match) == {"actions": [{"do": "allocate", "player": "Di", "amount": 500}]}
    assert move("Trader", match, lines=[RedLine("snub", "Di")]) == {}


def test_no_bot_is_ever_refused_even_under_a_truce():
    match = play_out(["Trader", "Turtle", "Hitman", "Idle"] * 2, truce=True)

    assert refusals(match) == []
    assert any(event.kind == "killed" for event in match.events)


def test_a_bot_answers_a_second_suitor_once():
    match, letter = start(4), {"say": [{"to": ["Ada"], "text": "I'm in."}]}
    match.play({"Bo": letter, "Cy": letter})

    taken, refused = (answer := move("Turtle", match))["say"]
    match.play({"Ada": answer})

    assert sorted(taken["to"] + refused["to"]) == ["Bo", "Cy"]
    assert refused["text"].startswith("No deal")
    assert "say" not in move("Turtle", match)
