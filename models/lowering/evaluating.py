"""Testing a condition on many filled figures at once, in NumPy.

Time goes with the bytes that are moved, so all arithmetic is done in the narrowest integers that
the bounds allow. A column that is given is never written to.
"""

import math
import operator
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import combinations
from typing import TypeAlias, assert_never

import numpy as np

from frenicle.models.lowering.conditions import (
    Apart,
    Coding,
    Condition,
    Divisible,
    OneOf,
    Product,
    Satisfied,
    Signed,
)
from frenicle.models.lowering.whole_trees import is_among, on_arrays
from frenicle.models.numbers import Array
from frenicle.models.polynomials import Polynomial
from frenicle.models.trees import Node, Term, fold

Column: TypeAlias = Callable[[int], Array]
"""It returns one cell's codes, in an array whose shape is the same for all cells."""

MAX_PAIRED_MEMBERS = 48
"""More members than this are sorted to see whether they differ."""
MAX_TABLE = 1 << 16
"""A table by code has no more entries than this."""

_SIGNS = {"=": operator.eq, "!=": operator.ne, ">=": operator.ge}


def met(condition: Condition, coding: Coding, column: Column) -> Array:
    """Tell where a condition holds. If it has no cell, the result has no axes, and broadcasts."""
    match condition:
        case Signed(polynomial, sign):
            constant = int(polynomial.constant)
            varying = _worked_out(polynomial - constant, coding, column, room=abs(constant))
            return np.asarray(_SIGNS[sign](varying, -constant))
        case OneOf(polynomial, codes):
            return is_among(_worked_out(polynomial, coding, column), codes)
        case Divisible(polynomial, modulus):
            found = _worked_out(polynomial, coding, column, room=modulus)
            if modulus & (modulus - 1) == 0:
                return np.asarray(found & (modulus - 1) == 0)
            return np.asarray(found // modulus * modulus == found)
        case Apart(polynomials, span):
            kind = _narrowest(2 * max(_size(each, coding) for each in polynomials))
            return _are_apart([_added(each, coding, column, kind) for each in polynomials], span)
        case Product():
            return _has_exponents(condition, coding, column)
        case Satisfied(tree):
            return worked_out(tree, coding, column)
        case _:
            assert_never(condition)


def worked_out(coded: Term, coding: Coding, column: Column) -> Array:
    """Work a tree of coded polynomials out."""
    polynomials = set(coded.leaves()) if isinstance(coded, Node) else {coded}
    kind = _narrowest(max(coding.reach(coded).size, *(_size(p, coding) for p in polynomials)))
    leaves = {each: _added(each, coding, column, kind) for each in polynomials}
    return fold(coded, leaves.__getitem__, on_arrays)


def _narrowest(size: int) -> type[np.signedinteger]:
    """Return the narrowest type that holds everything from -size to size."""
    narrow = (kind for kind in (np.int8, np.int16, np.int32) if size <= np.iinfo(kind).max)
    return next(narrow, np.int64)


def _size(polynomial: Polynomial, coding: Coding) -> int:
    """Bound the size of every number that is met as a polynomial is worked out."""
    code = max(1, abs(coding.codes[0]), abs(coding.codes[-1]))
    value = abs(coding.base) + coding.stride * code
    return sum(
        abs(int(factor)) * (code if len(monomial) == 1 else value ** len(monomial))
        for monomial, factor in polynomial.terms
    )


def _worked_out(polynomial: Polynomial, coding: Coding, column: Column, room: int = 0) -> Array:
    """Work a polynomial out, in a type that has `room` to spare on each side."""
    return _added(polynomial, coding, column, _narrowest(_size(polynomial, coding) + room))


def _added(
    polynomial: Polynomial, coding: Coding, column: Column, kind: type[np.signedinteger]
) -> Array:
    def codes(cell: int) -> Array:
        return column(cell).astype(kind, copy=False)

    def values(cell: int) -> Array:
        scaled = codes(cell) if coding.stride == 1 else codes(cell) * coding.stride
        return scaled + coding.base if coding.base else scaled

    total = None
    for monomial, factor in sorted(polynomial.terms, key=lambda term: term[1] < 0):
        if not monomial:
            continue
        term = (
            codes(monomial[0]) if len(monomial) == 1 else reduce(np.multiply, map(values, monomial))
        )
        if total is None:
            total = term if factor == 1 else term * factor
        elif factor == -1:
            total = total - term
        else:
            total = total + (term if factor == 1 else term * factor)
    if total is None:
        return np.array(polynomial.constant, dtype=kind)
    return total + polynomial.constant if polynomial.constant else total


def _all(tests: Iterable[Array]) -> Array:
    tests = iter(tests)
    return np.asarray(reduce(operator.and_, tests, next(tests, np.array(True))))


def _are_apart(members: list[Array], span: int | None) -> Array:
    if len(members) <= MAX_PAIRED_MEMBERS:
        apart = _all(one != other for one, other in combinations(members, 2))
    else:
        rising = np.sort(np.stack(np.broadcast_arrays(*members), axis=-1), axis=-1)
        apart = np.asarray((rising[..., 1:] != rising[..., :-1]).all(axis=-1))
    if span is None:
        return apart
    width = reduce(np.maximum, members) - reduce(np.minimum, members)
    return np.asarray(apart & (width <= min(span, np.iinfo(width.dtype).max)))


def _has_exponents(condition: Product, coding: Coding, column: Column) -> Array:
    """Add up the exponents of several primes at once, as the digits of one word."""
    codes, weight = np.array(coding.codes), sum(abs(power) for _, power in condition.powers)
    words: list[tuple[Array, int]] = []
    place = math.inf
    for own, wanted in zip((coding.exponents or {}).values(), condition.exponents, strict=True):
        radix = 1 + weight * max(map(abs, own)) + abs(wanted)
        if place * radix >= 2**62:
            words.append((np.zeros(len(codes), dtype=np.int64), 0))
            place = 1
        table, target = words[-1]
        words[-1] = table + np.array(own) * int(place), target + wanted * int(place)
        place *= radix
    direct = codes[0] >= 0 and codes[-1] < MAX_TABLE
    places = {
        cell: column(cell) if direct else np.searchsorted(codes, column(cell))
        for cell, _ in condition.powers
    }

    def balances(table: Array, target: int) -> Array:
        table = table.astype(
            _narrowest(max(1, weight) * int(abs(table).max()) + abs(target) + weight)
        )
        if direct:
            by_code = np.zeros(codes[-1] + 1, dtype=table.dtype)
            by_code[codes] = table
            table = by_code
        total = sum((table * power).take(places[cell]) for cell, power in condition.powers)
        return np.asarray(total == target)

    return _all(balances(*word) for word in words)
