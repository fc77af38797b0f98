"""Checking the constraints that are not totals, by working out their expressions."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import assert_never

import numpy as np

from frenicle.models.constraints import (
    Among,
    Comparison,
    Compound,
    Congruent,
    Consecutive,
    Different,
    Parity,
    Statement,
)
from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import SAFE, Array, Number, compact, item, simplest
from frenicle.models.polynomials import SUM, Polynomial
from frenicle.models.trees import Node, fold

_SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
_JOINS = {"+": np.add, "*": np.multiply, "min": np.minimum, "max": np.maximum}
_JOINS |= {"and": np.logical_and, "or": np.logical_or}
MAX_FACTS = 8
"""An account of why a compound rule fails gives no more values than this."""


def worked_out(expressions: Sequence[Polynomial], flat: Array, sums: Array | None) -> Array:
    """Work out each expression in each of a stack of flat figures: (figures, expressions)."""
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
    """Tell whether a statement is true, for each row of its expressions' values."""
    match statement:
        case Comparison():
            good = _SIGNS[statement.sign](found[:, 0], found[:, 1])
        case Among():
            allowed = set(statement.values)
            good = [value in allowed for value in found[:, 0].tolist()]
        case Parity():
            good = found[:, 0] % 2 == int(statement.odd)
        case Congruent():
            left = set(statement.remainders)
            good = [value % statement.modulus in left for value in found[:, 0].tolist()]
        case Compound():
            good = _tree_value(statement.tree, found)
        case Different():
            good = (np.diff(np.sort(found)) != 0).all(axis=1)
        case Consecutive():
            good = (np.diff(np.sort(found)) == 1).all(axis=1)
        case _:
            assert_never(statement)
    return np.asarray(good, dtype=bool)


def _tree_value(tree: Node[int] | int, found: Array) -> Array:
    return fold(tree, lambda leaf: found[:, leaf], _applied)


def _applied(node: Node[int], parts: list[Array]) -> Array:
    """Apply one operation exactly, in Python's own numbers where 64 bits might not do."""
    if node.operation in _SIGNS:
        return np.asarray(_SIGNS[node.operation](*parts), dtype=bool)
    if node.operation in ("in", "not in"):
        listed, wanted = set(node.numbers), node.operation == "in"
        return np.array([(value in listed) == wanted for value in parts[0].tolist()], dtype=bool)
    if node.operation == "%":
        (modulus,) = node.numbers
        is_narrow = isinstance(modulus, int) and modulus < SAFE
        return np.asarray((parts[0] if is_narrow else parts[0].astype(object)) % modulus)
    if node.operation in ("+", "*"):
        sizes = [1 + int(abs(part).max(initial=0)) for part in parts]
        if (sum(sizes) if node.operation == "+" else math.prod(sizes)) >= SAFE:
            parts = [part.astype(object) for part in parts]
    return np.asarray(reduce(_JOINS[node.operation], parts))


def mentions_sum(statement: Statement) -> bool:
    return any(SUM in each.variables for each in statement.expressions)


def likely_sum(statements: Sequence[Statement], grid: Array) -> Number | None:
    """Return the value for S on which most of the equations that give it agree."""
    sides = [s.expressions[0] for s in statements if isinstance(s, Comparison) and s.gives_sum]
    votes = Counter(worked_out(sides, grid.reshape(1, -1), None)[0].tolist())
    return item(votes.most_common(1)[0][0]) if votes else None


def failures(
    statements: Sequence[Statement],
    grid: Array,
    total: Number | None,
    spelt: Callable[[Number], str],
) -> Iterator[tuple[str, list[int]]]:
    """Yield, for each statement that a filled figure breaks, how it does and the cells at fault."""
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
        case Comparison(of_line=True):
            yield f"{labels[0]} multiplies to {spelt(values[0])}, not {spelt(values[1])}", [0]
        case Comparison() | Among() | Parity() | Congruent():
            facts = [
                f"{label} is {spelt(value)}"
                for label, value, each in zip(labels, values, statement.expressions, strict=True)
                if (each.degree or each is first) and label != spelt(value)
            ]
            yield _fails(statement, facts), range(len(values))
        case Compound():
            found = np.array([values], dtype=object)
            sides = dict(_sides(statement, statement.tree, found))
            facts = [f"{label} is {spelt(simplest(value))}" for label, value in sides.items()]
            yield _fails(statement, facts), range(len(values))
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


def _sides(statement: Compound, test: Node[int], found: Array) -> Iterator[tuple[str, Number]]:
    """Yield the label and the value of each side of the tests that fail, unless it is a number."""
    if _tree_value(test, found)[0]:
        return
    for k, part in enumerate(test.parts):
        varies = isinstance(part, Node) or statement.expressions[part].degree
        if test.operation in ("and", "or") and isinstance(part, Node):
            yield from _sides(statement, part, found)
        elif varies and test.labels and test.labels[k]:
            yield test.labels[k], _tree_value(part, found)[0]


def _fails(statement: Statement, facts: list[str]) -> str:
    if not facts:
        return f"{statement.name} fails"
    *first, last = facts if len(facts) <= MAX_FACTS else [*facts[:MAX_FACTS], "so on"]
    listed = f"{', '.join(first)} and {last}" if first else last
    return f"{statement.name} fails: {listed}"
