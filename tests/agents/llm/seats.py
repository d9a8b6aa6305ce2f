"""A model agent in Ada's seat, at a chosen moment of a match."""

from agents.contract import Briefing, Coaching
from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.meter import Tally
from agents.llm.night_prompt import night_prompt
from agents.llm.provider import Provider
from tests.arena.games.pact.script import bargain, start


def model(server, **settings):
    return Model(server.provider(**settings), Tally())


def agent(server, persona="", **settings):
    return ModelAgent(model(server, **settings), persona)


def briefing(match, player="Ada", notes="", thought="", cuts=(), **coached):
    coaching = Coaching(**coached)
    menu = match.terms.game.narrow(match.menu(player), coaching.red_lines, match.view(player))
    return Briefing(match.view(player), menu, "seed", coaching, notes, "", thought, cuts)


def prompt_for(match, player="Ada", persona="", *, tokens=None, most=None, **told):
    provider = Provider().model_copy(update={"prompt_tokens": tokens} if tokens else {})
    return night_prompt(briefing(match, player, **told), persona, provider, most)


def text_of(request):
    return "\n".join(message.content for message in request.messages)


def after_hearing(text):
    """The second talk window, after Bo has told everyone something."""
    match = start()
    match.play({"Bo": {"say": [{"to": "all", "text": text}]}})
    return match


def at_the_commit():
    """Ada has pacts with Bo and Cy, and with Di and Ed."""
    match = start()
    bargain(match, "ABC ADE")
    match.play({})
    return match


def choosing(first, second="HONOR", **more):
    return {"choices": {"Bo, Cy": first, "Di, Ed": second}, **more}
