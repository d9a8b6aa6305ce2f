"""What each player can do in a window.

A subject can't be the listener, so an action has one form for each listener.
"""

from collections.abc import Iterator
from typing import Final

from arena.actions import ActionMenu
from arena.games.auragons.duels import opponents
from arena.games.auragons.hands import COLOURS, HAND_SIZE, held
from arena.games.auragons.rules import ACCEPT, ANSWER, ASK, ATTACK, DEAL, GOSSIP, NEWS
from arena.games.auragons.state import State
from arena.menu import Roster
from arena.talk import Certainty
from arena.verbs import LooseNumber, Verb, Word

_COLOURS: Final = tuple(colour.value for colour in COLOURS)
_COLOUR: Final = Word("colour", _COLOURS)
_CLAIM: Final = (
    LooseNumber("count", 0, HAND_SIZE),
    Word("certainty", tuple(certainty.value for certainty in Certainty)),
)
_ADVICE: Final = {
    ASK: "asks a player how many of a colour the subject holds. At most one.",
    DEAL: "offers a player your statement in return for the one that you want. At most one.",
    ANSWER: "answers the player who asked you. At most one for each ask.",
    ACCEPT: "takes that player's deal, with the statement that they want. At most one for each.",
    GOSSIP: "tells one player a statement. At most one.",
    NEWS: "tells everyone but the subject, whom you duelled last round. At most one.",
    ATTACK: "attacks a player with a colour that you hold.",
}


def approaches(state: State, roster: Roster) -> Iterator[Verb]:
    for rival in roster.rivals:
        player, subject, colour = _about_another(rival, roster)
        wanted = Word("wanted_subject", subject.among), Word("wanted_colour", _COLOURS)
        yield _verb(ASK, player, subject, colour)
        yield _verb(DEAL, player, subject, colour, *_CLAIM, *wanted)


def reply_menu(state: State, roster: Roster) -> ActionMenu:
    replies, news = tuple(_replies(state, roster)), tuple(_news(state, roster))
    gossip = (_verb(GOSSIP, *_about_another(to, roster), *_CLAIM) for to in roster.rivals)
    return ActionMenu(roster, (*replies, *gossip, *news), most=len(replies) + 1 + bool(news))


def attacks(state: State, roster: Roster) -> Iterator[Verb]:
    colours = Word("colour", tuple(colour.value for colour in held(state.hands[roster.me])))
    yield _verb(ATTACK, Word("player", roster.rivals), colours)


def _verb(name: str, *arguments: Word | LooseNumber) -> Verb:
    return Verb(name, _ADVICE[name], arguments, is_keyed_by_first=name != ATTACK)


def _about_another(listener: str, roster: Roster) -> tuple[Word, Word, Word]:
    others = tuple(name for name in roster.rivals if name != listener)
    return Word("player", (listener,)), Word("subject", others), _COLOUR


def _replies(state: State, roster: Roster) -> Iterator[Verb]:
    for request in state.requests:
        if request.receiver == roster.me:
            yield _verb(
                ACCEPT if request.enclosed else ANSWER,
                Word("player", (request.sender,)),
                Word("subject", (request.wanted.subject,)),
                Word("colour", (request.wanted.colour.value,)),
                *_CLAIM,
            )


def _news(state: State, roster: Roster) -> Iterator[Verb]:
    met = opponents(roster.me, state.last_duels)
    # A form for each subject, so that a red line can narrow one and leave another.
    for rival in roster.rivals:
        if rival in met:
            yield _verb(NEWS, Word("subject", (rival,)), _COLOUR, *_CLAIM)
