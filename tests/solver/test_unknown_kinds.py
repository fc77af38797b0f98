"""A kind of constraint that only CP-SAT and the checker know is never ignored by anything else."""

from dataclasses import dataclass, replace

import brute
import pytest

import frenicle
from frenicle.models.checking import arithmetic
from frenicle.models.lowering.cpsat import Model
from frenicle.models.lowering.system import System
from frenicle.solver.completion.table import METHODS
from frenicle.solver.completion.task import Options, Task
from frenicle.solver.completion.turns import attempts
from frenicle.solver.counting import fingerprints, request
from frenicle.solver.counting.engines import ENGINES
from frenicle.symmetry.complement import complement_holds


@dataclass(frozen=True)
class Rising:
    """Each of these cells is less than the next."""

    cells: tuple[int, ...]

    def holds(self, flat):
        return (flat[..., self.cells[:-1]] < flat[..., self.cells[1:]]).all(axis=-1)


def rising(problem, *cells):
    return replace(problem, constraints=(*problem.constraints, Rising(cells)))


@pytest.fixture
def taught(monkeypatch):
    """What an engineer who adds a kind must write: the model, the checker and the fingerprint."""
    add, keeps, beyond = Model.add, arithmetic.keeps, fingerprints.beyond_totals

    def add_rising(self, constraint):
        if not isinstance(constraint, Rising):
            return add(self, constraint)
        for low, high in zip(constraint.cells, constraint.cells[1:], strict=False):
            self.model.add(self.cells[low] < self.cells[high])

    def keeps_rising(constraint, grids, *rest):
        if not isinstance(constraint, Rising):
            return keeps(constraint, grids, *rest)
        return constraint.holds(grids.reshape(len(grids), -1))

    monkeypatch.setattr(Model, "add", add_rising)
    monkeypatch.setattr(arithmetic, "keeps", keeps_rising)
    monkeypatch.setattr(
        fingerprints, "beyond_totals", lambda c: c.cells if isinstance(c, Rising) else beyond(c)
    )


def test_the_three_that_must_handle_every_kind_fail_loudly_until_they_do(tmp_path):
    problem = rising(frenicle.magic(3), 0, 1)
    with pytest.raises(AssertionError, match="Rising"):
        frenicle.count(problem)
    with pytest.raises(AssertionError, match="Rising"):
        fingerprints.of_search(request.Request(problem))
    with pytest.raises(AssertionError, match="Rising"):
        arithmetic.solves(problem, frenicle.construct(3).__array__())


PLAIN = [
    frenicle.blocks(3),
    frenicle.semimagic(3),
    frenicle.magic(3, values="1..3", repeats=True),
    frenicle.magic(3, values="1..11", sum=18),
]


@pytest.mark.parametrize("plain", PLAIN, ids=str)
def test_every_engine_refuses_it_or_is_cpsat(taught, plain):
    problem = rising(plain, 0, 1)
    wanted = {grid for grid in brute.solutions(plain) if grid[0][0] < grid[0][1]}
    for engine in set(ENGINES) - {"cpsat"}:
        with pytest.raises(frenicle.InputError, match="a kind that it does not take"):
            frenicle.count(problem, engine=engine)
    found = frenicle.count(problem)
    assert (found.engine, found.raw) == ("cpsat", len(wanted))
    assert found.distinct == len(brute.representatives(wanted)) > 0
    assert {tuple(map(tuple, s)) for s in frenicle.solutions(problem, up_to="none")} == wanted


def test_the_symmetry_finder_and_the_samplers_refuse_it(taught):
    problem = rising(frenicle.magic(4), 0, 1)
    assert not complement_holds(System(problem))
    for job in (frenicle.group, frenicle.estimate, lambda p: frenicle.count(p, up_to="all")):
        with pytest.raises(frenicle.InputError):
            job(problem)


def test_a_checkpoint_tells_it_from_the_plain_problem(taught, tmp_path):
    plain, path = frenicle.blocks(3), tmp_path / "count.db"
    frenicle.count(rising(plain, 0, 1), checkpoint=path)
    for other in (plain, rising(plain, 1, 0)):
        with pytest.raises(frenicle.InputError, match="another count"):
            frenicle.count(other, checkpoint=path)


@pytest.mark.parametrize("order", [4, 12])
def test_only_cpsat_and_checked_constructions_get_a_turn(order):
    task = Task(rising(frenicle.magic(order), 0, 1), {}, Options(patience=10))
    used = {attempt.method.name for attempt in attempts(task, METHODS["auto"], seed=0)}
    assert used == {"sat", "disguises"}


@pytest.mark.parametrize("values", [None, "positive", "1..20"])
def test_a_completion_keeps_it(taught, values):
    grid = frenicle.complete(rising(frenicle.magic(4, values=values), 0, 1, 2, 3, 4)).grid
    assert grid[0] == sorted(grid[0]) and grid[0][3] < grid[1][0]


@pytest.mark.parametrize("values", [None, "integers"])
def test_a_grid_that_the_totals_force_is_still_held_to_it(taught, values):
    forced = frenicle.magic(3, clues="8 1 6; 3 5 .; . . .", values=values)
    assert frenicle.complete(rising(forced, 8, 7)).status == "solved"
    assert frenicle.complete(rising(forced, 7, 8)).status == "impossible"
