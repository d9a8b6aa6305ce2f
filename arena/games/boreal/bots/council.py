"""What Boreal's bots say to one another, and the sums that they all do alike."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Final

from arena.bot import Cue
from arena.chance import Chance
from arena.games.boreal.rules import CRAFT, GIVE, NOBODY, POWER, TRIBE, VOTE, Stage
from arena.games.boreal.tally import SURPLUS, Needs
from arena.games.boreal.totems import MOST_HELD, TOTEMS, Pile, Totem, described
from arena.games.boreal.winter import Winter
from arena.menu import Move
from arena.talk import ALL, Said
from arena.verbs import Action

DECLARATION: Final = "I can give "
# The blame that everyone starts with. With much more, a large table never dares to vote.
BASE_BLAME: Final = 0.1
SURE: Final = 0.5
# Each wolf may have declared a remedy that it lacks. Allowing for more than this many of them
# makes large tables too easy for the village.
MOST_BLUFFS_FEARED: Final = 2
# The round from which a bot keeps what its objective needs.
SAVES_FROM: Final = 5
_COUNT: Final = re.compile(rf"\b([1-{MOST_HELD}]) ({'|'.join(TOTEMS)})\b")


class Council:
    """One bot's reading of the table, made once for each move."""

    def __init__(self, cue: Cue) -> None:
        view = cue.view
        assert view.window
        self.view, self.me, self.stage = view, view.me, Stage(view.window.name)
        self.winter = Winter(view.memory.events)
        self.now, self.needs = self.winter.now, self.winter.now.needs
        self.card, self.held = self.winter.cards[self.me], self.winter.held[self.me]
        self.luck = Chance(cue.seed)

    @cached_property
    def rivals(self) -> list[str]:
        """In this bot's own order, which settles its ties."""
        exiles = self.winter.exiles
        return [name for name in self.view.order if name != self.me and name not in exiles]

    @cached_property
    def talk(self) -> list[Said]:
        """In this round. Speakers come in an order drawn by lot, the same for every listener."""
        return self.now.all(Said)

    def heard(self, opening: str) -> dict[str, Pile]:
        """The totems that each speaker listed after these words."""
        return {s.speaker: _totems_in(s.text) for s in self.talk if s.text.startswith(opening)}

    def suspicion(self) -> dict[str, float]:
        """How likely each rival is to be a wolf, going by the blame for spoiled tallies."""
        blame = self.winter.blame()
        weights = {name: BASE_BLAME + blame[name] for name in self.rivals}
        wolves, total = self.winter.wolves_left, sum(weights.values())
        return {name: wolves * weight / total for name, weight in weights.items()}

    def likeliest(self, among: Iterable[str]) -> str | None:
        """The one who looks most like a wolf, if that is more likely than not."""
        odds = self.suspicion()
        return max(
            (name for name in among if odds[name] > SURE), key=odds.__getitem__, default=None
        )

    def share(self) -> list[Totem]:
        """This bot's part of what the declarers have yet to give, if all do the same sum."""
        declared = {
            said.speaker: _totems_in(said.text)
            for said in self.talk
            if said.audience == "everyone" and said.text.startswith(DECLARATION)
        }
        if self.me not in declared:
            return []
        needs, wolves = self.needs, self.winter.wolves_left
        # Everyone heard the same speakers in the same order, so everyone rolls the same.
        dice = Chance(f"{self.now.number} {list(declared)}").tickets("margins")
        food = needs.food + 2 * wolves + dice[0] % (wolves + 1)
        points = needs.points + SURPLUS + wolves + dice[1] % (wolves + 1)

        fed, bluffs = self.now.fed, min(wolves, MOST_BLUFFS_FEARED)
        if needs.is_famine:
            if _on_hand(declared, Totem.SUSTENANCE) >= needs.required_food + bluffs:
                food += needs.points + SURPLUS
            return self._part(declared, Totem.SUSTENANCE, food, fed)
        share, remedy = self._part(declared, Totem.SUSTENANCE, food, fed), needs.crisis.remedy
        if _on_hand(declared, remedy) >= needs.points + bluffs:
            share += self._part(declared, remedy, points, self.now.contributed)
        return share

    def _part(
        self, declared: Mapping[str, Pile], totem: Totem, wanted: int, given: Counter[str]
    ) -> list[Totem]:
        # At Dusk, whoever declared and then gave nothing is not counted on again.
        stocks = {
            name: totems.count(totem) - given[name]
            for name, totems in declared.items()
            if self.stage is Stage.NOON or given[name] or not given
        }
        return [totem] * spread(wanted - given.total(), stocks).get(self.me, 0)


def spread(wanted: int, stocks: Mapping[str, int]) -> dict[str, int]:
    """One from each in turn, until there are enough or none is left."""
    parts = dict.fromkeys(stocks, 0)
    for level in range(MOST_HELD):
        for name, stock in stocks.items():
            if wanted <= 0:
                return parts
            if stock > level:
                parts[name] += 1
                wanted -= 1
    return parts


def declare(totems: Iterable[Totem], needs: Needs) -> Move:
    """Only what the round calls for. The rest would give away a role, and hunger a team."""
    useful = (totem for totem in totems if totem in (Totem.SUSTENANCE, needs.crisis.remedy))
    return {"to": ALL, "text": f"{DECLARATION}{described(useful)}."}


def craft(attempts: int) -> Action:
    return {"do": CRAFT, "attempts": attempts}


def power(target: str) -> Action:
    return {"do": POWER, "player": target}


def give(totem: Totem, to: str = TRIBE) -> Action:
    return {"do": GIVE, "to": to, "totem": totem.value}


def vote(target: str | None) -> Action:
    return {"do": VOTE, "player": target or NOBODY}


def _on_hand(declared: Mapping[str, Pile], totem: Totem) -> int:
    return sum(totems.count(totem) for totems in declared.values())


@lru_cache(maxsize=4096)
def _totems_in(text: str) -> Pile:
    """Every bot reads the same messages. No more is believed than an inventory holds."""
    totems = [TOTEMS[name] for count, name in _COUNT.findall(text) for _ in range(int(count))]
    return tuple(totems[:MOST_HELD])
