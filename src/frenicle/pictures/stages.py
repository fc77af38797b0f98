"""The steps by which a construction reaches its square, on the values 1..n²."""

import numpy as np

from frenicle.models.constructions import classic, special
from frenicle.models.constructions.catalogue import METHODS
from frenicle.models.grid import Grid, Shape
from frenicle.pictures.marks import MarkedGrid


def stages(method: str, shape: Shape) -> list[MarkedGrid]:
    n, square = shape[0], METHODS[method].build(shape)
    done = Grid.filled(square)
    if method == "strachey":
        before, moved = classic.quadrants(n), np.vstack([classic.exchanges(n)] * 2)
        quarter, circled = n * n // 4, [(r, c) for r, c in np.argwhere(moved) + 1]
        return [
            MarkedGrid(
                Grid.filled(before),
                "Four Siamese squares",
                tints=(before - 1) // quarter,
                rings=circled,
            ),
            MarkedGrid(done, "Circled cells change halves", tints=(square - 1) // quarter),
        ]
    if method == "lux":
        letters, order = classic.lux_letters(n), Grid.filled(classic.siamese(n // 2))
        names = np.array(list(classic.LETTERS))[letters]
        return [
            MarkedGrid(order, "The letters", tints=letters, letters=names),
            MarkedGrid(order, "Their Siamese order", tints=letters),
            MarkedGrid(done, "Four numbers to a letter", tints=letters.repeat(2, 0).repeat(2, 1)),
        ]
    if method == "doubly-even":
        marked = classic.tile_diagonals(n) * 2 - 1
        plain = Grid.filled(np.arange(1, n * n + 1).reshape(n, n))
        return [
            MarkedGrid(plain, "Reading order", tints=marked),
            MarkedGrid(done, f"Shaded v becomes {n * n + 1} − v", tints=marked),
        ]
    if method == "siamese":
        runs = (square - 1) // n % 4
        return [
            MarkedGrid(
                done.keeping(square <= last), title, tints=np.where(square <= last, runs, -1)
            )
            for last, title in [
                (n, "Up and right"),
                (2 * n, "Down one, and on"),
                (n * n, "To the end"),
            ]
        ]
    if method == "bordered":
        edge = np.minimum(np.arange(n), np.arange(n)[::-1])
        rings = np.minimum(np.minimum.outer(edge, edge), max(0, (n - 3) // 2))
        titles = {rings.max(): "The core", max(0, rings.max() - 1): "A border", 0: "Every border"}
        return [
            MarkedGrid(done.keeping(rings >= k), title, tints=np.where(rings >= k, rings % 4, -1))
            for k, title in titles.items()
        ]
    if method == "chessboard":
        dark = np.indices(shape).sum(axis=0) % 2
        return [
            MarkedGrid(done.keeping(dark == 0), "Light cells count up", tints=dark - 1),
            MarkedGrid(done, "Dark cells count down", tints=dark - 1),
        ]
    base = (n // special.least_factor(n)) ** 2 if method == "product" else n
    high, low = np.divmod(square - 1, base)
    return [
        MarkedGrid(Grid.filled(high), "High digits", tints=high % 2 - 1),
        MarkedGrid(Grid.filled(low), "Low digits", tints=low % 2 * 2 - 1),
        MarkedGrid(done, f"{base} × high + low + 1"),
    ]
