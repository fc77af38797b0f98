"""The command `frenicle list`."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import click

from frenicle.api.streaming import stacks
from frenicle.cli import describing, emitting, exits, options
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.solver.counting.listing import Stack


@click.command("list")
@describing.arguments
@options.up_to
@options.bound
@options.limit
@click.option("--sorted", is_flag=True, help="From the least square, read row by row.")
@options.engine()
@options.symmetry
@options.workers
@options.time_limit
@emitting.options(emitting.GRIDS)
def command(out: emitting.CommandOutput, **given: Any) -> int:
    """Stream the squares, one canonical form for each class.

    \b
    Examples:
      frenicle list blocks 3 --sum 16
      frenicle list magic 4 --format json --limit 10
      frenicle list magic 3 --bound 12 --sorted
    """
    names = "bound", "up_to", "limit", "sorted", "engine", "symmetry", "workers", "time_limit"
    how = {name: given.pop(name) for name in names}
    describing.take_ranges(given, how)
    with describing.charged_to(how):
        problem = describing.described(**given)
    listed = write_squares(out, problem, **how)
    if not listed and how["limit"] != 0:
        log.info("There are no squares: %s.", problem)
    return exits.ANSWERED


def write_squares(out: emitting.CommandOutput, problem: Problem, **how: Any) -> bool:
    """Stream the squares that `stacks` finds. Returns whether there were any."""
    return write_stacks(out, problem, stacks(problem, **how))


def write_stacks(out: emitting.CommandOutput, problem: Problem, found: Iterable[Stack]) -> bool:
    write = partial(
        out.squares, title=str(problem), like=problem.written_clues, sum_noun=problem.sum_noun
    )
    return bool(out.until_stopped(found, write))
