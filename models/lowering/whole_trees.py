"""Trees in whole numbers: clearing their fractions, bounding them and working them out."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import numpy as np

from frenicle.models.numbers import SAFE, Array
from frenicle.models.polynomials import Polynomial
from frenicle.models.trees import ARITHMETIC, Node, Term, fold, multiplied

MAX_COMPARED_RUNS = 12
"""A list with more runs of consecutive numbers than this is looked up instead."""

_BINARY: dict[str, Callable[[Array, Array], Array]] = {"+": operator.add, "*": operator.mul}
_BINARY |= {"min": np.minimum, "max": np.maximum}
_BINARY |= {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
_BINARY |= {"and": operator.and_, "or": operator.or_}


class Extent(NamedTuple):
    """A tree lies from `low` to `high`, and no number on the way to it is larger than `size`."""

    low: int
    high: int
    size: int


def cleared(node: Node[Polynomial], parts: list[tuple[Term, int]]) -> tuple[Term, int]:
    """Clear a node's fractions. It and its parts are each a whole tree over a whole number."""
    if node.operation == "*":
        return Node("*", tuple(term for term, _ in parts)), math.prod(unit for _, unit in parts)
    units = [unit for _, unit in parts]
    if node.operation == "%":
        units.append(node.numbers[0].denominator)
    unit = math.lcm(*units)
    terms = tuple(
        term if own == unit else multiplied(term, Polynomial.number(unit // own))
        for term, own in parts
    )
    numbers = tuple(int(number * unit) for number in node.numbers if number * unit % 1 == 0)
    if node.operation in ("in", "not in"):
        numbers = tuple(number for number in numbers if abs(number) < SAFE // 8)
        if not numbers:
            return Node("<" if node.operation == "in" else "<=", (Polynomial(), Polynomial())), 1
    return Node(node.operation, terms, numbers), unit if node.operation in ARITHMETIC else 1


def reach_of(node: Node[Polynomial], parts: list[Extent]) -> Extent:
    """Bound a node by the bounds of its parts. True is 1, and false is 0."""
    lows, highs, sizes = zip(*parts, strict=True)
    size = max([*sizes, *(abs(int(number)) for number in node.numbers)])
    match node.operation:
        case "+":
            return Extent(sum(lows), sum(highs), sum(sizes))
        case "*":
            ends, largest = [1], 1
            for low, high, _ in parts:
                corners = [end * own for end in ends for own in (low, high)]
                ends, largest = [min(corners), max(corners)], largest * max(1, -low, high)
            return Extent(ends[0], ends[1], max(size, largest))
        case "min":
            return Extent(min(lows), min(highs), size)
        case "max":
            return Extent(max(lows), max(highs), size)
        case "%":
            modulus = int(node.numbers[0])
            return Extent(0, modulus - 1, sizes[0] + modulus)
        case _:
            return Extent(0, 1, size)


def on_arrays(node: Node[Polynomial], found: list[Array]) -> Array:
    """Apply a node to arrays of integers that are wide enough for its `Extent`."""
    match node.operation:
        case "%":
            modulus = int(node.numbers[0])
            if modulus & (modulus - 1) == 0:
                return np.asarray(found[0] & (modulus - 1))
            return np.asarray(found[0] - found[0] // modulus * modulus)  # NumPy's % is far slower
        case "in" | "not in":
            listed = is_among(found[0], list(map(int, node.numbers)))
            return listed if node.operation == "in" else ~listed
        case operation:
            return np.asarray(reduce(_BINARY[operation], found))


def is_among(found: Array, codes: Sequence[int]) -> Array:
    """Tell where an array holds one of the codes, which rise and are at least one."""
    listed = set(codes)
    firsts = [code for code in codes if code - 1 not in listed]
    lasts = [code for code in codes if code + 1 not in listed]
    if len(firsts) > MAX_COMPARED_RUNS:
        return np.isin(found, codes)
    runs = (
        found == first if first == last else (found >= first) & (found <= last)
        for first, last in zip(firsts, lasts, strict=True)
    )
    return np.asarray(reduce(operator.or_, runs))


def common_form(tree: Node[Polynomial]) -> Polynomial | None:
    """Return the linear form of which each leaf is a multiple plus a number, if there is one."""
    forms = set[Polynomial]()
    for leaf in tree.leaves():
        if leaf.degree:
            form = (leaf - leaf.constant).primitive()
            forms.add(form if form.terms[0][1] > 0 else -form)
            if len(forms) > 1 or leaf.degree > 1:
                return None
    return forms.pop() if forms else Polynomial()


def where_true(tree: Node[Polynomial], form: Polynomial, low: int, high: int) -> tuple[int, ...]:
    """List the values of its common form, from `low` to `high`, at which a tree is true."""
    values = np.arange(low, high + 1, dtype=np.int64)

    def of_leaf(leaf: Polynomial) -> Array:
        times = Fraction(leaf.terms[-1][1], form.terms[-1][1]) if leaf.degree else 0
        return values * int(times) + int(leaf.constant)

    return tuple(values[fold(tree, of_leaf, on_arrays)].tolist())
