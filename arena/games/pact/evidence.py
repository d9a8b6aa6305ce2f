"""At the commit, all that a player knows of each of their pacts, gathered in one place."""

from collections.abc import Iterator, Sequence
from typing import Final

from arena.game import Exhibit, View
from arena.games.pact.events import Claimed
from arena.games.pact.forecast import Forecast
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import PAYOFFS, Choice, Trio, partners
from arena.games.pact.scoreboard import conduct
from arena.games.pact.situation import promises_in, with_partners
from arena.games.pact.state import StageName
from arena.talk import Said

# From each partner. The rest of the night's talk is in the prompt too.
LATEST_MESSAGES: Final = 2


def exhibits(view: View) -> list[Exhibit]:
    if not (view.window and view.window.name == StageName.COMMIT):
        return []
    knowledge = Knowledge(view)
    pacts = [trio for trio in knowledge.board.sealed if view.me in trio]
    forecast = Forecast(knowledge)
    return [
        Exhibit(
            f"Your pact {with_partners(knowledge, trio)}",
            [*_promises_and_conduct(knowledge, trio), *_outcomes(knowledge, forecast, trio)],
            _talk(knowledge, trio, pacts),
        )
        for trio in pacts
    ]


def _promises_and_conduct(knowledge: Knowledge, trio: Trio) -> Iterator[str]:
    arrange = knowledge.view.arrange
    yield f"Promises in the huddle: {promises_in(knowledge, trio)}."
    claims = [event for event in knowledge.tonight if type(event) is Claimed]
    in_messages = {
        said.speaker: said.claim.choice
        for said in claims
        if said.claim.is_promise_for(knowledge.round) and said.claim.trio == trio
    }
    if in_messages:
        told = (f"{knowledge.you(name)} {in_messages[name]}" for name in arrange(in_messages))
        yield f"Last promised in a message: {', '.join(told)}."
    if knowledge.history:
        for name in arrange(partners(trio, knowledge.me)):
            yield f"{name}: {conduct(knowledge, name)}."


def _outcomes(knowledge: Knowledge, forecast: Forecast, trio: Trio) -> Iterator[str]:
    one, other = knowledge.view.arrange(partners(trio, knowledge.me))
    ways = {
        "both honor": (),
        f"{one} betrays": (one,),
        f"{other} betrays": (other,),
        "both betray": (one, other),
    }
    yield f"What you would score, and your place if in the other pacts {forecast.premise}:"
    for own in Choice:
        mine = (knowledge.me,) if own is Choice.BETRAY else ()
        outcomes = (
            f"{way}: {PAYOFFS[own][len(them)] * knowledge.multiplier:+},"
            f" {forecast.place(forecast.standings({trio: (*mine, *them)}))}"
            for way, them in ways.items()
        )
        yield f"If you {own}, and {'; '.join(outcomes)}."


def _talk(knowledge: Knowledge, trio: Trio, pacts: Sequence[Trio]) -> list[Said]:
    """The partners' latest messages, but for those that were plainly about another of my pacts."""
    elsewhere = [set(other) for other in pacts if other != trio]

    def is_about_another(said: Said) -> bool:
        if type(said) is Claimed and said.claim.is_promise:
            return said.claim.trio != trio
        return set(said.audience) in elsewhere

    heard = [e for e in knowledge.tonight if isinstance(e, Said) and not is_about_another(e)]
    return [
        said
        for name in knowledge.view.arrange(partners(trio, knowledge.me))
        for said in [said for said in heard if said.speaker == name][-LATEST_MESSAGES:]
    ]
