"""Who sees what, from the wrong seat."""

from collections import Counter
from dataclasses import replace

import pytest

from arena.events import visible
from arena.games.boreal.rules import Team
from arena.rehearsal import rehearsal_of
from nightpact.conformance.playouts import random_match, replay
from tests.arena.games.boreal.script import BOREAL, NAMES, camp, dusk, heard, moves, play

WHISPER = {"say": [{"to": ["Flo"], "text": "Blame Ada."}]}
# Two deals in which only Ada's card is the same, and in each the moves of one round.
DEALS = (
    (
        {"B": "singer 1 sw", "C": "builder 9 ssw", "D": "2 w", "E": "hj", "F": "firekeeper hh"},
        "EF",
        "B power C; C craft 5; C power D; E craft 2; F power E; D craft 9",
        "C give tribe sustenance; E give tribe joy; F give tribe hunger; B give D warmth",
        "D accept B warmth; D give tribe warmth",
    ),
    (
        {"B": "11", "C": "singer 13 hs", "D": "firekeeper 7 j", "E": "builder wwww", "F": "8 s"},
        "BC",
        "",
        "C give tribe hunger; C give tribe sustenance;"
        " E give tribe warmth; F give tribe sustenance",
        "D give tribe joy",
    ),
)


def outsiders_view(match):
    """All that a spectator is given, and all that Ada is."""
    public, own = visible(match.events, None), visible(match.events, "Ada")
    view, terms = match.view("Ada"), match.terms
    return (
        (match.window, match.standings, public, BOREAL.scene(terms, public)),
        (BOREAL.recap(public), BOREAL.sums(terms.options, public)),
        (view, match.menu("Ada"), BOREAL.situation(view), BOREAL.scoreboard(view)),
        (BOREAL.secrets(view), BOREAL.scene(terms, own), BOREAL.debrief(terms, "Ada", own, [])),
    )


def test_the_same_public_history_under_another_deal_looks_the_same_to_everyone_outside_it():
    def seen(cards, wolves, moon, morning, noon):
        match = camp(7, wolves, morale=9, A="3 ppp", **cards)
        first = moves(f"A craft 3; {moon}") | ({"Ed": WHISPER} if "E" in wolves else {})
        rest = (morning, noon, "A vote G; B vote G; E vote A", moon, "", "", "")
        views = [outsiders_view(match)]
        for window in (first, *map(moves, rest)):
            match.play(window)
            views.append(outsiders_view(match))
        return views, len(match.events)

    (one, events), (other, fewer) = (seen(*deal) for deal in DEALS)

    assert one == other
    assert events > fewer


def test_every_living_player_acts_in_a_moon_and_nothing_public_comes_of_one():
    for match, played in replay(random_match(BOREAL, 24)):
        assert set(match.window.actors) == {row.player for row in match.standings if not row.out}
        assert {(row.place, row.score) for row in match.standings} == {(None, 0)}
        if match.window.name == "moon":
            referee = type(match.referee)(match.terms, match.seed, match.referee.state, 0)
            assert visible(referee.resolve(played).events, None) == []


def test_in_a_moon_only_wolves_talk_and_only_to_each_other():
    match = camp()

    def refusal(speaker, to):
        (problem,) = match.menu(speaker).check({"say": [{"to": to, "text": "Hm."}]}).problems
        return problem

    assert refusal("Ada", ["Flo"]) == "say: you can't talk in this window."
    assert refusal("Ed", ["Ada"]).endswith("Name Flo.")
    assert "nothing can be said in public" in refusal("Ed", "all")
    match.play({"Ed": WHISPER})
    assert [reader for reader in (*"ABCDEF", None) if heard(match, reader, "said")] == ["E", "F"]


def test_only_wolves_learn_the_pack_and_each_player_learns_only_their_own_card():
    match = camp()

    assert [reader for reader in (*"ABCDEF", None) if heard(match, reader, "gathered")] == [*"EF"]
    for initial in "ABCDEF":
        told = heard(match, initial, "dealt", "holding")
        assert [line.split()[0] for line in told] == [NAMES[initial]] * 2


def test_a_target_learns_of_a_burn_an_extra_and_a_mark_but_not_who_sent_them_or_of_a_peek():
    match = camp(B="firekeeper", C="builder", D="singer", E="watcher")
    before = len(match.events)

    play(match, "B power A; C power A; D power A; E power A")

    told = visible(match.events[before:], "Ada")
    assert [event.kind for event in told] == ["burned", "built", "marked", "holding"]
    assert not [name for name in ("Bo", "Cy", "Di", "Ed") if f"'{name}'" in repr(told)]


def test_only_the_two_parties_learn_of_an_offer_and_a_transfer():
    match = play(play(camp(A="j"), "A give B joy", at="morning"), "B accept A joy")

    knowers = [reader for reader in (*"ABCDEF", None) if heard(match, reader, "offered", "handed")]
    assert knowers == ["A", "B"]
    assert heard(match, "A", "handed") == ["Bo accepted 1 joy from Ada."]


def test_an_exiled_wolf_can_no_longer_be_whispered_to():
    match = dusk(camp(), "A vote F")

    assert match.menu("Ed").check(WHISPER).problems == ["say: you can't talk in this window."]


def test_the_end_publishes_every_role_objective_and_inventory():
    match = dusk(camp(morale=1, A="singer 5 jjjj"), "A vote B")

    (told,) = heard(match, None, "ended")
    assert "Ada, a village Singer, holding 4 joy, managed to finish holding 4 or more joy." in told
    assert "Bo, a village Watcher, exiled, failed to finish holding all six kinds." in told
    assert "Ed, a wolf Watcher, holding nothing, failed to" in told


@pytest.mark.parametrize("me", ["Ada", "Ed"])
def test_a_rehearsal_keeps_what_the_player_knows_and_makes_up_the_rest(me):
    match = camp(10, "EFG", A="watcher 3 ppj", B="j", E="singer 14 hhh", morale=9)
    dusk(match, "E give tribe hunger 2; A vote F")
    dusk(play(match, "A power B"), "A vote C")
    real, packs = match.referee.state, set()

    for seed in range(20):
        state = rehearsal_of(match.view_by_day(me), str(seed)).referee.state
        assert replace(state, members=()) == replace(real, members=())
        assert (state.living[me], state.living.keys()) == (real.living[me], real.living.keys())
        wolves = {member.player for member in state.members if member.team is Team.WOLVES}
        assert (len(wolves), wolves & {"Flo", "Cy"}) == (3, {"Flo"})
        assert max(Counter((m.team, m.role) for m in state.members).values()) <= 2
        assert len({m.role for m in state.members if m.player in wolves}) == 3
        assert all(member.objective.team is member.team for member in state.members)
        assert me == "Ed" or "joy" in state.living["Bo"].totems
        packs.add(frozenset(wolves))

    assert packs == {frozenset({"Ed", "Flo", "Gus"})} if me == "Ed" else len(packs) > 5
