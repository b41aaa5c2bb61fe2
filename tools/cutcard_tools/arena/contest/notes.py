"""What the reader of a ranking must be told: how the bots were run, and what bears on their figures."""

from collections.abc import Iterator, Sequence

from cutcard_tools.arena.contest.entrants import Entrant
from cutcard_tools.arena.contest.plan import Settings
from cutcard_tools.arena.contest.tally import MOST_FORFEITED, PlayedMatch, Verdicts

GUESSABLE_SEEDS = 2**40
"""A bot has the time to try so many."""


def conditions(settings: Settings, entrants: Sequence[Entrant]) -> str:
    if settings.local:
        way = "Run with --local: the bots shared a process with the deck and each other, so any of them could cheat."
    elif any(each.launch.sandbox for each in entrants):
        way = f"The bots were kept apart: each ran in a sandbox, with {settings.memory:,} MB and no network."
        if any(each.files and each.files.beside_others for each in entrants):
            way += " Any without a folder of its own could read the modules and data in the folder that it shared."
        if settings.seed < GUESSABLE_SEEDS:
            way += " The seed was chosen, and is so short that a bot could have guessed it."
    elif any(each.launch.folder for each in entrants):
        way = "Run with --trusted: each bot had its own process, but could read any file or keep a deal, and so cheat."
    else:
        way = "No entrant's own code ran on this machine."
    clock = f"{settings.clock:,.10g} s for a match" if settings.clock else "no clock"
    turn = f", and at most {settings.timeout:,.10g} s for a turn" if settings.timeout != settings.clock else ""
    return f"{way} Each had {clock}{turn}."


def notes(
    settings: Settings, entrants: Sequence[Entrant], verdicts: Verdicts, played: Sequence[PlayedMatch], matches: int
) -> Iterator[str]:
    if len(played) < matches:
        yield "Not every match has been played, so the entrants have not yet met the same opponents."
    if remote := sorted(each.name for each in entrants if each.remote):
        yield (
            f"Matches with a remote entrant ({', '.join(remote)}) use independent deals, because a remote bot could "
            "remember the other side of a duplicate deal. Their intervals are wider, and the seed does not repeat them."
        )
    if again := sum(settings.local and not (match.local or match.independent) for match in played):
        yield (
            f"{again} of the matches had to be played again with a process for each bot, "
            "because a bot ended or blocked the process that they shared."
        )
    if verdicts.unranked or verdicts.failing:
        yield "A match with an entrant that is unranked or ranked last counts in nobody's figures."
        if verdicts.counted and (size := len(verdicts.counted[0].bots)) != settings.table_size:
            yield f"Too few others were left to fill a table, so they were ranked at tables of {size}."
        elif not verdicts.counted and len(verdicts.ranked) > 1 and len(played) == matches:
            yield "Too few others were left to fill a table. Add house or random, to rank them."
    if forfeited := sorted({bot.name for match in verdicts.counted for bot in match.bots if bot.forfeits}):
        yield (
            f"Default actions were played for the turns forfeited by {', '.join(forfeited)}, and count as if the bot "
            f"had chosen them. One that forfeits more than {MOST_FORFEITED:.0%} of its turns is ranked last."
        )
