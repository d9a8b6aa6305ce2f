"""What the games of actions share in a prompt, and what becomes of their talk."""

from collections import Counter
from itertools import pairwise

import pytest

from arena.games import GAMES
from arena.situation import NOBODY_WILL_READ, in_rounds
from arena.talk import ALL, Said
from nightpact.conformance.playouts import random_match, replay

ACTION_GAMES = {name: game for name, game in GAMES.items() if name != "pact"}
every_game = pytest.mark.parametrize("game", ACTION_GAMES.values(), ids=ACTION_GAMES)


@every_game
def test_every_message_is_delivered_once_in_its_own_words_to_those_addressed(game):
    match = random_match(game)

    sent = Counter(
        (speaker, message["text"], frozenset(() if message["to"] == ALL else message["to"]))
        for window in match.record().windows
        for speaker, move in window.moves.items()
        for message in move.get("say", ())
    )

    said = (event for event in match.events if isinstance(event, Said))
    assert sent
    assert Counter((one.speaker, one.text, frozenset(one.listeners)) for one in said) == sent


@every_game
def test_a_player_who_sits_out_a_window_never_moves_again_and_so_misses_no_talk(game):
    actors = [set(match.window.actors) for match, _ in replay(random_match(game))]

    assert all(later <= earlier for earlier, later in pairwise(actors))


@every_game
def test_whoever_can_talk_is_told_when_it_will_be_read(game):
    finished = random_match(game)
    last = len(finished.record().windows)

    for number, (match, _) in enumerate(replay(finished), start=1):
        for actor in match.window.actors:
            line = game.situation(match.view(actor)).splitlines()[-1]
            if line == NOBODY_WILL_READ:
                assert number == last
            else:
                can_talk = "say" in match.menu(actor).parts()
                assert line.startswith("What you say now is read only") == can_talk
                assert ("on the next night" in line) == (can_talk and match.window.ends_night)


def test_a_long_list_of_rounds_is_counted():
    assert [in_rounds(range(2, end)) for end in (3, 5, 40)] == [
        *("in round 2", "in rounds 2, 3 and 4", "in 38 rounds (last in round 39)")
    ]
