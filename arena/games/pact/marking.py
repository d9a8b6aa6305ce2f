"""How the referee marks, at dawn, the claims that messages have carried."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from arena.events import EVERYONE
from arena.games.pact.claims import Claim, ClaimKind, Mark, Told
from arena.games.pact.events import Claimed, Marked, Replaced, Revealed
from arena.games.pact.rules import Trio, partners
from arena.games.pact.state import State
from arena.memory import Memory


def marks(state: State, huddle: Sequence[Told], *, replacing: bool) -> list[Marked]:
    """Of the claims that are due at the latest dawn, in the order in which they were sent.

    `huddle` is every promise of that night's huddle.
    """
    round_ = len(state.dawns)
    promises: dict[tuple[str, int, Trio], list[Told]] = defaultdict(list)
    for told in (*state.claims, *huddle):
        if told.claim.is_promise:
            promises[told.speaker, told.claim.round, told.claim.trio].append(told)

    # Whoever went out at an earlier dawn is told nothing more in private.
    gone = {one.player for dawn in state.dawns[:-1] for one in dawn.cut}
    marked = []
    for told in (told for told in state.claims if told.due == round_):
        claim, audience = told.claim, told.audience
        pact = next((p for p in state.dawns[claim.round - 1].pacts if p.trio == claim.trio), None)
        made = promises[claim.player, claim.round, claim.trio]
        mark = Mark.VOID if replacing and _is_replaced(told, made) else _mark(told, pact, made)
        readers = audience if audience == EVERYONE else tuple(n for n in audience if n not in gone)
        marked.append(
            Marked(
                audience=readers,
                round=round_,
                claimant=told.speaker,
                listeners=() if audience == EVERYONE else tuple(partners(audience, told.speaker)),
                told_in=told.round,
                claim=claim,
                mark=mark,
            )
        )
    return marked


def still_needed(state: State) -> tuple[Told, ...]:
    """After a dawn: the claims that await a later one, and every promise, for reports of it."""
    return tuple(t for t in state.claims if t.claim.is_promise or t.due > len(state.dawns))


def recalled(memory: Memory) -> Iterator[Told]:
    """By day, the claims that one player remembers. Which window each came in no longer matters."""
    for event in memory.events:
        if type(event) is Marked:
            yield Told(event.claimant, event.audience, event.claim, event.told_in, 0)
        elif type(event) is Claimed:
            yield Told(event.speaker, event.audience, event.claim, memory.night, 0)
        elif type(event) is Replaced:
            claim = Claim(ClaimKind.PROMISE, event.player, event.round, event.trio, event.choice)
            yield Told(event.player, event.trio, claim, event.round, 0)


def _is_replaced(told: Told, promises: Sequence[Told]) -> bool:
    """Whether all who heard this promise were last told the opposite, in a later window.

    A change that is kept from one of them replaces nothing: that one was still deceived.
    """
    heard_by_all = [
        promise
        for promise in (promises if told.claim.is_promise else ())
        if promise.audience == EVERYONE
        or (told.audience != EVERYONE and set(told.audience) <= set(promise.audience))
    ]
    latest = max((promise.when for promise in heard_by_all), default=None)
    last_words = {promise.claim.choice for promise in heard_by_all if promise.when == latest}
    return last_words == {told.claim.choice.opposite}


def _mark(told: Told, pact: Revealed | None, promises: Sequence[Told]) -> Mark:
    """`promises` are those that the subject has made for this pact, replaced ones too."""
    claim = told.claim
    if pact is None or claim.player not in pact.trio:
        return Mark.VOID
    play, was_revealed = pact.play_of(claim.player), told.round > claim.round
    if claim.kind is ClaimKind.REPORT_PROMISE:
        if claim.choice in (play.promise, *(promise.claim.choice for promise in promises)):
            return Mark.TRUE
        had_heard = any(
            promise.when < told.when
            and (promise.audience == EVERYONE or told.speaker in promise.audience)
            for promise in promises
        )
        knew = was_revealed or told.speaker in pact.trio or had_heard
        return Mark.LIE if knew else Mark.MISTAKEN
    can_be_judged = not play.defaulted if claim.is_promise else was_revealed
    if not can_be_judged:
        return Mark.VOID
    # Everyone is shown every choice, so nobody can be mistaken about one.
    return Mark.TRUE if play.choice is claim.choice else Mark.LIE
