"""What a game gets from its rules alone, shown on the one that the guide builds."""

from dataclasses import replace

import pytest

from arena.events import visible
from arena.game import Terms
from arena.match import Match
from arena.red_lines import RedLine
from arena.stages import Stage, Step
from tests import dilemma

MODULE = dilemma.load()
GAME = MODULE.Dilemma()


def start(game=GAME, **options):
    return Match(Terms.agree(game, ["Cy", "Ada", "Bo"], options), "1")


def defects(*names):
    return {"actions": [{"do": "defect", "player": name} for name in names]}


def test_the_guides_game_is_under_200_lines():
    assert sum(len(text.splitlines()) for text in dilemma.FILES.values()) < 200


@pytest.mark.parametrize(
    ("talk", "titles"),
    [(0, ["choice"]), (2, ["talk 1 of 2", "talk 2 of 2", "choice"])],
)
def test_windows_and_nights_follow_from_the_stages(talk, titles):
    match, windows = start(rounds=2, talk_windows=talk), []
    while match.window:
        windows.append((match.window.night, match.window.title, match.window.ends_night))
        match.play({})

    assert windows == [(n, f"Round {n}, {one}", one == "choice") for n in (1, 2) for one in titles]
    assert GAME.most_windows(match.terms.options) == len(titles)


def test_a_declared_verb_gives_a_menu_a_deed_and_a_red_line():
    match = start(talk_windows=0)
    menu, view = match.menu("Ada"), match.view("Ada")
    line = GAME.red_lines.read("Never defect", "bo", ["Bo", "Cy"])

    checked = GAME.narrow(menu, [line], view).check(defects("Bo", "Cy"))

    assert "who is you" in menu.check(defects("Ada")).problems[0]
    assert line == RedLine("never_defect", "Bo")
    assert GAME.red_lines.describe(line, "Ada") == "Never defect against Bo"
    assert GAME.deeds("Ada", checked.move) == ["Chose to defect against Cy."]


def test_the_plain_recap_debrief_and_sums_tell_the_latest_night():
    match = start(rounds=2, talk_windows=0)
    match.play({})
    match.play({"Ada": defects("Bo") | {"say": [{"to": "all", "text": "Sorry."}]}})
    public = visible(match.events, None)

    recap = {one.topic: one.lines for one in GAME.recap(public)}
    debrief = [line for one in GAME.debrief(match.terms, "Bo", public, []) for line in one.lines]

    assert recap == {
        "The result": ("Ada wins.",),
        "Round 2": (
            "Ada defected against Bo, who cooperated.",
            "Ada and Cy both cooperated.",
            "Bo and Cy both cooperated.",
        ),
        "The scores": ("After round 2: Ada 14, Cy 12 and Bo 9.",),
    }
    assert debrief[:2] == ["Bo is in place 3.", "Round 2: +3, to 9."]
    assert "Ada and Cy both cooperated." not in debrief
    assert GAME.sums(match.terms.options, public)["Ada"] == ["Round 1: 6.", "Round 2: +8, to 14."]


def test_a_stage_can_put_a_player_out_and_end_the_match_early():
    def cut(state, moves, chance):
        return Step(replace(state, players=state.players[1:], is_over=len(state.players) == 2), [])

    class Cutting(MODULE.Dilemma):
        stages = (Stage("cut", cut),)

    match = start(Cutting())
    match.play({})
    assert match.window.actors == ("Bo", "Cy")
    assert "Ada is out" in match.menu("Bo").check({"say": [{"to": "Ada", "text": "?"}]}).problems[0]
    match.play({})

    assert (match.window, match.events[-1].is_last) == (None, True)
