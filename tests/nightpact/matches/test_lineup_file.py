import json
import re
from pathlib import Path

import pytest

from tests.command_line import MANAGE

SHORT = "--players 5 --multipliers 1,1 --talk-windows 1 --huddle-windows 1"
WARY = """
[[seat]]
label = "Wary"
plays = "Saint"
red_lines = [{ kind = "betray", when = ["final"] }, { kind = "honor" }]

[[seat]]
plays = "Saint, Snake, Mirror, Closer"
"""


@pytest.fixture
def play(run):
    def play(text, line=f"play {SHORT} --seed 1 --out match.json"):
        Path("lineup.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return run(f"{line} --lineup lineup.toml")

    return play


def record():
    return json.loads(Path("match.json").read_text())


def choices_of(player):
    rounds = record()["result"]["rounds"]
    return [{pact[player] for pact in one["pacts"] if player in pact} for one in rounds]


def test_a_seats_red_lines_bind_it_and_its_label_is_its_kind(play, run):
    assert play(WARY).code == 0

    assert list(record()["seats"].values()) == ["Wary", "Saint", "Snake", "Mirror", "Closer"]
    assert choices_of("Ada") == [{"HONOR"}, {"BETRAY"}]
    assert choices_of("Bo") == [{"HONOR"}, {"HONOR"}]
    assert run("recount match.json").code == 0


def test_a_short_list_repeats_and_a_seat_with_no_label_is_told_from_its_bot(play):
    play('[[seat]]\nplays = "saint"\nred_lines = {kind = "betray"}\n[[seat]]\nplays = "Saint"')

    assert list(record()["seats"].values())[:3] == ["Saint (seat 1)", "Saint", "Saint (seat 1)"]
    assert choices_of("Cy") == [{"BETRAY"}] * 2


def test_it_is_read_however_it_is_typed_or_saved(play):
    play(WARY)
    clean = record()
    Path("match.json").unlink()
    typed = (
        WARY.replace("[[seat]]", "[[Seat]]")
        .replace("red_lines", "Red-Lines")
        .replace('"betray", when = ["final"]', '" BETRAY", When = "Final "')
        .replace("Saint,", "saint;")
    )

    play(typed.replace("\n", "\r\n").encode("utf-8-sig"))

    assert record() == clean


def test_a_model_is_given_its_persona_orders_and_lines_and_nobody_else_is(
    play, export, model_server
):
    export(model_server.environment())
    own = (
        'label = "Mine"\nplays = "llm"\npersona = "A dry wit."\norders = ["Praise the leader."]\n'
        'red_lines = [{kind = "betray", when = ["betrayed me"]}]'
    )

    played = play(f'[[seat]]\n{own}\n[[seat]]\nplays = "llm, Saint, Saint, Saint"')

    assert played.code == 0
    moves = [call for call in model_server.calls if call.is_move]
    assert {call.player for call in moves} == {"Ada", "Bo"}
    for words in ("A dry wit.", "Praise the leader.", "with anyone who has betrayed Ada."):
        assert {call.player for call in moves if words in call.text} == {"Ada"}
    assert record()["labels"]["Mine"]["plays"] == "llm:test-model"
    assert record()["given"]["Ada"]["orders"] == ["Praise the leader."]


def test_a_run_reports_by_label_and_is_not_carried_on_with_other_coaching(play):
    simulate = f"simulate {SHORT} --jobs 1 --out all.jsonl --matches"
    assert "Wary" in play(WARY, f"{simulate} 2").out
    assert play(WARY, f"{simulate} 3").code == 0

    # A bot doesn't read orders, so only the record's digest can tell the two apart.
    refused = play(WARY.replace('"Saint"\n', '"Saint"\norders = "Smile."\n'), f"{simulate} 4")

    assert refused.code == 2
    assert "from another run: line 1 has coaching Wary (Saint, " in refused.err
    assert len(Path("all.jsonl").read_text().splitlines()) == 3


def test_a_line_that_can_never_apply_is_warned_of(play):
    played = play(WARY.replace('"final"', '"round:3"'))

    assert played.code == 0
    assert 'Wary: "In round 3, always betray" can never apply' in played.err


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "has no seat"),
        ("[[seat]]\nplays = “Saint”", "is not TOML"),
        (WARY.encode("utf-16"), "not in UTF-8"),
        ("#" * 1_000_001, "limit of 1 MB"),
        (f"seat = {'[' * 5_000}", "nested too deeply"),
        ('[[seats]]\nplays = "Saint"', '"seats" is no key here'),
        ('[[seat]]\nlabel = "Mine"', "seat 1 plays: Field required"),
        (WARY.replace("red_lines", "lines"), 'seat 1: "lines" is no key here'),
        (WARY.replace("label =", 'Plays = "Snake"\nlabel ='), "given twice"),
        (WARY.replace('{ kind = "honor" }', '"honor"'), "red_lines 2: give a table with kind"),
        (
            WARY.replace("final", "finale"),
            "Seat 1 of the lineup. Red line 1: There is no condition",
        ),
        (WARY.replace('"honor" }', '"shun", player = "Zed" }'), "Red line 2: No rival called"),
        (WARY.replace('"honor" }', '"honor", when = "final" }'), "conflicts with"),
        (WARY.replace('"Saint"\n', '"Sinner"\n'), "There is no bot called"),
        (WARY.replace('"Wary"', '"Snake"'), "is the name of another seat's player"),
        (WARY.replace('plays = "Saint, Snake, Mirror, ', 'label = "Wary"\nplays = "'), "already"),
        (WARY.replace("label =", f"orders = {['Go.'] * 13}\nlabel ="), "at most 12 orders"),
        (WARY.replace("label =", f'persona = "{"x" * 5_000}"\nlabel ='), "persona"),
        (f"seat = {'9' * 5_000}", "is not TOML"),
        (WARY.replace('"Saint"\n', '"Saint, Snake"\n'), "names just one player"),
        (WARY + WARY, "too many for 5 players"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_bad_file_is_refused_in_one_line(play, text, reason):
    refused = play(text)

    assert (refused.code, refused.out, refused.err.count("\n")) == (2, "", 1)
    assert reason in refused.err


def test_it_takes_the_place_of_seats(play, run):
    assert "not allowed with" in play(WARY, "play --seats Saint").err
    assert "Can't read missing.toml" in run("play --lineup missing.toml").err


def test_the_coachs_guide_has_a_lineup_that_plays(play):
    guide = (MANAGE.parent / "docs/guides/coaches.md").read_text()
    (text,) = re.findall(r"```toml\n(.*?)```", guide, re.S)

    played = play(text, "play --seed 1 --out match.json")

    assert (played.code, played.err) == (0, "")
    assert len(set(record()["seats"].values())) == 10
