import json

import pytest
from django.core.management import call_command

from tests.arena.games.pact.script import play_nights, start

RECORD = play_nights(start(5, multipliers=[1]), "aBC").record().model_dump_json()
PRETTY = json.dumps(json.loads(RECORD), indent=2)
FORGED = RECORD.replace('"Bo, Cy":"BETRAY"', '"Bo, Cy":"HONOR"')


@pytest.fixture
def recount(tmp_path, capsys):
    def run(data):
        path = tmp_path / "record.json"
        if data is not None:
            path.write_bytes(data if isinstance(data, bytes) else data.encode())
        try:
            call_command("recount", path)
        except SystemExit as exit:
            return exit.code, capsys.readouterr().err
        return 0, capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    "data",
    [
        RECORD,
        f"\n\n{RECORD}\r\n\r\n",
        PRETTY.replace("\n", "\r\n"),
        RECORD.encode("utf-8-sig"),
        f"{RECORD}\r\n".encode("utf-16"),
        PRETTY.encode("utf-16"),
    ],
    ids=["plain", "blank lines", "indented", "BOM", "UTF-16", "indented UTF-16"],
)
def test_a_true_record_is_exit_0_however_it_was_saved(recount, data):
    assert recount(data) == (0, "The moves give the result: Ada won.\n")


def test_a_changed_choice_is_exit_1_and_is_located(recount):
    code, message = recount(f"{RECORD}\n{FORGED}\n")

    assert code == 1
    assert "Record 2 of" in message
    assert 'result.rounds[0].pacts[0].Ada is "BETRAY", but the moves give "HONOR"' in message


@pytest.mark.parametrize(
    "data",
    [
        None,
        "",
        "Ada won.",
        "[]",
        "{}",
        RECORD[:200],
        "[" * 100_000,
        b"\xff\xfe\xfd",
        RECORD.replace('"format":1', '"format":2'),
        RECORD.replace('"rules":1', '"rules":99'),
        RECORD.replace('"pact"', '"chess"'),
        RECORD.replace('"seed":"1"', '"seed":"\\ud800"'),
    ],
    ids=range(12),
)
def test_anything_else_is_exit_2_with_one_line(recount, data):
    code, message = recount(data)

    assert (code, message.count("\n")) == (2, 1)
