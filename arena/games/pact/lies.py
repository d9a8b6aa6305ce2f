"""Who lied, to whom, and what came of it, as far as one reader's events tell."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from arena.events import Event
from arena.games.pact.claims import Claim, ClaimKind, Mark
from arena.games.pact.events import Marked, Revealed, Scored
from arena.games.pact.rules import TEMPTATION, Choice, partners
from arena.names import alphabetical
from arena.text import listed


class Lie(NamedTuple):
    """One falsehood, however often it was repeated."""

    # Of the dawn that exposed it.
    round: int
    liar: str
    listeners: tuple[str, ...]
    in_public: bool
    claim: Claim
    # For a promise, the points over what keeping it would have scored. For a report, the liar's
    # score on the night that it was told, less the mean of its listeners'.
    gain: float

    @property
    def paid(self) -> bool:
        return self.gain > 0

    @property
    def to(self) -> str:
        return "everyone" if self.in_public else listed(self.listeners)

    @property
    def outcome(self) -> str:
        size = f"{abs(self.gain):g}"
        if self.claim.is_promise:
            return f"Breaking it {'gained' if self.paid else 'cost'} {size}."
        lead = f"{size} {'more' if self.paid else 'less'} than" if self.gain else "the same as"
        them = self.to if len(self.listeners) == 1 else "their mean"
        return f"That night {self.liar} scored {lead} {them}."

    @property
    def words(self) -> str:
        # Dawn has come for whatever was marked a lie.
        return self.claim.narrate(list, is_past=True)

    @property
    def sentence(self) -> str:
        return f"{self.liar} told {self.to} that {self.words}. {self.outcome}"


def lies_in(events: Sequence[Event]) -> list[Lie]:
    """Oldest first. `events` run from the start."""
    pacts = {(e.round, e.trio): e for e in events if type(e) is Revealed}
    dawns = {e.round: e for e in events if type(e) is Scored}
    tellings: dict[tuple[int, str, Claim], list[Marked]] = {}
    for told in (one for one in marked_claims(events) if one.mark is Mark.LIE):
        falsehood = replace(told.claim, certainty=None)
        tellings.setdefault((told.round, told.claimant, falsehood), []).append(told)

    lies = []
    for (round_, liar, claim), told_as in tellings.items():
        scores = {row.player: row.score for row in dawns[min(t.told_in for t in told_as)].scores}
        heard = {name for told in told_as for name in told.listeners or partners(scores, liar)}
        if claim.is_promise:
            pact = pacts[claim.round, claim.trio]
            gain = _gain_by_choice(pact, liar) * dawns[round_].multiplier
        else:
            gain = round(scores[liar] - fmean(scores[name] for name in heard), 1)
        in_public = not all(told.listeners for told in told_as)
        lies.append(Lie(round_, liar, alphabetical(heard), in_public, claim, gain))
    return lies


def latest_lies(events: Sequence[Event]) -> list[Lie]:
    """Those that the last dawn among the events exposed, the best paid first."""
    dawns = sum(type(event) is Scored for event in events)
    return sorted((lie for lie in lies_in(events) if lie.round == dawns), key=lambda lie: -lie.gain)


def told_briefly(lies: Sequence[Lie], most: int) -> Iterator[str]:
    yield from (lie.sentence for lie in lies[:most])
    if rest := Counter(lie.liar for lie in lies[most:]):
        yield f"Besides, {listed(f'{liar} told {count}' for liar, count in rest.most_common())}."


def marked_claims(events: Sequence[Event]) -> Iterator[Marked]:
    """A huddle's promise has no event for its mark: the reveal gives it."""
    for event in events:
        if type(event) is Marked:
            yield event
        elif type(event) is Revealed:
            for play in event.plays:
                if play.promise and play.mark:
                    yield Marked(
                        audience=event.audience,
                        round=event.round,
                        claimant=play.player,
                        listeners=tuple(partners(event.trio, play.player)),
                        told_in=event.round,
                        claim=Claim(
                            ClaimKind.PROMISE, play.player, event.round, event.trio, play.promise
                        ),
                        mark=play.mark,
                    )


def _gain_by_choice(pact: Revealed, player: str) -> float:
    """What their choice scored, over the other one."""
    own = pact.play_of(player)
    others = sum(play.choice is Choice.BETRAY for play in pact.plays if play is not own)
    return TEMPTATION[others] if own.choice is Choice.BETRAY else -TEMPTATION[others]
