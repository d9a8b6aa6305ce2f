from collections import Counter
from functools import cache
from itertools import count
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.events import visible
from arena.game import Terms
from arena.games.weapons.arms import WEAPONS, Copy, most_uses, price
from arena.games.weapons.board import COLOURS
from arena.games.weapons.history import accounts, turns_in
from arena.match import Match
from nightpact.conformance.playouts import NAMES, replay, sample, seeded
from tests.arena.games.weapons.script import GAME, action

SEEDS = range(30)


def some_move(menu, rng):
    """Mostly what is offered, with a rush to Gold and some orders that nothing backs."""
    shape = menu.parts().get("actions")
    actions = [sample(shape["items"], rng) for _ in range(rng.randrange(7))] if shape else []
    wild = rng.choice(menu.verbs[:9])
    centre = f"move {rng.randint(7, 17)} {rng.randint(7, 17)}"
    return {
        "actions": [*actions, sample(wild.shape(), rng), action(centre)][:: rng.choice((1, -1))]
    }


@cache
def played(seed):
    rng = Random(seed)
    options = {
        "talk_windows": 0,
        "start_macks": rng.choice((200, 900, 2500)),
        "income": rng.choice((25, 150)),
        "loot_percent": rng.choice((0, 50, 100)),
        "heal_cap": rng.choice((None, 100, 200)),
    }
    match = Match(Terms.agree(GAME, NAMES[: rng.randint(4, 8)], options), str(seed))
    while match.window:
        match.play({name: some_move(match.menu(name), rng) for name in match.window.actors})
    return match


def kinds(turn, kind):
    return [event for event in turn.events if event.kind == kind]


def uses(report):
    found = Counter()
    for holder in (*report.fighters, *report.armouries):
        for copy in holder.weapons:
            found[copy.weapon] += copy.uses
    return found


def test_these_matches_reach_every_kind_of_event_but_talk():
    reached = {event.kind for seed in SEEDS for event in played(seed).events}

    assert reached == GAME.event_types.keys() - {"said", "round_ended", "entry"}


@pytest.mark.parametrize("seed", SEEDS)
def test_macks_and_weapons_are_never_made_or_lost_except_by_a_rule(seed):
    options = played(seed).terms.options
    turns = turns_in(played(seed).events)
    assert len(turns) == played(seed).referee.resolved
    for turn in turns:
        before, after = turn.before.fighters, turn.after.fighters
        living = [one for one in after if one.health]
        on_gold = sum(COLOURS.get(one.square) == "Gold" for one in living)
        macks = sum(one.macks for one in before) + options.income * len(living)
        macks += on_gold and options.tribute - options.tribute % on_gold
        macks -= 50 * len(kinds(turn, "revived"))
        macks -= (
            sum(e.health - turn.before.fighter(e.player).health for e in kinds(turn, "healed")) // 5
        )
        stock = uses(turn.before)
        for bought in kinds(turn, "bought"):
            macks -= WEAPONS[bought.weapon].cost
            stock[bought.weapon] += WEAPONS[bought.weapon].lifespan
        for fired in kinds(turn, "fired"):
            macks -= fired.times * WEAPONS[fired.weapon].usage
            stock[fired.weapon] -= 0 if fired.missed else fired.times
        for died in kinds(turn, "died"):
            for copy in () if died.square in COLOURS else died.weapons:
                stock[copy.weapon] -= copy.uses

        assert sum(one.macks for one in after) == macks
        assert uses(turn.after) == stock
        for old, new in zip(before, after, strict=True):
            assert min(new.macks, new.health) >= 0
            assert new.health <= (options.heal_cap or new.health)
            assert (new.died is None) == (new.health > 0)
            assert old.square.distance(new.square) <= (5 if old.health else 0)
            assert all(0 < copy.uses <= WEAPONS[copy.weapon].lifespan for copy in new.weapons)
            assert old.macks + accounts([turn])[old.player].total() == new.macks


@seeded(100)
@given(
    weapon=st.sampled_from(list(WEAPONS.values())),
    wear=st.lists(st.integers(1, 5), max_size=3),
    macks=st.integers(0, 2500),
)
def test_the_most_uses_are_the_last_that_the_macks_can_pay_for(weapon, wear, macks):
    rack = tuple(Copy(weapon.name, left) for left in wear)

    too_many = next(n for n in count() if price(weapon, rack, n) > macks)

    assert most_uses(weapon, rack, macks) == too_many - 1


def test_after_every_turn_the_scene_shows_each_fighter_as_the_referee_has_them():
    for match, _ in replay(played(0)):
        scene = GAME.scene(match.terms, visible(match.events, None))
        fighters = match.referee.state.fighters

        assert scene.turn == match.window.round - 1
        assert [piece.fighter for piece in scene.pieces] == list(fighters)
        assert [piece.pin for piece in scene.pieces] == [
            (10 * one.square.x + 5, 10 * one.square.y + 5) for one in fighters
        ]
