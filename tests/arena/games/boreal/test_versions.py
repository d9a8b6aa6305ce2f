import pytest

from agents.cast import NAMES
from arena import codec
from arena.bot import Cue
from arena.game import Terms
from arena.games import find_game
from arena.games.boreal.bots import Shaman
from arena.games.boreal.events import Opened
from arena.match import Match


@pytest.mark.parametrize(
    ("version", "food", "words"), [(1, 4, ""), (2, 6, ", counting 5 more than there are")]
)
def test_each_version_states_and_keeps_its_own_food_need(version, food, words):
    match = Match(Terms.agree(find_game("boreal", version), NAMES[:9]), "1")
    while match.window:
        cues = {me: Cue(match.view(me), match.menu(me), me) for me in match.window.actors}
        match.play({me: Shaman().move(cue) for me, cue in cues.items()})

    openings = [event for event in match.events if isinstance(event, Opened)]
    assert f"2 for every 5 living players{words}, rounded up" in match.terms.rulebook
    assert openings[0].needs.food == food
    assert {one.needs.extra_mouths for one in openings} == {5 if version == 2 else 0}
    assert codec.load(Opened, codec.dump(openings[-1])) == openings[-1]
    assert ("extra_mouths" in codec.dump(openings[0])["needs"]) is (version == 2)
