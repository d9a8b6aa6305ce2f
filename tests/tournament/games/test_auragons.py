import re
from itertools import permutations
from math import dist

import pytest
from playwright.sync_api import expect

from arena.games.auragons.arrows import arrow
from tests.arena.games.auragons.script import AURAGONS, play_round, start
from tests.tournament.games.sitting import LONGEST_NAMES
from tests.tournament.web.pages import as_, soup
from tournament.watching.emblems import ring_of

# The coaches' agents are played by Honest, Merit and Fibber, in that order.
NAMES = ("Zoë", "Otto", "Pia")


def texts(page, selector):
    return [" ".join(part.text.split()) for part in page.select(selector)]


def test_hands_are_shown_to_no_spectator_to_their_own_coach_and_to_all_at_the_end(sit):
    sitting = sit("auragons", names=NAMES, options={"rounds": 2, "goal": 100}).play(windows=5)

    public, own = sitting.page(), sitting.page("seat/", coach=True)

    assert len(public.select(".ring .face-down")) == 30
    assert len(public.select(".ring .attack")) == len(public.select("#stage .fight")) == 5
    assert not public.select("#stage :is(.met, .claim, .dreams, .trust, .thinking), #thinking")
    assert not re.search("red|green|blue", " ".join(texts(public, "#feed")))
    assert len(own.select(".ring .face-down")) == 24
    assert texts(own, "#stage .dreams .name") == ["Zoë", "Zoë"]
    assert texts(own, "#stage .trust tbody th") == ["Zoë"]
    assert not own.select(".trust tfoot")
    assert all("Zoë" in line or "all but" in line for line in texts(own, ".claim .speaker"))
    assert own.select(".claim")

    replay = sitting.finish().page("replay/6/")

    assert not replay.select(".ring .face-down")
    assert len(replay.select("#stage .met")) == len(replay.select("#stage .fight"))
    assert len(replay.select("#stage .trust tbody tr")) == 5
    rows = [texts(row, "td") for row in replay.select("#stage .trust tbody tr")]
    received = [
        sum(int(cell) for cell in column if cell != "–") for column in zip(*rows, strict=True)
    ]
    assert texts(replay, "#stage .trust tfoot td") == list(map(str, received))
    assert len(replay.select(".claim .tag")) == len(replay.select(".claim"))
    assert "Pia" in texts(replay, ".claim.lie .name")
    assert "Zoë" not in texts(replay, ".claim.lie .name")
    for truth in texts(replay, ".claim.lie .truth"):
        assert re.fullmatch(r"lie It was \d\. (Caught by .+|Not caught)\.", truth)
    assert not sitting.page("replay/5/?as=spectator").select(".claim, .met, .ring .red")


def test_the_race_ends_in_the_order_that_trust_gives_to_equal_scores():
    match = play_round(start(rounds=2, dreams={"A": "B blue"}), reply="E gossip A B blue 3 SURE")
    match = play_round(match)

    race = AURAGONS.scene(match.terms, match.events).at_dawn.race

    assert [(runner.player, runner.score) for runner in race[:2]] == [("Ed", 0), ("Ada", 0)]


def test_each_attack_of_a_night_has_its_own_arrow_between_two_emblems_of_the_sites_ring():
    seats = list("abcde")
    ring, labels = ring_of(seats), set()

    for attacker, defender in permutations(seats, 2):
        for round_ in (1, 2):
            drawn = arrow(seats, attacker, defender, round_)
            numbers = [float(number) for number in re.findall(r"-?[\d.]+", drawn.path)]
            assert 30 < dist(numbers[:2], ring[attacker].at) < 40
            assert 30 < dist(numbers[4:], ring[defender].at) < 40
            labels.add(drawn.label)

    assert len(labels) == 40


def test_the_front_page_plays_a_duel_each_way_and_the_rules_give_the_points(db):
    front = soup(as_(None).get("/?game=auragons"))
    rules = soup(as_(None).get("/rules/auragons/"))

    assert [line.split(".")[0] for line in texts(front, "#try .outcome")] == [
        "Your red met blue and lost: −1",
        "Your green met blue and won: +2",
        "Your blue met blue and drew: 0",
    ]
    assert texts(rules, "#duels td")[:3] == ["0, 0", "+2, −1", "−1, 0"]
    assert texts(rules, "#trust td") == ["+1", "0", "+1", "−1", "+1", "−3"]


@pytest.mark.slow
def test_a_dawn_reveals_the_duels_before_the_scores_and_the_table_fits_a_phone(sit, look):
    sitting = sit("auragons", names=(*LONGEST_NAMES, "Pia"), options={"rounds": 2, "goal": 5})

    page = look(sitting.play(windows=5), "live", "seat/", coach=True)
    expect(page.locator("#stage .race .held")).to_have_count(1)

    page = look(sitting.finish(), "replay", "replay/6/")
    expect(page.locator("#stage .race .held")).to_have_count(5)
    expect(page.locator(".claim.lie .truth").first).to_be_visible()

    page = look(sitting, "dawn", motion=True)

    expect(page.locator("#stage .race")).to_be_hidden()
    expect(page.locator("#revealed .fight")).to_contain_text("attacked")
    page.keyboard.press("Escape")
    expect(page.locator("#stage .race")).to_be_visible()
