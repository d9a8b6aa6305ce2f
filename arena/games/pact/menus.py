"""Each actor's menu for the coming window."""

from collections.abc import Mapping, Sequence

from arena.games.pact.board import Board
from arena.games.pact.choice_menus import CommitMenu, HuddleMenu, Pair, key_of
from arena.games.pact.rules import Choice
from arena.games.pact.state import StageName, State
from arena.games.pact.talk_menu import TalkMenu
from arena.menu import Menu, Roster


def menus_of(state: State, rosters: Sequence[Roster]) -> dict[str, Menu]:
    night, actors = state.night, {roster.me: roster for roster in rosters}
    rounds = (state.round, state.options.rounds)
    if night.stage is StageName.TALK:
        slots, spent = Board(actors, (), night.sealed).slots, (*state.banned, *night.sealed)
        return {
            name: TalkMenu(
                roster,
                slots,
                spent,
                rounds,
                refusing=night.refused.get(name, ()),
                signed=night.signed.get(name, ()),
            )
            for name, roster in actors.items()
        }
    pairs: dict[str, list[Pair]] = {name: [] for name in actors}
    for a, b, c in night.sealed:
        for name, one, other in ((a, b, c), (b, a, c), (c, a, b)):
            place = actors[name].rivals.index
            pairs[name].append((one, other) if place(one) < place(other) else (other, one))
    if night.stage is StageName.COMMIT:
        return {name: CommitMenu(roster, tuple(pairs[name])) for name, roster in actors.items()}
    return {
        name: HuddleMenu(
            roster,
            tuple(pairs[name]),
            rounds=rounds,
            standing=_standing(pairs[name], night.promises.get(name)),
        )
        for name, roster in actors.items()
    }


def _standing(
    pairs: Sequence[Pair], promises: Mapping[str, Choice] | None
) -> tuple[tuple[Pair, Choice], ...]:
    if not promises:
        return ()
    return tuple((pair, promises[key]) for pair in pairs if (key := key_of(pair)) in promises)
