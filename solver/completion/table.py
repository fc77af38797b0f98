"""The methods of completion, and how much effort each gets.

No one method is best, and which will succeed is hard to foresee. So they take turns in the order
of `METHODS`, with twice the effort in each round. A method's budget is a function of the task, the
round and that round's effort: its own effort, or 0 to pass. The figures were tuned on
`benchmarks/completion.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from frenicle.models.constraints import EVERY_KIND, STATEMENTS, Kinds, Total
from frenicle.models.families import magic, semimagic
from frenicle.models.lowering.patterns import has_rules_of
from frenicle.models.lowering.system import MAX_SOLVER_CELLS
from frenicle.solver.completion.methods import (
    algebra,
    batches,
    cells,
    disguises,
    relaxation,
    sat,
    subsets,
    sweeping,
)
from frenicle.solver.completion.methods.annealing import method as annealing
from frenicle.solver.completion.methods.beam import method as beam
from frenicle.solver.completion.methods.exchanges import method as exchanges
from frenicle.solver.completion.methods.tabu import method as tabu
from frenicle.solver.completion.methods.trees import method as trees
from frenicle.solver.completion.outcome import Outcome
from frenicle.solver.completion.task import Task, Turn

ROOMY = 4
"""Blanks to a line from which completions are plentiful."""
MAX_COMPILED_CELLS = 64


@dataclass(frozen=True)
class Method:
    attempt: Callable[[Task, Turn], Outcome | None]
    budget: Callable[[Task, int, float], float]
    kinds: Kinds = ()
    """The kinds of constraint that it handles. It gets no turn at a problem with any other."""
    once: bool = False


def _lines_only(task: Task) -> bool:
    return any(has_rules_of(task.problem, family) for family in (magic, semimagic))


def _beside_beam(task: Task, round: int) -> float:
    """The share of its budget that a rival keeps on a roomy grid of plain lines. If the first
    rounds leave such a grid unsolved, it is nearly always the beam that completes it."""
    roomy = task.roominess >= ROOMY and task.count > 100
    return 0.2 if round > 3 and roomy and _lines_only(task) and beam.takes(task.blanks) else 1


def _builds_first(task: Task, round: int, effort: float) -> float:
    """A large random square is within a search's reach only if lines are its only rules. But
    building every construction is slow at a great size, and clues seldom agree with one."""
    problem = task.problem
    rigid = task.count > 400 and not _lines_only(task)
    wanted = task.options.seed is None or rigid
    cheap = problem.cells <= MAX_SOLVER_CELLS or task.count == problem.cells
    return task.options.avoid is None and wanted and cheap


def _builds_later(task: Task, round: int, effort: float) -> float:
    if task.options.avoid is not None or _builds_first(task, round, effort):
        return 0
    hopeful = task.roominess >= ROOMY and task.count <= 10**4
    last = 2 * effort > task.options.patience
    return last or round >= (4 if hopeful else 1) or not _kernels_work(task, round, effort)


def _sweeping(task: Task, round: int, effort: float) -> float:
    return effort if not task.small and task.kept(sweeping.takes) else 0


def _sweeping_small(task: Task, round: int, effort: float) -> float:
    """Only where a search that needs no compile has failed."""
    due = task.small and (task.problem.cells > 16 or round > 3)
    return effort if due and task.kept(sweeping.takes) else 0


def _subsets(task: Task, round: int, effort: float) -> float:
    problem = task.problem
    if task.small or not task.linear or problem.uses_all_values or task.options.avoid is not None:
        return 0
    return effort if problem.plain_cover and not any(rule.which for rule in problem.totals) else 0


def _exchangeable(task: Task) -> bool:
    if task.small or not task.problem.uses_all_values or task.options.avoid is not None:
        return False
    return task.whole is not None and (task.thickness >= 8 or not trees.takes(task.whole))


def _exchanges(task: Task, round: int, effort: float) -> float:
    if not _exchangeable(task):
        return 0
    rivalled = trees.takes(task.blanks)
    if rivalled and not task.blanks.crossed:
        return 0
    share = 0.3 * _beside_beam(task, round) if rivalled and task.thickness < 11 else 1
    return effort * share + task.count / 10**5


def _searchable(task: Task, round: int) -> bool:
    """Where lines are very roomy, exchanges have the first rounds to themselves."""
    waits = round < 3 and task.roominess >= 15 and _exchangeable(task)
    return not task.small and not waits and task.whole is not None


def _relaxation(task: Task, round: int, effort: float) -> float:
    if task.small:
        return _batches(task, round, effort) / 40
    return effort / 10 + task.count / 10**6 if round % 2 and _searchable(task, round) else 0


def _trees(task: Task, round: int, effort: float) -> float:
    return effort if _searchable(task, round) and trees.takes(task.blanks) else 0


def _exhaust_first(task: Task, round: int, effort: float) -> float:
    return _trees(task, round, effort) if task.roominess < ROOMY else 0


def _beam(task: Task, round: int, effort: float) -> float:
    if not _trees(task, round, effort) or not beam.takes(task.blanks):
        return 0
    if effort < beam.overhead(task.blanks):
        return 0
    return effort / 2 if task.roominess < ROOMY else effort


def _exhaust_last(task: Task, round: int, effort: float) -> float:
    return 0.1 * _trees(task, round, effort) if task.roominess >= ROOMY else 0


def _tabu(task: Task, round: int, effort: float) -> float:
    """The beam has the first rounds to itself, which spares easy grids a compile."""
    wanted = round > 1 and not task.small and task.options.avoid is None
    if not wanted or task.whole is None or not tabu.takes(task.blanks):
        return 0
    return effort if task.roominess < ROOMY else 6 * effort


def _kernels_work(task: Task, round: int, effort: float) -> bool:
    budgets = _sweeping, _subsets, _exchanges, _trees
    return any(budget(task, round, effort) for budget in budgets)


def _batches(task: Task, round: int, effort: float) -> float:
    """An attempt that runs out is wasted, so these come seldom and grow fast."""
    return 20 * effort if task.small and round % 3 == 0 and task.whole is not None else 0


def _unusual(task: Task) -> bool:
    """Whether the methods for grids of equal totals leave it to CP-SAT."""
    return bool(task.problem.statements) or (not task.problem.is_grid and task.whole is None)


def _cells(task: Task, round: int, effort: float) -> float:
    """A few blanks are quicker by CP-SAT than any compile."""
    due = round or (task.count > 12 and task.options.seed is None)
    return effort if _unusual(task) and due and task.problem.cells <= MAX_COMPILED_CELLS else 0


def _annealing(task: Task, round: int, effort: float) -> float:
    """Unless the figure is large CP-SAT has had a turn, which spares easy ones a compile."""
    wanted = task.count > (12 if round else 400) and task.options.avoid is None
    return 20 * effort if wanted and _unusual(task) else 0


def _algebra(task: Task, round: int, effort: float) -> float:
    return task.count <= 400 and round == (2 if task.count <= 150 else 5)


def _sat_alone(task: Task, round: int, effort: float) -> float:
    return 0 if round % 2 else 30 * effort


def _sat_small(task: Task, round: int, effort: float) -> float:
    if not task.small:
        return 0
    if task.whole is None:
        return _sat_alone(task, round, effort)
    worthwhile = round or task.problem.uses_all_values or task.problem.repeats
    return _batches(task, round, effort) if worthwhile else 0


def _sat_large(task: Task, round: int, effort: float) -> float:
    """The less the kernels can do, the more CP-SAT gets. Alone, it refuses a huge grid."""
    size = task.problem.cells
    if task.small or round % 2:
        return 0
    if not _kernels_work(task, round, effort):
        return _sat_alone(task, round, effort)
    if size > MAX_SOLVER_CELLS:
        return 0
    if task.whole is None or not task.problem.uses_all_values:
        return effort if effort > size / 10**4 else 0
    return effort / 6 * _beside_beam(task, round) if effort > max(0.5, size / 1000) else 0


METHODS = {
    "auto": [
        Method(disguises.attempt, _builds_first, EVERY_KIND, once=True),
        Method(sweeping.attempt, _sweeping, (Total,)),
        Method(subsets.attempt, _subsets, (Total,)),
        Method(exchanges.attempt, _exchanges, (Total,)),
        Method(relaxation.attempt, _relaxation, (Total,)),
        Method(trees.exhaust, _exhaust_first, (Total,)),
        Method(beam.attempt, _beam, (Total,)),
        Method(tabu.attempt, _tabu, (Total,)),
        Method(trees.exhaust, _exhaust_last, (Total,)),
        Method(batches.exhaust, _batches, (Total,)),
        Method(sweeping.attempt, _sweeping_small, (Total,)),
        Method(annealing.attempt, _annealing, (Total, *STATEMENTS)),
        Method(cells.attempt, _cells, (Total, *STATEMENTS)),
        Method(sat.attempt, _sat_small, EVERY_KIND),
        Method(disguises.attempt, _builds_later, EVERY_KIND, once=True),
        Method(algebra.attempt, _algebra, (Total, *STATEMENTS)),
        Method(sat.attempt, _sat_large, EVERY_KIND),
    ],
    "cpsat": [Method(sat.attempt, _sat_alone, EVERY_KIND)],
}
"""By engine."""
