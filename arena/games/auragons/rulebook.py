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
            f" beats blue, and blue beats red. The match ends after round {options.rounds}, or"
            f" once a score reaches {options.goal}. The highest score wins, and a tie goes to the"
            " most trusted.",
            f"A statement gives a subject, a colour, a count from 0 to {HAND_SIZE}, and a"
            " certainty: GUESS, LIKELY or SURE. It is about the subject's hand as the round"
            " opened. The subject is never the speaker or the listener. It may be a lie.",
            "Each round you dream one true count of a rival's. Then come three windows, in which"
            " all move at once and may talk.\n"
            "1. Approach. You may ask one player for a count, and offer one deal: your sealed"
            " statement for one of theirs.\n"
            "2. Reply. You may answer asks, accept deals, gossip to one player, and send news of a"
            " rival you duelled last round to all the others.\n"
            "3. Duel. You may attack one rival with a colour you hold. One of their auragons is"
            f" drawn at random. If yours beats it, you score {prize:+} and they score {wound:+}. If"
            f" yours is beaten, you score {penalty:+}. The same colour scores nothing. Each of you"
            " sees the other's colour and their count of it. Your auragon then turns the"
            " defending colour; a defender's never changes. Others learn only the result.",
            f"Your trust in each rival starts at {OPENING_TRUST}, and stays within 0 to"
            f" {MOST_TRUST}. A statement is checked if its listener sees that count in the same"
            f" round, by dream or duel. A right one earns {TRUST_IF_RIGHT} trust. A wrong one,"
            f" even an honest one, costs {costs}. Hands and trust are secret until the end.",
        )
    )
