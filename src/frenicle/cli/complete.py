"""The command `frenicle complete`."""

from typing import Any

import click

from frenicle.api.completing import (
    completed,
    search_options,
)
from frenicle.api.goals import Goal
from frenicle.api.posing import Posing, pose_empty, pose_in
from frenicle.cli import describing, emitting, exits, options
from frenicle.cli.progress import Bar, Standing
from frenicle.models.errors import InputError, LimitError
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.reports.completion_report import (
    Completion,
    completion_data,
    show_completion,
    stopped_text,
    unknown_text,
    unread_data,
)
from frenicle.solver.runtime.stop import Stop


@click.command()
@click.argument("file", required=False)
@options.size
@options.family
@options.problem_file
@options.problem
@click.option("--all", "every", is_flag=True, help="Stream every completion.")
@click.option("--count", "tally", is_flag=True, help="Count the completions.")
@click.option("--smallest-sum", is_flag=True, help="Find the least sum that can be had.")
@click.option("--minimize", metavar="EXPR", help="Find the completion that makes this least.")
@click.option("--maximize", metavar="EXPR", help="Find the completion that makes this greatest.")
@click.option("--steps", is_flag=True, help="Show the way that a person would go.")
@click.option("--engine", default="auto", metavar="E", help="auto, or cpsat alone [auto].")
@options.limit
@options.seed
@options.workers
@options.time_limit
@emitting.options(emitting.GRIDS)
def command(
    file: str | None, every: bool, tally: bool, out: emitting.CommandOutput, **given: Any
) -> int:
    """Fill the blanks of the grid in FILE ("-" is standard input), or say why that cannot be done.

    A blank is . _ ? or an empty field, and a cell may hold a letter or an expression such as 3n+1.
    FILE may be the grid itself, in quotes. With --problem, it may be left out.

    \b
    Examples:
      frenicle complete grid.txt --steps
      frenicle complete --problem examples/sujiko.toml
      frenicle complete "8 . .; . . .; . . ." --all
      frenicle complete --size 5 --maximize "r1c1 + r1c5 + r5c1 + r5c5"
      echo ". . .; . . .; . . ." | frenicle complete - --values primes --smallest-sum
    """
    names = "limit", "seed", "smallest_sum", "steps", "time_limit"
    limit, seed, least, steps, time_limit = map(given.pop, names)
    how = {name: given.pop(name) for name in ("engine", "workers")}
    minimize, maximize = given.pop("minimize"), given.pop("maximize")
    if every + tally + least + (minimize is not None) + (maximize is not None) > 1:
        raise InputError("choose one of --all, --count, --smallest-sum, --minimize and --maximize")
    if limit is not None and not every:
        raise InputError("--limit goes with --all")
    if seed is not None and (every or tally):
        raise InputError("--seed picks one completion, so it does not go with --all or --count")
    if tally and out.format not in emitting.REPORTS:
        raise InputError(f"--count is written as text or json, not {out.format}")
    if steps and (every or tally):
        raise InputError("--steps leads to one completion, so it does not go with --all or --count")
    stop = Stop.of_call(time_limit)
    search = None if every or tally else search_options(how["engine"], seed, how["workers"])
    try:
        with stop.heeded():
            posed = _posed(file, given, least, stop)
    except LimitError as error:
        if every:
            raise
        return _unread(str(error), steps, tally, how["engine"], out)
    if search:
        with Standing(posed.problem.notation.spelt) as shown:
            result = completed(posed, search, Goal(least, minimize, maximize, shown), steps, stop)
        return _show(result, steps, out)
    for note in posed.notes:
        log.info("%s", note)
    problem, how["time_limit"] = posed.problem, stop.remaining
    return _list(problem, limit, how, out) if every else _count(problem, how, out)


def _posed(file: str | None, given: dict[str, Any], least: bool, stop: Stop) -> Posing:
    if file is not None and file.endswith(".toml") and given["problem_file"] is None:
        given["problem_file"], file = file, None
    setting, size = describing.setting(given), given["shape"]
    if file is not None:
        return pose_in(setting, describing.source(file), size, stop, least)
    if posed := pose_empty(setting, size, stop):
        return posed
    raise InputError("give a FILE to complete, or --problem, or --size for an empty grid")


def _show(result: Completion, steps: bool, out: emitting.CommandOutput) -> int:
    if result.status == "unknown":
        out.unfinished(text=stopped_text(result), data=completion_data(result, steps))
        return exits.STOPPED
    show_completion(result, out, steps)
    if result.square is None:
        return exits.IMPOSSIBLE
    return exits.ANSWERED if result.reason is None else exits.STOPPED


def _unread(reason: str, steps: bool, tally: bool, engine: str, out: emitting.CommandOutput) -> int:
    """Tell of a stop that came before the grid had been read."""
    if tally:
        from frenicle.reports.count_report import STOPPED_READING, count_data, no_count

        out.unfinished(text=STOPPED_READING, data=count_data(no_count("dihedral", engine)))
    else:
        out.unfinished(text=unknown_text(reason), data=unread_data(reason, steps))
    return exits.STOPPED


def _list(
    problem: Problem, limit: int | None, how: dict[str, Any], out: emitting.CommandOutput
) -> int:
    from frenicle.cli.list import write_squares

    listed = write_squares(out, problem, up_to="none", limit=limit, symmetry=True, **how)
    if not listed and limit != 0:
        log.info("There is no completion. Leave out --all to see why.")
        return exits.IMPOSSIBLE
    return exits.ANSWERED


def _count(problem: Problem, how: dict[str, Any], out: emitting.CommandOutput) -> int:
    from frenicle.api.counting import count
    from frenicle.reports.count_report import completions_text, count_data

    with Bar(str(problem)) as bar:
        counted = count(problem, progress=bar, **how)
    show = out.report if counted.complete else out.unfinished
    show(text=completions_text(counted), data=count_data(counted))
    return exits.ANSWERED if counted.complete else exits.STOPPED
