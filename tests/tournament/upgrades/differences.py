"""Where today's site differs from what the release showed, but for wording changed on purpose."""

import re

# The release's words, and today's.
REWORDED = {
    r"\+0\b": "0",
    "To pay out": "Prizes and refunds",
    "None has failed": "No call has failed",
    "What the organizer has done": "The table's log",
    r"(\w+|\]) chose (HONOR|BETRAY) (with [^.(]+? in round \d)": r"\1's choice \3 is \2",
}
# What today's pages say besides.
ADDED = (
    r" \(promise (kept|broken)\)",
    r"(?<=Prize) due|(?<=Refund) due|(?<=Prizes) due|(?<=Refunds) due",
    " at last call",
    " Disqualify",
    r", which cost \d+( each)?",
    r"(?<=The cut line), after night \d",
    ", or a pact to follow its story",
    " Read it as threads",
    " Standard tables Open tables",
    r" \w+ signed for a pact of [^.]+\.",
    " Under each agent: its macks, which decide the match.",
    ", from part of it",
    ", and so is any time given back after the site was down",
    r" Not (received|paid)\? Reverse it",
    r" (Held, in play money|In hand) .*? Earned(, if it finishes)? \S+",
    r" The cap for all the tables of its series is \$25\.08\.",
    " Use it in the plan",
    r" Totals, less any record that was reversed and any refund that failed\.",
    ", with all that is listed here, and any unsent message as a last order",
    ", with your red lines and the temperament that is ticked",
    ": the (message isn’t sent|tick isn’t saved)",
)
CLAIM = (
    r"(?P<player>\[seat \d+\]|\w+)('s choice| \w+ (HONOR|BETRAY))"
    r" with (?P<others>[^.(]+?) in round"
)
# The rulebook is drawn from the rules, and nothing of it is stored. `asides` became the plan.
NOT_COMPARED = {"rulebook", "asides"}


def differences(was, now, *where):
    """Each place where `now` lacks or alters something of `was`. A new field is no difference."""
    if where[-1:] == ("findings",):
        was, now = ({one["topic"]: one["lines"] for one in side} for side in (was, now))
    if where[-1:] == ("habits",):
        was, now = ({one["name"]: one for one in side} for side in (was, now))
    if where[-1:] == ("Its choices",):
        was, now = (sorted(one_pact_each(side)) for side in (was, now))
    if where[-1:] == ("#stage",) and "/replay/" in where[0]:
        # Its marks have moved into the threads. The standings and the recap in it are compared.
        return
    if where[-1:] == ("deeds",):
        # They follow a move's keys, which PostgreSQL stores in an order of its own.
        was, now = (sorted(map(plain, side)) for side in (was, now))
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was.keys() - NOT_COMPARED:
            yield from differences(was[key], now.get(key, "(missing)"), *where, key)
    elif isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        for index, pair in enumerate(zip(was, now, strict=True)):
            yield from differences(*pair, *where, index)
    elif was != now and not (isinstance(was, str) and plain(was) == plain(str(now))):
        yield where, was, now


def one_pact_each(lines):
    """Today, pacts that went alike share a sentence."""
    for line in lines:
        pairs, it, rest = line.removeprefix("With ").partition(" it ")
        yield from (pair + it + rest.replace(" each.", ".") for pair in pairs.split(", and with "))


def without_a_name_twice(claim):
    names = [claim["player"], *re.split(", | and ", claim["others"])]
    is_twice = len(set(names)) < len(names)
    return claim[0].replace(f"with {claim['others']} in", "with twice in") if is_twice else claim[0]


def plain(text):
    text = re.sub(r"(in round \d), in a pact that names a player twice", r"with twice \1", text)
    text = re.sub(CLAIM, without_a_name_twice, text)
    for old, new in (REWORDED | dict.fromkeys(ADDED, "")).items():
        text = re.sub(old, new, text)
    return text
