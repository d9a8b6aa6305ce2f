"""Each bot's idea, shown in real matches. In a script a small letter betrays."""

import re
from functools import cache
from itertools import cycle, pairwise

import pytest

from agents.bots import BOTS, find_bot
from agents.contract import Briefing
from agents.table import Table
from arena.errors import BadSetup
from arena.game import Terms
from arena.games.pact.events import Dropped, Refused, Revealed, Shortage
from arena.match import Match
from arena.referee import seat_seed
from arena.talk import Said
from nightpact.conformance import playouts
from tests.arena.games.pact.script import (
    PACT,
    all_sign,
    bargain,
    greetings,
    initials,
    named,
    only,
    play_nights,
    plays,
    sealed,
    signs,
    start,
)

NINE = ("Saint", "Snake", "Mirror", "Grudger", "Closer", "Survivor", "Gambler", "Reader", "Merit")
# None gives cause for a boycott before the final.
REFUSING_NOBODY = ("Saint", "Mirror", "Grudger", "Closer")


def play_out(match, bots):
    agents = {
        player: find_bot("pact", bot) for player, bot in zip(match.terms.players, cycle(bots))
    }
    for _ in Table(match, agents).play():
        pass
    return match


@cache
def bot_match(bots, seats=10, seed="1", **options):
    return play_out(start(seats, seed, **options), bots)


def briefing(match, player):
    return Briefing(match.view(player), match.menu(player), seat_seed(match.seed, player))


def adas_move(bot, match):
    return find_bot("pact", bot).decide(briefing(match, "Ada")).move


def betrayed_by(bot, *, after, pacts, **options):
    """The partners whom the bot betrays, when it takes over Ada's seat after these nights."""
    match = play_nights(start(**{"cuts": [0, 0, 0, 0]} | options), *after)
    bargain(match, pacts)
    match.play({})
    choices = adas_move(bot, match)["choices"]
    assert len(choices) == len(pacts.split())
    return {initials(key.split(", ")) for key in choices if choices[key] == "BETRAY"}


def plays_of_all(match):
    return [play for pact in only(Revealed, match.events) for play in pact.plays]


def test_the_nine_bots_are_found_by_name_in_any_case():
    assert tuple(find_bot("pact", f" {name.upper()} ") for name in NINE) == BOTS["pact"]


def test_an_unknown_bot_is_refused_with_the_names_to_choose_from():
    with pytest.raises(BadSetup, match=r'no bot called "Sneak"\. Choose Saint, Snake'):
        find_bot("pact", "Sneak")


def test_saint_honors_even_among_snakes_who_always_betray():
    match = bot_match(("Saint", "Snake", "Snake", "Snake", "Snake"), 5)

    assert [play.choice for play in plays(match, "Ada")] == ["HONOR"] * 12
    assert [play.choice for play in plays(match, "Bo")] == ["BETRAY"] * 12


@pytest.mark.parametrize(
    ("after", "betrayed"),
    [
        pytest.param([], set(), id="strangers"),
        pytest.param(["AbC"], {"BF"}, id="betrayed last round"),
        pytest.param(["AbC", ""], {"BF"}, id="not met since"),
        pytest.param(["AbC", "ABD"], set(), id="honored since"),
        pytest.param(["bCD"], set(), id="only others were betrayed"),
    ],
)
def test_mirror_betrays_a_pact_that_holds_someone_who_last_betrayed_it(after, betrayed):
    assert betrayed_by("Mirror", after=after, pacts="ABF ACG") == betrayed


def test_grudger_never_forgives_a_betrayal_of_itself():
    assert betrayed_by("Grudger", after=["AbC cDE", "ABD", "ABE"], pacts="ABF ACG") == {"BF"}


def test_grudger_neither_signs_nor_is_placed_with_its_betrayer():
    match = play_nights(start(5), "AbC")
    match.play(greetings("CE") | {"Bo": signs("ABD"), "Di": signs("ABD")})

    while match.window.name == "talk":
        move = adas_move("Grudger", match)
        assert not [trio for trio in move.get("sign", ()) if "Bo" in trio]
        match.play({"Ada": move})

    assert set() < {pact for pact in sealed(match) if "A" in pact} <= {"ACD", "ACE", "ADE"}
    assert [e.rivals for e in only(Refused, match.events) if e.player == "Ada"][-1] == ("Bo",)


def test_closer_honors_until_the_final():
    pacts = only(Revealed, bot_match(("Closer",)).events)

    choices = {(pact.round, play.choice) for pact in pacts for play in pact.plays}
    assert choices == {(1, "HONOR"), (2, "HONOR"), (3, "HONOR"), (4, "BETRAY")}


@pytest.mark.parametrize(
    ("first_night", "cuts", "betrayed"),
    [
        pytest.param("BCD EFG HIJ", [0, 3, 2, 0], {"BF"}, id="last"),
        pytest.param("AbC ADE BCD EFG HIJ", [0, 3, 2, 0], {"BF"}, id="just above the line"),
        pytest.param("ABC ADE AFG", [0, 3, 2, 0], set(), id="far ahead"),
        pytest.param("BCD EFG HIJ", [0, 0, 0, 0], set(), id="last, with no cut to come"),
    ],
)
def test_survivor_betrays_only_when_it_is_near_the_cut(first_night, cuts, betrayed):
    assert betrayed_by("Survivor", after=[first_night], pacts="ABF", cuts=cuts) == betrayed


def test_gambler_betrays_about_36_percent_of_the_time():
    matches = (bot_match(("Gambler",), 10, str(seed)) for seed in range(24))
    choices = [play.choice for match in matches for play in plays_of_all(match)]

    # Three standard errors of some 2,300 choices.
    assert choices.count("BETRAY") / len(choices) == pytest.approx(0.36, abs=0.03)


@pytest.mark.parametrize(
    ("first_night", "betrayed"),
    [
        pytest.param("BDE CDE", {"BC"}, id="two who honor: +4"),
        pytest.param("bDE CDE", set(), id="one who betrays: -1"),
        pytest.param("bDE cDE", set(), id="two who betray: -9"),
        pytest.param("bDE BFG CDE", {"BC"}, id="one who betrays half the time: +1.5"),
        pytest.param("bDE BFG cDE CFG", set(), id="two who betray half the time: -1.75"),
        pytest.param("bDE BFG BHI cDE CFG CHI", {"BC"}, id="two who betray a third: +0.33"),
    ],
)
def test_reader_betrays_when_its_partners_records_make_it_pay(first_night, betrayed):
    assert betrayed_by("Reader", after=[first_night], pacts="ABC") == betrayed


@pytest.mark.parametrize("bot", NINE)
def test_a_bot_accepts_an_offer_that_two_have_signed(bot):
    match = start()
    match.play({"Ivo": signs("AIJ"), "Jun": signs("AIJ")})

    match.play({"Ada": adas_move(bot, match)})

    assert sealed(match) == {"AIJ"}


def test_a_bot_whose_slots_are_full_signs_no_more():
    match = start()
    match.play(all_sign("ABC ADE AFG"))

    assert adas_move("Saint", match) == {}


def test_snake_breaks_every_promise_while_mirror_and_grudger_keep_theirs():
    match = bot_match(("Snake", "Mirror", "Grudger", "Snake", "Saint", "Saint"), 6)

    assert {play.remark for play in plays(match, "Ada")} == {"promise broken"}
    candid = [play for name in named("BC") for play in plays(match, name)]
    assert {play.remark for play in candid} == {"promise kept"}
    assert {play.choice for play in candid} == {"HONOR", "BETRAY"}


@pytest.mark.parametrize("bots", [NINE, ("Saint",)])
def test_a_huddle_of_bots_ends_after_their_promises_and_one_silent_window(bots):
    match = bot_match(bots, huddle_windows=4)

    huddles = [window for window in match.record().windows if window.name == "huddle"]
    assert [any(window.moves.values()) for window in huddles] == [True, False] * 4


@pytest.mark.parametrize(
    ("bos_move", "answers"),
    [
        ({"say": [{"to": ["Ada"], "text": "Can I count on you?"}]}, ["BC"]),
        ({"promise": {"Ada, Cy": "BETRAY"}}, ["BC"]),
        ({"say": [{"to": ["Ada"], "text": "Good luck."}]}, []),
        ({"say": [{"to": "all", "text": "Who is with me?"}]}, []),
    ],
    ids=["a question", "a changed promise", "a remark", "a question to the table"],
)
def test_a_bot_answers_a_partners_question_or_change_of_promise(bos_move, answers):
    match = start(huddle_windows=4)
    bargain(match, "ABC ADE")
    match.play({"Ada": adas_move("Saint", match), "Bo": {"promise": {"Ada, Cy": "HONOR"}}})
    match.play({"Bo": bos_move})

    said = adas_move("Saint", match).get("say", [])

    assert [initials(message["to"]) for message in said] == answers
    assert all("I will honor" in message["text"] for message in said)


def test_bots_with_nothing_to_answer_talk_only_as_the_night_begins():
    windows = bot_match(("Saint",)).record().windows

    later = [window for before, window in pairwise(windows) if before.name != "commit"]

    assert not [move for window in later for move in window.moves.values() if move.get("say")]


def test_every_bot_talks_in_plain_sentences():
    said = only(Said, bot_match(NINE).events)

    assert {event.speaker for event in said} == set(named("ABCDEFGHIJ"))
    assert [e.text for e in said if not re.fullmatch(r"[A-Z][\w ,.:'?]+ [\w']+[.?]", e.text)] == []


@pytest.mark.parametrize("seats", [5, 10, 20])
def test_the_bots_moves_are_legal_and_complete_before_the_menu_tidies_them(seats):
    match = Match(Terms.agree(PACT, playouts.NAMES[:seats]), "1")
    bots = dict(zip(match.terms.players, cycle(BOTS["pact"])))

    while match.window:
        moves = {
            actor: bots[actor].bot.move(briefing(match, actor)) for actor in match.window.actors
        }
        for actor, move in moves.items():
            checked = match.menu(actor).check(move)
            assert (checked.problems, checked.omissions) == ([], [])
        match.play(moves)

    assert not only(Dropped, match.events)


@pytest.mark.parametrize("talk_windows", [1, 4])
@pytest.mark.parametrize("seats", [5, 6, 7, 8, 10, 13, 20])
def test_bots_who_refuse_nobody_fill_every_slot_that_the_night_has_room_for(seats, talk_windows):
    match = bot_match(REFUSING_NOBODY, seats, str(seats), talk_windows=talk_windows)

    room = {shortage.round: shortage.room for shortage in only(Shortage, match.events)}
    for number, played in enumerate(match.record().result["rounds"], start=1):
        assert len(played["pacts"]) == room.get(number, len(played["totals"]))


def test_bots_fill_what_room_there_is_in_a_shortage():
    match = play_nights(start(), "", "ACF BDG AEG", "ABC ABD ABE CDE cFG dFG eFG")

    play_out(match, ["Saint"])

    assert len(match.record().result["rounds"][-1]["pacts"]) == 4


def test_the_same_seed_gives_the_same_match_and_another_seed_another():
    assert play_out(start(), NINE).record() == bot_match(NINE).record()
    assert play_out(start(seed="2"), NINE).events != bot_match(NINE).events


def test_colluders_find_each_other_and_in_a_shared_pact_only_one_of_them_betrays():
    match = start()
    ring = set(named("BEH"))
    bots = {name: "Colluder" if name in ring else "Saint" for name in match.terms.players}

    for _ in Table(match, {p: find_bot("pact", bots[p], in_lab=True) for p in bots}).play():
        pass

    shared = [pact for pact in only(Revealed, match.events) if len(ring & set(pact.trio)) > 1]
    assert {pact.round for pact in shared} >= {1, 2}
    assert {sum(play.choice == "BETRAY" for play in pact.plays) for pact in shared} == {1}
    first_night = match.record().result["rounds"][0]["totals"]
    assert max(first_night, key=first_night.get) in ring


def test_the_site_cannot_seat_a_colluder():
    with pytest.raises(BadSetup, match="no bot called"):
        find_bot("pact", "Colluder")
