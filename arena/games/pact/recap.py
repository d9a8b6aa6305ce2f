"""The story of a night, and how each score adds up. Both use public events alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Final

from arena.debrief import Finding, findings
from arena.events import Event
from arena.games.pact.events import Eliminated, Play, Replaced, Revealed, Scored
from arena.games.pact.lies import Lie, latest_lies, told_briefly
from arena.games.pact.margins import missed_by
from arena.games.pact.rules import SLOTS, Choice, PactOptions, partners
from arena.games.pact.scoring import rounds_in
from arena.names import alphabetical
from arena.text import counted, listed, signed

# Fewer, or all in one night, is just bad luck in partners.
GIFTS_TO_REMARK_ON: Final = 3
MOST_REPORTS_TOLD: Final = 3


def recap(events: Sequence[Event]) -> list[Finding]:
    rounds = rounds_in(events)
    scored = [event for event in events if isinstance(event, Scored)][-1]
    cut = [e for e in events if isinstance(e, Eliminated) and e.round == scored.round]
    lies = latest_lies(events)
    reports = [lie for lie in lies if not lie.claim.is_promise]
    told = findings(
        ("The worst betrayal", _worst_betrayal(rounds[-1], scored, cut)),
        ("Broken promises", _broken_promises(lies)),
        ("Changed promises", _changed_promises(events, scored)),
        ("False reports", told_briefly(reports, MOST_REPORTS_TOLD)),
        ("The lone honorable", _lone_honorable(rounds[-1], scored)),
        ("Frozen out", _frozen_out(scored)),
        ("The narrowest escape", _narrowest_escape(scored, cut)),
        ("One-way gifts", _one_way_gifts(rounds)),
    )
    quiet = Finding("A quiet night", ("Every slot was filled, and nobody was betrayed alone.",))
    return told or [quiet]


def sums(options: PactOptions, events: Sequence[Event]) -> dict[str, list[str]]:
    lines = defaultdict(list)
    dawns = (event for event in events if isinstance(event, Scored))
    for pacts, scored in zip(rounds_in(events), dawns, strict=True):
        for row in scored.scores:
            plays = (play for pact in pacts for play in pact.plays if play.player == row.player)
            terms = [f"{play.points:+}" for play in plays]
            if row.missing:
                penalty = row.missing * options.missing_pact_points
                terms.append(f"{penalty:+} for {counted(row.missing, 'missing pact')}")
            total = " ".join(terms)
            if scored.multiplier != 1:
                total = f"({total}) \N{MULTIPLICATION SIGN} {scored.multiplier}"
            lines[row.player].append(f"Round {scored.round}: {total} = {signed(row.score)}")
    return dict(lines)


def _alone(pacts: Sequence[Revealed], choice: Choice) -> list[tuple[Play, list[str]]]:
    """Each play that was the only one of its kind in its pact, with the two partners."""
    return [
        (same[0], partners(pact.trio, same[0].player))
        for pact in pacts
        if len(same := [play for play in pact.plays if play.choice is choice]) == 1
    ]


def _worst_betrayal(
    pacts: Sequence[Revealed], scored: Scored, cut: Sequence[Eliminated]
) -> Iterator[str]:
    out = {gone.player for gone in cut}
    totals = {row.player: row.total for row in scored.scores}

    def cruelty(betrayal: tuple[Play, list[str]]) -> tuple[int, bool, int]:
        play, victims = betrayal
        return (
            len(out.intersection(victims)),
            play.broke_promise,
            -sum(map(totals.__getitem__, victims)),
        )

    if betrayals := _alone(pacts, Choice.BETRAY):
        play, victims = max(betrayals, key=cruelty)
        word = ", after promising to honor" if play.broke_promise else ""
        gone = [name for name in victims if name in out]
        fate = f" {listed(gone)} went out at dawn." if gone else ""
        gain = play.points * scored.multiplier
        yield f"{play.player} took {gain:+} by betraying {listed(victims)}{word}.{fate}"


def _broken_promises(lies: Sequence[Lie]) -> Iterator[str]:
    broken: dict[str, list[Lie]] = defaultdict(list)
    for lie in lies:
        if lie.claim.is_promise:
            broken[lie.liar].append(lie)
    gains = {liar: sum(lie.gain for lie in own) for liar, own in broken.items()}
    for liar in sorted(broken, key=lambda liar: -gains[liar]):
        own, gain = broken[liar], gains[liar]
        heard = listed(alphabetical({name for lie in own for name in lie.listeners}))
        to = "everyone" if any(lie.in_public for lie in own) else heard
        fared = f"{'gained' if gain > 0 else 'lost'} {abs(gain):g}" if gain else "gained nothing"
        yield f"{liar} broke {counted(len(own), 'promise')} to {to}, and {fared} by it."


def _changed_promises(events: Sequence[Event], scored: Scored) -> Iterator[str]:
    taken_back = Counter(
        (event.player, event.choice)
        for event in events
        if type(event) is Replaced and event.round == scored.round
    )
    for (player, choice), count in taken_back.most_common():
        yield f"{player} changed {counted(count, 'promise')} from {choice} to {choice.opposite}."


def _lone_honorable(pacts: Sequence[Revealed], scored: Scored) -> Iterator[str]:
    for play, others in _alone(pacts, Choice.HONOR):
        how = "honored by default" if play.defaulted else "honored"
        gain = play.points * scored.multiplier
        yield f"{play.player} {how} while {listed(others)} betrayed, and took {gain:+}."


def _frozen_out(scored: Scored) -> Iterator[str]:
    for missing in range(SLOTS, 0, -1):
        if rows := [row for row in scored.scores if row.missing == missing]:
            names = [row.player for row in rows]
            cost = rows[0].pact_points * scored.multiplier - rows[0].score
            had = (
                "no pact at all" if missing == SLOTS else f"only {counted(SLOTS - missing, 'pact')}"
            )
            yield f"{listed(names)} had {had}, which cost {cost}{' each' * (len(names) > 1)}."


def _narrowest_escape(scored: Scored, cut: Sequence[Eliminated]) -> Iterator[str]:
    if cut:
        last_out = cut[-1]
        _, how = missed_by(last_out, scored)
        yield f"{last_out.behind} stayed in ahead of {last_out.player} {how}."


def _one_way_gifts(rounds: Sequence[Sequence[Revealed]]) -> Iterator[str]:
    """A gift is a pact in which the giver lost points and the other gained them."""
    gifts: dict[tuple[str, str], list[int]] = defaultdict(list)
    for pact in (pact for pacts in rounds for pact in pacts):
        for giver, taker in permutations(pact.plays, 2):
            if giver.points < 0 < taker.points and not giver.defaulted:
                gifts[giver.player, taker.player].append(pact.round)
    for (giver_name, taker_name), when in gifts.items():
        repeated = len(when) >= GIFTS_TO_REMARK_ON and when[0] < when[-1] == len(rounds)
        if repeated and (taker_name, giver_name) not in gifts:
            yield (
                f"{giver_name} has lost points to {taker_name} in {len(when)} pacts, and never"
                " gained any from them. It may be misplaced trust, or it may be collusion."
            )
