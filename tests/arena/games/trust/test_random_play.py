"""Wild play, audited from the moves alone by rules written out a second time."""

from collections import Counter
from functools import cache
from random import Random

import pytest

from arena.events import EVERYONE, visible
from arena.games.trust.history import PlayedRound
from arena.match import Match
from arena.recount import recount
from arena.rehearsal import rehearsal_of
from nightpact.conformance.playouts import replay
from tests.arena.games.trust.script import TRUST, start

SEEDS = range(40)
MINIMUM = {"protect": 500, "spy": 500, "kill": 1000}


def wild_move(match, player, rng):
    rivals = match.menu(player).roster.rivals

    def action():
        if match.window.name == "banking":
            verb, amount = (
                rng.choice(["allocate"] * 4 + ["reset"]),
                rng.choice([0, 1, 250, 500, 501]),
            )
        else:
            verb = rng.choice(["protect", "protect", "spy", "spy", "kill", "ready", "ready"])
            amount = rng.choice([0, 0, 0, 499, 500, 999, 1000, 1001, 2000])
        targets = (*rivals, player) if verb == "protect" else rivals
        return {"do": verb, "player": rng.choice(targets), "amount": amount}

    leaving = [{"do": "leave"}] * (rng.random() < 0.012)
    return {"actions": leaving + [action() for _ in range(rng.randrange(4))]}


@cache
def wild_match(seed):
    rng = Random(seed)
    match = start(4 + seed % 7, str(seed), discussion_windows=2, truce=seed % 3 == 0)
    while match.window:
        match.play({actor: wild_move(match, actor, rng) for actor in match.window.actors})
    return match


class Auditor:
    def __init__(self, players):
        self.banks = dict.fromkeys(players, 1000)
        self.alive = set(players)
        self.requests, self.gifts = {}, {}
        self.earned = self.charged = self.kept = 0

    def hear(self, player, action, truce):
        verb, target, amount = action["do"], action.get("player"), action.get("amount")
        if verb == "reset":
            self.gifts = {key: sum_ for key, sum_ in self.gifts.items() if key[0] != player}
        elif verb == "allocate":
            gifts = self.gifts | {(player, target): amount}
            if sum(sum_ for (giver, _), sum_ in gifts.items() if giver == player) <= 500:
                self.gifts = gifts
        elif verb in MINIMUM and not (0 < amount < MINIMUM[verb] or (truce and verb == "kill")):
            requests = self.requests | {(player, verb): (target, amount)}
            cost = sum(sum_ for (payer, _), (_, sum_) in requests.items() if payer == player)
            if cost <= self.banks[player]:
                self.requests = requests

    def drop(self, leavers):
        self.alive -= leavers
        self.gifts = {key: sum_ for key, sum_ in self.gifts.items() if not leavers & set(key)}
        self.requests = {k: v for k, v in self.requests.items() if not leavers & {k[0], v[0]}}

    def process(self):
        for giver in self.alive:
            rest = 500 - sum(sum_ for (name, _), sum_ in self.gifts.items() if name == giver)
            share, remainder = divmod(rest, len(self.alive) - 1)
            self.earned, self.kept = self.earned + 500, self.kept + remainder
            for rival in self.alive - {giver}:
                self.banks[rival] += share + self.gifts.get((giver, rival), 0)
        pools = Counter()
        for (payer, verb), (target, amount) in self.requests.items():
            self.banks[payer] -= amount
            self.charged += amount
            pools[verb, target] += amount
        self.alive = {name for name in self.alive if pools["kill", name] <= pools["protect", name]}
        self.requests, self.gifts = {}, {}


@pytest.mark.parametrize("seed", SEEDS)
def test_money_is_never_made_or_lost_except_by_a_rule(seed):
    finished = wild_match(seed)
    match = Match(finished.terms, finished.seed)
    audit = Auditor(match.terms.players)

    for played in finished.record().windows:
        truce = match.terms.options.truce and played.round == 1
        actions = [(p, a) for p, move in played.moves.items() for a in move.get("actions", ())]
        for player, action in actions:
            audit.hear(player, action, truce)
        audit.drop({player for player, action in actions if action["do"] == "leave"})
        if played.name == "banking" and len(audit.alive) > 2:
            audit.process()
        match.play(played.moves)

        banks = {row.player: row.score for row in match.standings}
        assert banks == audit.banks
        assert min(banks.values()) >= 0
        assert {row.player for row in match.standings if not row.out} == audit.alive
        assert sum(banks.values()) + audit.charged + audit.kept == 1000 * len(banks) + audit.earned
        last = played.name == "banking" and played.round == 8
        assert (match.window is None) == (len(audit.alive) <= 2 or last)

    public = PlayedRound.read(visible(match.events, None))
    assert sum(round_.takings for round_ in public) == audit.charged + audit.kept


def test_wild_play_reaches_every_event_and_every_kind_of_ending():
    events = [event for seed in SEEDS for event in wild_match(seed).events]
    verdicts = {a for seed in SEEDS for _, a in TRUST.statistics(wild_match(seed).events).verdicts}

    assert {event.kind for event in events} == TRUST.event_types.keys() - {"said", "round_ended"}
    assert {event.processed for event in events if event.kind == "ended"} == {True, False}
    assert verdicts >= {"a named kill", "an anonymous kill", "the round limit", "one or two left"}


def test_whatever_is_not_public_is_told_to_the_one_player_it_belongs_to():
    for event in (event for seed in SEEDS for event in wild_match(seed).events):
        public = event.kind in ("reported", "readied", "left", "spied", "killed", "ended")
        assert event.audience == (EVERYONE if public else (event.player,))


def test_what_a_player_works_out_from_their_own_events_is_true():
    for match in map(wild_match, SEEDS):
        truth = PlayedRound.read(match.events)
        for player in match.terms.players:
            own = visible(match.events, player)
            rounds = PlayedRound.read(own)
            for round_, whole in zip(rounds, truth, strict=True):
                assert round_.gifts.items() <= whole.gifts.items()
                assert round_.orders.items() <= whole.orders.items()
            told = [event.amount for event in own if event.kind == "received"][1:]
            assert told == [round_.received(player) for round_ in rounds[: len(told)]]


@pytest.mark.parametrize("seed", SEEDS[:14])
def test_a_wild_match_recounts_and_can_be_told_drawn_and_rehearsed_at_every_dawn(seed):
    finished = wild_match(seed)
    last_round = finished.record().windows[-1].round
    assert recount(finished.record()).events == finished.events

    def tell(match, actors):
        rows = {row.player: row for row in match.standings}
        *_, outcome = TRUST.recap(visible(match.events, None))
        assert outcome.topic == ("The lead" if match.window else "The result")
        assert match.standings[0].player in outcome.lines[0]
        for player in actors:
            standing, *_ = TRUST.debrief(match.terms, player, visible(match.events, player), [])
            situation = TRUST.situation(match.view_by_day(player))
            assert standing.topic == "Where it stands"
            if not match.window:
                assert situation == f"The match ended in round {last_round}."
            elif rows[player].out:
                assert situation.endswith("You are out of the game.")
            else:
                assert f"${rows[player].score}" in standing.lines[0]
                assert f"With ${rows[player].score}, " in situation
        for events in (match.events, visible(match.events, None)):
            tableau = TRUST.scene(match.terms, events).at_dawn
            assert {
                balance.player: (balance.bank, balance.is_out) for balance in tableau.balances
            } == {player: (rows[player].score, rows[player].out) for player in actors}
            fees = sum(flow.amount for flow in tableau.flows if flow.kind == "fee")
            assert fees <= tableau.takings
            if match.window:
                killed = {name for name in actors if rows[name].remark == "Dead"}
                assert {name for name in actors if name in tableau.verdict} == killed
            else:
                assert tableau.verdict == outcome.lines[0]

    night, actors = 1, finished.terms.players
    for match, _ in replay(finished):
        if match.window.night > night:
            tell(match, actors)
            night, actors = match.window.night, match.window.actors
            assert rehearsal_of(match.view_by_day(actors[0]), "2").standings == match.standings
    tell(finished, actors)
