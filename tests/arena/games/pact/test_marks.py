"""The marks on claims, and who is shown them. In a script a small letter betrays."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.events import visible
from arena.games.pact.claims import Claim, ClaimKind
from arena.games.pact.events import Claimed, Marked, Promised, Revealed, Scored
from arena.match import Match
from arena.rehearsal import rehearsal_of
from nightpact.conformance.playouts import seeded
from tests.arena.games.pact.script import (
    PACT,
    VERSION_1,
    named,
    night_of_claims,
    only,
    plays,
    promise,
    report,
    start,
    tells,
    totals,
    wild_claims_match,
    witnesses,
)

A_PROMISED_BETRAY = report("promise", "BETRAY", "ABD")


def table():
    return start(6, cuts=[0, 0, 0, 0])


def marks(match):
    return [(one.claimant, one.mark) for one in only(Marked, match.events)]


@pytest.mark.parametrize(
    ("pacts", "expected"),
    [("aBD", ["LIE", "LIE", "MISTAKEN", "LIE"]), ("aBE", ["VOID"] * 4)],
    ids=["the pact forms", "it never does"],
)
def test_example_10_a_broken_promise_a_false_report_and_its_repetition(pacts, expected):
    match = night_of_claims(
        table(),
        pacts,
        {"Ada": tells("BD", promise("HONOR", "BD"))},
        {"Bo": tells("C", A_PROMISED_BETRAY)},
        {"Cy": tells("E", A_PROMISED_BETRAY)},
    )
    night_of_claims(match, "", {"Cy": tells("E", A_PROMISED_BETRAY)})

    assert marks(match) == list(zip(["Ada", "Bo", "Cy", "Cy"], expected, strict=True))
    told = [set(one.audience) for one in only(Marked, match.events)]
    assert told == [{"Ada", "Bo", "Di"}, {"Bo", "Cy"}, {"Cy", "Ed"}, {"Cy", "Ed"}]


@pytest.mark.parametrize(
    ("pacts", "silent", "mark"), [("ABD", "", "TRUE"), ("aBD", "", "LIE"), ("ABD", "A", "VOID")]
)
def test_a_promise_gets_the_same_mark_in_the_huddle_as_in_a_message(pacts, silent, mark):
    both = {"promise": {"Bo, Di": "HONOR"}} | tells("B", promise("HONOR", "BD"))

    match = night_of_claims(table(), pacts, huddle={"Ada": both}, silent=silent)

    assert [play.mark for play in plays(match, "Ada")] == [mark]
    assert marks(match) == [("Ada", mark)]


@pytest.mark.parametrize(
    ("claim", "mark"),
    [
        pytest.param(report("choice", "BETRAY", "ABD"), "TRUE", id="the choice"),
        pytest.param(report("choice", "HONOR", "ABD"), "LIE", id="the other choice"),
        pytest.param(report("choice", "HONOR", "ABD", 1, "GUESS"), "LIE", id="even as a guess"),
        pytest.param(report("choice", "HONOR", "BAD"), "TRUE", id="a default is HONOR"),
        pytest.param(report("choice", "BETRAY", "BAD"), "LIE", id="and not BETRAY"),
        pytest.param(report("promise", "HONOR", "ABD"), "TRUE", id="the huddle's promise"),
        pytest.param(report("promise", "BETRAY", "ABD"), "TRUE", id="one that it went back on"),
        pytest.param(report("promise", "HONOR", "DAB"), "LIE", id="one that was never made"),
        pytest.param(report("choice", "HONOR", "ABE"), "VOID", id="no such pact"),
        pytest.param(report("choice", "BETRAY", "ABD", 2), "VOID", id="not in that round"),
        pytest.param(report("choice", "HONOR", "EABD"), "VOID", id="a pact without the subject"),
        pytest.param(report("choice", "HONOR", "ABB"), "VOID", id="a name twice"),
    ],
)
def test_a_report_of_an_earlier_round_is_marked_by_the_record(claim, mark):
    match = night_of_claims(
        table(),
        "aBD",
        {"Ada": tells("all", promise("BETRAY", "BD"))},
        huddle={"Ada": {"promise": {"Bo, Di": "HONOR"}}},
        silent="B",
    )

    night_of_claims(match, "", {"Cy": tells("E", claim)})

    assert marks(match)[1:] == [("Cy", mark)]


@pytest.mark.parametrize("choice", ["HONOR", "BETRAY"])
def test_a_report_of_a_choice_that_is_not_yet_revealed_is_void_right_or_wrong(choice):
    match = night_of_claims(table(), "aBD", {"Bo": tells("C", report("choice", choice, "ABD"))})

    assert marks(match) == [("Bo", "VOID")]


def test_an_outsider_lies_only_if_they_had_heard_the_promise_in_an_earlier_window():
    vow, smear = {"Ada": tells("all", promise("HONOR", "BD"))}, tells("E", A_PROMISED_BETRAY)

    match = night_of_claims(table(), "ABD", vow | {"Cy": smear}, {"Flo": smear})

    assert dict(marks(match)) == {"Ada": "TRUE", "Cy": "MISTAKEN", "Flo": "LIE"}


def test_a_reported_promise_is_true_even_if_it_was_made_afterwards():
    later = {"Ada": {"promise": {"Bo, Di": "BETRAY"}}}

    match = night_of_claims(table(), "ABD", {"Cy": tells("E", A_PROMISED_BETRAY)}, huddle=later)

    assert marks(match) == [("Cy", "TRUE")]


def test_a_promise_for_a_later_round_waits_for_that_rounds_dawn():
    match = night_of_claims(table(), "", {"Ada": tells("B", promise("HONOR", "BD", 2))})
    assert marks(match) == []

    night_of_claims(night_of_claims(match, "aBD"), "")

    assert marks(match) == [("Ada", "LIE")]


def test_a_listener_who_has_gone_out_since_is_not_shown_the_mark():
    match = start(6, multipliers=[1, 1], cuts=[1, 0])
    night_of_claims(match, "ABD CDE", {"Ada": tells("BF", promise("HONOR", "BC", 2))})
    assert "Flo" not in match.window.actors

    (marked,) = only(Marked, night_of_claims(match, "aBC").events)

    assert (marked.audience, marked.listeners) == (("Ada", "Bo"), ("Bo", "Flo"))


@pytest.mark.parametrize(("to", "audience"), [("CE", "ACE"), ("all", "ABCDEF*")])
@pytest.mark.parametrize("pacts", ["aBD", ""], ids=["a lie", "void"])
def test_a_claim_and_its_mark_reach_only_the_messages_audience(to, audience, pacts):
    match = table()

    match.play({"Ada": tells(to, promise("HONOR", "BD"))})
    assert (witnesses(match, Claimed), witnesses(match, Marked)) == (audience, "")

    assert witnesses(night_of_claims(match, pacts), Marked) == audience


@pytest.mark.parametrize(
    ("promised", "heard_by", "mark"),
    [
        ("BETRAY", "F", "TRUE"),
        ("BETRAY", "C", "TRUE"),
        ("HONOR", "C", "LIE"),
        ("HONOR", "F", "MISTAKEN"),
    ],
)
def test_a_report_of_a_private_promise_is_marked_by_what_its_speaker_had_heard(
    promised, heard_by, mark
):
    vow = {"Ada": tells(heard_by, promise(promised, "BD"))}

    match = night_of_claims(table(), "ABD", vow, {"Cy": tells("E", A_PROMISED_BETRAY)})

    (marked,) = only(Marked, visible(match.events, "Ed"))
    assert (marked.claimant, marked.mark, marked.audience) == ("Cy", mark, ("Cy", "Ed"))


def test_a_rehearsal_marks_the_claims_that_its_player_remembers_and_no_others():
    vows = {
        "Ada": tells("B", promise("HONOR", "BD", 2)),
        "Di": tells("A", promise("HONOR", "AB", 2)),
    }
    match = night_of_claims(table(), "", vows)

    rehearsal = night_of_claims(rehearsal_of(match.view_by_day("Bo"), "2"), "aBD")

    assert marks(rehearsal) == [("Ada", "LIE")]


def is_replaced(said, sent, heard):
    """Whether the last word on that choice to all who heard this one was the opposite."""
    readers = [name for name in (*named("ABCDE"), None) if visible([said], name)]
    words = [
        (when, vow.claim.choice)
        for when, vow in heard
        if replace(vow.claim, choice=said.claim.choice) == said.claim
        and all(visible([vow], name) for name in readers)
    ]
    last = max(when for when, _ in words)
    return last > sent and (last, said.claim.choice) not in words


def by_the_table(said, sent, heard, reveals):
    """`heard` is every claim and every huddle's promise, after its (round, window)."""
    claim = said.claim
    pact = reveals.get((claim.round, claim.trio))
    if not pact or claim.player not in claim.trio:
        return "VOID"
    play, after_dawn = pact.play_of(claim.player), sent[0] > claim.round
    if claim.kind == "promise":
        return "VOID" if play.defaulted else "TRUE" if play.choice == claim.choice else "LIE"
    if claim.kind == "report_choice":
        return "VOID" if not after_dawn else "TRUE" if play.choice == claim.choice else "LIE"
    vows = [
        (when, vow)
        for when, vow in heard
        if (vow.claim.kind, vow.speaker) == ("promise", claim.player)
        and (vow.claim.round, vow.claim.trio) == (claim.round, claim.trio)
    ]
    if claim.choice in {play.promise} | {vow.claim.choice for _, vow in vows}:
        return "TRUE"
    shown = any(when < sent and visible([vow], said.speaker) for when, vow in vows)
    return "LIE" if shown or after_dawn or said.speaker in claim.trio else "MISTAKEN"


def as_a_claim(promised, round_):
    claim = Claim(ClaimKind.PROMISE, promised.player, round_, promised.trio, promised.choice)
    return Claimed(audience=promised.audience, speaker=promised.player, text="", claim=claim)


@seeded(24)
@given(st.integers(0, 10**6), st.sampled_from([PACT, VERSION_1]))
def test_every_claim_is_marked_once_by_the_table_scores_nothing_and_reaches_no_outsider(seed, game):
    match, huddles = wild_claims_match(str(seed), game=game), []
    again, plain, heard = Match(match.terms, match.seed), Match(match.terms, match.seed), []
    for number, window in enumerate(match.record().windows):
        when, events = (window.round, number), again.play(window.moves)
        heard += [(when, said) for said in only(Claimed, events)]
        huddles += [(when, as_a_claim(e, window.round)) for e in events if isinstance(e, Promised)]
        plain.play(
            {
                name: {**move, "say": [one | {"claim": None} for one in move.get("say", ())]}
                for name, move in window.moves.items()
            }
        )
    reveals = {(pact.round, pact.trio): pact for pact in only(Revealed, match.events)}
    heard.sort(key=lambda told: max(told[0][0], told[1].claim.round))

    assert heard
    for (sent, said), marked in zip(heard, only(Marked, match.events), strict=True):
        assert (marked.claimant, marked.claim) == (said.speaker, said.claim)
        assert marked.round == max(sent[0], said.claim.round)
        if game is PACT and said.claim.is_promise and is_replaced(said, sent, heard + huddles):
            assert marked.mark == "VOID"
        else:
            assert marked.mark == by_the_table(said, sent, heard + huddles, reveals)
        assert set(marked.audience) <= set(said.audience)
    assert totals(plain) == totals(match)
    assert only(Scored, plain.events) == only(Scored, match.events)
