"""The open window, read once: what each of its actors is told, and the moves made so far."""

from typing import Final

from django.utils.functional import cached_property

from agents.contract import Briefing, Coaching
from agents.cuts import Cut
from arena import codec
from arena.chain import PlayedWindow
from arena.game import Terms, View
from arena.menu import Menu
from arena.ranking import Standing
from arena.referee import Referee, seat_seed
from tournament.coaching.frozen_orders import Frozen, frozen_at
from tournament.coaching.red_lines import red_lines_of
from tournament.coaching.scouting import records_for_agents
from tournament.nights.models import Decision, Window
from tournament.tables.history import History, unfiltered_history
from tournament.tables.matches import standings_of
from tournament.tables.models import Seat

_UNCOACHED: Final = Frozen(Coaching(), "")


class OpenWindow:
    def __init__(self, window: Window) -> None:
        self.window, self.table = window, window.tournament
        table = self.table
        self.seats = list(table.seats.all())
        terms = Terms(table.game, tuple(seat.name for seat in self.seats), table.game_options)
        state = codec.load(table.game.state_type, table.match.state)
        self.referee = Referee(terms, table.match.seed, state, window.number)
        self.actors = [seat for seat in self.seats if seat.name in window.actors]
        # By the seat's id.
        self.decisions = {one.seat_id: one for one in window.decisions.all()}
        self._frozen = frozen_at(table, window.night)

    @property
    def to_move(self) -> list[Seat]:
        return [seat for seat in self.actors if seat.pk not in self.decisions]

    def menu(self, seat: Seat, view: View | None = None) -> Menu:
        """`view` is the seat's, if the caller has it already."""
        # Red lines can't change at night, so the seat's are the ones that were frozen at dusk.
        menu, lines = self.referee.menu(seat.name), red_lines_of(seat)
        if not lines or seat.disqualified:
            return menu
        return self.table.game.narrow(menu, lines, view or self._view(seat.name))

    def briefing(self, seat: Seat) -> Briefing:
        match, name, view = self.table.match, seat.name, self._view(seat.name)
        coaching = self._frozen.get(name, _UNCOACHED).coaching
        is_bot = seat.bot is not None
        return Briefing(
            view=view,
            menu=self.menu(seat, view),
            seed=seat_seed(match.seed, name),
            coaching=coaching,
            notes=seat.notes,
            prompt=match.prompt,
            thought="" if is_bot else self._last_thought(seat, coaching),
            cuts=() if is_bot else tuple(cut for cut in self._last_cuts if cut.speaker == name),
            is_asked_again=name in self.window.asked_again,
            records=records_for_agents(self.table, self.seats),
        )

    def as_played(self) -> PlayedWindow:
        """The window as the record holds it. All its moves must be in."""
        made = [(seat.name, self.decisions[seat.pk]) for seat in self.actors]
        return PlayedWindow(
            round=self.window.round,
            name=self.window.name,
            moves={name: decision.move for name, decision in made},
            defaults={name: decision.default for name, decision in made if decision.default},
            orders={name: frozen.digest for name, frozen in self._frozen.items()},
        )

    def _view(self, name: str) -> View:
        referee, memory = self.referee, self._history.memory_of(name).on(self.window.night)
        return View(
            referee.terms, name, referee.order(name), referee.window, self._standings, memory
        )

    def _last_thought(self, seat: Seat, coaching: Coaching) -> str:
        thought, _ = self._last_window.get(seat.pk, ("", []))
        # Drop the thought if the coach has removed an order or plan since, as it may repeat them.
        then = self._frozen_last_window.get(seat.name, _UNCOACHED).coaching
        return thought if {then.plan, *then.orders} <= {"", coaching.plan, *coaching.orders} else ""

    @cached_property
    def _history(self) -> History:
        return unfiltered_history(self.table)

    @cached_property
    def _standings(self) -> tuple[Standing, ...]:
        return standings_of(self.table)

    @cached_property
    def _last_window(self) -> dict[int, tuple[str, list[object]]]:
        """Each seat's thought and cuts."""
        moves = Decision.objects.filter(
            window__tournament=self.table.pk, window__number=self.window.number - 1
        )
        return {
            pk: (text, cuts)
            for pk, text, cuts in moves.order_by("seat_id").values_list("seat", "thought", "cuts")
        }

    @cached_property
    def _last_cuts(self) -> list[Cut]:
        """The messages that a listener's last prompt had no room for."""
        return [codec.load(Cut, cut) for _, cuts in self._last_window.values() for cut in cuts]

    @cached_property
    def _frozen_last_window(self) -> dict[str, Frozen]:
        night = self._history.windows[-1].night if self._history.windows else self.window.night
        return self._frozen if night == self.window.night else frozen_at(self.table, night)
