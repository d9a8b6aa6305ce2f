"""Matches played from short scripts, such as `play(match, "A attack B red; C attack A blue")`.

An action's words come in the order of its JSON, and a player is an initial.
"""

from itertools import count

from arena.events import told_plainly, visible
from arena.game import Terms
from arena.games import find_game
from arena.games.auragons.events import Regard
from arena.games.auragons.hands import Colour
from arena.games.auragons.opening import announce
from arena.games.auragons.state import Duellist, State
from arena.games.auragons.statements import sighting
from arena.match import Match
from arena.memory import Memory

AURAGONS = find_game("auragons")
NAMES = {name[0]: name for name in ("Ada", "Bo", "Cy", "Di", "Ed")}
HANDS = {"A": (3, 2, 1), "B": (1, 2, 3), "C": (2, 3, 1), "D": (3, 1, 2), "E": (2, 1, 3)}
# Against these, the lot has no say in a duel.
RED, GREEN, BLUE = (6, 0, 0), (0, 6, 0), (0, 0, 6)

_TOPIC, _CLAIM = ("subject", "colour"), ("count", "certainty")
_FIELDS = {
    "ask": ("player", *_TOPIC),
    "deal": ("player", *_TOPIC, *_CLAIM, "wanted_subject", "wanted_colour"),
    "news": (*_TOPIC, *_CLAIM),
    "attack": ("player", "colour"),
}


def start(seed="1", *, hands=None, dreams=None, trust=5, **options):
    """Unless told otherwise, all dream of Ed's blue, and Ed of Di's."""
    terms = Terms.agree(AURAGONS, list(NAMES.values()), options)
    hands = HANDS | (hands or {})
    dreams = dict.fromkeys("ABCD", "E blue") | {"E": "D blue"} | (dreams or {})
    duellists = tuple(
        Duellist(me, hands[me[0]], 0, tuple(Regard(n, trust) for n in terms.players if n != me))
        for me in terms.players
    )
    seen = (dream.split() for dream in dreams.values())
    sightings = tuple(sighting(NAMES[who], hands[who], Colour(colour)) for who, colour in seen)
    state = State(terms.options, duellists, 1, sightings)
    events = announce(state)
    memories = {name: Memory().after(0, events, name) for name in terms.players}
    match = Match.resume(terms, seed, state, memories)
    match.events += events
    return match


def action(line):
    verb, *words = line.split()
    fields = _FIELDS.get(verb, ("player", *_TOPIC, *_CLAIM))
    typed = (int(word) if word.isdigit() else NAMES.get(word, word) for word in words)
    return {"do": verb, **dict(zip(fields, typed, strict=True))}


def moves(script):
    moves = {}
    for line in filter(None, map(str.strip, script.split(";"))):
        moves.setdefault(NAMES[line[0]], {"actions": []})["actions"].append(action(line[1:]))
    return moves


def play(match, script=""):
    match.play(moves(script))
    return match


def play_round(match, duel="", *, approach="", reply=""):
    return play(play(play(match, approach), reply), duel)


def drawing(colour, duel, *, reply="", **setup):
    """After a round with one duel, on the first seed that draws this colour to defend."""
    matches = (play_round(start(str(seed), **setup), duel, reply=reply) for seed in count())
    return next(m for m in matches if of_kind(m, "clashed")[0].defence.topic.colour == colour)


def of_kind(match, kind):
    return [event for event in match.events if event.kind == kind]


def duellist(match, initial):
    return next(one for one in match.referee.state.duellists if one.player == NAMES[initial])


def scores(match):
    return [one.score for one in match.referee.state.duellists]


def trust(match, initial):
    return {regard.rival[0]: regard.trust for regard in duellist(match, initial).trust}


def places(match):
    """'AB C': Ada and Bo share first place."""
    placings = AURAGONS.placings(match.referee.state)
    return " ".join("".join(name[0] for name in tied) for tied in placings)


def heard(match, reader, *kinds):
    """`reader` is an initial, or None for a spectator."""
    events = visible(match.events, NAMES.get(reader))
    return [told_plainly(event) for event in events if event.kind in kinds]


def problems(match, script):
    ((player, move),) = moves(script).items()
    return match.menu(player).check(move).problems


def by_topic(findings):
    return {finding.topic: list(finding.lines) for finding in findings}
