"""Whatever happens to entries, payments, prizes and cups, no cent is lost or made.

The model keeps its own sums. From the site it takes only ids, places, and who drew a spare cent.
"""

import json
import sys
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.test import Client
from hypothesis import HealthCheck, Phase, seed
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.database import empty_database
from tests.stripe_server import StripeServer, deliver, post_webhook, signature
from tests.tournament.playing import dusk, enter, fresh, launch, person, work
from tournament.accounts import permissions
from tournament.common.errors import Refusal
from tournament.cups.models import CupStep
from tournament.entries import checkout, entering
from tournament.money.audit import audit
from tournament.money.balances import position_of
from tournament.money.models import Payment, Payout, Reconciliation, Transfer
from tournament.nights.models import Window
from tournament.organizing import bookkeeping, controls, fair_play
from tournament.tables.models import Seat

SEED, RUNS, STEPS = 1, 4, 30
AGENTS = ("Zoë", "Otto", "Pia", "Quill", "Rex", "Sol", "Tam", "Uma", "Vik", "Wren")
SEATS = 5
METHODS = ("play", "cash", "stripe")
GRANT = 100_00
# Pact always has one winner. At Trust, the Traders pair off and share the pot.
ONE_NIGHT = {
    "trust": {"rounds": 1, "discussion_windows": 1},
    "pact": {"multipliers": [1], "talk_windows": 1, "huddle_windows": 1},
}
BOTS = {"trust": ("Turtle", *["Trader"] * 9), "pact": ("Saint",) * 10}
SPLIT = ("pact", 3_33, 7, (50, 30, 20))
# No run lasts as long, so that no dusk falls unasked.
DAYS_TO_DUSK = 7

picks = st.integers(0, 59)
# A game, its fee, its service fee and its prizes.
offers = st.tuples(
    st.sampled_from(list(ONE_NIGHT)),
    st.sampled_from([51, 3_33, 15_00, 60_01]),
    st.sampled_from([7, 0, 1_00]),
    st.sampled_from([(50, 30, 20), (100,), (34, 33, 33)]),
)
refund_statuses = st.sampled_from(["succeeded", "pending", "failed"])


@dataclass(eq=False)
class Table:
    row: object
    method: str
    fee: int
    service: int
    prizes: tuple
    # A cup has room for every coach.
    seats: int
    phase: str = "open"
    pot: int = 0
    takings: int = 0
    # Real money that has come in and not gone out.
    collected: int = 0
    # By sponsor's name.
    gifts: dict = field(default_factory=dict)

    @property
    def price(self):
        return self.fee + self.service


@dataclass(eq=False)
class Entry:
    table: Table
    coach: object
    seat_id: int
    state: str = "held"
    checkout: str = ""
    paid: bool = False
    # It plays, or has played, though the record of its payment was reversed.
    owes: bool = False
    disqualified: bool = False
    # Only then is there a payment to make.
    was_held: bool = True


@dataclass(eq=False)
class Debt:
    table: Table
    # An entry, or a sponsor's name.
    to: object
    cents: int
    state: str
    is_prize: bool = False


def one_of(things, pick):
    return things[pick % len(things)]


class Money(RuleBasedStateMachine):
    def __init__(self, stripe, clock):
        super().__init__()
        empty_database()
        stripe.reset()
        self.stripe, self.clock, self.client = stripe, clock, Client()
        self.organizer = person("organizer")
        permissions.set_organizer(self.organizer, allowed=True)
        self.coaches = [person(f"coach{number}") for number in range(len(AGENTS))]
        for user in self.coaches:
            EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
        self.play_money = dict.fromkeys([self.organizer, *self.coaches], GRANT)
        self.tables, self.entries, self.debts = [], [], []
        self.house = self.days = 0

    @initialize(offer=offers, status=refund_statuses)
    def start_with_money_in_the_air(self, offer, status):
        """A refund asked for, a payment not yet heard of, a seat at every table, and sponsors."""
        table = self._launch("stripe", *offer)
        self._pay_in_full(self._enter(table, self.coaches[0]))
        self.withdraw(0)
        self.a_day_passes(status)
        self._pay(self._enter(table, self.coaches[1]))
        self._enter(table, self.coaches[2])
        for method in ("play", "cash"):
            entry = self._enter(self._launch(method, *offer), self.coaches[0])
        self._pay(entry)
        self._reverse(entry)
        for pick in (0, 1, 1, 1):
            self.sponsor(pick, 2_50)
        self.reverse_a_top_up(1)

    @rule(method=st.sampled_from(METHODS), pick=picks, offer=offers, pays=st.booleans())
    def enter(self, method, pick, offer, pays):
        entry = self._enter(self._open_table(method, offer), one_of(self.coaches, pick))
        if entry and pays:
            self._pay_in_full(entry)

    @rule(method=st.sampled_from(METHODS), offer=offers)
    def fill_a_table(self, method, offer):
        self._fill(self._open_table(method, offer))

    @rule(offer=offers, leaver=picks, pays=st.booleans())
    def a_seat_comes_free_with_a_waiting_list(self, offer, leaver, pays):
        """At a cash table, where seats that are held can fill it before it starts."""
        table = self._launch("cash", *offer)
        entries = [self._enter(table, coach) for coach in self.coaches[: SEATS + 2]]
        assert [entry.state for entry in entries[SEATS:]] == ["waiting"] * 2
        self._pay(leaving := one_of(entries[:SEATS], leaver))
        self.withdraw(self._taken().index(leaving))
        assert entries[SEATS].state == "held"
        if pays:
            for entry in self._taken(table):
                self._pay(entry)

    @rule(method=st.sampled_from(["play", "cash"]), offer=offers, ends=st.booleans())
    def a_cup_gets_half_way(self, method, offer, ends):
        table = self._launch(method, *offer, seats=len(AGENTS))
        self._fill(table)
        if table.phase == "playing":
            work(CupStep)
            dusk(table.row.heats.first())
            work(Window, CupStep)
            assert [heat.is_over for heat in table.row.heats.order_by("pk")] == [True, False]
            self._disqualify(self._taken(table)[0])
            if ends:
                self.play_to_the_end(self._playable().index(table))
                return
        self.cancel(self._live(*METHODS).index(table))

    @precondition(lambda self: self._in_the_running())
    @rule(pick=picks)
    def disqualify(self, pick):
        self._disqualify(one_of(self._in_the_running(), pick))

    @precondition(lambda self: self._taken())
    @rule(pick=picks)
    def withdraw(self, pick):
        entry = one_of(self._taken(), pick)
        if entry.table.phase != "open":
            with pytest.raises(Refusal, match="too late"):
                entering.withdraw(entry.coach, entry.table.row.pk)
            return
        entering.withdraw(entry.coach, entry.table.row.pk)
        self._unseat(entry)
        for first in self._waiting(entry.table)[:1]:
            first.state, first.was_held = "held", True

    @precondition(lambda self: self._real_entries())
    @rule(pick=picks)
    def pay_whether_or_not_the_seat_is_there(self, pick):
        self._pay(one_of(self._real_entries(), pick))

    @precondition(lambda self: self.stripe.events)
    @rule(pick=picks, forged=st.booleans())
    def webhook(self, pick, forged):
        event = one_of(self.stripe.events[::-1], pick)
        if forged:
            body = json.dumps(event).encode()
            assert post_webhook(self.client, body, signature(body, "a guess")).status_code == 400
        else:
            self._deliver(event)

    @precondition(lambda self: self.stripe.events)
    @rule(newest_first=st.booleans())
    def every_webhook_again(self, newest_first):
        for event in self.stripe.events[:: -1 if newest_first else 1]:
            self._deliver(event)

    @precondition(lambda self: self.stripe.refunds)
    @rule(pick=picks, fails=st.booleans())
    def the_bank_answers(self, pick, fails):
        refund = one_of(self.stripe.refunds, pick)
        if refund["status"] != "failed":
            self.stripe.settle(refund, "failed" if fails else "succeeded")

    @precondition(lambda self: self.stripe.sessions and self.days < DAYS_TO_DUSK - 2)
    @rule(status=refund_statuses)
    def a_day_passes(self, status):
        self.days += 1
        self.stripe.new_refunds = status
        self.stripe.forget_idempotency_keys()
        self.clock.shift(timedelta(days=1))
        work(Reconciliation)
        for thing in (*self.stripe.sessions.values(), *self.stripe.refunds):
            self._hear(thing)
        by_card = sum(table.collected for table in self.tables if table.method == "stripe")
        by_hand = (d for d in self.debts if d.table.method == "stripe" and d.state == "recorded")
        assert self.stripe.held_cents == by_card + sum(debt.cents for debt in by_hand)

    @precondition(lambda self: self._live("play", "cash"))
    @rule(pick=picks, cents=st.integers(1, 20_00))
    def sponsor(self, pick, cents):
        table = one_of(self._live("play", "cash"), pick)
        name = f"Sponsor {table.row.sponsorships.count()}"
        bookkeeping.add_to_pot(
            self.organizer, table.row.pk, sponsor=name, cents=cents, reference="a gift"
        )
        table.gifts[name] = cents
        self._add_gift(table, cents)

    @precondition(lambda self: self._live(*METHODS))
    @rule(pick=picks)
    def cancel(self, pick):
        table = one_of(self._live(*METHODS), pick)
        controls.cancel(self.organizer, table.row.pk)
        for entry in (*self._taken(table), *self._waiting(table)):
            self._unseat(entry)
        if table.method == "cash":
            self.debts += [Debt(table, name, cents, "owed") for name, cents in table.gifts.items()]
        elif table.method == "play":
            self.house += table.pot
        table.phase, table.pot = "over", 0

    @precondition(lambda self: self._playable())
    @rule(pick=picks)
    def play_to_the_end(self, pick):
        table = one_of(self._playable(), pick)
        if table.phase == "open":
            controls.start_now(self.organizer, table.row.pk)
            fees = (SEATS - len(self._taken(table))) * table.fee
            self.house -= fees
            table.pot += fees
        while fresh(table.row).phase != "finished":
            for playing in table.row.heats.filter(phase="day") or [table.row]:
                dusk(playing)
            work(Window, CupStep)
        prizes = dict(table.row.seats.values_list("pk", "prize_cents"))
        self._check_prizes(table, prizes)
        for entry in self._taken(table):
            cents = prizes.pop(entry.seat_id, 0)
            if table.method == "play":
                self.play_money[entry.coach] += cents
            elif cents:
                self.debts.append(Debt(table, entry, cents, "owed", is_prize=True))
        self.house += sum(prizes.values())
        table.phase, table.pot = "over", 0

    @precondition(lambda self: self.debts)
    @rule(pick=picks)
    def pay_out(self, pick):
        debt = one_of(self.debts, pick)
        ids = self._ids_of(debt)
        if debt.state in ("sending", "sent"):
            with pytest.raises(Refusal, match="twice"):
                bookkeeping.record_payout(self.organizer, *ids, reference="out")
            return
        bookkeeping.record_payout(self.organizer, *ids, reference="out")
        if debt.state != "recorded":
            debt.state = "recorded"
            debt.table.collected -= debt.cents

    @precondition(lambda self: self.debts)
    @rule(pick=picks)
    def reverse_a_payout(self, pick):
        debt = one_of(self.debts, pick)
        if debt.state != "recorded":
            with pytest.raises(Refusal, match="nothing to reverse"):
                bookkeeping.reverse_payout(self.organizer, *self._ids_of(debt))
            return
        bookkeeping.reverse_payout(self.organizer, *self._ids_of(debt))
        debt.state = "owed" if debt.table.method == "cash" else "failed"
        debt.table.collected += debt.cents

    @precondition(lambda self: self._real_entries())
    @rule(pick=picks)
    def reverse_a_payment(self, pick):
        self._reverse(one_of(self._real_entries(), pick))

    @precondition(lambda self: any(table.gifts for table in self._live(*METHODS)))
    @rule(pick=picks)
    def reverse_a_top_up(self, pick):
        table = one_of([table for table in self._live(*METHODS) if table.gifts], pick)
        name = one_of(list(table.gifts), pick)
        gift = table.row.sponsorships.get(sponsor=name)
        bookkeeping.reverse_top_up(self.organizer, table.row.pk, gift.pk)
        self._add_gift(table, -table.gifts.pop(name))

    @precondition(lambda self: self._owed_to_sponsors())
    @rule(pick=picks)
    def reverse_a_top_up_that_is_to_be_refunded(self, pick):
        debt = one_of(self._owed_to_sponsors(), pick)
        gift = debt.table.row.sponsorships.get(sponsor=debt.to)
        bookkeeping.reverse_top_up(self.organizer, debt.table.row.pk, gift.pk)
        self.debts.remove(debt)
        debt.table.collected -= debt.cents

    @invariant()
    def every_account_holds_what_the_model_says(self):
        expected = Counter({("play", "mint", None): -GRANT * len(self.play_money)})
        expected["play", "house", None] = self.house
        for user, cents in self.play_money.items():
            expected["play", "wallet", user.pk] = cents
        for table in self.tables:
            currency = "play" if table.method == "play" else "real"
            expected[currency, "pot", table.row.pk] = table.pot
            expected[currency, "takings", table.row.pk] = table.takings
            expected["real", "till", table.row.pk] = -table.collected
        for debt in self.debts:
            if debt.state in ("sent", "recorded"):
                continue
            if isinstance(debt.to, str):
                expected["real", "sponsors", debt.table.row.pk] += debt.cents
            else:
                expected["real", "wallet", debt.to.coach.pk] += debt.cents
        for entry in self.entries:
            expected["real", "wallet", entry.coach.pk] -= entry.owes * entry.table.price
        for currency in ("play", "real"):
            assert sum(cents for key, cents in expected.items() if key[0] == currency) == 0

        held = Counter()
        for side, sign in (("source", -1), ("target", 1)):
            columns = (f"{side}__{name}" for name in ("currency", "kind", "owner", "tournament"))
            for currency, kind, owner, at, cents in Transfer.objects.values_list(*columns, "cents"):
                held[currency, kind, owner or at] += sign * cents
        assert held == expected

    @invariant()
    def seats_and_payouts_are_as_the_model_says(self):
        taken = Seat.in_any_state.filter(state__in=Seat.ENTERED, coach__isnull=False)
        taken = taken.exclude(tournament__phase="cancelled").filter(entry=None)
        expected = {e.seat_id: e.state for e in self.entries if e.state != "gone"}
        assert dict(taken.values_list("pk", "state")) == expected
        assert sorted(Payout.objects.values_list("tournament", "cents", "state")) == sorted(
            (debt.table.row.pk, debt.cents, debt.state) for debt in self.debts
        )

    @invariant()
    def the_audit_finds_no_fault(self):
        assert audit().faults == []

    @invariant()
    def what_the_books_show_adds_up(self):
        for table in self.tables:
            books = position_of(table.row)
            assert books.in_hand + books.to_collect == books.in_pot + books.owed + books.earned

    def teardown(self):
        """However a run went, it can be wound up with nobody owed a cent."""
        if sys.exc_info()[0] or not self.tables:
            return
        for ends in (False, True):
            self.a_cup_gets_half_way("cash", SPLIT, ends)
        self.a_seat_comes_free_with_a_waiting_list(SPLIT, 0, pays=True)
        self._fill(last := self._launch("cash", "trust", 3_33, 7, (100,)))
        self._reverse(self._taken(last)[0])
        self.play_to_the_end(self._playable().index(last))
        assert len({debt.cents for debt in self.debts if debt.table is last}) == 2, "No spare cent."
        self.every_account_holds_what_the_model_says()
        for entry in self._real_entries():
            if entry.owes:
                self._pay(entry)
        while self._live(*METHODS):
            self.cancel(0)
        if self._owed_to_sponsors():
            self.reverse_a_top_up_that_is_to_be_refunded(0)
        self.a_day_passes("succeeded")
        for pick, refund in enumerate(self.stripe.refunds):
            self.the_bank_answers(pick, fails=refund["status"] == "pending" or pick % 2)
        self.every_webhook_again(newest_first=True)
        self.every_account_holds_what_the_model_says()
        for pick in range(len(self.debts)):
            self.pay_out(pick)
            self.reverse_a_payout(pick)
            self.pay_out(pick)
        self.every_account_holds_what_the_model_says()
        self.seats_and_payouts_are_as_the_model_says()
        self.the_audit_finds_no_fault()
        real = audit().totals["real"]
        assert (real["wallet"], real["sponsors"], real["pot"]) == (0, 0, 0)

    def _taken(self, table=None):
        return [e for e in self.entries if e.state in Seat.TAKEN and table in (None, e.table)]

    def _waiting(self, table):
        return [e for e in self.entries if e.state == "waiting" and e.table is table]

    def _in_the_running(self):
        """Those who can be disqualified, with two left to win."""
        left = [e for e in self._taken() if e.table.phase == "playing" and not e.disqualified]
        return [e for e in left if sum(other.table is e.table for other in left) > 2]

    def _disqualify(self, entry):
        fair_play.disqualify(self.organizer, entry.table.row.pk, entry.seat_id, reason="Cheated.")
        entry.disqualified = True

    def _check_prizes(self, table, prizes):
        """Each seat has its even share of the places that its tie covers, to within rounding."""
        assert sum(prizes.values()) == table.pot
        barred = {entry.seat_id for entry in self._taken(table) if entry.disqualified}
        assert not any(prizes[seat] for seat in barred)
        places = dict(table.row.seats.exclude(pk__in=barred).values_list("pk", "place"))
        paid = table.prizes[: len(places)]
        for seat, place in places.items():
            above = sum(other < place for other in places.values())
            tied = [other for other in places if places[other] == place]
            exact = table.pot * sum(paid[above : above + len(tied)]) / sum(paid) / len(tied)
            assert abs(prizes[seat] - exact) < len(paid) + 1
            assert all(prizes[seat] - prizes[other] <= 1 for other in tied)

    def _owed_to_sponsors(self):
        return [debt for debt in self.debts if isinstance(debt.to, str) and debt.state == "owed"]

    def _real_entries(self):
        return [entry for entry in self.entries if entry.table.method != "play" and entry.was_held]

    def _live(self, *methods):
        return [t for t in self.tables if t.phase != "over" and t.method in methods]

    def _playable(self):
        return [t for t in self._live(*METHODS) if t.phase == "playing" or t.method == "play"]

    def _open_table(self, method, offer):
        waiting = (table for table in self._live(method) if table.phase == "open")
        return next(waiting, None) or self._launch(method, *offer)

    def _launch(self, method, game, fee, service, prizes, seats=SEATS):
        prizes = (100,) if method == "stripe" else prizes
        row = launch(
            self.organizer,
            game=game,
            seats=SEATS,
            entries=seats if seats > SEATS else None,
            prizes=prizes,
            options=ONE_NIGHT[game],
            day_length=timedelta(days=DAYS_TO_DUSK),
            payment_method=method,
            fee_cents=fee,
            service_fee_cents=service,
            how_to_pay="At the door.",
            open_to_all=True,
        )
        self.tables.append(Table(row, method, fee, service, prizes, seats))
        return self.tables[-1]

    def _fill(self, table):
        for coach in self.coaches:
            if len(self._taken(table)) < table.seats:
                self._enter(table, coach)
        for entry in self._taken(table):
            self._pay_in_full(entry)

    def _enter(self, table, coach):
        number = self.coaches.index(coach)
        agent = AGENTS[number], BOTS[table.row.game_name][number]
        if entry := next((e for e in self._taken(table) if e.coach == coach), None):
            assert enter(coach, table.row, *agent).pk == entry.seat_id
            return entry
        if any(entry.coach == coach for entry in self._waiting(table)):
            return None
        if len(self._taken(table)) == table.seats:
            return self._wait(table, coach, agent)
        if table.method == "play" and self.play_money[coach] < table.price:
            with pytest.raises(Refusal, match="Top up"):
                enter(coach, table.row, *agent)
            return None
        entry = Entry(table, coach, enter(coach, table.row, *agent).pk)
        self.entries.append(entry)
        if table.method == "play":
            self.play_money[coach] -= table.price
            self._seat(entry)
        elif table.method == "stripe":
            entry.checkout = checkout.open_checkout(coach, table.row.pk).checkout
        return entry

    def _wait(self, table, coach, agent):
        if table.method != "cash":
            return None
        seat = enter(coach, table.row, *agent, wait=True)
        self.entries.append(Entry(table, coach, seat.pk, "waiting", was_held=False))
        return self.entries[-1]

    def _pay(self, entry):
        """Returns Stripe's event, if there is one, undelivered."""
        if entry.table.method == "cash" and entry.was_held:
            ids = entry.table.row.pk, Payment.objects.get(seat=entry.seat_id).pk
            bookkeeping.record_payment(self.organizer, *ids, reference="in")
            self._receive(entry)
        elif entry.checkout and self.stripe.sessions[entry.checkout]["status"] == "open":
            return self.stripe.pay(entry.checkout)
        return None

    def _pay_in_full(self, entry):
        if event := self._pay(entry):
            self._deliver(event)

    def _deliver(self, event):
        deliver(self.client, event)
        self._hear(event["data"]["object"])

    def _hear(self, thing):
        is_refund = thing["object"] == "refund"
        checkout = thing["payment_intent"].replace("pi_", "cs_") if is_refund else thing["id"]
        entry = next(entry for entry in self.entries if entry.checkout == checkout)
        if is_refund:
            debt = next(debt for debt in self.debts if debt.to is entry)
            match debt.state, thing["status"]:
                case "sending", "succeeded":
                    debt.state = "sent"
                    entry.table.collected -= debt.cents
                case "sending", "failed":
                    debt.state = "failed"
                case "sent", "failed":
                    debt.state = "failed"
                    entry.table.collected += debt.cents
        elif thing["status"] == "complete":
            self._receive(entry)
        else:
            assert thing["status"] == "expired", "No checkout stays open for a day."
            entry.state = "gone"

    def _receive(self, entry):
        if entry.paid:
            return
        entry.paid = True
        entry.table.collected += entry.table.price
        if entry.state == "held":
            self._seat(entry)
        elif entry.owes:
            entry.owes = False
        else:
            self._give_back(entry)

    def _reverse(self, entry):
        table = entry.table
        ids = table.row.pk, Payment.objects.get(seat=entry.seat_id).pk
        refund = next((d for d in self.debts if d.to is entry and not d.is_prize), None)
        if table.method != "cash" or not entry.paid or (refund and refund.state == "recorded"):
            with pytest.raises(Refusal):
                bookkeeping.reverse_payment(self.organizer, *ids)
            return
        bookkeeping.reverse_payment(self.organizer, *ids)
        entry.paid = False
        table.collected -= table.price
        if refund:
            self.debts.remove(refund)
        elif table.phase == "open":
            entry.state = "held"
            self._add_fees(table, -1)
        else:
            entry.owes = True

    def _ids_of(self, debt):
        is_sponsor = isinstance(debt.to, str)
        payee = {"sponsorship__sponsor": debt.to} if is_sponsor else {"seat": debt.to.seat_id}
        return debt.table.row.pk, debt.table.row.payouts.get(**payee).pk

    def _add_gift(self, table, cents):
        table.pot += cents
        if table.method == "cash":
            table.collected += cents
        else:
            self.house -= cents

    def _seat(self, entry):
        entry.state = "seated"
        self._add_fees(entry.table, 1)
        if sum(each.state == "seated" for each in self._taken(entry.table)) == entry.table.seats:
            entry.table.phase = "playing"
            for waiting in self._waiting(entry.table):
                waiting.state = "gone"

    def _unseat(self, entry):
        if entry.state == "seated":
            self._add_fees(entry.table, -1)
            if not entry.owes:
                self._give_back(entry)
        entry.state, entry.owes = "gone", False

    def _add_fees(self, table, sign):
        for_the_pot = 0 if table.method == "stripe" else table.fee
        table.pot += sign * for_the_pot
        table.takings += sign * (table.price - for_the_pot)

    def _give_back(self, entry):
        table = entry.table
        if table.method == "play":
            self.play_money[entry.coach] += table.price
        else:
            state = "sending" if table.method == "stripe" else "owed"
            self.debts.append(Debt(table, entry, table.price, state))


def test_no_cent_is_made_or_lost(transactional_db, settings, clock):
    with StripeServer() as stripe:
        stripe.install(settings)
        run_state_machine_as_test(
            seed(SEED)(lambda: Money(stripe, clock)),
            settings=hypothesis_settings(
                max_examples=RUNS,
                stateful_step_count=STEPS,
                database=None,
                deadline=None,
                # Shrinking would take minutes.
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            ),
        )
