"""Where a player stands, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from arena.game import View
from arena.games.auragons.duels import opponents
from arena.games.auragons.events import Requested
from arena.games.auragons.hands import COLOURS, held, in_words
from arena.games.auragons.history import PlayedRound, duels_in, history
from arena.games.auragons.knowledge import checked, expected_points, possible_counts, seen_odds
from arena.games.auragons.rules import POINTS, AuragonsOptions, Outcome, StageName
from arena.games.auragons.statements import Topic
from arena.ranking import Standing
from arena.situation import NOBODY_WILL_READ, countdown, margin, talk_timing
from arena.text import counted, listed

_NEXT: Final = {
    StageName.APPROACH: "the reply",
    StageName.REPLY: "the duel, so no answer can come before you attack",
    StageName.DUEL: "after this round's duels",
}


def scoreboard(view: View) -> str:
    rounds, me = history(view.memory.events), view.me
    attacks = Counter((duel.attacker, duel.defender) for duel in duels_in(rounds))
    checks = Counter(
        (told.speaker, right) for played in rounds for told, right in checked(played, me).items()
    )

    def facts(row: Standing) -> Iterator[str]:
        name = row.player
        yield f"score {row.score}"
        if attacks[name, me]:
            yield f"attacked you {counted(attacks[name, me], 'time')}"
        if attacks[me, name]:
            yield f"you attacked them {counted(attacks[me, name], 'time')}"
        if checks[name, True] or checks[name, False]:
            yield f"your checks found {checks[name, True]} right and {checks[name, False]} wrong"

    return "\n".join(view.table(facts))


def situation(view: View, options: AuragonsOptions) -> str:
    rounds = history(view.memory.events)
    played = rounds[-1]
    if played.ended:
        return f"The match ended in round {played.round}."
    lines = [
        f"{countdown('Round', played.round, options.rounds)} {_race(view, options, played.round)}",
        f"You hold {in_words(played.openings[view.me].hand)}.",
    ]
    if not view.window:
        return "\n".join(lines)
    stage = StageName(view.window.name)
    lines += [*_rivals_hands(view, rounds), _attacks(view, rounds)]
    if stage is StageName.REPLY:
        lines += _replies(view, rounds)
    is_last = stage is StageName.DUEL and played.round == options.rounds
    return "\n".join((*lines, NOBODY_WILL_READ if is_last else talk_timing(view, _NEXT[stage])))


def secrets(view: View) -> list[str]:
    rounds = history(view.memory.events)
    if rounds[-1].ended:
        return []
    own = rounds[-1].openings[view.me]
    return [
        f"{view.me} holds {in_words(own.hand)}.",
        f"Its dream for round {own.round}: {own.dream}.",
        *_rivals_hands(view, rounds),
    ]


def _race(view: View, options: AuragonsOptions, round_: int) -> str:
    scores = {row.player: row.score for row in view.standings}
    lead = margin(view, str, scores.keys() - {view.me})
    prize, _ = POINTS[Outcome.WON]
    near = view.arrange(name for name in scores if scores[name] + prize >= options.goal)
    names = listed("you" if name == view.me else name for name in near)
    could_end_early = near and round_ < options.rounds
    warning = f" One win could take {names} to the goal." if could_end_early else ""
    return f"On a score of {scores[view.me]}, {lead}.{warning}"


def _rivals_hands(view: View, rounds: Sequence[PlayedRound]) -> Iterator[str]:
    """For each rival: what they can hold, by what was seen, and what has been said of that."""
    trust = rounds[-1].trust_of(view.me)
    for rival in view.arrange(trust):
        topics = [Topic(rival, colour) for colour in COLOURS]
        counts = (f"{_span(possible_counts(rounds, view.me, one))} {one.colour}" for one in topics)
        hearsay = "; ".join(word for topic in topics for word in _hearsay(rounds, view.me, topic))
        heard = f" Heard: {hearsay}." if hearsay else ""
        yield f"{rival} (trust {trust[rival]}) must hold {listed(counts)}.{heard}"


def _hearsay(rounds: Sequence[PlayedRound], me: str, topic: Topic) -> list[str]:
    """This round's statements on a topic; or else last round's, unless they were checked."""
    for known, when, was in ((rounds, "", "is"), (rounds[:-1], " last round", "was then")):
        if not known:
            break
        played, possible = known[-1], possible_counts(known, me, topic)
        if words := [
            f"{said.count} {topic.colour}, {said.certainty}, from {told.speaker}{when}"
            + ("" if said.count in possible else f" (you know that it {was} false)")
            for told in played.heard_by(me)
            if (said := told.statement).topic == topic and told not in checked(played, me)
        ]:
            return list(dict.fromkeys(words))
    return []


def _attacks(view: View, rounds: Sequence[PlayedRound]) -> str:
    colours, averages = held(rounds[-1].openings[view.me].hand), []
    for rival in (name for name in view.order if name != view.me):
        odds = seen_odds(rounds, view.me, rival)
        points = (f"{colour} {expected_points(odds, colour):+z.1f}" for colour in colours)
        averages.append(f"on {rival}, {', '.join(points)}")
    return f"Your own expected points, by your dreams and duels alone: {'; '.join(averages)}."


def _replies(view: View, rounds: Sequence[PlayedRound]) -> Iterator[str]:
    requests = [_reply(one) for one in rounds[-1].requests if one.receiver == view.me]
    yield f"You can {'; '.join(requests)}." if requests else "You have no ask or deal to answer."
    if met := opponents(view.me, duels_in(rounds[-2:-1])):
        yield f"You can send news of {listed(view.arrange(met), 'or')}."


def _reply(request: Requested) -> str:
    if request.offered is None:
        return f"answer {request.sender} on {request.wanted}"
    return f"accept {request.sender}'s deal, stating {request.wanted} to hear {request.offered}"


def _span(counts: Sequence[int]) -> str:
    return f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
