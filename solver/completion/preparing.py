"""Making a task of a problem, by working out first whatever needs no search."""

from dataclasses import replace

from frenicle.models.checking.arithmetic import solves
from frenicle.models.lowering.restating import restated
from frenicle.models.problem import Problem
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.task import MAX_SMALL_CELLS, Options, Task
from frenicle.solver.presolve.deduction import Deduced, deduce
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.stop import Stop


def prepared(problem: Problem, stop: Stop, options: Options) -> Task | Outcome:
    """Return what is left to search, or the outcome if deduction alone gives it.

    As the referee, CP-SAT gets the problem with nothing deduced.
    """
    refereeing = options.engine == "cpsat"
    deduced = Deduced(problem.clues, {}) if refereeing else deduce(problem, stop)
    if isinstance(deduced, Impossible):
        return deduced
    grid, avoid = deduced.grid, options.avoid
    if avoid is not None:
        if (avoid.numbers != grid.numbers)[avoid.given & grid.given].any():
            avoid = None
        elif not (avoid := avoid.keeping(~grid.given)).given.any():
            return Impossible()
    if grid.full and not refereeing:
        # Deduction reads only the linear equations.
        kept = not problem.leftover or solves(problem, grid.numbers)
        return Solved(grid.numbers) if kept else Impossible()
    left, options = replace(problem, clues=grid), replace(options, avoid=avoid)
    filled_some = (grid.given != problem.clues.given).any()
    if filled_some and problem.statements and problem.cells > MAX_SMALL_CELLS:
        # The new clues may settle statements. A small grid is searched as fast with them.
        found = restated(left, keep_sum=True)
        if found.broken:
            return Impossible()
        if len(found.problem.statements) < len(problem.statements):
            again = prepared(found.problem, stop, options)
            # A reason would speak of rules and clues that the user did not give.
            return Impossible() if isinstance(again, Impossible) else again
    return Task(left, deduced.sums, options)
