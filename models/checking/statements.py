"""Checking the constraints that are not totals, by working out their expressions."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import assert_never

import numpy as np

from frenicle.models.constraints import Among, Comparison, Consecutive, Different, Parity, Statement
from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import SAFE, Array, Number, compact, item
from frenicle.models.polynomials import SUM, Polynomial

_SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}


def worked_out(expressions: Sequence[Polynomial], flat: Array, sums: Array | None) -> Array:
    """Each expression's value in each of a stack of flat figures: (figures, expressions)."""
    parts = [flat] if sums is None else [flat, sums[:, None]]
    wide = any(part.dtype == object for part in parts)
    if not wide:
        top = max(max(int(part.max(initial=1)), -int(part.min(initial=0))) for part in parts)
        wide = any(
            each.denominator > 1
            or sum(abs(k.numerator) for _, k in each.terms) * top**each.degree >= SAFE
            for each in expressions
        )
    kind = object if wide else np.int64
    variables = np.hstack([part.astype(kind) for part in parts])  # so S is variable -1
    found = np.zeros((len(flat), len(expressions)), dtype=kind)
    for column, each in zip(found.T, expressions, strict=True):
        heed_stop()
        for monomial, factor in each.terms:
            column += factor * variables[:, monomial].prod(axis=1)
    return found


def holds(statement: Statement, found: Array) -> Array:
    """Whether it is true, for each row of its expressions' values."""
    match statement:
        case Comparison():
            good = _SIGNS[statement.sign](found[:, 0], found[:, 1])
        case Among():
            allowed = set(statement.values)
            good = [value in allowed for value in found[:, 0].tolist()]
        case Parity():
            good = found[:, 0] % 2 == int(statement.odd)
        case Different():
            good = (np.diff(np.sort(found)) != 0).all(axis=1)
        case Consecutive():
            good = (np.diff(np.sort(found)) == 1).all(axis=1)
        case _:
            assert_never(statement)
    return np.asarray(good, dtype=bool)


def mentions_sum(statement: Statement) -> bool:
    return any(SUM in each.variables for each in statement.expressions)


def likely_sum(statements: Sequence[Statement], grid: Array) -> Number | None:
    """What most of the equations that give S make it."""
    sides = [s.expressions[0] for s in statements if isinstance(s, Comparison) and s.gives_sum]
    votes = Counter(worked_out(sides, grid.reshape(1, -1), None)[0].tolist())
    return item(votes.most_common(1)[0][0]) if votes else None


def failures(
    statements: Sequence[Statement],
    grid: Array,
    total: Number | None,
    spelt: Callable[[Number], str],
) -> Iterator[tuple[str, list[int]]]:
    """For each statement that a filled figure breaks: how, in words, and the cells at fault."""
    sums = None if total is None else compact([total])
    for statement in statements:
        found = worked_out(statement.expressions, grid.reshape(1, -1), sums)
        if not holds(statement, found)[0]:
            values = list(map(item, found[0]))
            for why, parts in _explained(statement, values, spelt):
                cells = {cell for k in parts for cell in statement.expressions[k].variables}
                yield why, sorted(cells - {SUM})


def _explained(
    statement: Statement, values: list[Number], spelt: Callable[[Number], str]
) -> Iterator[tuple[str, Sequence[int]]]:
    labels, first = statement.labels, statement.expressions[0]
    match statement:
        case Comparison() if statement.name == labels[0]:
            yield f"{labels[0]} multiplies to {spelt(values[0])}, not {spelt(values[1])}", [0]
        case Comparison() | Among() | Parity():
            facts = [
                f"{label} is {spelt(value)}"
                for label, value, each in zip(labels, values, statement.expressions, strict=True)
                if each.degree or each is first
            ]
            yield f"{statement.name} fails: {' and '.join(facts)}", range(len(values))
        case Different() | Consecutive():
            seen: dict[Number, int] = {}
            for k, value in enumerate(values):
                if (twin := seen.setdefault(value, k)) != k:
                    yield f"{labels[twin]} and {labels[k]} both come to {spelt(value)}", [twin, k]
            if len(seen) == len(values):
                low, high = min(values), max(values)
                ends = [f"{labels[seen[end]]} comes to {spelt(end)}" for end in (low, high)]
                why = f"{' and '.join(ends)}, and the {len(values)} are not consecutive"
                yield why, [seen[low], seen[high]]
        case _:
            assert_never(statement)
