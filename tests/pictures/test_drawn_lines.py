"""A figure's picture, measured as it is drawn: its lines are its rules, and nothing else."""

from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

import frenicle
from frenicle.pictures import svg
from frenicle.pictures.marks import MarkedGrid

SIZES = {
    "triangle": [2, 3, 6],
    "star": [5, 6, 7, 12],
    "cube": range(2, 8),
    "cycle": [3, 4, 9],
    "path": [1, 2, 5],
}
PROBLEMS = [
    *(frenicle.problem(family, size) for family, sizes in SIZES.items() for size in sizes),
    *(frenicle.problem("star", size, step=step) for size, step in [(7, 3), (9, 4), (12, 5)]),
    *map(frenicle.labelling, [nx.petersen_graph(), nx.complete_graph(5), nx.complete_graph(6)]),
    frenicle.read_problem(Path(__file__).parents[2] / "examples" / "rings.toml"),
]


def cells_crossed(problem):
    """For each line in the picture, the circles that it enters."""
    drawn = ElementTree.fromstring(svg.draw(MarkedGrid(problem.clues), 100))
    circles = drawn.findall(".//{*}circle")
    centres = np.array([(circle.get("cx"), circle.get("cy")) for circle in circles], dtype=float)
    for stroke in drawn.findall("{*}polyline"):
        line = np.array([point.split(",") for point in stroke.get("points").split()], dtype=float)
        starts, spans = line[:-1, None], np.diff(line, axis=0)[:, None]
        along = ((centres - starts) * spans).sum(axis=2) / (spans**2).sum(axis=2)
        nearest = starts + along.clip(0, 1)[..., None] * spans
        distances = np.linalg.norm(centres - nearest, axis=2).min(axis=0)
        yield np.flatnonzero(distances <= float(circles[0].get("r"))).tolist()


@pytest.mark.parametrize("problem", PROBLEMS, ids=str)
def test_each_rule_is_a_line_through_its_own_circles_alone(problem):
    rules = [sorted(cells) for rule in problem.totals for cells in rule.groups.cells().tolist()]
    drawn = sorted(cells_crossed(problem))
    if problem.family == "figure":  # rings are no straight lines
        rules = []
    assert drawn == sorted(rules)
