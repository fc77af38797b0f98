"""Writing grids and streams of grids to an open file, in any format that is not a picture."""

import json
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, groupby, islice, repeat
from typing import Any, BinaryIO, TypeAlias

import numpy as np

from frenicle.formats.write import styles
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.grid import Grid, Shape
from frenicle.models.numbers import Array, Number, compact

Batch: TypeAlias = tuple[Array, Any]
"""A stack of grids, (count, rows, columns), and their sums: one each, one for all, or None."""

ANY_GRID = Grid.blank(Rectangle((1, 1)))
"""A stream that is like this holds rectangles of any shapes, in the plain notation."""

_BARE = styles.Style("[[", ", ", "], [", "]]", gap="")


def _plain(thing: Any) -> object:
    if isinstance(thing, Fraction):
        return thing.numerator if thing.denominator == 1 else str(thing)
    return thing.tolist()


def json_chunks(data: object) -> Iterator[bytes]:
    """Yield one line of JSON in parts. The data may hold fractions, arrays, grids and squares."""
    if isinstance(data, dict) and any(isinstance(value, Grid) for value in data.values()):
        for index, (key, value) in enumerate(data.items()):
            yield f"{', ' if index else '{'}{json.dumps(key)}: ".encode()
            if isinstance(value, Grid):
                yield from styles.grid_chunks(value, "json", _BARE)
            else:
                yield json.dumps(value, default=_plain).encode()
        yield b"}\n"
    else:
        yield json.dumps(data, default=_plain).encode() + b"\n"


def write_grid(file: BinaryIO, grid: Grid, format: str) -> None:
    if format == "xlsx":
        from frenicle.formats.write import workbook

        workbook.write_grid(file, grid)
    elif not grid.figure.is_grid:
        file.writelines(_figure(grid, None, format))
    else:
        file.writelines(styles.grid_chunks(grid, format))


def write_grids(file: BinaryIO, grids: Iterable[Grid], format: str) -> None:
    """Write any grids, with or without blanks. One alone is laid out as a grid in every format."""
    grids = iter(grids)
    first = list(islice(grids, 2))
    if len(first) == 1:
        write_grid(file, first[0], format)
    elif format in ("csv", "xlsx"):
        write_stream(file, _batched(chain(first, grids)), format, first[0])
    else:
        for index, grid in enumerate(chain(first, grids)):
            if not grid.figure.is_grid:
                file.write(b"\n" if index and format != "json" else b"")
                file.writelines(_figure(grid, None, format))
                continue
            shaped = _needs_shape(grid.shape) or styles.is_mistakable(grid, format)
            layout = styles.style(format, grid.shape, shaped=shaped)
            file.write(layout.gap.encode() if index else b"")
            file.writelines(styles.grid_chunks(grid, format, layout))


def _figure(
    grid: Grid, total: Number | None, format: str, sum_noun: str = "sum"
) -> Iterator[bytes]:
    """Write one figure that is no grid, under a note of its sum."""
    if format == "json":
        yield from json_chunks({"grid": grid, "sum": total})
        return
    if total is not None:
        note = {"markdown": "{}: {}\n\n", "latex": "% {} {}\n"}.get(format, "# {} {}\n")
        yield note.format(sum_noun, grid.notation.spelt(total)).encode()
    yield from styles.grid_chunks(grid, format)


def _needs_shape(shape: Shape) -> bool:
    """Among other grids, a rectangle could pass for part of one, and one cell for an order."""
    return shape[0] != shape[1] or shape == (1, 1)


def _batched(grids: Iterable[Grid]) -> Iterator[Batch]:
    for shape, alike in groupby(grids, lambda grid: grid.shape):
        while some := list(islice(alike, 1 + styles.CHUNK // (shape[0] * shape[1]))):
            yield np.concatenate([styles.cells_of(grid) for grid in some]), None


def stacks(batches: Iterable[Batch]) -> Iterator[tuple[Array, Array | None]]:
    """Yield the batches that hold something, each with one sum for each grid or with none."""
    for stack, sums in batches:
        if not len(stack):
            continue
        if not isinstance(sums, np.ndarray):
            sums = np.asarray(sums, dtype=object)
            sums = sums if None in sums else compact(sums)
        yield stack, None if sums.flat[0] is None else np.broadcast_to(sums, len(stack))


def write_stream(
    file: BinaryIO,
    batches: Iterable[Batch],
    format: str,
    like: Grid = ANY_GRID,
    sum_noun: str = "sum",
) -> int:
    """Write each batch as it comes, and return the number of grids. In CSV each is one row.

    They are written in the figure and the notation of the grid that they are `like`.
    """
    if format == "xlsx":
        from frenicle.formats.write import workbook

        return workbook.write_stream(file, stacks(batches), like)
    written, headed = 0, None
    for stack, sums in stacks(batches):
        shape, summed = (stack.shape[1], stack.shape[2]), sums is not None
        layout = styles.style(format, shape, summed, _needs_shape(shape), sum_noun)
        if format == "csv":
            layout = styles.record_style(summed)
            if headed != (headed := shape):
                file.write(
                    ",".join(styles.record_header(styles.figure_of(stack, like), summed)).encode()
                    + b"\n"
                )
        if written:
            file.write(layout.gap.encode())
        if not like.figure.is_grid and format != "csv":
            totals = repeat(None) if sums is None else sums.tolist()
            each = zip(
                (Grid.filled(grid, like.figure, like.notation) for grid in stack),
                totals,
                strict=False,
            )
            file.write(
                layout.gap.encode().join(b"".join(_figure(*one, format, sum_noun)) for one in each)
            )
        else:
            file.writelines(styles.render(stack, sums, format, layout, notation=like.notation))
        file.flush()
        written += len(stack)
    return written
