"""What a contest makes of bots that fail, cannot be loaded or never come."""

import json
import re
import tomllib
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from cutcard.errors import IllegalAction
from cutcard.turns import Action, Legal, checked
from cutcard_tools.arena.contest.entrants import Entrant
from cutcard_tools.arena.contest.folder import ContestFolder
from cutcard_tools.arena.contest.plan import Settings
from cutcard_tools.arena.contest.planner import Planner
from cutcard_tools.arena.contest.remote import RemoteEntrant
from cutcard_tools.arena.contest.report import report
from cutcard_tools.arena.contest.runner import Runner
from cutcard_tools.arena.contest.standings import rank
from cutcard_tools.arena.contest.summary import summary
from cutcard_tools.arena.contest.tally import Tally
from cutcard_tools.arena.match.output import OutputFile
from cutcard_tools.arena.match.plan import Launch, make_plan
from cutcard_tools.arena.match.updates import Forfeit, PlayedDeal
from cutcard_tools.arena.processes.launcher import Launcher


def contest_of(names, deals, folder=Path()):
    settings = Settings(
        game="holdem", hands=2 * deals, seed=1, options={}, timeout=5, local=True, table_size=2, logs=False
    )
    entrants = [Entrant(name, name, name.replace(":", "_"), "", Launch(name)) for name in names]
    template = make_plan("holdem", ["random"] * 2, 2 * deals, seed=1)
    return settings, entrants, Planner(settings, lambda bots: template, entrants, folder)


def simulated(fixture, skill, rng):
    """A hand is worth the difference in skill, and noise."""
    tally, (one, other) = Tally(fixture.plan), fixture.plan.names
    for _ in range(fixture.plan.deals):
        won = round(rng.gauss(2 * (skill.get(one, 0) - skill.get(other, 0)), 100))
        tally.add(PlayedDeal([won, -won], [2, 2]))
    return tally.played()


@pytest.mark.parametrize("names", ["ab", "abcd"])
def test_a_bot_that_never_loaded_is_unranked_and_moves_nobodys_figures(names):
    settings, entrants, planner = contest_of(names, 50)
    rng = Random(1)
    played = [simulated(fixture, {"a": 90, "b": 60}, rng) for fixture in planner.fixtures]
    without = [match for match in played if match.bots[0].name != "a"]
    played = [match if match in without else replace(match, missed_by={"a": "SyntaxError: <b>"}) for match in played]
    result = rank(settings, entrants, played, len(played))
    *others, last = result.standings
    assert (last.name, last.place, last.per_hand, last.ahead_of) == ("a", None, None, [])
    alone = rank(settings, entrants[1:], without, len(without)).standings
    assert [replace(each, turns=0) for each in others] == [replace(each, turns=0) for each in alone]
    assert "a is unranked, because it missed a match: SyntaxError: <b>" in summary(result)
    assert "a is unranked, because it missed a match: SyntaxError: &lt;b&gt;" in report(result, played)


async def test_a_missed_match_waits_again_and_is_not_blamed_on_whoever_came_the_first_time(tmp_path):
    planner = contest_of(["remote:ada", "remote:bo"], 1, tmp_path / "entrants")[2]
    (fixture,) = planner.fixtures
    tally = Tally(fixture.plan)
    tally.add(Forfeit(0, "it is not connected", of_turn=False))
    with ContestFolder(tmp_path) as folder:
        folder.finish(fixture, tally.played(), [[], []])
        remote = {name: RemoteEntrant(name, "", "holdem") for name in fixture.plan.names}
        runner = Runner(planner, folder, remote, Launcher())
        assert runner.awaited == ["remote:ada", "remote:bo"]
        await runner.run(1, 0)
    assert list(runner.played[0].missed_by) == ["remote:ada"]


def test_errors_are_grouped_by_cause_and_their_counts_add_up():
    settings, entrants, planner = contest_of("abc", 1)
    played = []
    for number, fixture in enumerate(planner.fixtures[:2]):
        tally = Tally(fixture.plan)
        tally.add(PlayedDeal([0, 0], [32, 32]))
        for turn in range(16):
            with pytest.raises(IllegalAction, match=r"round\(\)") as refusal:
                checked(Action("raise", 20.4 + turn + number), [Legal("raise", min=turn, max=99)])
            tally.add(Forfeit(0, f"illegal answer: {refusal.value} (a.py, line 1)"))
            tally.add(Forfeit(0, f"KeyError: ({turn}, {number}) (a (1).py, line {turn % 4})"))
        played.append(tally.played())
    lines = [line for line in summary(rank(settings, entrants, played, 3)) if line.startswith("a forfeited")]
    assert [int(line.split()[2]) for line in lines] == [32, 8, 8, 16]
    assert "such as: illegal answer" in lines[0] and lines[-1].endswith("with other errors")


def test_each_line_of_output_names_its_copy(tmp_path):
    one, two = (OutputFile(str(tmp_path / "out"), label) for label in ("1: ", "2: "))
    print("a", "b\nc", end="", file=one)
    print("d", file=two)
    print("e", file=one)
    assert (tmp_path / "out").read_text() == "1: a b\n1: c\n2: d\n1: e\n"


def test_a_hand_history_marks_the_forfeited_turns_and_still_replays(cutcard, tmp_path):
    flop = "def bot(turn):\n    assert turn.public['street'] != 'flop', 'a\\n\"b'\n"
    (tmp_path / "ada.py").write_text(flop + "    return 'call' if turn.can('call') else 'check'")
    (tmp_path / "broken.py").write_text("def bot(turn)")
    flags = "--hands", 6, "--local", "--seed", 1, "--out", "out", "--json"
    standings = json.loads(cutcard("contest", "holdem", "ada.py", "broken.py", *flags).stdout)["standings"]
    assert standings[1]["name"] == "broken" and "SyntaxError" in standings[1]["unranked"]
    logs, marked = sorted(tmp_path.glob("out/entrants/ada/*/*.phhs")), 0
    for hand in (hand for log in logs for hand in tomllib.loads(log.read_text()).values()):
        for at, action in enumerate(hand["actions"]):
            if "#" in action:
                assert re.match(rf"p{hand['players'].index('ada') + 1} cc # forfeited: AssertionError", action)
                assert sum(each.startswith("d db") for each in hand["actions"][:at]) == 1
                marked += 1
    assert marked == standings[0]["forfeits"] > 0
    assert cutcard("replay", logs[0]).returncode == 0
