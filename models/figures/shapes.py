"""The figures that have families. Each gives its cells, its lines and its symmetries, by keys."""

import cmath
import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, product
from typing import Any, Literal

from frenicle.models.errors import InputError
from frenicle.models.figures.drawing import Drawing, Sketch, spread

Key = Any
_RISE = math.sqrt(3) / 2


@dataclass(frozen=True)
class FigurePlan:
    """A figure in terms of keys, which may be anything that names its cells."""

    rows: Sequence[Sequence[Hashable]]
    point: Callable[[Key], complex]
    moves: Sequence[Callable[[Key], Hashable]]
    lines: Iterable[tuple[str, Sequence[Hashable]]]
    """The groups that have the sum, each with its name. {0} is its first cell and {1} its last."""
    column: Callable[[Key], float] | None = None
    """Where a cell stands in text, if not under its point."""
    strokes: Iterable[Sequence[Hashable]] | None = None
    """What is drawn, if not the lines."""
    tile: Literal["disc", "hexagon", "triangle"] = "disc"
    paragraph: int = 0
    places: Sequence[str] = ()
    dashed: int = 0

    def drawn(
        self, family: str | None = None, size: int | None = None, step: int | None = None
    ) -> tuple[Drawing, list[tuple[str, tuple[int, ...]]]]:
        """Make the figure, and list its lines in terms of its cells."""
        cells = {key: cell for cell, key in enumerate(key for row in self.rows for key in row)}
        lines = [(name, tuple(cells[key] for key in keys)) for name, keys in self.lines]
        column = self.column or (lambda key: self.point(key).real)
        strokes = [line for _, line in lines if self.tile == "disc"]
        points = dict(cells)
        if self.strokes is not None:
            strokes = [tuple(points.setdefault(k, len(points)) for k in on) for on in self.strokes]
        sketch = Sketch(
            points=tuple(map(self.point, points)),
            columns=spread([list(map(column, row)) for row in self.rows]),
            strokes=tuple(strokes),
            dashed=self.dashed,
            tile=self.tile,
            paragraph=self.paragraph,
        )
        figure = Drawing(
            (1, len(cells)),
            rows=tuple(map(len, self.rows)),
            generators=tuple(tuple(cells[move(key)] for key in cells) for move in self.moves),
            sketch=sketch,
            family=family,
            size=size,
            step=step,
            places=tuple(self.places),
        )
        place = figure.place
        return figure, [(name.format(place(on[0]), place(on[-1])), on) for name, on in lines]


def _by_height(keys: Iterable[Key], point: Callable[[Key], complex]) -> list[list[Key]]:
    def height(key: Key) -> float:
        return round(point(key).imag, 9)

    ordered = sorted(keys, key=lambda key: (height(key), point(key).real))
    return [list(row) for _, row in groupby(ordered, height)]


def _triples(total: int) -> list[tuple[int, int, int]]:
    return [(a, b, total - a - b) for a in range(total + 1) for b in range(total + 1 - a)]


def _corner_weights(key: Key) -> complex:
    """Place a key that says how near it is to a triangle's top, left and right corners."""
    top, left, right = key
    return complex((right - left) / 2, (left + right - 2 * top) * _RISE / 3)


_TRIANGLE_MOVES: list[Callable[[Key], Hashable]] = [
    lambda k: (k[1], k[2], k[0]),
    lambda k: (k[0], k[2], k[1]),
]


def triangle(n: int) -> FigurePlan:
    """The three sides have one sum."""
    sides = {
        "the left side": [(n - 1 - k, k, 0) for k in range(n)],
        "the right side": [(n - 1 - k, 0, k) for k in range(n)],
        "the bottom side": [(0, n - 1 - k, k) for k in range(n)],
    }
    rows = _by_height({key for side in sides.values() for key in side}, _corner_weights)
    return FigurePlan(rows, _corner_weights, _TRIANGLE_MOVES, sides.items())


def triangle_blocks(n: int) -> FigurePlan:
    """Every triangle of side 2, pointing up or down, has one sum."""
    cells = {*_triples(n - 1), *_triples(n - 2)}
    ordered = sorted(cells, key=lambda key: (-key[0], key[2] - key[1]))
    blocks = []
    for a, b, c in ordered:
        step = 1 if a + b + c == n - 2 else -1
        block = [(a, b, c), (a + step, b, c), (a, b + step, c), (a, b, c + step)]
        if cells.issuperset(block):
            blocks.append(("the triangle round {0}", block))
    rows = [list(row) for _, row in groupby(ordered, lambda key: key[0])]
    return FigurePlan(rows, _corner_weights, _TRIANGLE_MOVES, blocks, tile="triangle")


def hexagon(n: int) -> FigurePlan:
    """Every straight row, in all three directions, has one sum."""
    span = range(1 - n, n)

    def point(key: Key) -> complex:
        return complex((key[1] - key[2]) / 2, key[0] * _RISE)

    rows = _by_height([(r, q, -r - q) for r in span for q in span if abs(r + q) < n], point)
    lines = [(f"row {number}", row) for number, row in enumerate(rows, 1)]
    lines += [
        ("the line from {0} to {1}", [key for row in rows for key in row if key[axis] == k])
        for axis, k in product((1, 2), span)
    ]
    moves = [lambda k: (-k[1], -k[2], -k[0]), _TRIANGLE_MOVES[1]]
    return FigurePlan(rows, point, moves, lines, tile="hexagon")


def star(n: int, step: int = 2) -> FigurePlan:
    """The four numbers on every line have one sum."""
    if not 2 <= step < n / 2:
        steps = "the step 2" if n < 7 else f"a step from 2 to {(n - 1) // 2}"
        raise InputError(f"a star of {n} points takes {steps}, not {step}")
    valley = math.cos(math.pi * step / n) / math.cos(math.pi * (step - 1) / n)

    def point(k: int) -> complex:
        """Place a key. Even ones are the points, clockwise from the top, and odd ones valleys."""
        return cmath.rect(valley if k % 2 else 1, math.pi * (k / n - 0.5))

    lines = [
        ("the line from {0} to {1}", [(k + d) % (2 * n) for d in (0, 1, 2 * step - 1, 2 * step)])
        for k in range(0, 2 * n, 2)
    ]
    return FigurePlan(_by_height(range(2 * n), point), point, _ring_moves(n), lines)


def _ring_moves(n: int) -> list[Callable[[Key], Hashable]]:
    return [lambda k: (k + 2) % (2 * n), lambda k: -k % (2 * n)]


def cycle(n: int) -> FigurePlan:
    """The three numbers on every side have one sum."""

    def point(k: int) -> complex:
        turn = k / n - 0.5 - (n % 2 == 0) / n
        return cmath.rect(math.cos(math.pi / n) if k % 2 else 1, math.pi * turn)

    sides = [(f"side {k + 1}", [2 * k, 2 * k + 1, (2 * k + 2) % (2 * n)]) for k in range(n)]
    places = [f"{'side' if k % 2 else 'corner'} {k // 2 + 1}" for k in range(2 * n)]
    places[1::2] = [f"the middle of {side}" for side in places[1::2]]
    return FigurePlan([range(2 * n)], point, _ring_moves(n), sides, column=float, places=places)


def path(n: int) -> FigurePlan:
    """Every edge, with its two ends, has one sum."""

    def point(k: int) -> complex:
        return complex(0.6 * k, 0.8 * abs(k % 4 - 2))

    edges = [(f"edge {k + 1} with its ends", range(2 * k, 2 * k + 3)) for k in range(n)]
    places = [f"{'edge' if k % 2 else 'vertex'} {k // 2 + 1}" for k in range(2 * n + 1)]
    return FigurePlan([range(2 * n + 1)], point, [lambda k: 2 * n - k], edges, float, places=places)


_CUBE_STEPS = {2: (1.6, 0.6, 2.7), 3: (1.4, 0.6, 1.9), 4: (1.3, 0.6, 2.2), 5: (2.7, 0.4, 2.9)}
"""By side: the step across to the next column, down to the next row, and down to the next slice.

Each row also starts 1 further left. These give a small picture in which every line misses the
cells that are not its own. Larger cubes take roomier steps by a formula.
"""


def cube(n: int) -> FigurePlan:
    """Rows, columns, pillars and the four space diagonals have one sum."""
    span, last = range(n), n - 1
    pairs = list(product(span, span))
    across, down, below = _CUBE_STEPS.get(n, (1.5 * n, 0.5, 2 * n))

    def point(key: Key) -> complex:
        layer, row, column = key
        return complex(across * column + last - row, below * layer + down * row)

    rows = [[(i, j, k) for k in span] for i, j in pairs]
    columns = [[(i, k, j) for k in span] for i, j in pairs]
    pillars = [[(k, i, j) for k in span] for i, j in pairs]
    lines = [(f"row {number}", row) for number, row in enumerate(rows, 1)]
    lines += [("the column from {0}", column) for column in columns]
    lines += [("the pillar from {0}", pillar) for pillar in pillars]
    lines += [
        ("the space diagonal from {0}", [(k, abs(i - k), abs(j - k)) for k in span])
        for i, j in product((0, last), repeat=2)
    ]
    moves = [*_TRIANGLE_MOVES, lambda k: (last - k[0], k[1], k[2])]
    return FigurePlan(rows, point, moves, lines, lambda k: k[2], paragraph=n, dashed=4)


@dataclass(frozen=True)
class Kind:
    """A family of figures: its plan, its least size, and its number of cells at each size."""

    plan: Callable[..., FigurePlan]
    least: int
    cells: Callable[[int], int]


FIGURES = {
    "triangle": Kind(triangle, 2, lambda n: 3 * n - 3),
    "triangle-blocks": Kind(triangle_blocks, 1, lambda n: n * n),
    "star": Kind(star, 5, lambda n: 2 * n),
    "hexagon": Kind(hexagon, 1, lambda n: 3 * n * (n - 1) + 1),
    "cube": Kind(cube, 1, lambda n: n**3),
    "cycle": Kind(cycle, 3, lambda n: 2 * n),
    "path": Kind(path, 0, lambda n: 2 * n + 1),
}
"""The first line of a plan's docstring tells a puzzle's solver the rules."""
