"""The terms on which a table is launched, each declared once.

The launch form, the API's request, a new table's row and the next table of a series all follow from
`LaunchTerms`. To add a term, declare it here with a `section`, and give `Tournament` a column of
the same name. Rules that tie one term to another are in `launching.checks`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from datetime import datetime, timedelta
from typing import Annotated, Any, Final, get_args

from django import forms
from django.utils import timezone
from rest_framework import serializers

from agents.llm.prices import Price
from arena.games import DEFAULT_GAME
from nightpact.formats.durations import spelled
from tournament.api.fields import Count, Line, Prices
from tournament.payments.methods import PlayMoney, methods
from tournament.tables.models import Pace, Tournament
from tournament.tables.term_fields import (
    CENTS,
    CHOICE,
    COUNT,
    LENGTH,
    LINE,
    MICRODOLLARS,
    MOMENT,
    PERCENTAGES,
    PROSE,
    SWITCH,
    DeclaredTerm,
    Kind,
    Limit,
    Section,
    Term,
)

USUAL_DAY: Final = {Pace.QUICK: timedelta(minutes=10), Pace.CLASSIC: timedelta(hours=12)}
CLASSIC_NIGHT: Final = timedelta(hours=12)
SHORTEST_PHASE: Final = timedelta(seconds=1)
LONGEST_PHASE: Final = timedelta(days=7)
FURTHEST_START: Final = timedelta(days=365)
USUAL_MOVE_TIME: Final = timedelta(minutes=2)
# Twice the shortest downtime that is given back.
SHORTEST_MOVE_TIME: Final = timedelta(seconds=10)
LONGEST_MOVE_TIME: Final = timedelta(hours=1)
MOST_REHEARSALS: Final = 100
MOST_ENTRIES: Final = 1_000
LONGEST_MODEL_NAME: Final = 200
# More than any game has seats.
MOST_HOUSE_MODELS: Final = 100
# The usual cap of a series pays for this many tables at once.
USUAL_SERIES: Final = 5

_PHASE_LIMIT: Final = Limit(
    lambda length: SHORTEST_PHASE <= length <= LONGEST_PHASE,
    f"This can be from {spelled(SHORTEST_PHASE)} to {spelled(LONGEST_PHASE)}.",
)


@dataclass(frozen=True, kw_only=True)
class LaunchTerms:
    """A tournament as its organizer describes it. None means the usual, given the other terms."""

    name: Annotated[str, Term(LINE, max_length=80)]

    description: Annotated[
        str,
        Term(
            PROSE,
            help="Shown on its page.",
            section=Section.TABLE,
            max_length=2_000,
            form={"widget": forms.Textarea({"rows": 3})},
        ),
    ] = ""

    club: Annotated[
        int | None,
        Term(
            COUNT,
            help="Its organizers can all run it, and its members need no invitation.",
            api_help="The id of a club that you organize for.",
            stored_in=("club_id",),
            form={"widget": forms.Select},
        ),
    ] = None

    game: Annotated[
        str,
        Term(Kind(form=None, api=Line), stored_in=("game_name", "rules_version")),
    ] = DEFAULT_GAME

    options: Annotated[
        Mapping[str, Any],
        Term(Kind(form=None, api=serializers.DictField), api_help="The game's."),
    ] = field(default_factory=dict)

    seats: Annotated[int | None, Term(COUNT, prefilled=True, stored_in=("seat_count",))] = None

    fewest_seats: Annotated[
        int | None,
        Term(
            COUNT,
            label="Fewest seats",
            help="It starts with whoever came, and the house fills it only up to this. Left empty,"
            " a table needs every seat, and a cup as many entries as its game's smallest table.",
            section=Section.TABLE,
        ),
    ] = None

    entries: Annotated[
        int | None,
        Term(
            COUNT,
            label="Most entries",
            help=f"Up to {MOST_ENTRIES:,}. Giving this makes it a cup, with heats of about as many"
            " seats as you chose above, one fee, one pot and one cap.",
            api_help="For a cup. `seats` is then for each heat.",
            section=Section.CUP,
            stored_in=("seat_count", "heat_seats"),
        ),
    ] = None

    advance: Annotated[
        int | None,
        Term(
            COUNT,
            label="Places that go on from each heat",
            help="Left empty, enough to fill the final, and at least two.",
            section=Section.CUP,
        ),
    ] = None

    fee_cents: Annotated[
        int,
        Term(
            CENTS,
            label="Entry fee",
            help="In play money, unless you choose otherwise below.",
            prefilled=True,
        ),
    ] = 15_00

    service_fee_cents: Annotated[
        int,
        Term(
            CENTS,
            label="Service fee",
            help="On top of the entry fee, to pay for the model. It never goes into the pot.",
            section=Section.MONEY,
        ),
    ] = 0

    prizes: Annotated[
        Sequence[int],
        Term(
            PERCENTAGES,
            label="Prizes by place",
            help="Percentages of the pot, such as 50, 30, 20. Left empty, the winner takes it all.",
            api_help="Percentages of the pot, first place first.",
            section=Section.MONEY,
            limit=Limit(
                lambda shares: (
                    sum(shares) == 100
                    and min(shares) > 0
                    and list(shares) == sorted(shares, reverse=True)
                ),
                "The prizes must add up to 100, with the largest first and none of 0.",
            ),
            api={"child": Count(), "max_length": 100},
        ),
    ] = (100,)

    payment_method: Annotated[
        str,
        Term(
            Kind(form=forms.ChoiceField, api=Line),
            label="Coaches pay in",
            help="Paid contests for a prize are regulated. Check the law where you and your"
            " coaches live.",
            section=Section.MONEY,
            stored_in=("payment_method", "currency", "has_pot"),
            form={"choices": lambda: [(way.name, way.label) for way in methods().values()]},
        ),
    ] = PlayMoney.name

    how_to_pay: Annotated[
        str,
        Term(
            PROSE,
            help="If you collect the money. A coach is shown this while their seat is held.",
            section=Section.MONEY,
            max_length=500,
            form={"widget": forms.Textarea({"rows": 3})},
        ),
    ] = ""

    pay_within: Annotated[
        timedelta | None,
        Term(
            LENGTH,
            label="Time to pay",
            help="If you collect the money. An unpaid seat then goes to the waiting list. Left"
            " empty, it is held until the start.",
            api_help="In seconds, at a cash table.",
            section=Section.MONEY,
            limit=_PHASE_LIMIT,
        ),
    ] = None

    model: Annotated[
        str,
        Term(
            LINE,
            help="Every coach's agent plays on it. Beside each are its prices for a million tokens"
            " in and out, and its largest prompt.",
            api_help="Left out: bots.",
            max_length=LONGEST_MODEL_NAME,
            form={"widget": forms.Select},
        ),
    ] = ""

    house: Annotated[
        str | None,
        Term(
            CHOICE,
            label="Empty seats are filled by",
            help="The house pays its agents' fees, and keeps what they win.",
            section=Section.TABLE,
            choices=Tournament.House.choices,
            form={
                "choices": [
                    ("", "The house's models if any, or else bots; nobody if the prize is cash"),
                    *Tournament.House.choices,
                ]
            },
        ),
    ] = None

    house_seats: Annotated[
        int,
        Term(
            COUNT,
            label="Seats kept for the house",
            help="These are never offered to coaches.",
            section=Section.TABLE,
            form={"min_value": 0},
        ),
    ] = 0

    house_models: Annotated[
        Sequence[str],
        Term(
            Kind(form=forms.MultipleChoiceField, api=serializers.ListField),
            label="Models for the house's seats",
            help="The seats that are kept for the house take these in turn, so that models play"
            " each other. Not with a cash prize.",
            api_help="The seats that are kept for the house take these in turn.",
            form={"widget": forms.CheckboxSelectMultiple},
            api={"child": Line(max_length=LONGEST_MODEL_NAME), "max_length": MOST_HOUSE_MODELS},
        ),
    ] = ()

    pace: Annotated[
        str,
        Term(
            CHOICE,
            help="Quick: a day ends once every coach is ready, and a night takes as long as the"
            " agents do. Classic: dusk and dawn come at set times.",
            section=Section.CLOCK,
            prefilled=True,
            choices=Pace.choices,
        ),
    ] = Pace.QUICK

    day_length: Annotated[
        timedelta | None,
        Term(
            LENGTH,
            help=f"Left empty, {spelled(USUAL_DAY[Pace.QUICK])} at the quick pace and"
            f" {spelled(USUAL_DAY[Pace.CLASSIC])} at the classic.",
            api_help="In seconds.",
            section=Section.CLOCK,
            limit=_PHASE_LIMIT,
        ),
    ] = None

    night_length: Annotated[
        timedelta | None,
        Term(
            LENGTH,
            help=f"Classic pace only. Left empty, {spelled(CLASSIC_NIGHT)}.",
            section=Section.CLOCK,
            limit=_PHASE_LIMIT,
        ),
    ] = None

    starts_at: Annotated[
        datetime | None,
        Term(
            MOMENT,
            label="Start",
            help="Left empty, it starts when the coaches' seats are full, or when you say.",
            section=Section.CLOCK,
            limit=Limit(
                lambda start: (now := timezone.now()) < start < now + FURTHEST_START,
                "The start must be in the future, and within a year.",
            ),
            stored_in=("deadline",),
        ),
    ] = None

    by_invitation: Annotated[
        bool,
        Term(
            SWITCH,
            label="By invitation only",
            help="It isn't listed, and entering takes a link from you. Anyone can still watch.",
            section=Section.TABLE,
            stored_in=("invitation",),
        ),
    ] = False

    open_to_all: Annotated[
        bool,
        Term(
            SWITCH,
            label="Open a table with a cash prize to everyone",
            help="Otherwise it is by invitation.",
            api_help="For a table with a cash prize.",
            section=Section.MONEY,
            stored_in=("invitation",),
        ),
    ] = False

    repeats: Annotated[
        bool,
        Term(
            SWITCH,
            label="Open another table when this one fills",
            help="On the same terms, for as long as the spending cap lasts: it is for all of them"
            " together. A coach plays at one of them at a time.",
            section=Section.TABLE,
        ),
    ] = False

    allows_red_lines: Annotated[
        bool,
        Term(
            SWITCH,
            label="Allow red lines",
            help="Limits that a coach sets and the platform enforces.",
            section=Section.COACHING,
        ),
    ] = True

    rehearsals: Annotated[
        int,
        Term(
            COUNT,
            label="Rehearsals for each coach",
            help="Practice nights against bots. They are free to the coach, and in your quote.",
            section=Section.COACHING,
            prefilled=True,
            limit=Limit(
                lambda count: 0 <= count <= MOST_REHEARSALS,
                f"Allow from 0 to {MOST_REHEARSALS} rehearsals.",
            ),
        ),
    ] = 4

    scouting: Annotated[
        bool,
        Term(
            SWITCH,
            label="Give agents dossiers on their rivals",
            help="From public facts of this match and of earlier ones. Coaches see them anyway.",
            section=Section.COACHING,
        ),
    ] = True

    allows_programs: Annotated[
        bool,
        Term(
            SWITCH,
            label="Make it an open table",
            help="A coach's own program may then play their seat, with any tools or help that it"
            " likes. The table is labelled so, and rated apart.",
            api_help="An open table: a coach's own program may play their seat. It is rated apart.",
            section=Section.PROGRAMS,
        ),
    ] = False

    move_time: Annotated[
        timedelta | None,
        Term(
            LENGTH,
            label="Time for a program's move",
            help=f"Left empty, {spelled(USUAL_MOVE_TIME)}. After it, the fallback is played.",
            api_help="In seconds, for a program at an open table.",
            section=Section.PROGRAMS,
            limit=Limit(
                lambda length: SHORTEST_MOVE_TIME <= length <= LONGEST_MOVE_TIME,
                f"This can be from {spelled(SHORTEST_MOVE_TIME)} to {spelled(LONGEST_MOVE_TIME)}.",
            ),
        ),
    ] = None

    # The last three are stored in the table's Budget and Tariffs, not in its own row.

    price: Annotated[
        Price | None,
        Term(
            Kind(form=None, api=Prices),
            api_help="Of `model`. Left out: the one in `models/`.",
            stored_in=(),
        ),
    ] = None

    house_prices: Annotated[
        Mapping[str, Price],
        Term(
            Kind(form=None, api=serializers.DictField),
            api_help="The same for `house_models`, by name.",
            stored_in=(),
            api={"child": Prices()},
        ),
    ] = field(default_factory=dict)

    cap: Annotated[
        int | None,
        Term(
            MICRODOLLARS,
            label="Spending cap",
            help="The models' bill for this table never passes it. Left empty, it is enough for a"
            f" table at which everyone says all that they may, or for {USUAL_SERIES} if it"
            " repeats.",
            api_help="In microdollars, for all the tables if it repeats. Left out: `talkative`, or"
            f" {USUAL_SERIES} times that.",
            stored_in=(),
        ),
    ] = None


TERMS: Final = tuple(
    DeclaredTerm(
        name=attribute.name,
        term=get_args(attribute.type)[1],
        is_required=attribute.default is MISSING and attribute.default_factory is MISSING,
        default=attribute.default,
    )
    for attribute in fields(LaunchTerms)
)
# Every column of Tournament that holds a term.
TERM_COLUMNS: Final = frozenset(column for declared in TERMS for column in declared.columns)
