import json
from pathlib import Path

import pytest

from arena.errors import BadSetup
from nightpact.lab.outcomes import Setup
from nightpact.lab.report_files import check_paths
from tests.arena.games.pact.script import play_nights, start


def line(seats=5, **options):
    match = play_nights(start(seats, multipliers=[1], **options), "aBC")
    kinds = dict.fromkeys(match.terms.players, "Saint") | {"Ada": "Snake"}
    return match.record().model_copy(update={"seats": kinds}).model_dump_json() + "\n"


RECORD = line()
SECOND, THIRD = (RECORD.replace('"Snake"', f'"{kind}"') for kind in ("Mirror", "Reader"))
FORGED = RECORD.replace('"Bo, Cy":"BETRAY"', '"Bo, Cy":"HONOR"')


@pytest.fixture
def report(run):
    def report(data, *arguments, jobs=1):
        if data is not None:
            Path("runs.jsonl").write_bytes(data if isinstance(data, bytes) else data.encode())
        ran = run(f"report runs.jsonl --jobs {jobs}", *arguments)
        return ran.code, ran.err if ran.code else ran.out

    return report


def test_the_command_writes_all_three_reports_and_stores_nothing(run, export, tmp_path):
    export({"NIGHTPACT_HOME": str(tmp_path / "home")})
    (tmp_path / "runs.jsonl").write_text(RECORD + SECOND + THIRD)

    done = run("report runs.jsonl --html a.html --csv a.csv")

    assert (done.code, done.err) == (0, "")
    assert "Pact: 3 matches of 5 players" in done.out
    assert "<h1>Pact: 3 matches of 5 players</h1>" in (tmp_path / "a.html").read_text()
    assert "kind,Snake,win_rate,1.0," in (tmp_path / "a.csv").read_text()
    assert not (tmp_path / "home").exists()


def test_several_jobs_give_the_report_of_one(report):
    assert report(RECORD * 9, jobs=2) == report(RECORD * 9, jobs=1)


@pytest.mark.parametrize(
    ("data", "matches"),
    [
        (json.dumps(json.loads(RECORD), indent=2), "1 match"),
        (f"\n{RECORD}\n \n{SECOND.strip()}", "2 matches"),
        ("\ufeff" + (RECORD + SECOND).replace("\n", "\r\n"), "2 matches"),
    ],
    ids=["laid out", "blank lines", "from Windows"],
)
def test_the_layout_of_the_file_does_not_matter(report, data, matches):
    code, shown = report(data)

    assert (code, shown.splitlines()[0]) == (0, f"Pact: {matches} of 5 players")


BAD_FILES = {
    "missing": (None, 2, "Can't read runs.jsonl: No such file"),
    "empty": (" \n", 2, "runs.jsonl is empty."),
    "forged": (f"{RECORD}\n{FORGED}{{}}", 1, "Line 3 of runs.jsonl doesn't recount: the chain"),
    "torn": (RECORD * 2 + RECORD[:300], 2, "Line 3 of runs.jsonl stops part-way"),
    "torn at a brace": (RECORD + RECORD[:-2], 2, "Line 2 of runs.jsonl stops part-way"),
    "torn at once": (RECORD[:30], 2, "Line 1 of runs.jsonl stops part-way"),
    "prose": (RECORD + "hello\n", 2, "Line 2 of runs.jsonl is not a match record: it is not JSON"),
    "binary": (b"\x1f\x8b\xff\x00", 2, "Line 1 of runs.jsonl is not a match record"),
    "other JSON": ('{"a": 1}\n' + RECORD, 2, "Line 1 of runs.jsonl is not a match record: game"),
    "sizes": (RECORD + line(6), 2, "Line 2 of runs.jsonl has 6 players, not 5."),
    "options": (RECORD + line(talk_windows=2), 2, "Line 2 of runs.jsonl has talk_windows 2, not 4"),
}


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(("data", "code", "message"), BAD_FILES.values(), ids=BAD_FILES)
def test_a_bad_file_is_refused_in_one_line_and_an_old_report_is_kept(
    report, data, code, message, jobs
):
    Path("old.csv").write_text("kept")

    exit_code, complaint = report(data, "--csv", "old.csv", "--html", "new.html", jobs=jobs)

    assert (exit_code, complaint.count("\n")) == (code, 1)
    assert message in complaint
    assert (Path("old.csv").read_text(), Path("new.html").exists()) == ("kept", False)


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"name": "trust", "seats": 4}, "is a match of trust, not pact"),
        ({"rules": 2}, "is under version 2 of the rules, not 1"),
    ],
)
def test_another_game_or_version_is_named_as_the_difference(change, difference):
    first = Setup("pact", 1, 5, "{}")

    assert first._replace(**change).difference_from(first) == difference


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--html", "runs.jsonl"], "runs.jsonl is for the records. Give --html another path."),
        (["--csv", "link"], "link is for the records"),
        (["--csv", "earlier.jsonl"], "earlier.jsonl seems to hold records"),
        (["--html", "same", "--csv", "./same"], "same is for --html"),
        (["--html", "nowhere/a.html"], "Can't write nowhere/a.html: No such file"),
        (["--csv", "."], "Can't write .: Is a directory"),
    ],
)
def test_a_bad_path_is_refused_before_any_record_is_read(report, arguments, message):
    Path("link").symlink_to("runs.jsonl")
    Path("earlier.jsonl").write_text(RECORD)

    code, complaint = report(FORGED, *arguments)

    assert code == 2
    assert message in complaint
    assert (Path("runs.jsonl").read_text(), Path("earlier.jsonl").read_text()) == (FORGED, RECORD)


def test_records_that_are_yet_to_be_written_are_protected_too(tmp_path):
    with pytest.raises(BadSetup, match="is for the records"):
        check_paths({"csv": tmp_path / "new"}, tmp_path / "new")


def test_a_full_disk_is_named_and_the_terminal_still_gets_its_report(run):
    Path("runs.jsonl").write_text(RECORD)

    ran = run("report runs.jsonl --jobs 1 --csv /dev/full")

    assert ran.code == 2
    assert "No space left on device" in ran.err
    assert "Pact: 1 match of 5 players" in ran.out
