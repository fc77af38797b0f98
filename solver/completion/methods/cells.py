"""Completion by the cells kernel, which takes every kind of rule, if its search is short."""

from collections.abc import Callable

from frenicle.models.constraints import STATEMENTS, Total
from frenicle.models.errors import InputError
from frenicle.models.numbers import Array
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.task import MAX_TRIVIAL_BLANKS, Task
from frenicle.solver.completion.turns import Method, Round, Turn
from frenicle.solver.counting.cells.engine import STEP_SECONDS, CellsEngine
from frenicle.solver.counting.gates import open_gates
from frenicle.solver.counting.request import Request
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.scheduler import running
from frenicle.solver.runtime.stop import Stop

MAX_COMPILED_CELLS = 64
RUN_ON = 30
"""A search may seem to need this many turns, for it mostly ends at its first solution."""
QUICK = 3e6
"""Steps that take less time than a compile."""


def refusal(task: Task) -> str | None:
    if task.problem.cells > MAX_COMPILED_CELLS:
        return f"it takes {MAX_COMPILED_CELLS} cells at most"
    return None if task.is_unusual else "plain totals are not worth a compile for each problem"


def budget(task: Task, this_round: Round) -> float:
    """Pass the first round if there are few blanks, or if a random completion is wanted."""
    if task.has_side_rules and not this_round.is_late:
        return 0
    due = this_round.number or (task.count > MAX_TRIVIAL_BLANKS and task.options.seed is None)
    return this_round.effort if due else 0


def attempt(task: Task, turn: Turn) -> Outcome | None:
    from frenicle.solver.counting.cells.route import first_route

    request, avoid = task.kept(_request), task.options.avoid
    if CellsEngine.refusal(request):
        return None
    if request.lattice is None:
        return Impossible()
    try:
        route, probe = request.kept(first_route, turn.stop)
    except InputError:  # its numbers are too large
        return None
    if probe.steps * STEP_SECONDS > RUN_ON * turn.effort:
        return None

    tallies: list[Array] = []
    if probe.steps < QUICK:  # most such searches find nothing, and then need no second compile
        route.sampler(open_gates(route.depth), turn.stop, tallies.append)
        turn.stop.check()
        if not tallies:
            return Impossible()

    def search(own: Stop, emit: Callable[[Array], None]) -> None:
        route.compiled((), visit=True)(open_gates(route.depth), own, emit)

    with running([search], 1, turn.stop, ahead=1) as stacks:
        for grids in (request.system.grids(rows[:, :-1]) for rows in stacks if rows is not None):
            if avoid is not None:
                grids = grids[(grids != avoid.numbers)[:, avoid.given].any(axis=1)]
            if len(grids):
                return Solved(grids[0])
    return Impossible()


def _request(task: Task) -> Request:
    return Request(task.problem, symmetry=task.options.avoid is None, visiting=True)


METHOD = Method(
    name="cells", attempt=attempt, kinds=(Total, *STATEMENTS), refusal=refusal, budget=budget
)
