"""A copy of a match for one player to practise on, made from their view and nothing else."""

from arena.chance import Chance
from arena.events import visible
from arena.game import View
from arena.match import Match
from arena.memory import Memory


def rehearsal_of(view: View, seed: str) -> Match:
    """The match as the coming dusk will find it. `view` is by day, and `seed` a new one."""
    own = view.memory
    tonight = tuple(tuple(visible(events, None)) for events in own.tonight)
    public = Memory(own.night, tuple(visible(own.past, None)), tonight)
    state = view.terms.game.imagine(view, Chance(seed).within("imagined"))
    memories = dict.fromkeys(view.terms.players, public) | {view.me: own}
    return Match.resume(view.terms, seed, state, memories)
