"""Counts as text, JSON, HTML, or a table in any other format."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from operator import sub
from typing import TYPE_CHECKING, Any

from frenicle.formats.kinds import PICTURES
from frenicle.formats.write import notebook
from frenicle.formats.write.columns import aligned
from frenicle.formats.write.count_tables import BFile, CountTable, long_integers
from frenicle.formats.write.styles import spell
from frenicle.models.errors import InputError
from frenicle.models.figures.figure import Figure
from frenicle.models.notation import Notation
from frenicle.models.numbers import Number
from frenicle.models.problem import Problem
from frenicle.reports.json_fields import public_fields

if TYPE_CHECKING:
    from frenicle.reports.output import Output

BAR = 24
"""The length of a chart's longest bar, in characters."""
MAX_CHARTED = 200
"""The digits of the largest count in a chart by size. Its axis is in floating point."""
STOPPED = "Stopped at the time limit, with no count."
STOPPED_READING = "Stopped at the time limit, while the problem was read."

_PLAIN = "none", "dihedral"
_MEANING = {
    "none": "every grid counted",
    "dihedral": "up to rotation and reflection",
    "complement": "up to complement",
    "torus": "on the torus",
    "all": "up to all symmetry of the rules",
}


@dataclass(frozen=True)
class SumCount:
    """What the count would be with only this sum. `sum` is None if no rule has one."""

    sum: Number | None
    raw: int
    distinct: int | None
    classes: int | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class CellCount:
    """What the count would be with this value as a clue in the chosen cell."""

    value: Number
    raw: int
    distinct: int | None
    classes: int | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class ValueCount:
    """What the count would be with the rule that the chosen expression has this value."""

    value: Number
    raw: int
    distinct: int | None
    classes: int | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class BoundCount:
    """What the count would be with no value above this bound."""

    bound: Number
    raw: int
    distinct: int | None
    classes: int | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Count:
    """The result of `count`. If it is not `complete`, the counts are None and the tables empty."""

    raw: int | None
    """The number of filled grids."""
    distinct: int | None
    """The number of classes under rotation and reflection. A raw count has none."""
    classes: int | None
    """The number of classes under the symmetry `up_to`."""
    up_to: str
    by_sum: tuple[SumCount, ...]
    by_cell: tuple[CellCount, ...]
    complete: bool
    engine: str
    by_bound: tuple[BoundCount, ...] = ()
    _asked: tuple[Problem, str | None, bool] | None = field(default=None, repr=False, compare=False)
    """For a table's title: the problem, the cell of `by_cell`, and whether sums were asked for."""
    by_value: tuple[ValueCount, ...] = ()
    _by: str | None = field(default=None, repr=False, compare=False)
    """The expression of `by_value`."""

    @long_integers()
    def _repr_html_(self) -> str:
        if not self.complete:
            return notebook.paragraphs([STOPPED])
        by_value = self.by_cell or self.by_value
        nested = bool(self.by_bound) and not self.by_sum and not by_value
        key = "value" if by_value else "bound" if nested else "sum"
        columns = _columns(key, self, self.up_to not in _PLAIN)
        rows = [astuple(row) for row in by_value or self.by_sum or self.by_bound]
        rows = [row for row in rows if row[0] is not None]
        if not nested:
            rows.append(("all", self.raw, self.distinct, self.classes))
        shown = [[row[0], *(f"{n or 0:,}" for n in row[1 : len(columns)])] for row in rows]
        return notebook.table(columns, shown, f"engine: {self.engine}")


def no_count(up_to: str, engine: str) -> Count:
    """Make the result of a count that was stopped."""
    return Count(None, None, None, up_to, (), (), False, engine)


def stopped_text(problem: Problem | str, done: float, pieces: float, has_checkpoint: bool) -> str:
    text = f"Stopped at the time limit, with no count for {problem}."
    if pieces:
        text += f" {done:,} of {pieces:,} pieces were done."
    if has_checkpoint:
        text += " The same command goes on from the checkpoint."
    return text


def completions_text(count: Count) -> str:
    """Word the count of a grid's completions."""
    if not count.complete:
        return STOPPED
    noun = "completion" if count.raw == 1 else "completions"
    return f"{count.raw:,} {noun}, {count.distinct:,} distinct under rotation and reflection"


def _columns(key: str, count: Count, classes: bool) -> list[str]:
    if count.distinct is None:
        return [key, "raw"]
    return [key, "raw", "distinct", "classes"] if classes else [key, "raw", "distinct"]


def _span_of_sums(count: Count, problem: Problem) -> str:
    sums = [problem.notation.spelt(row.sum) for row in count.by_sum if row.sum is not None]
    if len(sums) == 1:
        return f"{problem.sum_noun} {sums[0]}"
    return f"{len(sums):,} {problem.sum_noun}s from {sums[0]} to {sums[-1]}"


@long_integers()
def show_count(count: Count, out: "Output", classes: bool, own_title: str = "") -> None:
    """Write one count: by value if asked, by bound if only that was asked, or else by sum.

    Here and below, `classes` says whether each row gives its classes.
    """
    assert count._asked
    problem, cell, by_sum = count._asked
    by = f"the value at {cell}" if cell else count._by
    title, nested = str(problem), bool(count.by_bound) and not by and not by_sum
    if count.by_bound and not nested:
        title += f", bound {count.by_bound[-1].bound}"
    if by and by_sum and count.by_sum:  # no row will say which sums were counted
        title += f", {_span_of_sums(count, problem)}"
    if by:
        title += f", by {by}"
    title = own_title or title
    found = (count.by_cell or count.by_value) if by else count.by_bound if nested else count.by_sum
    rows = [list(vars(row).values()) for row in found]
    key = "value" if by else "bound" if nested else problem.sum_noun
    columns = _columns(key, count, classes)
    width = len(columns)
    footer = None if nested else ["all", count.raw, count.distinct, count.classes][:width]
    table = CountTable(title, columns, [row[:width] for row in rows], footer)
    lines = [title, *(_text(table, problem.notation) if rows else [])]
    for at, name in list(enumerate(columns))[2:]:
        if not nested and sum(row[at] or 0 for row in rows) != getattr(count, name):
            lines.append(f"A class can be in several rows, so the {name} column does not add up.")
            break
    summary = f"{count.raw:,} raw"
    if count.distinct is not None:
        summary = f"{count.distinct:,} distinct, {summary}"
    if count.up_to not in _PLAIN:
        summary += f", {count.classes:,} {_MEANING[count.up_to]}"
    lines.append(f"{summary} (engine: {count.engine})")
    bfile = _bfile(f"{title}, by {key}, {_meaning(count)}", key, rows)
    out.table(table, text="\n".join(lines), data=count_data(count, classes), bfile=bfile)


@long_integers()
def show_sizes(
    figures: Sequence[Figure],
    counts: Sequence[Count],
    out: "Output",
    classes: bool,
    triangle: bool,
    orders: range,
    sums: str | None,
    index: str,
) -> None:
    """Write the counts at a range of `orders`, or at each n×k of them if it is a `triangle`.

    `index` names what those numbers are, such as "order".
    """
    if out.format in PICTURES and any((count.raw or 0) >= 10**MAX_CHARTED for count in counts):
        raise InputError(f"a chart shows counts of {MAX_CHARTED} digits at most: take fewer sizes")
    assert counts[0]._asked and counts[-1]._asked
    up_to, first, last = counts[0].up_to, counts[0]._asked[0], counts[-1]._asked[0]
    columns = _columns("size", counts[0], up_to not in _PLAIN)
    rows = [
        [str(figure).replace("×", "x"), c.raw, c.distinct, c.classes][: len(columns)]
        for figure, c in zip(figures, counts, strict=True)
    ]
    title = [first.family, f"{rows[0][0]} to {rows[-1][0]}"]
    title += [part for part in first.particulars if part in last.particulars]
    title += [f"all the sums {sums} together"] if sums else []
    title += [f"bound {row.bound}" for row in counts[0].by_bound[-1:]]
    table = CountTable(", ".join(title), columns, rows)
    order = f"the triangle n x k, {orders.start} <= k <= n, by rows" if triangle else f"by {index}"
    comment = f"frenicle count: {table.title}, {order}, {_meaning(counts[0])}"
    if not triangle:
        comment += _meaning_of_index(index, orders.start, orders.step)
    elif orders.step > 1:
        comment += f"; n and k go in steps of {orders.step}"
    offset = orders.start // orders.step
    terms = [(n, count.classes or count.raw or 0) for n, count in enumerate(counts, offset)]
    lines = _text(table, first.notation, bars=False) if out.format == "text" else []
    out.table(
        table,
        text="\n".join([table.title, *lines]),
        data=sizes_data(figures, counts, classes),
        bfile=BFile(terms, [comment]),
    )


def count_data(count: Count, classes: bool = False) -> dict[str, object]:
    def fields(row: object) -> dict[str, object]:
        return {k: v for k, v in vars(row).items() if k != "classes" or classes}

    tables = {name: getattr(count, name) for name in ("by_sum", "by_cell", "by_bound", "by_value")}
    return public_fields(count) | {name: list(map(fields, rows)) for name, rows in tables.items()}


def sizes_data(
    figures: Sequence[Figure], counts: Sequence[Count], classes: bool
) -> dict[str, object]:
    sizes = [
        {"size": _size(f), **count_data(c, classes)} for f, c in zip(figures, counts, strict=False)
    ]
    return {"sizes": sizes, "complete": counts[-1].complete}


def _meaning(count: Count) -> str:
    return _MEANING["none" if count.distinct is None else count.up_to]


def _size(figure: Figure) -> object:
    return figure.shape if figure.is_grid else figure.size


def _bfile(comment: str, key: str, rows: list[list[Any]]) -> BFile | None:
    """List the classes, if the keys are whole and evenly spaced. An index is key // step."""
    keys = [row[0] for row in rows]
    if not all(isinstance(k, int) for k in keys) or len(steps := set(map(sub, keys[1:], keys))) > 1:
        return None
    step = max(steps, default=1)
    if keys:
        comment += _meaning_of_index(key, keys[0], step)
    return BFile(
        [(row[0] // step, row[3] or row[1]) for row in rows], [f"frenicle count: {comment}"]
    )


def _meaning_of_index(key: str, first: int, step: int) -> str:
    """Say what a b-file's index n stands for, if it is not the key itself."""
    if step == 1:
        return ""
    return f"; the {key} is {step}n" + (f" + {first % step}" if first % step else "")


def _text(table: CountTable, notation: Notation, bars: bool = True) -> list[str]:
    """Lay a table out in aligned columns, with bars that show the last column."""
    cells = [list(table.columns)] + [
        [
            row[0] if isinstance(row[0], str) else spell(row[0], "text", "none", notation),
            *("?" if n is None else f"{n:,}" for n in row[1:]),
        ]
        for row in table.rows
    ]
    lines = aligned(cells, "  ")
    if bars and len(table.rows) > 1:
        sizes = [int(row[-1] or 0) for row in table.rows]
        largest = max(sizes)
        for at, size in enumerate(sizes, 1):
            lines[at] += f"  {'█' * -(-size * BAR // largest)}" if size else ""
    return lines
