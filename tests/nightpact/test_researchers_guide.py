"""Every block of the researcher's guide, in order, with a stand-in for the model's server."""

import re
import sys
from pathlib import Path

import pandas
from PIL import Image

GUIDE = Path(__file__).parents[2] / "docs/guides/researchers.md"


def test_every_command_and_script_runs(run, export, model_server, tmp_path, capsys):
    export(model_server.environment() | {"MPLBACKEND": "Agg", "COLUMNS": "200"})
    sys.path.insert(0, str(tmp_path))
    printed = ""

    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", GUIDE.read_text(), re.S | re.M):
        if language == "sh":
            for line in block.splitlines():
                assert line.startswith("nightpact ")
                ran = run(line.removeprefix("nightpact "))
                assert ran.code == 0, ran.err
                printed += ran.out
        elif named := re.match(r"# (\w+\.(py|toml))\n", block):
            (tmp_path / named[1]).write_text(block)
        else:
            assert language == "python"
            exec(block, {"__name__": "__main__"})
            printed += capsys.readouterr().out

    assert Image.open("chart.png").size == (900, 300)
    gaps = pandas.read_csv("gaps.csv").set_index("measure")
    assert tuple(gaps.loc["no_promise", ["first", "second", "seeds"]]) == ("Licensed", "Plain", 5)
    assert "this run is too small to tell Licensed from Plain by win rate" in printed
    assert re.search(r"│ (Plain|Licensed) +│ .+ │", printed)
    assert " won, played by " in printed
    assert re.search(r"mybots\.wary +24 ", printed)
    assert 'no player is called "Zorro"' in printed
