"""Ranges of sums and of bounds: the series, each search and brute force must all agree."""

import math
import random
from fractions import Fraction
from unittest import mock

import brute
import pytest
from seeds import one_in, seeds
from test_engines import orbit_leaders

import frenicle
from frenicle.models.values import Pool
from frenicle.solver.counting.averaging import is_worth_averaging
from frenicle.solver.counting.engines import ENGINES, series_advice
from frenicle.solver.counting.forecast import log_solutions
from frenicle.solver.counting.request import Request

SEARCHES = [("cells", True), ("cells", False), ("cpsat", True), ("blocks", True), ("lines", True)]


def random_rules(rng):
    """A family on a small grid, and as often as not a rule that rotation does not keep."""
    sizes = {
        "blocks": [(2, 2), (2, 3), (3, 2)],
        "semimagic": [(2, 2), (2, 3), (1, 3)],
        "magic": [(3, 3)],
    }
    family = rng.choice(["blocks", "blocks", *sizes])
    shape = rng.choice(sizes[family])
    cells = [(r + 1, c + 1) for r in range(shape[0]) for c in range(shape[1])]
    rules = []
    for _ in range(rng.choice([0, 1, 1, 2])):
        own = rng.sample(cells, rng.randint(1, 3))
        line = 4 if family == "blocks" else shape[1]
        share = rng.choice([Fraction(len(own), line), Fraction(1, 2), Fraction(1, 3)])
        amount = rng.choice(
            [{"multiple": share}, {"multiple": share}, {"equals": rng.randint(2, 5)}]
        )
        rules.append(frenicle.rule(own, **amount))
    repeats = family != "blocks" or rng.random() < 0.5
    return family, shape, {"rules": rules, "repeats": repeats}


def counted(problem, grids):
    return len(grids), len(brute.representatives(grids)), len(orbit_leaders(problem, grids))


def each_engine(problem, **asked):
    """The count by every engine that takes it. No search is spared for being tiny."""
    sweeps = [("sweep", True), ("sweep", False)] if problem.distinct else []
    for engine, symmetry in [("series", True), *SEARCHES, *sweeps]:
        try:
            with mock.patch("frenicle.solver.counting.cells.tiny.MAX_ENTRIES", 0):
                yield frenicle.count(
                    problem, engine=engine, symmetry=symmetry, up_to="all", **asked
                )
        except frenicle.InputError as refusal:
            assert engine in ("blocks", "lines") or "two sums" in str(refusal)


def rows(table):
    return [(row.raw, row.distinct, row.classes) for row in table]


@seeds(3, 50, thorough=21)
@one_in(3)
def test_by_sum(seed):
    rng = random.Random(seed)
    (family, shape, options), least = random_rules(rng), rng.randint(0, 1)
    problem = frenicle.problem(family, shape, values=["nonnegative", "positive"][least], **options)
    first = 4 * least + 5 * (not options["repeats"])
    sums = range(first, first + (3 if family == "magic" else 5), rng.choice([1, 1, 2]))
    listed = frenicle.problem(family, shape, values=range(least, sums[-1] + 2), **options)
    grids = {grid: total for grid, total in brute.solutions(listed).items() if total in sums}
    wanted = [counted(listed, {g: s for g, s in grids.items() if s == total}) for total in sums]
    for found in each_engine(problem, sums=sums):
        assert [row.sum for row in found.by_sum] == list(sums)
        assert rows(found.by_sum) == wanted, (found.engine, problem)
        assert (found.raw, found.distinct, found.classes) == counted(listed, grids), found.engine
    made = frenicle.formula(problem, up_to="all")
    assert [(made.raw[n], made.distinct[n], made.classes[n]) for n in sums] == wanted


@seeds(2, 34, thorough=14)
def test_by_bound(seed):
    rng = random.Random(100 + seed)
    (family, shape, options), least = random_rules(rng), rng.randint(0, 1)
    options["sum"] = rng.choice([None, None, 12])
    problem = frenicle.problem(family, shape, values=["nonnegative", "positive"][least], **options)
    bounds = range(rng.randint(0, 2), 6 if options["repeats"] else 9)
    listed = frenicle.problem(family, shape, values=range(least, bounds.stop), **options)
    grids = brute.solutions(listed)
    wanted = [
        counted(listed, {g: s for g, s in grids.items() if max(map(max, g)) <= bound})
        for bound in bounds
    ]
    for found in each_engine(problem, bound=bounds):
        assert rows(found.by_bound) == wanted, (found.engine, problem)
        assert (found.raw, found.distinct, found.classes) == wanted[-1]
    for found in each_engine(problem, bound=bounds[-2]):
        assert rows(found.by_bound) == wanted[-2:-1], (found.engine, problem)
    made = frenicle.formula(problem, by="bound", up_to="all")
    assert [(made.raw[n], made.distinct[n], made.classes[n]) for n in bounds] == wanted


@pytest.mark.parametrize(
    "options",
    [
        {"values": "primes"},
        {"values": "1..12"},
        {"values": "1,1,2,2,3,3,4,5,6"},
        {"values": "nonnegative", "clues": "0 . .; . . ."},
        {"values": "positive", "clues": ". 2 .; . . .", "repeats": True},
        {"values": "1/2..4:1/2"},
    ],
    ids=str,
)
def test_one_search_serves_a_range_as_a_search_for_each_sum_would(options):
    sums = range(8, 40, 3) if options["values"] == "primes" else range(7, 20, 2)
    each = [frenicle.count(frenicle.blocks("2x3", sum=total, **options)) for total in sums]
    found = frenicle.count(frenicle.blocks("2x3", **options), sums=sums)
    assert [(row.raw, row.distinct) for row in found.by_sum] == [(c.raw, c.distinct) for c in each]
    assert found.raw == sum(c.raw for c in each) > 0


def test_sums_and_a_bound_together():
    found = frenicle.count(frenicle.blocks(3, values="positive"), sums="17..19", bound="8..9")
    assert [row.distinct for row in found.by_sum] == [5, 5, 8]
    assert [row.distinct for row in found.by_bound] == [0, 18]


def test_with_repeats_a_search_looks_at_no_square(monkeypatch):
    problem = frenicle.magic(4, values="0..3", repeats=True)
    looked_at = frenicle.count(problem, by_cell=(1, 1), up_to="all")
    monkeypatch.delattr("frenicle.symmetry.classes.Classes.first")
    assert is_worth_averaging(Request(problem))
    found = frenicle.count(problem, up_to="all")
    assert rows(found.by_sum) == rows(looked_at.by_sum)
    assert (found.distinct, found.classes) == (looked_at.distinct, looked_at.classes)


@pytest.mark.parametrize("engine", ["series", "cells"])
def test_a_stopped_count_resumes_from_its_checkpoint(tmp_path, engine):
    problem, path = frenicle.blocks(3, values="nonnegative", repeats=True), tmp_path / "count.db"

    def interrupt(done, total):
        if done >= 2:
            raise KeyboardInterrupt

    how = {"sums": "0..30", "engine": engine, "workers": 1}
    with pytest.raises(KeyboardInterrupt):
        frenicle.count(problem, checkpoint=path, progress=interrupt, **how)
    seen = []
    found = frenicle.count(problem, checkpoint=path, progress=lambda *at: seen.append(at), **how)
    assert found == frenicle.count(problem, **how) and seen[0][0] >= 2
    with pytest.raises(frenicle.InputError, match="another count"):
        frenicle.count(problem, bound="0..30", checkpoint=path)


def test_a_series_checkpoint_serves_other_sums_and_the_formula(tmp_path):
    problem, path = frenicle.blocks(3, values="positive"), tmp_path / "count.db"
    frenicle.count(problem, sums="16..20", engine="series", checkpoint=path)
    with mock.patch.object(ENGINES["series"], "tally", None):
        assert frenicle.count(problem, sums=[300], checkpoint=path).distinct == 8_452_476_082
        assert frenicle.formula(problem, checkpoint=path).distinct[300] == 8_452_476_082


@pytest.mark.parametrize(("total", "engine"), [(18, "cells"), (300, "series"), (10**18, "series")])
def test_auto_goes_by_the_likely_cost(total, engine):
    assert frenicle.count(frenicle.blocks(3, values="positive", sum=total)).engine == engine


def test_a_bound_that_cannot_bind_leaves_the_count_to_a_series():
    grids = frenicle.blocks(3, values="positive")
    free = frenicle.count(grids, sums="16..300")
    for bound in (294, "300..302"):
        bounded = frenicle.count(grids, sums="16..300", bound=bound)
        assert (bounded.engine, bounded.by_sum) == ("series", free.by_sum)
        assert {row.raw for row in bounded.by_bound} == {free.raw}
    corners = [
        frenicle.count(frenicle.blocks(2, values="positive"), sums=20, bound=b) for b in (13, 14)
    ]
    assert corners[1].raw - corners[0].raw == 24


def test_a_range_of_small_sums_is_not_called_hopeless():
    problem = frenicle.magic(5, values="nonnegative", repeats=True)
    assert log_solutions(Request(problem, sums=Pool(range(15)))) < math.log(1e12)


def test_a_search_is_told_why_no_series_serves():
    request = Request(frenicle.blocks(2, values="positive", sum=900), by_cell=0)
    assert "cannot count by cell" in series_advice(request)
    assert series_advice(Request(frenicle.blocks(2))) is None


def test_a_series_refuses_a_grid_past_its_limit():
    with pytest.raises(frenicle.InputError, match="144 cells"):
        frenicle.count(frenicle.blocks("5x29", values="positive"), bound=200, engine="series")
