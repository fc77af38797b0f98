"""The command `frenicle formula`."""

from typing import Any

import click

from frenicle.api.formulas import formula
from frenicle.cli import describing, emitting, exits, options
from frenicle.cli.progress import Bar
from frenicle.formats.kinds import FORMULAS
from frenicle.reports.formula_report import show_formula


@click.command("formula")
@describing.arguments
@click.option("--by", default="sum", metavar="WHAT", help="sum, or bound: the largest value [sum].")
@options.up_to
@options.workers
@options.time_limit
@options.checkpoint
@options.scheduler
@emitting.options(FORMULAS)
def command(out: emitting.CommandOutput, **given: Any) -> int:
    """Derive the generating function of the counts at every sum or bound.

    Here --values is positive, the default, or nonnegative. --sum is one sum, and goes with --by
    bound. There is no formula with --clues. The format gp is one expression, for the symmetry
    --up-to, that both PARI/GP and SymPy read.

    \b
    Examples:
      frenicle formula blocks 3
      frenicle formula magic 4 --values nonnegative --repeats --format gp
      frenicle formula magic 3 --by bound --format latex
    """
    names = "by", "up_to", "workers", "time_limit", "checkpoint", "scheduler"
    how = {name: given.pop(name) for name in names}
    with describing.charged_to(how):
        problem = describing.described(**given | {"values": given["values"] or "positive"})
    with Bar(str(problem)) as bar:
        found = formula(problem, progress=bar, **how)
    show_formula(found, problem, out)
    return exits.ANSWERED
