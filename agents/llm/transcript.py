"""Events as lines of a prompt, with talk held to an allowance that speakers share evenly."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Final, TypeVar

from agents.llm.request import clipped, size
from arena.events import Event
from arena.game import View
from arena.talk import Said
from arena.text import counted

K = TypeVar("K", bound=Hashable)

# Less of a message than this says nothing, and it is left out instead.
SHORTEST_EXCERPT: Final = 24
# In a crowd it is better to hear some speakers than a scrap from each.
LEAST_SHARE: Final = 100


def transcript(events: Sequence[Event], view: View, allowance: int) -> list[str]:
    """`allowance` is the bytes that talk may take. The referee's own lines are always kept."""
    talk = {number: event for number, event in enumerate(events) if isinstance(event, Said)}
    heard = _fit(talk, view, allowance)
    lines = [
        heard[number] if number in heard else event.narrate(view.arrange)
        for number, event in enumerate(events)
        if number in heard or not (number in talk or event.summarised)
    ]
    if unheard := len(talk) - len(heard):
        lines.append(f"({counted(unheard, 'message')} left out.)")
    if any(line != talk[number].narrate(view.arrange) for number, line in heard.items()):
        lines.append("(Messages that end in … were cut to fit.)")
    return lines


def even_shares(needs: Mapping[K, int], total: int) -> dict[K, int]:
    """Equal shares, with what the modest leave over going equally to the rest."""
    shares = {}
    for served, key in enumerate(sorted(needs, key=needs.__getitem__)):
        shares[key] = min(needs[key], total // (len(needs) - served))
        total -= shares[key]
    return shares


def _fit(talk: Mapping[int, Said], view: View, allowance: int) -> dict[int, str]:
    whole = {number: message.narrate(view.arrange) for number, message in talk.items()}
    by_speaker = defaultdict(list)
    # What was said to the reader alone matters most to them, so it is fitted first.
    for number in sorted(talk, key=lambda number: not talk[number].listeners):
        by_speaker[talk[number].speaker].append(number)
    needs = {
        speaker: sum(size(whole[number]) + 1 for number in numbers)
        for speaker, numbers in by_speaker.items()
    }

    shares = even_shares(needs, max(allowance, 0))
    # The last to go unheard spoke to the reader. Within that, they come in an order drawn by lot.
    while len(needs) > 1 and any(shares[one] < min(needs[one], LEAST_SHARE) for one in needs):
        needs.popitem()
        shares = even_shares(needs, max(allowance, 0))

    heard = {}
    for speaker, share in shares.items():
        for number in by_speaker[speaker]:
            message, line = talk[number], whole[number]
            if (excess := size(line) + 1 - share) > 0:
                room = size(message.text) - excess
                if room < SHORTEST_EXCERPT:
                    continue
                line = replace(message, text=clipped(message.text, room)).narrate(view.arrange)
            heard[number] = line
            share -= size(line) + 1
    return heard
