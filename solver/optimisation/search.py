"""One search for the best completion, and the facts that its strategies go by."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from frenicle.models.checking.arithmetic import solves
from frenicle.models.constraints import Comparison
from frenicle.models.constructions.hints import variants
from frenicle.models.errors import InputError, LimitError
from frenicle.models.lowering.restating import restated
from frenicle.models.numbers import Array, Number
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem
from frenicle.models.values import Domain, Values, is_sparse
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import MAX_SMALL_CELLS, Options
from frenicle.solver.optimisation.objective import Cost
from frenicle.solver.optimisation.record import Record
from frenicle.solver.optimisation.relaxing import least_of
from frenicle.solver.presolve import bounding
from frenicle.solver.presolve.caps import capped
from frenicle.solver.presolve.deduction import Deduced
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.presolve.space import MAX_BLANKS, space_of
from frenicle.solver.runtime.stop import Stop

MAX_ALGEBRA_CELLS = 144
"""With listed values, the equations are solved only up to this size."""


class NoSolutionError(Exception):
    """It is proved that the problem has no solution at all."""


class Search:
    """The restated problem and its cost. Whatever is found or proved goes into the record."""

    def __init__(self, problem: Problem, record: Record, options: Options, stop: Stop) -> None:
        self.problem = problem = problem if options.engine == "cpsat" else restated(problem).problem
        self.record, self.stop = record, stop
        self.options = replace(options, tidy=not is_sparse(problem.values))
        self.is_small = problem.cells <= MAX_SMALL_CELLS
        self.is_endless = isinstance(problem.values, Domain)
        self.blanks = int((~problem.clues.given).sum())
        space = None
        if problem.cells <= MAX_ALGEBRA_CELLS or (self.is_endless and self.blanks <= MAX_BLANKS):
            space = space_of(problem, stop)
        if isinstance(space, Impossible):
            raise NoSolutionError
        self.freedom = self.blanks if space is None else len(space.lattice.basis)
        """How many cells the linear equations leave free."""
        self.cost = Cost(record.objective, problem, space)
        self._listings: dict[Number | None, Problem | None] = {}

    def offer(self, grid: Array) -> None:
        """Keep a solution, or an image of it that is better."""
        if not solves(self.problem, grid):
            raise RuntimeError(f"a completion of {self.problem} failed its check")
        self.record.keep(self.cost.of(grid), grid)
        for image in () if self.record.is_optimal else variants(self.problem, grid):
            cost = self.cost.of(image)
            if self.record.is_beaten_by(cost) and solves(self.problem, image):
                self.record.keep(cost, image.copy())

    def prove(self, bound: Number) -> None:
        """Note that no solution costs less than this."""
        scale = self.cost.scale
        self.record.prove(bound if scale is None else scale.number(math.ceil(scale.code(bound))))

    def rule_out(self, cost: Number) -> None:
        """Note that no solution has this cost or less. The cost is on the scale."""
        assert self.cost.scale is not None
        self.prove(cost + self.cost.scale.step)

    def exhausted(self) -> None:
        """Note that no solution beats the best so far."""
        if self.record.cost is None:
            raise NoSolutionError
        self.record.prove(self.record.cost)

    def tried(self, problem: Problem, patience: float) -> Outcome | None:
        """Complete a narrower problem, and keep its solution. Return None if it is undecided."""
        try:
            found = solve(problem, self.stop, replace(self.options, patience=patience))
        except LimitError:
            self.stop.check()
            return None
        if isinstance(found, Solved):
            self.offer(found.grid)
        return found

    @property
    def listed(self) -> Problem | None:
        """The problem on a list of values that holds every solution as good as the best so far."""
        if not self.is_endless:
            return self.problem
        if (cost := self.record.cost) not in self._listings:
            values = self._values_of(self.problem if cost is None else self.cost.at_most(cost))
            self._listings[cost] = None if values is None else replace(self.problem, values=values)
        return self._listings[cost]

    def _values_of(self, problem: Problem) -> Values | None:
        with suppress(InputError):
            return bounding.finite(problem, self.stop).values
        assert isinstance(problem.values, Domain)
        if problem.values.least is None:
            return None
        # No value is negative, so a bound on their total bounds each.
        blanks = np.flatnonzero(~problem.clues.given).tolist()
        tops = capped(problem, problem.clues.entries(), dict.fromkeys(blanks, math.inf))
        caps = [
            Comparison((Polynomial.total([cell]), Polynomial.number(int(top))), "<=")
            for cell, top in zip(blanks, tops, strict=True)
            if top < math.inf
        ]
        held = replace(problem, constraints=(*problem.constraints, *caps))
        if (least := least_of(-Polynomial.total(range(problem.cells)), held)) is not None:
            with suppress(InputError):
                top = max(0, math.floor(-least))
                return bounding.up_to(problem, Deduced(problem.clues, {}), top).values
        return None
