"""The approach and the reply: asks and deals are made, and statements are delivered."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from arena.actions import skipped
from arena.chance import Chance
from arena.events import Event
from arena.games.auragons.events import Enclosed, Noted, Requested, Stated
from arena.games.auragons.hands import HAND_SIZE, Colour
from arena.games.auragons.rules import ACCEPT, ANSWER, ASK, DEAL, NEWS, StageName
from arena.games.auragons.state import State
from arena.games.auragons.statements import Request, Statement, Telling, Topic
from arena.menu import Move
from arena.stages import Step
from arena.talk import Certainty
from arena.verbs import Action


def approach(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    actions, events = _admit(moves)
    requests = tuple(_request(player, action) for player, action in actions)
    for request in requests:
        sender, enclosed = request.sender, request.enclosed
        events.append(
            Requested(
                audience=(sender, request.receiver),
                round=state.round,
                sender=sender,
                receiver=request.receiver,
                wanted=request.wanted,
                offered=enclosed.topic if enclosed else None,
            )
        )
        if enclosed:
            events.append(
                Enclosed(audience=(sender,), round=state.round, sender=sender, statement=enclosed)
            )
    return Step(replace(state, stage=StageName.REPLY, requests=requests), events)


def reply(state: State, moves: Mapping[str, Move], chance: Chance) -> Step[State]:
    actions, events = _admit(moves)
    tellings = tuple(told for player, action in actions for told in _tell(state, player, action))
    events += [
        Stated(audience=(told.speaker, *told.listeners), round=state.round, telling=told)
        for told in tellings
    ]
    for player in state.players:
        if heard := tuple(told for told in tellings if player in told.listeners):
            events.append(Noted(audience=(player,), round=state.round, player=player, heard=heard))
    return Step(replace(state, stage=StageName.DUEL, requests=(), tellings=tellings), events)


def statement_in(action: Action) -> Statement:
    return Statement(topic_in(action), action["count"], Certainty(action["certainty"]))


def topic_in(action: Action, prefix: str = "") -> Topic:
    return Topic(action[f"{prefix}subject"], Colour(action[f"{prefix}colour"]))


def _admit(moves: Mapping[str, Move]) -> tuple[list[tuple[str, Action]], list[Event]]:
    """The actions that stand, and the refusals. The menu has seen to every name and colour."""
    admitted: dict[tuple[str, str, str], tuple[str, Action]] = {}
    refusals: list[Event] = []
    for player, move in moves.items():
        for action in move.get("actions", ()):
            verb = action["do"]
            sender = action["player"] if verb in (ANSWER, ACCEPT) else ""
            if action.get("count", 0) > HAND_SIZE:
                refusals.append(skipped(player, action, f"A count is from 0 to {HAND_SIZE}."))
            elif (player, verb, sender) in admitted:
                limit = f"one {verb} for each request" if sender else f"one {verb} in a round"
                refusals.append(skipped(player, action, f"The limit is {limit}."))
            else:
                admitted[player, verb, sender] = player, action
    return list(admitted.values()), refusals


def _request(sender: str, action: Action) -> Request:
    if action["do"] == ASK:
        return Request(sender, action["player"], topic_in(action))
    return Request(sender, action["player"], topic_in(action, "wanted_"), statement_in(action))


def _tell(state: State, speaker: str, action: Action) -> Iterator[Telling]:
    verb, statement = action["do"], statement_in(action)
    if verb == NEWS:
        others = (name for name in state.players if name not in (speaker, action["subject"]))
        yield Telling(verb, speaker, tuple(others), statement)
        return
    listener = action["player"]
    if verb == ACCEPT:
        (enclosed,) = (r.enclosed for r in state.requests if r.enclosed and r.sender == listener)
        yield Telling(DEAL, listener, (speaker,), enclosed)
    yield Telling(verb, speaker, (listener,), statement)
