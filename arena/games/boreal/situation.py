"""Where a player stands, in words."""

from collections.abc import Iterator, Sequence
from typing import Final

from arena.actions import Skipped
from arena.game import View
from arena.games.boreal.events import Handed, Marked, Peeked, titled
from arena.games.boreal.objectives import Objective
from arena.games.boreal.roles import Role
from arena.games.boreal.rules import ACCEPT, MOST_ATTEMPTS, NO_LONGER_AVAILABLE, ROUNDS, StageName
from arena.games.boreal.tally import SURPLUS, Needs, Tally
from arena.games.boreal.totems import MOST_HELD, Totem, described
from arena.games.boreal.winter import Round, Winter
from arena.ranking import Standing
from arena.situation import NOBODY_WILL_READ, countdown, in_rounds, talk_timing
from arena.text import counted, listed

MOST_OFFERS_SHOWN: Final = 8

_KEY: Final = (
    "Gifts are times fed/contributed, round by round. A spoiled gift is hunger or an unhelpful"
    " totem. Blame is a guess that anyone can make: it shares each round's spoiled gifts among"
    " those who could have given them, by how much they gave, so a generous innocent gets some."
    " An exiled wolf takes all that its gifts could explain."
)
_NEXT: Final = {
    StageName.MOON: "Morning, after crafting and powers",
    StageName.MORNING: "Noon, with Dusk still to come",
    StageName.NOON: "Dusk, so no answer can come before your last gifts and your vote",
    StageName.DUSK: "a Moon, when the votes have been counted and only wolves can talk",
}


def scoreboard(view: View) -> str:
    winter = Winter(view.memory.events)
    blame, suns = winter.blame(), [one for one, _ in winter.suns]
    gifts = [(one.fed, one.contributed) for one in suns]

    def facts(row: Standing) -> Iterator[str]:
        name = row.player
        if row.out or not suns:
            yield row.remark.lower() or "alive"
        if not suns:
            return
        # An exile's gifts count too: they may explain a spoiled tally.
        yield f"gifts {' '.join(f'{fed[name]}/{other[name]}' for fed, other in gifts)}"
        yield f"blame {blame[name]:.1f}"
        if name != view.me and not row.out:
            yield from _dealings(suns, name, view.me)

    return "\n".join((*view.table(facts), *([_KEY] if suns else ())))


def situation(view: View) -> str:
    winter, me = Winter(view.memory.events), view.me
    now, card = winter.now, winter.cards[me]
    if winter.ended:
        return f"The match ended in round {now.number}. {winter.ended.headline}"
    lines = [
        f"{countdown('Round', now.number, ROUNDS)} Morale is {winter.morale}. {_parity(winter)}",
        _needs(now.needs),
        f"You are a {titled(card.team, card.role)}.{_pack(view, winter)}",
        f"Your objective is to {card.objective.task}. {progress(winter, me)}",
    ]
    if me in winter.exiles:
        return "\n".join((*lines, "You are in exile."))
    held = winter.held[me]
    lines += _next_step(winter, me)
    lines.append(f"You hold {described(held)}, with room for {MOST_HELD - len(held)} more.")
    if view.window:
        stage = StageName(view.window.name)
        lines += [_crafting(card.role)] if stage is StageName.MOON else _sun(view, now, stage)
        if stage is StageName.DUSK and now.number == ROUNDS:
            lines.append(NOBODY_WILL_READ)
        elif stage is not StageName.MOON or (winter.wolves and winter.wolves_left > 1):
            lines.append(talk_timing(view, _NEXT[stage]))
    return "\n".join(lines)


def secrets(view: View) -> list[str]:
    winter, me = Winter(view.memory.events), view.me
    card = winter.cards[me]
    return [
        f"{me} is a {titled(card.team, card.role)}, whose power {card.role.trade.power}."
        + _pack(view, winter),
        f"Its objective is to {card.objective.task}. {progress(winter, me)}",
        f"It holds {described(winter.held[me])}.",
        *(
            f"Round {one.number}: {peek.narrate(view.arrange)}"
            for one in winter.rounds
            for peek in one.all(Peeked)
        ),
    ]


def progress(winter: Winter, player: str) -> str:
    objective, met = winter.cards[player].objective, winter.has_met(player)
    if winter.ended:
        return "It was met." if met else "It was not met."
    if objective.is_about_holding and player in winter.exiles:
        return "An exile can't meet it."
    if objective is Objective.MISCHIEF:
        return "No sun has been missed." if met else "A sun was missed, so it is lost."
    if met:
        return "It is met, for now." if objective.is_about_holding else "It is met, for good."
    if objective is Objective.POISON:
        return f"So far: {sum(given.count(Totem.HUNGER) for given in winter.gifts_of(player))}."
    if objective is Objective.TRIUMPH:
        return f"So far: {sum(tally.is_exceeded for tally in winter.tallies)}."
    return "It is not met yet."


def _pack(view: View, winter: Winter) -> str:
    return f" The wolves are {listed(view.arrange(winter.wolves))}." if winter.wolves else ""


def _dealings(suns: Sequence[Round], rival: str, me: str) -> Iterator[str]:
    """Only finished rounds count, so that the scoreboard stays the same all through a round."""
    if spoiled := sum(one.proven_spoiled(rival, me) for one in suns):
        yield f"must have spoiled {spoiled} or more"
    for voter, target, deed in (
        (rival, me, "voted against you"),
        (me, rival, "you voted against them"),
    ):
        if rounds := [one.number for one in suns if voter in one.voters_against(target)]:
            yield f"{deed} {in_rounds(rounds)}"
    trades = [(trade.giver, trade.taker) for one in suns for trade in one.all(Handed)]
    if received := trades.count((rival, me)):
        yield f"gave you {counted(received, 'totem')}"
    if given := trades.count((me, rival)):
        yield f"had {counted(given, 'totem')} from you"
    peeks = (peek for one in suns for peek in one.all(Peeked) if peek.target == rival)
    if seen := [peek.totem or "nothing" for peek in peeks]:
        yield f"your peeks saw {listed(seen)}"


def _parity(winter: Winter) -> str:
    wolves = winter.wolves_left
    villagers = len(winter.now.opening.living) - wolves
    if not wolves:
        return "No wolf is left, but their team still wins if morale falls to 0."
    return (
        f"Wolves alive: {wolves}, against {villagers} villagers. The wolves would win if"
        f" {counted(villagers - wolves, 'more villager')} and no wolf were exiled."
    )


def _needs(needs: Needs) -> str:
    if needs.is_famine:
        return (
            f"The tribe needs {needs}: {needs.required_food} food in all."
            f" {needs.required_food + SURPLUS} would gain 1 morale."
        )
    enough = f"{needs.points + SURPLUS} {needs.crisis.remedy}"
    return f"The tribe needs {needs}. {enough} would gain 1 morale."


def _next_step(winter: Winter, me: str) -> Iterator[str]:
    """What this round's sun would have to bring, for an objective that turns on it."""
    objective, now = winter.cards[me].objective, winter.now
    required = now.needs.required_food
    if objective is Objective.MISCHIEF and winter.has_met(me):
        if not any(map(now.needs.is_unhelpful, now.gifts_of(me))):
            kinds = listed((kind for kind in Totem if now.needs.is_unhelpful(kind)), "or")
            yield f"In this round's sun you have yet to give the tribe {kinds}."
    elif objective is Objective.FEAST and not winter.has_met(me):
        yield f"In this round it would take {-(-3 * required // 2)} food or more."
    elif objective is Objective.FAST and not winter.has_met(me):
        yield f"In this round it would take {(required - 1) // 2} food or less."


def _crafting(role: Role) -> str:
    averages = [role.expected(attempts) for attempts in range(1, MOST_ATTEMPTS + 1)]
    successes = listed((f"{made:.1f}" for made, _ in averages), "or")
    hunger = listed((f"{failed:.1f}" for _, failed in averages), "or")
    return (
        f"On average, 1 to {MOST_ATTEMPTS} attempts would give you {successes} successes, and"
        f" {hunger} hunger from failures."
    )


def _sun(view: View, now: Round, stage: StageName) -> Iterator[str]:
    own = now.gifts_of(view.me)
    if stage is not StageName.MORNING:
        for deed, times in (("Fed", now.fed), ("Contributed", now.contributed)):
            givers = ", ".join(f"{name} {times[name]}" for name in view.arrange(times))
            yield f"{deed} in this sun: {times.total()}{f' ({givers})' if givers else ''}."
        if now.announced:
            yield f"If no rival's gift is spoiled, that makes: {_at_best(now, view.me)}."
    if (marks := len(now.all(Marked))) and not own:
        yield f"Your first gift to the tribe will count {marks + 1} times, by a Singer's power."
    gone = {one.line for one in now.all(Skipped) if one.reason == NO_LONGER_AVAILABLE}
    offers = [o for o in now.open_offers if f"{ACCEPT} {o.giver} {o.totem}" not in gone]
    yield from _offers(
        "Offers open to you", [f"{o.totem} from {o.giver}" for o in offers if o.taker == view.me]
    )
    yield from _offers(
        "Your open offers", [f"{o.totem} to {o.taker}" for o in offers if o.giver == view.me]
    )


def _at_best(now: Round, me: str) -> str:
    food = (Totem.SUSTENANCE,) * (now.fed.total() - now.fed[me])
    # Nothing that is contributed helps in a Famine.
    helpful = 0 if now.needs.is_famine else now.contributed.total() - now.contributed[me]
    given = (*now.gifts_of(me), *food, *(now.needs.crisis.remedy,) * helpful)
    return str(Tally(now.needs, given)).lower()


def _offers(heading: str, offers: Sequence[str]) -> Iterator[str]:
    if offers:
        more = len(offers) - MOST_OFFERS_SHOWN
        shown = [*offers[:MOST_OFFERS_SHOWN], f"{more} more"] if more > 0 else offers
        yield f"{heading}: {listed(shown)}."
