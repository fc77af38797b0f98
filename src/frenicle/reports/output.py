"""A file in some format, and the shapes of result that can be written to it.

Everywhere, `text` is the result's own text, with no final line end, and `data` is its JSON, which
may hold fractions, arrays, grids and squares.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

from frenicle.formats import destination
from frenicle.formats.kinds import PICTURES, REPORTS
from frenicle.formats.write import documents
from frenicle.formats.write import grids as writing
from frenicle.formats.write.controls import printable
from frenicle.formats.write.count_tables import BFile, CountTable, bfile_text, table_text
from frenicle.formats.write.grids import Batch
from frenicle.formats.write.sections import Item, Section
from frenicle.models.errors import InputError
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array, item


@dataclass
class Output:
    """Where a result goes. A file is written whole or not at all."""

    format: str
    path: str | None
    """None for standard output."""
    _partial_path: str | None = None
    """The name that the file is to take instead, if it turns out to be unfinished."""

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        if self.path is None:
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        else:
            with destination.whole_file(self.path, lambda: self._partial_path) as file:
                yield file

    def report(self, *, text: str, data: object) -> None:
        """Write a result that is only text or JSON."""
        if self.format == "json":
            with self.opened() as file:
                file.writelines(writing.json_chunks(data))
        else:
            self._put(text + "\n")

    def table(
        self, table: CountTable, *, text: str, data: object, bfile: BFile | None = None
    ) -> None:
        """Write a table, which as a picture is a bar chart.

        A command that will have no `bfile` should look at `format` and refuse before it counts.
        """
        if self.format in REPORTS:
            self.report(text=text, data=data)
        elif self.format == "bfile":
            if bfile is None:
                raise InputError("a b-file needs a range of whole numbers")
            self._put(bfile_text(bfile))
        elif self.format == "xlsx":
            from frenicle.formats.write import workbook

            with self.opened() as file:
                workbook.write_table(file, table)
        elif self.format in PICTURES:
            from frenicle.pictures import charts

            with self.opened() as file:
                charts.histogram(file, self.format, table.title, *table.series())
        else:
            self._put(table_text(table, self.format))

    def _remark(self, text: str, data: object) -> None:
        """Write a result that has no grid or table to show. Only text and JSON can hold it."""
        if self.format not in REPORTS:
            raise InputError(f"there is no grid to write as {self.format}. {text}")
        self.report(text=text, data=data)

    def grid(
        self,
        grid: Grid,
        *,
        data: object,
        text: str | None = None,
        title: str = "",
        clues: Array | None = None,
        conflicts: Array | None = None,
        draw: str | None = None,
        method: str | None = None,
        notes: Sequence[str] = (),
        labelled: bool = False,
    ) -> None:
        """Write one grid, which may have blanks. By default the text is the bare grid.

        `clues` and `conflicts` are masks of cells, which a picture marks under its `title`.
        With `conflicts` the grid is no answer, so the formats that cannot mark them hold
        nothing. To keep your own text readable as a grid, start its other lines with #.
        `draw` adds the "path" to a picture, or makes it show the "stages" of `method`.
        `notes` go under the grid in every format but text and JSON. If they name cells, a
        picture of a figure must be `labelled`.
        """
        if self.format in PICTURES:
            from frenicle.pictures import marks, sheets

            board = marks.MarkedGrid(
                grid, title, notes, clues=clues, conflicts=conflicts, labelled=labelled
            )
            with self.opened() as file:
                sheets.single(file, self.format, board, draw, method)
        elif (
            self.format == "json"
            or (self.format == "text" and text is not None)
            or conflicts is not None
        ):
            self._remark(text or title, data)
        else:
            with self.opened() as file:
                if notes:
                    documents.write(file, [Section("Answer", [Item("", grid, notes)])], self.format)
                else:
                    writing.write_grid(file, grid, self.format)

    def squares(
        self,
        batches: Iterable[Batch],
        *,
        title: str = "",
        like: Grid = writing.ANY_GRID,
        sum_noun: str = "sum",
    ) -> None:
        """Write a stream of filled grids as it comes, in constant memory.

        A batch is a stack (count, rows, columns) of any integer or object type, and its sums: an
        array or list with one each, one number for all, or None. Large batches are fastest. JSON
        is {"grid", "sum"} a line, and a picture is a gallery of the first squares.
        """
        with self.opened() as file:
            if self.format in PICTURES:
                from frenicle.pictures import marks, sheets

                shown = (
                    marks.MarkedGrid(
                        Grid.filled(grid, like.figure, like.notation),
                        ""
                        if sums is None
                        else f"{sum_noun} {like.notation.spelt(item(sums[index]))}",
                    )
                    for stack, sums in writing.stacks(batches)
                    for index, grid in enumerate(stack)
                )
                sheets.gallery(file, self.format, title, shown)
            else:
                writing.write_stream(file, batches, self.format, like, sum_noun)

    def beside(self, mark: str) -> "Output":
        """Make the output to a second file, whose name has this mark before its ending."""
        assert self.path is not None
        paths = (
            name and destination.marked_name(name, mark) for name in (self.path, self._partial_path)
        )
        return Output(self.format, *paths)

    def _put(self, text: str) -> None:
        with self.opened() as file:
            file.write(printable(text).encode())
