"""compose.yaml and the Dockerfile, as far as they can be checked without a Docker engine."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from cutcard_client.sync import connect

ROOT = Path(__file__).parents[2]


@pytest.fixture
def compose(downloads, tmp_path):
    def config(settings):
        (file := tmp_path / "settings.env").write_text(settings)
        command = [downloads / "linux/bin/docker-compose", "--env-file", file, "config", "--format", "json"]
        return subprocess.run(command, cwd=ROOT, env={"HOME": str(tmp_path)}, capture_output=True, text=True)

    return config


def stage(name, under=""):
    """A stage's instructions by keyword, with cutcard's folders moved under another."""
    text = (ROOT / "Dockerfile").read_text()
    for folder in ("/source", "/opt/cutcard", "/var/lib/cutcard"):
        text = text.replace(folder, f"{under}{folder}")
    lines = text.partition(f" AS {name}\n")[2].partition("\n\n")[0].splitlines()
    return dict(line.split(" ", 1) for line in lines)


def test_only_the_proxy_is_published_and_each_service_keeps_a_volume_as_a_plain_user(compose):
    services = json.loads(compose("CUTCARD_DOMAIN=cards.example").stdout)["services"]
    assert "ports" not in services["dealer"]
    assert {port["published"] for port in services["proxy"]["ports"]} == {"80", "443"}
    for service in services.values():
        steps, (volume,) = stage(service["build"]["target"]), service["volumes"]
        assert not steps["USER"].startswith(("0", "root")) and "user" not in service
        assert volume["type"] == "volume" and steps["RUN"].endswith(f"chown {steps['USER']} {volume['target']}")


def test_the_proxy_is_on_a_network_with_ipv6_so_that_it_sees_each_visitors_address(compose):
    config = json.loads(compose("CUTCARD_DOMAIN=cards.example").stdout)
    assert [config["networks"][name]["enable_ipv6"] for name in config["services"]["proxy"]["networks"]] == [True]


def test_a_missing_domain_is_named(compose):
    done = compose("")
    assert done.returncode != 0 and "write CUTCARD_DOMAIN=" in done.stderr


def test_the_dockerfiles_steps_give_a_healthy_dealer_with_the_settings_of_compose(compose, downloads, tmp_path):
    (source := tmp_path / "source").mkdir()
    for line in (ROOT / ".dockerignore").read_text().splitlines():
        if line.startswith("!"):
            (shutil.copytree if (ROOT / line[1:]).is_dir() else shutil.copy)(ROOT / line[1:], source / line[1:])
    env = os.environ | {"PATH": f"{downloads}/linux/bin:{os.environ['PATH']}"}
    subprocess.run(stage("build", tmp_path)["RUN"], shell=True, env=env, check=True)
    shutil.rmtree(source)

    steps = stage("dealer", tmp_path)
    env |= dict(pair.replace("$PATH", env["PATH"]).split("=", 1) for pair in shlex.split(steps["ENV"]))
    env |= json.loads(compose("CUTCARD_DOMAIN=cards.example").stdout)["services"]["dealer"]["environment"]
    env |= {"CUTCARD_HOST": "127.0.0.1", "CUTCARD_PORT": "0"}
    command = json.loads(steps["ENTRYPOINT"]) + json.loads(steps["CMD"])

    def is_healthy():
        check = steps["HEALTHCHECK"].removeprefix("CMD ")
        return subprocess.run(check, shell=True, env=env, capture_output=True).returncode == 0

    with subprocess.Popen(command, env=env, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as dealer:
        try:
            url = dealer.stdout.readline().removeprefix("listening on ").strip()
            env["CUTCARD_PORT"] = url.rpartition(":")[2]
            assert is_healthy()
            with connect(url) as client:
                assert client.create("ada", game="holdem").link.startswith("https://cards.example/t/")
            assert "holdem" in subprocess.check_output(["cutcard", "admin", "tables"], env=env, text=True)
        finally:
            dealer.terminate()
    assert dealer.returncode == 0 and not is_healthy() and Path(steps["VOLUME"], "cutcard.db").exists()
