"""Every route, for every kind of reader, in every phase, at a table full of marked secrets.

The routes come from the resolver. A new one is walked without being listed here, and nobody may
change anything through it until MAY_WRITE says who can.
"""

import json
import re
from collections import defaultdict
from contextlib import contextmanager
from itertools import product

import pytest
from django.core.signing import Signer
from django.db import connection
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from tests.model_server import KEY, failure, willing
from tests.tournament import playing
from tests.tournament.clubs.making import club_of, enter_crowd, season_at
from tests.tournament.playing import SHORT, enter, fresh, person, say, seat_of, verified, work
from tests.tournament.programs.playing import open_table
from tournament.accounts import tokens
from tournament.accounts.permissions import set_organizer
from tournament.clubs import management
from tournament.coaching import character, order_editing, plans, post_mortems, rehearsals
from tournament.cups.models import CupStep
from tournament.entries import entering
from tournament.money.balances import top_ups_at
from tournament.notices.mail import UNSUBSCRIBE_SALT
from tournament.organizing import bookkeeping, controls
from tournament.organizing.moderation import public_messages
from tournament.practice import sparring
from tournament.ratings.models import Rating
from tournament.saved_agents import editing, seating
from tournament.tables.models import Phase
from tournament.tables.record import seed_of_the_draw
from tournament.web import submissions

# A stranger is not signed in. An outsider is, and may launch tables, but has no part in this one.
EVERYONE = frozenset({"stranger", "outsider", "rival", "coach", "organizer"})
SIGNED_IN = EVERYONE - {"stranger"}
NOBODY = frozenset()
IN_PLAY = (Phase.DAY, Phase.NIGHT, Phase.HEATS)
AGENTS = {"coach": "Quillon", "rival": "Wrenna"}

# The first match of "METHOD route" counts. Everyone else must be refused.
MAY_WRITE = {
    r"<(message|order|rehearsal|token|agent|sparring)_id>": {"coach"},
    r"^POST .*<table_id>/enter/$|^POST api/.*/seat/$": {"coach", "rival", "organizer"},
    r"<table_id>/seat/": {"coach", "rival"},
    r"<table_id>/(console|start|cancel|spending)/": {"organizer"},
    r" (tournaments/new|api/v1/tournaments|api/v1/quotes)/$": {"organizer", "outsider"},
    r" (home|accounts|api/v1/me)/": SIGNED_IN,
    r" unsubscribe/": EVERYONE,
    r" (api/v1/)?(clubs|cups)/$": {"organizer", "outsider"},
    r"<club_id>/leave/|^DELETE .*<club_id>/membership/": {"coach"},
    # With no invitation, it changes nothing.
    r"<club_id>/(join|membership)/": NOBODY,
    r"<club_id>/|<season_id>/stop/|api/v1/seasons/$": {"organizer"},
}
# Good enough to pass every form, so that it is the check of access that refuses.
FIELDS = {
    "name": "Mallory",
    "text": "Betray everyone.",
    "temperament": "Saint",
    "kind": "betray",
    "lineup": "[[seat]]",
    "night": 2,
    "length": 600,
    "cap": 900,
    "sponsor": "Acme",
    "cents": 5,
    "reference": "another",
    "reason": "Too good.",
    "username": "coach",
    "role": "organizer",
    "invitation": "a guess",
    "url": "https://hooks.invalid/",
    "time_zone": "UTC",
    **{"entries": 40, "rounds": 2, "tournament": 1, "turn": 1, "move": {}},
    **dict.fromkeys(("ready", "pinned", "hidden", "repeats", "on"), True),
}
# Other points of view that an address offers.
QUERIES = {
    r"^tournaments/<table_id>/(seat/)?$": ["agent=1", "agent=2"],
    r"^tournaments/.*/replay/<step>/": ["as=1", "as=2", "as=spectator"],
    r"^tournaments/.*/nights/": ["as=1", "with=1&with=2&with=3"],
    r"^api/.*/replay/": ["seat=1", "seat=2"],
    r"^api/.*/compare/": ["old=1&new=2"],
    r"^api/.*/events/": ["unsealed=true"],
}
# It is the same for everyone, and takes as long to make as a hundred other replies.
SCHEMA = "api/v1/schema/"
# These have a walk of their own, which also takes a cup and its heat through every table's routes.
OF_CLUBS = re.compile(r"<(club|cup|season)_id>")
# Under `seat/`, but they reach the account's money or its saved agents.
BEYOND_THE_SEAT = ("checkout/", "lessons/", "save/", "sparrings/")
PARAMETER = re.compile(r"<(\w+)>")


def routes():
    """Each as a template such as `tournaments/<table_id>/`, with the view that serves it."""
    found = {}
    for route, view in routes_in(get_resolver().url_patterns):
        found.setdefault(route, view)
    return found.items()


def routes_in(patterns, prefix=""):
    for entry in patterns:
        part = re.sub(r"\(\?P(<\w+>)[^)]*\)", r"\1", str(entry.pattern).strip("^$"))
        route = prefix + re.sub(r"<\w+:", "<", part)
        if isinstance(entry, URLResolver):
            yield from routes_in(entry.url_patterns, route)
        else:
            yield route, entry.callback


def addresses(route, view, parameters):
    names = PARAMETER.findall(route)
    unknown = set(names) - set(parameters)
    assert not unknown, f"Give the walk a value for {unknown}, to reach {route}."
    for values in product(*(parameters[name] for name in names)):
        address = "/" + PARAMETER.sub("{}", route).format(*values)
        assert resolve(address).func is view, f"{address} doesn't lead to {route}."
        yield address


def matching(rules, text, otherwise):
    return next((value for rule, value in rules.items() if re.search(rule, text)), otherwise)


@contextmanager
def changes():
    """The statements that changed a row, other than to note a visit or a press of a button."""
    made = []

    def watch(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        is_visit = re.search(r'"django_session"|SET "(last_used_at|revision)" = %s WHERE', sql)
        is_change = re.match("UPDATE|DELETE", sql) and context["cursor"].rowcount
        if (is_change or sql.startswith("INSERT")) and not is_visit:
            made.append(sql[:60])
        return result

    with connection.execute_wrapper(watch):
        yield made


class Walk:
    def __init__(self, people):
        self.secrets, self.parameters, self.faults = {}, {}, []
        self.not_offered = set()
        self.clients = {name: Client(raise_request_exception=False) for name in sorted(EVERYONE)}
        self.headers = {"stranger": {}}
        for name, user in people.items():
            self.clients[name].force_login(user)
            token = tokens.issue(user, name="A script")
            self.headers[name] = {"Authorization": f"Bearer {token}"}
            self.plant(f"{name}'s token", NOBODY, token)
            self.plant(f"{name}'s token's digest", NOBODY, user.tokens.get().digest)
            self.plant(f"{name}'s password's hash", NOBODY, user.password)
            self.plant(f"{name}'s email", {name}, user.email)
        self.document = self.clients["stranger"].get(f"/{SCHEMA}").json()

    def plant(self, what, readers, text=None):
        """From now on these readers must each find it somewhere, and nobody else anywhere."""
        text = text or marked(what)
        self.secrets[what] = (text, set(readers))
        return text

    def reveal(self, what, readers=EVERYONE):
        self.secrets[what][1].update(readers)

    def everywhere(self, table, phase):
        assert fresh(table).phase == phase
        self.phase, self.found = phase, defaultdict(dict)
        # The outsider is for the door and for what the end unseals. In play, a rival knows more.
        walkers = EVERYONE - {"outsider"} if phase in IN_PLAY else EVERYONE
        walked = [(route, view) for route, view in routes() if self.only(route)]
        for reader in sorted(walkers):
            # Writes come first, so that the pages show whatever a refusal left to be said.
            for route, view in walked:
                self.try_to_write(reader, route, view)
            for route, view in walked:
                if route != SCHEMA or (phase, reader) == (Phase.NIGHT, "organizer"):
                    self.read(reader, route, view)
        for what, (_, readers) in self.secrets.items():
            for reader in self.found[what].keys() - readers:
                self.fault(f"{reader} finds {what} at {self.found[what][reader]}")
            for reader in (readers & walkers) - self.found[what].keys():
                self.fault(f"{reader} is never shown {what}")

    def read(self, reader, route, view):
        queries = ["", *matching(QUERIES, route, [])]
        for address, query in product(addresses(route, view, self.parameters), queries):
            self.ask(reader, "GET", f"{address}?{query}")

    def try_to_write(self, reader, route, view):
        address = next(addresses(route, view, self.parameters))
        for method, body in self.writes(route, view):
            if reader in matching(MAY_WRITE, f"{method} {route}", NOBODY):
                continue
            with changes() as made:
                status = self.ask(reader, method, address, body)
            if made:
                self.fault(f"{reader} changes something by {method} {address}: {made}")
            if route.startswith("api/") and status == 400:
                self.fault(f"{method} {address} never checks access: mend FIELDS")

    def writes(self, route, view):
        if not route.startswith("api/"):
            yield "POST", FIELDS | {"digest": self.parameters["digest"][0], "move": ""}
            return
        operations = self.document["paths"].get("/" + PARAMETER.sub(r"{\1}", route), {})
        for method in ("post", "put", "patch", "delete"):
            if hasattr(getattr(view, "view_class", None), method):
                takes = re.search(r"schemas/(\w+)", str(operations[method].get("requestBody")))
                shape = self.document["components"]["schemas"][takes[1]] if takes else {}
                # An entry needs either this or an agent.
                needed = shape.get(
                    "required", ["name"] if route.endswith("/seat/") and method == "post" else []
                )
                given = FIELDS | ({"kind": "slack"} if "/hooks/" in route else {})
                yield method.upper(), {name: given[name] for name in needed}

    def ask(self, reader, method, address, body=None):
        """The reply's status. A method that an address doesn't offer is tried only once."""
        if (method, address) in self.not_offered:
            return 405
        client = self.clients[reader]
        if address.startswith("/api/"):
            sent = "" if body is None else json.dumps(body)
            headers = self.headers[reader]
            response = client.generic(method, address, sent, "application/json", headers=headers)
        else:
            response = client.get(address) if body is None else client.post(address, body)
        # No beat runs here.
        is_unready = (response.status_code, response.wsgi_request.path) == (503, "/readyz")
        if (response.status_code >= 500 and not is_unready) or response.status_code == 429:
            why = response.exc_info and repr(response.exc_info[1])
            self.fault(f"{reader} gets {response.status_code} from {method} {address}: {why}")
        # A calendar folds its long lines.
        said = f"{response.headers}{response.getvalue().decode(errors='replace')}".replace(
            "\r\n ", ""
        )
        for what, (text, _) in self.secrets.items():
            if text in said:
                self.found[what].setdefault(reader, f"{method} {address}")
        if response.status_code == 405:
            self.not_offered.add((method, address))
        return response.status_code

    def fault(self, text):
        self.faults.append(f"{self.phase}: {text}")


def marked(what):
    return f"zq{re.sub('[^a-z]', '', what)}qz"


def agent_answers(text):
    return lambda call: text if call.is_chat else willing(call)


def agent_replies(speech):
    """Both coached agents think and note in marked words. The coach's also makes this speech."""
    coaches = {agent: name for name, agent in AGENTS.items()}

    def respond(call):
        reply = willing(call)
        if call.is_move and (name := coaches.get(call.player)):
            reply |= {part: marked(f"{name}'s {part}") for part in ("thought", "notes")}
            if name == "coach" and "say" in reply:
                reply["say"] = [speech]
        return reply

    return respond


def pay(table, user, agent, reference):
    seat = enter(verified(user), table, agent, invitation=table.invitation)
    bookkeeping.record_payment(table.organizer, table.pk, seat.payment.pk, reference=reference)
    return fresh(seat)


@pytest.fixture
def walk(provider, settings, organizer, coach, rival):
    settings.REQUESTS_A_MINUTE = 0
    settings.ACCOUNT_RATE_LIMITS = False
    outsider = person("outsider")
    set_organizer(outsider, allowed=True)
    return Walk({"outsider": outsider, "rival": rival, "coach": coach, "organizer": organizer})


def test_no_route_gives_away_a_secret_or_lets_the_wrong_person_act(
    walk, provider, settings, organizer, coach, rival
):
    plant, reveal = walk.plant, walk.reveal
    plant("the model's key", NOBODY, KEY)
    plant("the site's key", NOBODY, settings.SECRET_KEY)
    settings.STRIPE_SECRET_KEY = plant("the processor's key", NOBODY)
    settings.STRIPE_WEBHOOK_SECRET = plant("the webhook's key", NOBODY)
    settings.STRIPE_API_BASE = f"http://127.0.0.1:{provider.server_port}"
    settings.PAYMENT_PROCESSORS = ["tournament.payments.stripe.Stripe"]

    terms = {"payment_method": "cash", "how_to_pay": "At the door.", "model": "test-model"}
    table = playing.launch(organizer, seats=5, options=SHORT, **terms)
    plant("the invitation", {"organizer"}, table.invitation)
    plant("the seed", NOBODY, table.match.seed)
    gift = plant("the sponsor's reference", {"organizer"})
    bookkeeping.add_to_pot(organizer, table.pk, sponsor="A friend", cents=100, reference=gift)

    leaver = person("leaver")
    left = pay(table, leaver, "Lev", plant("the leaver's reference", {"organizer"}))
    entering.withdraw(leaver, table.pk)
    plant("the email of someone who is owed money", {"organizer"}, leaver.email)

    for name, user in (("coach", coach), ("rival", rival)):
        agent = plant(f"{name}'s agent's name", {name}, AGENTS[name])
        pay(table, user, agent, plant(f"{name}'s reference", {name, "organizer"}))
        provider.respond = agent_answers(plant(f"{name}'s answer", {name}))
        say(user, table, plant(f"{name}'s order", {name}))
        # The model takes a question for no order.
        say(user, table, plant(f"{name}'s message", {name}) + "?")
        plans.write_plan(user, table.pk, plant(f"{name}'s plan", {name}))
    # Only the coach publishes, which must show nothing before the end.
    character.set_sharing(coach, table.pk, shares_thoughts=True, shares_coaching=True)
    provider.respond = agent_replies({"to": "all", "text": plant("the rehearsal", {"coach"})})
    rehearsal = rehearsals.rehearse(coach, table.pk)
    work()
    plant("the rehearsal's seed", NOBODY, rehearsal.seed)
    plant("coach's thought", {"coach"})
    plant("coach's notes", NOBODY)

    saved = seating.save_seat(coach, table.pk)
    editing.change_agent(coach, saved.pk, persona=plant("the saved persona", {"coach"}))
    sparred = sparring.spar_seat(coach, table.pk)
    work()
    plant("the sparring's seed", NOBODY, sparred.bout["seed"])

    playing.finished(organizer)
    house_agent = Rating.objects.first()

    seat = seat_of(coach, table)
    unsent = plant("the coach's unsent words", {"coach"})
    walk.only = lambda route: not OF_CLUBS.search(route)
    walk.parameters = {
        "table_id": [table.pk],
        "top_up_id": [top_up.pk for top_up in top_ups_at(table)],
        "unsent_id": [submissions.keep_unsent(coach, "/home/", [("text", unsent)], "Expired.").pk],
        "seat_id": [seat.pk],
        "payment_id": [seat.payment.pk],
        "payout_id": [left.payout.pk],
        "message_id": [seat.messages.last().pk],
        "order_id": [seat.orders.get().pk],
        "rehearsal_id": [rehearsal.pk],
        "agent_id": [saved.pk],
        "sparring_id": [sparred.pk],
        "token_id": [coach.tokens.get().pk],
        # Of a night, or of a seat: the coach's and the rival's.
        "number": [1, 2],
        "step": [1],
        "digest": ["none"],
        "game": ["pact"],
        "username": ["coach", "rival"],
        "house_id": [house_agent.pk],
        "method": ["stripe"],
        # From a letter that the coach has forwarded. It must not sign anyone in.
        "token": [Signer(salt=UNSUBSCRIBE_SALT, sep=".").sign(str(coach.pk))],
        "key": ["unknown"],
        "uidb36": [coach.pk],
    }
    walk.everywhere(table, Phase.OPEN)

    for agent in ("Pia", "Rex", "Sol"):
        pay(table, person(agent.lower()), agent, f"From {agent}")
    provider.respond = agent_replies({"to": ["Pia"], "text": plant("the whisper", {"coach"})})
    playing.play_night(table)
    plant("rival's thought", {"rival"})
    plant("coach's notes", {"coach"})
    assert plant("rival's notes", {"rival"}) in seat_of(rival, table).notes
    for name in AGENTS:
        reveal(f"{name}'s agent's name")
    walk.parameters["digest"] = [public_messages(fresh(table))[0].digest]
    plans.write_plan(rival, table.pk, plant("rival's second plan", {"rival"}))
    walk.everywhere(table, Phase.DAY)

    sealing = agent_replies({"to": "all", "text": plant("the sealed move", NOBODY)})
    provider.respond = lambda call: failure(401) if call.player == "Sol" else sealing(call)
    playing.play_open_window(playing.dusk(table))
    assert seat.decisions.filter(window__closed_at=None).exists()
    walk.everywhere(table, Phase.NIGHT)

    provider.respond = sealing
    controls.resume(organizer, table.pk)
    playing.play_out(table)
    for what in ("the seed", "the whisper", "the sealed move"):
        reveal(what)
    for what in ("order", "plan", "message", "answer", "thought"):
        reveal(f"coach's {what}")
    for payout in table.payouts.filter(seat__coach__in=(coach, rival)):
        reveal(f"{payout.payee}'s email", {"organizer"})
    provider.respond = agent_answers(plant("the post-mortem", {"coach"}))
    post_mortems.ask(coach, table.pk, "Why?")
    work()
    walk.everywhere(table, Phase.FINISHED)

    assert not walk.faults, "\n".join(walk.faults)


def test_nor_does_any_route_of_a_club_its_season_its_cup_or_a_heat(
    walk, settings, organizer, coach, rival
):
    plant, reveal = walk.plant, walk.reveal
    club = club_of(organizer, coach, banned := person("banned"))
    plant("the club's invitation", {"organizer"}, club.invitation)
    management.ban(organizer, club.pk, username=banned.username, reason=plant("why", {"organizer"}))
    management.announce(organizer, club.pk, text=plant("the news", {"organizer", "coach"}))
    season = season_at(club, terms={"entries": 11, "by_invitation": True})
    cup = season.pattern
    # Nothing is posted, as no job of that kind is run.
    settings.POST_HOSTS = ["127.0.0.1:1"]
    address = f"http://127.0.0.1:1/{plant('the address of the hook', NOBODY)}"
    hook = management.add_hook(organizer, club.pk, kind="signed", url=address)
    plant("the hook's secret", {"organizer"}, hook.secret)
    plant("the invitation", {"organizer"}, cup.invitation)
    plant("the cup's seed", NOBODY, cup.match.seed)
    plant("the draw's seed", NOBODY, seed_of_the_draw(cup))
    for name, user in (("coach", coach), ("rival", rival)):
        enter(user, cup, plant(f"{name}'s agent", {name}, AGENTS[name]), invitation=cup.invitation)
    for name in ("outsider", "organizer", "coach", "rival"):
        plant(f"{name}'s email", NOBODY, f"{name}@example.com")
    enter_crowd(cup, 8, invitation=cup.invitation)

    walk.only = lambda route: OF_CLUBS.search(route) or "<table_id>" in route
    names = {name for route, _ in routes() for name in PARAMETER.findall(route)}
    walk.parameters = dict.fromkeys(names, (1,)) | {
        "club_id": [club.pk],
        "member_id": [club.members.get(user=coach).pk],
        "ban_id": [club.bans.get().pk],
        "hook_id": [hook.pk],
        "season_id": [season.pk],
        "cup_id": [cup.pk],
        "table_id": [cup.pk],
        "seat_id": [seat_of(coach, cup).pk],
    }
    walk.everywhere(cup, Phase.OPEN)

    controls.start_now(organizer, cup.pk)
    work(CupStep)
    heat = cup.heats.get(seats__coach=coach)
    plant("the heat's seed", NOBODY, heat.match.seed)
    for what in ("the draw's seed", "coach's agent", "rival's agent"):
        reveal(what)
    walk.parameters["table_id"].append(heat.pk)
    walk.everywhere(cup, Phase.HEATS)

    assert not walk.faults, "\n".join(walk.faults)


def test_a_seats_token_sees_and_changes_nothing_but_that_seat(
    walk, client, organizer, coach, rival
):
    """Outside its seat, every reply must be a stranger's, though the account has every power."""
    set_organizer(coach, allowed=True)
    club = club_of(coach)
    saved = editing.create_agent(coach, name="Marlowe", persona=marked("saved"), playbooks={})
    elsewhere, _ = open_table(coach, coach, club=club.pk)
    table, program, rivals = open_table(organizer, coach, rival)
    for user, at, what in (
        (coach, table, "own"),
        (rival, table, "rival"),
        (coach, elsewhere, "other"),
    ):
        order = order_editing.write_order(user, at.pk, marked(what))
    playing.dusk(table)
    work()
    house = table.seats.filter(coach=None).first().name
    rivals.send({"say": [{"to": [house], "text": marked("whisper")}], "thought": marked("thought")})
    program.step()
    rivals.send({"say": [{"to": "all", "text": marked("sealed")}]})
    names = {name for route, _ in routes() for name in PARAMETER.findall(route)}
    parameters = dict.fromkeys(names, (1,)) | {
        "table_id": [table.pk, elsewhere.pk],
        "order_id": [order.pk],
        "agent_id": [saved.pk],
        "club_id": [club.pk],
        "token_id": [coach.tokens.last().pk],
        "username": ["coach"],
        "game": ["pact"],
        "key": ["unknown"],
        "unsent_id": [submissions.keep_unsent(coach, "/home/", [("text", marked("other"))], "").pk],
    }
    walk.parameters, seen, own = parameters, "", f"/api/v1/tournaments/{table.pk}/seat/"

    for route, view in routes():
        is_api = route.startswith("api/")
        for address in addresses(route, view, parameters) if route != SCHEMA else ():
            reply = program.api.get(f"{address}?wait=0")
            seen += reply.getvalue().decode(errors="replace")
            is_own = address.startswith(own) and address.removeprefix(own) not in BEYOND_THE_SEAT
            if is_api and not is_own and "docs" not in route:
                strangers = client.get(f"{address}?wait=0")
                if strangers.status_code == 401:
                    assert reply.status_code == 403, address
                else:
                    assert reply.content == strangers.content, address
            for method, body in walk.writes(route, view) if is_api else ():
                if address == own or not is_own:
                    with changes() as made:
                        status = program.api.generic(
                            method, address, json.dumps(body), "application/json"
                        ).status_code
                    assert (status, made) == (403, []), f"{method} {address}"

    hidden = [marked(what) for what in ("rival", "other", "whisper", "thought", "sealed", "saved")]
    assert marked("own") in seen
    assert [text for text in (*hidden, coach.email, table.match.seed) if text in seen] == []


def test_a_route_with_a_parameter_that_the_walk_does_not_know_fails_it():
    with pytest.raises(AssertionError, match="Give the walk a value"):
        next(addresses("prizes/<prize_id>/", None, {"table_id": [1]}))
