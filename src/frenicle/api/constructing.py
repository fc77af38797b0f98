"""Building squares by formula."""

from dataclasses import replace

from frenicle.api.given_grids import as_grid, filled
from frenicle.models.checking.arithmetic import obey, reported_sum, solves
from frenicle.models.constructions.building import build, method_and_families, multiplied
from frenicle.models.constructions.sums import raised
from frenicle.models.errors import InputError
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.grid import GridLike, Size, as_shape
from frenicle.models.making import make_problem
from frenicle.models.newspapers import NEWSPAPERS
from frenicle.models.notation import Notation
from frenicle.models.numbers import Array, Number
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.models.values import Domain, Pool, ValuesLike
from frenicle.reports.square import Square, square_in


def construct(
    size: Size,
    *,
    family: str | None = None,
    method: str | None = None,
    values: ValuesLike | None = None,
    sum: Number | float | str | None = None,
) -> Square:
    """Build a square of the `family`, by default magic, by formula.

    With no `method` the family's first is used; for magic squares that gives MATLAB's `magic(n)`.
    `values` may have any start and step. A `sum` is met in whole numbers where that can be done.
    Raises ImpossibleError, with the proof, where no such square exists, and InputError where there
    is no construction for it.

    >>> import frenicle
    >>> frenicle.construct(3)
    Square([[8, 1, 6], [3, 5, 7], [4, 9, 2]])
    >>> frenicle.construct(3, values="-16..16:4").sum
    0
    """
    shape = as_shape(size)
    chosen, names = method_and_families(method, family)
    if names[0] in (*FIGURES, *NEWSPAPERS):
        raise InputError(f"frenicle has no construction for a {names[0]}: complete an empty one")
    if "multiplicative" in names and (values is not None or sum is not None):
        raise InputError(
            "a multiplicative square is built on its own values: complete an empty grid"
        )
    name, square = build(shape, names, chosen, values)
    if sum is not None:
        wanted = make_problem("+".join(names), shape, sum=sum, values=values or "rationals")
        name, square = _with_sum(name, square, wanted, searching=chosen is None)
    notation = Notation.of(values if isinstance(values, str) else "", sum)
    built = replace(make_problem(names[0], shape), notation=notation)
    return square_in(built, square, reported_sum(built, square), name)


def _with_sum(name: str, square: Array, problem: Problem, searching: bool) -> tuple[str, Array]:
    """Give a built square another sum, with a short search if whole numbers need one."""
    if (total := reported_sum(problem, square)) == problem.sum:
        return name, square
    if isinstance(problem.values, Pool):
        raise InputError(f"these values make the sum {total}: give values or a sum, not both")
    whole, even = raised(square, problem)
    if whole is not None and solves(problem, whole):
        return name, whole
    hopeless = True
    if whole is not None:
        from frenicle.solver.completion.other_sums import needs_fractions, rearranged
        from frenicle.solver.runtime.stop import Stop

        stop = Stop.of_call()
        if searching and (found := rearranged(whole, problem, stop)) is not None:
            return "search", found
        hopeless = needs_fractions(problem, stop)
    no_whole = f"no such square of whole numbers has the sum {problem.sum}"
    if not solves(problem, even):
        if hopeless and problem.values is not Domain.RATIONALS:
            raise InputError(f"{no_whole}: leave out the values, to allow fractions")
        raise InputError(
            f"this construction does not make the sum {problem.sum} from {problem.values} values. "
            "A square may still exist: to search for it, complete an empty grid"
        )
    if not hopeless:
        log.info("Fractions were used. To search for whole numbers, complete an empty grid.")
    elif whole is not None:
        log.info("Fractions were used, since %s.", no_whole)
    return name, even


def product(outer: GridLike, inner: GridLike) -> Square:
    """Put a copy of `inner` in place of each cell of `outer`, raised according to that cell.

    The product of magic squares of orders m and n is magic, of order mn, and is normal if both
    are. Its `sum` is None unless its rows and columns agree.

    >>> import frenicle
    >>> frenicle.product(frenicle.construct(3), frenicle.construct(4)).sum
    870
    """
    big, small = (filled(as_grid(factor)).numbers for factor in (outer, inner))
    shape = as_shape((big.shape[0] * small.shape[0], big.shape[1] * small.shape[1]), "product")
    square, lines = multiplied(big, small), make_problem("semimagic", shape)
    total = reported_sum(lines, square) if obey(lines.constraints, square[None])[0] else None
    if shape[0] != shape[1] or not obey(make_problem("magic", shape).constraints, square[None])[0]:
        log.warning("the product is not magic, because one of its factors is not.")
    return Square(square, total, "product")
