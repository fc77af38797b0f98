"""Reading and writing files of grids."""

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from typing import Literal, TypeAlias, overload

from frenicle.api.given_grids import as_grid, each_grid
from frenicle.api.problems import expected
from frenicle.formats.read import read_grid, read_grids
from frenicle.formats.read.figure_rows import sought_for
from frenicle.models.errors import InputError, as_flag
from frenicle.models.grid import GridLike, Size
from frenicle.models.numbers import Number
from frenicle.reports.square import ClueRows, Square

Name: TypeAlias = str | os.PathLike[str]
Rows: TypeAlias = list[list[Number | None]]


@overload
def read(
    path: Name, *, many: Literal[False] = False, size: Size | None = None, family: str | None = None
) -> Rows: ...
@overload
def read(
    path: Name, *, many: Literal[True], size: Size | None = None, family: str | None = None
) -> list[Rows]: ...
def read(
    path: Name, *, many: bool = False, size: Size | None = None, family: str | None = None
) -> Rows | list[Rows]:
    """Read a file's one grid as nested lists, with None for a blank; with `many`, all of them.

    The format is told from the contents. Text needs no reading: pass it wherever a grid goes.
    `size`, such as `3` or `"4x6"`, states the shape of each grid where the file leaves a doubt.
    A figure that is no grid needs its `family`.
    """
    sought = expected(family, size, None)
    if as_flag(many, "many"):
        return [grid.tolist() for grid in read_grids(path, sought)]
    return read_grid(path, sought).tolist()


def write(
    squares: GridLike | Iterable[GridLike],
    path: Name,
    *,
    format: str | None = None,
    title: str = "",
    draw: Literal["path", "stages"] | None = None,
) -> None:
    """Write one grid, many grids or a result to a file, whole or not at all.

    A result is a puzzle or several, a completion, a check or a count. Its file is the one that the
    command's `--output` gives.

    The format is text, json, csv, markdown, latex, xlsx, svg, png or pdf; by default the file's
    name decides. A picture of many grids is a gallery. A picture or a sheet takes a `title`. For
    one square, a picture can `draw` the path through its values, or the stages of its construction.
    """
    from frenicle.reports.result_files import Result, show

    single = isinstance(squares, str | os.PathLike | Square | ClueRows) or hasattr(squares, "ndim")
    if isinstance(squares, Result):
        show([squares], os.fspath(path), format, title, draw)
    elif single or not isinstance(squares, Iterable):
        _write_grids(_in_its_figure(squares), os.fspath(path), format, title, draw)
    else:
        rest = iter(squares)
        first = list(islice(rest, 1))
        if first and isinstance(first[0], Result):
            show(chain(first, rest), os.fspath(path), format, title, draw)
        else:
            _write_grids(
                map(_in_its_figure, chain(first, rest)), os.fspath(path), format, title, draw
            )


def _in_its_figure(thing: GridLike) -> GridLike:
    """Turn a puzzle's clues back into the figure that they are of. Anything else stays as it is."""
    if not isinstance(thing, ClueRows):
        return thing
    return replace(as_grid(thing, sought_for(thing.figure)), notation=thing.notation)


def _write_grids(
    squares: GridLike, path: str, format: str | None, title: str, draw: str | None
) -> None:
    from frenicle.formats import destination, kinds
    from frenicle.formats.write import grids as writing

    chosen = kinds.choose(format, path, kinds.GRIDS)
    kinds.check_drawing(draw, chosen)
    grids = each_grid(squares)
    first = list(islice(grids, 2))
    if not first:
        raise InputError("there are no grids to write")
    if draw and len(first) > 1:
        raise InputError(f"the {draw} can be drawn for one square, not for several")
    with destination.whole_file(path) as file:
        if chosen not in kinds.PICTURES:
            writing.write_grids(file, chain(first, grids), chosen)
            return
        from frenicle.pictures import marks, sheets

        if len(first) > 1:
            sheets.gallery(file, chosen, title, (marks.MarkedGrid(g) for g in chain(first, grids)))
        else:
            sheets.single(file, chosen, marks.MarkedGrid(first[0], title), draw)
