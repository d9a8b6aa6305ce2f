"""Matches set up by hand and played from short scripts: `play(match, "A give tribe joy 2")`."""

from arena.events import dealt, told_plainly, visible
from arena.game import Terms
from arena.games import find_game
from arena.games.boreal.deal import opened, secrets_of
from arena.games.boreal.objectives import Objective
from arena.games.boreal.roles import Role
from arena.games.boreal.rules import Crisis, Team
from arena.games.boreal.state import Member, State
from arena.games.boreal.tally import Needs
from arena.games.boreal.totems import Totem, pile
from arena.match import Match
from arena.memory import Memory

BOREAL = find_game("boreal")
NAMES = {name[0]: name for name in ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Io", "Jo")}
ARGUMENTS = {"give": ("to", "totem"), "accept": ("from", "totem"), "craft": ("attempts",)}


def totems(initials):
    """'sshj' is 2 sustenance, 1 hunger and 1 joy."""
    return pile(next(totem for totem in Totem if totem[0] == initial) for initial in initials)


def camp(seats=6, wolves="EF", crisis="cold", *, morale=5, round_=1, seed="1", **cards):
    """A match as a Moon opens. A card is such as `A="singer 5 jjs"`: role, objective, totems."""
    members = []
    for initial, name in list(NAMES.items())[:seats]:
        team = Team.WOLVES if initial in wolves else Team.VILLAGE
        words = cards.get(initial, "").split()
        role = next((Role(word) for word in words if word in set(Role)), Role.WATCHER)
        number = next((int(w) for w in words if w.isdigit()), 12 if initial in wolves else 6)
        held = next((w for w in words if w not in set(Role) and not w.isdigit()), "")
        members.append(Member(name, team, role, Objective(number), totems(held)))
    state = State(tuple(members), Needs(Crisis(crisis), seats), round_, morale=morale)
    terms, opening = Terms.agree(BOREAL, list(state.living)), [*secrets_of(state), opened(state)]
    memories = {name: Memory().hearing(own) for name, own in dealt(opening, terms.players).items()}
    match = Match.resume(terms, seed, state, memories)
    match.events = opening
    return match


def moves(script):
    """A number after a totem repeats the action."""
    moves = {}
    for line in filter(str.strip, script.split(";")):
        actor, verb, *words = line.split()
        times = int(words.pop()) if len(words) == 3 else 1
        values = [int(word) if word.isdigit() else NAMES.get(word, word) for word in words]
        action = {"do": verb} | dict(zip(ARGUMENTS.get(verb, ["player"]), values, strict=True))
        moves.setdefault(NAMES[actor], {"actions": []})["actions"] += [action] * times
    return moves


def play(match, script="", at=None):
    """`at` names a window to wait for."""
    while at and match.window.name != at:
        match.play({})
    match.play(moves(script))
    return match


def dusk(match, script=""):
    return play(match, script, at="dusk")


def held(match, initial):
    (member,) = (one for one in match.referee.state.members if one.player == NAMES[initial])
    return "".join(totem[0] for totem in member.totems)


def morale(match):
    return match.referee.state.morale


def exiles(match):
    return "".join(row.player[0] for row in match.standings if row.out)


def places(match):
    """'AB C D': Ada and Bo share first place."""
    return " ".join("".join(n[0] for n in tied) for tied in match.referee.result()["placings"])


def heard(match, reader, *kinds):
    """`reader` is an initial, or None for a spectator."""
    events = visible(match.events, NAMES.get(reader))
    return [told_plainly(event) for event in events if event.kind in kinds]


def refusals(match):
    return [(e.player[0], e.reason) for e in match.events if e.kind == "skipped"]


def by_topic(findings):
    return {finding.topic: list(finding.lines) for finding in findings}
