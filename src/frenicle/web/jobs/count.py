"""Counting a problem's squares by sum, and showing a few of them."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from frenicle.api.counting import are_several_sums, count
from frenicle.api.streaming import solutions
from frenicle.formats.write.count_tables import BFile, CountTable, table_text
from frenicle.models.errors import FrenicleError, LimitError
from frenicle.models.making import PartError
from frenicle.models.notation import Notation
from frenicle.models.problem import Problem
from frenicle.reports.count_report import STOPPED, Count, show_count
from frenicle.reports.output import Output
from frenicle.web.jobs.form import SHAPING, Form, Reply, blaming, command
from frenicle.web.jobs.showing import parts_of

MAX_ROWS = 2_000
SHOWN_SQUARES = 6
MAX_SHOWN_CELLS = 100
SECONDS_FOR_SQUARES = 3
SECONDS_BETWEEN_REPORTS = 0.2


@dataclass
class _KeptTable(Output):
    """Keeps a count's table, and the lines of its text that come after the table."""

    kept: CountTable | None = None
    lines: tuple[str, ...] = ()

    def table(
        self, table: CountTable, *, text: str, data: object, bfile: BFile | None = None
    ) -> None:
        above = len(table.rows) + 2 if table.rows else 1
        self.kept, self.lines = table, tuple(text.split("\n")[above:])


def answer(form: Form, reply: Reply) -> None:
    total = form.text("sum") or ""
    sums = total if are_several_sums(total) else None
    problem = (form.without("sum") if sums else form).problem()
    reply(command=command("count", form.family, form.needed("size"), *form.arguments(*SHAPING)))
    due = 0.0

    def progress(done: int, pieces: int) -> None:
        nonlocal due
        if done and time.monotonic() > due:
            due = time.monotonic() + SECONDS_BETWEEN_REPORTS
            reply(progress=done / pieces)

    with blaming("sum" if sums else "size" if problem.uses_all_values else "values"):
        counted = count(problem, sums=sums, progress=progress)
    if not counted.complete:
        raise LimitError(STOPPED)
    show_count(counted, written := _KeptTable("text", None), classes=False)
    assert written.kept
    if len(written.kept.rows) > MAX_ROWS:
        why = f"the page shows {MAX_ROWS:,} sums at most, not {len(written.kept.rows):,}"
        raise PartError(f"{why}. The command takes more", "sum")
    reply(
        title=written.kept.title,
        verdict=written.lines[-1],
        lines=written.lines[:-1],
        table=_table(written.kept, problem.notation),
    )
    if counted.raw and problem.cells <= MAX_SHOWN_CELLS:
        _show_squares(_with_a_sum(problem, counted) if sums else problem, reply)


def _with_a_sum(problem: Problem, counted: Count) -> Problem:
    """Choose the least sum that has enough squares to show, or else the most."""
    best = max(counted.by_sum, key=lambda row: min(row.distinct or 0, SHOWN_SQUARES))
    return replace(problem, sum=best.sum)


def _show_squares(problem: Problem, reply: Reply) -> None:
    squares = []
    with suppress(FrenicleError):  # some problems can be counted, but not listed in time
        for square in solutions(problem, limit=SHOWN_SQUARES, time_limit=SECONDS_FOR_SQUARES):
            squares += parts_of(square._repr_html_())
    if squares:
        reply(squares=squares)


def _table(table: CountTable, notation: Notation) -> dict[str, object]:
    """Send counts as text, since a browser's numbers would round them."""

    def spelt(row: Any) -> list[str]:
        key = row[0] if isinstance(row[0], str) else notation.spelt(row[0])
        return [key, *(f"{number:,}" for number in row[1:])]

    rows: list[Any] = [row for row in table.rows if row[0] is not None]
    return {
        "columns": table.columns,
        "rows": list(map(spelt, rows)),
        "footer": spelt(table.footer),
        "bars": _bars([row[0] for row in rows], [row[-1] for row in rows]),
        "csv": table_text(table, "csv"),
    }


def _bars(keys: list[Any], counts: list[int]) -> list[dict[str, float]]:
    """Place the bars. A whole sum that has no square leaves a gap, unless gaps would be most."""
    places = list(range(len(keys)))
    if len(keys) > 1 and all(isinstance(key, int) for key in keys):
        step = math.gcd(*(key - keys[0] for key in keys))
        if (keys[-1] - keys[0]) // step < 4 * len(keys):
            places = [(key - keys[0]) // step for key in keys]
    tallest = max([1, *counts])
    return [{"place": at, "height": n / tallest} for at, n in zip(places, counts, strict=True)]
