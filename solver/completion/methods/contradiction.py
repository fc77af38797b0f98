"""Looking for a contradiction between lines, which a search would meet only at the end."""

from dataclasses import replace

from frenicle.models.constraints import STATEMENTS, Total
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.presolve.space import space_of

MAX_BLANKS = 400
MAX_QUICK_BLANKS = 150
QUICK_ROUND, SLOW_ROUND = 2, 5
"""The rounds whose effort is about what the algebra costs, with few blanks and with more."""


def refusal(task: Task) -> str | None:
    return f"it takes {MAX_BLANKS} blanks at most" if task.count > MAX_BLANKS else None


def budget(task: Task, this_round: Round) -> float:
    due = QUICK_ROUND if task.count <= MAX_QUICK_BLANKS else SLOW_ROUND
    return this_round.effort if this_round.number == due else 0


def attempt(task: Task, turn: Turn) -> Impossible | None:
    found = space_of(replace(task.problem, sum=task.sums.get(0)), turn.stop)
    return found if isinstance(found, Impossible) else None


METHOD = Method(
    name="algebra", attempt=attempt, kinds=(Total, *STATEMENTS), refusal=refusal, budget=budget
)
