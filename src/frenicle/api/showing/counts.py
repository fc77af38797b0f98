"""Counts as tables, in text or any other format."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import sub
from typing import Any

from frenicle.api.counting import Count
from frenicle.api.showing.output import Output
from frenicle.formats.write.columns import aligned
from frenicle.formats.write.styles import spell
from frenicle.formats.write.tables import BFile, Table
from frenicle.models.notation import Notation
from frenicle.models.problem import Problem

BAR = 24

_PLAIN = "none", "dihedral"
_MEANING = {
    "none": "every grid counted",
    "dihedral": "up to rotation and reflection",
    "complement": "up to complement",
    "torus": "on the torus",
    "all": "up to all symmetry of the rules",
}


@dataclass(frozen=True)
class Shown:
    """Writes counts to `out`, in whichever format it has."""

    out: Output
    classes: bool = False
    """Whether each row gives its classes."""

    def single(self, count: Count, own_title: str = "") -> None:
        """Show one count: by `cell` if given, by bound if only that was asked, or else by sum."""
        assert count._asked
        problem, cell, by_sum = count._asked
        title, nested = str(problem), bool(count.by_bound) and not cell and not by_sum
        if count.by_bound and not nested:
            title += f", bound {count.by_bound[-1].bound}"
        if cell:
            title += f", by the value at {cell}"
        title = own_title or title
        found = count.by_cell if cell else count.by_bound if nested else count.by_sum
        rows = [list(vars(row).values()) for row in found]
        key, width = "value" if cell else "bound" if nested else "sum", 3 + self.classes
        if count.distinct is None:
            width = 2
        footer = None if nested else ["all", count.raw, count.distinct, count.classes][:width]
        key = problem.sum_noun if key == "sum" else key
        columns = [key, "raw", "distinct", "classes"][:width]
        table = Table(title, columns, [row[:width] for row in rows], footer)
        lines = [title, *(_text(table, problem.notation) if rows else [])]
        for at, name in list(enumerate(columns))[2:]:
            if not nested and sum(row[at] or 0 for row in rows) != getattr(count, name):
                lines.append(
                    f"A class can be in several rows, so the {name} column does not add up."
                )
                break
        summary = f"{count.raw:,} raw"
        if count.distinct is not None:
            summary = f"{count.distinct:,} distinct, {summary}"
        if count.up_to not in _PLAIN:
            summary += f", {count.classes:,} {_MEANING[count.up_to]}"
        lines.append(f"{summary} (engine: {count.engine})")
        bfile = _bfile(f"{title}, by {key}, {_meaning(count)}", key, rows)
        self.out.table(table, text="\n".join(lines), data=self.data(count), bfile=bfile)

    def by_size(
        self,
        problems: Sequence[Problem],
        counts: Sequence[Count],
        triangle: bool,
        orders: range,
        sums: str | None,
    ) -> None:
        up_to, first = counts[0].up_to, problems[0]
        columns = ["size", "raw", "distinct", "classes"][: 3 + (up_to not in _PLAIN)]
        if counts[0].distinct is None:
            columns = columns[:2]
        rows = [
            [str(p.figure).replace("×", "x"), c.raw, c.distinct, c.classes][: len(columns)]
            for p, c in zip(problems, counts, strict=True)
        ]
        own, last = (str(problem).split(", ")[1:] for problem in (first, problems[-1]))
        title = [first.family, f"{rows[0][0]} to {rows[-1][0]}"]
        title += [part for part in own if part in last]
        title += [f"all the sums {sums} together"] if sums else []
        title += [f"bound {row.bound}" for row in counts[0].by_bound[-1:]]
        table = Table(", ".join(title), columns, rows)
        order = f"the triangle n x k, {orders.start} <= k <= n, by rows" if triangle else "by order"
        comment = f"frenicle count: {table.title}, {order}, {_meaning(counts[0])}"
        if not triangle:
            comment += _meaning_of_index("order", orders.start, orders.step)
        elif orders.step > 1:
            comment += f"; n and k go in steps of {orders.step}"
        offset = orders.start // orders.step
        terms = [
            (index, count.classes or count.raw or 0) for index, count in enumerate(counts, offset)
        ]
        self.out.table(
            table,
            text="\n".join([table.title, *_text(table, first.notation, bars=False)]),
            data=self.range_data(problems, counts),
            bfile=BFile(terms, [comment]),
        )

    def data(self, count: Count) -> dict[str, object]:
        def fields(row: object) -> dict[str, object]:
            return {k: v for k, v in vars(row).items() if k != "classes" or self.classes}

        tables = {name: getattr(count, name) for name in ("by_sum", "by_cell", "by_bound")}
        public = {name: value for name, value in vars(count).items() if name != "_asked"}
        return public | {name: list(map(fields, rows)) for name, rows in tables.items()}

    def range_data(self, problems: Sequence[Problem], counts: Sequence[Count]) -> dict[str, object]:
        sizes = [{"size": _size(p), **self.data(c)} for p, c in zip(problems, counts, strict=False)]
        return {"sizes": sizes, "complete": counts[-1].complete}


def _meaning(count: Count) -> str:
    return _MEANING["none" if count.distinct is None else count.up_to]


def _size(problem: Problem) -> object:
    return problem.shape if problem.is_grid else problem.figure.size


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
    """The end of a b-file's comment, which is needed if the index n is not the key itself."""
    if step == 1:
        return ""
    return f"; the {key} is {step}n" + (f" + {first % step}" if first % step else "")


def _text(table: Table, notation: Notation, bars: bool = True) -> list[str]:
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
