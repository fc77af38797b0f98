"""The command `frenicle puzzle`."""

from typing import Any

import click

from frenicle.api.puzzle_making import puzzles
from frenicle.cli import describing, emitting, exits, options
from frenicle.models.families import FAMILIES
from frenicle.models.figures.shapes import FIGURES
from frenicle.reports.puzzle_report import show_puzzles


@click.command(epilog=f"FAMILY is one of: {', '.join([*FAMILIES, *FIGURES])}.")
@describing.arguments
@click.option("--difficulty", metavar="D", help="easy, medium or hard, with the sum given [any].")
@click.option("--givens", type=int, metavar="K", help="This many clues [only those needed].")
@click.option("--number", type=int, default=1, metavar="K", help="This many puzzles [1].")
@click.option("--steps", is_flag=True, help="Put the way to each answer in the key.")
@options.seed
@options.workers
@options.time_limit
@emitting.options(emitting.GRIDS)
def command(number: int, out: emitting.CommandOutput, **given: Any) -> int:
    """Make clues that are proved to have exactly one completion, with their key.

    \b
    Examples:
      frenicle puzzle magic 4
      frenicle puzzle magic 3 --values 1..50 --difficulty medium
      frenicle puzzle star 6
      frenicle puzzle magic 4 --difficulty medium --number 12 --steps --output sheet.pdf
    """
    names = "difficulty", "givens", "steps", "seed", "workers", "time_limit"
    how = {name: given.pop(name) for name in names}
    with describing.charged_to(how):
        problem = describing.described(**given)
    made = puzzles(problem, number, **how)
    if number == 1:
        show_puzzles(list(made), out)
    else:
        out.until_stopped(made, lambda some: show_puzzles(list(some), out))
    return exits.ANSWERED
