"""A table, its seats, its public log, and its match's secrets."""

from functools import partial
from itertools import cycle, islice
from typing import ClassVar, Final

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from agents.bots import BotAgent, find_bot, neutral_bot
from agents.llm.prompts import LONGEST_PERSONA
from arena import codec
from arena.game import AnyGame
from arena.names import LONGEST
from arena.options import Options
from arena.ranking import Standing
from tournament.common.append_only import AppendOnly
from tournament.tables.uninstalled import Uninstalled, stored_game


class Phase(models.TextChoices):
    OPEN = "open", "Taking entries"
    DAY = "day", "Day"
    NIGHT = "night", "Night"
    # Only a cup has this one, in place of days and nights.
    HEATS = "heats", "In its heats"
    FINISHED = "finished", "Finished"
    CANCELLED = "cancelled", "Cancelled"


# The phases of a table whose match is being played.
IN_PLAY: Final = (Phase.DAY, Phase.NIGHT)


class Pace(models.TextChoices):
    QUICK = "quick", "Quick"
    CLASSIC = "classic", "Classic"


class Currency(models.TextChoices):
    PLAY = "play", "play money"
    REAL = "real", "real money"


class Series(models.Model):
    """A repeating table, and all those that opened after it."""

    # For all their models together, in microdollars. 0 if they cost nothing.
    cap = models.PositiveBigIntegerField(default=0)
    # Its last table has filled, and the next must wait for room under the cap.
    is_waiting = models.BooleanField(default=False)
    # The set start of the table that it waits to open, if its tables have one.
    starts_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Series {self.pk}"


class Tournament(models.Model):
    """What coaches enter and pay for: its terms and its clock. Its secrets are in Match.

    It is a table, which plays one match, or a cup. A cup's seats are its entries, and it holds
    their money; its matches are played at heats, which are tables that nobody enters or pays for.
    """

    class House(models.TextChoices):
        BOTS = "bots", "House bots"
        MODEL = "model", "House agents on a model"
        NONE = "none", "Nobody: cancel and refund if a seat is empty"

    # See `names_are_public`.
    NAMES_PUBLIC_FROM_NIGHT = 1

    name = models.CharField(max_length=80)
    description = models.CharField(max_length=2_000, blank=True)
    organizer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    # Its organizers can all run it.
    club = models.ForeignKey("tournament.Club", models.PROTECT, null=True, related_name="tables")
    created_at = models.DateTimeField(auto_now_add=True)

    game_name = models.CharField(max_length=20)
    rules_version = models.PositiveSmallIntegerField()
    options = models.JSONField(default=dict)
    # The most, until the start. Then those that play, and the rest are `empty_seats`.
    seat_count = models.PositiveSmallIntegerField()
    empty_seats = models.PositiveSmallIntegerField(default=0)
    # It can start with so few. None if it needs them all.
    fewest_seats = models.PositiveSmallIntegerField(null=True)
    fee_cents = models.PositiveIntegerField()
    # On top of the entry fee, and never in the pot.
    service_fee_cents = models.PositiveIntegerField(default=0)
    sponsored_cents = models.PositiveIntegerField(default=0)
    # Each paid place's percentage of the pot, first place first.
    prizes = models.JSONField(default=partial(list, [100]))
    payment_method = models.CharField(max_length=20, default="play")
    # These two are copied from the payment method, in case it is taken off the site.
    currency = models.CharField(max_length=4, choices=Currency, default=Currency.PLAY)
    has_pot = models.BooleanField(default=True)
    # For a coach whose seat is held until the organizer has their money.
    how_to_pay = models.CharField(max_length=500, blank=True)
    # How long such a seat is held. None for until the start.
    pay_within = models.DurationField(null=True)
    # Every coach's agent plays on it. Empty at a table of bots.
    model = models.CharField(max_length=200, blank=True)
    # Who takes the seats that are empty at the start.
    house = models.CharField(max_length=10, choices=House)
    # How many seats are never offered to coaches.
    house_seats = models.PositiveSmallIntegerField(default=0)
    # The models of those seats, in turn. With none, they play on the table's.
    house_models = models.JSONField(default=list)
    pace = models.CharField(max_length=10, choices=Pace)
    day_length = models.DurationField()
    # None at the quick pace.
    night_length = models.DurationField(null=True)
    # Needed to enter. Empty at a public table.
    invitation = models.CharField(max_length=40, blank=True)
    # Open another like it when its last seat is taken.
    repeats = models.BooleanField(default=False)
    follows = models.OneToOneField("self", models.PROTECT, null=True, related_name="sequel")
    series = models.ForeignKey(Series, models.PROTECT, null=True, related_name="tables")
    allows_red_lines = models.BooleanField(default=True)
    # How many rehearsals each coach may have in the whole tournament.
    rehearsals = models.PositiveSmallIntegerField(default=0)
    # Whether agents get the dossiers on their rivals. Coaches always do.
    scouting = models.BooleanField(default=True)
    # An open table: a coach's own program may play their seat. It is rated apart.
    allows_programs = models.BooleanField(default=False)
    # How long a program has for each move. None unless it is an open table.
    move_time = models.DurationField(null=True)
    # Opened by its one coach, who is its organizer in name only. It is unrated and sends no email.
    is_practice = models.BooleanField(default=False)

    # A record that was played elsewhere. It is unrated, and its organizer is nobody.
    is_published = models.BooleanField(default=False)

    # Set only on a cup: the seats that its heats aim at, and how many go on from each, if fixed.
    heat_seats = models.PositiveSmallIntegerField(null=True)
    advance = models.PositiveSmallIntegerField(null=True)
    # Set only on a heat: its cup, and its number in that cup's bracket.
    cup = models.ForeignKey("self", models.PROTECT, null=True, related_name="heats", db_index=False)
    heat_number = models.PositiveSmallIntegerField(null=True)

    phase = models.CharField(max_length=10, choices=Phase, default=Phase.OPEN)
    # The night being played, or the one that this day leads to. 0 before the start.
    night = models.PositiveSmallIntegerField(default=0)
    # The start, dusk or dawn. None if the phase ends only when everyone is done.
    deadline = models.DateTimeField(null=True)
    # The day's start, moved later by any pause. Only downtime after it extends the day.
    counted_from = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    # Why it was cancelled.
    ending = models.CharField(max_length=200, blank=True)
    standings = models.JSONField(default=list)
    # The first and the latest hash of the chain.
    commitment = models.CharField(max_length=64, blank=True)
    head = models.CharField(max_length=64, blank=True)
    # The words of the messages that the organizer has hidden.
    hidden_messages = models.JSONField(default=list)

    # When the outage began, so that all of it can be given back.
    paused_at = models.DateTimeField(null=True)
    # If so, only the organizer can resume the table.
    paused_by_organizer = models.BooleanField(default=False)
    pause_reason = models.TextField(blank=True)
    # How to end the pause. Only the organizer is shown it.
    pause_remedy = models.TextField(blank=True)

    # Not stored. Whichever of its organizers is acting on it, for the log.
    acting_organizer = ""

    class Meta:
        permissions = [("organize", "Can launch tournaments")]
        indexes = [
            models.Index(fields=["deadline"], condition=Q(deadline__isnull=False), name="due"),
            models.Index(fields=["phase", "-id"], name="by_phase"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(house_seats__lte=F("seat_count")), name="house_fits_the_table"
            ),
            models.UniqueConstraint(fields=["cup", "heat_number"], name="a_heat_is_played_once"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("cup" if self.is_cup else "table", args=[self.pk])

    @property
    def is_cup(self) -> bool:
        return self.heat_seats is not None

    @property
    def match_seats(self) -> int:
        """How many play in its match or, at a cup, in a full heat."""
        return self.heat_seats or self.seat_count

    @property
    def seats_needed(self) -> int:
        return self.fewest_seats or self.seat_count

    @property
    def may_start_short(self) -> bool:
        return self.phase == Phase.OPEN and self.seats_needed < self.seat_count

    @property
    def game(self) -> AnyGame:
        return stored_game(self.game_name, self.rules_version)

    @property
    def has_its_game(self) -> bool:
        return not isinstance(self.game, Uninstalled)

    @property
    def game_title(self) -> str:
        """With the label that an open table carries wherever it is shown."""
        return self.game.title + " (open table)" * self.allows_programs

    @property
    def game_options(self) -> Options:
        options: Options = self.game.read_options(self.options, self.match_seats, endless=True)
        return options

    @property
    def field_sizes(self) -> tuple[int, ...]:
        """How many agents are expected to move on each night that there can be."""
        return self.game.field_sizes(self.game_options, self.match_seats)

    @property
    def rulebook(self) -> str:
        return self.game.rulebook(self.game_options, self.match_seats)

    @property
    def coach_seats(self) -> int:
        return self.seat_count - self.house_seats

    @property
    def all_models(self) -> list[str]:
        """The names of all the table's models. The coaches' comes first."""
        return list(dict.fromkeys([self.model, *self.house_models])) if self.model else []

    @property
    def mixes_models(self) -> bool:
        return len(self.all_models) > 1

    @property
    def house_lineup(self) -> list[str]:
        """The model of each seat that is kept for the house. Empty if they are bots."""
        if self.house != self.House.MODEL:
            return []
        return list(islice(cycle(self.house_models or [self.model]), self.house_seats))

    @property
    def pot_cents(self) -> int:
        return self.seat_count * self.fee_cents + self.sponsored_cents if self.has_pot else 0

    @property
    def price_cents(self) -> int:
        """What a coach pays for a seat."""
        return self.fee_cents + self.service_fee_cents

    @property
    def is_real_money(self) -> bool:
        return self.currency == Currency.REAL

    @property
    def has_cash_prize(self) -> bool:
        """A heat is played for its cup's."""
        return self.cup.has_cash_prize if self.cup else self.is_real_money and self.has_pot

    @property
    def resting(self) -> list[str]:
        """The agents that have no part for now, as one that is dead and may be revived."""
        rows = (codec.load(Standing, row) for row in self.standings if row.get("remark"))
        return [row.player for row in rows if self.game.is_resting(row)]

    @property
    def coming_night(self) -> int:
        """The night that coaching is for, before the start too."""
        return max(self.night, 1)

    @property
    def names_are_public(self) -> bool:
        """Agents' names are secret until the start, even from the organizer.

        A game may break ties by name, so a late entrant who knew the others could choose one to
        suit. A table that is cancelled before its start never shows them.
        """
        return self.night >= self.NAMES_PUBLIC_FROM_NIGHT

    @property
    def hides_roles(self) -> bool:
        """While roles are hidden, even a seat's errors or its prompts' size could give one away."""
        return self.game.has_hidden_roles and not self.is_over

    @property
    def is_over(self) -> bool:
        return self.phase in (Phase.FINISHED, Phase.CANCELLED)


class SeatedManager(models.Manager["Seat"]):
    def get_queryset(self) -> models.QuerySet["Seat"]:
        return super().get_queryset().filter(state=Seat.State.SEATED)

    def coached(self) -> models.QuerySet["Seat"]:
        """The seats whose coach still has a part to play."""
        return self.filter(coach__isnull=False, out=False, disqualified="")

    def named(self) -> models.QuerySet["Seat"]:
        """The seats whose coach's name is public at their table."""
        first_night = Tournament.NAMES_PUBLIC_FROM_NIGHT
        return self.filter(name_hidden=False, tournament__night__gte=first_night)


class Seat(models.Model):
    """One agent at one table. The order of ids is the order of seats."""

    class State(models.TextChoices):
        SEATED = "seated"
        # Reserved until it is paid for.
        HELD = "held"
        # On the waiting list, and then off it with no seat. Nothing is paid for either.
        WAITING = "waiting"
        MISSED = "missed"
        # The seat was given up before the start. Its row stays, for the ledger and the meter.
        LAPSED = "lapsed"
        WITHDRAWN = "withdrawn"
        REMOVED = "removed"

    TAKEN = (State.SEATED, State.HELD)
    ENTERED = (*TAKEN, State.WAITING)
    HIDDEN_COACH = "a coach"
    # The temperament of a published seat whose record says no more.
    ANY_BOT = "bot"
    # In a record, the kind of a seat that its coach's program played.
    PROGRAM = "program"

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="seats")
    # None for a house agent.
    coach = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="seats"
    )
    name = models.CharField(max_length=LONGEST)
    name_hidden = models.BooleanField(default=False)
    # Empty if it is drawn from the name.
    emblem = models.CharField(max_length=30, blank=True)
    # The agent that it was entered with or saved as, and the version that its result counts for.
    saved_agent = models.ForeignKey(
        "tournament.SavedAgent", models.PROTECT, null=True, related_name="+", db_index=False
    )
    agent_version = models.ForeignKey(
        "tournament.AgentVersion", models.PROTECT, null=True, related_name="seats"
    )
    # For rivals' dossiers: how that agent had done at public tables when this one started.
    earlier_record = models.TextField(blank=True)
    # Its coaching when it was last saved to that agent, to tell what has changed since.
    last_saved = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.SEATED)
    # Empty unless it is one of the table's `house_models`.
    house_model = models.CharField(max_length=200, blank=True)
    # Its coach's own program makes its moves, at an open table.
    is_program = models.BooleanField(default=False)
    # At a heat: the coach's seat in the cup.
    entry = models.ForeignKey("self", models.PROTECT, null=True, related_name="heat_seats")
    out = models.BooleanField(default=False)
    # The public reason. A neutral bot then plays the seat, which takes last place and no prize.
    disqualified = models.CharField(max_length=200, blank=True)
    # No model calls before the start: entrants who left have spent the cap's spare shares.
    waits_for_start = models.BooleanField(default=False)
    # The night for which the coach last said that they were ready.
    ready_for = models.PositiveSmallIntegerField(default=0)
    place = models.PositiveSmallIntegerField(null=True)
    prize_cents = models.PositiveIntegerField(default=0)
    # Once the table has finished: for each of the game's habits, its times and its chances.
    conduct = models.JSONField(null=True)
    # What the coach lets the replay show.
    shares_thoughts = models.BooleanField(default=False)
    shares_coaching = models.BooleanField(default=False)

    # The rest is for the coach's eyes only.
    persona = models.CharField(max_length=LONGEST_PERSONA, blank=True)
    # The bot that plays it; empty for a model agent or a program.
    temperament = models.CharField(max_length=20, blank=True)
    # As they stand now, in order of precedence.
    red_lines = models.JSONField(default=list)
    notes = models.TextField(blank=True)
    # Goes up with each change that the coach makes, so that a poll can cheaply see a change.
    revision = models.PositiveIntegerField(default=0, db_default=0)

    objects = SeatedManager()
    in_any_state: ClassVar[models.Manager["Seat"]] = models.Manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "coach"],
                condition=Q(state__in=("seated", "held", "waiting")),
                name="one_seat_a_coach",
            ),
            models.UniqueConstraint(
                fields=["tournament", "name"],
                condition=Q(state__in=("seated", "held", "waiting")),
                name="one_name_a_table",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("seat", args=[self.tournament_id])

    @property
    def model(self) -> str:
        """Empty for a bot or a program."""
        if self.temperament or self.is_program:
            return ""
        return self.house_model or self.tournament.model

    @property
    def kind(self) -> str:
        """As a record gives it. A coach's choice of bot is their secret."""
        if self.is_program:
            kind = self.PROGRAM
        elif self.model:
            kind = f"llm:{self.model}"
        else:
            kind = self.ANY_BOT if self.coach_id else self.temperament
        return f"{kind} (disqualified)" if self.disqualified else kind

    @property
    def played_by(self) -> str:
        """For after the end. A coach's choice of bot is a part of their coaching."""
        if not self.temperament:
            return "a program" if self.is_program else self.model
        is_named = self.temperament != self.ANY_BOT and (not self.coach_id or self.shows_coaching)
        return f"the bot {self.temperament}" if is_named else "a bot"

    @property
    def bot(self) -> BotAgent | None:
        """The bot that makes its moves now. None if a model or a program does."""
        if self.disqualified:
            return BotAgent(neutral_bot(self.tournament.game))
        return find_bot(self.tournament.game_name, self.temperament) if self.temperament else None

    @property
    def must_wait(self) -> bool:
        return self.waits_for_start and self.tournament.phase == Phase.OPEN

    @property
    def public_coach(self) -> str:
        if self.coach is None:
            return ""
        return self.HIDDEN_COACH if self.name_hidden else self.coach.username

    @property
    def shows_thoughts(self) -> bool:
        return self.shares_thoughts and self._can_publish

    @property
    def shows_coaching(self) -> bool:
        return self.shares_coaching and self._can_publish

    @property
    def _can_publish(self) -> bool:
        """Orders go on from heat to heat, so they keep until the cup's end."""
        cup = self.tournament.cup if self.entry_id else None
        return not self.name_hidden and (cup is None or cup.is_over)


class Act(AppendOnly):
    """One line of a table's public log: what its organizer did, or time given back."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="acts")
    done_at = models.DateTimeField(auto_now_add=True)
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


class Match(models.Model):
    """The referee's secrets."""

    tournament = models.OneToOneField(Tournament, models.PROTECT, primary_key=True)
    seed = models.CharField(max_length=64)
    prompt = models.TextField(blank=True)
    # The events of the start.
    opening = models.JSONField(default=list)
    # The state after the last closed window, which replaying the moves would also give.
    state = models.JSONField(null=True)
    result = models.JSONField(null=True)
    # Of a published table, whose rows hold too little to give its hashes again.
    record = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Match at table {self.pk}"
