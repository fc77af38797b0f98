"""Figures as rows that are set out to look like them."""

from collections.abc import Sequence
from functools import lru_cache

from frenicle.formats.write.columns import aligned
from frenicle.models.figures.drawing import Drawing, Sketch
from frenicle.models.figures.figure import Figure


@lru_cache(maxsize=8)
def _template(drawing: Drawing, sketch: Sketch, width: int, gap: int) -> str:
    pitch, lines = width + gap, []
    if any(column % 1 for column in sketch.columns):
        pitch += pitch % 2
    for number, columns in enumerate(drawing.in_rows(sketch.columns)):
        if number and number % (sketch.paragraph or number + 1) == 0:
            lines.append("")
        starts = [int(pitch * column + 0.5) for column in columns]
        gaps = (start - end - width for start, end in zip(starts, [-width, *starts], strict=False))
        lines.append("".join(f"{' ' * gap}{{:>{width}}}" for gap in gaps))
    return "\n".join(lines)


def as_text(figure: Figure, words: Sequence[str]) -> str:
    """Set out a word for each cell, in the figure's own layout."""
    if not isinstance(figure, Drawing):
        return "\n".join(aligned(figure.in_rows(words), even=True))
    gap = 1 + any(" " in word.strip() for word in words)
    return _template(figure, figure.sketch, max(map(len, words)), gap).format(*words)


def as_table(figure: Figure, words: Sequence[object]) -> list[list[object]]:
    """Make rows of one length, with "" between and beside the cells of a figure that is no grid."""
    if not isinstance(figure, Drawing):
        return figure.in_rows(words)
    halves = [round(2 * column) for column in figure.sketch.columns]
    columns = {half: column for column, half in enumerate(sorted(set(halves)))}
    rows = []
    for own in figure.in_rows(list(zip(halves, words, strict=True))):
        rows.append(row := list[object]([""] * len(columns)))
        for half, word in own:
            row[columns[half]] = word
    return rows


def written(drawing: Drawing, words: Sequence[str], format: str) -> str:
    """Write one figure whose cells are spelt for the format. Only JSON has no final line end."""
    if format == "json":
        return "[[" + "], [".join(map(", ".join, drawing.in_rows(words))) + "]]"
    if format == "text":
        return as_text(drawing, words) + "\n"
    rows = [list(map(str, row)) for row in as_table(drawing, words)]
    if format == "csv":
        return "".join(",".join(row) + "\n" for row in rows)
    width = len(rows[0])
    if format == "markdown":
        body = "".join(f"| {line} |\n" for line in aligned(rows, " | ", even=True))
        return "|  " * width + "|\n" + "|:-:" * width + "|\n" + body
    body = "".join(f"{line} \\\\\n" for line in aligned(rows, " & ", even=True))
    return f"\\begin{{tabular}}{{*{{{width}}}{{c}}}}\n{body}\\end{{tabular}}\n"
