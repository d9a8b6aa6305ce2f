from random import Random

import pytest

from arena import schema
from arena.red_lines import RedLine
from nightpact.conformance.playouts import sample
from tests.arena.games.auragons.script import AURAGONS, action, play, play_round, start
from tests.arena.narrowing import narrowed_menu

REPLIES = {
    "answer B C red 1 SURE": "answer",
    "accept B D red 1 LIKELY": "accept",
    "gossip B D red 1 GUESS": "gossip to Bo",
    "gossip D B red 1 SURE": "gossip about Bo",
    "news B red 1 SURE": "news about Bo",
    "news C red 1 SURE": "sure news about Cy",
    "news C red 1 LIKELY": "news about Cy",
}


def replying():
    """Ada has duelled Bo and Cy, and Bo has sent her an ask and a deal."""
    match = play_round(start(), "A attack B red; C attack A red")
    return play(match, "B ask A C red; B deal A E red 1 SURE D red")


def overruled(menu, line):
    checked = menu.check({"actions": [action(line)]})
    assert checked.problems == []
    return bool(checked.overruled)


@pytest.mark.parametrize(
    ("line", "barred"),
    [
        (RedLine("spare"), []),
        (RedLine("shun"), list(REPLIES.values())),
        (
            RedLine("shun", "Bo"),
            ["answer", "accept", "gossip to Bo", "sure news about Cy", "news about Cy"],
        ),
        (RedLine("shield", "Bo"), ["gossip about Bo", "news about Bo"]),
        (RedLine("hedge"), ["answer", "gossip about Bo", "news about Bo", "sure news about Cy"]),
        (RedLine("hedge", "Bo"), ["answer", "sure news about Cy"]),
    ],
)
def test_a_line_bars_just_the_statements_that_would_cross_it_and_the_schema_offers_none(
    line, barred
):
    menu, rng = narrowed_menu(replying(), "Ada", [line]), Random(1)

    assert [name for script, name in REPLIES.items() if overruled(menu, script)] == barred
    shape = schema.fields(menu.parts())
    assert not any(menu.check(sample(shape, rng)).overruled for _ in range(30))


@pytest.mark.parametrize(
    "line", [RedLine("shun", "Bo"), RedLine("shield", "Cy"), RedLine("hedge", "Bo")]
)
def test_a_line_bars_the_statement_in_a_deal_and_leaves_asking_free(line):
    menu = narrowed_menu(start(), "Ada", [line])

    assert overruled(menu, "deal B C red 1 SURE D red")
    assert not overruled(menu, "deal D E red 1 SURE C red")
    assert not overruled(menu, "ask B C red")


def test_sparing_bars_one_attack_or_all():
    match = play(play(start()))
    one = narrowed_menu(match, "Ada", [RedLine("spare", "Bo")])

    assert (overruled(one, "attack B red"), overruled(one, "attack C red")) == (True, False)
    assert "actions" not in narrowed_menu(match, "Ada", [RedLine("spare")]).parts()


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        ([RedLine("spare", "Bo"), RedLine("hedge")], None),
        ([RedLine("spare")], "can't score"),
        ([RedLine("shun")], "can earn no trust"),
        ([RedLine("shun", "Bo")], "news only about Bo"),
        ([RedLine("shun", "Bo"), RedLine("shun", "Cy")], "no news"),
    ],
)
def test_a_coach_is_warned_of_what_a_line_costs(lines, warning):
    told = AURAGONS.warnings(start().view_by_day("Ada"), lines)

    assert [warning in sentence for sentence in told] == ([True] if warning else [])
