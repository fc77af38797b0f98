"""The command `frenicle list`."""

from functools import partial
from typing import Any

import click

from frenicle.api.streaming import stacks
from frenicle.cli import describing, emitting, exits, options
from frenicle.models.problem import Problem
from frenicle.models.remarks import log


@click.command("list")
@describing.arguments
@options.up_to
@options.limit
@options.engine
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
    """
    names = "up_to", "limit", "engine", "symmetry", "workers", "time_limit"
    how = {name: given.pop(name) for name in names}
    with describing.charged_to(how):
        problem = describing.described(**given)
    listed = write_squares(out, problem, **how)
    if not listed and how["limit"] != 0:
        log.info("There are no squares: %s.", problem)
    return exits.ANSWERED


def write_squares(out: emitting.CommandOutput, problem: Problem, **how: Any) -> bool:
    """Stream the squares that `stacks` finds. Returns whether there were any."""
    write = partial(
        out.squares, title=str(problem), like=problem.written_clues, sum_noun=problem.sum_noun
    )
    return bool(out.until_stopped(stacks(problem, **how), write))
