"""`nightpact publish`."""

import json

import pytest
from django.core.management import call_command

from arena.games import GAMES
from arena.record import Record
from arena.recount import recount
from nightpact import play
from tests.tournament.api.callers import at
from tests.tournament.playing import finished
from tests.tournament.web.pages import as_, url, words
from tournament.common.errors import Refusal
from tournament.launching.publishing import publish, publish_sample, read_thoughts
from tournament.money.audit import audit
from tournament.ratings.models import Rating
from tournament.tables.models import Tournament
from tournament.tables.record import record_of


@pytest.mark.parametrize("game", GAMES)
def test_a_record_from_the_terminal_becomes_an_unrated_table_whose_pages_open(db, tmp_path, game):
    (file := tmp_path / "match.json").write_text(json.dumps(play(game, seed=3)))
    for _ in range(2):
        call_command("publish", file, name="<b>Mine</b>")

    table = Tournament.objects.get()
    for path in ("", "chain/", "nights/1/", "replay/1/?as=1", "moments/", "picture.png"):
        assert as_(None).get(url(table, path)).status_code == 200, path
    assert words(as_(None).get(url(table)), "h1") == "<b>Mine</b>"
    assert as_(None).get(at(table)).json()["standings"][0]["place"] == 1
    assert as_(None).get(url(table, "record.json")).json() == json.loads(file.read_text())
    assert (Rating.objects.count(), audit().faults) == (0, [])


def test_a_record_from_a_site_or_with_no_chain_recounts_once_published(organizer, coach):
    record = record_of(finished(organizer, coach))
    unchained = record.model_dump() | {"commitment": None}
    unchained["windows"] = [window | {"link": None} for window in unchained["windows"]]

    for given in (record, Record.model_validate(unchained)):
        table = publish(given)
        recount(record_of(table))
        assert record_of(table).heads[-1] == table.head


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: "[]", "is not a record"),
        (lambda text: text.replace("Welcome", "Hello"), "doesn't recount"),
        (lambda text: text.replace('"pact"', '"chess"', 1), "chess"),
    ],
)
def test_what_does_not_recount_is_not_published(db, tmp_path, capsys, change, cause):
    (file := tmp_path / "match.json").write_text(change(publish_sample().match.record))
    with pytest.raises(SystemExit):
        call_command("publish", file)
    assert (cause in capsys.readouterr().err, Tournament.objects.count()) == (True, 1)


def test_thoughts_are_read_whole_or_refused():
    text = '[{"window": 0, "player": "Bo", "thought": "Café first."}]'
    assert read_thoughts(text.encode("utf-8-sig")) == {(0, "Bo"): "Café first."}
    with pytest.raises(Refusal, match="UTF-8"):
        read_thoughts(text.encode("cp1252"))
