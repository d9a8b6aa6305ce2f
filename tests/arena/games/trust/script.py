"""Matches played from short scripts, such as `play_round(match, "A kill B 1000; B reset")`."""

from arena.events import told_plainly, visible
from arena.game import Terms
from arena.games import find_game
from arena.games.trust.state import Account, Exit, State
from arena.match import Match
from arena.memory import Memory

TRUST = find_game("trust")
NAMES = {name[0]: name for name in ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Io", "Jo")}


def start(seats=4, seed="1", **options):
    return Match(Terms.agree(TRUST, list(NAMES.values())[:seats], options, endless=True), seed)


def three_left(round_, *banks):
    """Ada, Bo and Cy as that round opens. Di died in the first."""
    terms = start().terms
    living = tuple(map(Account, terms.players, banks))
    state = State(terms.options, living, (Exit("Di", 1498, 1),), round_)
    return Match.resume(terms, "1", state, dict.fromkeys(terms.players, Memory()))


def moves(script):
    moves = {}
    for line in filter(str.strip, script.split(";")):
        actor, verb, *rest = line.split()
        action = {"do": verb} | ({"player": NAMES[rest[0]], "amount": int(rest[1])} if rest else {})
        moves.setdefault(NAMES[actor], {"actions": []})["actions"].append(action)
    return moves


def play(match, script=""):
    return match.play(moves(script))


def to_banking(match):
    while match.window.name != "banking":
        match.play({})


def play_round(match, requests="", banking=""):
    play(match, requests)
    to_banking(match)
    play(match, banking)
    return match


def banks(match):
    """In alphabetical order, with those who are out."""
    return [row.score for row in sorted(match.standings, key=lambda row: row.player)]


def living(match):
    return "".join(sorted(row.player[0] for row in match.standings if not row.out))


def places(match):
    """'AB C D': Ada and Bo share first place."""
    return " ".join(
        "".join(name[0] for name in tied) for tied in match.referee.result()["placings"]
    )


def heard(match, reader, *kinds):
    """`reader` is an initial, or None for a spectator."""
    events = visible(match.events, NAMES.get(reader))
    return [told_plainly(event) for event in events if event.kind in kinds]


def news(match, reader):
    return heard(match, reader, "killed", "spied", "failed", "uncovered")


def refusals(match):
    return [event.reason for event in match.events if event.kind == "skipped"]


def by_topic(findings):
    return {finding.topic: list(finding.lines) for finding in findings}
