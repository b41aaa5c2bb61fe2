"""Checks the flags of `cutcard load`, alone and together, and makes them a plan. A wrong one ends the command."""

import os
import re
from typing import Any

import msgspec

from cutcard.errors import quoted
from cutcard.links import parse_server
from cutcard_tools.load.game_flags import game_fields
from cutcard_tools.load.neighbour.kinds import KINDS
from cutcard_tools.load.plan import (
    HUMAN_THINK_S,
    MIX,
    MOST_PEOPLE,
    MOST_RATE,
    MOST_SECONDS,
    MOST_STAGES,
    RANGES,
    LoadPlan,
    Scenario,
    Stage,
)
from cutcard_tools.output.messages import check_range, fail

REPEATABLE = ("urls", "game", "seats", "option", "stage")

FIRST_RATE = 500
FIRST_PEOPLE = 2_000
SECONDS = 10
PEOPLE_SECONDS = 20
"""The length of an attempt in a search for people, who act too seldom for a shorter one to give a steady p99."""

KEY_CHARS = 256

Flags = dict[str, Any]
"""The flags that were given, by their parameters' names."""

_NUMBER = r"([0-9]{1,12}(?:\.[0-9]{1,6})?)"
_STAGE = re.compile(rf"{_NUMBER}s?:{_NUMBER}(?:-{_NUMBER})?(/s)?")


def given(parameters: dict[str, Any]) -> Flags:
    """Every flag with a value is collected as a list, so that a repeated one can be refused and not overridden."""
    flags: Flags = {}
    for name, value in parameters.items():
        if not isinstance(value, list | tuple):
            flags |= {} if value is None else {name: value}
        elif name in REPEATABLE:
            flags[name] = list(value)
        elif len(set(value)) > 1:
            fail(f"{_flag(name)} is given more than once, and takes one value", 2)
        elif value:
            flags[name] = value[0]
    return flags


def plan_of(flags: Flags) -> LoadPlan:
    for name, (least, most) in RANGES.items():
        check_range(name.replace("_", "-"), flags.get(name), least, most)
    scenario = Scenario(flags.get("scenario", Scenario.DEAL))
    fields = flags | game_fields(flags) | _levels(flags, scenario)
    fields |= {"urls": _servers(flags.get("urls", [])), "create_key": _create_key(flags)}
    fields.setdefault("drop_every", min(5, fields["seconds"] / 2))
    if not flags.get("search"):  # A search looks for the level at which refusals begin.
        fields.setdefault("max_errors", 0)
    plan = msgspec.convert(msgspec.to_builtins(fields | {"report": None}), LoadPlan)
    _check_scenario(plan, flags)
    _check_games(plan)
    are_people = scenario is Scenario.PEOPLE
    return msgspec.structs.replace(
        plan,
        think=flags.get("think", HUMAN_THINK_S if plan.is_human else 1 if are_people else 0),
        cut=plan.cut or plan.is_human or are_people,
        proofs=flags.get("proofs", plan.is_human),
    )


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _refuse_beside(flags: Flags, names: tuple[str, ...], reason: str) -> None:
    if name := next((name for name in names if flags.get(name, False) is not False), None):
        fail(f"{reason}, so leave out {_flag(name)}", 2)


def _levels(flags: Flags, scenario: Scenario) -> Flags:
    """The plan's `rate` or `people`, its `stages` and its `seconds`."""
    stages: list[Stage] = []
    rate, people, seconds = flags.get("rate"), flags.get("people"), flags.get("seconds", SECONDS)
    if flags.get("search") and "max_p99" not in flags:
        fail("--search needs the p99 to hold, as in --max-p99 50", 2)
    if people:
        _refuse_beside(flags, ("tables",), "--people sets the number of tables")
    if flags.get("stage"):
        stages, are_rates = _stages(flags["stage"])
        _refuse_beside(flags, ("seconds", "search"), "--stage sets the length and the level of the run")
        _refuse_beside(flags, ("rate",), "a stage has a rate of its own, as in --stage 30:500/s")
        seconds, peak = sum(each.seconds for each in stages), max(max(each.first, each.last) for each in stages)
        if are_rates:
            rate = peak
        else:
            _refuse_beside(flags, ("tables", "people"), "a stage's level is a number of people unless it ends in /s")
            people = int(peak)
    elif flags.get("search") and not rate and flags.get("game"):
        _refuse_beside(flags, ("tables",), "with --game and no --rate, --search varies the number of people")
        people, seconds = people or FIRST_PEOPLE, flags.get("seconds", PEOPLE_SECONDS)
    elif flags.get("search"):
        rate = rate or FIRST_RATE
    if scenario is Scenario.NEIGHBOUR and not rate:
        if people:
            fail("the tables beside a neighbour play at a rate: give --tables, --rate or a --stage that ends in /s", 2)
        rate = flags.get("tables", LoadPlan(urls=[]).tables)  # Unpaced, they would be heavy and exceed the limits.
    return {"rate": rate, "people": people, "stages": stages, "seconds": seconds}


def _stages(texts: list[str]) -> tuple[list[Stage], bool]:
    """The stages, and whether their levels are rates."""
    if len(texts) > MOST_STAGES:
        fail(f"a run has at most {MOST_STAGES} stages, not {len(texts)}", 2)
    stages, units = [], set()
    for text in texts:
        if not (found := _STAGE.fullmatch(text.strip())):
            fail(f"--stage is SECONDS:LEVEL or SECONDS:FROM-TO, such as 60:0-2000 or 30:500/s, not {quoted(text)}", 2)
        stage, is_rate = Stage(float(found[1]), float(found[2]), float(found[3] or found[2])), bool(found[4])
        check_range("stage's time in seconds", stage.seconds, *RANGES["seconds"])
        for level in (stage.first, stage.last):
            check_range("stage's level", level, 0, MOST_RATE if is_rate else MOST_PEOPLE)
            if not (is_rate or level.is_integer()):
                fail(f"the level of --stage {quoted(text)} is no number of people; a rate ends in /s", 2)
        stages.append(stage)
        units.add(is_rate)
    if len(units) > 1:
        fail("either every --stage is a rate, and ends in /s, or none is", 2)
    if not any(stage.mean for stage in stages):
        fail("every --stage has a level of 0, so there is nothing to measure", 2)
    if sum(stage.seconds for stage in stages) > MOST_SECONDS:
        fail(f"the stages may last {MOST_SECONDS:,} seconds in all", 2)
    return stages, units.pop()


def _check_scenario(plan: LoadPlan, flags: Flags) -> None:
    scenario = plan.scenario
    if plan.rate and scenario in (Scenario.PEOPLE, Scenario.IDLE):
        fail(f"a rate, and a --search for one, are for the scenarios deal, churn and storm, not {scenario}", 2)
    if scenario is Scenario.NEIGHBOUR:
        if plan.neighbour != MIX and plan.neighbour not in KINDS:
            fail(f"--neighbour takes one of: {', '.join([MIX, *KINDS])}", 2)
        if plan.search:
            fail("--search is for the scenarios deal, churn and storm, not neighbour", 2)
    elif "neighbour" in flags or plan.spread:
        fail("--neighbour and --spread need --scenario neighbour", 2)
    if "think" in flags and not plan.thinks:
        fail(
            "a rate sets the pace, so leave out --think" if plan.rate else "--think needs --scenario people, or --game",
            2,
        )
    if "drop_every" in flags and scenario not in (Scenario.CHURN, Scenario.STORM):
        fail("--drop-every needs --scenario churn or storm", 2)
    if scenario is Scenario.STORM and plan.drop_every >= plan.seconds:
        fail(f"a run of {plan.seconds:g} s ends before the first storm of --drop-every {plan.drop_every:g}", 2)
    if scenario is Scenario.IDLE:
        _refuse_beside(flags, ("proofs",), "idle tables play no rounds")


def _check_games(plan: LoadPlan) -> None:
    if plan.games and plan.scenario in (Scenario.IDLE, Scenario.NEIGHBOUR):
        fail(f"--game is for the scenarios deal, people, churn and storm, not {plan.scenario}", 2)
    if plan.rate and any((plan.options | each.options).get("pause_s") for each in plan.games):
        fail("a rate sets the pace, and a pause would count as latency, so leave out the option pause_s", 2)
    if not plan.people and plan.tables < len(plan.games):
        fail(f"{len(plan.games)} games need at least as many --tables", 2)


def _servers(urls: list[str]) -> list[str]:
    try:
        servers = list(dict.fromkeys(parse_server(url).server for url in urls))
    except ValueError as error:
        fail(error, 2)
    if any("@" in server for server in servers):
        fail("a URL cannot hold a user or a password, which would end up in the report", 2)
    return servers


def _create_key(flags: Flags) -> str | None:
    key: str | None = flags.get("create_key", os.environ.get("CUTCARD_CREATE_KEY") or None)
    if key is not None and not (0 < len(key) <= KEY_CHARS and key.isprintable()):
        fail(f"--create-key takes 1 to {KEY_CHARS} printable characters", 2)
    return key
