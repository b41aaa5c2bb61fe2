"""The `/metrics` page, in Prometheus's text format."""

from collections.abc import Iterator, Sized
from itertools import accumulate

from prometheus_client import ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from cutcard.codecs import COMMANDS
from cutcard_server.dealer.counters import BOUNDS_S, Timings
from cutcard_server.dealer.dealer import Dealer

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

_NAMES: dict[type, str] = {kind: name for name, kind in COMMANDS.items()}


class Metrics(Collector):
    """The dealer's counters, and the process's CPU and memory where the system tells them."""

    def __init__(self, dealer: Dealer, connections: Sized) -> None:
        self._dealer, self._connections, self._process = dealer, connections, ProcessCollector(registry=None)

    def text(self) -> str:
        return generate_latest(self).decode()

    def collect(self) -> Iterator[Metric]:
        counters = self._dealer.counters
        # The request for this page is a connection too, and is not counted.
        yield GaugeMetricFamily("cutcard_connections", "Open connections.", len(self._connections) - 1)
        yield GaugeMetricFamily("cutcard_tables", "Tables in memory.", len(self._dealer.tables.by_code))
        commands = CounterMetricFamily("cutcard_commands", "Commands answered.", labels=["type", "outcome"])
        for (command, outcome), count in counters.commands.items():
            commands.add_metric([_NAMES.get(command, "unreadable"), outcome], count)
        yield commands
        hands = CounterMetricFamily("cutcard_hands", "Hands played to their end.", labels=["game"])
        timeouts = CounterMetricFamily("cutcard_turn_timeouts", "Turns that the clock played.", labels=["game"])
        for game in sorted(counters.hands | counters.timeouts):
            hands.add_metric([game], counters.hands[game])
            timeouts.add_metric([game], counters.timeouts[game])
        strong = CounterMetricFamily("cutcard_strong_bot_turns", "Choices of strong bots.", labels=["outcome"])
        for outcome, count in sorted(counters.strong_turns.items()):
            strong.add_metric([outcome], count)
        yield from (hands, timeouts, strong)
        yield CounterMetricFamily("cutcard_failed_commits", "Commits that the store refused.", counters.failed_commits)
        yield CounterMetricFamily(
            "cutcard_slow_readers_dropped", "Connections that stopped reading.", counters.slow_readers
        )
        yield _histogram("cutcard_command_seconds", "From a command's arrival to its reply.", counters.command_time)
        steps = HistogramMetricFamily("cutcard_step_seconds", "Work that nothing interrupts.", labels=["kind", "game"])
        for (kind, game), timings in sorted(counters.step_time.items()):
            if kind != "commit":
                steps.add_metric([kind, game], _buckets(timings), timings.total)
        yield steps
        yield _histogram(
            "cutcard_commit_seconds", "Time for one commit to the store.", counters.step_time["commit", ""]
        )
        yield _histogram("cutcard_loop_lag_seconds", "How late the event loop ran a timer.", counters.loop_lag)
        yield from self._process.collect()


def _histogram(name: str, meaning: str, timings: Timings) -> Metric:
    return HistogramMetricFamily(name, meaning, _buckets(timings), timings.total)


def _buckets(timings: Timings) -> list[tuple[str, float]]:
    return list(zip([*map(str, BOUNDS_S), "+Inf"], accumulate(timings.counts), strict=True))
