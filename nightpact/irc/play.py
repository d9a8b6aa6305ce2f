"""One game: timed stages on IRC, which are windows of sealed moves to the referee.

A person's order is judged at once by the referee's own rule, and handed over as the window closes.
"""

from collections.abc import Iterable
from typing import Final

from agents.contract import Briefing, Cause, Reply
from arena.events import EVERYONE, Event
from arena.games.trust import state as trust
from arena.games.trust.events import Left, Received
from arena.games.trust.orders import Orders, Sum, judge
from arena.games.trust.rules import ALLOCATE, LAST_STANDING, RESET, dollars
from arena.referee import seat_seed
from arena.talk import ALL
from arena.text import listed
from arena.verbs import Action
from nightpact.irc import wording
from nightpact.irc.agent_runner import AgentRunner
from nightpact.irc.channel import Channel
from nightpact.irc.commands import Refusal, Stage
from nightpact.irc.draft import Draft
from nightpact.irc.outbox import Asker, Outbox
from nightpact.irc.seats import Seat, Seats
from nightpact.irc.settings import Settings
from nightpact.irc.table_setup import TableSetup

# Once all the people are ready: the seconds that a stage waits for agents, and the seconds
# before the channel is told whom it waits for.
GRACE: Final = 60
PAUSE: Final = 5
# Seconds before a timer ends, when the channel is told so.
WARNING: Final = 30
ROUNDS_AWAY: Final = 2
# With no round limit, agents alone might never finish.
ROUNDS_UNWATCHED: Final = 8


class Timer:
    """A stage's or the lobby's. It pauses while the game's lines wait to go out."""

    def __init__(self, length: float, outbox: Outbox, channel: Channel) -> None:
        self.length = self.left = length
        self._outbox = outbox
        self._channel = channel

    @property
    def is_up(self) -> bool:
        return self.left <= 0

    def run(self, seconds: float) -> None:
        if self._outbox.is_behind:
            return
        if self.left > WARNING >= self.left - seconds:
            self.left = WARNING
            self._outbox.say(self._channel, f"{WARNING} seconds left.")
        else:
            self.left = max(self.left - seconds, 0)


class Play:
    def __init__(
        self, setup: TableSetup, seats: Seats, settings: Settings, outbox: Outbox, channel: Channel
    ) -> None:
        self._setup, self._seats, self._settings = setup, seats, settings
        self._outbox, self._channel = outbox, channel
        self._seated = setup.seat(seats)
        self._match = self._seated.match
        self._words = wording.Wording(self._state.options, seats.nick)
        agents = self._seated.table.agents
        self._runners = {seats.named(name): AgentRunner(agent) for name, agent in agents.items()}
        self._drafts: dict[Seat, Draft] = {}
        self._received: dict[str, int] = {}
        self._last_watched = 1
        self._has_told_of_cap = self.is_over = False
        self.living = list(seats)

        self._announce(f"Game begins: {', '.join(seat.nick for seat in seats)}.")
        if agents:
            self._announce(f"{listed(agents)}: played through me. PM me tell <agent> <message>.")
        self._publish(self._match.events)
        self._open_stage()
        self._open_window()

    @property
    def stage(self) -> Stage:
        return Stage.BANKING if self._state.stage is trust.StageName.BANKING else Stage.DISCUSSION

    def tick(self, seconds: float) -> None:
        if self.is_over:
            return
        if self._is_due and not self._outbox.is_behind:
            self._wait(seconds)
        self._timer.run(seconds)
        self._listen(seconds)
        # No window closes while lines wait to go out, or quick players could flood the channel.
        while not (self.is_over or self._outbox.is_behind) and self._is_window_over():
            self._close_window()

    def order(self, seat: Seat, verb: str, target: Seat, amount: int) -> str:
        orders = self._amend(seat, {"do": verb, "player": target.name, "amount": amount})
        if verb == ALLOCATE:
            rest = dollars(orders.unallocated)
            return f"{target.nick} gets {dollars(amount)}; {rest} unallocated."
        return f"Noted: {self._words.order(verb, target.name, amount)}." if amount else "Cancelled."

    def reset(self, seat: Seat) -> str:
        return f"{dollars(self._amend(seat, {'do': RESET}).unallocated)} unallocated."

    def report(self, seat: Seat) -> list[str]:
        words = self._words
        banks = words.sums(Sum(one.name, self._account(one).bank) for one in self.living)
        return [
            f"{words.round(self._state.round)}, {self.stage}, {wording.length(self._timer.left)}"
            f" left. Banks: {banks}.",
            f"{words.received(self._received[seat.name])}"
            f" Your orders: {words.orders(self._drafts[seat].orders)}.",
        ]

    def make_ready(self, seat: Seat, asker: Asker) -> None:
        if seat in self._ready:
            raise Refusal("Already ready.")
        self._ready.add(seat)
        count = f"{sum(map(self._is_ready, self.living))}/{len(self.living)}"
        self._outbox.answer(asker, self._channel, f"{seat.nick} is ready ({count}).")

    def tell(self, seat: Seat, listener: Seat, text: str) -> str:
        if listener is seat:
            raise Refusal("Not yourself.")
        if listener.person:
            raise Refusal(f"{listener.nick} is no agent. Send them a PM yourself.")
        if not self._drafts[seat].say(self._seats.with_names(text), listener.name):
            raise Refusal("You have said all you can for now. Try again later.")
        return f"Told {listener.nick}."

    def overhear(self, seat: Seat, text: str) -> None:
        if text and self._agents:
            self._drafts[seat].say(self._seats.with_names(text))

    def miss(self, seat: Seat) -> None:
        seat.away_from = self._state.round + 1

    def leave(self, *leavers: Seat) -> None:
        for seat in leavers:
            self._announce(f"{seat.nick} left.")
            self.living.remove(seat)
            self._drafts[seat].has_left = True
        for draft in self._drafts.values():
            draft.orders = draft.orders.without([seat.name for seat in leavers])
        if len(self.living) <= LAST_STANDING:
            self._close_window()

    @property
    def _state(self) -> trust.State:
        state = self._match.referee.state
        assert isinstance(state, trust.State)
        return state

    @property
    def _people(self) -> list[Seat]:
        return [seat for seat in self.living if seat.person]

    @property
    def _agents(self) -> dict[Seat, AgentRunner]:
        return {seat: self._runners[seat] for seat in self.living if not seat.person}

    @property
    def _is_due(self) -> bool:
        """Whether all are ready. Being away counts, unless a server's restart sent all away."""
        is_deserted = bool(self._people) and all(seat.is_away for seat in self._people)
        return all(map(self._is_ready, self.living)) and not is_deserted

    def _is_ready(self, seat: Seat) -> bool:
        return seat in self._ready or seat.is_away or not seat.person

    def _account(self, seat: Seat) -> trust.Account:
        return next(account for account in self._state.living if account.player == seat.name)

    def _amend(self, seat: Seat, action: Action) -> Orders:
        draft, bank, truce = self._drafts[seat], self._account(seat).bank, self._state.is_truce
        verdict = judge(draft.orders, action, player=seat.name, bank=bank, truce=truce)
        if isinstance(verdict, str):
            raise Refusal(verdict)
        draft.orders = verdict
        return verdict

    def _announce(self, text: str) -> None:
        self._outbox.say(self._channel, text)

    def _open_stage(self) -> None:
        is_banking = self.stage is Stage.BANKING
        seconds = self._settings.banking_time if is_banking else self._settings.discussion_time
        self._timer = Timer(seconds, self._outbox, self._channel)
        self._ready: set[Seat] = set()
        self._late: set[Seat] = set()
        self._waited: float = 0
        self._announce(self._words.stage(self.stage, seconds, self._state.round))

    def _open_window(self) -> None:
        standing = {seat: self._account(seat).orders for seat in self._people}
        self._drafts = {seat: Draft(orders, orders) for seat, orders in standing.items()}
        match = self._match
        for seat, runner in self._agents.items():
            seed = seat_seed(match.seed, seat.name)
            runner.ask(Briefing(match.view(seat.name), match.menu(seat.name), seed))
        self._listen(0)

    def _listen(self, seconds: float) -> None:
        for seat, runner in self._agents.items():
            if reply := runner.poll(seconds):
                self._relay(seat, reply)
            if runner.is_capped and not self._has_told_of_cap:
                self._has_told_of_cap = True
                self._announce("The spending cap is reached. From now on, the models pass.")

    def _relay(self, agent: Seat, reply: Reply) -> None:
        for message in reply.move.get("say", ()):
            text = self._seats.with_nicks(message["text"])
            if message["to"] == ALL:
                self._outbox.say(self._channel, text, agent.nick)
                continue
            for seat in (seat for seat in self._people if seat.name in message["to"]):
                others = [self._seats.nick(name) for name in message["to"] if name != seat.name]
                self._outbox.say(seat, f"(to {listed(['you', *others])}) {text}", agent.nick)

    def _awaited(self) -> list[str]:
        return [seat.nick for seat, runner in self._agents.items() if runner.is_awaited]

    def _wait(self, seconds: float) -> None:
        if self._people and self._awaited():
            if self._waited < PAUSE <= self._waited + seconds:
                self._announce(f"Waiting for {listed(self._awaited())}.")
            self._waited += seconds

    def _is_window_over(self) -> bool:
        if self._is_due and (self._waited >= GRACE or not self._awaited()):
            return True
        if self.stage is Stage.BANKING:
            return self._timer.is_up
        windows = self._state.options.discussion_windows
        return self._timer.left <= self._timer.length * (windows - self._state.closed - 1) / windows

    def _close_window(self) -> None:
        stage, round_, is_due = self.stage, self._state.round, self._is_due
        moves = {seat.name: d.move(stage, is_ready=is_due) for seat, d in self._drafts.items()}
        defaults: dict[str, str] = {}
        for seat, runner in self._agents.items():
            moves[seat.name] = runner.reply.move if runner.reply else {}
            if cause := runner.reply.default if runner.reply else Cause.LATE:
                defaults[seat.name] = cause
            if not runner.reply and seat not in self._late and len(self.living) > LAST_STANDING:
                self._late.add(seat)
                self._announce(f"{seat.nick} gave no move in time, and passes.")

        rounds_paid = len(self._state.books)
        events = self._match.play(moves, defaults)
        if len(self._state.books) > rounds_paid:
            self._announce("Processing.")
        self._publish(events)
        self.living = [seat for seat in self.living if seat.name in self._state.players]
        if self._people:
            self._last_watched = round_

        if not self._match.window:
            self._setup.save_record(self._seated)
            self._end(wording.STOPPED)
        elif self._state.options.is_endless and round_ > self._last_watched + ROUNDS_UNWATCHED:
            self._end("Only agents are left. Game stopped.")
        elif self.stage is stage:
            self._open_window()
        else:
            self._open_stage()
            self._open_window()
            last = self._state.round - ROUNDS_AWAY
            self.leave(*(seat for seat in self._people if seat.is_away and seat.away_from <= last))

    def _publish(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Received):
                self._received[event.player] = event.amount
            # A person's leaving was announced at once.
            if isinstance(event, Left) and (seat := self._seats.named(event.player)) in self.living:
                self._announce(f"{seat.nick} left.")
            elif event.audience == EVERYONE:
                self._announce(self._words.event(event))
            else:
                for seat in (seat for seat in self._people if seat.name in event.audience):
                    self._outbox.say(seat, self._words.event(event))

    def _end(self, news: str) -> None:
        self._announce(news)
        self.is_over = True
