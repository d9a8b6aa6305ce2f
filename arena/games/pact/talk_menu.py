"""What a player may do in a talk window."""

import json
from typing import Final

from arena import schema
from arena.errors import IllegalMove
from arena.games.pact.claiming import (
    Form,
    Rounds,
    claiming_instructions,
    claiming_schema,
    read_claim,
)
from arena.games.pact.rules import MOST_SIGNED, Trio, partners
from arena.games.pact.state import Signature
from arena.menu import LISTS, Checked, Menu, Move, Roster
from arena.names import LONGEST, alphabetical, find_name
from arena.talk import check_say
from arena.text import one_line, shortened
from arena.values import value

_WHAT_A_TRIO_IS: Final = "a trio is a list of your two partners' names."


@value
class TalkMenu(Menu):
    roster: Roster
    # Everyone's open slots, and the trios that were pacts last round or are tonight.
    slots: dict[str, int]
    spent: tuple[Trio, ...]
    rounds: Rounds
    # The refusals that stand, if this move leaves them alone.
    refusing: tuple[str, ...] = ()
    # By a red line.
    barred: tuple[str, ...] = ()
    # The signatures that stand, best first.
    signed: tuple[Signature, ...] = ()

    def parts(self) -> dict[str, schema.Schema]:
        # Open slots are left out, so that the schema stays the same, and cached, all night.
        say = {"say": claiming_schema(self.roster, self.rounds, Form.PROMISE)}
        if not self._can_pact:
            return say
        allowed = [name for name in self.roster.rivals if name not in self.barred]
        pair = schema.array(schema.one_of(allowed), least=2, most=2)
        # Refusals come first: after lists of names, a small model writes one more out of habit.
        refuse = schema.optional(schema.array(schema.one_of(allowed), most=len(allowed)))
        return {
            "refuse": refuse,
            **say,
            "sign": schema.optional(schema.array(pair, most=MOST_SIGNED)),
        }

    def instructions(self) -> str:
        if not self._can_pact:
            return claiming_instructions(Form.PROMISE)
        if self.slots[self.roster.me] == 0:
            full = "sign and refuse: null, as your slots are full."
            return f"{claiming_instructions(Form.PROMISE)}\n{full}"
        return "\n".join(
            (
                claiming_instructions(Form.PROMISE),
                f"sign: up to {MOST_SIGNED} trios that you would seal, best first, each as a list"
                f" of your two partners. It replaces your list; null keeps it.{self._own_list()}",
                "refuse: players you won't join, unless you sign that trio. It replaces your list;"
                " null keeps it. Refusing can cost you pacts, so it is usually null.",
            )
        )

    def _own_list(self) -> str:
        pairs = [
            sorted(partners(one.trio, self.roster.me), key=self.roster.rivals.index)
            for one in self.signed
            if one.trio not in self.spent and all(map(self.slots.get, one.trio))
        ]
        return f" It is now {json.dumps(pairs, ensure_ascii=False)}." if pairs else ""

    def sketch(self) -> str:
        return '"refuse": null, "say": […], "sign": […]' if self._can_pact else ""

    @property
    def _can_pact(self) -> bool:
        return len(self.roster.rivals) - len(self.barred) >= 2

    def check(self, raw: Move) -> Checked:
        checked = Checked()
        check_say(raw, self.roster, checked, claim=self._claim)
        if (trios := checked.read_list(raw, "sign", MOST_SIGNED, self._written_trio)) is not None:
            if self.barred:
                trios = [trio for trio in trios if not self._crosses(trio, checked)]
            checked.move["sign"] = trios
        self._check_refusals(raw, checked)
        return checked

    def wasted(self, move: Move) -> list[str]:
        reasons = []
        for number, trio in enumerate(move.get("sign", ()), start=1):
            try:
                if len({self.roster.rival(name) for name in partners(trio, self.roster.me)}) != 2:
                    raise IllegalMove(_WHAT_A_TRIO_IS)
            except IllegalMove as reason:
                reasons.append(f"sign, item {number}: {reason}")
        return reasons

    def _check_refusals(self, raw: Move, checked: Checked) -> None:
        everyone = len(self.roster.rivals) + len(self.roster.out) + 1
        names = checked.read_list(raw, "refuse", everyone, self.roster.rival)
        if names is not None or not set(self.barred) <= set(self.refusing):
            refused = {*(self.refusing if names is None else names), *self.barred}
            checked.move["refuse"] = list(alphabetical(refused))

    def _claim(self, raw: object) -> Move:
        return read_claim(self.roster, self.rounds, raw)

    def _crosses(self, trio: list[str], checked: Checked) -> bool:
        barred = [found for name in trio if (found := find_name(name, self.barred))]
        if barred:
            checked.overruled.append(f"It tried to sign with {barred[0]}.")
        return bool(barred)

    def _written_trio(self, raw: object) -> list[str]:
        """Three names. An illegal trio keeps its place here; the referee drops it with a notice."""
        names = raw.split(",") if isinstance(raw, str) else raw
        if not (isinstance(names, LISTS) and 2 <= len(names) <= 3):
            raise IllegalMove(_WHAT_A_TRIO_IS)
        trio = [self._tidied(name) for name in names]
        return trio if len(trio) == 3 else [self.roster.me, *trio]

    def _tidied(self, name: object) -> str:
        if not isinstance(name, str):
            raise IllegalMove(_WHAT_A_TRIO_IS)
        known = (*self.roster.rivals, self.roster.me)
        return find_name(name, known) or shortened(one_line(name), LONGEST)
