"""Whom the table has cause to refuse. It rests on the public record, so the bots agree on it."""

from typing import Final

from arena.games.pact.claims import Claim, ClaimKind
from arena.games.pact.events import Claimed, Marked, Revealed
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import Choice
from arena.talk import Certainty

# So many wrongs bring a boycott though nobody calls for one.
FLAGRANT: Final = 2
# A wrong is forgotten after so many nights.
REMEMBERED: Final = 2
# Four can fill each other's slots, and three can't.
FEWEST_LEFT: Final = 4


def wrongs(knowledge: Knowledge) -> dict[str, list[Revealed]]:
    """By living player, the pacts that they have lately betrayed without cause."""
    found: dict[str, list[Revealed]] = {}
    living, since = knowledge.totals, knowledge.round - REMEMBERED
    # The first round in which one player betrayed another.
    struck: dict[tuple[str, str], int] = {}
    for pact in knowledge.history:
        for play in pact.plays:
            if play.choice is Choice.BETRAY:
                name, has_cause = play.player, False
                for other in pact.plays:
                    if other is not play:
                        struck.setdefault((name, other.player), pact.round)
                        has_cause |= struck.get((other.player, name), pact.round) < pact.round
                        has_cause |= other.promise is Choice.BETRAY
                if not has_cause and pact.round >= since and name in living:
                    found.setdefault(name, []).append(pact)
    return found


def outcasts(knowledge: Knowledge, own: Claim | None = None) -> list[str]:
    """Those to refuse tonight, worst first. `own` is an accusation that it is about to make."""
    if knowledge.round == 1 or not (known := wrongs(knowledge)):
        return []
    totals, leader = knowledge.totals, leader_of(knowledge)
    # Tonight's claims are in messages, and earlier nights' in their marks.
    events = knowledge.view.memory.events
    heard = [event.claim for event in events if type(event) is Claimed or type(event) is Marked]
    accused = {
        claim.player
        for claim in (*heard, own)
        if claim and is_accusation(claim)
        for pact in known.get(claim.player, ())
        if (pact.round, pact.trio) == (claim.round, claim.trio)
    }
    guilt = {
        name: (len(pacts), totals[name])
        for name, pacts in known.items()
        if len(pacts) >= FLAGRANT or name == leader or name in accused
    }
    worst = sorted(guilt, key=guilt.__getitem__, reverse=True)
    room = len(totals) - FEWEST_LEFT
    # Those who are level are treated alike, so that no name is favoured.
    spared = guilt[worst[room]] if len(worst) > room else (0, 0)
    return [name for name in worst if guilt[name] > spared]


def grievance(knowledge: Knowledge) -> Claim | None:
    """An accusation of the best placed of those who wronged it last night, while it honored."""
    me, last, known = knowledge.me, knowledge.round - 1, wrongs(knowledge)
    for row in knowledge.view.ranked if known else ():
        for pact in known.get(row.player, ()):
            if pact.round == last and me in pact.trio and pact.play_of(me).choice is Choice.HONOR:
                kind, choice = ClaimKind.REPORT_CHOICE, Choice.BETRAY
                return Claim(kind, row.player, last, pact.trio, choice, Certainty.SURE)
    return None


def is_accusation(claim: Claim) -> bool:
    return claim.kind is ClaimKind.REPORT_CHOICE and claim.choice is Choice.BETRAY


def leader_of(knowledge: Knowledge) -> str | None:
    """The one who is ahead on points, if anyone is."""
    first, second, *_ = knowledge.view.standings
    return first.player if first.score > second.score else None
