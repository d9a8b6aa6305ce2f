"""Nothing of a match reaches a reader except through `tables.visibility`."""

import re
from pathlib import Path

import pytest

import tournament
from arena.talk import Said, spoken
from tests.model_server import willing
from tests.tournament.playing import fresh, on_model, play_night, play_out, seat_of
from tournament.organizing import controls, moderation
from tournament.tables.redaction import HIDDEN_MESSAGE
from tournament.tables.visibility import Viewpoint

SITE = Path(tournament.__file__).parent
# Each way to a match's secrets, and who may take it. To show a reader something, use a Viewpoint.
WHO_MAY_USE = {
    "unfiltered": {
        "tables/history.py",
        "tables/visibility.py",
        # An agent's prompt, from its own memory.
        "nights/briefings.py",
        # The ratings, once the match has ended.
        "lifecycle/phases.py",
    },
    r"\b(visible|dealt)\(": {"tables/visibility.py"},
    r"\bRedaction\(": {"tables/visibility.py"},
    # Stored events.
    r"\bload_events\b": {
        "tables/history.py",
        # A rehearsal's, which were filtered before they were stored.
        "coaching/debriefs.py",
    },
    r"\bmatch\.opening\b": {"tables/history.py", "lifecycle/phases.py"},
    # The game's state, with every secret.
    r"\bmatch\.state\b|\breferee_of\(": {
        "tables/matches.py",
        "lifecycle/phases.py",
        "nights/briefings.py",
        "nights/windows.py",
    },
    # One seat's view, for its own coach. It is built from `agent_memory`.
    r"\b(view_of|secrets_of)\(": {
        "tables/matches.py",
        "coaching/chat.py",
        "coaching/corner.py",
        "coaching/red_lines.py",
        "coaching/scouting.py",
        "coaching/serializers.py",
    },
    # The whole match, which these two serve only once it has finished.
    r"\brecord_of\(": {"tables/record.py", "tables/api.py", "tables/views.py"},
    # Stored moves and thoughts.
    r"\bDecision\.objects\b|\.decisions\b": {
        "launching/publishing.py",
        "tables/visibility.py",
        "nights/briefings.py",
        "nights/program_moves.py",
        "nights/runner.py",
        "nights/windows.py",
        # The record, which is published only after the end.
        "tables/record.py",
        # These ask only who has moved, or defaulted.
        "programs/turns.py",
        "tables/overview.py",
        "watching/glances.py",
        "organizing/console.py",
    },
}


@pytest.mark.parametrize(("way", "allowed"), WHO_MAY_USE.items(), ids=WHO_MAY_USE)
def test_only_the_listed_files_go_round_the_filter(way, allowed):
    users = {
        path.relative_to(SITE).as_posix()
        for path in SITE.rglob("*")
        if path.suffix in (".py", ".html", ".txt")
        and path.parent.name != "migrations"
        and re.search(way, path.read_text())
    }

    assert users == allowed


def whispering(call):
    said = [{"to": ["Otto"], "text": "WHISPER"}, {"to": "all", "text": "SHOUT"}]
    return willing(call) | ({"say": said} if call.is_move and call.player == "Zoë" else {})


@pytest.fixture
def table(provider, organizer, coach, rival):
    table = on_model(organizer, coach, rival)
    provider.respond = whispering
    return play_night(table)


def heard(viewpoint):
    """Of Zoë's words, under whatever name."""
    events = viewpoint.events_in(viewpoint.windows[0])
    said = {(event.speaker, event.text) for event in events if isinstance(event, Said)}
    return {line for line in said if line[1] in ("WHISPER", "SHOUT", HIDDEN_MESSAGE)}


def test_a_whisper_is_its_listeners_until_the_table_finishes(table, rival):
    seats, shout, whisper = list(table.seats.all()), ("Zoë", "SHOUT"), ("Zoë", "WHISPER")

    assert heard(Viewpoint.of_coach(table, seat_of(rival, table))) == {shout, whisper}
    assert heard(Viewpoint.of_coach(table, seats[-1])) == {shout}
    assert heard(Viewpoint.public(table, seats)) == {shout}
    assert heard(Viewpoint.of_organizer(table)) == {shout}

    finished = Viewpoint.public(play_out(table), seats)
    assert heard(finished) == {shout, whisper}
    assert heard(finished.sealed()) == {shout}


def test_a_cancelled_table_keeps_its_secrets(table, organizer):
    controls.cancel(organizer, table.pk)

    assert heard(Viewpoint.public(fresh(table), list(table.seats.all()))) == {("Zoë", "SHOUT")}


def test_a_move_is_its_own_seats_until_the_table_finishes(table, coach):
    seats, own = list(table.seats.all()), seat_of(coach, table)

    def moves(viewpoint):
        return viewpoint.moves_in(viewpoint.windows[0], seats)

    assert moves(Viewpoint.public(table, seats)) == []
    [seen] = moves(Viewpoint.of_coach(table, own))
    assert seen.seat == own
    assert "WHISPER" in " ".join(spoken(seen.move))
    assert [seen.seat for seen in moves(Viewpoint.public(play_out(table), seats))] == seats


def test_what_is_hidden_depends_on_who_is_reading(table, organizer, coach):
    [shout, *_] = (m for m in moderation.public_messages(table) if m.message.text == "SHOUT")
    moderation.hide_message(organizer, table.pk, digest=shout.digest, hidden=True)
    moderation.hide_name(organizer, table.pk, seat_of(coach, table).pk, hidden=True)
    table, seats = fresh(table), list(table.seats.all())

    assert heard(Viewpoint.public(table, seats)) == {("[seat 1]", HIDDEN_MESSAGE)}
    assert heard(Viewpoint.of_coach(table, seats[-1])) == {("Zoë", HIDDEN_MESSAGE)}
    assert heard(Viewpoint.of_organizer(table)) == {("Zoë", "SHOUT")}
