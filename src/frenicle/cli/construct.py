"""The command `frenicle construct`."""

import click

from frenicle.api.constructing import construct, product
from frenicle.cli import emitting, exits, options
from frenicle.formats.kinds import check_drawing
from frenicle.formats.read import read_grid
from frenicle.models.constructions.catalogue import METHODS
from frenicle.models.errors import InputError
from frenicle.reports.square import show_construction


@click.command()
@click.argument("size", metavar="N", required=False)
@click.option("--family", metavar="F", help="The kind of square [magic].")
@click.option("--method", metavar="M", help=f"{', '.join(METHODS)} [the family's first].")
@click.option("--values", metavar="V", help="Any start and step, such as 2..18:2 [1..cells].")
@click.option("--sum", "total", metavar="S", help="Raise the values to make this sum.")
@click.option(
    "--product",
    "factors",
    nargs=2,
    metavar="OUTER INNER",
    help="Multiply the squares in two files.",
)
@options.size
@click.option("--draw", metavar="WHAT", help="In a picture: the path from 1 to n², or the stages.")
@emitting.options(emitting.GRIDS)
def command(
    size: str | None,
    family: str | None,
    method: str | None,
    values: str | None,
    total: str | None,
    factors: tuple[str, str] | None,
    shape: str | None,
    draw: str | None,
    out: emitting.CommandOutput,
) -> int:
    """Build a square of order N by formula. The default is MATLAB's magic(N).

    \b
    Examples:
      frenicle construct 10 --method lux
      frenicle construct 5 --sum 2027
      frenicle construct 8 --family most-perfect --format latex
      frenicle construct 10 --draw stages --output strachey.svg
    """
    check_drawing(draw, out.format)
    if factors and (size, family, method, values, total) == (None,) * 5:
        square = product(*(read_grid(path, shape) for path in factors))
    elif factors:
        raise InputError("--product takes two files, and no order, family, method, values or sum")
    elif size is None or shape is not None:
        raise InputError("give the order, as in: frenicle construct 5")
    else:
        square = construct(size, family=family, method=method, values=values, sum=total)
    show_construction(square, out, draw)
    return exits.ANSWERED
