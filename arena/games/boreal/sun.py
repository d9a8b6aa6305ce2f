"""One window of the sun: gifts to the tribe, then accepts, then new offers."""

from collections.abc import Mapping
from dataclasses import replace

from arena.actions import actions_in, skipped
from arena.events import EVERYONE, Event
from arena.games.boreal.events import Announced, Giving, Handed, Offered, Spent
from arena.games.boreal.rules import ACCEPT, GIVE, NO_LONGER_AVAILABLE, TRIBE
from arena.games.boreal.state import Member, Offer, State
from arena.games.boreal.totems import FOODS, MOST_HELD, TOTEMS, Pile, Totem, pile
from arena.menu import Move
from arena.stages import Step
from arena.verbs import Action


class Sun:
    def __init__(self, state: State) -> None:
        self.state = state
        self.living = state.living
        self.held = {name: list(member.totems) for name, member in self.living.items()}
        # A set that keeps its order.
        self.offers = dict.fromkeys(state.offers)
        self.given: dict[str, Pile] = {}
        self.events: list[Event] = []

    def resolve(self, moves: Mapping[str, Move]) -> Step[State]:
        gifts = {player: actions_in(move, GIVE) for player, move in moves.items()}
        for player, actions in gifts.items():
            self._spend(player, [action for action in actions if action["to"] == TRIBE])
        self._announce()
        for player, move in moves.items():
            for action in actions_in(move, ACCEPT):
                self._accept(player, action)
        for player, actions in gifts.items():
            for action in actions:
                if action["to"] != TRIBE:
                    self._offer(player, action)

        members = tuple(map(self._after, self.state.members))
        return Step(replace(self.state, members=members, offers=tuple(self.offers)), self.events)

    def _spend(self, player: str, actions: list[Action]) -> None:
        spent: list[Totem] = []
        for action in actions:
            if totem := self._own(player, action):
                self.held[player].remove(totem)
                spent.append(totem)
        if spent:
            copies = (spent[0],) * self.living[player].marks
            totems = self.given[player] = pile((*spent, *copies))
            self.events.append(
                Spent(audience=(player,), player=player, totems=totems, copies=copies)
            )

    def _announce(self) -> None:
        givings = []
        for player, totems in self.given.items():
            fed = sum(map(totems.count, FOODS))
            givings.append(Giving(player, fed, len(totems) - fed))
        if givings:
            self.events.append(Announced(audience=EVERYONE, givings=tuple(givings)))

    def _accept(self, taker: str, action: Action) -> None:
        giver, totem = action["from"], TOTEMS[action["totem"]]
        offer = Offer(giver, taker, totem)
        if offer not in self.offers:
            self.events.append(skipped(taker, action, "No such offer is open."))
        elif totem not in self.held[giver]:
            self.events.append(skipped(taker, action, NO_LONGER_AVAILABLE))
        elif len(self.held[taker]) >= MOST_HELD:
            self.events.append(skipped(taker, action, "Inventory full."))
        else:
            del self.offers[offer]
            self.held[giver].remove(totem)
            self.held[taker].append(totem)
            self.events.append(
                Handed(audience=(giver, taker), giver=giver, taker=taker, totem=totem)
            )

    def _offer(self, giver: str, action: Action) -> None:
        taker, totem = action["to"], self._own(giver, action)
        if totem and (offer := Offer(giver, taker, totem)) not in self.offers:
            self.offers[offer] = None
            self.events.append(
                Offered(audience=(giver, taker), giver=giver, taker=taker, totem=totem)
            )

    def _own(self, player: str, action: Action) -> Totem | None:
        """The action's totem; or None, and a refusal, if the player holds none."""
        totem = TOTEMS[action["totem"]]
        if totem in self.held[player]:
            return totem
        self.events.append(skipped(player, action, f"There is no {totem} left to give."))
        return None

    def _after(self, member: Member) -> Member:
        if member.exiled:
            return member
        totems = pile(self.held[member.player])
        if given := self.given.get(member.player):
            *earlier, today = member.gifts
            return replace(member, totems=totems, marks=0, gifts=(*earlier, pile(today + given)))
        return member if totems == member.totems else replace(member, totems=totems)
