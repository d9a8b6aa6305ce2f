import json
from pathlib import Path

import duckdb
import pandas
import pytest

import nightpact
from arena.games import GAMES

FIVE = "--players 5 --seed 1 --multipliers 1,2 --talk-windows 2 --huddle-windows 1"


@pytest.fixture
def write(run, simulated, export):
    export({"COLUMNS": "250"})
    return lambda name, flags: Path(name).write_text(simulated(flags))


def test_two_kinds_at_one_table_differ_where_they_should(run, write):
    write("all.jsonl", f"{FIVE} --matches 25 --seats Saint,Snake,Mirror,Mirror,Reader")

    ran = run("compare all.jsonl --labels snake,SAINT --csv gaps.csv --jobs 1")
    run("report all.jsonl --csv report.csv --jobs 1")

    gaps = pandas.read_csv("gaps.csv").set_index("measure")
    report = pandas.read_csv("report.csv").query("group == 'kind'").set_index(["name", "measure"])
    assert "Snake against Saint, on 25 seeds" in ran.out
    assert tuple(gaps.loc["betrayals", ["difference", "differs"]]) == (1, True)
    assert not gaps.differs["defaults"]
    assert gaps.first_value["win_rate"] == report.value["Snake", "win_rate"]
    rates = report.dropna(subset="value").drop("dollars_per_seat", level="measure")
    assert (
        (rates.low <= rates.value) & (rates.value <= rates.high) & (rates.low < rates.high)
    ).all()


def test_two_runs_are_paired_by_seed_and_a_small_one_is_warned_of(run, write):
    write("a.jsonl", f"{FIVE} --matches 4 --seats Saint,Mirror,Mirror,Reader,Reader")
    write("b.jsonl", f"{FIVE} --matches 3 --seats Snake,Mirror,Mirror,Reader,Reader")
    write("c.jsonl", f"{FIVE} --matches 3 --seats Snake,Mirror,Mirror,Mirror,Reader")

    fair, unfair = (run(f"compare a.jsonl {f}.jsonl --labels Saint,Snake --jobs 1") for f in "bc")

    assert "on 3 seeds" in fair.out
    assert "Left out: 1 seed that only one has played." in fair.out
    assert "too small to tell Saint from Snake by win rate" in fair.out
    assert ("different rivals" in fair.out, "different rivals" in unfair.out) == (False, True)
    assert "may be too small to tell" in run("report b.jsonl --jobs 1").out


@pytest.mark.parametrize(
    ("other", "labels", "cause"),
    [
        ("--seed 2", "--labels Saint,Snake", "no seed in common"),
        ("--talk-windows 1", "--labels Saint,Snake", "has talk_windows 1, not 2"),
        ("", "", 'two of the kinds of seat: "Saint", "Mirror" and "Snake"'),
        ("", "--labels Saint,saint", "two of the kinds"),
        ("", "--labels Saint,Snake --csv b.jsonl", "is for the records"),
    ],
)
def test_what_cannot_be_compared_is_refused(run, write, other, labels, cause):
    write("a.jsonl", f"{FIVE} --matches 1 --seats Saint,Mirror")
    write("b.jsonl", f"{FIVE} --matches 1 --seats Snake,Mirror {other}")

    ran = run(f"compare a.jsonl b.jsonl {labels} --jobs 1")

    assert (ran.code, cause in ran.err) == (2, True), ran.err


def test_a_player_who_never_promises_is_not_taken_for_honest(run):
    def mute(turn):
        return {} if turn.window == "huddle" else turn.like("Snake")

    record = nightpact.play(seats=[mute, *["Saint"] * 4], players=5, seed=1)
    Path("one.json").write_text(json.dumps(record))

    run("report one.json --csv report.csv --jobs 1")

    rates = pandas.read_csv("report.csv").set_index(["name", "measure"]).value
    assert pandas.isna(rates[record["seats"]["Ada"], "broken_promises"])
    assert (rates[record["seats"]["Ada"], "no_promise"], rates["Saint", "no_promise"]) == (1, 0)


@pytest.mark.parametrize("game", GAMES)
def test_pandas_and_duckdb_read_the_same_rows_from_every_table(run, write, game):
    write("all.jsonl", f"{game} --matches 2 --seed 1")

    assert run("export all.jsonl --out tables --jobs 1").code == 0

    records = [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]
    moves = [
        move for one in records for window in one["windows"] for move in window["moves"].values()
    ]
    frames = {path.stem: pandas.read_json(path, lines=True) for path in Path("tables").iterdir()}
    for name, frame in frames.items():
        table = duckdb.sql(f"FROM 'tables/{name}.jsonl'")
        assert (table.shape, table.columns) == (frame.shape, list(frame.columns))
    assert list(map(json.loads, frames["moves"].move)) == moves
    assert len(frames.get("messages", ())) == sum(len(move.get("say", ())) for move in moves)
    assert frames["seats"].win.sum() == pytest.approx(2)
    assert ("claims" in frames) == (game in ("pact", "auragons"))


def test_texts_come_through_untouched_and_a_lie_is_marked(run):
    def liar(turn):
        move = turn.like("Snake")
        return move | (
            {"say": [{"to": ["NA"], "text": '=1+1, "é"'}]} if turn.window == "talk" else {}
        )

    names = ["Ada", "NA", "Cy", "Di", "Ed"]
    Path("one.json").write_text(
        json.dumps(nightpact.play(seats=[liar, *["Saint"] * 4], names=names, seed=1))
    )

    run("export one.json --out tables --jobs 1")

    said, claims = (
        pandas.read_json(f"tables/{n}.jsonl", lines=True) for n in ("messages", "claims")
    )
    first = said.query("player == 'Ada'").iloc[0]
    assert (first.text, first.listeners, first.public, first.window) == (
        '=1+1, "é"',
        ["NA"],
        False,
        1,
    )
    assert claims.groupby("player").verdict.agg(set)[["Ada", "NA"]].tolist() == [{"lie"}, {"true"}]


def test_an_export_replaces_only_an_export_and_only_once_all_has_recounted(run, write):
    write("all.jsonl", f"{FIVE} --matches 2")
    run("export all.jsonl --out tables --jobs 1")
    before = {path: path.read_bytes() for path in Path("tables").iterdir()}
    Path("moves.jsonl").write_text(Path("all.jsonl").read_text() + "{}\n")

    broken, over = (run(f"export moves.jsonl --out {to} --jobs 1") for to in ("tables", "."))

    assert (broken.code, "Line 3" in broken.err) == (2, True)
    assert (over.code, "not from an earlier export" in over.err) == (2, True)
    assert {path: path.read_bytes() for path in Path("tables").iterdir()} == before


def test_two_seats_under_one_label_are_not_pooled(run):
    for name, kind in (("a", "honor"), ("b", "betray")):
        seats = f'[[seat]]\nlabel="Mine"\nplays="Mirror"\nred_lines={{kind="{kind}"}}\n'
        Path("lineup.toml").write_text(f'{seats}[[seat]]\nplays="Saint"')
        run(f"simulate {FIVE} --matches 1 --lineup lineup.toml --out {name}.jsonl")

    ran = run("compare a.jsonl b.jsonl --jobs 1")

    assert (ran.code, '"Mine" is not the same seat' in ran.err) == (2, True)
