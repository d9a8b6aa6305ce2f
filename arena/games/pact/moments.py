"""What decides a match of Pact: a night of betrayals, a boycott, a cut, and the final."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from arena.games.pact.events import Eliminated, Revealed, Score, Scored, Won
from arena.games.pact.margins import gap, missed_by
from arena.games.pact.rules import SLOTS, Choice, partners
from arena.moments import Dawn, Moment, leaders, victory
from arena.names import alphabetical
from arena.text import counted, listed, signed

# What the winner did, and a boycott of the leader or one that puts someone out, count more.
DECISIVE: Final = 2
# A cut weighs this much if a tiebreak decided it, and one less for each point of its margin.
CLOSEST_CUT: Final = 8


def moments(dawns: Sequence[Dawn]) -> Iterator[Moment]:
    *earlier, last = (_Round(dawn) for dawn in dawns)
    (winner,) = leaders(last.dawn.after)
    for number, round_ in enumerate(earlier):
        yield from round_.boycott(earlier[:number])
        yield from round_.betrayals(winner)
        yield from round_.cut(winner)
    yield last.ending(winner, earlier)


class _Round:
    def __init__(self, dawn: Dawn) -> None:
        self.dawn = dawn
        self.pacts = [event for event in dawn.events if isinstance(event, Revealed)]
        self.scored = next(event for event in dawn.events if isinstance(event, Scored))
        self.scores = {row.player: row for row in self.scored.scores}
        self.gone = [event for event in dawn.events if isinstance(event, Eliminated)]

    def betrayed_by(self, player: str) -> list[Revealed]:
        own = (pact for pact in self.pacts if player in pact.trio)
        return [pact for pact in own if pact.play_of(player).choice is Choice.BETRAY]

    def betrayals(self, winner: str) -> Iterator[Moment]:
        """By whoever gained most by theirs, unless the winner came near that."""
        gains = Counter[str]()
        for play in (play for pact in self.pacts for play in pact.plays):
            if play.choice is Choice.BETRAY:
                gains[play.player] += play.points * (DECISIVE if play.player == winner else 1)
        for player, gain in (+gains).most_common(1):
            pacts = self.betrayed_by(player)
            victims = alphabetical({one for pact in pacts for one in partners(pact.trio, player)})
            lies = sum(pact.play_of(player).broke_promise for pact in pacts)
            broken = f", breaking {counted(lies, 'promise')} to honor" if lies else ""
            lines = (
                f"{player} betrayed {listed(victims)}{broken}.",
                self._rise(player),
            )
            title = f"{player} betrays in {counted(len(pacts), 'pact')}"
            yield Moment(self.dawn.night, title, lines, player, others=victims, weight=gain)

    def boycott(self, earlier: Sequence["_Round"]) -> Iterator[Moment]:
        """Of the best placed agent that was left with one pact or none."""
        ranked = (self.scores.get(row.player) for row in self.dawn.before)
        for score in [one for one in ranked if one and one.missing >= SLOTS - 1][:1]:
            player, cost = score.player, -self._penalty(score)
            betrayed = [pact for round_ in earlier for pact in round_.betrayed_by(player)]
            lies = sum(pact.play_of(player).broke_promise for pact in betrayed)
            broken = f", and broken {counted(lies, 'promise')}" if lies else ""
            why = f"{player} had betrayed in {counted(len(betrayed), 'pact')}{broken}. "
            had = "no pact at all" if score.missing == SLOTS else f"only 1 of the {SLOTS} pacts"
            is_out = any(one.player == player for one in self.gone)
            lines = (
                f"{why if betrayed else ''}A pact needs willing partners, and {player} got {had}.",
                f"The missing pacts cost {counted(cost, 'point')}. In all, {player} went from"
                f" {score.total - score.score} to {score.total}{', and out' * is_out}.",
            )
            weight = cost * (DECISIVE if is_out or player in leaders(self.dawn.before) else 1)
            again = any(round_.scores[player].missing >= SLOTS - 1 for round_ in earlier)
            title = f"{player} is frozen out{' again' * again}"
            yield Moment(self.dawn.night, title, lines, player, False, weight=weight)

    def cut(self, winner: str) -> Iterator[Moment]:
        if self.gone:
            closest = self.gone[-1]
            safe, names = closest.behind, [one.player for one in self.gone]
            margin, how = missed_by(closest, self.scored)
            lines = (
                f"{safe} stayed in on {self.scores[safe].total}, ahead of {closest.player} {how}.",
                f"The lowest totals went out: {listed(names)}.",
            )
            weight = max(CLOSEST_CUT - margin, 1) * (DECISIVE if safe == winner else 1)
            yield Moment(self.dawn.night, f"{safe} survives the cut", lines, safe, weight=weight)

    def ending(self, winner: str, earlier: Sequence["_Round"]) -> Moment:
        won = next(event for event in self.dawn.events if isinstance(event, Won))
        times, second = self.scored.multiplier, self.scores[won.ahead_of]
        own, count = self.scores[winner], len(self.betrayed_by(winner))
        deed = f"betrayed in {counted(count, 'pact')}" if count else "betrayed nobody"
        nights = listed(signed(round_.scores[winner].score) for round_ in (*earlier, self))
        lead = own.total - own.score - (second.total - second.score)
        began = f"{winner} began the final {gap(lead, second.player)}."
        doubled = f", where points count \N{MULTIPLICATION SIGN}{times}," if times != 1 else ""
        tie = f", and {won.decided_by} decided it" if own.total == second.total else ""
        lines = [
            f"In the final{doubled} {winner} {deed} and scored {signed(own.score)}, to"
            f" {second.player}'s {signed(second.score)}.",
            f"{winner} ends on {own.total}, and {second.player} on {second.total}{tie}.",
        ]
        if earlier:
            lines = [began, *lines, f"Night by night, {winner} scored {nights}."]
        return Moment(self.dawn.night, victory([winner]), tuple(lines), winner)

    def _penalty(self, score: Score) -> int:
        return score.score - score.pact_points * self.scored.multiplier

    def _rise(self, player: str) -> str:
        before, after = (
            next(row.place for row in rows if row.player == player)
            for rows in (self.dawn.before, self.dawn.after)
        )
        score = self.scores[player]
        was = f"from place {before} " if before and before != after else ""
        now = "into the lead" if after == 1 and before != 1 else f"to place {after}"
        move = f"went {was}{now}" if was or not before else f"kept place {after}"
        return f"{player} scored {signed(score.score)} that night, and {move}, on {score.total}."
