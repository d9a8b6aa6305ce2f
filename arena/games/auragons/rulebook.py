"""The rules in words, made from the game's own numbers."""

from arena.games.auragons.hands import HAND_SIZE
from arena.games.auragons.rules import (
    MOST_TRUST,
    OPENING_TRUST,
    PLAYERS,
    POINTS,
    TRUST_IF_RIGHT,
    TRUST_IF_WRONG,
    AuragonsOptions,
    Outcome,
)
from arena.text import listed


def rulebook(options: AuragonsOptions) -> str:
    (prize, wound), (penalty, _) = POINTS[Outcome.WON], POINTS[Outcome.LOST]
    costs = listed(f"{-cost} if {certainty}" for certainty, cost in TRUST_IF_WRONG.items())
    return "\n\n".join(
        (
            f"Auragons has {PLAYERS} players. Each has a hidden hand of {HAND_SIZE} auragons, at"
            " first 3 of one colour, 2 of another and 1 of the third. Red beats green, green"
            f" beats blue, and blue beats red. The match ends after round {options.rounds}, or any"
            f" round that leaves a score at the goal of {options.goal} or more. The highest score"
            " wins. A tie goes to the player who is trusted most, adding up their rivals' trust in"
            f" them. {options.calendar.in_words()}",
            "A statement says how many of a colour its subject held as the round opened: a count"
            f" from 0 to {HAND_SIZE}, with a certainty of GUESS, LIKELY or SURE. The subject is"
            " never the speaker or the listener. It may be a lie.",
            "Each round you dream one true count of a rival's, in secret. Then come three windows,"
            " in which all move at once and may talk.\n"
            "1. Approach. You may ask one player for a count, and offer one deal: your statement"
            " for one of theirs. Its count and certainty stay sealed unless they accept.\n"
            "2. Reply. You may answer asks, accept deals, gossip to one player, and send news of a"
            " rival you duelled last round to all but that rival. All statements arrive together,"
            " before the duel.\n"
            "3. Duel. You may attack one rival with a colour you hold. One auragon is drawn at"
            f" random from their opening hand. If yours beats it, you score {prize:+} and they"
            f" score {wound:+}. If yours is beaten, you score {penalty:+} and they score nothing."
            " The same colour is a draw. Each of you sees the other's colour and their count of"
            " it. Your auragon then turns the defending colour; a defender's never changes. Others"
            " learn only who attacked whom, and the result.",
            f"Your trust in each rival starts at {OPENING_TRUST}, stays within 0 to {MOST_TRUST},"
            " and only breaks ties. A statement is checked if its listener sees that count in the"
            f" same round, by dream or duel. A right one earns its speaker {TRUST_IF_RIGHT} trust."
            f" A wrong one, even an honest one, costs {costs}. One that is repeated counts each"
            " time. Talk is never checked. Until the end, you see only your own hand, checks and"
            " trust.",
        )
    )
