"""`cutcard serve`, as a process."""

import json
import os
import signal
import socket
import ssl
import subprocess
import sys
from importlib.metadata import version

import pytest
import trustme
from cryptography.hazmat.primitives import serialization
from typer.testing import CliRunner

import cutcard_client
from cutcard_server import StoreError
from cutcard_tools.cli.app import app
from tests.support.wire import Wire


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_stops_it_cleanly_and_tells_clients_to_resume(serve_process, stop):
    server = serve_process("--memory", "--limits", "load", "--limit", "piles=3,grace-s=0.5", stderr=subprocess.PIPE)
    wire = await Wire.open(server.url)
    limits = wire.hello["limits"]
    assert (limits["piles"], limits["grace_s"], limits["frame_bytes"]) == (3, 0.5, 65536)
    assert min(limits["commands_per_s"], limits["connections_per_address"]) > 10**6
    server.process.send_signal(stop)
    assert (await wire.closed())[0] == 1012
    with server.process.stderr as log:
        assert (server.process.wait(20), log.read()) == (0, "")


async def test_flags_come_from_the_environment_and_tables_go_to_the_data_folder(tmp_path):
    env = {
        "HOME": str(tmp_path),
        "XDG_DATA_HOME": str(tmp_path),
        "CUTCARD_PORT": "0",
        "CUTCARD_LIMIT": "piles=3 notes=4",
    }
    command = [sys.executable, "-m", "cutcard_tools", "serve", "--until-eof"]
    with subprocess.Popen(
        command, env=os.environ | env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        url = server.stdout.readline().removeprefix("listening on ").strip()
        async with cutcard_client.connect(url) as client:
            assert (client.limits.piles, client.limits.notes) == (3, 4) and not url.endswith(":8765")
    assert server.returncode == 0 and list(tmp_path.rglob("cutcard.db"))


def test_load_reads_the_metrics_of_a_dealer_only_with_its_key(serve_process, cutcard):
    server = serve_process("--memory", "--metrics-key", key := "k" * 16)
    load = "load", server.url, "--tables", 1, "--rate", 20, "--seconds", 0.2, "--json"
    without, given = (json.loads(cutcard(*load, env={"CUTCARD_METRICS_KEY": each}).stdout) for each in ("", key))
    assert without["server"]["memory_bytes"] is None and "CUTCARD_METRICS_KEY" in str(without["warnings"])
    assert given["server"]["memory_bytes"] > 0


@pytest.mark.parametrize(
    ("flags", "variable", "synced"),
    [("", "", True), ("--no-fsync", "", False), ("", "0", False), ("--fsync", "0", True)],
)
def test_a_data_folder_is_synced_unless_that_is_turned_off(tmp_path, monkeypatch, flags, variable, synced):
    def refuse(folder, *, fsync):
        raise StoreError(f"fsync={fsync}")

    monkeypatch.setattr("cutcard_tools.cli.serve_storage.SqliteStore", refuse)
    command = ["serve", "--port", "0", "--data", str(tmp_path), *flags.split()]
    assert str(CliRunner().invoke(app, command, env={"CUTCARD_FSYNC": variable}).exception) == f"fsync={synced}"


def test_no_fsync_is_refused_for_a_database():
    done = CliRunner().invoke(app, ["serve", "--database", "postgresql://127.0.0.1:1/cards", "--no-fsync"])
    assert done.exit_code == 2 and "--no-fsync is for a data folder, not for --database" in done.stderr


def test_a_busy_port_is_one_line(cutcard):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = cutcard("serve", "--memory", "--port", port)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert f"port {port}" in done.stderr and "in use" in done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--data here", "not both"),
        ("--fsync", "--fsync is for a data folder"),
        ("--no-fsync", "--no-fsync is for a data folder"),
        ("--limit pile=3", "no limit 'pile'"),
        ("--limit piles=0", "above 0"),
        ("--limit piles=1.5", "whole number"),
        ("--limit grace_s=nan", "above 0"),
        ("--origin cards.example", "scheme"),
        ("--public-url cards.example", "like https://cards.example"),
        ("--public-url https://cards.example/t/K7QM2XWD", "give only https://cards.example"),
        ("--trust-proxy nginx", "IP address"),
        ("--metrics-key short", "16 to 256"),
        ("--key key.pem", "--cert"),
        ("--cert nowhere.pem", "nowhere.pem"),
    ],
)
def test_a_wrong_flag_is_one_line(flags, cause):
    done = CliRunner().invoke(app, ["serve", "--memory", "--port", "0", *flags.split()])
    assert done.exit_code != 0 and done.stderr.count("\n") == 1 and cause in done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--cert cert --key missing", "cannot read missing: No such file"),
        ("--cert key --key cert", "the two are swapped"),
        ("--cert empty --key key", "empty holds no certificate"),
        ("--cert cert", "cert holds no private key in PEM format; give --key"),
        ("--cert cert --key other", "the key belongs to another certificate"),
        ("--cert cert --key locked", "locked is encrypted"),
    ],
)
def test_a_wrong_certificate_or_key_is_named(flags, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    issued, other = (trustme.CA().issue_cert("127.0.0.1") for _ in range(2))
    key = serialization.load_pem_private_key(issued.private_key_pem.bytes(), None)
    password = serialization.BestAvailableEncryption(b"secret")
    files = {
        "cert": issued.cert_chain_pems[0].bytes(),
        "key": issued.private_key_pem.bytes(),
        "other": other.private_key_pem.bytes(),
        "locked": key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, password),
        "empty": b"",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    test_a_wrong_flag_is_one_line(flags, cause)


async def test_tls(serve_process, tmp_path, cutcard):
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trusting)
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(tmp_path / "key.pem")
    server = serve_process("--memory", "--cert", tmp_path / "cert.pem", "--key", tmp_path / "key.pem")
    async with cutcard_client.connect(server.url, ssl=trusting) as client:
        table = await client.create("ada")
        assert len(await table.draw(3)) == 3 and table.link.startswith("https://")
    with pytest.raises(cutcard_client.Unreachable, match="certificate"):
        await cutcard_client.connect(server.url)
    assert "SSL_CERT_FILE can name one to trust" in cutcard("load", server.url).stderr
    assert "begin its address with wss://" in cutcard("load", server.url.replace("wss:", "ws:")).stderr


def test_version_and_help():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"cutcard {version('cutcard')}\n"
    shown = CliRunner().invoke(app, ["--help"]).stdout
    assert all(name in shown for name in ("serve", "play", "demo", "load", "export", "verify", "replay"))
