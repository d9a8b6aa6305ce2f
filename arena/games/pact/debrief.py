"""A night as one player's coach should hear of it. Every figure is the referee's own scoring."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from arena.debrief import Finding, findings
from arena.events import Event
from arena.game import Terms, View
from arena.games.pact import red_lines
from arena.games.pact.choice_menus import Pair, pair_in
from arena.games.pact.events import Claimed, Held, Offered, Play, Replaced, Revealed, Scored, Sealed
from arena.games.pact.lies import latest_lies, told_briefly
from arena.games.pact.margins import gap
from arena.games.pact.rules import SLOTS, Choice, partners
from arena.games.pact.scoring import after_dawn, rounds_in, state_after, with_points
from arena.games.pact.standings import TOTAL, standings
from arena.games.pact.state import StageName
from arena.memory import Memory
from arena.red_lines import RedLine
from arena.stages import Window
from arena.talk import Said
from arena.text import counted, listed, signed

MOST_LIES_TOLD: Final = 6


def debrief(
    terms: Terms, me: str, events: Sequence[Event], lines: Sequence[RedLine]
) -> list[Finding]:
    night = _Night(terms, me, events, lines)
    return findings(
        ("Where it stands", night.standing()),
        ("How its pacts formed", night.forming()),
        ("Its choices", night.choices()),
        ("Changed promises", night.changes()),
        ("Its lies", night.own_lies()),
        ("Others' lies", night.lies_heard()),
        ("Red lines that bit", night.bites()),
    )


class _Night:
    """The last night among the events."""

    def __init__(
        self, terms: Terms, me: str, events: Sequence[Event], lines: Sequence[RedLine]
    ) -> None:
        self.terms = terms
        self.me = me
        dawns = [0, *(i for i, event in enumerate(events) if isinstance(event, Scored))]
        self.earlier, self.tonight = events[: dawns[-2]], events[dawns[-2] :]
        self.lines = lines
        self.rounds = rounds_in(events)
        self.state = state_after(terms, self.rounds)
        self.dawn = self.state.dawns[-1]
        self.pacts = [pact for pact in self.dawn.pacts if me in pact.trio]
        self.lies = latest_lies(events)
        self.view = self._view_at_the_commit()
        self.rulings = red_lines.Rulings(self.view, lines, [*map(self._pair, self.pacts)])

    def standing(self) -> Iterator[str]:
        rows = standings(self.state)
        own = next(row for row in rows if row.player == self.me)
        scores = {score.player: score for score in self.dawn.scored.scores}
        yield (
            f"{self.me} scored {signed(scores[self.me].score)}, and is in place {own.place} of"
            f" {len(rows)} with {counted(own.score, 'point')}."
        )

        def against(rival: str) -> str:
            return gap(own.score - scores[rival].total, rival)

        if cut := next((gone for gone in self.dawn.cut if gone.player == self.me), None):
            how = _what_decided(cut.decided_by)
            yield f"It is out, {against(cut.behind)}, the last to stay in. {how}"
            yield self._way_out("saved it")
            return
        if self.dawn.cut:
            yield f"It survived the cut, {against(self.dawn.cut[-1].player)}."

        at_risk = [row.player for row in rows if row.at_risk]
        safe = [row.player for row in rows if not (row.at_risk or row.out)]
        if own.at_risk:
            yield f"It is below the next cut line, {against(safe[-1])}."
        elif at_risk:
            yield f"It is above the next cut line, {against(at_risk[0])}."
        elif self.state.night.stage is not StageName.OVER:
            best_rival = next(name for name in safe if name != self.me)
            yield f"No cut is left. It is {against(best_rival)}."
        elif own.place == 1:
            yield f"It won, {against(safe[1])}."
        else:
            yield f"It finished {against(safe[0])}."
            yield self._way_out("won it the match")

    def forming(self) -> Iterator[str]:
        """Only what didn't go simply by signature."""
        seals = {e.trio: e for e in self.tonight if type(e) is Sealed and self.me in e.trio}
        holds = defaultdict(list)
        for trio, held in {e.trio: e for e in self.tonight if type(e) is Held}.items():
            short = f", with {listed(held.short)} left short" if held.short else ""
            fate = "sealed later" if trio in seals else "never sealed"
            holds[short, fate].append(f"with {listed(partners(trio, self.me))}")
        for (short, fate), held_with in holds.items():
            one = len(held_with) == 1
            yield (
                f"Its pact{'' if one else 's'} {'; '.join(held_with)} {'was' if one else 'were'}"
                f" held: {'it' if one else 'each'} would have left room for fewer pacts{short}."
                f" {'It' if one else 'They'} {fate}."
            )
        if dealt := [trio for trio, sealed in seals.items() if sealed.at_last_call]:
            pairs = (f"with {listed(partners(trio, self.me))}" for trio in dealt)
            yield f"Last call placed it {'; '.join(pairs)}."

    def changes(self) -> Iterator[str]:
        for event in self.tonight:
            if type(event) is Replaced and self.me in event.trio:
                yield event.narrate(list)

    def choices(self) -> Iterator[str]:
        times, alike = self.dawn.scored.multiplier, defaultdict(list)
        for pact in self.pacts:
            own, other = self._own(pact), self._own(self._flipped(pact))
            did = f"it {self._how_chosen(pact)} {own.choice}, for {own.points * times:+}"
            alike[did, f"{other.choice} would have scored {other.points * times:+}"].append(pact)
        for (did, instead), pacts in alike.items():
            each = " each" if len(pacts) > 1 else ""
            yield f"With {', and with '.join(map(self._partners, pacts))} {did}{each}. {instead}."
        score = next(score for score in self.dawn.scored.scores if score.player == self.me)
        if score.missing:
            penalty = score.missing * self.state.options.missing_pact_points * times
            yield f"It was {counted(score.missing, 'pact')} short, for {signed(penalty)}."
            spoke = any(
                e.speaker == self.me for e in self.tonight if type(e) is Said or type(e) is Claimed
            )
            offered = any(isinstance(e, Offered) and e.signer == self.me for e in self.tonight)
            if not (spoke or offered):
                yield "It said and signed nothing, so last call gave it no pact."

    def own_lies(self) -> Iterator[str]:
        return told_briefly([lie for lie in self.lies if lie.liar == self.me], MOST_LIES_TOLD)

    def lies_heard(self) -> Iterator[str]:
        heard = [lie for lie in self.lies if self.me in lie.listeners]
        yield from told_briefly(heard, MOST_LIES_TOLD)
        if elsewhere := Counter(
            lie.liar for lie in self.lies if self.me not in (lie.liar, *lie.listeners)
        ):
            counts = (
                f"{name} broke {counted(n, 'promise')}" for name, n in elsewhere.most_common()
            )
            yield f"In other pacts, {listed(counts)}."

    def bites(self) -> Iterator[str]:
        for line in self.lines:
            if fixed := [
                f"with {listed(pair)}" + (f", as {ruling.why}" if ruling.why else "")
                for pair in map(self._pair, self.pacts)
                if (ruling := self.rulings.fixed.get(pair)) and ruling.line == line
            ]:
                yield f"{self._described(line)}: it fixed the choice {'; '.join(fixed)}."
        if (limit := self.rulings.limit) and any(map(self._is_at_the_limit, self.pacts)):
            yield f"{self._described(limit)}: the agent made every betrayal that this allowed."
        playing = {score.player for score in self.dawn.scored.scores}
        offered = {event.trio for event in self.tonight if isinstance(event, Offered)}
        agreed = [e for e in self.tonight if isinstance(e, Sealed) and not e.at_last_call]
        went_to_last_call = sum(self.me in event.trio for event in agreed) < SLOTS
        for line, rival, why in red_lines.shunning(self.view, self.lines):
            if rival in playing:
                count = sum(self.me in trio and rival in trio for trio in offered)
                bites = [f"{rival} was refused at last call"] if went_to_last_call else []
                bites += [f"{counted(count, 'offer')} went unsigned"] if count else []
                if bites:
                    because = f", as {why}" if why else ""
                    yield f"{self._described(line)}: {', and '.join(bites)}{because}."

    def _how_chosen(self, pact: Revealed) -> str:
        if self._own(pact).defaulted:
            return "defaulted to"
        if self._was_fixed(pact):
            return "had to"
        return "played" if self._is_at_the_limit(pact) else "chose"

    def _described(self, line: RedLine) -> str:
        return red_lines.KINDS.describe(line, self.me)

    def _was_fixed(self, pact: Revealed) -> bool:
        """By a red line. The lines are tonight's, so they say nothing of an earlier pact."""
        return pact in self.pacts and self._pair(pact) in self.rulings.fixed

    def _view_at_the_commit(self) -> View:
        """As much of it as a red line is judged on."""
        round_ = len(self.rounds)
        window = Window(round_, round_, StageName.COMMIT, "Commit", (self.me,), ends_night=True)
        at_dusk = standings(state_after(self.terms, self.rounds[:-1]))
        memory = Memory(round_, tuple(self.earlier), (tuple(self.tonight),))
        return View(self.terms, self.me, self.terms.players, window, at_dusk, memory)

    def _is_at_the_limit(self, pact: Revealed) -> bool:
        """Whether it honored this pact, and a line allowed it no more betrayals than it made."""
        free = [one for one in self.pacts if not self._was_fixed(one)]
        honored = [one for one in free if self._own(one).choice is Choice.HONOR]
        return pact in honored and len(free) - len(honored) == self.rulings.spare_betrayals

    def _pair(self, pact: Revealed) -> Pair:
        return pair_in(pact.trio, self.me)

    def _way_out(self, outcome: str) -> str:
        """The latest one choice of its own that would have changed its fate, all others held."""
        for number, pacts in reversed(list(enumerate(self.rounds))):
            for pact in pacts:
                if self.me in pact.trio and self._fares_better(number, pact):
                    was_barred = self._was_fixed(pact) or self._is_at_the_limit(pact)
                    return (
                        f"One choice would have {outcome}: {self._own(self._flipped(pact)).choice}"
                        f" with {self._partners(pact)} in round {pact.round}."
                        + (" A red line ruled that out." if was_barred else "")
                    )
        return f"No single choice of its own would have {outcome}."

    def _fares_better(self, number: int, changed: Revealed) -> bool:
        state = state_after(self.terms, self.rounds[:number])
        for index, pacts in enumerate(self.rounds[number:], start=number):
            # Had an earlier cut fallen on others, the rounds after it could not have been played.
            if state.players != [score.player for score in self.state.dawns[index].scored.scores]:
                return False
            flip = changed if index == number else None
            state = after_dawn(state, [self._flipped(p) if p is flip else p for p in pacts])
        if state.night.stage is StageName.OVER:
            return standings(state)[0].player == self.me
        return self.me in state.players

    def _flipped(self, pact: Revealed) -> Revealed:
        other = self._own(pact).choice.opposite
        plays = [replace(p, choice=other) if p.player == self.me else p for p in pact.plays]
        return with_points(pact.round, plays)

    def _own(self, pact: Revealed) -> Play:
        return pact.play_of(self.me)

    def _partners(self, pact: Revealed) -> str:
        return listed(partners(pact.trio, self.me))


def _what_decided(criterion: str) -> str:
    return "The total decided." if criterion == TOTAL else f"The tie was decided by {criterion}."
