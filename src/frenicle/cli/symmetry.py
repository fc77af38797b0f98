"""`frenicle symmetry`."""

from dataclasses import asdict
from itertools import chain
from typing import Any

import click

from frenicle.api.groups import Generator, group
from frenicle.cli import exits, output, problems
from frenicle.formats.write.figures import as_text
from frenicle.models.problem import Problem

MAX_DRAWN_CELLS = 200
"""A larger figure's pictures could run to a gigabyte, and its cycles say as much."""


@click.command("symmetry")
@problems.arguments
@output.options(output.REPORTS)
def command(out: output.Output, **given: Any) -> int:
    """Show every way to move cells that keeps the rules and clues.

    \b
    Examples:
      frenicle symmetry magic 4
      frenicle symmetry blocks 4 --wrap --format json
    """
    problem = problems.described(**given)
    found = group(problem)
    doubt = "is not known to keep" if problem.statements else "breaks"
    lines = [
        str(problem),
        f"The group of cell permutations has order {found.order:,}.",
        f"Complementing the values {'keeps' if found.complement else doubt} the problem.",
    ]
    drawn = problem.is_grid or problem.cells <= MAX_DRAWN_CELLS
    if found.generators and drawn:
        lines.append("Each generator is shown on the grid 1, 2, 3...; a dot is a cell that stays.")
    for generator in found.generators:
        if drawn:
            lines += ["", f"{generator.description}:", *_picture(generator, problem)]
        else:
            lines.append(generator.description)
    out.report(text="\n".join(lines), data=asdict(found))
    return exits.ANSWERED


def _picture(generator: Generator, problem: Problem) -> list[str]:
    homes = enumerate(chain(*generator.grid), 1)
    width = len(str(problem.cells))
    words = [("." if cell == home else str(cell)).rjust(width) for home, cell in homes]
    return [as_text(problem.figure, words)]
