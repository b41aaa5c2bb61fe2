"""A contest that is run again replays the matches of a bot that has changed, and only those."""

import pytest

from cutcard_tools.arena.contest.plan import entrants_of

PASSES = "def bot(turn):\n    return turn.default\n"


@pytest.mark.slow
def test_a_changed_module_replays_only_the_bot_that_imports_it(cutcard, tmp_path):
    for name, text in {"ada.py": "from style import bot", "style.py": PASSES, "bo.py": PASSES}.items():
        (tmp_path / name).write_text(text)
    command = "contest", "holdem", "ada.py", "bo.py", "house", "--hands", 2, "--local"
    (tmp_path / "printed.txt").write_text(cutcard(*command).stdout)
    assert "All the matches were played earlier" in cutcard(*command).stderr
    (tmp_path / "style.py").write_text("def bot(turn):\n    return turn.legal[-1].least()\n")
    assert "Going on after 1 of 3" in cutcard(*command).stderr


@pytest.mark.parametrize(
    ("files", "counts"),
    [
        ({"bot.py": "def bot(turn):\n    import odds", "odds.py": "import tables", "tables.py": ""}, True),
        ({"bot.py": "import lib", "lib/__init__.py": "from . import (\r\n  odds,\r\n)", "lib/odds.py": ""}, True),
        ({"bot.py": "from lib.odds import x", "lib/odds.py": "import tables", "tables.py": ""}, True),
        ({"bot.py": "load(HERE / 'weights' / 'policy.npz')", "weights/policy.npz": "\0"}, True),
        ({"bot.js": "require('./lib')", "lib/index.js": "import {\n a\n} from '../odds.js'", "odds.js": ""}, True),
        ({"ada/bot.js": "require('../shared/odds')", "shared/odds.js": ""}, True),
        ({"bot.py": "import random\n# beats tight", "tight.py": ""}, False),
        ({"bot.py": "print(1, file=open('debug.log', 'a'))", "debug.log": ""}, False),
    ],
)
def test_what_counts_as_part_of_a_bot(tmp_path, files, counts):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    bot, *_, last = (tmp_path / name for name in files)
    before = entrants_of("holdem", [str(bot), "house"])
    last.write_text("changed")
    assert (entrants_of("holdem", [str(bot), "house"]) != before) == counts
