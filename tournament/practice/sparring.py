"""Beginning a sparring, and the task that sees it through. No model is called."""

import logging
import secrets
import time
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from threading import Lock
from typing import Any, Final

from django.db import connection
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from arena import codec
from arena.text import listed
from nightpact.lab.sparring import Bout, Outcome, Side, spar
from nightpact.names import with_stand_ins
from tournament.accounts.models import User
from tournament.coaching.character import read_temperament
from tournament.coaching.red_lines import red_lines_of
from tournament.coaching.rehearsals import practice_players
from tournament.common.errors import Refusal
from tournament.jobs import leases, queue
from tournament.practice.models import Sparring
from tournament.saved_agents import editing, seating
from tournament.saved_agents.access import access_agent
from tournament.saved_agents.models import Playbook, SavedAgent
from tournament.tables.access import access_own_seat
from tournament.tables.locking import locked_table
from tournament.tables.matches import standings_of
from tournament.tables.models import Phase, Seat
from tournament.tables.visibility import agent_memory

MATCHES: Final = 1_000
# A long game, or a busy machine, gives the matches that were played in this time.
LONGEST_SECONDS: Final = 60
SPARRINGS_A_DAY: Final = 30
# For each coach. Older ones are deleted.
MOST_KEPT: Final = 50
# Playing or waiting to.
MOST_ON_THE_SITE: Final = 20
BETWEEN_TRIES: Final = timedelta(seconds=1)
SECONDS_BETWEEN_REPORTS: Final = 1

logger = logging.getLogger(__name__)
# One sparring uses all the cores that are spare, so a worker plays one at a time.
_playing: Final = Lock()


def spar_agent(
    coach: User, agent_id: int, *, game: str, version: int | None = None, against: int | None = None
) -> Sparring:
    """A version, the latest unless one is given, at the game's usual table."""
    agent, chosen = access_agent(coach, agent_id), editing.read_game(game)
    sides = [_side_of(agent, version or agent.latest.number, chosen.name, "version")]
    sides += [_side_of(agent, against, chosen.name, "against")] if against else []
    players = tuple(with_stand_ins(agent.name, chosen, chosen.usual_seats))
    bout = _new_bout(chosen.name, chosen.version, {}, players, agent.name, tuple(sides))
    title = f"{agent.name} at {chosen.title}: {listed(side.label.lower() for side in sides)}"
    return _begin(Sparring(coach=coach, agent=agent, title=title), bout)


def spar_seat(
    coach: User,
    table_id: int,
    *,
    from_today: bool = False,
    temperament: str = "",
    against: int | None = None,
) -> Sparring:
    """The seat's red lines under its table's rules. `against` is a version of its saved agent."""
    with locked_table(table_id) as table:
        seat = access_own_seat(coach, table_id)
        agent, game = seating.agent_for(seat), table.game
        temperament = read_temperament(game.name, temperament or usual_temperament(seat))
        sides = [Side("As coached now", temperament, red_lines_of(seat))]
        sides += [_side_of(agent, against, game.name, "against")] if against else []
        if not table.allows_red_lines:
            sides = [replace(side, red_lines=()) for side in sides]
        players = tuple(practice_players(seat))
        bout = _new_bout(game.name, game.version, table.options, players, seat.name, tuple(sides))
        if from_today:
            if not game.can_imagine:
                raise Refusal(f"{game.title} can be sparred only from the start.")
            if not has_a_position(seat):
                raise Refusal("Today's position is there by day, while your agent is still in.")
            memory = codec.dump_memory(agent_memory(seat))
            bout = replace(bout, night=table.night, memory=memory, standings=standings_of(table))
        start = f"day {table.night}" if from_today else "the start"
        title = f"{seat.name} at {table.name}, from {start}"
        return _begin(Sparring(coach=coach, seat=seat, title=title), bout)


def has_a_position(seat: Seat) -> bool:
    table = seat.tournament
    return table.phase == Phase.DAY and not seat.out and table.game.can_imagine


def usual_temperament(seat: Seat) -> str:
    """A model's seat has none, so its saved agent's stands in."""
    game, agent = seat.tournament.game_name, seating.agent_for(seat)
    playbook = agent.latest.playbook(game) if agent else Playbook.blank(game)
    return seat.temperament or playbook.temperament


def sparrings_of(coach: User) -> QuerySet[Sparring]:
    """Newest first, without their large columns."""
    return coach.sparrings.defer("bout", "outcomes").order_by("-id")


def access_sparring(coach: User, sparring_id: int) -> Sparring:
    return get_object_or_404(coach.sparrings, pk=sparring_id)


def sparrings_left(coach: User) -> int:
    """One that played no match doesn't count."""
    recent = coach.sparrings.filter(asked_at__gt=timezone.now() - timedelta(days=1))
    return max(SPARRINGS_A_DAY - recent.exclude(played=0, done_at__isnull=False).count(), 0)


def why_no_sparring(coach: User) -> str | None:
    if coach.sparrings.filter(done_at=None).exists():
        return "Your last sparring is still playing. Begin another when it is over."
    if not sparrings_left(coach):
        return f"The limit is {SPARRINGS_A_DAY} sparrings in 24 hours, and you have used them."
    if Sparring.objects.filter(done_at=None).count() >= MOST_ON_THE_SITE:
        return "Too many coaches are sparring just now. Try again in a few minutes."
    return None


def waiting_before(sparring: Sparring) -> int:
    return Sparring.objects.filter(done_at=None, played=0, pk__lt=sparring.pk).count()


def play_sparring(sparring_id: int) -> None:
    with leases.claim(Sparring.objects.all(), sparring_id) as job:
        if job is None:
            return
        if waiting_before(job) or not _playing.acquire(blocking=False):
            leases.put_off(job, timezone.now() + BETWEEN_TRIES)
            return
        try:
            outcomes = _play(job)
        except Exception:
            # The same matches would fail again. With none played, it costs the coach no turn.
            logger.exception("%s failed.", job)
            outcomes = []
        finally:
            _playing.release()
        leases.release(job, outcomes=outcomes, played=len(outcomes), done_at=timezone.now())


def _play(job: Sparring) -> list[list[Outcome]]:
    outcomes, reported_at = [], 0.0
    # Hold no database connection while the matches are played.
    connection.close()
    with closing(spar(codec.load(Bout, job.bout))) as matches:
        for match in matches:
            outcomes.append(match)
            if time.monotonic() - reported_at > SECONDS_BETWEEN_REPORTS:
                if not leases.update(job, played=len(outcomes)):
                    break
                connection.close()
                reported_at = time.monotonic()
    return outcomes


def _new_bout(
    game: str,
    rules: int,
    options: dict[str, Any],
    players: tuple[str, ...],
    me: str,
    sides: tuple[Side, ...],
) -> Bout:
    seed = secrets.token_hex(16)
    return Bout(game, rules, options, players, me, sides, seed, MATCHES, LONGEST_SECONDS)


def _side_of(agent: SavedAgent | None, number: int, game: str, field: str) -> Side:
    if not (agent and (version := agent.versions.filter(number=number).first())):
        raise Refusal(f"Your saved agent has no version {number}.", field=field)
    playbook = version.playbook(game)
    return Side(str(version), playbook.temperament, playbook.red_lines)


def _begin(sparring: Sparring, bout: Bout) -> Sparring:
    coach = sparring.coach
    with editing.locked_agents(coach):
        if reason := why_no_sparring(coach):
            raise Refusal(reason)
        sparring.bout, sparring.asked_at = codec.dump(bout), timezone.now()
        queue.start(sparring)
        stale = list(sparrings_of(coach).values_list("pk", flat=True)[MOST_KEPT:])
        Sparring.objects.filter(pk__in=stale).delete()
    return sparring
