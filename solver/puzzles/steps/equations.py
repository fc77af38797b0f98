"""The steps that come of equations alone, whatever the values."""

import math
import random
from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from frenicle.models.lowering.algebra import echelon
from frenicle.models.numbers import Array, Number, simplest
from frenicle.models.polynomials import Monomial, Polynomial
from frenicle.solver.puzzles.steps.facts import Fact, Known
from frenicle.solver.puzzles.steps.moves import Mixture, mixed

SHUFFLES = 6
"""Orders of the lines that are tried, in search of a short mixture."""
MAX_SHUFFLED = 40
"""With more equations than this, only their own order is tried."""


def root(gap: Polynomial, known: Known) -> Number | None:
    """The value of the one unknown that makes this 0, if it is there to the first power only."""
    left = gap.given(known)
    if left.degree != 1:
        return None
    return simplest(Fraction(-left.constant) / left.terms[-1][1])


def one_unknown(facts: Sequence[Fact], known: Known) -> Iterator[tuple[Fact, int, Number]]:
    for fact in facts:
        if fact.statement is None and len(unknowns := fact.unknowns(known)) == 1:
            if fact.weights is None:
                value = root(fact.gap, known)
            else:
                weight, rest = fact.weights[unknowns[0]], fact.rest(known)
                value = simplest(-rest if weight == 1 else Fraction(-rest) / weight)
            if value is not None:
                yield fact, unknowns[0], value


def pairs(facts: Sequence[Fact], known: Known) -> Iterator[tuple[Mixture, list[int]]]:
    """Yield pairs of equations from which an unknown cancels, with the one or two unknowns left."""
    open_ = [(fact, own) for fact in facts if (own := fact.factors(known))]
    for (first, a), (second, b) in combinations(open_, 2):
        if len(a.keys() ^ b.keys()) <= 2 and bool(first.product) == bool(second.product):
            for ratio in dict.fromkeys(Fraction(a[v]) / b[v] for v in a if v in b):
                left = [v for v in a | b if a.get(v, 0) != ratio * b.get(v, 0)]
                if 0 < len(left) <= 2:
                    yield ((first, ratio.denominator), (second, -ratio.numerator)), left


def _columns(facts: Sequence[Fact], known: Known) -> tuple[list[Monomial], list[list[Number]]]:
    """The unknown terms, and each fact's factors of them."""
    gaps: list[dict[Monomial, Number]] = [
        {(v,): k for v, k in fact.factors(known).items()}
        if fact.product
        else dict(fact.gap.given(known).terms)
        for fact in facts
    ]
    terms = sorted({term for gap in gaps for term in gap if term})
    return terms, [[gap.get(term, 0) for term in terms] for gap in gaps]


def _whole(rows: Sequence[Sequence[Number]]) -> Array:
    unit = math.lcm(*{entry.denominator for row in rows for entry in row})
    return np.array([[int(entry * unit) for entry in row] for row in rows], dtype=object)


def mixtures(facts: Sequence[Fact], known: Known, but: Container[int] = ()) -> dict[int, Mixture]:
    """For each variable that the equations fix, find a short mixture that leaves it alone.

    The variables in `but` are not wanted.
    """
    terms, columns = _columns(facts, known)
    if not terms:
        return {}
    rows = _whole(columns)
    reduced, pivots = echelon(rows)
    fixed = [
        pivot
        for row, pivot in zip(reduced, pivots, strict=True)
        if np.count_nonzero(row) == 1 == len(terms[pivot]) and terms[pivot][0] not in but
    ]
    targets, order = np.identity(len(terms), dtype=object)[:, fixed], list(range(len(facts)))
    best: dict[int, Mixture] = {}
    shuffler = random.Random(0)
    orders = 1 + SHUFFLES if len(facts) <= MAX_SHUFFLED else 1
    for _ in range(orders if fixed else 0):
        # Each solution uses only the earliest lines that are independent.
        solved, used = echelon(np.hstack([rows[order].T, targets]))
        for column, pivot in enumerate(fixed, len(facts)):
            times = {
                order[at]: Fraction(row[column], row[at])
                for row, at in zip(solved, used, strict=True)
                if row[column]
            }
            unit = Fraction(math.lcm(*(t.denominator for t in times.values())))
            unit /= math.gcd(*(t.numerator for t in times.values()))
            found = tuple((facts[k], int(times[k] * unit)) for k in sorted(times))
            variable = terms[pivot][0]
            best[variable] = min(best.get(variable, found), found, key=length)
        shuffler.shuffle(order)
    return best


def length(mixture: Mixture) -> int:
    return sum(abs(times) for _, times in mixture)


def solved_by(mixture: Mixture, known: Known) -> Number:
    """Solve a mixture for its one unknown. A power that products leave has an exact root."""
    from flint import fmpz

    left = mixed(mixture).given(known)
    power = Fraction(-left.constant) / left.terms[-1][1]
    if left.degree > 1:
        power = Fraction(*(int(fmpz(part).root(left.degree)) for part in power.as_integer_ratio()))
    return simplest(power)
