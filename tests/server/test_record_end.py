"""Reading a record ends where the table was when the reading began, however fast the table plays on."""

import pytest

from cutcard.records import End
from cutcard_client import finished_hands
from cutcard_server import MemoryStore
from tests.server.test_history_limits import NO_RATES, chat
from tests.support.games import AT_ONCE
from tests.support.node import javascript

LINES = 6


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    monkeypatch.setattr("cutcard_server.journal.history.PAGE_EVENTS", 2)


async def test_the_client_reaches_the_end_though_the_table_outruns_it(venue):
    (host,) = await venue.seated(1)
    await chat(host, LINES)
    read = []
    async for entry in (await venue.client()).record(host.table):
        read.append(entry)
        assert entry.seq <= LINES
        await chat(host, 2)
    assert [entry.seq for entry in read[:-1]] == [*range(LINES + 1)] and read[-1] == End(LINES)


async def test_the_page_reaches_the_end_though_the_table_outruns_it(venue):
    (host,) = await venue.seated(1)
    await chat(host, LINES - 1)
    code = """
        const { recordPages } = await load("../../server/cutcard_server/web/client/record.js");
        const [ada, reader, ends] = [open(url), open(url), []];
        await ada.send({ type: "join", table, name: "ada" });
        for await (const { entries } of recordPages(reader, { table })) {
          if (ends.push(entries.at(-1).seq) > 9) break;
          for (const text of "abc") await ada.send({ type: "say", text });
        }
        for (const each of [ada, reader]) each.close();
        return ends;
    """
    async with javascript() as js:
        assert await js(code, url=venue.url, table=host.table) == [2, 4, LINES]


async def test_a_bot_learns_of_its_hands_though_the_table_outruns_each_reading(venue, monkeypatch):
    ada, bo = await venue.tables(2, game="holdem", options=AT_ONCE | {"hands": 1})
    await ada.until(lambda: ada.view.state.to_act is not None)
    await (ada, bo)[ada.view.state.to_act].act("fold")
    await ada.until(lambda: ada.view.state.over)
    read_record, readings, results = finished_hands.read_record, [], []

    async def outrun(channel, command):
        readings.append(command)
        assert len(readings) == 1
        async for entry in read_record(channel, command):
            yield entry
        await ada.say("hm")

    monkeypatch.setattr(finished_hands, "read_record", outrun)
    assert [turn async for turn in ada.turns(results.append)] == []
    assert [result.hand_number for result in results] == [1] and readings


async def test_a_record_that_is_trimmed_past_its_end_ends_at_the_oldest_point_that_is_left(open_venue):
    (host,) = await (await open_venue(NO_RATES | {"history_events": 500}, MemoryStore())).seated(1)
    await chat(host, LINES)
    first = await host.ok("record")
    await chat(host, 2_000)
    last = await host.ok("record", after=first["seq"], until=first["until"])
    assert [entry["type"] for entry in last["entries"]] == ["start", "end"] and not last["more"]
    assert first["until"] == LINES < last["seq"] < 2_000


async def test_until_may_be_past_the_table_but_not_before_after(venue):
    (host,) = await venue.seated(1)
    await chat(host, 1)
    assert (await host.ok("record", until=99))["entries"][-1] == {"type": "end", "seq": 1}
    assert (await host.ask("record", after=1, until=0))["message"] == "after is 1, which is past until (0)"
