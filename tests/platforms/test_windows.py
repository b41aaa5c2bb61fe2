"""The command on Windows' CPython, under Wine."""

import json
import os
import re
import shutil
import socket
import ssl
import struct
import subprocess
import time
from contextlib import ExitStack
from urllib.request import Request, urlopen

import pytest
import trustme

from cutcard_client.sync import connect
from cutcard_server.network.addresses import default_interface, origins_for_friends

PYTHON = ["wine", "venv/Scripts/python.exe"]
CUTCARD = [*PYTHON, "-m", "cutcard_tools"]


class Windows:
    def __init__(self, folder, prefix):
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not re.match("CUTCARD_|PYTHON|DISPLAY", name)}
        self.env |= {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
        self.env["LC_ALL"] = "C.UTF-8"

    def start(self, *command):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(list(map(str, command)), cwd=self.folder, env=self.env, encoding="utf-8", **pipes)

    def run(self, *command, typed="", status=0):
        """What the command printed, on both streams."""
        with self.start(*command) as process:
            try:
                printed = "".join(process.communicate(typed, timeout=300))
            finally:
                process.kill()
        assert process.returncode == status and "Traceback" not in printed, printed
        return printed

    def cutcard(self, *arguments, **options):
        return self.run(*CUTCARD, *arguments, **options)


@pytest.fixture(scope="module")
def windows(downloads, tmp_path_factory, pytestconfig):
    windows = Windows(tmp_path_factory.mktemp("windows"), downloads / "wine")
    # Wine 8 lacks a function that this module needs, and `platform` works without the module.
    (downloads / "windows/DLLs/_wmi.pyd").unlink(missing_ok=True)
    (downloads / "wine").mkdir(exist_ok=True)
    # Wine's background programs start here, where they inherit no pipe that a test would wait for.
    quietly = {"env": windows.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
    subprocess.run(["wineserver", "--persistent=60"], **quietly | {"check": False})  # It may be running already.
    subprocess.run(["wine", "winecfg", "-v", "win10"], **quietly)
    windows.run("wine", downloads / "windows/python.exe", "-m", "venv", "--without-pip", "venv")
    install = ["uv", "pip", "install", "--quiet", "--python-platform", "windows", "--python-version", "3.12"]
    install += ["--target", windows.folder / "venv/Lib/site-packages", "--reinstall-package", "cutcard"]
    # A later pydantic, which typer brings, needs bcryptprimitives.dll. Wine 8 lacks that too.
    subprocess.run([*install, f"{pytestconfig.rootpath}[postgres]", "pydantic==2.6.4"], check=True)
    yield windows
    subprocess.run(["wineserver", "--kill"], env=windows.env)


@pytest.fixture
def serve(windows):
    """`serve("--memory")`: a dealer's process, with its `url` and `port`. The test fails if it logs anything."""

    def stop(dealer):
        assert dealer.communicate(timeout=60)[1] == ""

    def start(*flags, port=0):
        dealer = windows.start(*CUTCARD, "serve", "--port", port, "--quiet", "--until-eof", *flags)
        stack.callback(stop, dealer)
        dealer.url = dealer.stdout.readline().removeprefix("listening on ").strip()
        dealer.port = int(dealer.url.rpartition(":")[2])
        return dealer

    with ExitStack() as stack:
        yield start


def reset_connections(port):
    for pause_s in [0.2] * 5 + [0] * 50:
        with socket.create_connection(("127.0.0.1", port)) as peer:
            peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        time.sleep(pause_s)


def test_demo_match_and_load(windows):
    assert "All four saw the same shuffle" in windows.cutcard("demo")
    assert "20 hands" in windows.cutcard("match", "holdem", "house", "random", "--hands", 20)
    assert re.search("violations +none", windows.cutcard("load", "--tables", 5, "--seconds", 2))


def test_a_load_test_has_several_processes_and_a_neighbour(windows):
    flags = "--scenario", "neighbour", "--tables", 2, "--processes", 2, "--seconds", 2, "--max-errors", 100, "--json"
    result = json.loads(windows.cutcard("load", *flags))
    assert result["violations"] == 0 and result["neighbour"]


@pytest.mark.parametrize(
    ("slip", "flags", "told"),
    [
        ("print('chatter', repr(sys.stdin.read()))", [], "chatter ''"),
        ("print('chatter', repr(sys.stdin.read()))", ["--local"], "chatter ''"),
        ("os._exit(3)", [], "its process exited with status 3"),
        ("time.sleep(600)", ["--timeout", 1], "no answer within 1 s"),
    ],
    ids=["prints", "prints locally", "exits", "hangs"],
)
def test_a_match_outlasts_a_bot_that_misbehaves(windows, slip, flags, told):
    bot = f"import os, sys, time\ndef bot(turn):\n    {slip}\n    return turn.default\n"
    (windows.folder / "slip.py").write_text(bot)
    # A process that was left running would keep the pipes open, and this would time out.
    printed = windows.cutcard("match", "holdem", "slip.py", "house", "--hands", 2, "--seed", 1, *flags)
    assert "2 hands" in printed and told in printed


def test_a_contest_runs_a_bot_from_a_file_and_writes_its_report(windows, pytestconfig):
    shutil.copy(pytestconfig.rootpath / "examples/bots/tight.py", windows.folder)
    flags = "--hands", 10, "--trusted", "--out", "results é"
    printed = windows.cutcard("contest", "holdem", "tight.py", "house", "random", *flags)
    assert all(name in printed for name in ("tight", "house", "random"))
    assert any((windows.folder / "results é").glob("*.html"))


def test_a_hand_outlives_a_killed_dealer_whose_folder_no_second_dealer_can_take(windows, serve):
    dealer = serve("--data", "data é")
    dealt = windows.cutcard("play", "--server", dealer.url, "--name", "ada", typed="deal 5\n")
    code, hand = re.search(r"/t/(\w+)", dealt)[1], re.findall("Your hand.*", dealt)[-1]
    assert "another server is using" in windows.cutcard("serve", "--port", 0, "--data", "data é", status=1)
    dealer.kill()
    dealer.wait()
    serve("--data", "data é", port=dealer.port)
    assert hand in windows.cutcard("play", code, "--server", dealer.url, "--name", "ada", typed="hand\n")


def test_the_postgresql_store_commits_and_reads(windows, postgres):
    """A whole node would need `cryptography`, whose library Wine 8 cannot load."""
    code = """if True:
        import asyncio, sys
        from cutcard_server.store import Writes
        from cutcard_server.store.postgres.store import PostgresStore
        async def main():
            store = await PostgresStore.open(sys.argv[1])
            await store.register("127.0.0.1:1")
            await store.commit(Writes(entries=[("A", 1, 0, b"entry")]))
            print(store.usable, await store.entries("A", (0, 0), 9))
            await store.close()
        asyncio.run(main())"""
    assert windows.run(*PYTHON, "-c", code, postgres.database()).strip() == "True [(1, 0, b'entry')]"


@pytest.mark.parametrize("secure", [False, True])
def test_connections_that_are_reset_at_once_do_not_stop_the_dealer(windows, serve, secure):
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trusting)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(windows.folder / "both.pem")
    dealer = serve("--memory", *(["--cert", "both.pem"] if secure else []))
    reset_connections(dealer.port)
    with connect(dealer.url, ssl=trusting if secure else None) as client:
        assert len(client.create("ada").draw(3)) == 3


def test_nor_do_they_stop_the_page_of_a_contest(windows):
    code = """if True:
        import asyncio, sys
        from cutcard_tools.arena.contest.site import site
        async def main():
            async with site("127.0.0.1", 0, {}, lambda: "standings") as address:
                print(address, flush=True)
                await asyncio.to_thread(sys.stdin.read)
        asyncio.run(main())"""
    with windows.start(*PYTHON, "-c", code) as contest:
        address = contest.stdout.readline().strip()
        reset_connections(int(address.rpartition(":")[2]))
        with urlopen(address, timeout=60) as answer:
            assert answer.read() == b"standings"
        assert contest.communicate(timeout=60) == ("", "") and contest.returncode == 0


def test_the_dealer_holds_more_than_the_512_sockets_of_a_selector_loop(serve):
    dealer = serve("--memory", "--limit", "handshake_s=120", "--metrics-key", key := "k" * 16)
    asking = Request(f"http://127.0.0.1:{dealer.port}/metrics", headers={"Authorization": f"Bearer {key}"})
    with ExitStack() as stack:
        for _ in range(600):
            stack.enter_context(socket.create_connection(("127.0.0.1", dealer.port)))
        with urlopen(asking, timeout=60) as answer:
            assert float(re.search(r"^cutcard_connections (\S+)", answer.read().decode(), re.M)[1]) >= 600


def test_a_busy_port_and_a_missing_dealer_are_named(windows, serve):
    assert "Address already in use" in windows.cutcard("serve", "--memory", "--port", serve("--memory").port, status=1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for host in ("127.0.0.1", "localhost"):
            address = f"{host}:{unused.getsockname()[1]}"
            said = windows.cutcard("play", "--name", "ada", "--server", address, status=1)
            assert "Connection refused; start one with `cutcard serve`" in said
        assert "Connection refused" in windows.cutcard("load", address, "--tables", 1, "--seconds", 1, status=1)


def test_output_that_cmd_redirects_is_utf_8(windows, serve):
    (windows.folder / "in.txt").write_bytes("deal 5\r\nsay café ♥\r\ngather\r\n".encode())
    play = rf"venv\Scripts\python.exe -m cutcard_tools play --server {serve('--memory').url} --name bo"
    windows.run("wine", "cmd", "/c", f"{play} <in.txt >out.txt")
    written = (windows.folder / "out.txt").read_text(encoding="utf-8")
    assert "café ♥" in written and "verified" in written


def test_a_closed_pipe_ends_a_command_without_a_word(windows, serve):
    dealer = serve("--memory")
    with connect(dealer.url) as client:
        (table := client.create("ada")).deal(5)
        table.gather()
    (windows.folder / "record.jsonl").write_text(windows.cutcard("export", table.seat_link), encoding="utf-8")
    # Windows' own kind of pipe gives the error that is at stake, so a Windows program makes it.
    with_closed_pipe = """if True:
        import os, subprocess, sys
        reading, writing = os.pipe()
        os.close(reading)
        sys.exit(subprocess.call([sys.executable, "-m", "cutcard_tools", *sys.argv[1:]], stdout=writing))"""
    for arguments in (
        ["replay", "record.jsonl"],
        ["verify", "record.jsonl"],
        ["export", table.seat_link],
        ["--version"],
    ):
        assert windows.run(*PYTHON, "-c", with_closed_pipe, *arguments, status=1) == "", arguments


def test_an_error_is_not_chained_to_the_missing_uvloop(windows):
    code = """if True:
        import sys
        from cutcard_tools import process
        async def handling(): return sys.exception()
        print(process.run(handling()))"""
    assert windows.run(*PYTHON, "-c", code).strip() == "None"


def test_the_default_route_is_found_as_on_linux(windows):
    code = """if True:
        import json
        from cutcard_server.network import addresses
        origins = addresses.origins_for_friends([("0.0.0.0", 81)], tls=False)
        print(json.dumps([addresses.default_interface(), origins]))"""
    index, origins = json.loads(windows.run(*PYTHON, "-c", code))
    assert (index and socket.if_indextoname(index)) == default_interface()
    assert origins[:1] == origins_for_friends([("0.0.0.0", 81)], tls=False)[:1]
