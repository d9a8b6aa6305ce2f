"""A stored match for each version of each game, and a digest of the events that it gives."""

import json
from hashlib import sha256
from pathlib import Path

from arena import codec


def label(game):
    return f"{game.name}-{game.version}"


def paths(game):
    folder = Path(__file__).parent
    return folder / f"{label(game)}.json", folder / f"{label(game)}.sha256"


def digest(match):
    events = [codec.dump(event) for event in match.events]
    return sha256(json.dumps(events, sort_keys=True).encode()).hexdigest()
