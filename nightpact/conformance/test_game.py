"""What every version of every game must do. Each is enrolled here by itself."""

import json
import re
from collections import Counter
from contextlib import suppress
from itertools import chain, count, cycle, pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from agents.bots import BOTS
from agents.table import Table
from arena import codec, schema
from arena.bot import Cue
from arena.declaration import check_declaration
from arena.errors import BadRedLine
from arena.events import PROSE_FIELDS, dealt, event_types_in, visible
from arena.game import Terms
from arena.games import VERSIONS, find_game
from arena.match import Match
from arena.record import Record
from arena.recount import recount
from arena.referee import Referee
from arena.rehearsal import rehearsal_of
from arena.stages import State
from arena.talk import Said
from nightpact.conformance.playouts import (
    NAMES,
    new_match,
    random_match,
    random_moves,
    replay,
    sample,
    seeded,
)
from nightpact.conformance.strict_schemas import objections
from nightpact.lab import simulate
from nightpact.terminal import play


@pytest.fixture(scope="module", params=VERSIONS, ids=lambda game: f"{game.name}-{game.version}")
def game(request):
    return request.param


@pytest.fixture(scope="module", params=["fewest", "usual", "most"])
def finished(request, game):
    seats = {"fewest": game.seats[0], "usual": game.usual_seats, "most": game.seats[-1]}
    return random_match(game, seats[request.param])


@pytest.fixture(scope="module")
def usual(game):
    return random_match(game, game.usual_seats)


@pytest.fixture(scope="module")
def menus(usual):
    """The first and the last actor's, from every window."""
    return [match.menu(match.window.actors[end]) for match, _ in replay(usual) for end in (0, -1)]


@pytest.fixture(scope="module")
def words(usual):
    """What the players wrote, except single words, which a game may use too."""
    texts = {event.text for event in usual.events if " " in getattr(event, "text", "")}
    assert texts
    return texts


def stored(data):
    return json.loads(json.dumps(data, ensure_ascii=False, allow_nan=False).encode())


def everything_told(match, player):
    """All that could reach this player's prompt."""
    view = match.view(player)
    events = [event for page in (view.memory.past, *view.memory.tonight) for event in page]
    told = [repr(view), *(event.narrate(view.arrange) for event in events)]
    if view.window and player in view.window.actors:
        menu = match.menu(player)
        told += [view.terms.game.situation(view), repr(menu), menu.instructions()]
        told += [repr(menu.parts()), view.terms.game.scoreboard(view)]
    return "\n".join(told)


def test_random_play_ends_with_every_player_placed_once(finished):
    placed = [name for place in finished.record().result["placings"] for name in place]

    assert sorted(placed) == sorted(finished.terms.players)
    assert sorted(row.player for row in finished.standings) == sorted(placed)


def test_no_night_has_more_windows_than_the_game_declares(game, finished):
    nights = Counter(match.window.night for match, _ in replay(finished))

    assert list(nights) == list(range(1, len(nights) + 1))
    assert max(nights.values()) <= game.most_windows(finished.terms.options)


def test_a_match_keeps_up_with_its_standings_and_deals_each_player_what_they_may_see(finished):
    for match, _ in replay(finished):
        assert match.standings == match.referee.standings(), (
            "The standings may change only with an event that isn't fleeting."
        )

    players = finished.terms.players
    assert dealt(finished.events, players) == {p: visible(finished.events, p) for p in players}


def test_every_player_has_a_rate_for_every_habit_and_every_verdict_is_a_listed_one(game, finished):
    conduct, verdicts = game.statistics(finished.events)

    assert conduct.keys() == set(finished.terms.players)
    for rates in conduct.values():
        assert list(rates) == [habit.name for habit in game.habits]
        assert all(0 <= rate.times <= rate.chances for rate in rates.values())
    assert bool(verdicts) == bool(game.questions)
    assert all(asked in game.questions and answer in asked.answers for asked, answer in verdicts)


def test_its_class_declares_what_it_must(game):
    check_declaration(game)


def test_the_standings_mark_as_out_those_who_have_left_the_players(usual):
    for match, _ in replay(usual):
        if isinstance(state := match.referee.state, State):
            still_in = {row.player for row in match.standings if not row.out}
            assert still_in == set(state.players), "Pass `still_in=state.players` to `by_score`."


@pytest.mark.parametrize("command", [play, simulate], ids=["play", "simulate"])
def test_no_option_is_named_as_a_commands_own_flag_is(game, command):
    flags = re.findall(r"--(\w+)", command.make_parser().format_usage())
    assert not set(flags) & set(game.options_type.model_fields)


def test_every_option_has_a_description_for_its_flag(game):
    assert all(option.description for option in game.options_type.model_fields.values())


def test_the_newest_version_takes_these_options_so_that_a_repeating_table_can_move_on(game):
    stored_options = game.read_options({}, game.usual_seats).model_dump(mode="json")

    newest = find_game(game.name).read_options(stored_options, game.usual_seats)

    assert stored_options.items() <= newest.model_dump(mode="json").items()


def test_a_window_says_truly_whether_it_ends_the_night(finished):
    windows = [match.window for match, _ in replay(finished)]

    for window, following in pairwise(windows):
        assert window.ends_night == (following.night != window.night)


def test_the_empty_move_is_legal_and_is_the_fallback(menus):
    for menu in menus:
        assert (menu.check({}).problems, menu.fallback()) == ([], {})


def test_a_match_in_which_nobody_ever_moves_ends(game):
    match = new_match(game)

    for _ in range(2000):
        if match.window:
            match.play({})

    assert match.window is None


def test_a_replay_of_the_written_record_is_identical(finished):
    again = recount(Record.read(finished.record().model_dump_json()))

    assert again.events == finished.events
    assert again.record() == finished.record()


def test_the_order_in_which_moves_arrive_is_irrelevant(usual):
    match = Match(usual.terms, usual.seed)

    for played in usual.record().windows:
        match.play(dict(reversed(list(played.moves.items()))))

    assert match.events == usual.events
    assert match.record().model_dump_json() == usual.record().model_dump_json()


def test_the_order_of_seats_is_irrelevant(game, usual):
    match = Match(Terms.agree(game, usual.terms.players[::-1]), usual.seed)

    for original, moves in replay(usual):
        assert match.standings == original.standings
        assert all(match.menu(actor) == original.menu(actor) for actor in moves)
        match.play(moves)

    assert match.events == usual.events
    assert match.record().result == usual.record().result


def test_a_private_message_and_the_seed_reach_nobody_they_are_not_meant_for(game):
    match, rng, numbers = new_match(game), Random(1), count()
    secrets = {}

    while match.window:
        moves, fresh = random_moves(match, rng), {}
        for speaker, move in moves.items():
            for message in move.get("say") or ():
                if message["to"] != "all":
                    message["text"] = f"<secret {next(numbers)}>"
                    fresh[message["text"]] = {speaker, *message["to"]}
        night = match.window.night
        match.play(moves)
        secrets |= fresh

        for player in match.terms.players:
            told = everything_told(match, player)
            assert match.seed not in told
            assert not [text for text in secrets if player not in secrets[text] and text in told]
            if match.window and match.window.night == night:
                assert all(text in told for text in fresh if player in fresh[text])

    assert secrets
    assert "<secret" not in repr(visible(match.events, None))


def test_a_move_that_leaves_a_players_events_alone_leaves_all_they_know_alone(usual):
    def known_after(match, moves):
        referee = Referee(match.terms, match.seed, match.referee.state, match.referee.resolved)
        events = referee.resolve(moves).events
        actors = referee.window.actors if referee.window else ()
        # A view, and so the situation, is made of nothing but these.
        public = (referee.window, referee.standings())
        return {
            player: (visible(events, player), public, player in actors and referee.menu(player))
            for player in match.terms.players
        }

    compared = 0
    for match, moves in replay(usual):
        actual = known_after(match, moves)
        for mover in list(moves)[:2]:
            for part in moves[mover]:
                without = {key: value for key, value in moves[mover].items() if key != part}
                for player, known in known_after(match, {**moves, mover: without}).items():
                    if player != mover and known[0] == actual[player][0]:
                        assert known == actual[player]
                        compared += 1
    assert compared


def test_the_situation_holds_nobodys_own_words(game, usual, words):
    for match, moves in replay(usual):
        situation = game.situation(match.view(next(iter(moves))))
        assert not [text for text in words if text in situation]


def test_every_event_is_of_a_listed_type_and_is_narrated_in_one_line(game, finished):
    assert len(game.event_types) == len(event_types_in(game.package, game.version)), "A kind twice."

    for event in finished.events:
        assert game.event_types[event.kind] is type(event)
        assert len(event.narrate(sorted).splitlines()) == 1


def test_no_provider_is_known_to_refuse_the_schema_of_any_window_at_any_size_of_table(finished):
    for match, moves in replay(finished):
        menu = match.menu(next(iter(moves)))

        assert objections(schema.fields(menu.parts_for_a_model())) == [], match.window.title


def test_every_menus_schema_is_a_valid_one(menus):
    shapes = [schema.fields(menu.parts()) for menu in menus]

    # The metaschema is slow, so it sees one menu for each set of parts.
    for shape in {tuple(shape["properties"]): shape for shape in shapes}.values():
        Draft202012Validator.check_schema(shape)


def test_a_move_that_fits_the_schema_is_accepted_and_leaves_nothing_to_default(menus):
    rng = Random(1)
    for menu in menus:
        for shape in map(schema.fields, [menu.parts(), menu.parts_for_a_model()] * 2):
            move = sample(shape, rng)
            Draft202012Validator(shape).validate(move)
            checked = menu.check(move)
            assert (checked.problems, checked.omissions) == ([], [])


WORDS = st.sampled_from([*NAMES[:6], " zoe ", "all", "to", "text", "\x00", "\ud800", "x" * 600])
TEXT = WORDS | st.text(st.characters(), max_size=30)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)


def spoiled(value, junk, rng):
    """Junk at any depth of a good move gets further into a check than junk alone."""
    if rng.random() < 0.15:
        return rng.choice(junk)
    if isinstance(value, list):
        return [spoiled(item, junk, rng) for item in value]
    if isinstance(value, dict):
        return {
            str(spoiled(key, junk, rng)): spoiled(item, junk, rng) for key, item in value.items()
        }
    return value


@seeded(60)
@given(junk=st.lists(JSON, min_size=1, max_size=4), rng=st.randoms(use_true_random=True))
def test_checking_any_json_never_raises_and_gives_a_move_that_checks_unchanged(menus, junk, rng):
    for menu in rng.choices(menus, k=12):
        parts = rng.choice([menu.parts, menu.parts_for_a_model])()
        raw = {part: spoiled(sample(shape, rng), junk, rng) for part, shape in parts.items()}

        checked = menu.check(raw)

        again = menu.check(stored(checked.move))
        assert (again.move, again.problems) == (checked.move, [])
        assert all(len(stored(problem).splitlines()) == 1 for problem in checked.problems)


def test_a_match_stored_as_json_between_windows_is_the_same_match(game, usual):
    referee, opening = Referee.start(usual.terms, usual.seed)
    events = list(codec.load_events(game, stored([codec.dump(event) for event in opening])))

    for match, moves in replay(usual):
        state = codec.load(game.state_type, stored(codec.dump(referee.state)))
        assert state == match.referee.state, "Each field must hold the type that it declares."
        referee = Referee(usual.terms, usual.seed, state, referee.resolved)
        for actor in moves:
            assert referee.menu(actor) == match.menu(actor)
        for actor in list(moves)[:2]:
            memory = match.view(actor).memory
            assert codec.load_memory(game, stored(codec.dump_memory(memory))) == memory
        dumped = [codec.dump(event) for event in referee.resolve(stored(moves)).events]
        events += codec.load_events(game, stored(dumped))

    assert codec.load(game.state_type, stored(codec.dump(referee.state))) == usual.referee.state
    assert events == usual.events
    assert [e.narrate(sorted) for e in events] == [e.narrate(sorted) for e in usual.events]
    assert referee.result() == usual.record().result


def some_lines(game, match, player, rng):
    rivals = [name for name in match.terms.players if name != player]
    plain_conditions = [name for name, one in game.red_lines.conditions.items() if not one.numbers]
    lines = []
    for kind in rng.choices(kinds, k=4) if (kinds := list(game.red_lines.kinds)) else ():
        when = rng.sample(plain_conditions, rng.randrange(2))
        with suppress(BadRedLine):
            line = game.red_lines.read(kind, rng.choice(["", *rivals[:3]]), rivals, when)
            game.red_lines.check(line, lines, player)
            lines.append(line)
    return lines


def single_choices(move):
    """For each choice in the move, a move that holds only that one."""
    for part, value in move.items():
        if isinstance(value, dict):
            yield from ({part: {key: choice}} for key, choice in value.items())
        elif isinstance(value, list):
            yield from ({part: [choice]} for choice in value)
        else:
            yield {part: value}


def test_a_narrowed_menu_allows_only_moves_that_the_referee_and_the_red_lines_allow(game, usual):
    rng, overruled = Random(1), 0
    for match, moves in replay(usual):
        for actor in list(moves)[:3]:
            whole, view = match.menu(actor), match.view(actor)
            narrowed = game.narrow(whole, some_lines(game, match, actor, rng), view)
            shape = schema.fields(narrowed.parts_for_a_model())
            assert objections(shape) == []
            assert game.narrow(whole, [], view) == whole
            # A schema can't count, so it may offer too many choices, but none that is barred.
            if narrowed.check(offered := sample(shape, rng)).overruled:
                for alone in map(narrowed.check, single_choices(offered)):
                    assert (alone.overruled, alone.problems) == ([], [])
            wanted = narrowed.check(moves[actor])
            overruled += len(wanted.overruled)
            for move in (narrowed.fallback(), wanted.move):
                again = narrowed.check(move)
                assert (again.move, again.overruled) == (move, [])
                assert (whole.check(move).move, whole.check(move).problems) == (move, [])
    assert overruled or not game.red_lines.kinds, "No red line ever ruled anything out."


def check_findings(found, words):
    """There is something to say, under topics that differ, and it quotes no player."""
    lines = [line for finding in found for line in finding.lines]
    assert 0 < len({finding.topic for finding in found if finding.lines}) == len(found)
    assert [line for line in lines if any(text in line for text in words)] == []
    return " ".join(lines)


def test_each_night_can_be_debriefed_and_rehearsed_from_a_players_own_view(game, usual, words):
    match, nights = Match(usual.terms, usual.seed), 0
    for played in usual.record().windows:
        window = match.window
        match.play(played.moves)
        assert any(game.deeds(a, move) for a, move in played.moves.items()) == any(
            played.moves.values()
        )
        if window.ends_night or not match.window:
            nights += 1
            debriefs = [
                check_findings(game.debrief(match.terms, a, visible(match.events, a), []), words)
                for a in window.actors
            ]
            assert len(set(debriefs)) == len(debriefs), "Each is about its own player."
            if match.window and game.can_imagine:
                player = match.window.actors[0]
                rehearsal = rehearsal_of(match.view_by_day(player), "another seed")
                assert (rehearsal.window, rehearsal.standings) == (match.window, match.standings)
                assert rehearsal.view(player).memory == match.view(player).memory
                assert rehearsal.menu(player) == Referee(
                    match.terms, "another seed", match.referee.state, 0
                ).menu(player)
                bots = dict(zip(match.terms.players, cycle(BOTS[game.name])))
                dawn = next(played for played in Table(rehearsal, bots).play() if played.ends_night)
                assert dawn.window.night == nights + 1
    most = len(game.field_sizes(usual.terms.options, len(usual.terms.players)))
    assert min(2, most) <= nights <= most


def test_every_night_has_a_recap_and_every_score_its_sums_from_public_events(game, usual, words):
    match, recaps = Match(usual.terms, usual.seed), []
    for played in usual.record().windows:
        window = match.window
        match.play(played.moves)
        if window.ends_night or not match.window:
            public = visible(match.events, None)
            recaps.append(check_findings(game.recap(public), words))
            assert game.sums(match.terms.options, public).keys() == set(match.terms.players)

    assert len(set(recaps)) == window.night, "Each is about its own night."


def test_on_every_day_a_player_is_told_the_coming_round_and_everyones_place(game, usual, words):
    days = 0
    for match, _ in replay(usual):
        if match.window.night == days:
            continue
        days += 1
        for player in match.terms.players[:2]:
            view = match.view_by_day(player)
            scoreboard = game.scoreboard(view)
            rows = dict(line.partition(": ")[::2] for line in scoreboard.splitlines())

            assert re.match(rf"\w+ {match.window.round} of ", game.situation(view))
            # A game may show no scoreboard until something has been played.
            for row in match.standings if scoreboard or days > 1 else ():
                facts = rows[f"{row.player} (you)" if row.player == player else row.player]
                assert re.findall(r"^place (\d+),", facts) == [str(row.place)] * bool(row.place)
            told = "\n".join([scoreboard, *game.secrets(view)])
            assert [text for text in words if text in told] == []
            assert game.warnings(view, []) == []
    assert days >= min(2, usual.terms.options.calendar.nights)


def test_after_any_window_any_readers_scene_is_the_same_without_plain_talk(game, usual):
    """The live page relies on this. Each game's own tests check what its scene shows."""
    for match in chain((match for match, _ in replay(usual)), [usual]):
        for events in (visible(match.events, None), visible(match.events, NAMES[0]), match.events):
            without_talk = [event for event in events if type(event) is not Said]
            assert game.scene(match.terms, without_talk) == game.scene(match.terms, events)
    assert len(without_talk) < len(events)


def test_a_name_stands_alone_in_an_event_or_in_its_prose_so_that_it_can_be_hidden(usual):
    def misplaced(data):
        if isinstance(data, dict):
            return [
                *(key for key in data if NAMES[1] in key),
                *(bad for key in data if key not in PROSE_FIELDS for bad in misplaced(data[key])),
            ]
        if isinstance(data, list):
            return [bad for item in data for bad in misplaced(item)]
        return [data] if isinstance(data, str) and NAMES[1] in data and data != NAMES[1] else []

    assert misplaced([codec.dump(event) for event in usual.events]) == []


def test_bots_play_legal_moves_to_the_end_of_a_match_that_recounts(game):
    for seats in (game.seats[0], game.seats[-1]):
        match = new_match(game, seats)
        bots = dict(zip(match.terms.players, cycle(game.bots)))
        while match.window:
            moves = {}
            for actor in match.window.actors:
                menu = match.menu(actor)
                moves[actor] = bots[actor].move(Cue(match.view(actor), menu, actor))
                assert menu.check(moves[actor]).problems == []
            match.play(moves)

        assert recount(Record.read(match.record().model_dump_json())).events == match.events
