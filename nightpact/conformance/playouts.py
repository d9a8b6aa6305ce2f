"""Random legal play, for any game."""

from functools import cache
from random import Random

from hypothesis import settings

from arena import codec
from arena import random_moves as drawing
from arena.game import Terms
from arena.match import Match
from arena.referee import Referee

WORDS = ("pact", "dawn", "trust", "me", "tonight", "we", "sign", "Zoë's", "約束", "well?")
# Names that have broken schemas, keys and exports come first.
NAMES = (
    "Zoë",
    "Dr. No",
    "李雷",
    "O'Neil",
    "=1+1",
    *(f"Player {number}" for number in range(6, 41)),
)


def sample(schema, rng):
    return drawing.sample(schema, rng, WORDS)


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, database=None, deadline=None)


def new_match(game, seats=None, seed="the hidden seed"):
    return Match(Terms.agree(game, NAMES[: seats or game.usual_seats]), seed)


def any_move(menu, rng):
    return {part: sample(shape, rng) for part, shape in menu.parts().items() if rng.random() < 0.7}


def random_moves(match, rng):
    return {actor: any_move(match.menu(actor), rng) for actor in match.window.actors}


@cache
def random_match(game, seats=None):
    """A finished match, shared between tests: read it, and don't change it."""
    match, rng = new_match(game, seats), Random(seats or 0)
    # So many that only a game which never ends gets through them all.
    for _ in range(2000):
        if match.window is None:
            return match
        _play_twice(match, random_moves(match, rng))
    raise AssertionError(f"Random play of {game.name} does not end.")


def _play_twice(match, moves):
    """Name these two slips here, or they would fail nearly every check for no clear reason."""
    state, resolved = match.referee.state, match.referee.resolved
    before = codec.dump(state)
    events = match.play(moves)
    assert codec.dump(state) == before, "A stage changed its state in place. Return a new one."
    again = Referee(match.terms, match.seed, state, resolved)
    assert (again.resolve(moves).events, again.state) == (events, match.referee.state), (
        "The same moves had another result. Take all chance from the stage's `chance`."
    )


def replay(match):
    """A new match on the same terms before each window, with the moves that were played in it."""
    again = Match(match.terms, match.seed)
    for played in match.record().windows:
        yield again, played.moves
        again.play(played.moves)
