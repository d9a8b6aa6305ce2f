"""One quote and one cap for a whole cup. Each seat at a heat gets an equal part of it."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from math import ceil

from tournament.cups import bracket
from tournament.spending.quotes import (
    PricedModel,
    Quote,
    most_before_the_start,
    quote_for,
    rounded_up_to_a_cent,
)
from tournament.tables.models import Tournament


def quote_for_cup(cup: Tournament, models: Mapping[str, PricedModel], cap: int | None) -> Quote:
    """For the turnout that needs the most seats, each priced as at the largest heat."""
    seats, fixed = bracket.most_seats(cup), most_before_the_start(cup, models)
    heat = copy(cup)
    heat.seat_count, heat.heat_seats, heat.heat_number = max(bracket.heat_sizes(cup)), None, 1

    def in_all(of_a_heat: int) -> int:
        return rounded_up_to_a_cent(fixed + seats * ceil(of_a_heat / heat.seat_count))

    if cap is None:
        cap = in_all(quote_for(heat, models, None).talkative)
    cap_a_seat = max(cap - fixed, 0) // seats
    one = quote_for(heat, models, cap_a_seat * heat.seat_count)
    lines = tuple(
        line._replace(seats=seats, expected=line.expected * seats // heat.seat_count)
        for line in one.lines
    )
    return replace(
        one,
        lines=lines,
        expected=sum(line.expected for line in lines),
        talkative=in_all(one.talkative),
        worst=in_all(one.worst),
        least=in_all(one.least),
        cap=cap,
        table_cap=cap,
        cap_a_seat=cap_a_seat,
    )
