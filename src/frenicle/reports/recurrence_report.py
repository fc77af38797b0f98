"""Recurrences in the number of rows, as text, JSON, LaTeX or an expression for PARI/GP."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from frenicle.formats.write.count_tables import long_integers
from frenicle.models.problem import Problem
from frenicle.reports.series_text import ratio, recurrence_sum
from frenicle.solver.counting.strips.recurrence import Recurrence, generating_ratio

if TYPE_CHECKING:
    from frenicle.reports.output import Output


@dataclass(frozen=True)
class RowFormula:
    """The result of `formula` by rows. Index a recurrence with a number of rows for the count."""

    by: str
    raw: Recurrence
    distinct: Recurrence | None
    """A raw formula has none."""
    classes: Recurrence | None
    """Under the symmetry `up_to`."""
    up_to: str
    depth: int
    """The number of rows in a strip. No rule spans more."""
    strips: int
    """The number of strips that keep the rules which repeat."""
    states: int
    """The order of the largest matrix that the proof uses."""


@long_integers()
def show_recurrences(found: RowFormula, problem: Problem, out: "Output") -> None:
    counted = {"raw": found.raw, "distinct": found.distinct}
    width = problem.shape[1]
    title = ", ".join([f"{problem.family} n×{width}", *problem.particulars, "by rows"])
    known = {name: each for name, each in counted.items() if each is not None}
    text, data = "", dict[str, object]()
    if out.format == "json":
        proof = {"depth": found.depth, "strips": found.strips, "states": found.states}
        own = {name: each and _data(each) for name, each in counted.items()}
        data = {"by": found.by, **own, **proof}
    elif out.format == "gp":
        text = ratio(*generating_ratio(found.classes or found.raw), "code")
    elif out.format == "latex":
        text = "\n".join(_latex(title, known))
    else:
        text = "\n".join([title, *_text(known), "", textwrap.fill(_proof(found, width), 100)])
    out.report(text=text, data=data)


def _data(counts: Recurrence) -> dict[str, object]:
    expression = ratio(*generating_ratio(counts), "code")
    return {"first": counts.first, "recurrence": counts.recurrence, "expression": expression}


def _text(counted: dict[str, Recurrence]) -> Iterator[str]:
    def wrapped(line: str) -> str:
        return textwrap.fill(
            line,
            100,
            initial_indent="  ",
            subsequent_indent="    ",
            break_long_words=False,
            break_on_hyphens=False,
        )

    for name, counts in counted.items():
        yield f"\n{name}: order {counts.order}"
        yield wrapped(f"From 1 row up: {', '.join(map(str, counts.first))}")
        yield wrapped(f"For n > {len(counts.first)}, a(n) = {recurrence_sum(counts.recurrence)}")


def _proof(found: RowFormula, width: int) -> str:
    text = (
        f"This is proved. No rule reaches beyond a {found.depth}×{width} strip or depends on n, "
        f"so a grid is a walk through {found.strips:,} valid strips. "
    )
    if found.distinct is not None:
        text += (
            "So is a grid that a mirror or a half turn fixes, as Burnside's lemma needs, and the "
            f"{width}×{width} square was counted apart. "
        )
    return text + (
        f"The walks have a matrix of order {found.states:,} at most, so twice that many exact "
        "terms settle their recurrence."
    )


def _latex(title: str, counted: dict[str, Recurrence]) -> Iterator[str]:
    yield f"% {title}. It needs amsmath."
    for name, counts in counted.items():
        own, known = rf"\mathrm{{{name}}}", len(counts.first)
        start = f"{own}(1)" if known == 1 else rf"{own}(1), \dots, {own}({known})"
        yield rf"\[ {start} = {', '.join(map(str, counts.first))} \]"
        rule = recurrence_sum(counts.recurrence, own, "latex")
        yield rf"\[ \text{{For }} n > {known}, \quad {own}(n) = {rule} \]"
