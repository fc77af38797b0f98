"""Finding one completion from finitely many values, or a proof that there is none.

After deduction the methods take turns. Each attempt has a random stream of its own, and the
earliest attempt that succeeds wins. So the answer depends on the seed alone, however many workers
there are.
"""

import itertools
from collections.abc import Callable, Iterator
from functools import partial

from frenicle.models.checking.arithmetic import solves
from frenicle.models.errors import LimitError
from frenicle.models.problem import Problem
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.preparing import prepared
from frenicle.solver.completion.table import METHODS
from frenicle.solver.completion.task import Options, Task
from frenicle.solver.completion.turns import Attempt, attempts
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.scheduler import running
from frenicle.solver.runtime.stop import Stop

AHEAD = 64
"""How many attempts may be begun while an earlier one still runs."""
MAX_SHARED_CELLS = 2 * 10**6
"""An attempt on a larger grid needs so much memory that it runs alone."""


def find(problem: Problem, stop: Stop, options: Options) -> Outcome:
    """Find a completion or a proof that there is none. Raises LimitError if it has to give up."""
    task = prepared(problem, stop, options)
    if not isinstance(task, Task):
        return task
    queue = attempts(task, METHODS[options.engine], options.seed or 0)
    # Most grids fall to the first attempt, so that one runs alone.
    workers = options.workers if problem.cells <= MAX_SHARED_CELLS else 1
    outcome = _first(itertools.islice(queue, 1 if workers > 1 else None), 1, stop)
    if outcome is None and (outcome := _first(queue, workers, stop)) is None:
        raise LimitError("the search gave up")
    if isinstance(outcome, Solved) and not solves(problem, outcome.grid):
        raise RuntimeError(f"a completion of {problem} failed its check")
    return outcome


def _first(queue: Iterator[Attempt], workers: int, stop: Stop) -> Outcome | None:
    """Return the outcome of the earliest attempt that has one, or any proof of impossibility."""
    found: list[Outcome] = []

    def run(attempt: Attempt, own: Stop, emit: Callable[[Outcome], None]) -> None:
        if outcome := attempt.run(own):
            found.append(outcome)
            emit(outcome)

    def tasks() -> Iterator[partial[None]]:
        while not found and (attempt := next(queue, None)):
            yield partial(run, attempt)

    with running(tasks(), workers, stop, AHEAD) as results:
        for result in results:
            if outcome := result or next((o for o in found if isinstance(o, Impossible)), None):
                return outcome
    return None
