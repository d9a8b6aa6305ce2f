"""An action in a sentence."""

from arena.games.auragons.parley import statement_in, topic_in
from arena.games.auragons.rules import ACCEPT, ANSWER, ASK, ATTACK, DEAL, GOSSIP, NEWS
from arena.verbs import Action


def deed(action: Action) -> str:
    verb, player = action["do"], action.get("player")
    if verb == ATTACK:
        return f"Attacked {player} with {action['colour']}."
    if verb == ASK:
        return f"Asked {player} for the count of {topic_in(action)}."
    if verb == DEAL:
        wanted = topic_in(action, "wanted_")
        return f"Offered {player} a deal for the count of {wanted}: {statement_in(action)}."
    opening = {
        ANSWER: f"Answered {player}",
        ACCEPT: f"Accepted {player}'s deal",
        GOSSIP: f"Gossiped to {player}",
        NEWS: "Sent news",
    }
    return f"{opening[verb]}: {statement_in(action)}."
