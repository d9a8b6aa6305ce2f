"""What a cheat can do to a record's JSON."""

import json
from copy import deepcopy

from arena.record import Record


def changed(record, path, value):
    target = record = deepcopy(record)
    for key in path[:-1]:
        target = target[key]
    target[path[-1]] = value
    return record


def unchained(record):
    record = deepcopy(record)
    del record["commitment"]
    for window in record["windows"]:
        del window["link"]
    return record


def reforged(record):
    """With every hash worked out again, so that the chain fits what the record now holds."""
    read = Record.read(json.dumps(record))
    read.commitment = head = read.digest
    for number, window in enumerate(read.windows, start=1):
        head = window.link_after(head, number=number, seed=read.seed, players=read.players)
        window.link = head
    return read.model_dump(mode="json")
