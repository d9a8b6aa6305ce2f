"""What a night meant for one player, from what that player was told."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from arena.actions import Skipped
from arena.debrief import Finding, findings, refusals
from arena.events import Event, told_plainly
from arena.games.boreal.events import Built, Burned, Crafted, Handed, Peeked, titled
from arena.games.boreal.recap import fortune, outlook, result
from arena.games.boreal.rules import Team
from arena.games.boreal.situation import progress
from arena.games.boreal.tally import Tally
from arena.games.boreal.totems import Totem, described, pile
from arena.games.boreal.winter import Round, Winter
from arena.text import counted, listed

MOST_SUSPECTS: Final = 3


def debrief(player: str, events: Sequence[Event]) -> list[Finding]:
    winter = Winter(events)
    night = [(one, tally) for one, tally in winter.last_night if player in one.opening.living]
    return findings(
        ("Where it stands", _standing(player, winter)),
        ("The tribe", [fortune(one, tally) for one, tally in winter.last_night]),
        ("Its gifts", [_gifts(player, one, tally) for one, tally in night]),
        ("Its totems", [line for one, _ in night for line in _totems(one)]),
        ("Votes", [line for one, _ in night for line in _votes(player, one)]),
        ("Suspicion", [] if winter.ended else _suspicion(player, winter)),
        ("Refused", refusals(skip for one, _ in night for skip in one.all(Skipped))),
    )


def _standing(me: str, winter: Winter) -> Iterator[str]:
    card = winter.cards[me]
    state = "is in exile" if me in winter.exiles else f"holds {described(winter.held[me])}"
    yield f"{me} is a {titled(card.team, card.role)}, and {state}."
    yield f"Its objective is to {card.objective.task}. {progress(winter, me)}"
    if me in winter.exiles and not winter.ended:
        yield "An exile still shares in its team's win."
    yield from result(winter.ended) if winter.ended else outlook(winter)


def _gifts(me: str, one: Round, tally: Tally) -> str:
    given, rest = one.gifts_of(me), list(tally.given)
    for totem in given:
        rest.remove(totem)
    told = f"Round {one.number}: it gave the tribe {described(given)}."
    if worth := tally.change - replace(tally, given=pile(rest)).change:
        told += f" Without that, morale would be {abs(worth)} {'lower' if worth > 0 else 'higher'}."
    return told


def _totems(one: Round) -> Iterator[str]:
    for event in one.events:
        if isinstance(event, Crafted | Built | Handed) or (
            isinstance(event, Burned) and event.hunger
        ):
            yield f"Round {one.number}: {told_plainly(event)}"


def _votes(me: str, one: Round) -> Iterator[str]:
    for bloc in one.voted.blocs if one.voted else ():
        if bloc.target == me:
            fate = ", and it was exiled" if one.exiled and one.exiled.player == me else ""
            yield f"Round {one.number}: {listed(bloc.voters)} voted against it{fate}."
        elif bloc.target and me in bloc.voters:
            gone = one.exiled if one.exiled and one.exiled.player == bloc.target else None
            fate = f"was exiled, and was a {gone.team.member}" if gone else "stayed"
            yield f"Round {one.number}: it voted against {bloc.target}, who {fate}."


def _suspicion(me: str, winter: Winter) -> Iterator[str]:
    blame = {name: share for name, share in winter.blame().items() if name not in winter.exiles}
    if winter.cards[me].team is Team.VILLAGE:
        blame.pop(me, None)
    likeliest = sorted(filter(blame.__getitem__, blame), key=lambda name: -blame[name])
    if suspects := likeliest[:MOST_SUSPECTS]:
        shares = listed(f"{name} ({blame[name]:.1f})" for name in suspects)
        spoiled = counted(sum(t.hunger + t.unhelpful for t in winter.tallies), "spoiled gift")
        yield f"Sharing {spoiled} among those who could have given, most fall on {shares}."
    for one, _ in winter.last_night:
        for peek in one.all(Peeked):
            hint = " Wolves craft it most, but anyone can." if peek.totem is Totem.HUNGER else ""
            yield f"Round {one.number}: {told_plainly(peek)}{hint}"
