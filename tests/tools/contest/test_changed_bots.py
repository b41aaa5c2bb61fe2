"""A contest that is run again replays the matches of a bot that has changed, and only those."""

import pytest

from cutcard_tools.arena.contest.entrants import entrants_of
from tests.support.contests import CALLER, PASSES, printed, write


@pytest.mark.slow
def test_a_changed_module_replays_only_the_bot_that_imports_it(cutcard, tmp_path):
    for name, text in {"ada.py": "from style import bot", "style.py": PASSES, "bo.py": PASSES}.items():
        (tmp_path / name).write_text(text)
    command = "contest", "holdem", "ada.py", "bo.py", "house", "--hands", 2, "--local"
    (tmp_path / "printed.txt").write_text(cutcard(*command).stdout)
    assert "All the matches were played earlier" in cutcard(*command).stderr
    (tmp_path / "style.py").write_text("def bot(turn):\n    return turn.legal[-1].least()\n")
    assert "Changed since the last run: ada.\nGoing on after 1 of 3" in cutcard(*command).stderr


@pytest.mark.slow
def test_any_changed_file_in_its_own_folder_replays_only_that_bot_and_on_new_deals(cutcard, tmp_path):
    shows = "def bot(turn):\n    print(f'\"{turn.hand}\"')\n    return turn.default\n"
    files = {"ada/bot.py": shows, "ada/plans/loose.py": "", "ada/weights.bin": "", "bo/bot.py": PASSES}
    write(tmp_path, files | {"cy/bot.py": CALLER})
    command = "contest", "holdem", "ada/bot.py", "bo/bot.py", "cy/bot.py", "--hands", 8, "--trusted", "--out", "out"
    assert cutcard(*command, "--seed", 1).returncode == 0
    for changed in ("ada/plans/loose.py", "ada/weights.bin"):
        hands = printed(tmp_path / "out", "ada")
        write(tmp_path, {changed: "# changed"})
        said = cutcard(*command).stderr
        assert "Going on after 1 of 3" in said and said.count("ada ") == 2
        new = printed(tmp_path / "out", "ada")
        assert len(set(new) & set(hands)) < len(set(new)) / 2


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
    write(tmp_path, files)
    bot, *_, last = (tmp_path / name for name in files)
    before = entrants_of("holdem", [str(bot), "house"], tmp_path / "out")
    last.write_text("changed")
    assert (entrants_of("holdem", [str(bot), "house"], tmp_path / "out") != before) == counts
