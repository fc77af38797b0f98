"""The words for the best value of an objective, and for its proved bound."""

from typing import TYPE_CHECKING

from frenicle.models.numbers import Number
from frenicle.models.polynomials import S
from frenicle.models.problem import Problem

if TYPE_CHECKING:
    from frenicle.solver.optimisation.objective import Objective


def _quantity(objective: "Objective", problem: Problem) -> str:
    return problem.sum_noun if objective.term == S else f"value of {objective.name}"


def optimum(objective: "Objective", value: Number, problem: Problem) -> str:
    """Say what is proved to be the best value."""
    best = "greatest" if objective.maximises else "smallest"
    return f"The {best} {_quantity(objective, problem)} is {problem.notation.spelt(value)}."


def standing(
    objective: "Objective", value: Number | None, bound: Number | None, problem: Problem
) -> str:
    """Say what has been found and what has been proved, while the best is not known."""
    spelt, quantity, said = problem.notation.spelt, _quantity(objective, problem), []
    if value is not None:
        said.append(f"The best {quantity} so far is {spelt(value)}.")
    if bound is not None:
        beyond = "above" if objective.maximises else "below"
        subject = f"no {quantity}" if value is None else "none"
        said.append(f"It is proved that {subject} is {beyond} {spelt(bound)}.")
    return " ".join(said)
