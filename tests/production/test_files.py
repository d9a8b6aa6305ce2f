"""What can be checked in deploy/ without Docker or a running systemd."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from agents.llm.providers import Providers
from tests.production.deployment import LONG_RUNNING, SERVICES
from tests.production.servers import DEPLOY, program

UNITS = DEPLOY / "systemd"


def compose_config(folder, env_file):
    shutil.copytree(DEPLOY, folder / "deploy", dirs_exist_ok=True)
    (folder / "deploy/.env").write_text(env_file)
    standalone = shutil.which("docker-compose")
    compose = [standalone] if standalone else [program("docker"), "compose"]
    return subprocess.run(
        [*compose, "config", "--format", "json"],
        cwd=folder / "deploy",
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
    )


@pytest.mark.slow
def test_compose_takes_the_example_once_its_passwords_are_filled_in(tmp_path):
    example = (DEPLOY / "example.env").read_text()
    assert "PASSWORD" in compose_config(tmp_path, example).stderr

    checked = compose_config(tmp_path, example.replace("PASSWORD=\n", "PASSWORD=abc\n"))

    assert (checked.returncode, checked.stderr) == (0, "")
    services = json.loads(checked.stdout)["services"]
    assert [name for name in services if "ports" in services[name]] == ["nginx"]
    assert [name for name in services if "test" not in services[name]["healthcheck"]] == ["migrate"]
    mounts = {Path(one["source"]).name: one["target"] for one in services["nginx"]["volumes"]}
    assert mounts["fit-ipv6.sh"].startswith("/docker-entrypoint.d/25-")
    assert [name for name in services if "edge" in services[name]["networks"]] == ["nginx"]
    for name in LONG_RUNNING:
        assert "migrate" in services[name]["depends_on"]
        assert services[name]["environment"]["REDIS_URL"] == "redis://:abc@redis/0"
        assert [volume["target"] for volume in services[name]["volumes"]] == ["/etc/nightpact"]


def test_the_example_providers_file_needs_only_what_the_example_settings_offer():
    offered = re.findall(r"^#(\w+_API_KEY)=", (DEPLOY / "example.env").read_text(), re.MULTILINE)
    file = {"NIGHTPACT_PROVIDERS": str(DEPLOY / "example.providers.toml")}

    providers = Providers.from_environment(dict.fromkeys(offered, "a-key") | file)

    assert providers.find(providers.default).price_is_known
    assert providers.limits == {"openrouter": 32}


@pytest.mark.parametrize("service", ["migrate", *LONG_RUNNING])
def test_a_unit_runs_the_same_command_as_compose(service):
    (unit,) = UNITS.glob(f"nightpact-{service}*.service")

    started = re.search("^ExecStart=/opt/nightpact/venv/bin/(.*)$", unit.read_text(), re.MULTILINE)

    ours = re.findall("^Environment=(NIGHTPACT_WAITING.*)$", unit.read_text(), re.MULTILINE)
    assert "".join(f"env {one} " for one in ours) + started[1] == SERVICES[service]["command"]


@pytest.mark.slow
def test_systemd_finds_no_fault_in_the_units(tmp_path):
    for unit in (*UNITS.iterdir(), DEPLOY / "serve/nightpact.service"):
        (tmp_path / unit.name).write_text(
            unit.read_text().replace("/opt/nightpact/venv", sys.prefix)
        )
    units = [str(unit).replace("@.", "@9102.") for unit in tmp_path.iterdir()]

    checked = subprocess.run([program("systemd-analyze"), "verify", *units], capture_output=True)

    assert (checked.returncode, b"nightpact" in checked.stderr) == (0, False)


def test_the_image_is_given_all_that_it_copies_and_does_not_run_as_root():
    dockerfile = (DEPLOY / "Dockerfile").read_text()
    copied = {name for line in re.findall("COPY (.*) ", dockerfile) for name in line.split()}

    assert copied == set(re.findall("!(.*)", (DEPLOY.parent / ".dockerignore").read_text()))
    assert all((DEPLOY.parent / name).exists() for name in copied)
    assert re.findall("USER (.*)", dockerfile) == ["10001"]
