"""A user's own figure: names set out in a text, and permutations of them in cycles."""

import re
from itertools import pairwise

from frenicle.models.errors import quoted
from frenicle.models.figures.drawing import Drawing, Sketch, spread
from frenicle.models.parsing.expressions import NAME, TextError

MAX_DECLARED_CELLS = 1024
MAX_NAME = 40

_STROKES = r"[-/\\|.+*=~]++"
"""These only help the eye."""


def declared(text: str) -> Drawing:
    """Make a figure of the names that are set out in a text. Raises TextError."""
    rows: list[list[complex]] = []
    names: dict[str, None] = {}
    start = 0
    for height, line in enumerate(text.split("\n")):
        row = []
        for word in re.finditer(rf"{_STROKES}|(?P<name>[^-\s/\\|.+*=~]++)", line):
            if name := word["name"]:
                _check(name, names, start + word.start())
                names[name] = None
                left = len(line[: word.start()].expandtabs(4))
                row.append(complex(left + (len(name) - 1) / 2, height))
        if row:
            rows.append(row)
        start += len(line) + 1
    if not names:
        raise TextError("there are no cells: name them, as in a b c", 0)
    columns = spread([[point.real for point in row] for row in rows])
    down = min((below[0].imag - above[0].imag for above, below in pairwise(rows)), default=1)
    rise = 0.87 if any(column % 1 for column in columns) else 1
    heights = (rise * point.imag / down for row in rows for point in row)
    sketch = Sketch(points=tuple(map(complex, columns, heights)), columns=columns)
    lengths = tuple(map(len, rows))
    return Drawing(
        (1, len(names)),
        rows=lengths,
        generators=(),
        sketch=sketch,
        names=(*names,),
        places=(*names,),
    )


def _check(name: str, earlier: dict[str, None], at: int) -> None:
    if not re.fullmatch(NAME, name) or len(name) > MAX_NAME:
        why = f"a name is a letter and then letters, digits or _, {MAX_NAME} in all at most"
        raise TextError(f"{quoted(name)} cannot name a cell: {why}", at)
    if name in ("S", "in"):
        raise TextError(f"{name} has a meaning of its own in a rule: name the cell otherwise", at)
    if name in earlier:
        raise TextError(f"two cells are named {quoted(name)}", at)
    if len(earlier) == MAX_DECLARED_CELLS:
        raise TextError(f"a figure in a file has {MAX_DECLARED_CELLS:,} cells at most", at)


def permutation(text: str, drawing: Drawing) -> tuple[int, ...]:
    """Read a permutation of cells from cycles such as (a b c)(d e). Raises TextError."""
    cells = drawing.cells_by_name
    move, seen = list(cells.values()), set[str]()
    cycle: list[int] | None = None
    for token in re.finditer(r"[()]|[^\s(),]++", text):
        word, at = token[0], token.start()
        if (word == "(") != (cycle is None):
            raise TextError("a symmetry is cycles in brackets, such as (a b c)(d e)", at)
        if cycle is None:
            cycle = []
        elif word == ")":
            for source, target in pairwise(cycle + cycle[:1]):
                move[target] = source
            cycle = None
        elif word not in cells:
            raise TextError(f"unknown cell {quoted(word)}", at)
        elif word in seen:
            raise TextError(f"this is no permutation: {quoted(word)} is in it twice", at)
        else:
            seen.add(word)
            cycle.append(cells[word])
    if cycle is not None:
        raise TextError("a bracket is never closed", len(text))
    return tuple(move)
