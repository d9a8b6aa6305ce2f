import json
from argparse import ArgumentParser
from enum import StrEnum
from typing import Literal

import pytest
from pydantic import Field

from arena.errors import BadSetup
from arena.games.pact.rules import PactOptions
from arena.options import Options
from nightpact.terminal.rule_flags import add_rule_flags, rules_given, rules_help


class Sky(StrEnum):
    CLEAR = "clear"
    FOG = "fog"


class Weather(Options):
    open_votes: bool = Field(True, description="Whether 100% of votes are shown.")
    sky: Sky = Field(Sky.CLEAR, description="What can be seen.")
    suns: Literal[1, 2] = Field(1, description="How many rise.")
    clouds: int = Field(0, description="How many pass.")
    multipliers: float = Field(1.0, description="Another game has a list of this name.")


def read(type_, *flags):
    parser = ArgumentParser()
    add_rule_flags(parser, [PactOptions, Weather])
    return type_.model_validate(rules_given("this", type_, vars(parser.parse_args(flags))))


@pytest.mark.parametrize("typed", ["1,1,2", " 1, 1 ,2,", "1;1;2", "1 1 2", "[1,1,2]", "(1, 1, 2)"])
def test_a_list_is_read_however_it_is_typed(typed):
    assert read(PactOptions, "--multipliers", typed) == PactOptions(multipliers=(1, 1, 2))


def test_a_whole_number_may_have_its_thousands_marked_or_a_percent_sign():
    options = read(Weather, "--clouds", "1,000"), read(Weather, "--clouds", "50%")

    assert [option.clouds for option in options] == [1000, 50]


def test_switches_choices_and_a_shared_flag_are_read_as_the_game_has_them():
    options = read(Weather, "--no-open-votes", "--sky", " FOG", "--suns=2", "--multipliers", "1.5")

    assert options == Weather(open_votes=False, sky=Sky.FOG, suns=2, multipliers=1.5)
    assert read(Weather, "--open_votes") == Weather()


def test_another_games_flag_is_refused_with_this_games_own():
    with pytest.raises(BadSetup, match=r"--sky is another game's option.*--talk-windows"):
        read(PactOptions, "--sky", "fog")


def test_help_gives_each_flag_its_description_and_default():
    assert rules_help(Weather).splitlines()[:4] == [
        "  --open-votes, --no-open-votes",
        "      Whether 100% of votes are shown. Default: on.",
        "  --sky clear|fog",
        "      What can be seen. Default: clear.",
    ]


def test_the_flags_reach_the_record(run):
    ran = run(
        "simulate --matches 1 --players 6 --multipliers 1,2 --cuts 1,0 --missing-pact-points -2"
        " --huddle-windows 3"
    )

    record = json.loads(ran.out)
    assert len(record["players"]) == 6
    assert record["options"] == {
        "multipliers": [1, 2],
        "cuts": [1, 0],
        "missing_pact_points": -2,
        "talk_windows": 4,
        "huddle_windows": 3,
    }
