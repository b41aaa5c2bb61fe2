"""What the bots of a match are called."""

import sys

import pytest

from cutcard.errors import BadMessage
from cutcard_tools.arena.match.plan import make_plan
from tests.support.matches import lines_of, match

BOT = "def bot(turn):\n    return turn.default\n"
PYTHON = f'"{sys.executable}"'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("subs/ada/bot.py", "subs/bo/bot.py", "rate=0.1.py", "runs/rate=2/bot.py", "x.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(BOT)


@pytest.mark.parametrize(
    ("bots", "names"),
    [
        (["x.py", "x.py", "x.py:wild", "random", "random.py"], ["x#1", "x#2", "x:wild", "random", "random.py"]),
        (["subs/ada/bot.py", "subs/bo/main.py", "bot.py"], ["ada", "bo", "bot"]),
        (["ada/tight.py", "bo/tight.py", "cy/loose.py"], ["ada", "bo", "loose"]),
        (["ada/src/bot.py", "bo/src/bot.py"], ["ada", "bo"]),
        (["subs/ada/bot.py", "subs/ada/bot.py"], ["ada#1", "ada#2"]),
        (["subs/house/bot.py", "house"], ["subs", "house"]),
        ([f"{PYTHON} subs/ada/bot.py", f"{PYTHON} subs/bo/bot.py"], ["ada", "bo"]),
        (["Ada Lovelace=x.py", "x.py", " 机器人 = x.py"], ["Ada Lovelace", "x", "机器人"]),
    ],
)
def test_a_bot_is_named_by_its_file_or_else_by_the_nearest_folder_that_tells_it_apart(bots, names):
    assert make_plan("holdem", bots, 1).names == names


@pytest.mark.parametrize(
    ("bot", "name"), [("rate=0.1.py", "rate=0.1"), ("runs/rate=2/bot.py", "rate=2"), (f"{PYTHON} x.py --depth=3", "x")]
)
def test_an_equals_sign_in_a_file_or_a_command_gives_no_name(bot, name):
    plan = make_plan("holdem", [bot, f"ada={bot}"], 1)
    assert (plan.names, plan.specs) == ([name, "ada"], [bot, bot])


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("house=x.py", "two bots have the name 'house'"),
        *(
            (f"{name}=x.py", "1 to 40 printable characters")
            for name in ("", "  ", "a" * 41, "a\nb", "\x1b[2J", "\udc80")
        ),
    ],
)
def test_a_name_that_is_taken_or_cannot_be_shown_is_refused(bot, cause):
    with pytest.raises(BadMessage, match=cause):
        make_plan("holdem", ["house", bot], 1)


def test_a_name_that_is_given_twice_is_one_line(cutcard):
    done = cutcard("match", "holdem", "ada=house", "ada=random")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "two bots have the name 'ada'" in done.stderr


def test_names_reach_the_result_and_the_logs_and_each_has_a_safe_folder(cutcard, tmp_path):
    bots, names = ["subs/ada/bot.py", "Ada=house", "..=random", "rate=0.1.py"], ["ada", "Ada", "..", "rate=0.1"]
    result = match(cutcard, "holdem", *bots, "--hands", 4, "--local", "--log", "log", "--seat-logs", "seen")
    assert [bot["name"] for bot in result["bots"]] == names
    assert [bot["bot"] for bot in result["bots"]] == ["subs/ada/bot.py", "house", "random", "rate=0.1.py"]
    assert sorted(lines_of(tmp_path / "log")[0]["bots"]) == sorted(names)
    folders = {folder.name: len([*folder.iterdir()]) for folder in (tmp_path / "seen").iterdir()}
    assert folders == {"ada": 4, "Ada-2": 4, "bot": 4, "rate_0_1": 4}
