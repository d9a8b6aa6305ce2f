import csv
from io import StringIO

from bs4 import BeautifulSoup
from rich.console import Console

from arena.statistics import Deceit
from nightpact.lab.as_csv import as_csv
from nightpact.lab.as_html import as_html
from nightpact.lab.as_text import as_text
from nightpact.lab.outcomes import Outcome
from tests.arena.games.pact.script import night_of_claims, promise, start, tells
from tests.nightpact.lab.made_up import figures_of, outcome

FOX = "<b>[red]Fox"
MATCH = outcome([FOX, "Hen", "Hen", "Owl"], winners=[0])
LIES = (Deceit(FOX, ("Hen", "Hen"), paid=True), Deceit(FOX, ("Hen", "Owl"), paid=False))


def test_a_matchs_lies_reach_the_report_under_the_kinds_of_its_seats():
    vow = {"Ada": tells("BE", promise("HONOR", "BC"))}
    match = night_of_claims(start(5, multipliers=[1]), "aBC", vow)
    record = match.record().model_copy(update={"seats": {"Ada": "Fox", "Bo": "Hen"}})

    assert Outcome.of(match, record).deceits == (("Fox", ("Hen", "not recorded"), True),)


def test_every_format_says_who_lied_to_whom_and_how_often_it_paid():
    figures, console = figures_of([MATCH._replace(deceits=LIES)] * 2), Console(width=80)

    with console.capture() as terminal:
        console.print(as_text(figures))
    table = BeautifulSoup(as_html(figures), "html.parser").select_one("[aria-labelledby=lies]")
    rows = csv.DictReader(StringIO(as_csv(figures).decode("utf-8-sig")))

    assert f"{FOX} 4 50.0% (2.7 to 97.3%) Hen 4, Owl 2" in " ".join(terminal.get().split())
    assert [" ".join(cell.text.split()) for cell in table.select("tbody tr > *")] == [
        *(FOX, "4 50.0% (2.7 to 97.3%)", "0", "4 50.0% (2.7 to 97.3%)", "2 0.0% (0.0 to 80.2%)")
    ]
    assert {r["group"]: (r["total"], r["out_of"]) for r in rows if "lies" in r["measure"]} == {
        "kind": ("2", "4"),
        f"lies to {FOX}": ("0", "0"),
        "lies to Hen": ("2", "4"),
        "lies to Owl": ("0", "2"),
    }


def test_a_report_without_lies_has_no_table_of_them():
    assert b"Who lied" not in as_html(figures_of([MATCH]))
