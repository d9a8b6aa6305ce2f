"""From a launch's terms to an unsaved table and its quote, or a refusal that names the field."""

import secrets
from dataclasses import replace
from typing import Final

from django.conf import settings

from agents.llm.provider import HOW_TO_ADD_A_MODEL
from agents.llm.providers import UnknownModel
from arena.errors import BadSetup
from arena.games import find_game
from arena.text import excerpt, listed
from nightpact.formats.dollars import dollars, fine_dollars
from tournament.common.errors import Refusal
from tournament.cups import bracket
from tournament.cups.budgets import quote_for_cup
from tournament.money.ledger import PLAY_MONEY_CENTS
from tournament.payments.methods import Cash, methods
from tournament.spending.quotes import HIGHEST_CAP, PricedModel, Quote, quote_for
from tournament.tables.launch_terms import (
    CLASSIC_NIGHT,
    MOST_ENTRIES,
    TERMS,
    USUAL_DAY,
    USUAL_MOVE_TIME,
    LaunchTerms,
)
from tournament.tables.models import Currency, Pace, Tournament

HIGHEST_REAL_PRICE: Final = 10_000_00


def check_terms(terms: LaunchTerms) -> tuple[Tournament, Quote | None]:
    terms = with_listed_names(terms)
    table = _table_for(terms)
    _check_house_models(table, terms)
    _check_cup(table, terms)
    _check_seating(table)
    _check_sizes(table)
    _check_money(table)
    _check_limits(terms)
    if not table.model:
        return table, None
    models = {name: _priced(terms, name) for name in table.all_models}
    cost = (quote_for_cup if table.is_cup else quote_for)(table, models, terms.cap)
    if terms.cap is not None and not cost.least <= terms.cap <= HIGHEST_CAP:
        limits = f"{fine_dollars(cost.least)} to {fine_dollars(HIGHEST_CAP)}"
        raise Refusal(f"To see this table through, the cap must be from {limits}.", field="cap")
    return table, cost


def with_listed_names(terms: LaunchTerms) -> LaunchTerms:
    """Spell each model as the site lists it, so that it has one price and one rating."""

    def spelt(name: str) -> str:
        try:
            return name and str(settings.PROVIDERS.find(name).full_name)
        except UnknownModel:
            return name

    return replace(
        terms,
        model=spelt(terms.model),
        house_models=[spelt(name) for name in terms.house_models],
        house_prices={spelt(name): price for name, price in terms.house_prices.items()},
    )


def _priced(terms: LaunchTerms, name: str) -> PricedModel:
    try:
        provider = settings.PROVIDERS.find(name)
    except UnknownModel as error:
        raise Refusal(str(error), field=field_naming(terms, name)) from None
    is_own = name == terms.model and name not in terms.house_prices
    given = terms.price if is_own else terms.house_prices.get(name)
    field = "price" if is_own else "house_prices"
    if given is None and not provider.price_is_known:
        raise Refusal(
            f"The price of {excerpt(name)} isn't known, so no cap could hold. Give its price, which"
            " is 0 if it is free.",
            field=field,
        )
    if given and given.cached_input > given.input:
        raise Refusal(
            f"The cached input price of {excerpt(name)} can't be above the input price.",
            field=field,
        )
    return PricedModel(provider, given or provider.price)


def field_naming(terms: LaunchTerms, model: str) -> str:
    """The field on which to show a refusal about that model."""
    return "model" if model == terms.model else "house_models"


def _table_for(terms: LaunchTerms) -> Tournament:
    try:
        game = find_game(terms.game)
    except BadSetup as error:
        raise Refusal(str(error), field="game") from None
    seats = game.usual_seats if terms.seats is None else terms.seats
    try:
        options = game.read_options(terms.options, seats)
    except BadSetup as error:
        raise Refusal(str(error), field="options" if seats in game.seats else "seats") from None
    if (method := methods().get(terms.payment_method.lower())) is None:
        raise Refusal(
            f"This site has no way to pay called {excerpt(terms.payment_method)}. Choose"
            f" {listed(methods(), 'or')}.",
            field="payment_method",
        )
    if terms.by_invitation and terms.open_to_all:
        raise Refusal("A table is by invitation or open to all, not both.", field="open_to_all")
    for_cash = method.real_money and method.funds_prizes
    by_invitation = terms.by_invitation or (for_cash and not terms.open_to_all)
    if terms.pace == Pace.QUICK and terms.night_length is not None:
        raise Refusal(
            "A quick night lasts as long as the agents take. Clear this, or choose the classic"
            " pace.",
            field="night_length",
        )
    if terms.move_time is not None and not terms.allows_programs:
        raise Refusal("This is for an open table. Make it one, or clear this.", field="move_time")
    usual_move = USUAL_MOVE_TIME if terms.allows_programs else None
    usual_night = CLASSIC_NIGHT if terms.pace == Pace.CLASSIC else None
    usual_house = Tournament.House.MODEL if terms.house_models else Tournament.House.BOTS
    # With no coaches, nobody would play on `terms.model`, so the table takes one of the house's.
    is_exhibition = terms.house_models and terms.house_seats >= seats
    is_for_coaches = for_cash or terms.entries is not None
    as_given = {one.name: getattr(terms, one.name) for one in TERMS if one.name in one.columns}
    worked_out = {
        "game_name": game.name,
        "rules_version": game.version,
        "options": options.model_dump(mode="json"),
        "club_id": terms.club,
        "seat_count": seats if terms.entries is None else terms.entries,
        "heat_seats": None if terms.entries is None else seats,
        "prizes": list(terms.prizes),
        "payment_method": method.name,
        "currency": Currency.REAL if method.real_money else Currency.PLAY,
        "has_pot": method.funds_prizes,
        "model": terms.house_models[0] if is_exhibition else terms.model,
        "house": terms.house or (Tournament.House.NONE if is_for_coaches else usual_house),
        "house_models": list(terms.house_models),
        "day_length": USUAL_DAY[Pace(terms.pace)] if terms.day_length is None else terms.day_length,
        "night_length": usual_night if terms.night_length is None else terms.night_length,
        "allows_red_lines": terms.allows_red_lines and bool(game.red_lines.kinds),
        "rehearsals": terms.rehearsals if game.can_imagine else 0,
        "move_time": usual_move if terms.move_time is None else terms.move_time,
        "deadline": terms.starts_at,
        "invitation": secrets.token_urlsafe(16) if by_invitation else "",
    }
    table = Tournament(**as_given | worked_out)
    if table.is_cup and table.fewest_seats is None:
        table.fewest_seats = max(game.seats[0], len(table.prizes))
    return table


def _check_cup(table: Tournament, terms: LaunchTerms) -> None:
    if not table.heat_seats:
        if table.advance is not None:
            raise Refusal(
                "This is for a cup. Give its most entries, or clear this.", field="advance"
            )
        return
    if not table.heat_seats < table.seat_count <= MOST_ENTRIES:
        raise Refusal(
            f"A cup takes more entries than a heat's {table.heat_seats} seats, and at most"
            f" {MOST_ENTRIES:,}.",
            field="entries",
        )
    if table.advance is not None and not 0 < table.advance <= table.heat_seats // 2:
        raise Refusal(f"From 1 to {table.heat_seats // 2} can go on from a heat.", field="advance")
    if table.house != Tournament.House.NONE or table.house_seats or table.house_models:
        field = "house_seats" if table.house_seats else "house"
        raise Refusal("A cup is for coaches' agents alone, so the house has no seat.", field=field)
    if terms.repeats:
        raise Refusal("A cup doesn't repeat when it fills. Make a season of it.", field="repeats")


def _check_sizes(table: Tournament) -> None:
    """The rules and the prizes must suit however many come."""
    game = table.game
    least = max(game.seats[0], table.house_seats)
    fewest = table.seat_count if table.fewest_seats is None else table.fewest_seats
    if not least <= fewest <= table.seat_count:
        raise Refusal(f"This can be from {least} to {table.seat_count:,}.", field="fewest_seats")
    if len(table.prizes) > fewest:
        raise Refusal(f"With {fewest} seats, at most {fewest} places can be paid.", field="prizes")
    if len(table.prizes) > 1 and not table.has_pot:
        raise Refusal("This way to pay makes no pot to split.", field="prizes")
    sizes = bracket.heat_sizes(table) if table.is_cup else range(fewest, table.seat_count)
    for size in sizes:
        try:
            game.read_options(table.options, size)
        except BadSetup as error:
            raise Refusal(f"{size} might play. {error}", field="options") from None


def _check_house_models(table: Tournament, terms: LaunchTerms) -> None:
    if strays := [excerpt(name) for name in terms.house_prices if name not in terms.house_models]:
        raise Refusal(f"{strays[0]} is not one of the house's models.", field="house_prices")
    if terms.price and terms.house_prices.get(terms.model, terms.price) != terms.price:
        raise Refusal(f"{excerpt(terms.model)} is given two prices.", field="house_prices")
    if not table.house_models:
        return
    if table.has_cash_prize:
        raise Refusal("A table with a cash prize has one model for all.", field="house_models")
    if table.house != Tournament.House.MODEL:
        raise Refusal("Choose house agents on a model, or no models for the house.", field="house")
    if table.house_seats < (count := len(table.house_models)):
        raise Refusal(
            f"Keep a seat for each of the house's models: at least {count}.", field="house_seats"
        )
    if not table.model:
        raise Refusal(
            "Choose a model for the coaches too, or keep every seat for the house.", field="model"
        )


def _check_seating(table: Tournament) -> None:
    if table.model and not settings.PROVIDERS:
        raise Refusal(f"This site has no model server. {HOW_TO_ADD_A_MODEL}", field="model")
    if table.house == Tournament.House.MODEL and not table.model:
        raise Refusal("This table has no model. Name one, or choose house bots.", field="house")
    if table.house_seats > table.seat_count:
        raise Refusal(f"The table has only {table.seat_count} seats.", field="house_seats")
    if table.house_seats and table.has_cash_prize:
        raise Refusal("A table with a cash prize keeps no seat for the house.", field="house_seats")
    if table.house_seats and table.house == Tournament.House.NONE:
        raise Refusal("Choose who fills the house's seats, or keep none.", field="house_seats")


def _check_money(table: Tournament) -> None:
    least = methods()[table.payment_method].least_cents
    most = HIGHEST_REAL_PRICE if table.is_real_money else PLAY_MONEY_CENTS
    if min(table.fee_cents, table.service_fee_cents) < 0 or not least <= table.price_cents <= most:
        why = "" if table.is_real_money else ", the play money that a coach is given"
        raise Refusal(
            f"A fee, with any service fee, is from {dollars(least)} to {dollars(most)}{why}.",
            field="fee_cents",
        )
    if table.has_cash_prize and table.house != Tournament.House.NONE:
        raise Refusal("A table with a cash prize has no house agents.", field="house")
    if table.pay_within and table.payment_method != Cash.name:
        raise Refusal("This is for a table where you collect the money.", field="pay_within")
    if table.payment_method == Cash.name and table.price_cents and not table.how_to_pay:
        raise Refusal("Tell coaches how to get the money to you.", field="how_to_pay")


def _check_limits(terms: LaunchTerms) -> None:
    for declared in TERMS:
        limit, value = declared.term.limit, getattr(terms, declared.name)
        if limit and value is not None and not limit.allows(value):
            raise Refusal(limit.refusal, field=declared.name)
