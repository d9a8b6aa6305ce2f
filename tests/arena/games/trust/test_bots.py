from collections import Counter

import pytest

from agents.bots import find_bot
from agents.contract import Briefing
from arena.games.trust.history import Page
from arena.red_lines import RedLine
from arena.referee import seat_seed
from tests.arena.games.trust.script import TRUST, play, play_round, refusals, start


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


def partners(page):
    return {
        name: gift.player for name, orders in page.orders.items() for gift in orders.allocations
    }


def test_idle_sends_empty_moves():
    record = play_out(["Idle"] * 4, rounds=1).record()

    assert [move for window in record.windows for move in window.moves.values()] == [{}] * 16


def test_hitman_pays_1000_for_the_richest_rival_that_its_red_lines_allow():
    match = play_round(start(5), banking="B allocate C 500; C allocate D 300; E allocate C 200")

    assert move("Hitman", match)["actions"][0] == {"do": "kill", "player": "Cy", "amount": 1000}
    assert move("Hitman", match, lines=[RedLine("spare", "Cy")])["actions"][0]["player"] == "Di"
    assert move("Hitman", match, lines=[RedLine("spare")]) == {"actions": [{"do": "ready"}]}


def test_hitman_breaks_a_tie_by_lot_and_finds_a_new_mark_if_the_first_leaves():
    marks = Counter(move("Hitman", start(seed=str(n)))["actions"][0]["player"] for n in range(90))
    assert marks.keys() == {"Bo", "Cy", "Di"}
    assert min(marks.values()) > 15

    match = start(5)
    play(match, "A kill B 1000")
    assert move("Hitman", match) == {"actions": [{"do": "ready"}]}
    play(match, "B leave")
    assert move("Hitman", match)["actions"][0]["do"] == "kill"


def test_turtle_protects_itself_whenever_it_has_1000():
    pages = Page.read(play_out(["Turtle", "Idle", "Idle", "Idle"]).events)

    for page in pages:
        paid = [str(request) for request in page.orders["Ada"].requests]
        assert paid == ["$1000 to protect Ada"] * (page.before["Ada"] >= 1000)
    assert {page.orders["Ada"].cost for page in pages} == {0, 1000}


@pytest.mark.parametrize(("traders", "windows"), [(2, 1), (5, 3), (6, 3)])
def test_traders_pair_off_in_private_in_round_1_and_stay_paired_across_nights(traders, windows):
    bots = ["Trader"] * traders + ["Idle"] * (6 - traders)
    match = play_out(bots, rounds=4, discussion_windows=windows)

    first, *later = map(partners, Page.read(match.events))

    assert len(first) == traders // 2 * 2
    assert all(first[partner] == name for name, partner in first.items())
    assert later == [first] * 3
    # An offer goes to each of the five rivals, and an answer to one. Nothing is said in public.
    heard_by = {len(event.listeners) for event in match.events if event.kind == "said"}
    assert heard_by == ({5} if windows == 1 else {1, 5})
    assert {e.share for e in match.events if e.kind == "paid" and e.player in first} == {0}


def test_traders_are_paired_by_lot():
    matches = (play_out(["Trader"] * 4, str(seed), rounds=1) for seed in range(20))

    assert {partners(Page.read(match.events)[0])["Ada"] for match in matches} == {"Bo", "Cy", "Di"}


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
