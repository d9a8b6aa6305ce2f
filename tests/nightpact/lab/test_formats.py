import csv
import re
from io import StringIO

import pytest
from bs4 import BeautifulSoup
from rich.console import Console

from nightpact.lab.as_csv import as_csv
from nightpact.lab.as_html import as_html
from nightpact.lab.as_text import as_text
from nightpact.lab.figures import percent
from tests.nightpact.lab.made_up import Teams, figures_of, outcome
from tests.tournament.end_to_end.browsing import PHONE, Visitor, launched

LONG = "llm:some-provider/a-model-with-a-very-long-name-70b-instruct-2030-03-01"
KINDS = ["=1+1", "[/bold] :smile:", "<script>alert(1)</script>", LONG, *["李雷"] * 20]


@pytest.fixture(scope="module")
def figures():
    """Of the largest table, where the first seat wins half of 40 matches."""
    game, verdicts = Teams(), (("The winning team", "red"),)
    winners = [0] * 20 + [*range(4, 24)]
    return figures_of(
        (outcome(KINDS, [seat], game, verdicts, microdollars=1500) for seat in winners), game
    )


def rows_of(figures):
    rows = list(csv.DictReader(StringIO(as_csv(figures).decode("utf-8-sig"))))
    by_key = {(row["group"], row["name"], row["measure"]): row for row in rows}
    assert len(by_key) == len(rows)
    return by_key


def test_the_terminal_cuts_nothing_short_at_80_columns_and_reads_no_markup(figures):
    console = Console(file=StringIO(), width=80)
    console.print(as_text(figures))
    shown = console.file.getvalue()

    assert "…" not in shown
    assert "[/bold] :smile:" in shown
    assert re.search(r"=1\+1 +40 +50.0% +34.1 to 65.9% +1.00 +1.0 to 3.5 +\$0.0015", shown)
    assert re.search(r"\n1 +\* 50.0% +34.1 to 65.9% +2.5%", shown)
    assert all(habit.label in shown for habit in Teams.habits)


def test_the_sheet_has_one_figure_to_a_row_and_no_formula(figures):
    rows = rows_of(figures)
    wins = rows["kind", "'=1+1", "win_rate"]

    assert [float(wins[column]) for column in ("value", "low", "high", "total", "out_of")] == (
        pytest.approx([0.5, 0.341, 0.659, 20, 40], abs=0.001)
    )
    assert (wins["game"], wins["players"], wins["matches"]) == ("pact", "24", "40")
    assert rows["kind", "李雷", "habit_5"]["value"] == "0.25"
    assert rows["kind", "李雷", "dollars_per_seat"]["total"] == "1.2"
    assert rows["alphabet", "24", "win_rate"]["value"] == "0.5"
    assert rows["seat", "2", "p_value"]["value"] == "1"
    assert rows["The winning team", "red", "share"]["value"] == "1.0"


def test_a_share_of_nothing_is_left_empty():
    rows = rows_of(figures_of([outcome(["Saint"] * 5, [0], microdollars=None)]))

    assert rows["What decided a cut", "total", "share"]["value"] == ""
    assert rows["kind", "Saint", "dollars_per_seat"]["value"] == ""


def test_the_page_names_nothing_to_fetch_or_run_and_shows_names_as_text(figures):
    html = as_html(figures).decode()
    soup = BeautifulSoup(html, "html.parser")

    assert not soup.select("script, [src], [href]:not([href^='data:'])")
    assert not re.search(r"url\(|@import", html)
    assert {name.text for name in soup.select("bdi")} >= set(KINDS)


def test_a_bar_its_whisker_and_the_fair_share_are_drawn_to_the_axis(figures):
    chart = BeautifulSoup(as_html(figures), "html.parser").select_one(".lab-chart")
    row = chart.select_one("tbody tr")
    whisker = row.select_one("line:not([class])")
    places = row.rect["width"], whisker["x1"], whisker["x2"], row.select_one(".lab-fair")["x1"]

    assert (chart.select("text")[-1]["x"], chart.select("text")[-1].text) == ("100.00%", "80%")
    assert [float(place.rstrip("%")) * 0.8 for place in places] == pytest.approx(
        [50, 34.1, 65.9, 100 / 24], abs=0.1
    )


@pytest.mark.parametrize(
    ("fraction", "shown"), [(0, "0.0%"), (0.0001, "<0.1%"), (0.9999, ">99.9%"), (1, "100.0%")]
)
def test_seldom_is_not_rounded_to_never(fraction, shown):
    assert percent(fraction) == shown


@pytest.mark.slow
def test_the_page_fits_a_phone_and_passes_axe_without_a_request(figures, tmp_path):
    path, complaints, requests = tmp_path / "report.html", [], []
    path.write_bytes(as_html(figures))
    with launched() as browser:
        reader = Visitor(browser, PHONE, complaints)
        reader.page.on("request", lambda request: requests.append(request.url))
        reader.page.goto(path.as_uri())
        reader.check("report")

    assert (requests, complaints) == ([path.as_uri()], [])
