"""The rules in words, made from the game's own numbers."""

from typing import NamedTuple

from arena.games.pact.rules import PAYOFFS, SLOTS, Choice, PactOptions
from arena.text import counted, listed


class Wording(NamedTuple):
    """The rules in which the versions differ."""

    holds: str
    last_call: str
    huddle: str


def latest_wording(options: PactOptions) -> Wording:
    return Wording(
        holds="If sealing it would leave the table room for fewer pacts among willing players,"
        " it is held instead: not sealed, and tried again after each window, unless a lower trio"
        " on a member's list takes their last slot. A hold can keep room for a player whom you"
        " refuse, if others don't.",
        last_call=", favoring those signed by all three, then the most signatures",
        huddle=f"Huddle ({counted(options.huddle_windows, 'window')}, plus any talk windows left"
        " unused). Talk, and promise a choice in each pact. A later promise replaces an"
        " earlier one. It ends early after a window with no message or new promise.",
    )


def rulebook(options: PactOptions, seats: int, wording: Wording) -> str:
    honor, betray = PAYOFFS[Choice.HONOR], PAYOFFS[Choice.BETRAY]
    rounds = list(enumerate(zip(options.multipliers, options.cuts_for(seats), strict=True), 1))
    multiplied = "".join(
        f" Round {number}'s score, penalties included, is multiplied by {multiplier}."
        for number, (multiplier, _) in rounds
        if multiplier != 1
    )
    cuts = [f"{cut} after round {number}" for number, (_, cut) in rounds if cut]
    cutting = (
        f"At a cut the lowest totals go out: {listed(cuts)}. A tie puts out the lower round score,"
        " then the one with more betrayals, then the name first in the alphabet. "
    )
    return "\n\n".join(
        (
            f"Pact has {seats} players, {counted(options.rounds, 'round')} of one night each, and"
            f" one winner, who takes the whole pot. Each night every player has {SLOTS} slots to"
            " fill with pacts of three players, and secretly chooses HONOR or BETRAY in each.",
            f"Points in a pact. All honor: {honor[0]:+} each. One betrays: {betray[0]:+} for the"
            f" betrayer, {honor[1]:+} for the others. Two betray: {betray[1]:+} for each of them,"
            f" {honor[2]:+} for the one who honors. All betray: {betray[2]:+} each. A slot left"
            f" open is a missing pact: {options.missing_pact_points:+}.{multiplied}",
            "A night is a row of windows. In each, all players move at once, so a message is read"
            " in the next.\n"
            f"1. Talk ({counted(options.talk_windows, 'window')}, or until no trio can seal). Send"
            " messages, sign trios and refuse players; both lists stand until dawn."
            " A trio's members see who has signed it; refusals are secret. You"
            " are willing to join a trio if you signed it, or refuse neither partner. Once all"
            " three have signed, a trio seals as a pact, in public and for good; those highest on"
            " their lists go first. Each member needs an open slot. Last round's trios are banned,"
            f" and none seals twice in a night. {wording.holds}\n"
            "2. Last call. After talk the referee seals as many more trios of willing players as it"
            f" can{wording.last_call}. Whoever has said and signed nothing tonight gets none.\n"
            f"3. {wording.huddle} Promises bind nobody.\n"
            "4. Commit. Choose in secret. A missing choice is HONOR, shown as a default.\n"
            "5. Dawn. All choices and huddle promises become public, and the round is scored.",
            "A message may carry a claim: a promise, or a report of another's choice or promise."
            " At dawn its hearers see it marked TRUE; LIE (broken, or false when the speaker could"
            " know); MISTAKEN (false, unknowingly); or VOID (not judged: the pact never formed, or"
            " the promise was replaced or defaulted, or a choice was reported before its dawn)."
            " Marks score nothing.",
            f"{cutting if cuts else ''}The highest total after the last round wins. A tie goes to"
            " the higher score in that round, then fewer betrayals, then the name first in the"
            " alphabet.",
        )
    )
