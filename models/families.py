"""The families of grids: each is a function from the shape to its rules.

The first line of its docstring tells a puzzle's solver the rules.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from frenicle.models.constraints import Comparison, Consecutive, Constraint, Different, Total
from frenicle.models.errors import InputError
from frenicle.models.figures.figure import Shape
from frenicle.models.figures.grid_groups import (
    BentDiagonals,
    Blocks,
    BrokenDiagonals,
    Diagonal,
    DiagonalPairs,
    Inner,
    Lines,
    OppositePairs,
)
from frenicle.models.polynomials import Polynomial, S

MAX_LISTED_SIDE = 200
"""For the families whose lines are written out."""


@dataclass(frozen=True)
class Layout:
    """What a family may depend on."""

    shape: Shape
    block: Shape = (2, 2)
    wrap: bool = False

    @property
    def holds_block(self) -> bool:
        return self.block[0] <= self.shape[0] and self.block[1] <= self.shape[1]

    def order(self, even: bool = False) -> int:
        """The side, for a family that is defined on squares alone."""
        rows, columns = self.shape
        if rows != columns:
            raise InputError(
                f"needs a square grid, not {rows}×{columns} (semimagic and blocks take rectangles)"
            )
        if even and rows % 2:
            raise InputError(f"needs an even order, not {rows}")
        return rows


def _blocks(shape: Shape, block: Shape, wrap: bool, multiple: Fraction) -> Total:
    name = f"the {block[0]}×{block[1]} block at row {{row}}, column {{column}}"
    return Total(Blocks(shape, block, wrap), name, multiple)


def semimagic(layout: Layout) -> list[Total]:
    """All rows have one sum, and so do all columns.

    On a rectangle the two differ, and a row's is reported.
    """
    return [
        Total(Lines(layout.shape), "row {row}"),
        Total(Lines(layout.shape, upright=True), "column {column}", Fraction(*layout.shape)),
    ]


def magic(layout: Layout) -> list[Total]:
    """Rows, columns and both diagonals have one sum."""
    layout.order()
    return [
        *semimagic(layout),
        Total(Diagonal(layout.shape, 1), "the main diagonal"),
        Total(Diagonal(layout.shape, -1), "the anti-diagonal"),
    ]


def pandiagonal(layout: Layout) -> list[Total]:
    """Rows, columns and all diagonals, broken ones too, have one sum."""
    name = "the broken diagonal down and {} from row 1, column {{column}}"
    return [
        *magic(layout),
        Total(BrokenDiagonals(layout.shape, 1), name.format("right")),
        Total(BrokenDiagonals(layout.shape, -1), name.format("left")),
    ]


def associative(layout: Layout) -> list[Total]:
    """Rows, columns and both diagonals have one sum, and all opposite pairs another."""
    name = "row {row}, column {column} with its opposite"
    return [*magic(layout), Total(OppositePairs(layout.shape), name, Fraction(2, layout.order()))]


def ultramagic(layout: Layout) -> list[Total]:
    """Rows, columns and all broken diagonals have one sum, and all opposite pairs another."""
    return list(dict.fromkeys(pandiagonal(layout) + associative(layout)))


def most_perfect(layout: Layout) -> list[Total]:
    """Magic, with equal 2×2 blocks (wrapped) and equal pairs half a diagonal apart."""
    n = layout.order(even=True)
    name = f"row {{row}}, column {{column}} with the cell {n // 2} along its diagonal"
    return [
        *magic(layout),
        _blocks(layout.shape, (2, 2), True, Fraction(4, n)),
        Total(DiagonalPairs(layout.shape), name, Fraction(2, n)),
    ]


def concentric(layout: Layout) -> list[Total]:
    """Magic, and so is each inner square, with its sum in proportion to its order."""
    n = layout.order()
    return magic(layout) + [
        Total(
            Inner(layout.shape, rule.groups),
            f"{rule.name} of the inner {k}×{k} square",
            Fraction(k, n),
        )
        for k in range(n - 2, 2, -2)
        for rule in magic(Layout((k, k)))
    ]


def franklin(layout: Layout) -> list[Total]:
    """Bent diagonals have one sum; half lines and wrapped 2×2 blocks have their share of it."""
    n, half = layout.order(even=True), Fraction(1, 2)
    start = "from row {row}, column {column}"
    bends = {"right": (1, False), "left": (-1, False), "down": (1, True), "up": (-1, True)}
    return [
        Total(Lines(layout.shape, parts=2), f"the half row {start}", half),
        Total(Lines(layout.shape, upright=True, parts=2), f"the half column {start}", half),
        *(
            Total(BentDiagonals(layout.shape, *bend), f"the diagonal bent {way} {start}")
            for way, bend in bends.items()
        ),
        _blocks(layout.shape, (2, 2), True, Fraction(4, n)),
    ]


def bimagic(layout: Layout) -> list[Total]:
    """Rows, columns and both diagonals have one sum, and one sum of squares."""
    lines = magic(layout)
    return lines + [replace(rule, name=f"{rule.name}, squared", power=2, which=1) for rule in lines]


def blocks(layout: Layout) -> list[Total]:
    """All blocks of neighbouring cells, 2×2 unless stated, have one sum.

    A grid too small to hold a block has no rule and no sum.
    """
    if not layout.holds_block:
        return []
    return [_blocks(layout.shape, layout.block, layout.wrap, Fraction(1))]


def _lines(
    layout: Layout, joined: Callable[[list[int]], Polynomial]
) -> tuple[tuple[Polynomial, ...], tuple[str, ...]]:
    """An expression for each line of a magic square, and the lines' names."""
    if layout.order() > MAX_LISTED_SIDE:
        raise InputError(f"takes orders up to {MAX_LISTED_SIDE}, not {layout.order():,}")
    lines = [(rule, cells) for rule in magic(layout) for cells in rule.groups.cells()]
    return tuple(joined(on.tolist()) for _, on in lines), tuple(r.label(on) for r, on in lines)


def antimagic(layout: Layout) -> list[Constraint]:
    """The sums of the rows, columns and both diagonals are consecutive numbers, in any order."""
    totals, labels = _lines(layout, Polynomial.total)
    return [Consecutive(totals, name="the lines' sums are consecutive", labels=labels)]


def heterosquare(layout: Layout) -> list[Constraint]:
    """The sums of the rows, columns and both diagonals all differ."""
    totals, labels = _lines(layout, Polynomial.total)
    return [Different(totals, name="the lines' sums all differ", labels=labels)]


def multiplicative(layout: Layout) -> list[Constraint]:
    """Rows, columns and both diagonals have one product."""
    return [
        Comparison((product, S), "=", name=label, labels=(label, "S"), of_line=True)
        for product, label in zip(*_lines(layout, Polynomial.product), strict=True)
    ]


def none(layout: Layout) -> list[Constraint]:
    return []


FAMILIES: dict[str, Callable[[Layout], Sequence[Constraint]]] = {
    "semimagic": semimagic,
    "magic": magic,
    "pandiagonal": pandiagonal,
    "associative": associative,
    "ultramagic": ultramagic,
    "most-perfect": most_perfect,
    "concentric": concentric,
    "franklin": franklin,
    "bimagic": bimagic,
    "blocks": blocks,
    "antimagic": antimagic,
    "heterosquare": heterosquare,
    "multiplicative": multiplicative,
    "none": none,
}

LOCAL_FAMILIES = ("blocks", "none")
"""At every size, these have no rule but the same one on each block."""
