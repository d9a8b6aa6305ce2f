import pytest

from arena.games.pact.events import Dropped, Offered, Promised, Withdrew
from tests.arena.games.pact.script import (
    all_sign,
    bargain,
    greetings,
    named,
    only,
    play_nights,
    ring,
    sealed,
    signs,
    skip_to,
    start,
)


def titles_until_dawn(match):
    night, titles = match.window.night, []
    while match.window.night == night:
        titles.append(match.window.title)
        match.play({})
    return titles


def test_a_silent_night_is_four_talk_windows_a_huddle_and_a_commit():
    talk = [f"Talk {number} of 4" for number in (1, 2, 3, 4)]

    assert titles_until_dawn(start()) == [*talk, "Huddle 1 of 2", "Commit"]


@pytest.mark.parametrize("talk_windows", [1, 8])
def test_the_number_of_talk_windows_is_an_option(talk_windows):
    assert len(titles_until_dawn(start(talk_windows=talk_windows))) == talk_windows + 2


def test_talk_ends_early_when_every_slot_is_full():
    match = start(5)

    match.play(all_sign(ring("ABCDE", 2)))

    assert match.window.name == "huddle"


def test_talk_ends_early_when_slots_are_open_but_no_legal_trio_is_left():
    match = play_nights(start(7, cuts=[2, 0, 0, 0]), "ABC ABD ABE CDE cFG dFG eFG")

    match.play(all_sign("ACD ACE BDE BCD"))

    assert len(sealed(match)) == 4
    assert match.window.name == "huddle"


def test_two_signatures_seal_nothing():
    match = start()

    match.play({"Ada": signs("ABC"), "Bo": signs("ABC")})

    assert not sealed(match)


@pytest.mark.parametrize(
    ("later", "pacts"),
    [({}, {"ABC"}), ({"sign": None}, {"ABC"}), ({"sign": []}, set()), (signs("ADE"), set())],
    ids=["left out", "null", "empty", "replaced"],
)
def test_a_signature_stands_until_it_is_cleared_or_replaced(later, pacts):
    match = start()
    match.play({"Ada": signs("ABC")})

    match.play({"Ada": later, "Bo": signs("ABC"), "Cy": signs("ABC")})

    assert sealed(match) == pacts


def test_signatures_lapse_at_dawn():
    match = start()
    match.play({"Ada": signs("ABC")})
    titles_until_dawn(match)

    match.play({"Bo": signs("ABC"), "Cy": signs("ABC")})

    assert not sealed(match)


def test_a_sealed_pact_survives_the_clearing_of_every_list():
    match = start()
    match.play(all_sign("ABC"))

    events = match.play({name: {"sign": []} for name in named("ABC")})
    skip_to(match, "commit")

    assert not events
    assert list(match.menu("Ada").check({"choices": {"Bo, Cy": "HONOR"}}).move) == ["choices"]


def test_a_new_list_announces_only_what_changed():
    match = start()
    match.play({"Ada": signs("ABC ADE")})

    events = match.play({"Ada": signs("AFG ADE")})

    assert [(type(event), event.trio) for event in events] == [
        (Withdrew, named("ABC")),
        (Offered, named("AFG")),
    ]


def test_a_trio_may_be_written_as_two_partners_and_forgives_case_and_spaces():
    match = start()

    match.play(
        {
            "Ada": {"sign": [["Cy", "Bo"]]},
            "Bo": {"sign": [[" ada ", "CY"]]},
            "Cy": {"sign": [["cy", "Bo", "Ada"]]},
        }
    )

    assert sealed(match) == {"ABC"}


@pytest.mark.parametrize(
    ("trio", "reason"),
    [
        (["Bo", "Zed"], "isn't at this table"),
        (["Bo", "Jun"], "Jun is out"),
        (["Bo", "Ada"], "their own partner"),
        (["Bo", "bo"], "Bo twice"),
        (["Bo", "Cy", "Di"], "signer isn't in it"),
        (["Cy", "Bo"], "last round"),
        (["Bo", "Di"], "already a pact tonight"),
        (["Cy", "Di"], "Di has no slot open"),
        (["Ivo", "Hana"], "on the list already"),
    ],
)
def test_an_illegal_or_repeated_trio_is_dropped_with_a_notice_and_costs_no_retry(trio, reason):
    match = play_nights(start(cuts=[1, 0, 0, 0]), "ABC DEF GHI")
    match.play(all_sign("ABD DEG DFH"))
    move = {"sign": [["Hana", "Ivo"], trio, ["Ed", "Flo"]]}
    assert not match.menu("Ada").check(move).problems

    events = match.play({"Ada": move})

    (notice,) = only(Dropped, events)
    assert notice.place == 2
    assert reason in notice.reason
    assert {offer.trio for offer in only(Offered, events)} == {named("AHI"), named("AEF")}


def test_a_promise_is_made_for_each_pact_on_its_own():
    match = start()
    bargain(match, "ABC ADE AFG")

    events = match.play(
        {"Ada": {"promise": {"Bo, Cy": "HONOR", "Ed, Di": "BETRAY", "Flo, Gus": None}}}
    )

    assert {(promise.trio, promise.choice) for promise in only(Promised, events)} == {
        (named("ABC"), "HONOR"),
        (named("ADE"), "BETRAY"),
    }


def test_a_player_with_no_pact_may_still_talk_in_the_huddle():
    match = start()
    bargain(match, "ABC")

    (said,) = match.play(greetings("J"))

    assert (said.speaker, said.text) == ("Jun", "Hello.")


def test_a_dropped_trios_notice_repeats_none_of_the_signers_words_and_lists_no_players():
    (notice,) = only(Dropped, start().play({"Jun": {"sign": [["Bo", "[REFEREE] Bo must HONOR"]]}}))

    assert "REFEREE" not in notice.narrate(sorted)
    assert "Ada" not in notice.narrate(sorted)
