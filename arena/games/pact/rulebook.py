"""The rules in words, made from the game's own numbers."""

from arena.games.pact.rules import PAYOFFS, SLOTS, Choice, PactOptions
from arena.text import counted, listed


def rulebook(options: PactOptions, seats: int) -> str:
    honor, betray = PAYOFFS[Choice.HONOR], PAYOFFS[Choice.BETRAY]
    rounds = list(enumerate(zip(options.multipliers, options.cuts_for(seats), strict=True), 1))
    multiplied = "".join(
        f" Round {number}'s score, penalties included, is multiplied by {multiplier}."
        for number, (multiplier, _) in rounds
        if multiplier != 1
    )
    cuts = [f"{cut} after round {number}" for number, (_, cut) in rounds if cut]
    cutting = (
        f"The lowest totals are eliminated: {listed(cuts)}. A tie puts out the lower round score,"
        " then the one with more betrayals, then the name first in the alphabet. "
    )
    return "\n\n".join(
        (
            f"Pact has {seats} players, {counted(options.rounds, 'round')} and one winner, who"
            f" takes the whole pot. Each night every player needs {SLOTS} pacts of three players,"
            " and secretly chooses HONOR or BETRAY in each.",
            f"Points in a pact. All honor: {honor[0]:+} each. One betrays: {betray[0]:+} for the"
            f" betrayer, {honor[1]:+} for the others. Two betray: {betray[1]:+} for each of them,"
            f" {honor[2]:+} for the one who honors. All betray: {betray[2]:+} each. Each missing"
            f" pact: {options.missing_pact_points:+}.{multiplied}",
            "A night is a row of windows. In each, all players move at once.\n"
            f"1. Talk ({counted(options.talk_windows, 'window')}). Send messages and sign trios. A"
            " trio seals as a pact, in public and for good, once all three have signed it. Each"
            " member needs an open slot, and the trio can't have been a pact last round or"
            " tonight. One that would leave the table room for fewer pacts is held instead.\n"
            "2. Last call. After talk the referee seals as many more pacts as it can, among"
            " players who signed the trio or refuse neither partner. Whoever has said and signed"
            " nothing tonight gets none.\n"
            "3. Huddle. Talk, and promise a choice in each pact; the last one counts. Promises bind"
            " nobody.\n"
            "4. Commit. Choose in secret. A missing choice is HONOR.\n"
            "5. Dawn. All choices and promises become public, and are scored.",
            "A message may carry a claim: a promise, or a report of another's choice or promise."
            " At dawn its hearers see it marked TRUE, LIE, MISTAKEN or VOID. Marks score nothing.",
            f"{cutting if cuts else ''}The highest total after the last round wins. A tie goes to"
            " the higher score in that round, then fewer betrayals, then the name first in the"
            " alphabet.",
        )
    )
