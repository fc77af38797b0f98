"""`frenicle complete`."""

import logging
from itertools import chain
from typing import Any

import click
import numpy as np

from frenicle.api.completing import (
    Completion,
    completed,
    headline,
    named,
    search_options,
    summary,
)
from frenicle.api.posing import Posed, posed_from
from frenicle.api.square import grid_of
from frenicle.api.stated import Asked, asked
from frenicle.api.steps import numbered
from frenicle.cli import exits, options, output, problems
from frenicle.formats.read.figures import AnySize
from frenicle.formats.write.columns import aligned
from frenicle.formats.write.figures import as_text
from frenicle.formats.write.styles import spell
from frenicle.models.errors import InputError
from frenicle.models.figures.drawing import Drawing
from frenicle.models.grid import Grid, as_shape
from frenicle.models.looks import Look
from frenicle.models.problem import Problem
from frenicle.solver.runtime.stop import Stop

log = logging.getLogger("frenicle")

MAX_MARKED = 10_000
"""A conflict in a grid with more cells than this is listed, not drawn."""


@click.command()
@click.argument("file", required=False)
@options.size
@options.family
@options.problem_file
@options.problem
@click.option("--all", "every", is_flag=True, help="Stream every completion.")
@click.option("--count", "tally", is_flag=True, help="Count the completions.")
@click.option("--smallest-sum", is_flag=True, help="Find the least sum that can be had.")
@click.option("--steps", is_flag=True, help="Show the way that a person would go.")
@click.option("--engine", default="auto", metavar="E", help="auto, or cpsat alone [auto].")
@options.limit
@options.seed
@options.workers
@options.time_limit
@output.options(output.GRIDS)
def command(file: str | None, every: bool, tally: bool, out: output.Output, **given: Any) -> int:
    """Fill the blanks of the grid in FILE ("-" is standard input), or say why that cannot be done.

    A blank is . _ ? or an empty field, and a cell may hold a letter or an expression such as 3n+1.
    FILE may be the grid itself, in quotes. With --problem, it may be left out.

    \b
    Examples:
      frenicle complete grid.txt --steps
      frenicle complete --problem examples/sujiko.toml
      frenicle complete "8 . .; . . .; . . ." --all
      echo ". . .; . . .; . . ." | frenicle complete - --values primes --smallest-sum
    """
    names = "limit", "seed", "smallest_sum", "steps", "time_limit"
    limit, seed, least, steps, time_limit = map(given.pop, names)
    how = {name: given.pop(name) for name in ("engine", "workers")}
    if every + tally + least > 1:
        raise InputError("choose one of --all, --count and --smallest-sum")
    if limit is not None and not every:
        raise InputError("--limit goes with --all")
    if seed is not None and (every or tally):
        raise InputError("--seed picks one completion, so it does not go with --all or --count")
    if tally and out.format not in output.REPORTS:
        raise InputError(f"--count is written as text or json, not {out.format}")
    if steps and (every or tally):
        raise InputError("--steps leads to one completion, so it does not go with --all or --count")
    stop = Stop(time_limit)
    search = None if every or tally else search_options(how["engine"], seed, how["workers"])
    with stop.heeded():
        posed = _posed(file, given, stop)
    if search:
        return _show(completed(posed, search, least, steps, stop), least, steps, out)
    for note in posed.notes:
        log.info("%s", note)
    problem, how["time_limit"] = posed.problem, stop.remaining
    return _list(problem, limit, how, out) if every else _count(problem, how, out)


def _posed(file: str | None, given: dict[str, Any], stop: Stop) -> Posed:
    if file is not None and file.endswith(".toml") and given["problem_file"] is None:
        given["problem_file"], file = file, None
    setting = problems.setting(given)
    expected = setting.expected(given["shape"])
    if file is not None:
        question = asked(setting, problems.source(file), given["shape"], lettered=True)
        return posed_from(question, stop)
    if setting.problem is not None:
        return Posed(setting.problem)
    if expected is None or isinstance(expected, AnySize):
        raise InputError("give a FILE to complete, or --problem, or --size for an empty grid")
    empty = Grid.blank(expected.shape, Look(expected)) if isinstance(expected, Drawing) else None
    return posed_from(Asked(setting, [empty or Grid.blank(as_shape(given["shape"]))]), stop)


def _show(result: Completion, least: bool, steps: bool, out: output.Output) -> int:
    grid = None if result.square is None else grid_of(result.square)
    data: dict[str, object] = {"status": result.status, "grid": grid}
    for name in ("sum", "conflict", "minimal", "reason", "unique", "free", "forced", "notes"):
        data[name] = getattr(result, name)
    data["unknowns"] = dict(result.unknowns)
    data["otherwise"] = None if result.otherwise is None else grid_of(result.otherwise)
    if steps:
        data["steps"] = list(map(vars, result.steps))
    clues = result.problem.clues
    if grid is not None:
        said, way = summary(result, least), numbered(result.steps)
        if out.format not in output.REPORTS:
            for note in result.notes:
                log.info("%s", note)
        remarks = "".join(f"\n# {line}" for line in [*said, *result.notes, *way])
        text = output.grid_text(grid) + remarks if out.format == "text" else None
        below = [*said[-1:], *way] if result.unknowns else way
        out.grid(
            grid, data=data, text=text, title=" ".join(said[:1]), clues=clues.given, notes=below
        )
        return exits.ANSWERED
    if result.status == "unknown":
        text = f"Unknown: {result.reason}. There may or may not be a completion."
        out.unfinished(text="\n".join([text, *result.notes]), data=data)
        return exits.STOPPED
    marked = np.zeros(clues.shape, dtype=bool)
    for place in result.conflict:
        marked.flat[result.problem.figure.cell(*place) or 0] = True
    title = headline(result)
    text = "\n".join([title, *_conflict(result), *result.notes, *_otherwise(result)])
    out.grid(clues, data=data, text=text, title=title, clues=clues.given, conflicts=marked)
    return exits.IMPOSSIBLE


def _otherwise(result: Completion) -> list[str]:
    if result.otherwise is None:
        return []
    lines, problem = [output.grid_text(grid_of(result.otherwise))], result.problem
    if result.otherwise.sum is not None:
        total = problem.look.notation.spelt(result.otherwise.sum)
        lines.append(f"Its {problem.sum_noun} is {total}.")
    return ["In other numbers:", *lines]


def _conflict(result: Completion) -> list[str]:
    cells, clues = result.conflict, result.problem.clues
    if not cells:
        return []
    lines, chosen = [], set(cells)
    if result.problem.cells <= MAX_MARKED:
        words = [
            [
                ("[{}]" if (r, c) in chosen else "{} ").format(
                    spell(value, "text", ".", clues.look.notation)
                )
                for c, value in enumerate(row, 1)
            ]
            for r, row in enumerate(clues.tolist(), 1)
        ]
        drawing = clues.look.drawing
        drawn = (
            as_text(drawing, list(chain(*words))).split("\n")
            if drawing
            else aligned(words, even=True)
        )
        lines = [line.rstrip() for line in drawn]
    which = "in brackets" if lines else f"at (row,column) {named(cells)}"
    if len(cells) == 1:
        lines.append(f"The clue {which} is impossible on its own.")
    else:
        lines.append(f"The {len(cells):,} clues {which} conflict.")
    if not result.minimal:
        lines.append("The search stopped early, so this set may not be minimal.")
    elif len(cells) > 1:
        lines[-1] += " Without any one of them, the rest of them can be completed."
    return lines


def _list(problem: Problem, limit: int | None, how: dict[str, Any], out: output.Output) -> int:
    from frenicle.cli.list import write_squares

    listed = write_squares(out, problem, up_to="none", limit=limit, symmetry=True, **how)
    if not listed and limit != 0:
        log.info("There is no completion. Leave out --all to see why.")
        return exits.IMPOSSIBLE
    return exits.ANSWERED


def _count(problem: Problem, how: dict[str, Any], out: output.Output) -> int:
    from frenicle.api.counting import count
    from frenicle.cli.count_tables import Shown
    from frenicle.cli.progress import Bar

    with Bar(str(problem)) as bar:
        counted = count(problem, progress=bar, **how)
    if not counted.complete:
        out.unfinished(
            text="Stopped at the time limit, with no count.", data=Shown(out).data(counted)
        )
        return exits.STOPPED
    noun = "completion" if counted.raw == 1 else "completions"
    text = f"{counted.raw:,} {noun}, {counted.distinct:,} distinct under rotation and reflection"
    out.report(text=text, data=Shown(out).data(counted))
    return exits.ANSWERED
