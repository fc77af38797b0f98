"""The command `frenicle puzzle`."""

from dataclasses import fields
from typing import Any

import click

from frenicle.api.puzzle_making import puzzles
from frenicle.cli import describing, emitting, exits, options
from frenicle.models.families import FAMILIES
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.newspapers import NEWSPAPERS
from frenicle.reports.sheet_layout import SheetLayout
from frenicle.reports.sheet_report import Sheet, show_sheet


@click.command(epilog=f"FAMILY is one of: {', '.join([*FAMILIES, *FIGURES, *NEWSPAPERS])}.")
@describing.arguments
@click.option("--difficulty", metavar="D", help="easy, medium or hard, with the sum given [any].")
@click.option("--givens", type=int, metavar="K", help="This many clues [only those needed].")
@click.option("--number", type=int, default=1, metavar="K", help="This many puzzles [1].")
@click.option("--steps", is_flag=True, help="Put the way to each answer in the key.")
@click.option("--hide-sum", is_flag=True, help="Leave the sum to be found too.")
@click.option("--pupils", type=int, metavar="K", help="This many sheets, all different.")
@click.option("--title", default="", metavar="TEXT", help="The heading of each page.")
@click.option("--paper", metavar="P", help="a4 or letter [a4].")
@click.option("--per-page", type=int, metavar="K", help="This many puzzles to a page [up to 6].")
@click.option("--key", metavar="WHERE", help="after, apart (in NAME-key.pdf) or none [after].")
@click.option("--common-denominator", is_flag=True, help="Print 2/8 beside 1/8, and not 1/4.")
@click.option("--bare", is_flag=True, help="Draw the figure alone, in black, for print.")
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
      frenicle puzzle suko --bare --output suko.svg
      frenicle puzzle triangle 3 --givens 0 --sum 9
      frenicle puzzle magic 4 --number 6 --pupils 30 --key apart --output class.pdf
      frenicle puzzle magic 4 --difficulty medium --number 12 --steps --output sheet.pdf
    """
    names = "difficulty", "givens", "steps", "hide_sum", "pupils", "seed", "workers", "time_limit"
    how = {name: given.pop(name) for name in names}
    layout = SheetLayout(**{each.name: given.pop(each.name) for each in fields(SheetLayout)})
    if layout.key_for(out) == "apart":  # a bad choice is refused before any puzzle is made
        emitting.keep_inputs(str(out.beside("-key").path), [given["family"], given["clues"]])
    with describing.charged_to(how):
        problem = describing.described(**given)
    made = puzzles(problem, number, **how)
    if number == 1 and how["pupils"] is None:
        show_sheet(Sheet(tuple(made), layout), out)
    else:
        out.until_stopped(made, lambda some: show_sheet(Sheet(tuple(some), layout), out))
    return exits.ANSWERED
