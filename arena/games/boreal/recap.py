"""A night as the public saw it, and how each place came about."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from arena.debrief import Finding, findings
from arena.events import Event, told_plainly
from arena.games.boreal.events import Ended, titled
from arena.games.boreal.rules import ROUNDS, Team
from arena.games.boreal.tally import Tally
from arena.games.boreal.totems import Totem, pile
from arena.games.boreal.winter import Round, Winter
from arena.names import alphabetical
from arena.text import counted, listed

# A longer list of suspects says nothing.
MOST_NAMED: Final = 5


def recap(events: Sequence[Event]) -> list[Finding]:
    winter = Winter(events)
    night = winter.last_night
    if not night:
        return []
    return findings(
        ("The tribe", [fortune(one, tally) for one, tally in night]),
        ("Spoiled gifts", [line for one, tally in night for line in _spoilage(one, tally)]),
        ("The vote", [line for one, _ in night for line in _vote(one)] or ["Nobody was exiled."]),
        ("The result", result(winter.ended)) if winter.ended else ("Ahead", outlook(winter)),
    )


def sums(events: Sequence[Event]) -> dict[str, list[str]]:
    """Nothing counts towards a place until the end."""
    winter = Winter(events)
    if not winter.ended:
        return {name: [] for name in winter.players}
    return {
        fate.player: [
            f"A {titled(fate.team, fate.role)}",
            f"Team: {'won' if fate.team is winter.ended.ending.winner else 'lost'}",
            f"Objective {'met' if fate.met else 'failed'}: {fate.objective.task}",
        ]
        for fate in winter.ended.fates
    }


def fortune(one: Round, tally: Tally) -> str:
    needs, crisis = tally.needs, tally.needs.crisis.title()
    if tally.is_met:
        went = f"the {crisis} was {'more than ' if tally.is_exceeded else ''}met"
    else:
        went = f"the {crisis} was {counted(needs.points - tally.points, 'point')} short"
    hungry = "" if tally.is_fed else f", and food {needs.food - tally.food} short"
    assert one.tallied
    return f"Round {one.number}: {went}{hungry}. {one.tallied.outcome}"


def result(ended: Ended) -> list[str]:
    wolves = alphabetical(fate.player for fate in ended.fates if fate.team is Team.WOLVES)
    alone = len(ended.winners) == 1
    first = f"{listed(ended.winners)} {'takes' if alone else 'share'} first place"
    return [
        ended.headline,
        f"The wolves were {listed(wolves)}.",
        f"{first}, having met {'a' if alone else 'their'} secret objective{'' if alone else 's'}."
        if ended.fates[0].met
        else f"{first}, as none of the winning team met an objective.",
    ]


def outlook(winter: Winter) -> list[str]:
    now, wolves = winter.now, winter.wolves_left
    left = counted(ROUNDS - now.number + 1, "round")
    hidden = {0: "No wolf is left", 1: "One wolf is still hidden"}
    lines = [
        f"Morale is {winter.morale}, with {left} to go. Next the tribe needs {now.needs}.",
        f"{hidden.get(wolves, f'{wolves} wolves are still hidden')}.",
    ]
    if len(now.opening.living) - wolves == wolves + 1:
        lines.append("If one more villager is exiled, the wolves win.")
    return lines


def _spoilage(one: Round, tally: Tally) -> Iterator[str]:
    for count, what, givers in (
        (tally.hunger, f"{tally.hunger} hunger", one.fed),
        (tally.unhelpful, counted(tally.unhelpful, "unhelpful totem"), one.contributed),
    ):
        if count:
            few = len(givers) <= MOST_NAMED
            who = listed(alphabetical(givers), "or") if few else f"among {len(givers)} givers"
            yield f"Round {one.number}: {what} came from {who}."
    remedy = tally.needs.crisis.remedy
    honest = pile(
        Totem.SUSTENANCE if t is Totem.HUNGER else remedy if tally.needs.is_unhelpful(t) else t
        for t in tally.given
    )
    if cost := replace(tally, given=honest).change - tally.change:
        yield f"Had every gift of round {one.number} been useful, morale would be {cost} higher."


def _vote(one: Round) -> Iterator[str]:
    blocs = one.voted.blocs if one.voted else ()
    accused = next((bloc for bloc in blocs if bloc.target), None)
    if not accused:
        return
    few = len(accused.voters) <= MOST_NAMED
    voters = listed(accused.voters) if few else f"{len(accused.voters)} players"
    if one.exiled:
        yield f"Round {one.number}: {told_plainly(one.exiled)} The votes came from {voters}."
    elif len(accused.voters) > 1:
        yield f"Round {one.number}: {voters} voted against {accused.target}, who stays."
