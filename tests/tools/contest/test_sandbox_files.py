"""What a bot in a contest's sandbox can read, write and reach."""

import os
import shutil
import socket
from pathlib import Path

import pytest

from cutcard_tools.arena.match.output import OUTPUT_BYTES
from cutcard_tools.arena.processes import sandbox
from cutcard_tools.arena.processes.sandbox import SCRATCH_BYTES
from tests.support.contests import CALLER, NEEDS_BUBBLEWRAP, by_name, contest, printed, probing, write

pytestmark = [pytest.mark.slow, NEEDS_BUBBLEWRAP]

STARTER = Path(__file__).parents[3] / "examples" / "bots" / "starter.js"
RIVAL = f"# secret\n{CALLER}"


def reads(path):
    return f"return Path({str(path)!r}).read_text()[:8]"


def found_both_ways(cutcard, out, *bots, env=None):
    """What ada's probes find in the sandbox, and with --trusted. Both sides of the duplicate must agree."""
    found = []
    for way in ([], ["--trusted"]):
        result = contest(cutcard, "holdem", *bots, "--hands", 2, "--out", out, "--fresh", *way, env=env)
        assert [each["unranked"] for each in result["standings"]] == [None, None]
        first, second = printed(out, "ada")
        assert first == second
        found.append(first)
    return found


def test_a_bot_has_its_own_folder_to_read_and_nothing_of_anyone_elses(cutcard, tmp_path):
    home = tmp_path / "subs/ada"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        ada = probing(
            neighbour=reads(tmp_path / "subs/bo/bot.py"),
            neighbours_data=reads("../bo/notes.txt"),
            linked_file=reads("file-link"),
            linked_folder=reads("folder-link/notes.txt"),
            organisers_file=reads(tmp_path / "marks.csv"),
            seed=f"return 'seed' in Path({str(tmp_path / 'out/contest.json')!r}).read_text()",
            variable="return os.environ.get('MARKING_KEY')",
            first_variables="return b'MARKING_KEY' in Path('/proc/self/environ').read_bytes()",
            listener=f"import socket\nsocket.create_connection({listener.getsockname()}, 30).close()\nreturn 'reached'",
            new_file="return Path('memory.txt').write_text('As')",
            old_file="return Path('weights.txt').open('a').close()",
            folder="return os.getcwd()",
            own_data=reads("weights.txt"),
            module="import style\nreturn style.NAME",
            computed_module="import importlib\nreturn importlib.import_module('ylf.snalp'[::-1]).NAME",
        )
        own = {"bot.py": ada, "weights.txt": "0.5", "style.py": "NAME = 'tight'", "plans/fly.py": "NAME = 'loose'"}
        write(home, own)
        write(tmp_path, {"subs/bo/bot.py": RIVAL, "subs/bo/notes.txt": "bluff", "marks.csv": "ada,1"})
        (home / "file-link").symlink_to(tmp_path / "subs/bo/bot.py")
        (home / "folder-link").symlink_to("../bo")
        home.chmod(0o777)  # So that only the sandbox can refuse, whoever the bot runs as.
        (home / "weights.txt").chmod(0o666)
        bots = "subs/ada/bot.py", "subs/bo/bot.py"
        apart, trusted = found_both_ways(cutcard, tmp_path / "out", *bots, env={"MARKING_KEY": "key"})

    allowed = {"folder": str(home), "own_data": "0.5", "module": "tight", "computed_module": "loose"}
    files = {"neighbour": "# secret", "linked_file": "# secret", "neighbours_data": "bluff", "linked_folder": "bluff"}
    files |= {"organisers_file": "ada,1", "seed": True}
    others = {"variable": "key", "listener": "reached", "new_file": 2, "old_file": None}
    refused = {"variable": None, "listener": "ECONNREFUSED", "new_file": "EROFS", "old_file": "EROFS"}
    assert apart.pop("first_variables") in (False, "EACCES")
    del trusted["first_variables"]
    assert trusted == allowed | files | others
    assert apart == allowed | dict.fromkeys(files, "ENOENT") | refused


def test_in_a_shared_folder_a_bot_gets_its_own_parts_and_not_a_rival_by_naming_it(cutcard, tmp_path):
    ada = probing(
        named=reads("bo.py"),
        imported="import bo\nreturn 'imported'",
        linked=reads("link.txt"),
        unnamed="return Path('vsc.skram'[::-1]).read_text()",
        seed="return 'seed' in Path('out/contest.json').read_text()",
        copied_log=reads("old/log.txt"),
        module="import style\nreturn style.NAME",
        data=reads("weights.txt"),
    )
    files = {"ada.py": ada, "bo.py": RIVAL, "style.py": "NAME = 'tight'", "weights.txt": "0.5", "marks.csv": "ada,1"}
    write(tmp_path, files | {"old/contest.json": "{}", "old/log.txt": "As Kd"})
    (tmp_path / "link.txt").symlink_to("bo.py")
    apart, trusted = found_both_ways(cutcard, tmp_path / "out", "ada.py", "bo.py")
    allowed = {"module": "tight", "data": "0.5"}
    others = {"named": "# secret", "linked": "# secret", "unnamed": "ada,1", "seed": True, "copied_log": "As Kd"}
    assert trusted == allowed | others | {"imported": "imported"}
    assert apart == allowed | dict.fromkeys(others, "ENOENT") | {"imported": "ModuleNotFoundError"}


def test_a_bot_in_the_contests_own_folder_has_its_modules_but_not_the_results(cutcard, tmp_path):
    ada = probing(module="import style\nreturn style.NAME", seed=reads("contest.json"), ranking=reads("report.html"))
    write(tmp_path, {"ada.py": ada, "style.py": "NAME = 'tight'"})
    for name in ("tight", "loose"):
        write(tmp_path, {"style.py": f"NAME = {name!r}"})
        contest(cutcard, "holdem", "ada.py", "house", "--hands", 2, "--out", ".")
        assert printed(tmp_path, "ada") == [{"module": name, "seed": "ENOENT", "ranking": "ENOENT"}] * 2


def test_naming_a_result_neither_changes_a_bot_nor_leads_it_to_a_rivals_module(cutcard, tmp_path):
    ada = "# Like result.json.\n" + probing(files="return os.listdir()")
    write(tmp_path, {"ada.py": ada, "bo.py": f"import bo_style\n{CALLER}", "bo_style.py": ""})
    arguments = "holdem", "ada.py", "bo.py", "--hands", 2, "--out", "."
    contest(cutcard, *arguments)
    assert "Changed" not in cutcard("contest", *arguments).stderr
    assert printed(tmp_path, "ada") == [{"files": ["ada.py"]}] * 2


def test_an_earlier_contest_in_a_shared_folder_is_hidden(cutcard, tmp_path):
    ada = probing(ranking=reads("report.html"), log=reads("entrants/bo/vs-ada/output.txt"))
    write(tmp_path, {"ada.py": ada, "bo.py": f"print('bluff')\n{CALLER}"})
    for out in (".", "second"):
        contest(cutcard, "holdem", "ada.py", "bo.py", "--hands", 2, "--out", out)
    assert printed(tmp_path / "second", "ada") == [{"ranking": "ENOENT", "log": "ENOENT"}] * 2


def test_a_bot_among_the_contests_logs_is_refused(cutcard, tmp_path):
    write(tmp_path, {"ada/bot.py": CALLER})
    contest(cutcard, "holdem", "ada/bot.py", "house", "--hands", 2, "--out", "out")
    write(tmp_path, {"out/entrants/ada/bot.py": CALLER})
    done = cutcard("contest", "holdem", "out/entrants/ada/bot.py", "house", "--hands", 2, "--out", "out")
    assert (done.returncode, "lies among the contest's results" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("bots", "is_told"),
    [
        (["subs/ada.py", "subs/bo/src/bot.py"], True),
        (["ada=sh runner.sh subs ada", "bo=sh runner.sh subs bo"], True),
        (["sh runner.sh subs/bo", "sh runner.sh subs/cy"], False),
        (["lone.py", "house"], False),
    ],
)
def test_the_report_says_whether_an_entrant_could_read_anothers_data(cutcard, tmp_path, bots, is_told):
    write(tmp_path, dict.fromkeys(["lone.py", "subs/ada.py", "subs/bo/src/bot.py", "subs/cy/bot.py"], CALLER))
    write(tmp_path, {"runner.sh": 'while read -r line; do echo \'{"action": "fold"}\'; done\n'})
    contest(cutcard, "holdem", *bots, "--hands", 2, "--out", "out")
    assert ("without a folder of" in (tmp_path / "out/report.html").read_text()) == is_told


def test_software_in_a_hidden_folder_among_the_systems_is_shown(tmp_path, monkeypatch):
    course = tmp_path / "usr/src/course"
    write(course, {"marks.csv": "", "venv/toolkit.py": ""})
    monkeypatch.setattr(sandbox, "_SYSTEM", [str((tmp_path / "usr").relative_to("/"))])
    monkeypatch.setattr("sys.path", ["", str(course / "venv")])
    monkeypatch.chdir(course)
    places = tmp_path / "usr/bin", course / "marks.csv", course / "venv/toolkit.py"
    assert list(map(sandbox.Sandboxes([], 100).all_show, places)) == [True, False, True]


def test_an_interpreter_in_the_home_folder_is_shown_with_what_it_links_to_and_no_more(tmp_path, monkeypatch):
    write(tmp_path, {"lib/diary.txt": "", "bin/other": "", "builds/xlang": ""})
    (tmp_path / "bin/xlang").symlink_to("../builds/xlang")
    monkeypatch.setenv("HOME", str(tmp_path))
    shown = sandbox.Sandboxes([], 100).installation_of(tmp_path / "bin/xlang")
    assert set(shown) == {tmp_path / "bin/xlang", tmp_path / "builds/xlang"}


@pytest.mark.parametrize("out", ["out", "course/out"])
def test_a_folder_on_the_python_path_is_shown_unless_it_holds_entrants(cutcard, tmp_path, out):
    course = tmp_path / "course"
    ada = probing(
        library="import toolkit\nreturn toolkit.NAME",
        solution=reads(course / "solution.py"),
        own=reads("weights.txt"),
        neighbour=reads(course / "bo/bot.py"),
        seed=f"return 'seed' in Path({str(tmp_path / out / 'contest.json')!r}).read_text()",
    )
    write(course, {"solution.py": RIVAL, "ada/bot.py": ada, "ada/weights.txt": "0.5", "bo/bot.py": RIVAL})
    write(tmp_path, {"lib/toolkit.py": "NAME = 'kit'"})
    env = {
        "PYTHONPATH": os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(course), str(tmp_path / "lib")]))
    }
    apart, trusted = found_both_ways(cutcard, tmp_path / out, "course/ada/bot.py", "course/bo/bot.py", env=env)
    assert trusted == {"library": "kit", "own": "0.5", "neighbour": "# secret", "solution": "# secret", "seed": True}
    assert apart == {"library": "kit", "own": "0.5", "neighbour": "ENOENT", "solution": "ENOENT", "seed": "ENOENT"}


def test_a_folder_that_a_command_names_is_the_entrants_and_a_script_finds_its_interpreter(cutcard, tmp_path):
    answers = 'while read -r line; do cat "$1/answer"; done\n'
    files = {"runner.sh": answers, "subs/ada/answer": '{"action": "fold"}\n', "subs/bo/answer": '{"action": "fold"}\n'}
    files |= {"subs/cy/bot.x": "#!/usr/bin/env xlang\n", "subs/cy/answer": '{"action": "fold"}\n'}
    write(tmp_path, files | {"tools/bin/xlang": f"#!/bin/sh\nset -- .\n{answers}"})
    for program in ("tools/bin/xlang", "subs/cy/bot.x"):
        (tmp_path / program).chmod(0o755)
    env = {"PATH": f"{tmp_path / 'tools/bin'}{os.pathsep}{os.environ['PATH']}"}
    bots = "sh runner.sh subs/ada", "sh runner.sh subs/bo", "subs/cy/bot.x"
    result = by_name(contest(cutcard, "holdem", *bots, "--hands", 2, env=env))
    assert {name: (each["unranked"], each["forfeits"]) for name, each in result.items()} == dict.fromkeys(
        ("ada", "bo", "cy"), (None, 0)
    )


def test_a_bot_that_is_a_link_out_of_its_folder_is_refused_before_the_contest(cutcard, tmp_path):
    write(tmp_path, {"subs/bo/bot.py": RIVAL, "subs/ada/notes.txt": ""})
    (tmp_path / "subs/ada/bot.py").symlink_to("../bo/bot.py")
    done = cutcard("contest", "holdem", "subs/ada/bot.py", "subs/bo/bot.py")
    assert (done.returncode, "subs/ada/bot.py is a link to" in done.stderr) == (2, True)


def test_scratch_space_is_limited_and_new_for_each_side_of_a_duplicate_and_each_match(cutcard, tmp_path):
    remembers = """
        deal = Path({}, "deal")
        was_there = deal.exists()
        deal.write_text("As Kd")
        return [was_there, deal.read_text()]
    """
    fills = f"""
        with open(Path({{}}, "large"), "wb") as file:
            os.unlink(file.name)
            os.posix_fallocate(file.fileno(), 0, {SCRATCH_BYTES + 2**20})
    """
    temporary, shared = "os.environ['TMPDIR']", "'/dev/shm'"
    ada = probing(
        temporary=remembers.format(temporary),
        shared=remembers.format(shared),
        large_temporary=fills.format(temporary),
        large_shared=fills.format(shared),
    )
    write(tmp_path, {"ada.py": ada, "trusted/ada.py": probing(temporary=remembers.format(temporary))})
    contest(cutcard, "holdem", "ada.py", "house", "random", "--hands", 2, "--jobs", 1, "--out", "out")
    new = [False, "As Kd"]
    each_copy = {"temporary": new, "shared": new, "large_temporary": "ENOSPC", "large_shared": "ENOSPC"}
    assert printed(tmp_path / "out", "ada") == [each_copy] * 4

    flags = "--hands", 2, "--trusted", "--out", "control"
    contest(cutcard, "holdem", "trusted/ada.py", "house", *flags, env={"TMPDIR": str(tmp_path)})
    assert [each["temporary"][0] for each in printed(tmp_path / "control", "ada")] == [False, True]


@pytest.mark.skipif(not shutil.which("node"), reason="there is no node on PATH")
def test_programs_play_in_a_sandbox_too(cutcard, tmp_path):
    program = f"""
import json, os, sys
print(json.dumps(os.path.exists({str(tmp_path / "ada/bot.js")!r})), file=sys.stderr)
for line in sys.stdin:
    print(json.dumps(json.loads(line).get("default", {{}})), flush=True)
"""
    looks = f"console.error(require('fs').existsSync({str(tmp_path / 'bo/bot.py')!r}));\n"
    write(tmp_path, {"ada/bot.js": looks + STARTER.read_text(), "bo/bot.py": program})
    result = by_name(contest(cutcard, "holdem", "ada/bot.js", "python3 bo/bot.py", "--hands", 8, "--out", "out"))
    for name in ("ada", "bo"):
        assert (result[name]["unranked"], result[name]["forfeits"], result[name]["turns"] > 0) == (None, 0, True)
        assert printed(tmp_path / "out", name) == [False, False]


def test_whatever_a_bot_prints_goes_to_its_own_file_up_to_the_limit(cutcard, tmp_path):
    ada = "import os\nprint('\"print\"')\nos.write(1, b'\"out\"\\n')\nos.write(2, b'\"error\"\\n')\n"
    bo = f"import os\nos.write(2, b'flood' * {OUTPUT_BYTES // 2})\n"
    write(tmp_path, {"ada.py": ada + CALLER, "bo.py": bo + CALLER})
    done = cutcard("contest", "holdem", "ada.py", "bo.py", "--hands", 2, "--out", "out")
    assert done.returncode == 0 and not any(word in done.stdout + done.stderr for word in ("flood", '"out"', '"error"'))
    assert printed(tmp_path / "out", "ada") == ["print", "out", "error"] * 2
    kept = (tmp_path / "out/entrants/bo/vs-ada/output.txt").read_text()
    assert kept[OUTPUT_BYTES:].startswith("\n[The rest is left out") and len(kept) < OUTPUT_BYTES + 100
