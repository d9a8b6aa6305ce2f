from itertools import cycle

import pytest

from agents.bots import BotAgent
from agents.contract import Briefing
from agents.table import Table
from arena.bot import Idle
from arena.game import Terms
from arena.games.weapons.bots import BOTS
from arena.games.weapons.bots.temperaments import Brawler, Fort, Guard, Medic, Raider
from arena.match import Match
from arena.red_lines import RedLine
from nightpact.conformance.playouts import NAMES
from tests.arena.games.weapons.script import GAME, Board, at, dead, move

# Too sturdy to kill, and too poor to matter. It keeps a position from being a duel.
WALL = at(30, 30, health=9000, macks=0)


def actions(bot, *lines, seed="seed", **position):
    match = Board(**position).match
    view = match.view("A")
    reply = BotAgent(bot).decide(Briefing(view, GAME.narrow(match.menu("A"), lines, view), seed))
    assert not reply.overruled
    return reply.move.get("actions", [])


def orders(text):
    return move(text)["actions"] if text else []


@pytest.mark.parametrize(
    ("bot", "least", "most"),
    [(Medic(), 54, 80), (Brawler(), 20, 80), (Fort(), 120, 200), (Raider(), 20, 80)],
)
def test_each_bot_marches_and_draws_its_health_by_lot(bot, least, most):
    openings = [actions(bot, seed=s, A=at(3, 15), B=at(27, 27), W=WALL) for s in "12345678"]
    spent = {heal["macks"] for _, heal in openings}

    assert all(step == orders("move 8 15")[0] for step, _ in openings)
    assert least <= min(spent) < max(spent) <= most


def test_idle_does_nothing_and_is_not_of_the_house():
    assert actions(Idle(), A=at(3, 15), B=at(27, 27)) == []
    assert {bot.name for bot in GAME.bots} - {bot.name for bot in GAME.house_bots} == {"Idle"}


def test_the_brawler_steps_up_to_the_weakest_living_rival_on_gold_and_kills_it():
    rivals = {"B": at(13, 13, health=90), "C": at(15, 15), "D": at(12, 15, health=1)}
    rivals["E"] = dead(15, 15)

    found = actions(Brawler(), A=at(15, 15, "rapier", health=500, macks=300), **rivals)

    assert found == orders("move 13 13; use rapier B 7")


def posse(turn, health):
    """A and C can afford 25 stabs each, and B leads."""
    hunter = at(15, 15, "rapier", health=1500, macks=250)
    return {"A": hunter, "B": at(15, 15, health=health, macks=400), "C": hunter, "turn": turn}


@pytest.mark.parametrize(
    ("turn", "health", "expected"),
    [(6, 600, "use rapier B 16"), (6, 700, ""), (12, 700, "use rapier B 25")],
)
def test_the_armed_share_a_kill_that_they_can_afford_and_spend_all_at_the_end(
    turn, health, expected
):
    assert actions(Fort(), **posse(turn, health)) == orders(expected)
    assert actions(Fort(), RedLine("spare", "B"), **posse(turn, health)) == []


def test_a_leader_outheals_the_posse():
    match = posse(6, 600)
    match["A"], match["B"] = match["B"], match["A"]

    assert actions(Guard(), **match) == orders("heal 81")


def test_a_bot_that_trails_arms_and_says_so_once_a_turn():
    position = {"A": at(15, 15, health=500), "B": at(15, 15, health=900, macks=400), "turn": 7}
    match, said = Board(**position, options={"talk_windows": 2}).match, []
    for _ in range(3):
        reply = BotAgent(Brawler()).decide(Briefing(match.view("A"), match.menu("A"), "seed"))
        said.append([message["text"] for message in reply.move.get("say", ())])
        match.play({"A": reply.move})

    assert said == [["B leads. I'm buying a rapier. Who else?"], [], []]
    assert reply.move["actions"] == orders("buy rapier")


def test_one_leader_warns_a_rival_who_has_just_armed_and_only_once():
    leader = at(15, 15, health=400, macks=500)
    options = {"talk_windows": 1, "heal_cap": 400}
    board, said = Board(A=leader, B=leader, C=at(15, 15, macks=75), W=WALL, options=options), []
    for orders_of_c in ("buy rapier", "move 14 14"):
        match = board.play().play(C=orders_of_c).match
        for name in "AB":
            reply = BotAgent(Fort()).decide(Briefing(match.view(name), match.menu(name), "seed"))
            said += [(name, message["text"]) for message in reply.move.get("say", ())]

    assert said == [("A", "C: once that rapier could kill me, I'll strike first.")]


def test_the_raider_leaves_gold_for_a_straggler():
    position = {"A": at(15, 15, health=500), "B": at(3, 3, macks=900), "turn": 5}

    assert actions(Raider(), **position) == orders("move 10 10")


def test_the_brawler_settles_a_tie_by_lot_and_passes_over_a_spared_rival():
    brawler = at(15, 15, "rapier", health=500, macks=300)
    position = {"A": brawler, "B": at(15, 15), "C": at(15, 15)}

    def targets(*lines):
        return {actions(Brawler(), *lines, seed=s, **position)[-1]["player"] for s in "12345678"}

    assert (targets(), targets(RedLine("spare", "B"))) == ({"B", "C"}, {"C"})


def test_the_guard_counts_rapiers_owned_and_ignores_the_dead():
    found = actions(Guard(), A=at(15, 15), B=at(0, 0, "rapier"), C=dead(0, 0, macks=9000))

    assert found == orders("heal 61")


@pytest.mark.parametrize(
    ("turn", "macks", "expected"),
    [
        (2, 200, ""),
        (3, 10, "buy rapier; use rapier B 7"),
        (12, 170, ""),
        (12, 172, "buy rapier; use rapier B 7"),
    ],
)
def test_the_raider_kills_from_turn_3_when_loot_and_tribute_exceed_the_cost(turn, macks, expected):
    position = {"A": at(15, 15, health=500), "B": at(15, 15, macks=macks), "turn": turn}

    assert actions(Raider(), **position, W=WALL) == orders(expected)


@pytest.mark.parametrize("options", [{}, {"heal_cap": 200}, {"start_macks": 10_000, "turns": 5}])
def test_no_order_of_a_bots_is_ever_skipped(options):
    match = Match(Terms.agree(GAME, NAMES[:8], options), "1")

    list(Table(match, dict(zip(NAMES[:8], cycle(map(BotAgent, BOTS))))).play())

    kinds = {event.kind for event in match.events}
    assert "fired" in kinds
    assert "skipped" not in kinds


def victims(bot, *lines, **position):
    moves = [actions(bot, *lines, seed=seed, **position) for seed in "12345678"]
    return {action["player"] for move in moves for action in move if action["do"] == "use"}


def test_a_bot_that_can_afford_it_kills_anyone_ahead_of_it_but_a_runaway_first():
    me = at(15, 15, health=1400, macks=300)
    rivals = {"B": at(15, 15, macks=900), "C": at(15, 15, macks=800), "D": at(15, 15, macks=299)}

    assert victims(Fort(), turn=2, A=me, **rivals) == set()
    assert victims(Fort(), turn=12, A=me, **rivals) == {"B", "C"}
    assert victims(Fort(), turn=12, A=me, **rivals, E=at(10, 15, macks=301)) == {"E"}


@pytest.mark.parametrize(("macks", "expected"), [(190, set()), (200, {"B"})])
def test_a_leader_strikes_first_at_whoever_could_kill_it(macks, expected):
    position = {"A": at(15, 15, health=400, macks=500), "B": at(15, 15, "rapier", macks=macks)}
    position |= {"W": WALL, "options": {"heal_cap": 400}}

    assert victims(Fort(), **position) == expected
    assert victims(Fort(), RedLine("spare", "B"), **position) == set()


def test_a_bot_kills_its_last_rival_though_it_leads():
    assert victims(Fort(), A=at(15, 15, health=1400, macks=300), B=at(15, 15, macks=0)) == {"B"}


@pytest.mark.parametrize(("weapons", "victim"), [("rapier", "C"), ("", "B")])
def test_of_two_rivals_it_kills_the_bystander_only_in_a_standoff(weapons, victim):
    me, leader = at(15, 15, health=400, macks=300), at(15, 15, weapons, health=400, macks=400)
    position = {"A": me, "B": leader, "C": at(15, 15, macks=0), "options": {"heal_cap": 400}}

    assert victims(Fort(), turn=12, **position) == {victim}


@pytest.mark.parametrize(
    ("health", "last_turn", "stabs"),
    [(100, {}, 7), (100, {"B": "heal 20"}, 17), (300, {"C": "use rapier B 10"}, 17)],
)
def test_a_strike_allows_for_the_healing_that_its_victim_may_buy(health, last_turn, stabs):
    leader, other = at(15, 15, health=health, macks=900), at(15, 15, "rapier", macks=100)
    board = Board(turn=11, A=at(15, 15, health=1400, macks=300), B=leader, C=other, W=WALL)
    view = board.play(**last_turn).match.view("A")

    reply = BotAgent(Fort()).decide(Briefing(view, board.match.menu("A"), "seed"))

    assert reply.move["actions"] == orders(f"buy rapier; use rapier B {stabs}")


def test_the_neutral_bot_leaves_even_a_weak_leader_alone():
    board = {"A": at(15, 15, "rapier", health=1400, macks=300), "B": at(15, 15, macks=900)}

    assert actions(GAME.neutral_bot, turn=12, **board) == []
