from itertools import cycle

import pytest

from agents.bots import BOTS, find_bot
from agents.contract import Briefing, Coaching
from agents.table import Table
from arena.games.auragons.bots.mind import Mind
from arena.games.auragons.hands import Colour
from arena.games.auragons.history import history
from arena.games.auragons.statements import Topic
from arena.red_lines import RedLine
from tests.arena.games.auragons.script import (
    AURAGONS,
    NAMES,
    action,
    drawing,
    of_kind,
    play,
    play_round,
    start,
)


def briefing(match, *lines, seed="1"):
    return Briefing(
        match.view("Ada"), AURAGONS.narrow(match.menu("Ada"), lines, match.view("Ada")), seed
    )


def actions(bot, match, *lines, verb=None, seed="1"):
    """Ada's."""
    move = find_bot("auragons", bot).decide(briefing(match, *lines, seed=seed)).move
    return [one for one in move.get("actions", []) if verb in (None, one["do"])]


def belief(match, subject, colour, *, listens=True):
    count, certainty = Mind(briefing(match), listens=listens).belief(Topic(subject, Colour(colour)))
    return f"{count} {certainty}"


def played(*bots, seed="1", coaching=None, **options):
    match = start(seed, **options)
    agents = {n: find_bot("auragons", bot) for n, bot in zip(NAMES.values(), cycle(bots))}
    list(Table(match, agents, coaching=coaching or {}).play())
    return match


def test_blind_and_hermit_only_attack():
    match = played("Blind", "Hermit", rounds=2)

    assert {event.kind for event in match.events}.isdisjoint({"said", "requested", "stated"})
    assert len(of_kind(match, "clashed")) == 10


def test_blind_tries_every_rival_and_every_colour_that_it_holds():
    match = play(play(start(hands={"A": (3, 3, 0)})))

    tried = {str(actions("Blind", match, seed=str(seed))) for seed in range(60)}

    assert len(tried) == 8


def test_a_sighting_is_sure_leaves_two_hands_and_fades_when_the_rival_attacks_unseen():
    match = start(dreams={"A": "B blue"})
    assert [belief(match, "Bo", colour) for colour in ("blue", "red")] == ["3 SURE", "1 LIKELY"]
    assert belief(match, "Cy", "red") == "1 GUESS"

    assert (
        belief(drawing("blue", "B attack C green", dreams={"A": "B blue"}), "Bo", "blue")
        != "3 SURE"
    )


def test_a_defender_follows_its_attackers_change_of_colour():
    assert belief(drawing("red", "B attack A blue"), "Bo", "blue") == "2 SURE"


def test_hermit_attacks_the_colour_that_it_dreamt_of_and_hears_nothing():
    match = play(play(start(dreams={"A": "B blue"})), "C gossip A D red 3 SURE")

    assert actions("Hermit", match) == [action("attack B green")]
    assert belief(match, "Di", "red", listens=False) == "1 GUESS"


@pytest.mark.parametrize(
    ("certainty", "trust", "believed"),
    [
        ("SURE", 5, "3 SURE"),
        ("LIKELY", 5, "3 LIKELY"),
        ("SURE", 3, "3 LIKELY"),
        ("SURE", 2, "1 GUESS"),
    ],
)
def test_honest_weighs_a_statement_by_certainty_and_trust(certainty, trust, believed):
    match = play(play(start(trust=trust)), f"C gossip A D red 3 {certainty}")

    assert belief(match, "Di", "red") == believed


def test_honest_asks_and_deals_for_what_it_knows_least_and_offers_what_it_knows_best():
    offers = set()
    for seed in "123456":
        ask, deal = actions("Honest", start(), seed=seed)

        assert "Ed" not in (ask["subject"], deal["wanted_subject"])
        if deal["player"] != "Ed":
            offers.add((deal["subject"], deal["colour"], deal["count"], deal["certainty"]))
    assert offers == {("Ed", "blue", 3, "SURE")}


def test_honest_replies_gossips_about_its_greatest_threat_and_ignores_the_distrusted():
    requests = "B ask A E blue; C deal A D red 1 SURE E blue"

    answer, accept, gossip = sorted(
        actions("Honest", play(start(), requests)), key=lambda one: one["do"] != "answer"
    )

    assert (answer, accept) == (action("answer B E blue 3 SURE"), action("accept C E blue 3 SURE"))
    # Ada holds most red, and Ed's blue beats it.
    assert (gossip["subject"], gossip["colour"], gossip["count"]) == ("Ed", "blue", 3)
    assert actions("Honest", play(start(trust=2), requests)) == []
    assert actions("Honest", start(trust=2)) == []


def test_honest_sends_news_of_its_last_duel():
    match = play(drawing("green", "A attack B red"))

    (news,) = actions("Honest", match, verb="news")

    assert (news["subject"], news["certainty"]) == ("Bo", "SURE")
    assert news["count"] == {"red": 1, "green": 2, "blue": 3}[news["colour"]]


def test_honest_sends_no_news_that_a_player_whom_it_ignores_would_hear():
    def news(liar):
        match = drawing("green", "A attack B red", reply=f"{liar} gossip A E blue 0 SURE")
        return [one["subject"] for one in actions("Honest", play(match), verb="news")]

    assert (news("B"), news("C")) == (["Bo"], [])


def test_a_speaker_who_repeats_a_statement_is_believed_no_more_for_it():
    asked = play(start(), "A ask C D red")

    match = play(asked, "C answer A D red 3 LIKELY; C gossip A D red 3 LIKELY")

    mind = Mind(briefing(match), listens=True)
    assert mind.confidence(Topic("Di", Colour.RED)) == pytest.approx(1 / 1.8, abs=1e-6)


@pytest.mark.parametrize(("dream", "fib"), [("blue", 1), ("red", 0), ("green", 3)])
def test_fibber_is_two_out_and_sure(dream, fib):
    match = play(start(dreams={"A": f"E {dream}"}), f"B ask A E {dream}")

    assert actions("Fibber", match, verb="answer") == [action(f"answer B E {dream} {fib} SURE")]


def test_merit_keeps_the_count_early_and_lies_late_but_only_about_its_greatest_threat():
    def answer(match, colour="blue"):
        (said,) = actions("Merit", play(match, f"B ask A E {colour}"), verb="answer")
        return said["count"]

    def last_round(**setup):
        return play_round(start(rounds=2, **setup))

    assert answer(start()) == 3
    assert answer(last_round()) == 1
    assert answer(last_round(dreams={"A": "E green"}, hands={"E": (1, 3, 2)}), "green") == 3


def test_merit_gossips_to_the_player_whom_it_most_wants_to_hurt():
    match = play(drawing("red", "C attack A blue"))

    mind = Mind(briefing(match), listens=True)

    # Cy has 2 of the 10, attacked once, is trusted 5, and outscores all four.
    assert mind.harm("Cy") == pytest.approx((0.2 + 1 - (0.5 + 0.5 + 1) / 3) / 2)
    assert mind.harm("Bo") == pytest.approx((0 + 1 - (1 + 0.5 + 0.25) / 3) / 2)
    (gossip,) = actions("Merit", match, verb="gossip")
    listeners = set(mind.rivals) - {gossip["subject"]}
    assert mind.harm(gossip["player"]) == max(map(mind.harm, listeners))


def test_honest_bots_never_lie_and_no_bots_action_is_refused():
    match = played("Honest", "Merit", "Fibber", "Honest", "Honest")

    conduct, _ = AURAGONS.statistics(match.events)

    assert [conduct[name]["lies"].times for name in ("Ada", "Di", "Ed")] == [0, 0, 0]
    assert conduct["Cy"]["lies"].times
    assert of_kind(match, "skipped") == []


@pytest.mark.parametrize("bot", [bot.name for bot in BOTS["auragons"]])
def test_a_bot_keeps_its_red_lines_and_plays_on_within_them(bot):
    lines = (*(RedLine("spare", name) for name in ("Bo", "Cy", "Di")), RedLine("hedge"))
    coaching = {"Ada": Coaching(red_lines=(*lines, RedLine("shun", "Bo")))}

    rounds = history(played(bot, "Honest", rounds=2, coaching=coaching).events)

    assert {d.defender for round_ in rounds for d in round_.duels if d.attacker == "Ada"} == {"Ed"}
    told = [one for round_ in rounds for one in round_.tellings if one.speaker == "Ada"]
    assert bool(told) == (bot not in ("Blind", "Hermit"))
    assert not [one for one in told if "Bo" in one.listeners or one.statement.certainty == "SURE"]


def test_merit_never_tells_one_listener_two_counts_in_one_window():
    heard = 0
    for seed in range(12):
        match = start(seed=str(seed))
        list(Table(match, dict.fromkeys(NAMES.values(), find_bot("auragons", "Merit"))).play())
        for round_ in history(match.events):
            for listener in NAMES.values():
                told = [one for one in round_.heard_by(listener) if one.verb != "deal"]
                stories = {(one.speaker, one.statement.topic, one.statement.count) for one in told}
                assert len(stories) == len({story[:2] for story in stories})
                heard += len(stories)
    assert heard > 500


def test_an_attack_on_a_lone_leader_is_worth_what_it_costs_them_too():
    level = start()
    after = drawing("green", "B attack C red")

    def setback(match, rival):
        return Mind(briefing(match), listens=True).setback(rival, Colour.BLUE)

    assert setback(level, "Ed") == setback(after, "Ed") == 0
    assert 0 < setback(after, "Bo") < 1
