"""All that the bots say. It rests on public events and a wish, and never on a team or a role."""

from collections.abc import Iterator
from typing import Final

from arena.bot import answer_once
from arena.games.boreal.bots.council import SAVES_FROM, Council
from arena.games.boreal.bots.shares import drive, is_in_reach
from arena.games.boreal.bots.square import Square
from arena.games.boreal.objectives import OBJECTIVES
from arena.games.boreal.rules import StageName, Team
from arena.games.boreal.totems import Totem
from arena.menu import Move
from arena.talk import ALL, Said
from arena.text import counted, listed

REQUESTS: Final = {totem: f"I would like {totem}, if you can spare any." for totem in Totem}
_ASKED_FOR: Final = {words: totem for totem, words in REQUESTS.items()}
BY_DEEDS: Final = (
    "I never say what I hold, and I vote by gifts and ballots alone. For a totem, ask in the"
    f" Morning from round {SAVES_FROM} on, in just these words: {REQUESTS[Totem.JOY]}"
)
# A longer list of names points at nobody.
MOST_NAMED: Final = 3


def speech(council: Council) -> list[Move]:
    lines = list(_remarks(council.square, council.me))
    is_asking = council.stage is StageName.MORNING and council.now.number >= SAVES_FROM
    if is_asking and (wish := _wish(council)):
        lines.append(REQUESTS[wish])
    # To answer a mate would put off the answer to a villager, who could notice.
    answer = answer_once(council.cue, BY_DEEDS, ignoring=council.winter.wolves)
    return [*({"to": ALL, "text": line} for line in lines), *answer]


def requests(council: Council) -> dict[str, Totem]:
    """What each rival has asked for in this round, in the set words."""
    talk = (said for said in council.now.all(Said) if said.speaker != council.me)
    return {said.speaker: _ASKED_FOR[said.text] for said in talk if said.text in _ASKED_FOR}


def _wish(council: Council) -> Totem | None:
    """A wolf acts out a villager's objective. Nobody says how many it lacks, or stops asking."""
    objective = council.card.objective
    if objective.team is Team.WOLVES:
        objective = council.luck.pick(OBJECTIVES[Team.VILLAGE], "cover")
    return objective.hoard


def _remarks(square: Square, me: str) -> Iterator[str]:
    """Each is left to one speaker, drawn by lot, so that the table hears it once."""
    if square.stage is StageName.MORNING and me == square.dice.pick(square.living, "tally"):
        yield from _on_the_last_tally(square, me)
    if square.stage is not StageName.NOON:
        return
    if me == square.dice.pick(square.living, "crisis"):
        yield _on_the_crisis(square)
    first, second = square.dice.shuffled(square.living, "accuser")[:2]
    if me in (first, second) and (accused := square.accused):
        blame = square.blame
        if me == (second if first == accused else first):
            yield (
                f"{accused} bears {blame[accused]:.1f} of the blame for"
                f" {counted(round(sum(blame.values())), 'spoiled gift')}. That is cause for a vote."
            )


def _on_the_last_tally(square: Square, me: str) -> Iterator[str]:
    if not (last := square.last) or not last.tallied:
        return
    tally = last.tallied.tally
    for spoiled, givers, deed in (
        (tally.hunger and f"{tally.hunger} hunger", last.fed, "fed us"),
        (
            tally.unhelpful and counted(tally.unhelpful, "unhelpful totem"),
            last.contributed,
            "contributed",
        ),
    ):
        most = max(givers.values(), default=0)
        names = [name for name, gifts in givers.items() if gifts == most]
        names = [name for name in names if name != me] + ["I"] * (me in names)
        if spoiled and len(names) <= MOST_NAMED:
            yield f"We were given {spoiled} last sun, and {listed(names)} {deed} most."


def _on_the_crisis(square: Square) -> str:
    needs = square.needs
    if needs.is_famine:
        given, wanted, what = drive(square, "fed").given, needs.required_food, "food"
    else:
        given, wanted, what = drive(square, "contributed").given, needs.points, needs.crisis.remedy
    if given >= wanted:
        return f"We have the {wanted} {what} that we need, unless some is spoiled."
    count = f"We have at most {given} of {wanted} {what}."
    if is_in_reach(square):
        return f"{count} It is in reach, so give more if you can."
    return f"{count} The {needs.crisis.title()} looks out of reach."
