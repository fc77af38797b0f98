"""Rules as a user writes them, before they meet a figure."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import repeat

import numpy as np

from frenicle.models.constraints import Constraint, Total
from frenicle.models.errors import InputError, quoted
from frenicle.models.figures.figure import Figure, Listed
from frenicle.models.numbers import Number, exact, whole
from frenicle.models.parsing.claims import equation
from frenicle.models.polynomials import Polynomial, S

MAX_POWER = 4


@dataclass(frozen=True)
class Rule:
    """A weighted total that `rule` has made. Each place is a row and a column, from 1."""

    name: str
    places: tuple[tuple[int, int], ...]
    multiple: Fraction
    constant: Number
    power: int
    weights: tuple[Number, ...] = ()
    """There is a weight for each place, or none if all are 1."""

    def on(self, figure: Figure) -> Constraint:
        cells = tuple(cell_at(place, figure) for place in self.places)
        if not self.weights:
            groups = Listed(figure.shape, (cells,), (self.name,))
            return Total(groups, "", self.multiple, self.constant, self.power)
        raised = ((cell,) * self.power for cell in cells)
        left = Polynomial.of(zip(raised, self.weights, strict=True))
        return equation((left, self.name), (S * self.multiple + self.constant, self._right), figure)

    @property
    def _right(self) -> str:
        return f"{self.multiple}*S".removeprefix("1*") if self.multiple else str(self.constant)

    def text(self, figure: Figure) -> str:
        terms = [
            f"{weight}*".removeprefix("1*")
            + figure.symbol(cell_at(place, figure))
            + f"^{self.power}".removesuffix("^1")
            for place, weight in zip(self.places, self.weights or repeat(1), strict=False)
        ]
        return f"{' + '.join(terms)} = {self._right}"


def _as_place(cell: object) -> tuple[int, int]:
    parts = cell.split(",") if isinstance(cell, str) else cell
    if not isinstance(parts, tuple | list | np.ndarray) or len(parts) != 2:
        raise InputError(f"a cell is a row and a column, such as 3,3, not {quoted(cell)}")
    row, column = map(partial(whole, what="a cell's row or column"), parts)
    return row, column


def cell_at(place: object, figure: Figure) -> int:
    """Find the cell at a user's `(row, column)` or `"row,column"`, counted from 1."""
    row, column = _as_place(place)
    if (cell := figure.cell(row, column)) is None:
        raise InputError(f"row {row}, column {column} is outside the {figure.noun}")
    return cell


def rule(
    cells: Iterable[tuple[int, int]],
    *,
    multiple: Number | str | None = None,
    equals: Number | str | None = None,
    power: int = 1,
    name: str | None = None,
) -> Rule:
    """A rule of your own, for a problem's `rules` argument.

    The values in `cells` (row and column, from 1), each raised to `power`, add up to `multiple`
    times the problem's sum, or to the constant `equals`. With neither, they add up to the sum.
    A dict from cells to numbers gives each its weight. For any other rule, put its text, such as
    `"r1c1 < r4c4"`, straight into `rules`.

    >>> import frenicle
    >>> top_left = frenicle.rule([(1, 1), (1, 2), (2, 1), (2, 2)])
    >>> frenicle.count(frenicle.magic(4, rules=[top_left])).distinct
    432
    """
    if multiple is not None and equals is not None:
        raise InputError("a rule takes `multiple` or `equals`, not both")
    if isinstance(cells, str) or not isinstance(cells, Iterable):
        raise InputError(f"a rule takes a list of cells, not {quoted(cells)}: text goes in `rules`")
    weights = [exact(w, "a weight") for w in cells.values()] if isinstance(cells, Mapping) else []
    places = tuple(map(_as_place, cells))
    if not places:
        raise InputError("a rule needs at least one cell")
    if len(set(places)) < len(places):
        raise InputError("a rule lists one of its cells twice")
    if whole(power, "a rule's power") > MAX_POWER:
        raise InputError(f"a rule's power is {MAX_POWER} at most, not {power}")
    if multiple is None:
        multiple = 1 if equals is None else 0
    if name is None:
        name = "the rule on " + " ".join(f"({r},{c})" for r, c in places)
    return Rule(
        str(name),
        places,
        Fraction(exact(multiple, "a rule's multiple")),
        exact(0 if equals is None else equals, "a rule's constant"),
        int(power),
        tuple(weights) if set(weights) - {1} else (),
    )
