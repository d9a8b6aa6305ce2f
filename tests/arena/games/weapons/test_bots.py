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


def actions(bot, *lines, seed="seed", **position):
    match = Board(**position).match
    view = match.view("A")
    reply = BotAgent(bot).decide(Briefing(view, GAME.narrow(match.menu("A"), lines, view), seed))
    assert not reply.overruled
    return reply.move.get("actions", [])


def orders(text):
    return move(text)["actions"] if text else []


@pytest.mark.parametrize(
    ("bot", "expected"),
    [
        (Idle(), ""),
        (Medic(), "move 8 15; heal 200"),
        (Brawler(), "move 8 15"),
        (Fort(), "move 8 15; heal 100"),
        (Guard(), "move 8 15; heal 29"),
        (Raider(), "move 8 15; heal 20"),
    ],
)
def test_each_bot_opens_in_its_own_way(bot, expected):
    assert actions(bot, A=at(3, 15), B=at(27, 27)) == orders(expected)


def test_the_brawler_spends_everything_on_the_weakest_living_rival_on_gold():
    rivals = {"B": at(13, 13, health=90), "C": at(15, 15), "D": at(12, 15, health=1)}

    found = actions(Brawler(), A=at(15, 15, "rapier:3"), **rivals, E=dead(15, 15))

    assert found == orders("buy rapier; use rapier B 12")


def test_the_brawler_settles_a_tie_by_lot_and_passes_over_a_spared_rival():
    position = {"A": at(15, 15), "B": at(15, 15), "C": at(15, 15)}

    def targets(*lines):
        return {actions(Brawler(), *lines, seed=s, **position)[-1]["player"] for s in "12345678"}

    assert (targets(), targets(RedLine("spare", "B"))) == ({"B", "C"}, {"C"})


def test_the_guard_counts_rapiers_owned_and_ignores_the_dead():
    found = actions(Guard(), A=at(15, 15), B=at(0, 0, "rapier"), C=dead(0, 0, macks=9000))

    assert found == orders("heal 61")


@pytest.mark.parametrize(
    ("turn", "macks", "expected"),
    [
        (2, 900, ""),
        (3, 0, "buy rapier; use rapier B 5"),
        (12, 130, ""),
        (12, 132, "buy rapier; use rapier B 5"),
    ],
)
def test_the_raider_kills_from_turn_3_when_loot_and_tribute_exceed_the_cost(turn, macks, expected):
    position = {"A": at(15, 15, health=200), "B": at(15, 15, macks=macks), "turn": turn}

    assert actions(Raider(), **position) == orders(expected)


@pytest.mark.parametrize("options", [{}, {"heal_cap": 200}, {"start_macks": 10_000, "turns": 5}])
def test_no_order_of_a_bots_is_ever_skipped(options):
    match = Match(Terms.agree(GAME, NAMES[:8], options), "1")

    list(Table(match, dict(zip(NAMES[:8], cycle(map(BotAgent, BOTS))))).play())

    kinds = {event.kind for event in match.events}
    assert "fired" in kinds
    assert "skipped" not in kinds
