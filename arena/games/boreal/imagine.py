"""A table that fits what one player knows, with the rest made up."""

from dataclasses import replace
from typing import Final

from arena.chance import Chance
from arena.game import View
from arena.games.boreal.deal import deal, secrets_of
from arena.games.boreal.events import Peeked
from arena.games.boreal.roles import success
from arena.games.boreal.rules import Team
from arena.games.boreal.state import Member, State
from arena.games.boreal.totems import MOST_HELD, Pile, pile
from arena.games.boreal.winter import Winter
from arena.names import alphabetical
from arena.stages import Step

FEWEST_IMAGINED: Final = 3


def imagine(view: View, chance: Chance) -> Step[State]:
    winter, me = Winter(view.memory.events), view.me
    card, lots = winter.cards[me], chance.shuffled(winter.players, "teams")
    wolves = winter.wolves or _suspects(winter, me, lots)
    dealt = deal(Team.WOLVES, [name for name in lots if name in wolves], chance)
    dealt |= deal(Team.VILLAGE, [name for name in lots if name not in wolves], chance)

    # A swap keeps the team's roles to what its packs could hold.
    twins = (m for m in dealt.values() if (m.team, m.role) == (card.team, card.role))
    if twin := next(twins, None):
        dealt[twin.player] = replace(twin, role=dealt[me].role)
    dealt[me] = replace(dealt[me], role=card.role, objective=card.objective)

    members = tuple(
        replace(
            dealt[name],
            totems=winter.held[name] if name in winter.held else _held(winter, dealt[name], chance),
            exiled=name in winter.exiles,
            gifts=tuple(one.gifts_of(name) for one, _ in winter.suns if name in one.opening.living),
        )
        for name in alphabetical(lots)
    )
    now = winter.now
    state = State(members, now.needs, now.number, morale=winter.morale, tallies=(*winter.tallies,))
    return Step(state, secrets_of(state))


def _suspects(winter: Winter, me: str, lots: tuple[str, ...]) -> tuple[str, ...]:
    known = [name for name, team in winter.exiles.items() if team is Team.WOLVES]
    unknown = [name for name in lots if name != me and name not in winter.exiles]
    return (*known, *unknown[: winter.wolves_left])


def _held(winter: Winter, member: Member, chance: Chance) -> Pile:
    if not winter.suns:
        return member.role.opening_totems
    name, (last, _) = member.player, winter.suns[-1]
    size = chance.pick(range(FEWEST_IMAGINED, MOST_HELD + 1), "holds", name)
    held = [
        success(member.role, member.team, chance.below(100, "holds", name, n)) for n in range(size)
    ]
    # What the last peek showed is still so, unless the tribe has had a gift from them since.
    for peek in last.all(Peeked):
        if peek.target == name and not (peek.totem and last.fed[name] + last.contributed[name]):
            held = [peek.totem, *held[1:]] if peek.totem else []
    return pile(held)
