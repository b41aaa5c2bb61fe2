"""A match's result, for people."""

from collections.abc import Iterator, Sequence

from cutcard.text import sanitize
from cutcard_tools.arena.match.error_groups import Fault
from cutcard_tools.arena.match.score import MatchResult, Standing
from cutcard_tools.output.flow import tabulated


def summary(result: MatchResult) -> Iterator[str]:
    replayed = f" ({counted(result.deals, 'deal')}, each played {result.rotations} times with the seats rotated)"
    yield (
        f"{result.game}: {counted(result.hands, 'hand')}{replayed if result.rotations > 1 else ''}, "
        f"seed {result.seed}{'' if result.complete else ', stopped early'}"
    )
    yield ""
    ranked = sorted(result.bots, key=lambda bot: -bot.winnings)
    rows = [("bot", "winnings", "a hand", "95% interval", "forfeits"), *map(_row, ranked)]
    yield from tabulated(rows)
    if any(bot.forfeits or bot.other_errors for bot in ranked):
        yield ""
    for bot in ranked:
        yield from map(sanitize, forfeit_lines(bot.name, bot.forfeits, bot.errors))
        for error in bot.other_errors:
            yield sanitize(f"{bot.name}: {error}")


def forfeit_lines(name: str, forfeits: int, listed: Sequence[Fault]) -> Iterator[str]:
    """The counts in these lines add up to `forfeits`."""
    for fault in listed:
        such_as = " with errors such as" if fault.varies else ""
        yield f"{name} forfeited {counted(fault.turns, 'turn')}{such_as}: {fault.error}"
    if others := forfeits - sum(fault.turns for fault in listed):
        yield f"{name} forfeited {counted(others, 'turn')} with other errors"


def counted(count: int, noun: str, plural: str = "") -> str:
    """Unlike `cutcard.wording.counted`, this groups the digits: "10,000 hands"."""
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def _row(bot: Standing) -> tuple[str, str, str, str, str]:
    winnings = f"{bot.winnings:+,}" if bot.winnings else "0"
    return sanitize(bot.name), winnings, signed(bot.per_hand), interval(bot), f"{bot.forfeits:,}"


def interval(bot: Standing) -> str:
    return " to ".join(map(signed, bot.interval)) if bot.interval else "-"


def signed(amount: float | None) -> str:
    return "-" if amount is None else f"{amount:+,.3f}" if amount else "0"
