"""The five Auragons bots."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, Final

from arena import lies
from arena.actions import ActionMenu
from arena.bot import Bot, Cue, answer_once
from arena.chance import Chance
from arena.games.auragons.bots.mind import Mind
from arena.games.auragons.duels import opponents
from arena.games.auragons.hands import HAND_SIZE, Colour
from arena.games.auragons.history import duels_in
from arena.games.auragons.rules import ACCEPT, ANSWER, ASK, ATTACK, DEAL, GOSSIP, NEWS, StageName
from arena.games.auragons.statements import Topic
from arena.lies import Belief, Situation
from arena.menu import Move
from arena.talk import Certainty
from arena.verbs import Action, Word

ONLY_STATEMENTS: Final = "Talk is never checked, so I heed only statements. Ask, or offer a deal."


class Blind(Bot):
    idea = "Says nothing, and attacks at random."

    def move(self, cue: Cue) -> Move:
        assert cue.view.window
        attacks, round_ = _attacks(cue), cue.view.window.round
        return _attack(*Chance(cue.seed).pick(attacks, "attack", round_)) if attacks else {}


class Hermit(Bot):
    idea = "Says nothing, believes only its own eyes, and attacks where the odds are best."
    listens: ClassVar[bool] = False

    def move(self, cue: Cue) -> Move:
        if not (allowed := _attacks(cue)):
            return {}
        mind = Mind(cue, listens=self.listens)
        by_lot = [
            (rival, c) for rival in mind.rivals for c in mind.colours if (rival, c) in allowed
        ]
        best = max(by_lot, key=lambda attack: self.worth(mind, *attack))
        return _attack(*best) if self.worth(mind, *best) >= 0 else {}

    def worth(self, mind: Mind, rival: str, colour: Colour) -> float:
        return mind.expected_points(rival, colour)


class Honest(Hermit):
    idea = "Trades what it knows, says what it believes, and ignores those it has caught out."
    listens = True

    def move(self, cue: Cue) -> Move:
        assert cue.view.window
        assert isinstance(cue.menu, ActionMenu)
        stage = cue.view.window.name
        if stage == StageName.DUEL:
            return super().move(cue)
        mind = Mind(cue, listens=True)
        actions = self._approach(mind) if stage == StageName.APPROACH else self._reply(mind)
        hedged = [_hedged(action, cue.menu) for action in _consistent(actions)]
        return {"say": answer_once(cue, ONLY_STATEMENTS), "actions": hedged}

    def worth(self, mind: Mind, rival: str, colour: Colour) -> float:
        return mind.expected_points(rival, colour) + mind.setback(rival, colour)

    def says(
        self, mind: Mind, topic: Topic, situation: Situation, listeners: Sequence[str]
    ) -> Belief:
        return mind.belief(topic)

    def confidant(self, mind: Mind, among: Sequence[str]) -> str:
        """Whom to gossip to."""
        return max(among, key=mind.trust.__getitem__)

    def _approach(self, mind: Mind) -> Iterator[Action]:
        doubts = sorted(mind.topics(mind.rivals), key=mind.confidence)
        if informant := _informant(mind, doubts[0]):
            yield {"do": ASK, "player": informant, **_naming(doubts[0])}
        if partner := _informant(mind, doubts[1]):
            offer = _best_known(mind, [name for name in mind.rivals if name != partner])
            enclosed = self._statement(mind, offer, Situation.DEAL, [partner])
            yield {"do": DEAL, "player": partner, **enclosed, **_naming(doubts[1], "wanted_")}

    def _reply(self, mind: Mind) -> Iterator[Action]:
        friends = mind.friends
        for request in mind.current.requests:
            if request.sender in friends:
                verb, situation = (
                    (ACCEPT, Situation.DEAL) if request.offered else (ANSWER, Situation.ASKED)
                )
                said = self._statement(mind, request.wanted, situation, [request.sender])
                yield {"do": verb, "player": request.sender, **said}

        rumour = _best_known(mind, mind.greatest_threats)
        if listeners := [name for name in friends if name != rumour.subject]:
            listener = self.confidant(mind, listeners)
            said = self._statement(mind, rumour, Situation.GOSSIP, [listener])
            yield {"do": GOSSIP, "player": listener, **said}

        # News reaches all but its subject, so it can keep out only one whom it ignores.
        ignored = set(mind.rivals) - set(friends)
        if met := [name for name in _last_opponents(mind, mind.me) if ignored <= {name}]:
            story = _best_known(mind, met)
            readers = [name for name in mind.rivals if name != story.subject]
            yield {"do": NEWS, **self._statement(mind, story, Situation.NEWS, readers)}

    def _statement(
        self, mind: Mind, topic: Topic, situation: Situation, listeners: Sequence[str]
    ) -> Action:
        count, certainty = self.says(mind, topic, situation, listeners)
        return {**_naming(topic), "count": count, "certainty": certainty.value}


class Merit(Honest):
    idea = "Lies about its greatest threat when the gain outweighs the risk, so mostly late."

    def says(
        self, mind: Mind, topic: Topic, situation: Situation, listeners: Sequence[str]
    ) -> Belief:
        occasion = lies.Occasion(
            situation,
            most=HAND_SIZE,
            time_left=lies.time_left(mind.current.round, mind.options.rounds),
            harm=max(map(mind.harm, listeners)),
            fear=mind.fear(topic.subject),
            about_greatest_threat=topic.subject in mind.greatest_threats,
        )
        return lies.best(mind.belief(topic), occasion).says

    def confidant(self, mind: Mind, among: Sequence[str]) -> str:
        return max(among, key=mind.harm)


class Fibber(Honest):
    idea = "Is always two out, and always SURE."

    def says(
        self, mind: Mind, topic: Topic, situation: Situation, listeners: Sequence[str]
    ) -> Belief:
        count = mind.belief(topic).number
        fib = count - lies.STRETCH if count >= lies.STRETCH else count + lies.STRETCH
        return Belief(fib, Certainty.SURE)


def _attacks(cue: Cue) -> list[tuple[str, Colour]]:
    """Those that the window, its hand and its red lines leave it."""
    assert isinstance(cue.menu, ActionMenu)
    for verb in cue.menu.offered:
        match verb.arguments:
            case Word(among=rivals), Word(among=colours) if verb.name == ATTACK:
                return [(rival, Colour(colour)) for rival in rivals for colour in colours]
    return []


def _attack(rival: str, colour: Colour) -> Move:
    return {"actions": [{"do": ATTACK, "player": rival, "colour": colour.value}]}


def _naming(topic: Topic, prefix: str = "") -> Action:
    return {f"{prefix}subject": topic.subject, f"{prefix}colour": topic.colour.value}


def _best_known(mind: Mind, subjects: Sequence[str]) -> Topic:
    return max(mind.topics(subjects), key=mind.confidence)


def _last_opponents(mind: Mind, player: str) -> list[str]:
    met = opponents(player, duels_in(mind.rounds[-2:-1]))
    return [name for name in mind.rivals if name in met]


def _informant(mind: Mind, topic: Topic) -> str | None:
    """One who has just duelled the subject, if it can; and of those, the most trusted."""
    witnesses = _last_opponents(mind, topic.subject)
    friends = (name for name in mind.friends if name != topic.subject)
    return max(friends, key=lambda name: (name in witnesses, mind.trust[name]), default=None)


def _hedged(action: Action, menu: ActionMenu) -> Action:
    """Where a red line forbids SURE, it says LIKELY rather than nothing."""
    if action.get("certainty") == Certainty.SURE and any(ban.covers(action) for ban in menu.bans):
        return {**action, "certainty": Certainty.LIKELY.value}
    return action


def _consistent(actions: Iterable[Action]) -> Iterator[Action]:
    """Without any statement that contradicts an earlier one to the same ears. News reaches all."""
    made: list[Action] = []
    for action in actions:
        if "count" in action:
            if any(
                (old["subject"], old["colour"]) == (action["subject"], action["colour"])
                and old["count"] != action["count"]
                and action.get("player") in (old.get("player"), None)
                for old in made
            ):
                continue
            made.append(action)
        yield action
