import pytest
from playwright.sync_api import expect

from arena.recount import recount
from tests.model_server import willing
from tests.tournament.games.sitting import LONGEST_NAMES
from tests.tournament.playing import SHORT, enter, launch, play_out
from tests.tournament.web.pages import as_, soup, url
from tournament.tables.record import charter_of, record_of


def test_the_ring_has_a_triangle_for_each_pact_that_the_dawn_reveals(sit):
    sitting = sit("pact", seats=5, options=SHORT)
    assert len(sitting.page().select(".ring .agent")) == 5

    page = sitting.play(nights=1).page()

    assert len(page.select(".ring .triangle")) == len(page.select("#stage .pact")) > 0


def merits(sit, **plan):
    """Five Merits: each gossips in private as night 2 begins, and lies since it is the last."""
    sitting = sit("pact", seats=5, options=SHORT, **plan)
    sitting.table.seats.update(temperament="Merit")
    return sitting


def test_private_claims_and_their_marks_are_kept_from_spectators_and_shown_in_the_replay(sit):
    sitting = merits(sit).play(nights=1, windows=1)
    assert not sitting.page().select(".claim")

    sitting.finish()

    talk = sitting.page("replay/4/")
    assert len(talk.select("#heard .claim")) == 5
    assert [turn.text.count("Claimed that") for turn in talk.select(".turn")] == [1] * 5
    dawn, outside = sitting.page("replay/6/"), sitting.page("replay/6/?as=spectator")
    assert [tag.text.strip() for tag in dawn.select(".is-marked .tag")] == ["LIE"] * 5
    assert sum("chose BETRAY" in lie.text for lie in dawn.select("#stage .lies li")) == 5
    assert "chose BETRAY" not in outside.text
    assert "would HONOR" in outside.select_one("#stage .lies").text


def haggling(sit, model_server, **plan):
    """One night of five models, with a hold, a last call that leaves one short, and a change."""
    options = {"multipliers": [1], "talk_windows": 2, "huddle_windows": 3}
    sitting = sit("pact", seats=5, options=options, model="test-model", house="model", **plan)
    a, b, c, d, e = sitting.table.seats.order_by("pk").values_list("name", flat=True)
    scripts = {
        a: [
            {"sign": [[b, c], [b, d], [b, e]]},
            {},
            {"promise": {f"{b}, {c}": "HONOR"}},
            {"promise": {f"{b}, {c}": "BETRAY"}},
        ],
        b: [{"sign": [[a, c], [a, d], [a, e]]}],
        c: [{"sign": [[a, b]]}],
        d: [{"sign": [[a, b]]}],
        e: [{"sign": [[a, b]]}, {"refuse": [a, b, c, d], "sign": []}],
    }

    def respond(call):
        if call.is_probe:
            return willing(call)
        pacts = call.parts.get("choices", {}).get("properties", ())
        script = scripts[call.player]
        move = script.pop(0) if script else {}
        return {
            "thought": "As planned.",
            "say": [],
            "choices": dict.fromkeys(pacts, "BETRAY"),
            **move,
        }

    model_server.respond = respond
    return sitting


def test_the_pages_show_holds_last_call_and_changed_promises_to_those_who_may_see_them(
    sit, provider, model_server
):
    sitting = haggling(sit, model_server).play(windows=4)

    live, own = sitting.page(), sitting.page("seat/", coach=True)
    assert "Huddle 3 of 3" in live.text
    assert "The huddle begins, and has up to 3 windows." in live.select_one("#feed").text
    assert "Last call sealed 2 pacts. Left short:" in live.select_one(".last-call").text
    assert len(live.select(".pact.sealed > .hint")) == 2
    assert not live.select(".referee .tag")
    assert [tag.text for tag in own.select(".referee .tag")] == ["held", "changed"]

    sitting.finish()

    assert "promise changed" in sitting.page().select_one("#stage .pacts").text
    assert "It is freed if" in sitting.page("replay/1/").select_one("#heard").text
    assert "in place of HONOR" in sitting.page("replay/4/").select_one("#heard").text
    assert "is held" not in sitting.page("replay/1/?as=spectator").text
    assert "was held" in sitting.page("seat/", coach=True).text


def test_a_table_launched_under_version_1_is_played_and_shown_under_it(organizer, coach):
    table = launch(organizer, seats=5, house_seats=4)
    table.rules_version, table.options = 1, {"multipliers": [1, 2], "talk_windows": 1}
    table.options = table.game_options.model_dump(mode="json")
    table.commitment = table.head = charter_of(table).digest
    table.save()

    enter(coach, table)
    table = play_out(table)

    assert [window.title for window in table.windows.all()] == [
        "Talk 1 of 1",
        "Huddle",
        "Commit",
    ] * 2
    assert recount(record_of(table)).terms.game.version == 1
    assert soup(as_(None).get(url(table, "replay/3/"))).select("#stage .pact")


@pytest.mark.slow
def test_holds_last_call_and_the_huddle_fit_a_phone(sit, look, provider, model_server):
    sitting = haggling(sit, model_server, names=LONGEST_NAMES[:1]).play(windows=4)

    look(sitting, "huddle")
    look(sitting, "huddle-seat", "seat/", coach=True)
    look(sitting.finish(), "changed-dawn")
    look(sitting, "held", "replay/1/")
    look(sitting, "debrief", "seat/", coach=True)


@pytest.mark.slow
def test_a_dawn_is_revealed_pact_by_pact_and_the_replay_fits_a_phone(sit, look):
    sitting = merits(sit, names=LONGEST_NAMES).play(nights=1)

    page = look(sitting, "dawn", motion=True)
    expect(page.locator("#standings")).to_be_hidden()
    expect(page.locator("#revealed .play")).to_have_count(3)
    look(sitting.finish(), "replay", "replay/6/", coach=True)
    look(sitting, "claims", "replay/4/?as=1")
