"""Runs a contest: its folder, its server, its progress, Ctrl-C and the printed result."""

import asyncio
import json
import secrets
from contextlib import AsyncExitStack
from functools import cache, lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cutcard.errors import CutcardError
from cutcard_tools.address import is_loopback_host
from cutcard_tools.arena.contest import plan, progress, report, summary
from cutcard_tools.arena.contest.entrants import Entrant, digest, entrants_of
from cutcard_tools.arena.contest.flags import ContestFlags
from cutcard_tools.arena.contest.folder import ContestFolder
from cutcard_tools.arena.contest.planner import Planner
from cutcard_tools.arena.contest.remote import RemoteEntrant
from cutcard_tools.arena.contest.runner import Runner
from cutcard_tools.arena.contest.site import site
from cutcard_tools.arena.contest.standings import ContestResult, Rank, rank
from cutcard_tools.arena.match.flags import MOST_SEED
from cutcard_tools.arena.match.in_child import open_launcher
from cutcard_tools.arena.match.names import folder_names
from cutcard_tools.arena.match.plan import MatchPlan, make_plan
from cutcard_tools.arena.match.summary import counted, interval
from cutcard_tools.arena.processes.trial import try_a_sandbox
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

    @cache
    def template(bots: int) -> MatchPlan:
        return make_plan(game, ["random"] * bots, flags.hands, settings=flags.option or ())

    wanted = plan.Settings(
        game=game,
        hands=template(size).deals * size,
        seed=secrets.randbelow(MOST_SEED) if flags.seed is None else flags.seed,  # Too long for a bot to guess.
        options=msgspec.json.decode(msgspec.json.encode(template(size).options)),
        timeout=flags.turn_s,
        local=flags.local,
        table_size=size,
        logs=not flags.no_logs,
        clock=flags.clock or max(flags.turn_s, plan.usual_clock(template(size))),
        memory=None if flags.local or flags.trusted else flags.memory,
    )
    # The same command finds the same folder again, and any other gets its own.
    command = digest(replace(wanted, seed=-1), flags.seed, sorted(flags.bots), flags.matches, flags.adaptive)[:6]
    out = flags.out or Path(f"contest-{folder_names([game])[0]}-{command}")
    entrants = entrants_of(game, flags.bots, out, wanted.memory)
    raise_open_file_limit()
    try:
        with open_launcher(game) as launcher:
            if wanted.memory and any(each.launch.folder for each in entrants):
                run(try_a_sandbox(launcher, flags.memory))
            with ContestFolder(out) as folder:
                settings = folder.settle(wanted, any_seed=flags.seed is None, fresh=flags.fresh)
                logs = folder.entrants.absolute()
                planner = Planner(settings, template, entrants, logs, flags.matches, flags.adaptive)
                keys = folder.keys(each.name for each in entrants if each.remote)
                remote = {name: RemoteEntrant(name, key, game) for name, key in keys.items()}
                _Contest(flags, settings, entrants, folder, Runner(planner, folder, remote, launcher)).run()
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(f"cannot write {error.filename}: {error.strerror}" if error.filename else error)


class _Contest:
    def __init__(
        self,
        flags: ContestFlags,
        settings: plan.Settings,
        entrants: list[Entrant],
        folder: ContestFolder,
        runner: Runner,
    ) -> None:
        self._flags, self._settings, self._entrants = flags, settings, entrants
        self._folder, self._runner, self._changed = folder, runner, set[str]()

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
        if self._changed:
            raise SystemExit(1)

    def _drop_changed_bots(self) -> None:
        """A bot in a sandbox cannot have changed its own files."""
        self._changed = {each.name for each in self._entrants if each.launch.sandbox and each.has_changed()}
        if names := ", ".join(sorted(self._changed)):
            self._runner.forget_matches_of(self._changed)
            say(f"The files of {names} changed during the contest, so those matches do not count.")

    def _result(self) -> ContestResult:
        return rank(self._settings, self._entrants, self._runner.played, self._runner.matches)

    async def _play(self) -> None:
        flags, runner = self._flags, self._runner
        done, total, where = runner.matches_played, runner.matches, self._folder.path
        if changed := self._folder.changed(self._entrants):
            say(f"Changed since the last run: {', '.join(changed)}.")
        if done == total:
            say(f"All the matches were played earlier, and are kept in {where}. --fresh plays them again.")
            return
        matches = counted(total, "match", "matches")
        say(f"Going on after {done:,} of {matches}, in {where}." if done else f"Playing {matches}, in {where}.")
        if runner.missed:
            say(f"Those left include {counted(len(runner.missed), 'match', 'matches')} that an entrant missed.")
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
                self._drop_changed_bots()
            if serves:
                standings = self._result().standings if runner.remote else []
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
    if own.unranked or own.failing:
        return f"The contest is over. {summary.why_last(own)}"
    return (
        f"The contest is over. Your place is {own.place} of {entrants}, "
        f"with {summary.per_hand(own)} a hand (95% interval {interval(own)})."
    )
