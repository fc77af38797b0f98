"""Sifting and averaging against brute force, by every engine that can be wrapped in them."""

import random
from functools import cache
from itertools import product

import brute
import networkx as nx
import pytest
from seeds import later, one_in, seeds

import frenicle
from frenicle.solver.counting import engines, job, listing, sifting
from frenicle.solver.counting.request import Request

FAMILIES = [
    ("blocks", 3, "1..9"),
    ("semimagic", 3, "1..10"),
    ("magic", 3, "1..13"),
    ("blocks", "2x4", "1..8"),
    ("semimagic", 3, "1..9"),
    ("blocks", "2x3", "1,2,3,5,8,9,11"),
]
RULES = [
    ("{a} < {b}", lambda a, b, c, s: a < b),
    ("odd({a})", lambda a, b, c, s: a % 2),
    ("{a} + {b} > 2*{c}", lambda a, b, c, s: a + b > 2 * c),
    ("{a} + {b} = 2*{c}", lambda a, b, c, s: a + b == 2 * c),
    ("{a} + {b} = 10", lambda a, b, c, s: a + b == 10),
    ("{a} = 2", lambda a, b, c, s: a == 2),
    ("{a}*{b} > S", lambda a, b, c, s: a * b > s),
    ("{a}*{b} = 2*{c}", lambda a, b, c, s: a * b == 2 * c),
    ("abs({a} - {b}) = 2 or not {c} % 3 = 0", lambda a, b, c, s: abs(a - b) == 2 or c % 3),
    ("max({a}, {b}) > {c} + S % 4", lambda a, b, c, s: max(a, b) > c + s % 4),
    ("even(S)", lambda a, b, c, s: s % 2 == 0),
    ("{a} - {c} in [1, 2, 5]", lambda a, b, c, s: a - c in (1, 2, 5)),
    ("different({a} + 1, {b}, 2*{c})", lambda a, b, c, s: len({a + 1, b, 2 * c}) == 3),
]


@cache
def solutions_of(family, size, values, repeats=False):
    return brute.solutions(frenicle.problem(family, size, values=values, repeats=repeats))


def images(grid, up_to, both):
    if up_to == "none":
        return {grid}
    starts = {grid}
    if up_to == "complement":
        starts.add(tuple(tuple(both - value for value in row) for row in grid))
    if up_to == "torus":
        shifts = product(range(len(grid)), range(len(grid[0])))
        starts = {tuple(row[j:] + row[:j] for row in grid[i:] + grid[:i]) for i, j in shifts}
    return set().union(*map(brute.images, starts))


def least(grids, up_to, both):
    grids = set(grids)
    return {min(images(grid, up_to, both) & grids) for grid in grids}


def counts(grids, up_to, both):
    return len(grids), len(least(grids, "dihedral", both)), len(least(grids, up_to, both))


def rows(grids, key, up_to, both):
    parts = {}
    for grid in grids:
        parts.setdefault(key(grid), []).append(grid)
    return sorted((name, *counts(part, up_to, both)) for name, part in parts.items())


def only(monkeypatch, engine, keeping):
    """Have this approach taken, whatever the others cost."""

    def chosen(request, name, stop):
        ways = [way for way in engines.approaches(request, engine) if not way.refusal]
        yield next(way for way in ways if way.loosening and way.loosening.keeping is keeping)

    monkeypatch.setattr(job, "leaders", chosen)
    monkeypatch.setattr(listing, "leaders", chosen)


@seeds(len(FAMILIES), 600, thorough=16)
@one_in(3)
def test_sifted_counts_and_lists(seed, monkeypatch):
    rng = random.Random(seed)
    family, size, values = FAMILIES[seed % len(FAMILIES)]
    grids, bare = solutions_of(family, size, values), frenicle.problem(family, size, values=values)
    texts, both = [], bare.values.items[0] + bare.values.items[-1]
    for text, holds in [RULES[seed % len(RULES)], *rng.sample(RULES, rng.random() < 0.3)]:
        cells = rng.sample(range(bare.cells), 3)
        texts.append(text.format(**dict(zip("abc", map(bare.figure.symbol, cells), strict=True))))
        grids = {g: s for g, s in grids.items() if holds(*(sum(g, ())[c] for c in cells), s)}
    problem = frenicle.problem(family, size, values=values, rules=texts)
    ways = [
        w for w in engines.approaches(Request(problem).restated) if w.loosening and not w.refusal
    ]
    assert ways or not grids or Request(problem).restated.problem.constraints == bare.constraints
    monkeypatch.setattr(sifting, "BLOCK", rng.choice([64, 4096]))
    monkeypatch.setattr("frenicle.solver.counting.cells.tiny.MAX_ENTRIES", rng.choice([0, 10**6]))
    own_complement = "," not in values
    for way in rng.sample(ways, min(2, len(ways))):
        only(monkeypatch, way.engine, way.loosening.keeping)
        up_to = rng.choice(["none", "dihedral", "torus", *["complement"][:own_complement]])
        where, (r, c) = (texts, way.engine, up_to), (rng.randint(1, 2), rng.randint(1, 3))
        found = frenicle.count(problem, up_to=up_to, by_cell=(r, c))
        assert (found.raw, found.distinct, found.classes) == counts(grids, up_to, both), where
        for own, key in (
            (found.by_sum, grids.get),
            (found.by_cell, lambda g, r=r, c=c: g[r - 1][c - 1]),
        ):
            assert [tuple(vars(row).values()) for row in own] == rows(grids, key, up_to, both), (
                where
            )
        listed = [tuple(map(tuple, s)) for s in frenicle.solutions(problem, up_to=up_to)]
        assert sorted(listed) == sorted(least(grids, up_to, both)), where
        bounds = list(bare.values.items[-2:])
        found = frenicle.count(problem, bound=bounds)
        wanted = [
            counts([g for g in grids if max(map(max, g)) <= b], "dihedral", 0) for b in bounds
        ]
        assert [(row.raw, row.distinct, row.classes) for row in found.by_bound] == wanted, where


@pytest.mark.parametrize(
    ("family", "size", "values", "repeats", "up_to", "asked"),
    [
        ("blocks", 3, "1..9", False, "complement", {}),
        later("blocks", 3, "1..10", False, "complement", {"sums": "17,22,23,27"}),
        ("blocks", "2x4", "1..8", False, "complement", {"engine": "sweep"}),
        ("semimagic", 3, "1..11", False, "complement", {"engine": "lines"}),
        ("blocks", 3, "0..2", True, "complement", {}),
        ("semimagic", 3, "0..3", True, "complement", {"sums": "4..7"}),
        ("semimagic", 3, "0..3", True, "torus", {}),
        ("blocks", "2x4", "0..2", True, "torus", {}),
        ("none", "2x3", "0..2", True, "complement", {}),
        ("semimagic", 3, "1..10", False, "torus", {}),
    ],
)
@one_in(3)
def test_moves_that_keep_the_problem_need_no_look_at_any_square(
    monkeypatch, family, size, values, repeats, up_to, asked
):
    monkeypatch.setattr("frenicle.solver.counting.cells.tiny.MAX_ENTRIES", 0)
    monkeypatch.delattr("frenicle.solver.counting.reckoning.Reckoning.look_at")
    problem = frenicle.problem(family, size, values=values, repeats=repeats)
    found = frenicle.count(problem, up_to=up_to, **asked)
    both, sums = problem.values.items[0] + problem.values.items[-1], {r.sum for r in found.by_sum}
    grids = solutions_of(family, size, values, repeats)
    grids = {grid: total for grid, total in grids.items() if "sums" not in asked or total in sums}
    assert (found.raw, found.distinct, found.classes) == counts(grids, up_to, both)
    assert [tuple(vars(r).values()) for r in found.by_sum if r.raw] == rows(
        grids, grids.get, up_to, both
    )


@pytest.mark.parametrize(
    ("problem", "up_to"),
    [(frenicle.blocks(5, rules=["r1c1 < r2c2"]), "dihedral"), (frenicle.blocks(5), "complement")],
)
def test_a_checkpoint_resumes(tmp_path, problem, up_to):
    how = {"up_to": up_to, "checkpoint": tmp_path / "count.db"}
    assert frenicle.count(problem, **how) == frenicle.count(problem, **how)


def test_the_labellings_of_k8_with_repeats():
    """Those with 0 and 1 and one sum at each vertex are the regular graphs (OEIS A005176)."""
    problem = frenicle.labelling(
        nx.complete_graph(8), "vertex-magic", vertices=False, values="0..1", repeats=True
    )
    assert frenicle.count(problem).distinct == 22


@pytest.mark.parametrize(
    ("problem", "how", "wanted"),
    [
        (("blocks", 6, ["r1c1 < r6c6"]), {}, (22_042_368, 5_510_592)),
        (("most-perfect", 8, ["r1c1 < r1c2"]), {}, (1_474_560, 368_640)),
        (("blocks", 6, []), {"up_to": "complement"}, (44_084_736, 5_510_592, 3_055_392)),
        (("most-perfect", 8, []), {"up_to": "torus"}, (2_949_120, 368_640, 5_760)),
        later(("blocks", 7, ["r1c1 + r4c4 > r1c7 + 30"]), {}, (10_968_960, 2_472_448)),
        *(
            pytest.param(problem, {}, wanted, marks=pytest.mark.slow)
            for problem, wanted in [
                (("blocks", 7, ["odd(r4c4)"]), (13_920_768, 1_740_096)),
                (("blocks", 8, ["r1c1 + r8c8 > 2*r1c8 + 40"]), (69_750_136_800, 25_245_074_304)),
                (("magic", 5, ["r1c1 < r5c5"]), (1_101_220_896, 275_305_224)),
            ]
        ),
    ],
    ids=str,
)
@one_in(3)
def test_counts_that_separate_programs_gave(problem, how, wanted):
    family, size, rules = problem
    found = frenicle.count(frenicle.problem(family, size, rules=rules), **how)
    assert (found.raw, found.distinct, found.classes)[: len(wanted)] == wanted
