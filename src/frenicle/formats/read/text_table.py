"""The table of cell texts that every recogniser yields."""

import re
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from frenicle.formats.read.cell_texts import cell
from frenicle.models.errors import InputError
from frenicle.models.grid import Shape

MAX_DEPTH = 8
"""Brackets may be nested this deep."""

RowKind: TypeAlias = Literal["loose", "ruled", "header", "sheet"]
"""An empty field is a blank between rules, and elsewhere may be a margin. A `header` is the ruled
row that Markdown demands above its line of dashes."""


class TextRow:
    """The texts of one row and the cells that they spell. With none, it is a gap between rows.

    A recogniser that already has `integers` within 64 bits gives those, and nothing is read.
    `source` is the line as it was written, where its spacing is known.
    """

    __slots__ = ("cells", "integers", "kind", "line", "note", "source", "texts", "unit", "worded")

    def __init__(
        self,
        texts: list[Any],
        line: int,
        kind: RowKind = "loose",
        unit: str = "line",
        integers: bool = False,
        note: str = "",
        source: str = "",
    ) -> None:
        self.texts, self.line, self.kind, self.unit = texts, line, kind, unit
        self.integers, self.note, self.source = integers, note, source
        self.cells: list[Any] = texts if integers else list(map(cell, texts))
        self.worded = not integers and str in map(type, filter(None, self.cells))
        if kind in ("ruled", "header") and "" in self.cells:
            self.cells = [None if found == "" else found for found in self.cells]

    def holding(self, texts: Sequence[object]) -> "TextRow":
        """Return a row in the same place, with other texts."""
        return TextRow(list(map(str, texts)), self.line, self.kind, self.unit)

    def keeping(self, columns: Sequence[int]) -> "TextRow":
        texts = [self.texts[c] for c in columns]
        if self.integers:
            return TextRow(texts, self.line, self.kind, self.unit, True)
        return self.holding(texts)

    @property
    def text(self) -> str:
        return " ".join(" ".join(map(str, self.texts)).split())

    @property
    def filled(self) -> bool:
        return self.cells.count("") < len(self.cells)

    @property
    def dashes(self) -> bool:
        """Whether it has only dashes, as a row may that underlines a header."""
        return not self.integers and set(self.text) - {" "} == {"-"}

    def says(self, remark: str) -> str:
        return f"{self.unit} {self.line}: {remark}"

    def fault(self, why: str) -> InputError:
        return InputError(self.says(why))


class TextTable:
    """Rows that a recogniser found together.

    The `note` is the comment or caption above them, which may state their shape. They are `typed`
    if they follow a prompt, in which case the program may print them again.

    An `open` table may hold gaps, captions, labels and many grids. A `nested` one is a list of
    lists, which are rows or flat squares. An `exact` one is a grid as it stands.
    """

    __slots__ = ("captions", "kind", "note", "rows", "size", "typed")

    def __init__(
        self, rows: list[TextRow], kind: Literal["open", "nested", "exact"] = "open", note: str = ""
    ) -> None:
        self.rows, self.kind, self.note, self.typed = rows, kind, note, False
        self.captions: list[TextRow] = []
        self.size: Shape | None = None
        """The shape that each of its grids must have."""

    @property
    def stated(self) -> Shape | None:
        return self.size or shape_in(self.note)

    @property
    def shape(self) -> Shape:
        return len(self.rows), len(self.rows[-1].cells)


Remarks: TypeAlias = dict[str, TextRow]
"""The choices that were made between readings, each with the first row that called for it."""


def shape_in(text: str) -> Shape | None:
    found = ("x" in text or "×" in text) and re.search(r"(?a)\b(\d{1,5}) ?[x×] ?(\d{1,5})\b", text)
    return (int(found[1]), int(found[2])) if found else None
