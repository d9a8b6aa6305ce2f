"""A copy of a match for one player to practise on, made from their view and nothing else."""

from arena.chance import Chance
from arena.events import dealt, visible
from arena.game import View
from arena.match import Match
from arena.memory import Memory


def rehearsal_of(view: View, seed: str) -> Match:
    """The match as the coming dusk will find it. `view` is by day, and `seed` a new one."""
    own = view.memory
    state, made_up = view.terms.game.imagine(view, Chance(seed).within("imagined"))
    past, *earlier, dawn = (tuple(visible(events, None)) for events in (own.past, *own.tonight))
    memories = {
        player: Memory(own.night, past, (*earlier, (*dawn, *secrets)))
        for player, secrets in dealt(made_up, view.terms.players).items()
    }
    return Match.resume(view.terms, seed, state, memories | {view.me: own})
