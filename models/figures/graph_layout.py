"""A graph as a figure, whose cells are its vertices and edges."""

import cmath
import math
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from frenicle.models.figures.shapes import FigurePlan
from frenicle.models.numbers import Array

if TYPE_CHECKING:
    import networkx as nx


def graph_plan(
    graph: "nx.Graph[Any]",
    edge_magic: bool,
    vertices: bool,
    automorphisms: Callable[[Array], Iterable[Array]],
) -> FigurePlan:
    """Lay a graph out. The plan's keys number the vertices and then the edges.

    Each edge has a line if it is `edge_magic`, and otherwise each vertex has. The `vertices` may
    hold no values. `automorphisms` finds generators of the permutations that keep a matrix.
    """
    number = {node: k for k, node in enumerate(graph)}
    ends = {k: (number[u], number[v]) for k, (u, v) in enumerate(graph.edges(), len(number))}
    places = [f"vertex {node}" for node in graph] + [f"edge {u}–{v}" for u, v in graph.edges()]
    meeting = np.diag([2] * len(number) + [3] * len(ends))
    for edge, both in ends.items():
        meeting[edge, both] = meeting[both, edge] = 1
    first = 0 if vertices else len(number)
    lines: list[tuple[str, list[Hashable]]] = []
    for key in ends if edge_magic else range(len(number)):
        name = places[key].replace("{", "{{").replace("}", "}}")
        name = f"{name} with its {'ends' if key in ends else 'edges'}"
        lines.append((name, [*(first + np.flatnonzero(meeting[key, first:])).tolist()]))
    points = _points(len(number), ends)
    return FigurePlan(
        [range(len(number)), list(ends)] if vertices else [list(ends)],
        points.__getitem__,
        [move.item for move in automorphisms(meeting)],
        sorted(lines, key=lambda line: len(line[1])),
        column=lambda key: key - len(number) if key in ends else key,
        strokes=[(u, edge, v) for edge, (u, v) in ends.items()],
        places=places[first:],
    )


def _points(vertices: int, ends: dict[int, tuple[int, int]]) -> list[complex]:
    """Place the vertices round a circle, and each edge's label where the edge has most room."""
    points = [cmath.rect(1, 2 * math.pi * k / vertices - math.pi / 2) for k in range(vertices)]
    starts, stops = np.array(points)[np.array(list(ends.values()))].T
    for start, stop in zip(starts, stops, strict=True):
        tries = start + (stop - start) * np.array([0.5, 0.42, 0.58, 0.33, 0.67, 0.25, 0.75])
        if start == stop:
            tries = start * np.array([1.3, 1.6, 1.9])
        others = ((starts != start) | (stops != stop)) & (starts != stops)
        along = (tries[:, None] - starts[others]) / (stops - starts)[others]
        to_lines = np.abs(along - along.real.clip(0, 1)) * np.abs(stops - starts)[others]
        room = np.hstack([np.abs(tries[:, None] - points), 0.01 + 2 * to_lines]).min(axis=1)
        best = complex(tries[np.minimum(room, 2 / vertices).round(6).argmax()])
        points.append(best + 0.1 if np.isclose(best, points).any() else best)
    return points
