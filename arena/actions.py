"""The usual move: talk, and a list of actions."""

from collections.abc import Sequence
from functools import reduce

from arena import schema
from arena.events import Arrange, Event
from arena.keyed_actions import families, unkeyed
from arena.menu import Checked, Menu, Move, Roster
from arena.talk import check_say, say_instructions, say_schema
from arena.values import named_value, value
from arena.verbs import Action, Ban, Verb, read_action, spelled


@value
class ActionMenu(Menu):
    # The roster's rivals are the players who can be spoken to.
    roster: Roster
    verbs: tuple[Verb, ...] = ()
    # The most actions in one move.
    most: int = 0
    # Whether a message may go to all.
    public: bool = True
    bans: tuple[Ban, ...] = ()

    @property
    def offered(self) -> list[Verb]:
        verbs = (reduce(lambda form, ban: ban.narrow(form), self.bans, v) for v in self.verbs)
        return [verb for verb in verbs if verb.offered and verb.is_possible]

    def parts(self) -> dict[str, schema.Schema]:
        return self._parts([verb.shape() for verb in self.offered])

    def parts_for_a_model(self) -> dict[str, schema.Schema]:
        return self._parts([one for family in families(self.offered) for one in family.shapes()])

    def _parts(self, forms: Sequence[schema.Schema]) -> dict[str, schema.Schema]:
        parts = {"say": say_schema(self.roster, public=self.public)} if self.roster.rivals else {}
        if forms:
            parts["actions"] = schema.array(schema.either(*forms), most=self.most)
        return parts

    def instructions(self) -> str:
        lines = [say_instructions(public=self.public) if self.roster.rivals else "No talk now."]
        if offered := self.offered:
            lines.append(f"actions: up to {self.most} of these, or none.")
            lines += (family.instruction() for family in families(offered))
        return "\n".join(lines)

    def sketch(self) -> str:
        return ", ".join(f'"{part}": […]' for part in self.parts())

    def check(self, raw: Move) -> Checked:
        checked = Checked()
        if self.roster.rivals:
            check_say(raw, self.roster, checked, public=self.public)
        elif raw.get("say"):
            checked.problems.append("say: you can't talk in this window.")
        if not self.verbs:
            if raw.get("actions"):
                checked.problems.append("actions: this window is only for talk.")
            return checked

        allowed = []
        for action in checked.read_list(raw, "actions", self.most, self._read) or ():
            if ban := next((ban for ban in self.bans if ban.covers(action)), None):
                checked.overruled.append(f"It tried to {spelled(action)}. {ban.because}".rstrip())
            else:
                allowed.append(action)
        if allowed:
            checked.move["actions"] = allowed
        return checked

    def _read(self, raw: object) -> Action:
        return read_action(self.verbs, self.roster, unkeyed(self.verbs, raw))


@named_value
class Skipped(Event):
    """An action that was well formed, and that the rules refused. It changes nothing."""

    fleeting = True

    player: str
    # The action, spelled out.
    line: str
    reason: str

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player}'s order to {self.line} was refused. {self.reason}"


def skipped(player: str, action: Action, reason: str) -> Skipped:
    """Tells only its player that an action was refused. `reason` is a whole sentence."""
    return Skipped(audience=(player,), player=player, line=spelled(action), reason=reason)


def actions_in(move: Move, *verbs: str) -> list[Action]:
    return [action for action in move.get("actions", ()) if action["do"] in verbs]
