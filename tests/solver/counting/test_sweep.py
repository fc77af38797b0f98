"""The sweep where its own mechanisms come into play. `test_engines.py` has it on small problems."""

import random
from collections import Counter

import brute
import numpy as np
import pytest
from seeds import one_in, seeds

import frenicle
from frenicle.solver.counting.gates import Probe
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.sweep import engine, kernel, tree, ways
from frenicle.solver.runtime.stop import Stop

MOST_PERFECT = {
    4: 48,
    8: 368640,
    12: 22295347200,
    16: 932242784256000,
    20: 144982397807493120000,
    24: 221340898613898982195200000,
    28: 21421302878528360015430942720000,
    32: 59225618198555209770663470432256000000,
}
"""OEIS A051235."""


@pytest.mark.parametrize(
    "order", [pytest.param(n, marks=[pytest.mark.slow] * (n > 20)) for n in MOST_PERFECT]
)
def test_most_perfect_squares(order):
    found = frenicle.count(frenicle.problem("most-perfect", order), engine="sweep")
    assert found.distinct == MOST_PERFECT[order]


def test_classes_under_a_large_group():
    problem = frenicle.problem("most-perfect", 16)
    found = frenicle.count(problem, up_to="all")
    assert found.classes * frenicle.group(problem).order == found.raw == 8 * MOST_PERFECT[16]
    assert len(set(frenicle.solutions(problem, up_to="all"))) == found.classes


@pytest.fixture
def sifting(monkeypatch):
    def sifted(system, stop, symmetry, sum_codes):
        return [ways.Way(system, True, symmetry, sum_codes)]

    monkeypatch.setattr(engine, "ways", sifted)


def clued(rng, family, shape, count, **options):
    """Clues from a solution, and now and then one of them changed."""
    bare = frenicle.problem(family, shape, **options)
    square = np.array(rng.choice(list(frenicle.solutions(bare, up_to="none", limit=3000))))
    cells, clues = rng.sample(range(square.size), count), np.full(shape, None)
    clues.flat[cells] = square.flat[cells].tolist()
    if rng.random() < 0.25:
        clues.flat[cells[0]] = rng.choice([v for v in bare.values.items if v not in clues])
    return frenicle.problem(family, shape, clues=clues.tolist(), **options)


@seeds(5, 100, thorough=11)
def test_sifting_matches_brute_force(seed, sifting):
    rng = random.Random(seed)
    family, shape = rng.choice(
        [("blocks", (3, 3)), ("blocks", (2, 4)), ("blocks", (3, 2)), ("semimagic", (3, 3))]
    )
    values = range(1, shape[0] * shape[1] + rng.randint(1, 2))
    problem = clued(rng, family, shape, rng.randint(1, 3), values=values)
    grids = brute.solutions(problem)
    found = frenicle.count(problem, engine="sweep", by_cell=(2, 2))
    assert (found.raw, found.distinct) == (len(grids), len(brute.representatives(grids)))
    assert {row.sum: row.raw for row in found.by_sum} == Counter(grids.values())
    assert {row.value: row.raw for row in found.by_cell} == Counter(grid[1][1] for grid in grids)
    listed = frenicle.solutions(problem, engine="sweep", up_to="none")
    assert sorted(tuple(map(tuple, square)) for square in listed) == sorted(grids)


@seeds(2, 60, thorough=6)
def test_sifting_matches_the_bare_model(seed, sifting):
    rng = random.Random(seed)
    family, shape = rng.choice(
        [("blocks", (4, 4)), ("blocks", (5, 3)), ("most-perfect", (4, 4)), ("pandiagonal", (5, 5))]
    )
    problem = clued(rng, family, shape, rng.randint(2, 4) + 2 * (shape == (5, 5)))
    own = frenicle.count(problem, engine="sweep")
    bare = frenicle.count(problem, engine="cpsat", symmetry=False)
    assert (own.raw, own.distinct, own.by_sum) == (bare.raw, bare.distinct, bare.by_sum)


@seeds(3, 40, thorough=1)
@one_in(3)
def test_both_ways_agree_on_large_grids(seed):
    rng = random.Random(seed)
    family, shape = [("blocks", (6, 6)), ("most-perfect", (12, 12)), ("blocks", (7, 5))][seed % 3]
    request = Request(clued(rng, family, shape, rng.randint(1, 4)))
    direct, sifted = (
        engine.SweepEngine(request, {"sifted": way, "level": 0, "pieces": 1}, Stop()).tally(
            0, Stop()
        )
        for way in (False, True)
    )
    assert direct == sifted


def test_a_full_store_of_structures_changes_nothing(monkeypatch):
    monkeypatch.setattr(tree, "KEPT", kernel.BUCKETS + 4000)
    assert frenicle.count(frenicle.blocks(6), engine="sweep").distinct == 5_510_592


@pytest.mark.parametrize("level", [0, 2, 5, 9])
def test_any_split_gives_the_same_count(level, monkeypatch):
    monkeypatch.setattr(Probe, "cut", lambda self, piece: {"level": level, "pieces": 7})
    assert frenicle.count(frenicle.blocks(6), engine="sweep", workers=2).distinct == 5_510_592


def test_a_checkpoint_keeps_its_engine_and_its_way(tmp_path, monkeypatch, sifting):
    problem = clued(random.Random(3), "blocks", (5, 5), 1)
    monkeypatch.setattr(Probe, "cut", lambda self, piece: {"level": 3, "pieces": 9})

    def interrupt(done, total):
        if done == 4:
            raise KeyboardInterrupt

    how = {"checkpoint": tmp_path / "count.db", "workers": 1}
    with pytest.raises(KeyboardInterrupt):
        frenicle.count(problem, engine="sweep", progress=interrupt, **how)
    monkeypatch.undo()
    seen = []
    resumed = frenicle.count(problem, progress=lambda *now: seen.append(now), **how)
    assert resumed.engine == "sweep" and seen[0] >= (4, 9) and seen[-1] == (9, 9)
    assert resumed.by_sum == frenicle.count(problem, engine="cells").by_sum != ()


@pytest.mark.parametrize("size", ["1x300", "301x1"])
def test_rules_that_make_all_cells_equal(size):
    assert frenicle.count(frenicle.semimagic(size), engine="sweep").raw == 0
