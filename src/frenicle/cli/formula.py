"""The command `frenicle formula`."""

from typing import Any

import click

from frenicle.api.formulas import formula, no_recurrence
from frenicle.cli import describing, emitting, exits, options
from frenicle.cli.progress import Bar
from frenicle.formats.kinds import FORMULAS
from frenicle.models.families import Layout
from frenicle.models.family_names import family_names
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.grid import Size, as_shape
from frenicle.models.numbers import whole
from frenicle.models.parsing.reach import NotLocalError
from frenicle.reports.formula_report import show_formula
from frenicle.reports.recurrence_report import show_recurrences
from frenicle.solver.counting.strips.locality import rows_needed


@click.command("formula")
@describing.arguments
@click.option(
    "--by", default="sum", metavar="WHAT", help="sum, bound (the largest value) or rows [sum]."
)
@click.option("--raw", is_flag=True, help="With --by rows: filled grids alone, and no classes.")
@options.up_to
@options.workers
@options.time_limit
@options.checkpoint
@options.scheduler
@emitting.options(FORMULAS)
def command(out: emitting.CommandOutput, **given: Any) -> int:
    """Derive a formula for the counts at every sum, bound or number of rows.

    By sum or bound, --values is positive, the default, or nonnegative. --sum is one sum, and goes
    with --by bound. By rows, SIZE is the width, the rules are local, and --values is a list with
    --repeats. There is no formula with --clues. The format gp is one expression, for the symmetry
    --up-to, that both PARI/GP and SymPy read.

    \b
    Examples:
      frenicle formula blocks 3
      frenicle formula magic 4 --values nonnegative --repeats --format gp
      frenicle formula magic 3 --by bound --format latex
      frenicle formula blocks 3 --by rows --values 0..2 --repeats --sum 4
    """
    names = "up_to", "raw", "workers", "time_limit", "checkpoint", "scheduler"
    by, how = given.pop("by"), {name: given.pop(name) for name in names}
    with describing.charged_to(how):
        if by != "rows":
            given["values"] = given["values"] or "positive"
        elif given["size"] is not None and not describing.is_file(given["family"]):
            given["size"] = _tall_enough(given)
        problem = describing.described(**given)
    if by == "rows":
        if out.format == "gp" and how["up_to"] == "none":  # it would show no class
            how["raw"] = True
        with Bar(f"{problem.family} by rows") as bar:
            recurrences = formula(problem, by="rows", progress=bar, **how)
        show_recurrences(recurrences, problem, out)
    else:
        with Bar(str(problem)) as bar:
            found = formula(problem, by=str(by), progress=bar, **how)
        show_formula(found, problem, out)
    return exits.ANSWERED


def _tall_enough(given: dict[str, Any]) -> Size:
    """Return a size of the width that is given, in which a block and every rule fit."""
    width = whole(given["size"], "by rows, the size is the width alone, and")
    if family_names(given["family"])[0] in FIGURES:
        return width
    block = as_shape(given["block"] or Layout.block, "block size")
    try:
        return max(width, block[0], rows_needed(given["rules"], width)), width
    except NotLocalError as why:
        raise no_recurrence(why) from None
