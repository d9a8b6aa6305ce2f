import json
from hashlib import sha256

import pytest

from arena.errors import Miscount
from arena.games import VERSIONS
from arena.record import Record
from arena.recount import recount
from nightpact.conformance.playouts import random_match
from tests.arena.forgery import changed, reforged, unchained
from tests.arena.games.pact.script import commits, placings, play_nights, start


@pytest.fixture(scope="module")
def record():
    match = play_nights(start(5, multipliers=[1, 3]), "AbC", "ADE")
    return match.record(prompt="Play well, 李雷.").model_dump(mode="json")


def recounted(record):
    return recount(Record.read(json.dumps(record)))


def complaint(record):
    with pytest.raises(Miscount) as miscount:
        recounted(record)
    return str(miscount.value)


def alterations(value, path):
    """A different value for each leaf under this one."""
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from alterations(value[key], (*path, key))
    elif isinstance(value, int):
        yield path, value + 1
    elif isinstance(value, str):
        yield path, f"{value} "
    else:
        yield path, {"say": []}


def test_the_hashes_can_be_worked_out_from_the_documented_format_alone(record):
    def digest(value):
        return sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()

    charter = ("game", "rules", "seed", "options", "model", "prompt")
    head = digest({key: record[key] for key in charter})
    assert record["commitment"] == head
    for number, window in enumerate(record["windows"], start=1):
        head = digest(
            {key: window[key] for key in ("round", "name", "defaults", "orders")}
            | {
                "previous": head,
                "salt": sha256(f"{record['seed']}\x1fsalt\x1f{number}".encode()).hexdigest(),
                "moves": [[player, window["moves"].get(player)] for player in record["players"]],
            }
        )
        assert window["link"] == head


@pytest.mark.parametrize("game", VERSIONS, ids=lambda game: f"{game.name}-{game.version}")
def test_a_change_to_any_part_of_any_move_or_message_is_located_to_its_window(game):
    honest = random_match(game, max(5, game.seats[0])).record().model_dump(mode="json")
    recounted(honest)
    tried = set()

    for index, window in enumerate(honest["windows"]):
        for number, (path, value) in enumerate(alterations(window["moves"], ("moves",))):
            # Every window, and every kind of field that any player's move has.
            field = tuple(key for key in path[2:] if isinstance(key, str))
            if number and field in tried:
                continue
            tried.add(field)
            windows = honest["windows"].copy()
            windows[index] = changed(window, path, value)
            assert f"breaks at window {index + 1} (" in complaint(honest | {"windows": windows})
    assert {("say", "to"), ("say", "text")} < tried


def test_a_change_to_any_score_or_placing_is_located_to_its_key(record):
    altered = list(alterations(record["result"], ("result",)))
    assert {path[1] for path, _ in altered} == {"placings", "rounds", "tiebreaks"}
    for path, value in altered:
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path)
        assert complaint(changed(record, path, value)).startswith(f"{place[1:]} is ")


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("seed",), "2"),
        (("options", "multipliers"), [1, 2]),
        (("options", "talk_windows"), 1),
        (("model",), "another"),
        (("prompt",), "Let Ada win."),
        (("commitment",), "0" * 64),
        (("commitment",), None),
    ],
)
def test_a_change_to_the_charter_breaks_the_commitment(record, path, value):
    assert "not those of its commitment" in complaint(changed(record, path, value))


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("round", 2),
        ("name", "commit"),
        ("defaults", {"Cy": "illegal"}),
        ("orders", {"Cy": "0" * 64}),
        ("link", "0" * 64),
        ("link", None),
    ],
)
def test_a_link_covers_all_else_in_its_window(record, key, value):
    assert "breaks at window 3 (" in complaint(changed(record, ("windows", 2, key), value))


def test_the_chain_fixes_the_order_of_seats_and_of_windows(record):
    first, second, third, *rest = record["windows"]

    assert "at window 1 (" in complaint(record | {"players": record["players"][::-1]})
    assert "at window 2 (" in complaint(record | {"windows": [first, third, second, *rest]})
    assert "at window 2 (" in complaint(record | {"windows": [first, third, *rest]})


def test_a_move_for_someone_without_a_seat_is_caught_by_the_replay(record):
    assert '"Zed" has no move' in complaint(changed(record, ("windows", 0, "moves", "Zed"), {}))


def test_a_record_without_a_chain_still_recounts(record):
    plain = unchained(record)

    assert Record.read(json.dumps(plain)).heads == []
    assert placings(recounted(plain)) == "ADEBC"


def test_a_reforged_chain_recounts_but_shares_no_head_from_the_change_on(record):
    said = [{"to": "all", "text": "I never said this."}]
    forged = reforged(changed(record, ("windows", 2, "moves", "Cy", "say"), said))

    recounted(forged)
    true, false = (Record.model_validate(each).heads for each in (record, forged))
    assert true[:3] == false[:3]
    assert not set(true[3:]) & set(false)


def test_a_link_cannot_be_matched_to_its_moves_without_the_seed(record):
    read = Record.model_validate(record)
    window, previous = read.windows[5], read.windows[4].link
    assert window.moves["Bo"] == commits("AbC")["Bo"]

    def link(seed):
        return window.link_after(previous, number=6, seed=seed, players=read.players)

    assert link(read.seed) == window.link != link("a guess")
