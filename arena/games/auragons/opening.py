"""The hands are dealt, and each round opens with a dream."""

from collections.abc import Iterable, Sequence

from arena.chance import Chance
from arena.events import EVERYONE, Event
from arena.games.auragons.events import Began, Dreamt, Regard
from arena.games.auragons.hands import COLOURS, OPENING_HANDS
from arena.games.auragons.rules import OPENING_TRUST, AuragonsOptions
from arena.games.auragons.state import Duellist, State
from arena.games.auragons.statements import Sighting, sighting
from arena.names import alphabetical
from arena.stages import Step


def start(players: Sequence[str], options: AuragonsOptions, chance: Chance) -> Step[State]:
    duellists = tuple(
        Duellist(name, chance.pick(OPENING_HANDS, "hand", name), 0, opening_trust(name, players))
        for name in alphabetical(players)
    )
    state = State(options, duellists, 1, dreams(duellists, chance))
    return Step(state, announce(state))


def opening_trust(player: str, players: Iterable[str]) -> tuple[Regard, ...]:
    return tuple(Regard(name, OPENING_TRUST) for name in alphabetical(players) if name != player)


def dreams(duellists: Sequence[Duellist], chance: Chance) -> tuple[Sighting, ...]:
    def dream(dreamer: str) -> Sighting:
        rival = chance.pick([one for one in duellists if one.player != dreamer], "dream", dreamer)
        return sighting(rival.player, rival.hand, chance.pick(COLOURS, "colour", dreamer))

    return tuple(dream(one.player) for one in duellists)


def announce(state: State) -> list[Event]:
    return [Began(audience=EVERYONE, round=state.round, players=state.players), *dreamt(state)]


def dreamt(state: State) -> list[Dreamt]:
    return [
        Dreamt(
            audience=(one.player,),
            round=state.round,
            player=one.player,
            hand=one.hand,
            trust=one.trust,
            dream=dream,
        )
        for one, dream in zip(state.duellists, state.dreams, strict=True)
    ]
