"""Several games in one load test: their shares, their figures, their rate, and the flags that are meant for them."""

import asyncio
import json

import pytest
from typer.testing import CliRunner

from cutcard.errors import BadMessage
from cutcard_tools.cli.app import app
from cutcard_tools.load import summary
from tests.support.loads import LIFTED, load_typed, prepare_typed


async def test_games_share_the_tables_by_weight_and_play_exactly_the_rate(open_venue):
    flags = "--game holdem=3 --game hearts --seats holdem:2 --tables 4 --rate 200 --seconds 0.2"
    result = await load_typed((await open_venue(LIFTED)).url, flags=flags)
    assert [(each.name, each.tables, each.people, each.commands) for each in result.games] == [
        ("holdem", 3, 6, 30),
        ("hearts", 1, 4, 10),
    ]
    assert (result.commands, result.game.name, result.failures) == (40, "holdem+hearts", [])
    assert max(each.latency_ms.max for each in result.games) == result.latency_ms.max
    assert "\n  holdem " in summary.text(result) and "\n  hearts " in summary.text(result)


async def test_seats_and_options_reach_the_games_that_they_are_for(venue):
    flags = "--game holdem --game hearts --seats 6 --option clock_s=30 --option hearts:clock_s=9 --people 20"
    plan = (await prepare_typed(venue.url, flags=flags)).plan
    assert [(each.seats, each.options["clock_s"]) for each in plan.games] == [(6, 30), (4, 9)]
    assert (plan.tables, plan.think, plan.cut, plan.proofs) == (4, 3, True, True)
    assert all(each.options["pause_s"] for each in plan.games)


async def test_a_search_for_a_rate_seats_only_the_people_who_were_asked_for(venue):
    run = await prepare_typed(venue.url, flags="--game hearts --people 40 --rate 10 --search --max-p99 50")
    assert run.plan.tables == 10


@pytest.mark.parametrize("flags", ["--game hearts --game euchre --seats 6", "--game holdem --seats 6 --seats holdem:9"])
async def test_seats_that_no_game_would_have_are_refused(venue, flags):
    with pytest.raises(BadMessage, match="--seats 6 is for none of the games"):
        await prepare_typed(venue.url, flags=flags)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--tables 1 --tables 2", "--tables is given more than once"),
        ("--game hearts --game hearts", "give it a weight"),
        ("--game hearts=0", "weight is a whole number"),
        ("--game hearts --seats holdem:6", "which no --game names"),
        ("--game hearts --option clock_s=1 --option clock_s=2", "two values"),
        ("--game hearts --game holdem --tables 1", "at least as many --tables"),
        ("--game hearts --rate 5 --think 1", "leave out --think"),
        ("--people 8 --tables 2", "leave out --tables"),
        ("--stage 5:8 --seconds 5", "leave out --seconds"),
        ("--stage 5:8 --stage 5:8/s", "either every --stage is a rate"),
        ("--stage 5", "SECONDS:LEVEL"),
    ],
)
def test_a_flag_that_would_have_no_effect_is_refused(flags, cause):
    done = CliRunner().invoke(app, ["load", *flags.split()])
    assert done.exit_code == 2 and cause in done.output and done.output.count("\n") == 1


@pytest.mark.slow
async def test_the_command_plays_every_game_that_it_is_given(cutcard):
    flags = "--game holdem --game hearts --tables 2 --rate 40 --seconds 0.5 --json"
    done = await asyncio.to_thread(cutcard, "load", *flags.split())
    assert done.returncode == 0, done.stderr
    games = json.loads(done.stdout)["games"]
    assert [(each["name"], each["commands"]) for each in games] == [("holdem", 10), ("hearts", 10)]
