"""What a table will cost in calls to its models, and how its cap is shared. In microdollars."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple

from agents.llm import screening
from agents.llm.prices import CENT, DOLLAR, Price
from agents.llm.probe import proving_requests
from agents.llm.prompts import LONGEST_PERSONA
from agents.llm.provider import Provider
from agents.llm.request import BYTES_PER_TOKEN
from agents.llm.sizes import largest_call, talkative_tokens, usual_move, usual_tokens
from arena.game import AnyGame
from tournament.tables.launch_terms import USUAL_SERIES
from tournament.tables.models import Tournament

HIGHEST_CAP: Final = 1_000_000 * DOLLAR

# A guess at the tokens in and out, for an answer, a folding and a planning together.
USUAL_EXCHANGE: Final = (5_500, 500)
USUAL_EXCHANGES: Final = 12
USUAL_REHEARSALS: Final = 1
ALLOWED_EXCHANGES: Final = 100
# The paid calls that screen one coach's names and personas.
SCREENINGS_A_COACH: Final = 5


class PricedModel(NamedTuple):
    provider: Provider
    # The price that the organizer gave, or else the provider's.
    price: Price


class QuoteLine(NamedTuple):
    """One model's part of a quote."""

    model: str
    provider: Provider
    price: Price
    seats: int
    expected: int
    # The share of the cap that each of those seats has for its nights.
    night_share: int


class _Nights(NamedTuple):
    """What all of one seat's nights need, under each of a quote's figures."""

    least: int
    talkative: int
    worst: int


@dataclass(frozen=True, slots=True)
class Quote:
    lines: tuple[QuoteLine, ...]
    expected: int
    # Enough for a table at which everyone says all that they may. It is the usual cap.
    talkative: int
    # Every move needs the largest call there can be, and a retry too; all chat and rehearsals go.
    worst: int
    # The lowest cap that leaves the nights twice their expected cost.
    least: int
    # The cap for this table and all that open after it, together.
    cap: int
    # The cap for one table. The other figures are for one table too.
    table_cap: int
    chat_share: int
    rehearsal_share: int
    # Only for a cup: the cap that a heat gets for each of its seats.
    cap_a_seat: int = 0

    @property
    def tables_at_once(self) -> int:
        return self.cap // self.table_cap if self.table_cap else 1


def most_moves(table: Tournament) -> int:
    """The most moves that one seat can make in the match."""
    return table.game.most_windows(table.game_options) * len(table.field_sizes)


def most_for_test_calls(game: AnyGame, provider: Provider, price: Price) -> int:
    requests = proving_requests(game, provider.reply_tokens)
    return sum(price.most_for(request) + price.most_for(request.roomier()) for request in requests)


def most_screenings(table: Tournament) -> int:
    return SCREENINGS_A_COACH * (table.coach_seats + 1) if table.coach_seats else 0


def most_before_the_start(table: Tournament, models: Mapping[str, PricedModel]) -> int:
    """For the test calls, and for screening entrants."""
    tests = sum(most_for_test_calls(table.game, *model) for model in models.values())
    # A character may take four bytes, and the name and the question are short beside the persona.
    one = models[table.model].price.most(5 * LONGEST_PERSONA, screening.ROOM)
    return tests + most_screenings(table) * one


def spare_shares(table: Tournament) -> int:
    """How many coaches' shares the cap keeps for those who chat or rehearse, and then withdraw.

    It is one more than can be waiting for the start, so no one account can leave another short.
    """
    if table.heat_number:
        return 0
    waiting = table.coach_seats if table.deadline else table.coach_seats - 1
    return waiting + 1 if waiting > 0 else 0


def finishing_share(table: Tournament, model: PricedModel, used: int, moves_left: int) -> int:
    """The share for nights that lets a seat finish the match, given what it has `used`."""
    # The meter keeps half of each later move's part, and that half must pay for an ordinary call.
    halves = 2 * most_moves(table)
    ample = max(halves * _ordinary_call(table, *model), _nights(table, *model).talkative)
    return max(ample, -(-used * halves // (halves - moves_left)))


def quote_for(table: Tournament, models: Mapping[str, PricedModel], cap: int | None) -> Quote:
    """`models` has each of the table's, by name."""
    game, options, coaches = table.game, table.game_options, table.coach_seats
    windows = game.most_windows(options)
    seats = Counter(table.house_lineup) + Counter({table.model: coaches})
    nights = {name: _nights(table, *model) for name, model in models.items()}

    provider, price = models[table.model]
    move, exchange = usual_move(game, table.seat_count, provider, price), price.of(*USUAL_EXCHANGE)
    # A call is let through only if its share has room for the most that it could cost, so each
    # share needs that much over what it is meant to buy.
    chat = ALLOWED_EXCHANGES * exchange + 2 * price.most(provider.day_bytes, provider.reply_tokens)
    ordinary = _ordinary_call(table, provider, price)
    rehearsal = table.rehearsals and table.rehearsals * windows * 2 * move + ordinary
    tests = most_before_the_start(table, models)
    coaching_shares = coaches + spare_shares(table)
    fixed, all_chat = tests + coaching_shares * rehearsal, coaching_shares * chat
    shared = sum(seats[name] * need.talkative for name, need in nights.items()) + all_chat
    worst = sum(seats[name] * need.worst for name, need in nights.items()) + all_chat
    # A lower cap shrinks every share alike, so the model with the least to spare sets the floor.
    floors = [
        -(-shared * need.least // need.talkative) for need in nights.values() if need.talkative
    ]

    talkative = rounded_up_to_a_cent(fixed + shared)
    if cap is None:
        cap = talkative * (USUAL_SERIES if table.repeats else 1)
    table_cap = min(cap, talkative) if table.repeats else cap
    left = max(table_cap - fixed, 0)
    moves = windows * sum(table.field_sizes)
    rehearsing = min(table.rehearsals, USUAL_REHEARSALS) * windows * move
    coaching = coaches * (USUAL_EXCHANGES * exchange + rehearsing)

    def line(name: str, model: PricedModel) -> QuoteLine:
        own_moves = moves * seats[name] // table.seat_count
        expected = own_moves * usual_move(game, table.seat_count, *model)
        expected += coaching if name == table.model else 0
        share = nights[name].talkative * left // shared if shared else 0
        return QuoteLine(name, *model, seats[name], expected, share)

    lines = tuple(line(name, model) for name, model in models.items())
    return Quote(
        lines=lines,
        expected=sum(line.expected for line in lines),
        talkative=talkative,
        worst=rounded_up_to_a_cent(fixed + worst),
        least=rounded_up_to_a_cent(fixed + max(floors, default=0)),
        cap=cap,
        table_cap=table_cap,
        chat_share=chat * left // shared if shared and coaches else 0,
        rehearsal_share=rehearsal if coaches else 0,
    )


def _nights(table: Tournament, provider: Provider, price: Price) -> _Nights:
    game, seats, moves = table.game, table.seat_count, most_moves(table)
    largest = largest_call(provider, price)
    loud = min(talkative_tokens(game, table.game_options, seats), provider.prompt_tokens)
    # Half of a move's part is always kept for it, and that half must pay for all the new talk.
    # The whole pays for a script of two tokens a character, such as Ethiopic.
    talkative = moves * 2 * price.of(loud, provider.reply_tokens) + largest
    usual = moves * usual_move(game, seats, provider, price)
    least = 2 * usual + _ordinary_call(table, provider, price)
    return _Nights(min(least, talkative), talkative, max(moves * 2 * largest, talkative))


def _ordinary_call(table: Tournament, provider: Provider, price: Price) -> int:
    """The most that a move could cost, with a prompt of twice the usual size."""
    size = 2 * usual_tokens(table.game, table.seat_count) * BYTES_PER_TOKEN
    return price.most(min(size, provider.night_bytes), provider.reply_tokens)


def rounded_up_to_a_cent(microdollars: int) -> int:
    """Still in microdollars. The figure that is shown can then be typed back as the cap."""
    return -(-microdollars // CENT) * CENT
