"""A formula, as text, JSON, LaTeX or an expression for PARI/GP."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from frenicle.models.problem import Problem
from frenicle.reports.series_text import generating_function, polynomial
from frenicle.solver.counting.series.generating import Series

if TYPE_CHECKING:
    from frenicle.reports.output import Output

READABLE = 24
"""The longest period whose polynomials are written out."""


@dataclass(frozen=True)
class Formula:
    """The result of `formula`. Index one of its series with a sum or a bound to get the count."""

    by: str
    raw: Series
    distinct: Series
    classes: Series
    """Under the symmetry `up_to`."""
    up_to: str


def show_formula(found: Formula, problem: Problem, out: "Output") -> None:
    counted = {"raw": found.raw, "distinct": found.distinct}
    if found.up_to == "all":
        counted["classes"] = found.classes
    title, data = f"{problem}, by {found.by}", {}
    if out.format == "json":
        text, data = "", {"by": found.by} | {name: _data(each) for name, each in counted.items()}
    elif out.format == "gp":
        text = generating_function(found.classes, "code")
    else:
        text = "\n".join((_latex if out.format == "latex" else _text)(title, found, counted))
    out.report(text=text, data=data)


def _data(series: Series) -> Any:
    names = "numerator", "denominator", "degree", "period", "start"
    return {name: getattr(series, name) for name in names} | {
        "expression": generating_function(series, "code"),
        "polynomials": series.constituents() if series.period <= READABLE else None,
    }


def _cases(series: Series) -> dict[Any, str]:
    """Give each different polynomial, with the residues that have it, if the period is readable."""
    residues: dict[Any, list[str]] = {}
    for residue, each in enumerate(series.constituents() if series.period <= READABLE else ()):
        residues.setdefault(each, []).append(str(residue))
    return {each: ", ".join(own) for each, own in residues.items()}


def _text(title: str, found: Formula, counted: dict[str, Series]) -> Iterator[str]:
    def wrapped(line: str) -> str:
        return textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="    ")

    yield title
    yield f"The count at {found.by} n is the coefficient of t^n."
    for name, series in counted.items():
        if not any(series.numerator):
            yield f"\n{name}: 0, at every {found.by}"
            continue
        yield f"\n{name}: degree {series.degree}, period {series.period:,}"
        yield wrapped(generating_function(series))
        for number, (each, residues) in enumerate(_cases(series).items()):
            if not number:
                yield f"  From n = {series.start} on, the count is"
            where = f", if n mod {series.period} is {residues}" if series.period > 1 else ""
            yield wrapped(polynomial(each) + where)


def _latex(title: str, found: Formula, counted: dict[str, Series]) -> Iterator[str]:
    yield f"% {title}. It needs amsmath."
    for name, series in counted.items():
        count = rf"\mathrm{{{name}}}(n)"
        yield rf"\[ \sum_n {count}\, t^n = {generating_function(series, 'latex')} \]"
        if cases := _cases(series):
            yield rf"\[ \text{{For }} n \ge {series.start}, \quad {count} = \begin{{cases}}"
            for each, residues in cases.items():
                where = rf"n \equiv {residues} \pmod{{{series.period}}}"
                yield rf"  {polynomial(each, 'latex')} & {where} \\"
            yield r"\end{cases} \]"
