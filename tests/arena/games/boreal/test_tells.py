"""Nothing that a bot says, and nothing that it does before a tally, points to the wolves."""

from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from arena.bot import Cue
from arena.events import EVERYONE, visible
from arena.games.boreal.bots import Shaman
from arena.games.boreal.bots.speech import REQUESTS
from arena.games.boreal.events import Dealt, Gathered, Holding, Offered
from arena.games.boreal.objectives import OBJECTIVES, Objective
from arena.games.boreal.roles import Role
from arena.games.boreal.rules import Team
from arena.games.boreal.winter import Winter
from arena.memory import Memory
from arena.talk import Said
from benchmarks.balance.trials import play as house_match
from nightpact.conformance.playouts import new_match
from tests.arena.games.boreal import script

MATCHES = {6: 200, 12: 60}


def words_if(match, me, team, role, objective, seed="seed"):
    """What `me` would say now, had it been dealt these, and held that role's totems."""
    view = match.view(me)
    secrets = [
        Dealt(audience=(me,), player=me, team=team, role=role, objective=objective),
        Holding(audience=(me,), player=me, totems=role.yields(team) * 2),
    ]
    if team is Team.WOLVES:
        secrets.append(Gathered(audience=(me,), wolves=(me, *view.order[:2])))
    memory = Memory(past=(*secrets, *visible(view.memory.events, None)))
    move = Shaman().move(Cue(replace(view, memory=memory), match.menu(me), seed))
    return tuple(message["text"] for message in move.get("say", ()))


@pytest.mark.parametrize("seed", "123")
def test_requests_apart_a_bot_says_the_same_whatever_it_is_dealt(seed):
    match, spoken = new_match(script.BOREAL, seed=seed), set()
    while match.window:
        for me in match.window.actors:
            dealt = ((team, role, OBJECTIVES[team][0]) for team in Team for role in Role)
            (words,) = {
                frozenset(words_if(match, me, *card)) - {*REQUESTS.values()} for card in dealt
            }
            spoken |= words
        cues = {me: Cue(match.view(me), match.menu(me), me) for me in match.window.actors}
        match.play({me: Shaman().move(cue) for me, cue in cues.items()})

    assert len(spoken) > 3


@pytest.mark.parametrize("role", Role)
def test_a_wolf_asks_for_each_totem_as_often_as_a_villager_does(role):
    match = script.play(script.camp(round_=5))
    village = Counter(
        words_if(match, "Ada", Team.VILLAGE, role, o) for o in OBJECTIVES[Team.VILLAGE]
    )
    wolves = Counter(
        words_if(match, "Ada", Team.WOLVES, role, Objective.HUNGER, str(n)) for n in range(500)
    )

    assert len(village) == 6
    assert {words: n / 500 for words, n in wolves.items()} == pytest.approx(
        {words: n / 10 for words, n in village.items()}, abs=0.05
    )


def test_a_mates_words_at_the_moon_put_off_no_answer():
    for wolf, mate in (("Ed", "Flo"), ("Flo", "Ed")):
        for villager in ("Ada", "Bo", "Cy", "Di"):
            match, word = script.camp(), {"say": [{"to": [wolf], "text": "Well?"}]}
            match.play({mate: word})
            match.play({villager: word})

            move = Shaman().move(Cue(match.view(wolf), match.menu(wolf), "seed"))

            assert [said["to"] for said in move["say"] if said["to"] != "all"] == [[villager]]


@cache
def winters(seats):
    return [Winter(house_match("boreal", n, seats=seats).events) for n in range(MATCHES[seats])]


def saying(words):
    def speakers(one):
        return {s.speaker for s in one.all(Said) if s.audience == EVERYONE and words in s.text}

    return speakers


def in_round_one(pick):
    return lambda one: pick(one) if one.number == 1 else ()


def feeding(extreme):
    def feeders(one):
        fed = {name: one.fed[name] for name in one.opening.living}
        return [name for name in fed if fed[name] == extreme(fed.values())]

    return feeders


TELLS = {
    "speaks": saying(""),
    "is silent": lambda one: set(one.opening.living) - saying("")(one),
    "speaks first": lambda one: [said.speaker for said in one.all(Said)[:1]],
    "speaks in round 1": in_round_one(saying("")),
    "speaks of the tally": saying("last sun"),
    "speaks of hunger": saying("hunger"),
    "urges gifts": saying("give more"),
    "gives a crisis up": saying("out of reach"),
    "calls for a vote": saying("cause for a vote"),
    "asks for a totem": saying("I would like"),
    "makes an offer": lambda one: {offer.giver for offer in one.all(Offered)},
    "votes for an exile": lambda one: one.voters_against(one.exiled.player) if one.exiled else (),
    "contributes in round 1": in_round_one(lambda one: one.contributed),
    "feeds most in round 1": in_round_one(feeding(max)),
    "feeds least in round 1": in_round_one(feeding(min)),
}


def excess(seats, tell):
    """The share of wolves among those picked out, less their share of a blind pick's."""
    picked = surplus = 0
    for winter in winters(seats):
        for one in winter.rounds:
            living = set(one.opening.living)
            # The accused neither calls for that vote nor joins it, and it is blame that finds them.
            if one.exiled and tell in ("calls for a vote", "votes for an exile"):
                living.remove(one.exiled.player)
            chance = len(living.intersection(winter.wolves)) / len(living)
            for name in TELLS[tell](one):
                picked, surplus = picked + 1, surplus + (name in winter.wolves) - chance
    return surplus / picked


@pytest.mark.parametrize("tell", TELLS)
@pytest.mark.parametrize("seats", MATCHES)
def test_no_simple_tell_finds_the_wolves_much_better_than_chance(seats, tell):
    assert abs(excess(seats, tell)) < 0.1


@pytest.mark.parametrize("seats", MATCHES)
def test_everyone_votes_alike_in_round_one(seats):
    for winter in winters(seats):
        (bloc,) = winter.rounds[0].voted.blocs
        assert (bloc.target, len(bloc.voters)) == (None, seats)
