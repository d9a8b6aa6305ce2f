from tests.arena.games.trust.script import (
    banks,
    heard,
    living,
    news,
    places,
    play_round,
    refusals,
    start,
    three_left,
)


def test_1_with_no_orders_each_receives_498():
    match = play_round(start())

    assert banks(match) == [1498] * 4
    assert heard(match, "A", "received") == [
        "Ada received $0 last round.",
        "Ada received $498 last round.",
    ]


def test_2_what_is_not_allocated_is_split_among_all_rivals():
    match = play_round(start(), banking="A allocate B 300; B allocate A 500")

    assert banks(match) == [1832, 1698, 1232, 1232]
    assert heard(match, "A", "paid") == ["Ada gave Bo $300 and everyone $66 more."]


def test_3_equal_protection_stops_a_kill_and_only_its_payer_hears():
    match = play_round(start(), "A kill B 1000; B protect B 500; C protect B 500")

    assert (banks(match), living(match)) == ([498, 998, 998, 1498], "ABCD")
    assert news(match, "A") == ["Ada's attempt to kill Bo failed."]
    assert [news(match, reader) for reader in ("B", "C", "D", None)] == [[]] * 4


def test_4_a_dollar_too_little_protection_is_death():
    match = play_round(start(), "A kill B 1000; B protect B 999")

    assert (banks(match), living(match)) == ([498, 499, 1498, 1498], "ACD")
    assert news(match, None) == ["Bo was killed, on the orders of Ada."]


def test_5_a_pool_of_2000_names_nobody_even_to_its_payers():
    match = play_round(start(), "A kill D 1000; B kill D 1000; D protect D 1000")

    assert (banks(match), living(match)) == ([498, 498, 1498, 498], "ABC")
    for reader in ("A", "B", "D", None):
        assert news(match, reader) == ["Di was killed. The syndicate names nobody."]


def test_6_a_cheap_spy_is_named_and_a_pool_of_1000_is_secret():
    match = play_round(start(), "A spy B 500; B spy D 500; C spy D 500; D protect D 500")

    public = "Ada spied on Bo."
    on_di = (
        "'s spy reports that Di has $998. Di gave everyone $166, and paid $500 to protect Di."
        " Received from: Ada $166, Bo $166, Cy $166."
    )
    assert banks(match) == [998] * 4
    assert news(match, None) == news(match, "D") == [public]
    assert "Bo has $998. Bo gave everyone $166, and paid $500 to spy on Di." in news(match, "A")[1]
    assert news(match, "B") == [public, f"Bo{on_di}"]
    assert news(match, "C") == [public, f"Cy{on_di}"]


def test_7_each_invalid_request_is_refused_alone_and_a_new_one_replaces_the_old():
    script = "A kill B 600; C kill B 600; A protect A 500; A spy B 600; A protect C 700"
    match = play_round(start(), script)

    assert banks(match) == [798, 1498, 1498, 1498]
    assert refusals(match) == ["Minimum is $1000.", "Only $500 available.", "Minimum is $1000."]
    assert heard(match, "A", "paid") == ["Ada gave everyone $166, and paid $700 to protect Cy."]


def test_8_kills_are_simultaneous_and_victims_rank_by_bank():
    match = play_round(start(), "A kill B 1000; B kill A 1000", "A allocate C 500")

    assert banks(match) == [498, 332, 1832, 1332]
    assert news(match, None) == [
        "Ada was killed, on the orders of Bo.",
        "Bo was killed, on the orders of Ada.",
    ]
    assert (match.window, places(match)) == (None, "C D A B")


def test_9_if_all_die_the_richest_of_the_last_victims_wins():
    match = three_left(5, 2000, 1500, 1200)

    play_round(match, "A kill B 1000; B kill C 1000; C kill A 1000")

    assert (banks(match)[:3], living(match)) == ([1500, 1000, 700], "")
    assert (match.window, places(match)) == (None, "A B C D")


def test_10_equal_survivors_share_the_win_at_the_round_limit():
    match = play_round(three_left(8, 1498, 1498, 1498))

    assert banks(match)[:3] == [1998] * 3
    assert (match.window, places(match)) == (None, "ABC D")
