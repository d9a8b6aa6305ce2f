"""The services of deploy/compose.yaml, over TLS, as an operator and a coach meet them."""

import json
import re
import subprocess
import sys
import threading
import time
from itertools import count

import httpx2
import pytest

from tests.model_server import CHAT_ANSWER, KEY, ModelServer, willing
from tests.production.deployment import SERVICES, Deployment
from tests.production.servers import until
from tests.tournament.end_to_end.site import Person

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("production")]

PASSWORDS = {"password1": "a long password", "password2": "a long password"}
SLOTS = 8
numbers = count()


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def site(postgres, model, tmp_path_factory):
    postgres.create("site")
    variables = model.environment(model_concurrency=SLOTS)
    with Deployment(
        tmp_path_factory.mktemp("logs"), postgres.url("site"), tls=True, **variables
    ) as site:
        yield site


def sign_up(site):
    name = f"person{next(numbers)}"
    person = Person(site, "/accounts/signup/", verify=site.verify)
    person.name = name
    return person.press("Sign up", username=name, email=f"{name}@example.com", **PASSWORDS)


@pytest.fixture(scope="module")
def organizer(site):
    person = sign_up(site)
    site.run(f"nightpact organizer {person.name}").check_returncode()
    return person


def launch(organizer, **plan):
    return (
        organizer.open("/tournaments/new/").press("Launch", name="Cup", **plan).press("Launch").path
    )


def metric(processes, name):
    samples = "".join(process.metrics() for process in processes)
    return sum(map(float, re.findall(rf"^{re.escape(name)}\S* (\S+)$", samples, re.MULTILINE)))


def logged(site, *services):
    texts = (process.log.read_text() for process in site.of(*services))
    return [json.loads(line) for text in texts for line in text.splitlines()]


def test_a_night_is_played_logged_and_counted(site, organizer, model):
    workers, moves = site.of("worker"), metric(site.of("worker"), "nightpact_moves_total")
    path = launch(organizer, house_seats="9")
    coach = sign_up(site).open(f"{path}enter/").press("Pay", name="Mute")
    model.respond = lambda call: "No." if call.player == "Mute" else willing(call)

    coach.press("ready for").wait_for("Day 2", "#phase")

    model.respond = willing
    lines = [line for line in logged(site, "worker") if f"/{line.get('tournament')}/" in path]
    stored = [line for line in lines if line["message"] == "Stored a move."]
    assert len({(line["seat"], line["window"]) for line in stored}) == len(stored) >= 30
    assert metric(workers, "nightpact_moves_total") - moves == len(stored)
    defaults = sum(line["default"] == "unreadable" for line in stored)
    assert metric(workers, 'nightpact_defaults_total{cause="unreadable"}') == defaults > 0
    assert metric(workers, "nightpact_model_seconds_count") >= 2 * defaults
    assert metric(workers, "nightpact_spend_dollars_total") > 0
    assert metric(site.of("beat"), "nightpact_tick_lag_seconds") < 15
    assert KEY not in json.dumps(logged(site, "web", "worker", "coaching", "beat"))


def test_two_workers_keep_one_limit_and_a_stuck_night_delays_no_reply(site, organizer, model):
    coach = (
        sign_up(site).open(f"{launch(organizer, house_seats='9')}enter/").press("Pay", name="Zoë")
    )
    dawn = threading.Event()
    model.calls.clear()
    model.respond = lambda call: (call.is_move and dawn.wait(120), willing(call))[1]
    try:
        crowded = launch(organizer, seats="20", house_seats="20", house="model")
        until(lambda: metric(site.of("beat"), "nightpact_model_calls") >= SLOTS - 1)

        coach.press("Send", text="Are you there?").wait_for(CHAT_ANSWER)

        assert sum(call.is_move for call in model.calls) == SLOTS - 1
    finally:
        organizer.open(f"{crowded}cancel/").press("Cancel the tournament")
        model.respond = willing
        dawn.set()


def test_work_waits_in_the_queue_while_its_worker_is_stopped(site, organizer):
    coach = (
        sign_up(site).open(f"{launch(organizer, house_seats='9')}enter/").press("Pay", name="Zoë")
    )
    (worker,) = site.of("coaching")
    worker.process.terminate()
    assert worker.process.wait(timeout=60) == 0

    coach.press("Send", text="Be careful.")

    assert metric(site.of("beat"), 'nightpact_queue_depth{queue="coaching"') == 2
    worker.start()
    coach.wait_for(CHAT_ANSWER)


def test_nginx_shares_a_table_among_strangers_but_never_a_coachs_view(site, organizer, postgres):
    path = launch(organizer, house_seats="9")
    coach = sign_up(site).open(f"{path}enter/").press("Pay", name="Zoë")

    def rename_and_look():
        """A second may end between two looks, so this is tried until none does."""
        first = site.http.get(path).text
        name = f"Renamed {next(numbers)}."
        postgres.sql("site", "UPDATE tournament_tournament SET name = %s", name)
        assert name in coach.open(path).sees()
        return name if site.http.get(path).text == first else None

    name = until(rename_and_look, 20)

    assert "Sign out" in coach.sees("header")
    assert "Sign out" not in site.http.get(path).text
    until(lambda: name in site.http.get(path).text, 20)


def test_http_is_redirected_and_metrics_are_not_served(site):
    plain = httpx2.get(f"http://127.0.0.1:{site.nginx.port}/rules/", trust_env=False)

    assert (plain.status_code, plain.headers["Location"][:8]) == (301, "https://")
    assert "max-age" in site.http.get("/").headers["Strict-Transport-Security"]
    assert site.http.get("/static/nightpact/site.css").status_code == 200
    assert site.http.get("/metrics").status_code == 404


@pytest.mark.parametrize("service", ["web", "worker", "beat", "nginx"])
def test_composes_health_check_passes(site, service):
    check = SERVICES[service]["healthcheck"]["test"].replace("$$", "$")
    if service == "nginx":
        check = check.replace("127.0.0.1/", f"127.0.0.1:{site.nginx.port}/")
    else:
        check = check.replace(":9100", f":{site.of(service)[0].metrics_port}")

    assert subprocess.run(check, shell=True, env=site.environment).returncode == 0


@pytest.mark.parametrize("part", ["web", "nginx"])
def test_a_day_outlasts_an_outage_of_one_part_alone(site, postgres, organizer, part):
    path = launch(organizer, house_seats="9")
    coach = sign_up(site).open(f"{path}enter/").press("Pay", name="Zoë")
    of_the_table = f"id = {path.split('/')[-2]}"
    (web,), beats = site.of("web"), site.of("beat")
    stop, start = (web.kill, web.start) if part == "web" else (site.nginx.stop, site.nginx.start)
    until(lambda: metric(beats, "nightpact_site_check_counts"))

    stop()
    postgres.sql("site", f"UPDATE tournament_tournament SET deadline = now() WHERE {of_the_table}")
    until(lambda: metric(beats, "nightpact_downtime_seconds"))
    phase = f"SELECT phase FROM tournament_tournament WHERE {of_the_table}"
    assert postgres.sql("site", phase) == [("day",)]
    start()
    until(lambda: not metric(beats, "nightpact_downtime_seconds"))

    assert coach.open(path).sees("#log").count("Day 1 was made") == 1


def test_readiness_names_a_stalled_tick_and_a_missing_redis(site, postgres):
    (beat,) = site.of("beat")
    beat.kill()
    site.redis.stop()
    postgres.sql("site", "UPDATE tournament_pulse SET finished_at = now() - interval '16 s'")

    unready = site.http.get("/readyz")

    assert (unready.status_code, site.http.get("/healthz").status_code) == (503, 200)
    assert unready.text == "The tick has stalled.\nRedis is not answering.\n"
    site.redis.start()
    beat.start()
    site.wait_until_ready()


def test_a_program_finishes_an_open_table_through_a_restart_of_the_site(site, organizer, tmp_path):
    rules = {"rule_multipliers": "1, 2", "rule_talk_windows": "2", "rule_huddle_windows": "1"}
    plan = {"allows_programs": "on", "move_time": "10 seconds", "model": ""}
    organizer.open("/tournaments/new/")
    organizer.press("Launch", name="Cup", seats="5", house_seats="4", **plan, **rules)
    path = organizer.path
    coach = sign_up(site).open(f"{path}enter/").press("Pay", name="Zoë", program="on")
    coach.follow("Get a token").press("Make the token")
    starter = tmp_path / "starter.py"
    # It thinks for long enough that the site goes down in the middle of a turn.
    source = site.http.get(coach.page.find("a", string="starter.py")["href"]).text
    starter.write_text(
        source.replace("    view, parts =", "    time.sleep(0.5)\n    view, parts =")
    )
    variables = {
        "NIGHTPACT_TOKEN": coach.sees("#secret"),
        "SSL_CERT_FILE": str(site.nginx.folder / "fullchain.pem"),
    }
    address = coach.sees("#starter .hash").split()[-1]

    with subprocess.Popen(
        [sys.executable, "-I", starter, address], env=variables, stdout=subprocess.PIPE, text=True
    ) as program:
        try:
            assert any(line.startswith("Round 1") for line in program.stdout)
            for process in site.processes:
                process.kill()
            time.sleep(11)
            for process in site.processes:
                process.start()
            site.wait_until_ready()
            printed, _ = program.communicate(timeout=120)
        finally:
            program.kill()

    record = site.http.get(f"/api/v1{path}record/").json()
    assert "No answer" in printed
    assert "Zoë took place" in printed
    assert not any(window["defaults"] for window in record["windows"])
    assert "Programs were given" in coach.open(path).sees()
