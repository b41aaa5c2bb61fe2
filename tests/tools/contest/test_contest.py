"""`cutcard contest` and `cutcard enter`, run as a teacher and a class run them."""

import json
import re
import shutil
import signal
import sys
import tomllib
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.async_api import async_playwright

from tests.support.contests import CALLER, by_name, contest, read_until, wait_for, write
from tests.web.visitor import CHROMIUM_FLAGS

pytestmark = pytest.mark.slow


def test_bots_that_crash_hang_or_cannot_load_only_forfeit(cutcard, tmp_path):
    (tmp_path / "exits.py").write_text("import os\ndef bot(turn):\n    print('goodbye')\n    os._exit(3)")
    (tmp_path / "hangs.py").write_text("def bot(turn):\n    while True: pass")
    (tmp_path / "broken.py").write_text("def bot(turn)")
    flags = "--hands", 12, "--local", "--timeout", 0.2, "--out", "out"
    result = contest(cutcard, "holdem", "exits.py", "hangs.py", "broken.py", *flags)
    assert (result["complete"], [each["benched"] for each in result["standings"]]) == (True, [2, 2, 2])
    assert "2 of the matches had to be played again" in result["notes"][0]
    own = tmp_path / "out/entrants"
    assert re.match(
        r"table \d, hand \d: its process exited with status 3", (own / "exits/vs-hangs/errors.txt").read_text()
    )
    assert "status 3" not in (own / "hangs/vs-exits/errors.txt").read_text()
    assert "SyntaxError" in (own / "broken/vs-hangs/errors.txt").read_text()
    assert re.fullmatch(r"(table \d, seat \d: goodbye\n){3}", (own / "exits/vs-broken/output.txt").read_text())


@pytest.mark.skipif(sys.platform == "win32", reason="signals")
def test_a_contest_goes_on_after_ctrl_c_and_ends_as_it_would_have(cutcard, start, tmp_path):
    waits = """
import os, time
def bot(turn):
    if "random" in turn.names and not os.path.exists("go"):
        open("waiting", "w").close()
        time.sleep(100)
    print(*sorted(turn.names), file=open("met", "a"))
    return turn.default
"""
    (tmp_path / "ada.py").write_text(waits)
    arguments = "holdem", "ada.py", "house", "random", "--hands", 40, "--local", "--timeout", 100, "--jobs", 1
    first = start("contest", *arguments, "--json")
    wait_for((tmp_path / "waiting").exists)
    assert "already running" in cutcard("contest", *arguments).stderr
    first.send_signal(signal.SIGINT)
    stopped = json.loads(first.communicate(timeout=60)[0])
    assert (first.returncode, stopped["complete"], stopped["matches_played"]) == (130, False, 1)
    (tmp_path / "met").unlink()
    (tmp_path / "go").touch()

    resumed = contest(cutcard, *arguments)
    assert set((tmp_path / "met").read_text().splitlines()) == {"ada random"}
    whole = contest(cutcard, *arguments[:-1], 3, "--seed", stopped["seed"], "--out", "whole")
    assert resumed["complete"] and resumed["standings"] == whole["standings"]
    assert "another --hands" in cutcard("contest", *arguments, "--hands", 50, "--out", "whole").stderr

    (tmp_path / "ada.py").write_text(CALLER)
    assert "Going on after 1 of 3" in cutcard("contest", *arguments).stderr


def test_a_table_of_four_gives_each_entrant_a_record_that_replays(cutcard, tmp_path):
    result = contest(cutcard, "hearts", "house", "random", "random", "random", "--hands", 8, "--local", "--seed", 1)
    assert (result["table_size"], result["standings"][0]["name"]) == (4, "house")
    logs = sorted((tmp_path / result["folder"]).glob("entrants/house/*/*.jsonl"))
    assert [log.name for log in logs] == [
        f"table-{n + 1}-seat-{(int(logs[0].stem[-1]) + n) % 4}.jsonl" for n in range(4)
    ]
    replayed = cutcard("replay", logs[0])
    assert (replayed.returncode, "random#1" in replayed.stdout) == (0, True)


def test_entrants_are_named_by_their_folders_unless_a_name_is_given(cutcard, tmp_path):
    write(tmp_path, {f"subs/{name}/bot.py": CALLER for name in ("ada", "bo", "cy")})
    bots = "subs/ada/bot.py", "subs/bo/bot.py", "Cy Young=subs/cy/bot.py"
    result = contest(cutcard, "holdem", *bots, "--hands", 2, "--local", "--out", "out")
    assert sorted(by_name(result)) == ["Cy Young", "ada", "bo"]
    assert sorted(each.name for each in (tmp_path / "out/entrants").iterdir()) == ["Cy_Young", "ada", "bo"]


def test_remote_entrants_play_independent_deals_while_the_class_watches(cutcard, start, tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "folder.py").write_text("def bot(turn):\n    return turn.default\n")
    (tmp_path / "broken.py").write_text("def bot(turn)")
    organiser = start(
        "contest", "holdem", "remote:ada", "remote:bo", "--hands", 20, "--port", 0, "--seed", 987654, "--json"
    )
    page = read_until(organiser, r"standings are at (\S+)")[1]
    ada, bo = (read_until(organiser, r'cutcard enter "(\S+)"')[1] for _ in range(2))

    assert "no entrant has this key" in cutcard("enter", f"{page}#wrong", "random").stderr
    assert "SyntaxError" in cutcard("enter", ada, "broken.py").stderr
    entrants = [start("enter", ada, "caller.py", "--out", "ada")]
    read_until(organiser, "waiting for bo to")
    with build_opener(ProxyHandler({})).open(page) as response:
        live = response.read().decode()
    assert "Waiting for bo" in live and "987654" not in live and ada.partition("#")[2] not in live

    entrants.append(start("enter", bo, "folder.py", "--out", "bo"))
    result = json.loads(organiser.communicate(timeout=120)[0])
    assert [each.wait(60) for each in entrants] == [0, 0]
    assert "Your place is" in entrants[0].stderr.read()
    assert (result["independent_matches"], [each["forfeits"] for each in result["standings"]]) == (1, [0, 0])
    assert "independent deals" in (tmp_path / result["report"]).read_text(encoding="utf-8")

    def holes(log):
        hands = tomllib.loads(next(tmp_path.glob(log)).read_text()).values()
        return [{name: hand["actions"][at][-4:] for at, name in enumerate(hand["players"])} for hand in hands]

    own, other_side = holes("ada/ada-*/vs-bo/table-1-seat-0.phhs"), holes("bo/bo-*/vs-ada/table-2-seat-0.phhs")
    assert len(own) == 10 and all("?" not in hand["ada"] for hand in own) and any(hand["bo"] == "????" for hand in own)
    assert [hand["ada"] for hand in own] != [hand["bo"] for hand in other_side]


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")
async def test_the_live_page_follows_an_entrant_that_crashes_and_comes_back(start, tmp_path):
    waits = "import time\ndef bot(turn):\n    open('asked', 'w').close()\n    time.sleep(100)"
    (tmp_path / "waits.py").write_text(waits)
    hands = "--hands", 30  # Enough turns that the one which is forfeited does not rank its bot last.
    organiser = start("contest", "holdem", "remote:ada", "house", *hands, "--port", 0, "--timeout", 100, "--json")
    link = read_until(organiser, r'cutcard enter "(\S+)"')[1]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        page = await browser.new_page()
        await page.goto(link.partition("#")[0])
        first = start("enter", link, "waits.py")
        await page.get_by_text("Playing now: ada v house").wait_for()
        wait_for((tmp_path / "asked").exists)
        first.kill()
        start("enter", link, "random")
        await page.get_by_text("The contest is over").wait_for()
        assert await page.locator("svg.plot path").count() == 2
        await browser.close()
    ada = next(each for each in json.loads(organiser.communicate(timeout=60)[0])["standings"] if each["remote"])
    assert (ada["errors"], ada["benched"]) == ([{"error": "its connection broke", "turns": 1}], 0)


def test_an_absent_entrant_is_unranked_and_a_rerun_lets_it_in(cutcard, start, tmp_path):
    arguments = "holdem", "remote:ada", "house", "random", "--hands", 12, "--port", 0, "--local", "--out", "out"
    absent = contest(cutcard, *arguments, "--wait", 0)["standings"][-1]
    assert (absent["benched"], absent["other_errors"]) == (2, ["it is not connected"])
    assert (absent["place"], absent["unranked"]) == (None, "it is not connected")
    assert "not connected" in absent["errors"][0]["error"]

    (tmp_path / "ada.py").write_text("def bot(turn):\n    raise ValueError(turn.rng.random())")
    organiser = start("contest", *arguments, "--json")
    assert read_until(organiser, "(Playing|Going on after).*")[0].startswith("Going on after 1 of 3")
    entered = cutcard("enter", read_until(organiser, r'cutcard enter "(\S+)"')[1], "ada.py", timeout=120).stderr
    standings = json.loads(organiser.communicate(timeout=60)[0])["standings"]
    assert [(each["unranked"], each["failing"], each["matches"]) for each in standings] == [
        (None, False, 1),
        (None, False, 1),
        (None, True, 0),
    ]
    assert sorted(each.name for each in tmp_path.glob("contest-logs/*/*")) == ["vs-house", "vs-random"]
    assert "ada is ranked last" in entered
    forfeits = next(each["forfeits"] for each in standings if each["remote"])
    assert entered.count("ValueError") == 1 and f"failed {forfeits} times in all" in entered
    assert sum(log.read_text().count("# forfeited") for log in tmp_path.glob("contest-logs/*/*/*.phhs")) == forfeits


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["house"], "takes 2 to 200 bots"),
        (["house", "gone.py"], "cannot read gone.py"),
        (["remote:a"] * 2, "two bots have the name"),
    ],
)
def test_a_wrong_command_line_is_refused_before_anything_is_written(cutcard, tmp_path, arguments, cause):
    done = cutcard("contest", "holdem", *arguments)
    assert (done.returncode, cause in done.stderr, list(tmp_path.glob("contest-*"))) == (2, True, [])


@pytest.mark.parametrize("change", [("--clock", 200), ("--table-size", 3)])
def test_a_refusal_to_go_on_names_the_flag_that_was_changed(cutcard, change):
    arguments = "holdem", "house", "random", "a=random", "--hands", 4, "--local", "--clock", 100, "--out", "out"
    contest(cutcard, *arguments)
    done = cutcard("contest", *arguments, *change)
    assert (done.returncode, change[0] in done.stderr) == (2, True)
