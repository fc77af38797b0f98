"""The command `frenicle sample`."""

from typing import Any

import click

from frenicle.api.streaming import drawn_stacks
from frenicle.cli import describing, emitting, exits, options
from frenicle.cli.list import write_stacks


@click.command("sample")
@describing.arguments
@click.option("--number", type=int, default=1, metavar="K", help="How many to draw [1].")
@options.seed
@click.option(
    "--up-to",
    default="none",
    metavar="G",
    help="Give each class the same chance: dihedral, complement, torus or all [none].",
)
@options.bound
@options.engine("transfer")
@options.workers
@click.option(
    "--memory", metavar="SIZE", help="The most to take, such as 4G [half of what is free]."
)
@options.time_limit
@emitting.options(emitting.GRIDS)
def command(out: emitting.CommandOutput, **given: Any) -> int:
    """Draw squares at random, each with exactly the same chance.

    \b
    Examples:
      frenicle sample blocks 6 --number 3 --seed 1
      frenicle sample magic 4 --up-to dihedral --format json
      frenicle sample semimagic 8 --values 0..1 --repeats --sum 4
    """
    names = "number", "seed", "bound", "up_to", "engine", "workers", "memory", "time_limit"
    how: dict[str, Any] = {"sums": None} | {name: given.pop(name) for name in names}
    describing.take_ranges(given, how)
    with describing.charged_to(how):
        problem = describing.described(**given)
    write_stacks(out, problem, drawn_stacks(problem, **how))
    return exits.ANSWERED
