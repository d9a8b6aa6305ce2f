"""The words and pictures that are worked out from events."""

from arena.events import visible
from arena.red_lines import RedLine
from arena.statistics import Rate
from tests.arena.games.trust.script import TRUST, by_topic, moves, play, play_round, start


def plot():
    """Ada and Bo kill Ed unnamed. Cy's spy sees Ada's part, and Di's spy on Cy fails."""
    match = start(5, rounds_per_night=1)
    requests = "A kill E 1000; B kill E 1000; C spy A 500; C protect C 500; D spy C 500; D spy B 9"
    return play_round(match, requests + "; E protect E 800", "A allocate B 500; D allocate B 400")


def debrief(match, player, *lines):
    return by_topic(TRUST.debrief(match.terms, player, visible(match.events, player), lines))


def recap(match):
    return by_topic(TRUST.recap(visible(match.events, None)))


def tableau(match, reader):
    events = match.events if reader == "all" else visible(match.events, reader)
    return TRUST.scene(match.terms, events).at_dawn


def test_a_coach_is_told_their_own_agents_secrets_and_nobody_elses():
    match = plot()

    secrets = {name: TRUST.secrets(match.view_by_day(name)) for name in match.terms.players}

    assert secrets["Ada"] == ["Round 1: Ada paid $1000 to kill Ed, and was not named."]
    assert "paid $1000 to kill Ed" in secrets["Cy"][0]
    assert secrets["Di"] == ["Round 1: Di's attempt to spy on Cy failed."]
    assert secrets["Ed"] == []


def test_a_debrief_says_what_came_of_each_payment():
    assert debrief(plot(), "Ada") == {
        "Where it stands": ["Ada has $400, which is $775 behind Bo."],
        "Its money": ["Round 1: it received $400 and paid the syndicate $1000, and so had $400."],
        "Its friends": [
            "Round 1: it gave Bo $500. Only $400 came in, so that was not returned in full."
        ],
        "The syndicate": ["Round 1: it paid $1000 to kill Ed. It worked, and nobody was named."],
        "Threats": [
            "Round 1: Cy spied on Ada.",
            "Rivals who can afford a kill in the next round: Bo.",
        ],
    }


def test_a_debrief_tells_of_death_favour_failure_refusal_and_a_leaky_red_line():
    match = plot()

    assert debrief(match, "Ed")["Where it stands"] == [
        "Round 1: Ed was killed. The syndicate names nobody.",
        "It had paid $800 for its own protection.",
    ]
    assert "with $675 more than even splits pay" in debrief(match, "Bo")["Its friends"][0]
    di = debrief(match, "Di", RedLine("snub", "Ada"))
    assert di["The syndicate"] == ["Round 1: it paid $500 to spy on Cy. Cy was too well protected."]
    assert di["Refused"] == ["Di's order to spy Bo 9 was refused. Minimum is $500."]
    assert di["Your red lines"] == ["Ada still got $25, as a share of unallocated profit."]
    assert "Refused" not in debrief(play_round(match), "Di")


def test_a_recap_points_to_the_banks_that_fell_and_names_no_secret_payer():
    assert recap(plot()) == {
        "Hits": [
            "Round 1: Ed was killed. The syndicate names nobody. A bank of $475 is lost.",
            "The banks that fell in that round belong to Ada, Cy, Di and Ed.",
        ],
        "Spies": ["Cy spied on Ada."],
        "Money": [
            "Bo gained the most: $175.",
            "Cy lost the most: $725.",
            "The syndicate took $4300 in 1 round.",
        ],
        "The lead": ["Bo takes the lead with $1175, $300 clear."],
    }


def test_the_last_recap_says_how_the_match_was_won():
    duel = play_round(start(), "A kill B 1000; B kill A 1000", "A allocate C 500")
    massacre = play_round(start(), "A kill B 1000; B kill C 1000; C kill D 1000; D kill A 1000")
    walkout = start()
    play(walkout, "B leave; C leave; D leave")

    assert recap(duel)["The result"] == ["Cy wins with $1832, $500 ahead of Di."]
    assert recap(massacre)["The result"] == [
        "Nobody is left. Of the last to go, Ada, Bo, Cy and Di share the win with $498 each."
    ]
    assert recap(walkout)["The result"] == ["Ada wins with $1000, as the only one left."]


def test_each_bank_adds_up_round_by_round():
    match = play_round(plot(), "D leave")

    sums = TRUST.sums(match.terms.options, visible(match.events, None))

    assert sums["Ada"] == ["Opening bank: $1000", "Round 1: -$600", "Round 2: +$500"]
    assert sums["Di"][-1] == "Round 2: left"
    assert sums["Ed"][-1] == "Round 1: -$525, and was killed"


def test_a_move_is_told_in_plain_sentences():
    move = moves("A spy B 500; A kill B 0; A allocate C 5; A reset; A ready; A leave")["Ada"]

    assert TRUST.deeds("Ada", move) == [
        "Offered $500 to spy on Bo.",
        "Cancelled its request to kill.",
        "Asked to give Cy $5 of its profit.",
        "Cleared its allocations.",
        "Was ready.",
        "Left the game.",
    ]


def test_habits_count_the_rounds_that_a_player_was_paid_in():
    match = play_round(play_round(plot(), "C leave"))

    conduct, verdicts = TRUST.statistics(match.events)

    assert conduct["Ada"] == {
        "hits": Rate(1, 3),
        "spying": Rate(0, 3),
        "protection": Rate(0, 3),
        "allocations": Rate(500, 1500),
    }
    assert conduct["Cy"]["spying"] == conduct["Ed"]["protection"] == Rate(1, 1)
    assert [answer for _, answer in verdicts] == ["an anonymous kill"]


def test_an_anonymous_hit_is_drawn_from_whoever_the_reader_knows_to_have_paid():
    match = plot()

    hits = {
        reader: tableau(match, reader).rounds[0].incidents[-1]
        for reader in (None, "Di", "Bo", "Cy", "all")
    }

    assert hits[None].parties == hits["Di"].parties == ("Ed",)
    assert hits[None].detail == "The syndicate named nobody."
    assert (hits["Bo"].parties, hits["Cy"].parties) == (("Ed", "Bo"), ("Ed", "Ada"))
    assert hits["all"].detail == (
        "Paid for by Ada ($1000) and Bo ($1000). The syndicate named nobody."
        " Ed paid $800 for protection."
    )


def test_with_every_event_the_flows_account_for_each_change_of_bank():
    whole = tableau(plot(), "all")

    for balance in whole.balances:
        came = sum(flow.amount for flow in whole.flows if flow.parties[1:] == (balance.player,))
        fees = [flow.amount for flow in whole.flows if flow.parties == (balance.player,)]
        assert balance.bank == 1000 + came - sum(fees)
    gifts = {flow.parties: flow.amount for flow in whole.flows if flow.kind == "gift"}
    assert gifts == {("Ada", "Bo"): 500, ("Di", "Bo"): 425}
    assert tableau(plot(), None).kinds == {"fee", "spied", "killed"}
