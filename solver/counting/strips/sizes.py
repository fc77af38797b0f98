"""The counts of a local problem by its number of rows: as a table, or as recurrences."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from operator import mul

from flint import fmpz_poly

from frenicle.models.interruption import heed_stop
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.strips.graph import MOVES, Graph, Part
from frenicle.solver.counting.strips.locality import Local
from frenicle.solver.counting.strips.rational import ZERO, Rational
from frenicle.solver.counting.strips.recurrence import Recurrence, generating_ratio
from frenicle.solver.counting.totals import Row, Totals


def table(local: Local, request: Request, lengths: range) -> Iterator[Totals | None]:
    """Count at each number of rows in one pass. Raises NotLocalError at once if that is too large.

    It yields None for a grid that is shorter than a strip, and for the classes of the square, which
    has more symmetry. Those are left to the engines.
    """
    graph = Graph(local.rules, request.sums)
    found = zip(
        _added([graph.raw], graph),
        _added([] if request.raw_only else graph.fixed, graph),
        strict=True,
    )

    def row(raw: int, quadruple: int) -> tuple[int, int, int]:
        distinct = quadruple // len(MOVES)
        return raw, distinct, raw if request.up_to == "none" else distinct

    def each() -> Iterator[Totals | None]:
        yield from (None for rows in lengths if rows < local.depth)
        for rows, (raws, quadruples) in enumerate(found, local.depth):
            if rows == local.width and not request.raw_only and rows in lengths:
                yield None
            elif rows in lengths:
                own = zip(graph.sums, raws, quadruples, strict=False)
                by_sum = [Row(total, *row(raw, quadruple)) for total, raw, quadruple in own if raw]
                yield Totals(*row(sum(raws), sum(quadruples)), by_sum).as_asked(request)

    return each()


def _added(parts: Iterable[Part], graph: Graph) -> Iterator[list[int]]:
    """Yield what the parts come to, for each label, from the depth of a strip on."""
    running = [(part, part.walks.counts()) for part in parts]
    for rows in count(graph.depth):
        total = [0] * (len(graph.sums) + 1)
        for part, counts in running:
            if (rows - part.start) % part.step == 0:
                total = [a + part.weight * b for a, b in zip(total, next(counts), strict=True)]
        yield total


@dataclass(frozen=True)
class Derived:
    """The recurrences of a problem, with the sizes of the graph that proves them."""

    raw: Recurrence
    distinct: Recurrence | None
    strips: int
    states: int
    """The most that any one set of walks has."""


def derived(local: Local, raw_only: bool) -> Derived:
    """Derive the recurrences, with a square taken for any other rectangle."""
    graph = Graph(local.rules)
    short = [Graph(local.whole(rows)) for rows in range(1, local.depth)]

    def summed(parts: Callable[[Graph], list[Part]], times: int) -> Recurrence:
        early = [sum(next(_added(parts(each), each))) for each in short]
        total = Rational(fmpz_poly([0, *early]), ZERO.below)
        for part in parts(graph):
            total = total.plus(part.walks.series().spread(part.weight, part.start, part.step))
        return _recurrence(Rational(total.above // times, total.below))

    raw = summed(lambda each: [each.raw], 1)
    distinct = None if raw_only else summed(lambda each: each.fixed, len(MOVES))
    used = [graph.raw] if raw_only else [graph.raw, *graph.fixed]
    return Derived(raw, distinct, graph.strips, max(part.walks.states for part in used))


def amended(counts: Recurrence, rows: int, term: int) -> Recurrence:
    """Return the sequence that has this term at so many rows, and is otherwise the same."""
    above, below = map(fmpz_poly, generating_ratio(counts))
    return _recurrence(Rational(above + below.left_shift(rows) * (term - counts[rows]), below))


def _recurrence(series: Rational) -> Recurrence:
    """Read the least recurrence off a series in lowest terms, which has no constant term."""
    coefficients, first = tuple(-int(c) for c in series.below.coeffs()[1:]), list[int]()
    for n in range(1, max(1, series.above.degree(), len(coefficients)) + 1):
        heed_stop()
        first.append(int(series.above[n]) + sum(map(mul, coefficients, reversed(first))))
    return Recurrence(tuple(first), coefficients)
