"""The places that a rule speaks of: its `cell[i, j]`, and where the letters of its `for` run."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from frenicle.models.figures.drawing import Drawing
from frenicle.models.figures.figure import Figure
from frenicle.models.numbers import Number
from frenicle.models.parsing.budget import Budget
from frenicle.models.parsing.expressions import Token
from frenicle.models.polynomials import Polynomial
from frenicle.models.trees import Node, Term, fold, on_numbers

MAX_LETTERS = 6
MAX_PLACES = 200_000
"""The letters of one `for` take no more values than this together."""

Index: TypeAlias = tuple[Term, Term] | None
"""The ends of a run, or None for `*`. Variable k in them is the letter number k."""
Span: TypeAlias = tuple[Number, Number] | None
"""An index once the letters have their numbers."""


@dataclass(frozen=True)
class Reference:
    """One `cell[...]` in a rule."""

    token: Token
    row: Index
    column: Index

    @property
    def is_run(self) -> bool:
        """Whether it is written as a run, though it may hold just one cell."""
        return any(index is None or index[0] is not index[1] for index in (self.row, self.column))


@dataclass(frozen=True)
class Place:
    """The numbers of the letters, and for each reference its cells and how they are written."""

    numbers: tuple[int, ...]
    cells: Mapping[Token, tuple[list[int], str]]


def sides_of(figure: Figure) -> tuple[int, int]:
    """Return the number of rows, and the length of the longest."""
    return (len(figure.rows), max(figure.rows)) if isinstance(figure, Drawing) else figure.shape


def places(
    letters: Sequence[Token],
    references: Sequence[Reference],
    figure: Figure,
    budget: Budget,
    symbols: int,
) -> list[Place]:
    """List the places where all the cells exist. With no letters there is one, or else a fault.

    The rule has so many `symbols`. Nothing of it is written out until this has passed the limits.
    """
    ranges = _ranges(letters, references, sides_of(figure))
    if letters:
        count = math.prod(max(0, each.stop - each.start) for each in ranges)
        if count > MAX_PLACES:
            why = f"this for has {count:,} places to try, and the limit is {MAX_PLACES:,}"
            raise letters[0].fault(why)
        budget.repeat(count * symbols)
        if not count:
            return []
        if (alike := _cells_at_every_place(ranges, references, figure)) is not None:
            budget.foresee(count * alike)
    found = []
    for numbers in product(*ranges):
        budget.step(symbols)
        spans = [(_span(each.row, numbers), _span(each.column, numbers)) for each in references]
        rows = [_rows(*span, figure) for span in spans]
        if all(rows):
            budget.write_out(sum(len(row) for own in rows for row in own))
            cells = {
                each.token: _listed(each, own, span, figure)
                for each, own, span in zip(references, rows, spans, strict=True)
            }
            found.append(Place(numbers, cells))
        elif not letters:
            at = rows.index([])
            raise references[at].token.fault(_why_missing(spans[at], figure))
        else:
            _refuse_wrapping_to_zero(references, spans, figure)
    return found


def _refuse_wrapping_to_zero(
    references: Sequence[Reference], spans: Sequence[tuple[Span, Span]], figure: Figure
) -> None:
    """Refuse a place that is lost only because an index is a remainder, and comes to 0.

    Such an index is meant to wrap round the edge, so to pass over the place would misread the rule.
    """
    wrapping = []
    for reference, own in zip(references, spans, strict=True):
        mended = list(own)
        for axis, index in enumerate((reference.row, reference.column)):
            is_remainder = index and isinstance(index[0], Node) and index[0].operation == "%"
            if is_remainder and own[axis] == (0, 0):
                mended[axis] = 1, 1
                wrapping.append(reference.token)
        if not _rows(mended[0], mended[1], figure):
            return
    raise wrapping[0].fault(
        "a remainder in this index comes to 0, but rows and columns start at 1. "
        "Round the edge, the column after j is j % columns + 1"
    )


def _cells_at_every_place(
    ranges: Sequence[range], references: Sequence[Reference], figure: Figure
) -> int | None:
    """Count the cells of one place, if it is plain that all the places exist and have as many.

    On a grid, indexes that are linear and whole fit throughout if they fit at the corners.
    """
    ends = [end for r in references for index in (r.row, r.column) for end in index or ()]
    if isinstance(figure, Drawing) or not all(
        isinstance(end, Polynomial) and end.degree <= 1 and end.denominator == 1 for end in ends
    ):
        return None
    counts = set()
    for corner in product(*({each[0], each[-1]} for each in ranges)):
        rows = [_rows(_span(r.row, corner), _span(r.column, corner), figure) for r in references]
        counts.add(tuple((len(own), len(own[0]) if own else 0) for own in rows))
    shapes = counts.pop()
    if counts or (0, 0) in shapes:
        return None
    return sum(height * width for height, width in shapes)


def _span(index: Index, numbers: Sequence[int]) -> Span:
    def leaf(polynomial: Polynomial) -> Number:
        return sum(k * math.prod(map(numbers.__getitem__, m)) for m, k in polynomial.terms)

    if index is None:
        return None
    first = fold(index[0], leaf, on_numbers)
    return first, first if index[1] is index[0] else fold(index[1], leaf, on_numbers)


def _rows(down: Span, across: Span, figure: Figure) -> list[range]:
    """List the cells row by row, or nothing if one is missing. `*` passes over rows too short."""
    drawn = figure.rows if isinstance(figure, Drawing) else ()
    height = len(drawn) or figure.shape[0]
    for span, most in ((down, height), (across, figure.cells)):
        if span and (span[0] % 1 or span[1] % 1 or not 1 <= span[0] <= span[1] <= most):
            return []
    top, bottom = map(int, down or (1, height))
    rows = []
    for row in range(top, bottom + 1):
        left, right = map(int, across or (1, drawn[row - 1] if drawn else figure.shape[1]))
        if (last := figure.cell(row, right)) is not None:
            rows.append(range(last - right + left, last + 1))
        elif down or not drawn:
            return []
    return rows


def _listed(
    reference: Reference, rows: list[range], spans: tuple[Span, Span], figure: Figure
) -> tuple[list[int], str]:
    cells = [cell for row in rows for cell in row]
    return cells, _written(spans) if reference.is_run else figure.symbol(cells[0])


def _written(spans: tuple[Span, Span]) -> str:
    texts = ("..".join(map(str, dict.fromkeys(span))) if span else "*" for span in spans)
    return f"cell[{', '.join(texts)}]"


def _why_missing(spans: tuple[Span, Span], figure: Figure) -> str:
    if any(end % 1 for span in spans for end in span or ()):
        return f"an index is a whole number, but this comes to {_written(spans)}"
    if any(span and span[0] > span[1] for span in spans):
        return f"a run must rise, as in 2..4, but this comes to {_written(spans)}"
    return f"{_written(spans)} is outside the {figure.noun}"


def _ranges(
    letters: Sequence[Token], references: Sequence[Reference], sides: tuple[int, int]
) -> list[range]:
    """Bound each letter by the indexes that are linear, or else by the period of its `%`."""
    ends = {
        (end, most): None
        for each in references
        for index, most in zip((each.row, each.column), sides, strict=True)
        for end in index or ()
    }
    linear = [(e, most) for e, most in ends if isinstance(e, Polynomial) and e.degree == 1]
    bounds: dict[int, tuple[Number, Number]] = {}
    for letter in range(len(letters)):
        moduli = [m for end, _ in ends for m in _moduli(end, letter)]
        if moduli and not any(letter in end.variables for end, _ in linear):
            bounds[letter] = 1, math.lcm(*moduli)
    for _ in letters:
        for end, most in linear:
            _narrow(bounds, end, most)
    for letter, token in enumerate(letters):
        if letter not in bounds:
            name = token.text
            raise token.fault(
                f"nothing says how far {name} runs: let it be the only letter of some index, "
                f"as in cell[{name}, 1]"
            )
    return [range(math.ceil(bounds[k][0]), math.floor(bounds[k][1]) + 1) for k in sorted(bounds)]


def _narrow(bounds: dict[int, tuple[Number, Number]], index: Polynomial, most: int) -> None:
    """The index lies in 1..most. That bounds each of its letters if the others have bounds."""
    weights = index.weights
    for letter, weight in weights.items():
        others = [other for other in weights if other != letter]
        if all(other in bounds for other in others):
            reach = [[weights[other] * end for end in bounds[other]] for other in others]
            room = 1 - sum(map(max, reach)), most - sum(map(min, reach))
            low, high = sorted(Fraction(end - index.constant) / weight for end in room)
            known = bounds.get(letter, (low, high))
            bounds[letter] = math.ceil(max(low, known[0])), math.floor(min(high, known[1]))


def _moduli(term: Term, letter: int) -> Iterator[int]:
    """Yield a period of each remainder that has the letter in it."""
    if isinstance(term, Node):
        own = [leaf for leaf in term.leaves() if letter in leaf.variables]
        if term.operation == "%" and own:
            yield term.numbers[0].numerator * math.lcm(*(leaf.denominator for leaf in own))
        for part in term.parts:
            yield from _moduli(part, letter)
