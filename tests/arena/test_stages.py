"""What a game gets from its rules alone, shown on the one that the guide builds."""

from dataclasses import replace
from uuid import uuid4

import pytest

from arena.bot import Bot, Random
from arena.declaration import check_declaration
from arena.errors import BadSetup
from arena.events import told_plainly, visible
from arena.game import Terms
from arena.match import Match
from arena.options import Options
from arena.ranking import by_score
from arena.red_lines import RedLine
from arena.stages import RIVAL, Stage, Step
from arena.verbs import Number, Verb
from nightpact.conformance.playouts import random_match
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
    assert GAME.red_lines.describe(line, "Ada") == "Never pick Bo for “defect”"
    assert GAME.deeds("Ada", checked.move) == ["Chose to defect: Cy."]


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


def variant(**attributes):
    return type("Variant", (MODULE.Dilemma,), attributes)()


def test_a_last_stage_with_no_windows_leaves_the_dawn_to_the_one_before():
    match = start(variant(stages=GAME.stages[::-1]), talk_windows=0)

    assert (match.window.name, match.window.ends_night) == ("choice", True)


def met(audience, *defectors):
    return MODULE.Met(audience=audience, pair=("Ada", "Bo"), defectors=defectors)


def one_stage(resolve=None, **more):
    return variant(stages=(Stage("only", resolve, **more),))


@pytest.mark.parametrize("audience", ["Ada", ["Ada"], ("everyone",), ("Ada", "Zed"), None])
def test_an_event_with_a_slip_in_its_audience_is_refused_before_anyone_reads_it(audience):
    match = start(one_stage(lambda state, *_: Step(state, [met(audience)])))

    with pytest.raises(TypeError, match="audience of Met must be EVERYONE or a tuple of players"):
        match.play({})
    assert (match.events, match.window.round) == ([], 1)


def test_a_coach_is_shown_their_own_agents_private_events():
    game = one_stage(lambda state, *_: Step(state, [met(("Ada",), "Bo"), met("everyone")]))
    match = start(game)
    match.play({"Bo": {"say": [{"to": ["Ada"], "text": "Psst."}]}})

    secrets = [game.secrets(match.view_by_day(name)) for name in ("Ada", "Bo")]
    assert secrets == [["Bo defected against Ada, who cooperated."], []]


def test_verbs_that_are_worked_out_for_each_player_can_name_a_rival():
    menu = start(one_stage(verbs=lambda *_: [Verb("defect", "", (RIVAL,))])).menu("Ada")

    assert menu.check(defects("Bo")).move == defects("Bo")
    assert menu.check(defects("Ada")).problems


def test_a_match_ends_when_no_player_is_left():
    match = start(one_stage(lambda state, *_: Step(replace(state, players=()), [])))
    match.play({})

    assert match.window is None


def in_place(state, moves, chance):
    state.points[state.players[0]] += 1
    return Step(state, [])


def by_its_own_dice(state, moves, chance):
    return Step(replace(state, points=dict.fromkeys(state.players, uuid4().int)), [])


@pytest.mark.parametrize(
    ("resolve", "advice"), [(in_place, "in place"), (by_its_own_dice, "Take all chance")]
)
def test_the_conformance_suite_names_a_stage_that_would_not_replay(resolve, advice):
    with pytest.raises(AssertionError, match=advice):
        random_match(one_stage(resolve))


def test_a_version_with_other_verbs_gets_its_own_red_lines_and_deeds():
    game = variant(stages=(Stage("gift", verbs=(Verb("give", "", (RIVAL, Number("sum", 1, 9))),)),))
    menu = start(game).menu("Ada")

    def gives(amount):
        return menu.check({"actions": [{"do": "give", "player": "Bo", "sum": amount}]})

    assert list(game.red_lines.kinds) == ["never_give"]
    assert game.deeds("Ada", gives(9).move) == ["Chose to give: Bo, sum 9."]
    assert gives(0).move == gives(10).move == {}
    assert gives(10).problems == ["actions, item 1: sum must be a whole number from 1 to 9."]


def test_those_who_are_out_are_placed_last_whatever_their_score():
    rows = by_score({"Ada": 9, "Bo": 1, "Cy": 1}, still_in=("Bo", "Cy"))

    assert [(r.player, r.place, r.out) for r in rows] == [
        ("Bo", 1, False),
        ("Cy", 1, False),
        ("Ada", 3, True),
    ]


def test_a_game_with_no_score_shows_none():
    game = variant(score_name="")
    match = start(game, talk_windows=0)
    match.play({})

    told = [line for one in game.recap(match.events) for line in one.lines]
    told += [game.scoreboard(match.view("Ada")), *game.sums(None, match.events)["Ada"]]

    assert "6" not in " ".join([*told, told_plainly(match.events[-1])])


class Turns(Options):
    turns: int = 3


class Listed(Options):
    prizes: list[int] = [1]


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        ({"title": None}, "Set `title`"),
        ({"seats": (3, 4)}, "Set `seats`"),
        ({"usual_seats": 4}, "takes 3 players"),
        ({"bots": Random()}, "a tuple of instances"),
        ({"bots": (Random,)}, "a tuple of instances"),
        ({"bots": (type("Mute", (Bot,), {"move": dict})(),)}, "Give the bot Mute an `idea`"),
        ({"options_type": Turns}, "called `rounds`"),
        ({"options_type": Listed}, "must be a tuple"),
        ({"state_type": dict}, "Subclass arena.stages.State"),
        (
            {"stages": (Stage("a", verbs=(Verb("b", "", RIVAL),)),)},
            "arguments of b must be a tuple",
        ),
        ({"stages": (Stage("a"), Stage("a"))}, "a name of its own"),
        ({"stages": (Stage("a", windows=2),)}, "the name of an option"),
        ({"stages": (Stage("a", verbs=[Verb("bid", "")]),)}, "a tuple of Verbs"),
        ({"stages": (Stage("a", verbs=(Verb("Bid", ""),)),)}, "lower case"),
    ],
)
def test_a_slip_in_a_games_class_is_named(slip, advice):
    with pytest.raises(BadSetup, match=advice):
        check_declaration(variant(**slip))
