"""Sets of squares as signed sums of regions, each of which is the lattice points of a polyhedron.

A region is cut out by equations, inequalities and congruences. Each row is over the cells, S and 1.
A rule such as a ≠ b is no region, but it is everything less the region a = b. Sums of regions stand
for their indicator functions, so the squares that keep two rules are the product of their sums.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from frenicle.models.constraints import Among, Comparison, Congruent, Constraint, Different, Parity
from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.algebra import echelon
from frenicle.models.lowering.linear import dense
from frenicle.models.numbers import Array, Number
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem

Row: TypeAlias = tuple[int, ...]
Space: TypeAlias = tuple[Row, ...]
"""Equations in reduced echelon form."""

MAX_REGIONS = 4000
KINDS = (Comparison, Among, Parity, Congruent, Different)


class Region(NamedTuple):
    space: Space = ()
    inequalities: tuple[Row, ...] = ()
    """Rows that are never negative. None has an entry where the space has a pivot."""
    congruences: tuple[Row, ...] = ()
    """Rows, each followed by a number that divides it."""


Sum: TypeAlias = dict[Region, int]


class TooManyRegionsError(Exception):
    """Inclusion and exclusion would take more regions than `MAX_REGIONS`."""


def has_regions(problem: Problem) -> bool:
    """Tell whether every rule that is no equation is a signed sum of regions."""
    if not problem.leaves_only(KINDS):
        return False
    meaning = problem.sum_expression or Polynomial()
    own = (each for rule in problem.statements for each in rule.expressions)
    return not problem.leftover or all(each.degree <= 1 for each in (meaning, *own))


def as_rows(space: Sequence[Sequence[int]], cells: int) -> Array:
    return np.array(space, dtype=object).reshape(len(space), cells + 2)


def space_of(rows: Array) -> Space:
    return tuple(map(tuple, echelon(rows)[0].tolist()))


class Algebra:
    """Works with the regions of one problem, and remembers what it has worked out."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._cells = problem, problem.cells
        self._prunes = bool(problem.leftover)
        """Stored checkpoints of equations alone count their empty regions too."""
        self._tidied: dict[Region, Region | None] = {}

    def of_rules(self, space: Space) -> Sum:
        """Return the squares of a space that keep the problem's other rules."""
        found: Sum = {Region(space): 1}
        for rule in self._problem.leftover:
            for factor in self._factors(rule):
                found = self.product(found, factor)
        return found

    def _factors(self, rule: Constraint) -> Iterator[Sum]:
        assert isinstance(rule, KINDS)
        meaning = self._problem.sum_expression or Polynomial()
        first, *_ = expressions = [each.with_sum(meaning) for each in rule.expressions]
        match rule:
            case Comparison(sign="<" | "<="):
                yield {self._at_least(expressions[1] - first, strictly=rule.sign == "<"): 1}
            case Comparison() | Different():
                for a, b in combinations(expressions, 2):
                    yield {Region(): 1, Region((self._row(a - b),)): -1}
            case Parity():
                yield self._congruent(first, 2, [int(rule.odd)])
            case Congruent():
                yield self._congruent(first, rule.modulus, rule.remainders)
            case Among():
                low, high = rule.values[0], rule.values[-1]
                whole = first.denominator == 1 and all(v.denominator == 1 for v in rule.values)
                if whole and len(rule.values) == high - low + 1 > 2:
                    yield {self._at_least(first - low): 1}
                    yield {self._at_least(first * -1 + high): 1}
                else:
                    yield Counter(Region((self._row(first - value),)) for value in rule.values)

    def _row(self, expression: Polynomial) -> Row:
        return tuple(dense([expression * expression.denominator], self._cells + 2)[0].tolist())

    def _at_least(self, gap: Polynomial, strictly: bool = False) -> Region:
        *weights, constant = self._row(gap)
        common = math.gcd(*weights) or 1
        is_pair = not constant and sorted(filter(None, weights)) == [-common, common]
        if strictly and not (is_pair and self._problem.distinct):  # those are never equal anyway
            constant -= 1
        return Region((), ((*(weight // common for weight in weights), constant // common),))

    def _congruent(
        self, expression: Polynomial, modulus: Number, remainders: Iterable[Number]
    ) -> Sum:
        shares = ((expression - remainder) * Fraction(1, modulus) for remainder in remainders)
        return Counter(Region((), (), ((*self._row(each), each.denominator),)) for each in shares)

    def failing(self, space: Space) -> Sum | None:
        """Return the squares of a space that break the problem's one rule, if they are a region."""
        if len(rules := self._problem.leftover) > 1:
            return None
        (rule,), meaning = rules, self._problem.sum_expression or Polynomial()
        if isinstance(rule, Comparison) and "<" in rule.sign:
            opposite = {self._at_least(rule.gap.with_sum(meaning) * -1, rule.sign == "<="): 1}
        elif (
            isinstance(rule, Parity)
            and (own := rule.expressions[0].with_sum(meaning)).denominator == 1
        ):
            opposite = self._congruent(own, 2, [int(not rule.odd)])
        else:
            return None
        return self.product({Region(space): 1}, opposite)

    def product(self, first: Sum, second: Sum) -> Sum:
        """Return the squares that are in both sets."""
        if len(first) * len(second) > 25 * MAX_REGIONS:
            raise TooManyRegionsError
        pairs = ((a, b, j * k) for a, j in first.items() for b, k in second.items())
        return self._total((Region(*map(tuple.__add__, a, b)), weight) for a, b, weight in pairs)

    def union(self, sets: Iterable[Sum]) -> Sum:
        found: Sum = {}
        for each in sets:
            both = [(region, -weight) for region, weight in self.product(found, each).items()]
            found = self._total([*found.items(), *each.items(), *both])
        return found

    def less(self, whole: Sum, part: Sum) -> Sum:
        return self._total([*whole.items(), *((region, -k) for region, k in part.items())])

    def moved(self, squares: Sum, move: Array) -> Sum:
        return self._total((self._moved(region, move), k) for region, k in squares.items())

    def constant_on(self, labels: Sequence[int]) -> Sum:
        """Return the squares in which cells with the same label are equal."""
        cells = np.identity(self._cells + 2, dtype=object)[: self._cells]
        return {Region(space_of(cells - cells[list(labels)])): 1}

    def merged(self, squares: Iterable[tuple[Region, int]], moves: Array) -> Sum:
        """Put the least of its images in each region's place, as they hold equally many squares."""
        least: dict[Region, Region] = {}
        found: Counter[Region] = Counter()
        for region, weight in squares:
            if region not in least:
                images = [image for move in moves for image in self.moved({region: 1}, move)]
                least |= dict.fromkeys(images, min(images))
            found[least[region]] += weight
        return {region: weight for region, weight in sorted(found.items()) if weight}

    def _moved(self, region: Region, move: Array) -> Region:
        order = move.tolist()
        parts = ([(*map(row.__getitem__, order), *row[self._cells :]) for row in p] for p in region)
        return Region(*map(tuple, parts))

    def _total(self, terms: Iterable[tuple[Region, int]]) -> Sum:
        found: Counter[Region] = Counter()
        for region, weight in terms:
            if region not in self._tidied:
                self._tidied[region] = self._tidy(region)
            if (tidy := self._tidied[region]) is not None:
                found[tidy] += weight
            if len(found) > MAX_REGIONS and self._prunes:
                raise TooManyRegionsError
        return {region: weight for region, weight in found.items() if weight}

    def _tidy(self, region: Region) -> Region | None:
        """Return a region in its standard form, or None if it is plainly empty."""
        heed_stop()
        space = space_of(as_rows(region.space, self._cells))
        if self._prunes and space and not any(space[-1][:-1]):
            return None
        tightest: dict[Row, Fraction] = {}
        for row in region.inequalities:
            *weights, constant = _reduced(row, space)
            if common := math.gcd(*weights):
                key, limit = tuple(w // common for w in weights), Fraction(constant, common)
                tightest[key] = min(limit, tightest.get(key, limit))
            elif constant < 0:
                return None
        for key, limit in tightest.items():
            if limit + tightest.get(tuple(-weight for weight in key), math.inf) < 0:
                return None
        inequalities = sorted((*key, math.floor(limit)) for key, limit in tightest.items())
        remainders: dict[Row, int] = {}
        for *weights, constant, modulus in region.congruences:
            key, left = (*(weight % modulus for weight in weights), modulus), constant % modulus
            if remainders.setdefault(key, left) != left or (left and not any(key[:-1])):
                return None
        congruences = sorted(
            (*key[:-1], k, key[-1]) for key, k in remainders.items() if any(key[:-1])
        )
        return Region(space, tuple(inequalities), tuple(congruences))


def _reduced(row: Row, space: Space) -> Row:
    """Return a positive multiple of a row, with the equations' pivots cleared from it."""
    for equation in space:
        pivot = next(k for k, entry in enumerate(equation) if entry)
        if factor := row[pivot]:
            row = tuple(
                a * equation[pivot] - b * factor for a, b in zip(row, equation, strict=True)
            )
    return row
