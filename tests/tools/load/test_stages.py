"""A load that ramps up, holds and spikes, and the report's plots of it."""

import asyncio
import re

import pytest

from cutcard_tools.load import html_report
from tests.support.loads import LIFTED, load_typed, prepare_typed, until


async def test_each_stage_has_exactly_the_commands_of_its_rate_and_is_drawn_on_every_chart(open_venue):
    flags = "--tables 2 --stage 0.2:0-105/s --stage 0.1:100/s --stage 0.1:400/s --stage 0.1:0/s"
    result = await load_typed((await open_venue(LIFTED)).url, flags=flags)
    assert ([each.commands for each in result.stages], result.failures) == ([11, 10, 40, 0], [])
    charts = re.findall("<svg.*?</svg>", html_report.page(result), re.DOTALL)
    assert len(charts) >= 3 and all(chart.count('class="stage"') == 4 for chart in charts)
    assert 'class="planned"' in charts[0]


@pytest.mark.slow
async def test_people_come_and_go_with_the_stages_while_the_others_play(open_venue):
    stages = "--stage 0.5:0-4 --stage 1.5:12 --stage 60:4"
    flags = f"--game holdem --seats 2 --think 0.02 --option pause_s=0 {stages}"
    run = await prepare_typed((await open_venue(LIFTED)).url, flags=flags)
    running = asyncio.create_task(run.result())
    await until(lambda: run.stage == "stage 3 of 3" and run.series.people == run.connections == 4)
    run.stopping = True
    result = await running
    assert [each.people for each in result.stages[1:]] == [12, 4] and result.stages[1].commands
    assert (result.people, result.errors, result.violations, result.failures) == (12, {}, 0, [])
    assert re.search("<h2>People.*seated.*planned", html_report.page(result))
