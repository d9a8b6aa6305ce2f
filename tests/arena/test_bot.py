import pytest

from agents.bots import BotAgent
from agents.contract import Briefing
from arena.games import GAMES
from nightpact.conformance.playouts import new_match


@pytest.mark.parametrize(
    ("game", "bot"), [("weapons", "Fort"), ("boreal", "Shaman"), ("auragons", "Honest")]
)
def test_a_bot_that_reads_no_prose_tells_each_writer_so_once_and_alone(game, bot):
    match = new_match(GAMES[game], seed="1")
    agent = BotAgent(next(one for one in GAMES[game].bots if one.name == bot))
    me, *writers = match.terms.players[:3]
    answered = []

    while match.window and match.window.night < 3:
        pleas = {name: {"say": [{"to": [me], "text": "A deal?"}]} for name in writers}
        moves = {name: match.menu(name).check(plea).move for name, plea in pleas.items()}
        moves[me] = agent.decide(Briefing(match.view(me), match.menu(me), "seed")).move
        answered += [said["to"] for said in moves[me].get("say", ()) if said["to"] != "all"]
        match.play(moves)

    assert match.view(me).memory.night > 1
    assert sorted(answered) == sorted([name] for name in writers)
