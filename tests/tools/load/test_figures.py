"""The parts of `cutcard load` that need no dealer: the search, the sums, the page and the frames."""

import re
from collections import Counter

import msgspec
import pytest
from websockets.frames import Frame, Opcode
from websockets.server import ServerProtocol
from websockets.uri import parse_uri

from cutcard_tools.load import assessment, html_report
from cutcard_tools.load.figures import Period
from cutcard_tools.load.generator.raw_websocket import RawWebSocket
from cutcard_tools.load.generator.stats import Tally, Violation, WorkerReport
from cutcard_tools.load.plan import Encoding, LoadPlan, Stage
from cutcard_tools.load.schedule import Schedule
from cutcard_tools.load.search import search
from cutcard_tools.load.series import Series
from cutcard_tools.load.server_metrics import MetricsSample

PLAN = LoadPlan(urls=["ws://127.0.0.1:1"], seconds=10, max_p99=50)
SEARCH = msgspec.structs.replace(PLAN, rate=500, search=True)


def measured(first=None, last=None, cpu_s=0, lags=(), last_reply=0, **tally):
    period = Period(PLAN, Schedule(100, [Stage(10, 400, 400)]), [WorkerReport(seated={0: 100})])
    period.add([WorkerReport(cpu_s=cpu_s, lags=lags, last_reply=last_reply, tallies={(0, 0): Tally(**tally)})], 110)
    return period.result([first, last], 0)


@pytest.mark.parametrize("capacity", [3, 499, 7300])
async def test_the_search_comes_within_a_twentieth_of_what_the_dealer_holds(capacity):
    async def measure(rate):
        return msgspec.structs.replace(measured(replies=[49_000 if rate <= capacity else 51_000]), rate=rate), None

    result = await search(SEARCH, measure)
    assert capacity / 1.05 <= result.search.rate == result.rate <= capacity


@pytest.mark.parametrize("fault", [{"unanswered": [(1, 1)]}, {"counts": {"refused": 1}}])
async def test_quick_replies_do_not_hold_a_rate_if_others_are_missing(fault):
    async def measure(rate):
        return measured(replies=[1000] * 1000, **fault), None

    assert (await search(SEARCH, measure)).search.rate is None


def test_percentiles_are_right_to_three_figures_and_a_late_reply_lengthens_the_period():
    result = measured(replies=[100 * each for each in range(1, 10_001)], last_reply=120)
    latency = result.latency_ms
    assert [latency.p50, latency.p99, latency.p999, latency.max] == pytest.approx([500, 990, 999, 1000], rel=0.001)
    assert (result.commands, result.seconds, result.commands_per_s) == (10_000, 20, 500)


def test_server_cpu_is_that_of_the_period_and_unknown_across_a_restart():
    first = MetricsSample(100, 7, 1, (1,))
    server = measured(first, MetricsSample(110, 9, 1, (1,)), replies=[1] * 1000).server
    assert (server.cpu_us_per_command, server.cpu_percent) == (2000, 20)
    assert measured(first, MetricsSample(110, 9, 1, (2,)), replies=[1]).server.cpu_s is None


@pytest.mark.parametrize(
    ("cpu_s", "lag", "reply", "blamed"),
    [(9.5, 0, 50_000, True), (5, 0, 50_000, False), (1, 40_000, 50_000, True), (1, 40_000, 900_000, False)],
)
def test_the_generator_is_blamed_when_it_is_busy_or_its_lateness_explains_the_latency(cpu_s, lag, reply, blamed):
    assert measured(cpu_s=cpu_s, lags=[lag], replies=[reply]).generator.was_limit is blamed


def test_the_page_stands_alone_shows_a_stall_as_a_hole_and_keeps_a_dealers_words_as_text():
    series, result = Series(PLAN, 0), measured(replies=[1000])
    for second, replies in enumerate([[1000], [2000], [], [900_000]], 1):
        series.add([WorkerReport(unmeasured=replies, connected=400)])
        series.mark(second, 400, None)
    result.series, result.errors = series.points, {"<script>": 1}
    result.violation_details = [Violation("secret", 0, 0, 0, "<img src=x>")]
    page = html_report.page(result)
    assert "&lt;script&gt;" in page and not re.search("<script|<img|http", page)
    rate, *latencies, _ = (re.sub("[^ML]", "", path) for path in re.findall(' d="(.*?)"', page))
    assert (rate, latencies) == ("MLLL", ["MLM"] * 3)


@pytest.mark.parametrize("piece", [1, 7, 10**6])
async def test_frames_are_read_however_they_are_split(piece):
    server, heard, ended = ServerProtocol(subprotocols=["cutcard.v1.msgpack"]), [], []

    class Transport:
        write = staticmethod(server.receive_data)
        is_closing = close = staticmethod(lambda: False)

    codec = Encoding.MSGPACK
    line = RawWebSocket(
        parse_uri("ws://localhost"), codec, lambda frame, now: heard.append(frame), lambda: ended.append(True)
    )
    line.connection_made(Transport())
    messages = [b"", b"a" * 125, b"b" * 126, b"c" * (65_536 if piece > 1 else 300)]
    frames = [Frame(Opcode.BINARY, each) for each in messages]
    frames += [Frame(Opcode.BINARY, b"in ", fin=False), Frame(Opcode.PING, b"?"), Frame(Opcode.CONT, b"parts")]
    server.send_response(server.accept(*server.events_received()))
    stream = b"".join(server.data_to_send() + [frame.serialize(mask=False) for frame in frames])
    for start in range(0, len(stream), piece):
        line.data_received(stream[start : start + piece])
    assert heard == [*messages, b"in parts"] and not ended
    assert [(frame.opcode, frame.data) for frame in server.events_received()] == [(Opcode.PONG, b"?")]


@pytest.mark.parametrize(("replies", "failures"), [([50_000], 0), ([50_100], 1), ([], 1)])
def test_the_p99_threshold_is_missed_above_it_or_when_nothing_was_measured(replies, failures):
    result = measured(replies=replies)
    assessment.judge(PLAN, result, Counter(), "")
    assert ["--max-p99 is 50" in failure for failure in result.failures] == [True] * failures
