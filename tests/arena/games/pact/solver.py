"""A slow, plain solver that shares no code with the referee's, and tables to try both on."""

from functools import cache
from itertools import combinations

from tests.arena.games.pact.script import HELLO


def best_score(slots, scores):
    """The greatest sum, part by part, of the scores of trios that fit the slots together."""
    players = list(slots)

    @cache
    def best(left):
        """The first player with a slot takes all their trios at once, and then leaves."""
        first = next((index for index, count in enumerate(left) if count), None)
        if first is None:
            return (0, 0, 0)
        free = {name for name, count in zip(players, left, strict=True) if count}
        own = [trio for trio in scores if players[first] in trio and free.issuperset(trio)]
        totals = []
        for count in range(left[first] + 1):
            for taken in combinations(own, count):
                names = [name for trio in taken for name in trio]
                rest = [n - names.count(name) for name, n in zip(players, left, strict=True)]
                if min(rest) >= 0:
                    rest[first] = 0
                    parts = [best(tuple(rest)), *(scores[trio] for trio in taken)]
                    totals.append(tuple(map(sum, zip(*parts, strict=True))))
        return max(totals)

    return best(tuple(slots.values()))


def left_after(players, pacts):
    return {name: 3 - sum(name in trio for trio in pacts) for name in players}


def willing(moves, spent):
    """Each trio that isn't spent and whose members are willing, with its number of signatures."""
    return {
        trio: sum(trio in moves[name]["sign"] for name in trio)
        for trio in combinations(moves, 3)
        if trio not in spent
        and all(
            trio in moves[name]["sign"] or set(trio).isdisjoint(moves[name]["refuse"])
            for name in trio
        )
    }


def reach(moves, pacts):
    scores = dict.fromkeys(willing(moves, pacts), (1, 0, 0))
    return len(pacts) + best_score(left_after(moves, pacts), scores)[0]


def random_lists(players, rng, *, refusing, tries, signers):
    """A move for everyone. `signers` are the numbers of members who may sign one trio."""
    moves = {
        name: {
            "sign": [],
            "refuse": [rival for rival in players if rival != name and rng.random() < refusing],
        }
        | (HELLO if rng.random() < 0.9 else {})
        for name in players
    }
    for _ in range(tries):
        trio = tuple(sorted(rng.sample(players, 3)))
        for name in rng.sample(trio, rng.choice(signers)):
            if len(moves[name]["sign"]) < 6 and trio not in moves[name]["sign"]:
                moves[name]["sign"].append(trio)
    return moves
