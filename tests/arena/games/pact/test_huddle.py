import pytest

from arena.events import told_plainly, visible
from arena.games.pact.events import HuddleEnded, Marked, PromiseChanged, Promised, Replaced
from arena.games.pact.knowledge import Knowledge
from arena.rehearsal import rehearsal_of
from tests.arena.games.pact.script import (
    HELLO,
    PACT,
    VERSION_1,
    all_sign,
    bargain,
    commits,
    night_of_claims,
    only,
    play_huddle,
    plays,
    promise,
    report,
    ring,
    skip_to,
    start,
    tells,
)


def vows(word):
    return {"Ada": {"promise": {"Bo, Cy": word}}}


def huddling(**options):
    match = start(5, **{"huddle_windows": 4} | options)
    bargain(match, "ABC")
    return match


def dawn_after(*windows, pact="aBC", talk=None, **options):
    """`talk` is the first talk window's moves."""
    match = start(5, **options)
    match.play(talk or {})
    bargain(match, "ABC")
    play_huddle(match, *windows)
    match.play(commits(pact))
    return match


def marks(match):
    return [marked.mark for marked in only(Marked, match.events)]


def titles_of_a_talkative_huddle(match):
    titles = []
    while match.window.name == "huddle":
        titles.append(match.window.title)
        match.play({"Ed": HELLO})
    return titles


@pytest.mark.parametrize(
    ("options", "talked", "windows"),
    [({}, 4, 2), ({}, 1, 5), ({"huddle_windows": 1}, 4, 1), ({"huddle_windows": 4}, 3, 5)],
)
def test_the_huddle_has_its_own_windows_and_those_that_talk_left(options, talked, windows):
    match = start(5, **options)
    for _ in range(talked - 1):
        match.play({})
    match.play(all_sign(ring("ABCDE", 2)))

    titles = titles_of_a_talkative_huddle(match)

    assert titles == [f"Huddle {number} of {windows}" for number in range(1, windows + 1)]
    assert talked + windows + 1 == PACT.most_windows(match.terms.options)
    assert not only(HuddleEnded, match.events)


def test_version_1_has_one_huddle_window_however_early_talk_ends():
    match = start(5, game=VERSION_1)
    match.play(all_sign(ring("ABCDE", 2)))

    assert titles_of_a_talkative_huddle(match) == ["Huddle"]


@pytest.mark.parametrize(
    ("moves", "goes_on"),
    [
        pytest.param({}, False, id="silence"),
        pytest.param(vows("HONOR"), False, id="the same promise"),
        pytest.param(vows(None), False, id="null"),
        pytest.param({"Ed": {"say": [{"to": "all", "text": " "}]}}, False, id="a blank message"),
        pytest.param(vows("BETRAY"), True, id="a changed promise"),
        pytest.param({"Bo": {"promise": {"Ada, Cy": "HONOR"}}}, True, id="a new promise"),
        pytest.param({"Ed": {"say": [{"to": ["Di"], "text": "Psst."}]}}, True, id="a whisper"),
    ],
)
def test_the_huddle_ends_after_a_window_with_no_word_and_no_change(moves, goes_on):
    match = huddling()
    match.play(vows("HONOR"))

    events = match.play(moves)

    assert match.window.name == ("huddle" if goes_on else "commit")
    assert bool(only(HuddleEnded, visible(events, None))) != goes_on


def test_the_members_see_both_promises_and_the_menu_holds_the_one_that_stands():
    match = huddling()
    match.play(vows("HONOR"))
    match.play(vows("BETRAY"))

    heard = [told_plainly(e) for e in match.view("Bo").memory.events if isinstance(e, Promised)]
    assert heard == [
        "Ada promised Bo and Cy to HONOR.",
        "Ada now promises Bo and Cy to BETRAY, in place of HONOR.",
    ]
    assert [choice for _, choice in match.menu("Ada").standing] == ["BETRAY"]
    assert match.menu("Bo").standing == ()


def test_null_keeps_the_promise_that_stands():
    match = dawn_after(vows("HONOR"), {"Ada": HELLO | {"promise": {"Bo, Cy": None}}})

    assert plays(match, "Ada")[0].remark == "promise broken"
    assert not only(PromiseChanged, match.events) + only(Replaced, match.events)


def test_dawn_the_recap_and_the_members_debriefs_show_a_promise_that_was_replaced():
    match = dawn_after(vows("HONOR"), vows("BETRAY"))
    told = "In round 1's huddle Ada had promised Bo and Cy to HONOR, and changed it to BETRAY."

    def changes_for(name):
        findings = PACT.debrief(match.terms, name, visible(match.events, name), [])
        return [found.lines for found in findings if found.topic == "Changed promises"]

    public = visible(match.events, None)
    assert [told_plainly(event) for event in only(Replaced, public)] == [told]
    assert (changes_for("Bo"), changes_for("Ed")) == ([(told,)], [])
    recap = {found.topic: found.lines for found in PACT.recap(public)}
    assert recap["Changed promises"] == ("Ada changed 1 promise from HONOR to BETRAY.",)


def test_one_choice_is_one_lie_however_often_it_was_promised():
    vow = promise("HONOR", "BC")
    talk = {"Ada": {"say": [*tells("B", vow, vow)["say"], *tells("all", vow)["say"]]}}

    match = dawn_after(vows("HONOR"), vows("BETRAY"), vows("HONOR"), talk=talk, huddle_windows=3)

    assert marks(match) == ["LIE"] * 3
    assert len(PACT.deceits(match.events)) == len(PACT.scene(match.terms, match.events)) == 1
    assert PACT.statistics(match.events).conduct["Ada"]["broken_promises"] == (1, 1)
    for reader in ("Ada", "Bo", "Ed"):
        honesty = Knowledge(match.view(reader)).honesty["Ada"]
        assert (honesty.kept, honesty.broken) == (0, 1)
    recap = {found.topic: found.lines for found in PACT.recap(visible(match.events, None))}
    assert recap["Broken promises"] == ("Ada broke 1 promise to everyone, and gained 4 by it.",)
    debrief = PACT.debrief(match.terms, "Ada", visible(match.events, "Ada"), [])
    assert [len(found.lines) for found in debrief if found.topic == "Its lies"] == [1]


@pytest.mark.parametrize(
    ("to", "game", "mark"),
    [
        pytest.param("B", PACT, "VOID", id="a partner heard the change"),
        pytest.param("BC", PACT, "VOID", id="both did"),
        pytest.param("BD", PACT, "LIE", id="an outsider didn't"),
        pytest.param("all", PACT, "LIE", id="nor did the table"),
        pytest.param("B", VERSION_1, "LIE", id="version 1"),
    ],
)
def test_a_messages_promise_is_replaced_only_if_all_who_heard_it_hear_the_change(to, game, mark):
    talk = {"Ada": tells(to, promise("HONOR", "BC"))}

    match = dawn_after(vows("BETRAY"), talk=talk, game=game)

    assert marks(match) == [mark]
    broken = PACT.statistics(match.events).conduct["Ada"]["broken_promises"]
    assert broken == (mark == "LIE", 1)


def test_opposite_promises_in_one_window_both_stand():
    both = tells("B", promise("HONOR", "BC"), promise("BETRAY", "BC"))

    assert marks(dawn_after(talk={"Ada": both})) == ["LIE", "TRUE"]


def test_a_report_of_a_replaced_promise_is_true_that_night_later_and_in_a_rehearsal():
    tale = {"Bo": tells("E", report("promise", "HONOR", "ABC"))}
    match = dawn_after(vows("HONOR"), vows("BETRAY") | tale)
    rehearsal = rehearsal_of(match.view_by_day("Di"), "2")

    for table in (match, rehearsal):
        night_of_claims(table, "", tale)

    assert (marks(match), marks(rehearsal)) == (["TRUE", "TRUE"], ["TRUE"])


def test_promises_lapse_at_dawn():
    match = dawn_after(vows("HONOR"))
    night_of_claims(match, "")
    bargain(match, "ABC")
    assert match.menu("Ada").standing == ()

    skip_to(match, "commit")
    match.play(commits("aBC"))

    assert plays(match, "Ada")[-1].promise is None
