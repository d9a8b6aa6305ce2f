"""Every game's conditions, in random matches, against a plain restatement of each.

The restatements read the match's whole list of events, and not the player's memory.
"""

from collections import Counter
from random import Random

import pytest

from arena import schema
from arena.events import visible
from arena.game import Terms
from arena.games import GAMES
from arena.games.pact.choice_menus import key_of
from arena.match import Match
from arena.red_lines import RedLine
from nightpact.conformance.playouts import sample
from tests.arena.games.pact.script import NAMES, PACT

TABLES = {
    "pact": (7, {"talk_windows": 1, "huddle_windows": 2}),
    "trust": (6, {"rounds": 8, "discussion_windows": 1}),
    "weapons": (8, {"turns": 24, "talk_windows": 0}),
    "boreal": (6, {}),
    "auragons": (5, {"rounds": 4}),
}


class Facts:
    def __init__(self, match, me):
        self.match, self.me, self.night = match, me, match.window.night
        self.events = visible(match.events, me)
        self.rows = {row.player: row for row in match.standings}

    def of(self, *kinds):
        return [event for event in self.events if event.kind in kinds]

    def is_first(self, name):
        places = [row.place for row in self.rows.values() if not row.out]
        return self.rows[name].place == 1 and not self.rows[name].out and set(places) != {1}

    def choices(self, rival):
        """The rival's own in Pact, each with its round and its pact."""
        return [
            (pact.round, pact.trio, play.choice)
            for pact in self.of("revealed")
            for play in pact.plays
            if play.player == rival and not play.defaulted
        ]

    def betrayed_me_in(self, rival):
        return [
            n for n, trio, choice in self.choices(rival) if self.me in trio and choice == "BETRAY"
        ]

    def betrays_over(self, rival, percent):
        made = [choice == "BETRAY" for _, _, choice in self.choices(rival)]
        return bool(made) and sum(made) / len(made) > percent / 100

    def promise(self, player, pair):
        dawns = [n for n, event in enumerate(self.events) if event.kind == "scored"]
        last, trio = None, {self.me, *pair}
        for event in self.events[max(dawns, default=0) :]:
            if event.kind in ("promised", "promise_changed"):
                if (event.player, set(event.trio)) == (player, trio):
                    last = event.choice
            elif event.kind == "claimed":
                claim = event.claim
                is_own = event.speaker == claim.player == player
                if is_own and (claim.round, set(claim.trio)) == (self.night, trio):
                    last = claim.choice
        return last

    def near_cut(self, points):
        doomed = [row.score for row in self.rows.values() if row.at_risk]
        return bool(doomed) and self.rows[self.me].score - max(doomed) <= points

    def holds(self, condition, rival, pair=()):
        name, _, number = condition.partition(":")
        me, n, of = self.me, int(number or 0), self.of
        if name.startswith("never_"):
            return not self.holds(name.removeprefix("never_"), rival)
        return {
            "leads": lambda: self.is_first(rival),
            "leading": lambda: self.is_first(me),
            "before_night": lambda: self.night < n,
            "from_night": lambda: self.night >= n,
            "round": lambda: self.night == n,
            "from_round": lambda: self.night >= n,
            "final": lambda: self.night == len(self.match.terms.options.multipliers),
            "near_cut": lambda: self.near_cut(n),
            "betrayed_me": lambda: bool(self.betrayed_me_in(rival)),
            "betrayed_me_last_night": lambda: self.night - 1 in self.betrayed_me_in(rival),
            "betrays_over": lambda: self.betrays_over(rival, n),
            "promised_to_betray": lambda: self.promise(rival, pair) == "BETRAY",
            "spied_on_me": lambda: any(e.target == me and rival in e.payers for e in of("spied")),
            "killed": lambda: any(rival in e.payers for e in of("killed")),
            "harmed_me": lambda: any(
                (e.player, hit.player) == (me, rival) for e in of("wounded") for hit in e.damage
            ),
            "gave_to_me": lambda: (
                (rival, me)
                in [(e.player, e.recipient) for e in of("gave")]
                + [(e.giver, e.taker) for e in of("handed")]
            ),
            "voted_against_me": lambda: any(
                b.target == me and rival in b.voters for e in of("voted") for b in e.blocs
            ),
            "fellow_wolf": lambda: (
                {me, rival}
                <= {e.player for e in self.match.events if e.kind == "dealt" and e.team == "wolves"}
            ),
            "attacked_me": lambda: any(
                (d.attacker, d.defender) == (rival, me) for e in of("fought") for d in e.duels
            ),
        }[name]()


def offered(terms):
    sizes = terms.game.field_sizes(terms.options, len(terms.players))
    sides = (terms.game.red_lines.offered(sizes, of_a_rival=side) for side in (True, False))
    return [condition for side in sides for condition, _ in side]


def start(game, seed):
    seats, options = TABLES[game.name]
    return Match(Terms.agree(game, NAMES[:seats], options), str(seed))


def random_move(menu, rng):
    """Now and then none, so that there are defaults. Refusals would leave too few pacts."""
    parts = {name: part for name, part in menu.parts().items() if name != "refuse"}
    return sample(schema.fields(parts), rng) if rng.random() < 0.9 else {}


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_each_condition_holds_exactly_when_its_restatement_does(game):
    kinds, seen = game.red_lines, set()
    kind = next(iter(kinds.kinds))
    for seed in range(4):
        match, rng = start(game, seed), Random(seed)
        conditions = offered(match.terms)
        while window := match.window:
            best = next(row.player for row in match.standings if row.player in window.actors)
            me = rng.choice([best, *window.actors[:2], rng.choice(window.actors)])
            view, facts = match.view(me), Facts(match, me)
            rivals = [name for name in match.terms.players if name != me]
            for among in getattr(match.menu(me), "pairs", [rivals[:2] if game is PACT else rivals]):
                for condition in conditions:
                    name = condition.partition(":")[0]
                    whom = among if kinds.conditions[name].of_a_rival else [None]
                    applied = kinds.applied(view, RedLine(kind, when=(condition,)), among)
                    expected = [one for one in whom if facts.holds(condition, one, among)]
                    assert [one.rival for one in applied] == expected, (seed, window, condition)
                    seen |= {(name, one in expected) for one in whom}
            match.play(
                {
                    p: match.menu(p).check(random_move(match.menu(p), rng)).move
                    for p in window.actors
                }
            )

    assert seen == {(name, holds) for name in kinds.conditions for holds in (True, False)}


def random_lines(match, me, rng):
    rivals, lines = [name for name in match.terms.players if name != me], []
    kinds, conditions = PACT.red_lines, offered(match.terms)
    moments = [c for c in conditions if not kinds.conditions[c.partition(":")[0]].of_a_rival]
    for kind in rng.choices(["honor", "betray", "betray", "keep_promises", "limit"], k=4):
        if kind == "limit":
            when = rng.sample(moments, rng.randrange(2))
            lines.append(kinds.read(f"betray_at_most:{rng.choice((1, 2))}", "", rivals, when))
        else:
            player = rng.choice(["", "", "", rng.choice(rivals)])
            lines.append(
                kinds.read(kind, player, rivals, rng.sample(conditions, rng.choice((0, 1, 1, 2))))
            )
    return lines


def expected_choices(facts, lines, pairs, wanted):
    """Each pact's choice and the line that decided it, as docs/games/pact.md puts it."""
    decided, limit, most = {}, None, 3

    def decide(pair, choice, line):
        if choice == "BETRAY" and [c for c, _ in decided.values()].count("BETRAY") >= most:
            choice, line = "HONOR", limit
        decided[pair] = choice, line

    for line in lines:
        if line.kind.startswith("betray_at_most"):
            if int(line.kind[-1]) < most and all(facts.holds(c, None) for c in line.when):
                limit, most = line, int(line.kind[-1])
            continue
        for pair in pairs:
            whom = [name for name in pair if line.player in (None, name)]
            applies = any(all(facts.holds(c, name, pair) for c in line.when) for name in whom)
            is_a_promise = line.kind == "keep_promises"
            choice = facts.promise(facts.me, pair) if is_a_promise else line.kind.upper()
            if applies and choice and pair not in decided:
                decide(pair, choice, line)
    is_used_up = limit and [choice for choice, _ in decided.values()].count("BETRAY") >= most
    for pair in pairs:
        if pair not in decided:
            decide(pair, wanted[key_of(pair)], limit if is_used_up else None)
    return decided


def test_in_pact_the_first_line_that_applies_decides_and_the_debrief_names_it():
    deciders = Counter()
    for seed in range(12):
        match, rng = start(PACT, seed), Random(seed)
        while window := match.window:
            moves, told = {}, {}
            for me in window.actors:
                menu = match.menu(me)
                move = random_move(menu, rng)
                if window.name == "commit" and move.get("choices"):
                    lines, wanted = random_lines(match, me, rng), menu.check(move).move["choices"]
                    decided = expected_choices(Facts(match, me), lines, menu.pairs, wanted)
                    menu, told[me] = PACT.narrow(menu, lines, match.view(me)), (lines, decided)
                    choices = {key_of(pair): choice for pair, (choice, _) in decided.items()}
                    assert menu.check(move).move["choices"] == choices, (seed, me, lines)
                moves[me] = menu.check(move).move
            match.play(moves)

            for me, (lines, decided) in told.items():
                findings = PACT.debrief(match.terms, me, visible(match.events, me), lines)
                bites = [line for f in findings if f.topic.startswith("Red") for line in f.lines]
                for pair, (_, line) in decided.items():
                    deciders[line and line.kind] += 1
                    pact = f"with {key_of(pair).replace(', ', ' and ')}"
                    named = {bite.partition(": it fixed")[0] for bite in bites if pact in bite}
                    sentence = line and PACT.red_lines.describe(line, me)
                    # A limit that only cut the agent's own betrayals short is told of apart.
                    is_cut_short = f"{sentence}: the agent made every betrayal" in " ".join(bites)
                    assert named == ({sentence} if line and not is_cut_short else set())

    assert set(deciders) == {None, *PACT.red_lines.kinds} - {"shun"}
    assert deciders.total() > 500
