"""Runs a contest: its folder, its server, its progress, Ctrl-C and the printed result."""

import asyncio
import json
from contextlib import AsyncExitStack
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cutcard.errors import CutcardError
from cutcard_tools.address import is_loopback_host
from cutcard_tools.arena.contest import plan, progress, report, summary
from cutcard_tools.arena.contest.flags import ContestFlags
from cutcard_tools.arena.contest.folder import ContestFolder
from cutcard_tools.arena.contest.remote import RemoteEntrant
from cutcard_tools.arena.contest.runner import Runner
from cutcard_tools.arena.contest.site import site
from cutcard_tools.arena.contest.standings import ContestResult, Rank, rank
from cutcard_tools.arena.match.plan import folder_names, make_plan
from cutcard_tools.arena.match.summary import counted, interval
from cutcard_tools.output.files import replace_file
from cutcard_tools.output.messages import fail, say
from cutcard_tools.process import raise_open_file_limit, run, until_stopped, usable_cores

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8766
LAST_LOOK_S = 2 * report.POLL_S + 0.5
"""How long the live page stays after the last match, so that those who watch get the final standings."""


def execute(flags: ContestFlags) -> None:
    """Raises `BadMessage` for a wrong command line."""
    game = flags.game.strip().lower()
    size = plan.table_size(game, max(2, len(flags.bots)), flags.table_size)
    template = make_plan(game, ["random"] * size, flags.hands, seed=flags.seed, settings=flags.option or ())
    entrants = plan.entrants_of(game, flags.bots)
    wanted = plan.Settings(
        game=game,
        hands=template.deals * size,
        seed=template.seed,
        options=msgspec.json.decode(msgspec.json.encode(template.options)),
        timeout=flags.timeout,
        local=flags.local,
        table_size=size,
        logs=not flags.no_logs,
    )
    # The same command finds the same folder again, and any other gets its own.
    command = plan.digest(replace(wanted, seed=-1), flags.seed, sorted(flags.bots), flags.matches)[:6]
    raise_open_file_limit()
    try:
        with ContestFolder(flags.out or Path(f"contest-{folder_names([game])[0]}-{command}")) as folder:
            settings = folder.settle(wanted, any_seed=flags.seed is None, fresh=flags.fresh)
            fixtures = plan.fixtures(settings, template, entrants, flags.matches, folder.entrants.absolute())
            keys = folder.keys(each.name for each in entrants if each.remote)
            remote = {name: RemoteEntrant(name, key, game) for name, key in keys.items()}
            _Contest(flags, settings, entrants, folder, Runner(fixtures, folder, remote)).run()
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(f"cannot write {error.filename}: {error.strerror}" if error.filename else error)


class _Contest:
    def __init__(
        self,
        flags: ContestFlags,
        settings: plan.Settings,
        entrants: list[plan.Entrant],
        folder: ContestFolder,
        runner: Runner,
    ) -> None:
        self._flags, self._settings, self._entrants = flags, settings, entrants
        self._folder, self._runner = folder, runner

    def run(self) -> None:
        folder, stopped_by, failure = self._folder, None, None
        try:
            stopped_by = run(until_stopped(self._play()))
        except (CutcardError, OSError) as error:
            if not self._runner.matches_played:
                raise
            failure = error
        result = replace(self._result(), folder=str(folder.path), report=str(folder.report))
        as_json = json.dumps(msgspec.to_builtins(result))
        print(as_json if self._flags.json else "\n".join(summary.summary(result)), flush=True)
        replace_file(folder.result, as_json.encode())
        page = report.report(result, self._runner.played, self._flags.option or ())
        replace_file(folder.report, page.encode())
        if not result.complete:
            say("The same command goes on from here, without playing the finished matches again.")
        elif any(each.unranked for each in result.standings):
            say("The same command plays the missed matches again, and keeps the others.")
        if failure:
            fail(failure)
        if stopped_by:
            raise SystemExit(128 + stopped_by)

    def _result(self) -> ContestResult:
        return rank(self._settings, self._entrants, self._runner.played, len(self._runner.fixtures))

    async def _play(self) -> None:
        flags, runner = self._flags, self._runner
        done, total, where = runner.matches_played, len(runner.fixtures), self._folder.path
        if done == total:
            say(f"All the matches were played earlier, and are kept in {where}. --fresh plays them again.")
            return
        matches = counted(total, "match", "matches")
        say(f"Going on after {done:,} of {matches}, in {where}." if done else f"Playing {matches}, in {where}.")
        if runner.missed:
            say(f"That includes {counted(len(runner.missed), 'match', 'matches')} that an entrant missed last time.")
        serves = flags.live or runner.remote or flags.host or flags.public_url or flags.port is not None
        async with AsyncExitStack() as stack:
            if serves:
                await self._serve(stack)
            following = asyncio.create_task(progress.follow(runner))
            try:
                await runner.run(flags.jobs or usable_cores(), flags.wait)
            finally:
                following.cancel()
                await asyncio.wait([following])
            if serves:
                standings = self._result().standings
                finishing = [
                    runner.remote[each.name].finish(_last_word(each, sum(not other.unranked for other in standings)))
                    for each in standings
                    if each.remote
                ]
                await asyncio.gather(asyncio.sleep(LAST_LOOK_S), *finishing)

    async def _serve(self, stack: AsyncExitStack) -> None:
        flags, runner = self._flags, self._runner

        @lru_cache(maxsize=1)
        def standings(matches_played: int) -> tuple[ContestResult, str]:
            return (result := self._result()), report.result_part(result, runner.played)

        def page() -> str:
            return report.live_page(*standings(runner.matches_played), runner)

        host, port = flags.host or DEFAULT_HOST, DEFAULT_PORT if flags.port is None else flags.port
        behind_tls = (flags.public_url or "").startswith("https:")
        own_address = await stack.enter_async_context(site(host, port, runner.remote, page, behind_tls=behind_tls))
        address = flags.public_url or own_address
        say(f"The live standings are at {address}/")
        if not flags.public_url and is_loopback_host(host):
            say("Only this machine can reach that; --host 0.0.0.0 lets others in.")
        for name, entrant in runner.remote.items():
            say(f'{name} enters with: cutcard enter "{address}/#{entrant.key}" BOT')


def _last_word(own: Rank, entrants: int) -> str:
    if own.unranked:
        return f"The contest is over. {summary.why_unranked(own)}"
    return (
        f"The contest is over. Your place is {own.place} of {entrants}, "
        f"with {summary.per_hand(own)} a hand (95% interval {interval(own)})."
    )
