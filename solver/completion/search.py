"""Finding one completion from finitely many values, or a proof that there is none.

After deduction the methods take turns. Effort is counted in steps, not seconds, each attempt has a
random stream of its own, and the earliest attempt that succeeds wins. So the answer depends on the
seed alone, however many workers there are.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from frenicle.models.checking.arithmetic import solves
from frenicle.models.errors import LimitError
from frenicle.models.problem import Problem
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.table import METHODS, Method
from frenicle.solver.completion.task import Options, Task, Turn
from frenicle.solver.presolve.deduction import Deduced, deduce
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.scheduler import running
from frenicle.solver.runtime.stop import Stop

FIRST_EFFORT = 0.01
AHEAD = 64
"""How many attempts may be begun while an earlier one still runs."""
MAX_SHARED_CELLS = 2 * 10**6
"""An attempt on a larger grid needs so much memory that it runs alone."""

Attempt = tuple[Method, int, float, np.random.Generator]


def find(problem: Problem, stop: Stop, options: Options) -> Outcome:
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
    task = Task(replace(problem, clues=grid), deduced.sums, replace(options, avoid=avoid))
    attempts = _attempts(task)
    # Most grids fall to the first attempt, so that one runs alone.
    workers = options.workers if problem.cells <= MAX_SHARED_CELLS else 1
    outcome = _first(task, itertools.islice(attempts, 1 if workers > 1 else None), 1, stop)
    if outcome is None and (outcome := _first(task, attempts, workers, stop)) is None:
        raise LimitError("the search gave up")
    if isinstance(outcome, Solved) and not solves(problem, outcome.grid):
        raise RuntimeError(f"a completion of {problem} failed its check")
    return outcome


def _attempts(task: Task) -> Iterator[Attempt]:
    streams = np.random.default_rng(task.options.seed or 0)
    methods = [each for each in METHODS[task.options.engine] if task.problem.has_only(each.kinds)]
    for round in itertools.count():
        effort = FIRST_EFFORT * 2 ** min(round, 20)
        if effort > task.options.patience:
            return
        for method in list(methods):
            if budget := method.budget(task, round, effort):
                yield method, round, budget, streams.spawn(1)[0]
                if method.once:
                    methods.remove(method)


def _first(task: Task, attempts: Iterator[Attempt], workers: int, stop: Stop) -> Outcome | None:
    """The outcome of the earliest attempt that has one. A proof of impossibility needs no turn."""
    found: list[Outcome] = []

    def run(attempt: Attempt, own: Stop, emit: Callable[[Outcome], None]) -> None:
        if outcome := attempt[0].attempt(task, Turn(*attempt[1:], own)):
            found.append(outcome)
            emit(outcome)

    def tasks() -> Iterator[partial[None]]:
        while not found and (attempt := next(attempts, None)):
            yield partial(run, attempt)

    with running(tasks(), workers, stop, AHEAD) as results:
        for result in results:
            if outcome := result or next((o for o in found if isinstance(o, Impossible)), None):
                return outcome
    return None
