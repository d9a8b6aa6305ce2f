"""Putting a record on the site, as a finished table that is unrated and has no money."""

from collections.abc import Mapping
from datetime import timedelta
from importlib.resources import files
from typing import Annotated, Final

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel, FailFast, StringConstraints, TypeAdapter, ValidationError

from agents.bots import BOTS
from agents.contract import Cause
from arena import codec
from arena.errors import first_complaint
from arena.game import Terms
from arena.record import Record
from arena.recount import recount
from arena.referee import Referee
from arena.text import excerpt, one_line, shortened
from nightpact.matches.lineup_file import LLM
from tournament.accounts.models import User
from tournament.common.errors import Refusal
from tournament.nights.models import Decision, Window
from tournament.tables.locking import create_locked, log_act
from tournament.tables.models import Match, Phase, Seat, Tournament

# Nobody can sign up with a space in their name.
PUBLISHER: Final = "the operator"
LONGEST_NAME: Final = 80
LONGEST_SEED: Final = 64
LARGEST_THOUGHTS: Final = 10_000_000

# By the window's number and the player.
Thoughts = Mapping[tuple[int, str], str]
NO_THOUGHTS: Final[Thoughts] = {}


class Thought(BaseModel):
    # From 0.
    window: int
    player: str
    thought: Annotated[str, StringConstraints(max_length=5_000)]


def publish(record: Record, *, name: str = "", thoughts: Thoughts = NO_THOUGHTS) -> Tournament:
    """It must recount. A record that is on the site already gives the table that it has."""
    match = recount(record)
    name = one_line(name) or "A published match"
    if len(name) > LONGEST_NAME or len(record.seed) > LONGEST_SEED:
        raise Refusal(f"A name has at most {LONGEST_NAME} characters, and a seed {LONGEST_SEED}.")
    for number, player in thoughts:
        if not (0 <= number < len(record.windows) and player in record.players):
            raise Refusal(f"The record has no {excerpt(player)} in window {number}, to think.")
    if not record.heads:
        unchained = {part: getattr(record, part) for part in ("seats", "labels", "given", "open")}
        record = match.record().model_copy(update=unchained)
    with transaction.atomic():
        known = Tournament.objects.filter(is_published=True, head=record.heads[-1]).first()
        return known or _store(record, match.terms, name, thoughts)


def publish_sample() -> Tournament:
    """A match that a language model played with bots, so that the demo has real talk to show."""
    folder = files(__package__) / "sample"
    thoughts = read_thoughts((folder / "midwinter-thoughts.json").read_bytes())
    record = Record.read((folder / "midwinter.json").read_bytes())
    return publish(record, name="The Midwinter match", thoughts=thoughts)


def read_thoughts(data: bytes) -> Thoughts:
    if len(data) > LARGEST_THOUGHTS:
        raise Refusal(f"The thoughts are over the limit of {LARGEST_THOUGHTS // 10**6} MB.")
    try:
        rows = TypeAdapter(Annotated[list[Thought], FailFast()]).validate_json(
            data.decode("utf-8-sig")
        )
    except UnicodeDecodeError:
        raise Refusal("The thoughts are not text in UTF-8. Save them in that encoding.") from None
    except ValidationError as error:
        raise Refusal(f"The thoughts can't be read: {one_line(first_complaint(error))}.") from None
    return {(row.window, row.player): one_line(row.thought) for row in rows}


def _store(record: Record, terms: Terms, name: str, thoughts: Thoughts) -> Tournament:
    publisher, _ = User.objects.get_or_create(
        username=PUBLISHER, defaults={"is_active": False, "password": make_password(None)}
    )
    now, count = timezone.now(), len(terms.players)
    table = create_locked(
        Tournament(
            name=name,
            organizer=publisher,
            is_published=True,
            allows_programs=record.open,
            game_name=terms.game.name,
            rules_version=terms.game.version,
            options=terms.options.model_dump(mode="json"),
            seat_count=count,
            house_seats=count,
            fee_cents=0,
            has_pot=False,
            day_length=timedelta(),
            phase=Phase.FINISHED,
            ended_at=now,
            commitment=record.heads[0],
            head=record.heads[-1],
        )
    )
    seats = {player: _seat(table, record, player) for player in terms.players}
    Seat.objects.bulk_create(seats.values())
    referee, opening = Referee.start(terms, record.seed)
    for number, played in enumerate(record.windows):
        due, moves, events = referee.resolve(played.moves)
        table.night, table.standings = due.night, list(map(codec.dump, referee.standings()))
        window = Window.objects.create(
            **codec.dump(due),
            **dict.fromkeys(("opens_at", "closed_at", "send_at", "held_until", "done_at"), now),
            tournament=table,
            number=number,
            events=list(map(codec.dump, events)),
            standings=table.standings,
            link=record.heads[number + 1],
        )
        Decision.objects.bulk_create(
            Decision(
                window=window,
                seat=seats[player],
                made_at=now,
                move=move,
                thought=thoughts.get((number, player), ""),
                default=cause if (cause := played.defaults.get(player)) in list(Cause) else "",
            )
            for player, move in moves.items()
        )
    for row in referee.standings():
        table.seats.filter(name=row.player).update(place=row.place, out=row.out)
    Match.objects.create(
        tournament=table,
        seed=record.seed,
        opening=list(map(codec.dump, opening)),
        state=codec.dump(referee.state),
        result=referee.result(),
        record=record.model_dump_json(),
    )
    table.save()
    log_act(table, "Published this record, which was played elsewhere.")
    return table


def _seat(table: Tournament, record: Record, player: str) -> Seat:
    """Who played it is the record's word, outside its hashes."""
    seat = Seat(tournament=table, name=player, shares_thoughts=True)
    label = record.seats.get(player, "")
    plays = one_line(record.labels[label].plays if label in record.labels else label)
    kind, _, model = plays.partition(":")
    if kind == LLM:
        seat.house_model = shortened(model, LONGEST_NAME) or "a language model"
        table.model = table.model or seat.house_model
    elif plays == Seat.PROGRAM:
        seat.is_program = True
    elif plays in (Seat.ANY_BOT, *(bot.name for bot in BOTS[table.game_name])):
        seat.temperament = plays
    else:
        seat.house_model = shortened(plays, LONGEST_NAME) or "an unnamed player"
    return seat
