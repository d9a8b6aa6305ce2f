"""Dossiers come from public facts alone."""

from dataclasses import replace
from itertools import cycle

import pytest

from agents.bots import HOUSE_BOTS
from agents.cast import NAMES
from agents.table import Table
from arena.events import visible
from arena.game import Terms
from arena.games import GAMES
from arena.games.pact.events import Revealed
from arena.games.pact.rules import Choice
from arena.match import Match
from arena.memory import Memory
from arena.scouting import dossiers


def windows_of(game, seed="1"):
    match = Match(Terms.agree(game, NAMES[: game.usual_seats]), seed)
    bots = dict(zip(match.terms.players, cycle(HOUSE_BOTS[game.name])))
    return ((match, played) for played in Table(match, bots).play())


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_player_gets_the_dossier_that_a_spectator_could_write(game):
    told = set()
    for seed in "12":
        for match, _ in windows_of(game, seed):
            spectator = Memory(past=tuple(visible(match.events, None)))
            for player in match.terms.players[:3]:
                view = match.view(player)
                assert dossiers(view, {}) == dossiers(replace(view, memory=spectator), {})
                told |= {dossier.this_match for dossier in dossiers(view, {})}
    assert len(told) > 2


def test_a_dossier_of_pact_counts_a_rivals_choices_and_promises():
    match = next(match for match, played in windows_of(GAMES["pact"]) if played.ends_night)
    snake = match.terms.players[[bot.name for bot in HOUSE_BOTS["pact"]].index("Snake")]
    pacts = [event for event in match.events if isinstance(event, Revealed) and snake in event.trio]
    assert {pact.play_of(snake).choice for pact in pacts} == {Choice.BETRAY}

    found = {one.rival: one for one in dossiers(match.view_by_day("Ada"), {snake: "Won twice."})}

    n = len(pacts)
    told = f"Betrayed {n} of {n} pacts, the last in round 1; kept 0 of {n} promises."
    assert found[snake][1:] == (told, "Won twice.")
    assert "Ada" not in found


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_line_that_is_suggested_first_can_be_drawn_with_one_condition_and_can_apply(game):
    kinds, first = game.red_lines, game.red_lines.first
    sizes = game.field_sizes(game.read_options({}, game.usual_seats), game.usual_seats)

    assert kinds.read(first.kind, "", (), first.when[:1]) == first
    assert not kinds.never_applying([first], "Ada", sizes)
