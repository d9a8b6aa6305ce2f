from random import Random

import pytest

from arena import schema
from arena.actions import ActionMenu
from arena.menu import Roster
from arena.verbs import Ban, LooseNumber, Verb, Word, spelled
from nightpact.conformance.playouts import sample
from nightpact.conformance.strict_schemas import objections

ROSTER = Roster("Ada", ("Bo", "Zoë"), out=("Di",))
GOODS = Word("goods", ("food", "hunger"))
VERBS = (
    Verb("pay", "Pays.", (Word("to", ROSTER.rivals), LooseNumber("amount", 500, 900)), ("tip",)),
    Verb("give", "Spends it.", (Word("to", ("tribe",)), GOODS)),
    Verb("give", "Offers it.", (Word("to", ROSTER.rivals), GOODS, LooseNumber("times", 1, 3, 1))),
    Verb("leave", "Leaves.", offered=False),
)
MENU = ActionMenu(ROSTER, VERBS, most=3)
PAY = {"do": "pay", "to": "Zoë", "amount": 1000}


@pytest.mark.parametrize("amount", [1000, 1000.0, "1000", " $1,000 "])
def test_an_action_is_read_as_people_and_models_write_it(amount):
    checked = MENU.check({"actions": [{"amount": amount, "to": " zoe", "do": "Tip ", "why": 1}]})

    assert (checked.move, checked.problems) == ({"actions": [PAY]}, [])


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("pay Bo 5", 'an object with "do"'),
        ({"do": "steal"}, 'must be pay or give now, not "steal"'),
        (PAY | {"times": 5}, "this pay takes only to and amount, not times"),
        ({"do": "give", "to": "tribe", "goods": "food", "times": 2}, "not times"),
        (PAY | {"to": "Ada"}, "who is you"),
        (PAY | {"to": "di"}, "Di is out"),
        (PAY | {"to": "Ed"}, 'Bo or Zoë, not "Ed"'),
        *((PAY | {"amount": bad}, "whole number") for bad in (-1, 1.5, True, None, "1,00", 10**10)),
        ({"do": "give", "to": "Bo", "goods": "gold"}, "goods must be food or hunger"),
    ],
)
def test_a_malformed_action_is_refused_alone_with_its_reason(action, reason):
    checked = MENU.check({"actions": [action, {"do": "leave"}]})

    assert checked.move == {"actions": [{"do": "leave"}]}
    assert [reason in problem for problem in checked.problems] == [True]


def test_a_space_stands_for_an_underscore():
    assert Word("weapon", ("machine_gun",)).read(" Machine gun", ROSTER) == "machine_gun"


def test_the_first_form_that_fits_is_taken_and_a_number_may_have_a_default():
    gifts = [{"do": "give", "to": to, "goods": "food"} for to in ("tribe", "Bo")]

    assert MENU.check({"actions": gifts}).move["actions"] == [gifts[0], gifts[1] | {"times": 1}]


def test_the_instructions_give_like_forms_one_line_and_fill_in_what_leaves_no_choice():
    def tell(listener, *amounts):
        return Verb("tell", "Tells.", (Word("to", (listener,)), LooseNumber("amount", *amounts)))

    menu = ActionMenu(ROSTER, (tell("Bo", 0, 0), tell("Zoë", 0, 0), *VERBS[1:]), most=3)

    assert menu.instructions().splitlines()[1:] == [
        "actions: up to 3 of these, or none.",
        '{"tell <to>": {"amount": 0}} Tells.',
        '{"give": {"to": "tribe", "goods": …}} Spends it.',
        '{"give_2": {"to": …, "goods": …, "times": …}} Offers it.',
    ]


@pytest.mark.parametrize(
    ("keyed", "action"),
    [
        ({"pay": {"to": "Zoë", "amount": 1000}}, PAY),
        ({"pay_2": {"to": "Zoë", "amount": 1000}}, PAY),
        ({"Pay zoe": {"amount": 1000}}, PAY),
        ({"pay Zoë": {"to": "zoe", "amount": 1000}}, PAY),
        *(({"leave": nothing}, {"do": "leave"}) for nothing in ("yes", True, {})),
    ],
)
def test_an_action_under_its_own_key_is_stored_with_its_do(keyed, action):
    checked = MENU.check({"actions": [keyed]})

    assert (checked.move, checked.problems) == ({"actions": [action]}, [])


@pytest.mark.parametrize(
    ("keyed", "reason"),
    [
        *(({"leave": no}, 'an action is an object with "do".') for no in ("no", False, None)),
        ({"leave never": "yes"}, '"do" must be pay or give now, not "leave never".'),
        ({"pay Bo": {"to": "Zoë", "amount": 1000}}, "its key and its to disagree."),
        ({"steal": {"do": "leave"}}, '"do" must be pay or give now, not "steal".'),
    ],
)
def test_a_keyed_action_that_leaves_a_doubt_is_refused(keyed, reason):
    checked = MENU.check({"actions": [keyed]})

    assert (checked.move, checked.problems) == ({}, [f"actions, item 1: {reason}"])


def test_a_model_is_offered_the_same_actions_in_a_schema_that_providers_take():
    waves = (Verb("wave", "Waves.", (Word("to", (name,)),)) for name in ROSTER.rivals)
    bids = (Verb("bid", "Bids.", (LooseNumber("amount", n, n + 1),)) for n in (1, 5))
    menu, rng = ActionMenu(ROSTER, (*VERBS[1:], *waves, *bids), most=3), Random(1)

    def offered(parts):
        moves = (menu.check(sample(schema.fields(parts), rng)).move for _ in range(600))
        return {spelled(action) for move in moves for action in move.get("actions", ())}

    for_a_model = offered(menu.parts_for_a_model())
    # 2 gifts to the tribe, 12 to a rival, 2 waves and 4 bids.
    assert len(for_a_model) == 20
    assert for_a_model == offered(menu.parts())
    assert objections(schema.fields(menu.parts_for_a_model())) == []
    assert objections(schema.fields(menu.parts()))


def test_a_ban_takes_from_the_schema_what_it_covers_and_nothing_else():
    bans = (Ban("give", (("to", "tribe"), ("goods", "hunger"))), Ban("pay", (("to", "Bo"),)))
    menu, rng = ActionMenu(ROSTER, VERBS, most=3, bans=bans), Random(1)

    moves = [sample(schema.fields(menu.parts()), rng) for _ in range(100)]

    assert {(a["do"], a["to"], a.get("goods")) for move in moves for a in move["actions"]} == {
        ("pay", "Zoë", None),
        ("give", "tribe", "food"),
        *(("give", to, goods) for to in ROSTER.rivals for goods in GOODS.among),
    }
    checked = menu.check({"actions": [PAY | {"to": "bo"}, PAY]})
    assert checked.move == {"actions": [PAY]}
    assert (checked.overruled, checked.problems) == (["It tried to pay Bo 1000."], [])


def test_where_talk_is_private_a_message_to_all_is_refused_and_never_sent():
    checked = ActionMenu(ROSTER, public=False).check({"say": [{"to": "all", "text": "Howl."}]})

    assert checked.move == {}
    assert "nothing can be said in public" in checked.problems[0]


def test_a_window_without_talk_or_actions_refuses_both():
    checked = ActionMenu(Roster("Ada", ())).check({"say": [{}], "actions": [PAY]})

    assert checked.move == {}
    assert checked.problems == [
        "say: you can't talk in this window.",
        "actions: this window is only for talk.",
    ]


def test_a_form_with_a_key_of_its_own_is_offered_and_read_under_it():
    to = (Word("to", MENU.roster.rivals),)
    menu = ActionMenu(MENU.roster, (Verb("give", ""), Verb("give", "", to, key="offer")), most=1)

    assert '{"offer": {"to":' in menu.instructions()
    assert menu.check({"actions": [{"offer": {"to": "Zoë"}}]}).move["actions"][0]["do"] == "give"


@pytest.mark.parametrize("givers", [("Bo",), ("Bo", "Zoë")])
def test_a_verb_with_a_form_for_each_player_is_keyed_alike_for_one_and_for_several(givers):
    forms = [
        Verb("accept", "", (Word("from", (g,)), GOODS), is_keyed_by_first=True) for g in givers
    ]
    menu = ActionMenu(ROSTER, tuple(forms), most=1)

    shapes = menu.parts_for_a_model()["actions"]["items"]["anyOf"]
    checked = menu.check({"actions": [{"accept Bo": {"goods": "food"}}]})

    assert [shape["required"] for shape in shapes] == [[f"accept {giver}"] for giver in givers]
    assert f'{{"accept {"<from>" if givers[1:] else "Bo"}": {{"goods": …}}}}' in menu.instructions()
    assert checked.move["actions"] == [{"do": "accept", "from": "Bo", "goods": "food"}]
