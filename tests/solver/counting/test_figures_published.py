"""Published counts of figures, each with its source in tests/data/figures.csv."""

import csv
from itertools import groupby

import networkx as nx
import pytest
from places import DATA, ROOT
from seeds import later, one_in

import frenicle

ROWS = list(csv.DictReader((DATA / "figures.csv").read_text().splitlines()))

# The largest size for CP-SAT too, for the sweep too, for every run, and for the slow tests.
SIZES = {
    "star": (6, 9, 10, 14),
    "cycle": (6, 9, 11, 14),
    "path": (4, 8, 10, 13),
    "triangle": (4, 6, 7, 9),
    "triangle-blocks": (3, 4, 5, 6),
    "hexagon": (0, 3, 3, 3),
    "cube": (0, 3, 3, 3),
    "antimagic": (3, 0, 4, 4),
    "heterosquare": (2, 0, 3, 3),
    "magic": (3, 4, 4, 4),
}


def cases():
    def key(row):
        return (
            row["family"],
            row["size"],
            row["step"],
            row["values"],
            row["up_to"],
            bool(row["sum"]),
        )

    for (family, size, *rest), rows in groupby(ROWS, key):
        cpsat, sweep, quick, slow = (int(size) <= most for most in SIZES[family])
        positive = rest[1] == "positive"
        engines = ["cells"] + ["cpsat"] * (cpsat and not positive) + ["sweep"] * sweep
        if slow:
            name = " ".join(filter(None, [family, size, *rest[:3], "by sum" * rest[3]]))
            yield pytest.param(
                list(rows), engines, id=name, marks=[] if quick else pytest.mark.slow
            )


@pytest.mark.parametrize(("rows", "engines"), list(cases()))
@one_in(3)
def test_count(rows, engines):
    first = rows[0]
    options = {"values": first["values"], "step": first["step"] or None}
    problem = frenicle.problem(first["family"], first["size"], **options)
    sums = [int(row["sum"]) for row in rows] if first["sum"] else None
    for engine in engines:
        found = frenicle.count(problem, sums=sums, up_to=first["up_to"], engine=engine)
        classes = [row.classes for row in found.by_sum] if sums else [found.classes]
        assert classes == [int(row["classes"]) for row in rows], engine


def test_the_three_counts_of_a_triangle():
    found = frenicle.count(frenicle.problem("triangle", 4), up_to="all")
    assert (found.raw, found.distinct, found.classes) == (864, 144, 18)


@pytest.mark.thorough
def test_cpsat_agrees_on_part_of_the_antimagic_squares_and_heterosquares():
    for problem in [
        frenicle.problem("antimagic", 4, clues="2 15 5 13; 16 . . .; . . . .; . . . ."),
        frenicle.problem("heterosquare", 3, clues="1 . .; . 9 .; . . 4"),
    ]:
        counts = [frenicle.count(problem, engine=engine).raw for engine in ("cells", "cpsat")]
        assert counts[0] == counts[1] > 0


@pytest.mark.parametrize(("order", "product"), [(3, 216), later(4, 5040)])
def test_the_least_product(order, product):
    """OEIS A114060."""
    found = frenicle.complete(frenicle.problem("multiplicative", order), smallest_sum=True)
    assert found.sum == product and frenicle.check(found.square, family="multiplicative")


@pytest.mark.parametrize("engine", ["cells", "cpsat"])
def test_products_are_counted_by_product(engine):
    found = frenicle.count(
        frenicle.problem("multiplicative", 3), sums=[64, 215, 216, 1000], engine=engine
    )
    assert [row.raw for row in found.by_sum] == [0, 0, 8, 8]


@pytest.mark.parametrize(("name", "distinct"), [("sujiko", 1), ("rings", 4), ("paired-rows", 96)])
def test_the_examples(name, distinct):
    problem = frenicle.read_problem(ROOT / "examples" / f"{name}.toml")
    for engine in ("cells", "cpsat"):
        assert frenicle.count(problem, engine=engine).distinct == distinct


@pytest.mark.parametrize("kind", ["edge-magic", "vertex-magic"])
def test_a_graph_that_is_a_cycle(kind):
    assert frenicle.count(frenicle.labelling(nx.cycle_graph(7), kind)).distinct == 118


def test_a_graph_with_too_many_automorphisms_to_list():
    """A star's centre is 1, n + 1 or 2n + 1, and each ray may be turned round."""
    problem = frenicle.labelling(nx.star_graph(9))
    assert frenicle.count(problem).distinct == 3 * 2**9
    listed = list(frenicle.solutions(problem, limit=40))
    assert [frenicle.canonical(one) for one in listed] == listed
    assert frenicle.count(problem, by_cell=(1, 1)).by_cell[0].distinct == 2**9


def test_the_edges_of_a_complete_bipartite_graph_are_a_semimagic_square():
    problem = frenicle.labelling(nx.complete_bipartite_graph(3, 3), "vertex-magic", vertices=False)
    found = frenicle.count(problem)
    assert (found.raw, found.distinct) == (72, 1)


@pytest.mark.parametrize("name", ["triangle 3", "cycle 4"])
def test_a_formula_agrees_with_the_search(name):
    problem = frenicle.problem(*name.split(), values="positive")
    series, found = frenicle.formula(problem), frenicle.count(problem, sums="9..24", engine="cells")
    assert [series.distinct[row.sum] for row in found.by_sum] == [r.distinct for r in found.by_sum]


@pytest.mark.parametrize(("name", "count"), [("star 11", 53_528), ("antimagic 4", 1_198_840)])
def test_an_estimate(name, count):
    found = frenicle.estimate(frenicle.problem(*name.split()), samples=60, seed=1)
    assert abs(found.distinct - count) < 4 * found.stderr < count
