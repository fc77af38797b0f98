"""What a caller of `complete` may ask to have least or greatest."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from frenicle.models.errors import InputError, quoted
from frenicle.models.problem import Problem

if TYPE_CHECKING:
    from frenicle.solver.optimisation.record import Progress, Record


@dataclass(frozen=True)
class Goal:
    smallest_sum: bool = False
    minimize: str | None = None
    maximize: str | None = None
    progress: "Progress | None" = None

    def __post_init__(self) -> None:
        if self._asked > 1:
            raise InputError("choose one of minimize, maximize and the smallest sum")
        if self.progress is not None and not callable(self.progress):
            raise InputError(f"progress must be a function, not {quoted(self.progress)}")

    def __bool__(self) -> bool:
        return self._asked > 0

    @property
    def _asked(self) -> int:
        return self.smallest_sum + (self.minimize is not None) + (self.maximize is not None)

    def record(self, problem: Problem) -> "Record":
        """Read the objective, and make an empty record of the search for its best."""
        from frenicle.models.parsing.expression_text import parse_expression
        from frenicle.solver.optimisation.objective import Objective
        from frenicle.solver.optimisation.record import Record

        if self.smallest_sum:
            return Record(Objective.least_sum(problem), self.progress)
        text = self.minimize if self.maximize is None else self.maximize
        term, name = parse_expression(text, problem), " ".join(str(text).split())
        return Record(Objective(term, name, maximises=self.maximize is not None), self.progress)
