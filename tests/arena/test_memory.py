from arena.games.pact.events import LastWord, Revealed, Scored
from arena.talk import Said
from tests.arena.games.pact.script import (
    HELLO,
    only,
    play_nights,
    remembered,
    skip_to,
    start,
)


def after_a_talkative_night():
    match = start()
    match.play({"Ada": HELLO})
    skip_to(match, "commit")
    match.play({"Ada": {"line": "Good morning."}})
    return match


def test_tonight_has_a_page_for_each_window_even_one_that_told_the_reader_nothing():
    match = start()
    match.play({"Ada": {"say": [{"to": ["Bo"], "text": "Psst."}]}})
    match.play({"Ada": HELLO})

    pages = match.view("Cy").memory.tonight

    assert [[event.text for event in page] for page in pages] == [[], ["Hello."]]


def test_a_new_night_forgets_the_talk_but_recalls_all_of_the_dawn():
    memory = after_a_talkative_night().view("Bo").memory

    assert (memory.night, memory.tonight) == (2, ())
    assert not only(Said, memory.past)
    assert [type(event) for event in memory.past] == [LastWord, Scored]


def test_the_words_of_a_dawn_fade_after_one_more_night():
    match = play_nights(after_a_talkative_night(), "")

    assert not only(LastWord, remembered(match, "Bo"))


def test_choices_and_scores_last_the_whole_match():
    match = play_nights(start(5), "aBC", "ABD", "", "ABC")

    events = remembered(match, "Ed")
    assert [pact.round for pact in only(Revealed, events)] == [1, 2, 4]
    assert [scored.round for scored in only(Scored, events)] == [1, 2, 3, 4]
