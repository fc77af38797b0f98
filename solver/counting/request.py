"""What a count is asked."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar, cast

import numpy as np

from frenicle.models.errors import InputError, unknown
from frenicle.models.lowering.algebra import Lattice, cell_lattice
from frenicle.models.lowering.implied import orders_all_cells
from frenicle.models.lowering.restating import restated
from frenicle.models.lowering.system import System
from frenicle.models.making import no_sum
from frenicle.models.numbers import SAFE, Array
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.problem import Problem
from frenicle.models.values import Pool, is_sparse
from frenicle.solver.counting.breakdown import Breakdown
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.wider import WIDER, refuse_wider

T = TypeVar("T")

UP_TO = ("none", "dihedral", *WIDER, "all")


@dataclass(frozen=True)
class Request:
    problem: Problem
    up_to: str = "dihedral"
    by_cell: int | None = None
    symmetry: bool = True
    """Whether the search may lean on symmetry. If not, it meets every solution."""
    visiting: bool = False
    """Whether the squares themselves are wanted, to list or to sample."""
    sums: Pool | None = None
    """Count only the squares that have these sums, with a row for each."""
    bounds: Pool | None = None
    """Count only the squares with no value above the last of these, with a row for each."""
    raw_only: bool = False
    """Whether filled grids alone are counted, and no classes."""
    tied: tuple[int, ...] = ()
    """Count only the squares in which each cell equals the one that is given for it here."""
    images: tuple[tuple[int, ...], ...] = ()
    """Count the squares whose images under all these moves are solutions."""
    by: Breakdown | None = None
    """Break the count down by the value of this expression."""
    drawing: bool = False
    """Whether only a few of the squares that are visited are wanted, by their numbers."""
    memory: int | None = field(default=None, compare=False)
    """The bytes that the count may take."""

    def __post_init__(self) -> None:
        if self.up_to not in UP_TO:
            raise unknown("choice of symmetry", self.up_to, UP_TO)
        if self.raw_only and self.up_to not in ("none", "dihedral"):
            raise InputError(f"a raw count has no classes, so it cannot be up to {self.up_to}")
        if self.sums and self.problem.sum is not None:
            raise InputError("the problem has a sum already: ask for that or for a range of sums")
        if self.sums and not self.problem.has_sum:
            raise InputError(no_sum(self.problem))
        refuse_wider(self.problem, self.up_to, bool(self.bounds))
        if self.by:
            self._refuse_breakdown()

    def _refuse_breakdown(self) -> None:
        if self.by_cell is not None:
            raise InputError("a count is broken down by a cell or by an expression, not both")
        if self.up_to == "all":
            raise InputError(
                "a count by an expression cannot be up to all symmetry, since each row would have "
                "a group of its own: count one value at a time, with a rule"
            )
        if not self.raw_only and self.problem.figure.listed_moves is None:
            raise InputError(
                f"this {self.problem.figure.noun} has too many symmetries for its classes to be "
                "counted by an expression: count with --raw"
            )

    def __str__(self) -> str:
        parts = [str(self.problem)]
        if self.sums:
            parts.append(f"sums {self.sums}")
        if self.bounds:
            parts.append(f"bound {self.bounds}")
        if self.by_cell is not None:
            parts.append(f"by {self.problem.figure.place(self.by_cell)}")
        if self.by:
            parts.append(f"by {self.by.text}")
        if self.tries_classes:
            parts.append("up to all symmetry")
        if self.up_to in WIDER:
            parts.append(f"up to {self.up_to}")
        if self.raw_only:
            parts.append("raw")
        if not self.symmetry:
            parts.append("searched without symmetry")
        return ", ".join(parts)

    def kept(self, prepare: Callable[["Request", Stop], T], stop: Stop) -> T:
        """What an engine prepares for its sample serves its plan too."""
        if prepare not in self._prepared:
            self._prepared[prepare] = prepare(self, stop)
        return cast(T, self._prepared[prepare])

    @cached_property
    def _prepared(self) -> dict[object, object]:
        return {}

    @cached_property
    def restated(self) -> "Request":
        """The same request, on the problem as solvers should meet it."""
        keep_sum = bool(self.sums) or self.up_to == "all"
        problem = restated(self.problem, keep_sum).problem
        spare = problem.distinct and not problem.uses_all_values
        if spare and self.up_to in ("none", "dihedral") and orders_all_cells(problem):
            problem = replace(problem, repeats=True)  # which lets states be merged
        return replace(self, problem=problem)

    @cached_property
    def as_raw(self) -> "Request":
        """The same request for filled grids alone. What is prepared for that serves this too."""
        return self if self.raw_only else replace(self, up_to="none", raw_only=True)

    def narrowed(self, tied: tuple[int, ...], images: tuple[tuple[int, ...], ...]) -> "Request":
        """Return the raw request for some of the squares, on the same system."""
        narrow = replace(self.as_raw, tied=tied, images=images)
        narrow.__dict__["system"] = self.system
        return narrow

    @property
    def is_void(self) -> bool:
        """Whether the bound leaves too few values, or leaves out a clue."""
        if not self.bounds:
            return False
        from frenicle.solver.presolve.bounding import at_most

        problem, bound = self.problem, self.bounds.items[-1]
        if is_sparse(problem.values):
            ample = problem.values.enough_for(problem.cells)
            bound = min(bound, max([ample, *problem.clues.entries().values()]))
        enough = 1 if problem.repeats else problem.cells
        few = len(at_most(problem.values, bound)[:enough]) < enough
        return few or any(clue > bound for clue in problem.clues.entries().values())

    def unbounded(self) -> "Request":
        """Without the bounds, if the sums keep every value within them anyway."""
        most = self.sums.items[-1] if self.sums else self.problem.sum
        if not self.bounds or most is None:
            return self
        from frenicle.solver.presolve.bounding import ceiling_at

        if (top := ceiling_at(self.problem, most)) is None:
            return self
        idle = max([top, *self.problem.clues.entries().values()]) <= self.bounds.items[0]
        return replace(self, bounds=None) if idle else self

    @cached_property
    def system(self) -> System:
        """The equations, on a list of values that holds every square that is asked for."""
        if not self.raw_only:
            return self.as_raw.system
        problem = listed = self.problem
        if isinstance(problem.values, Pool) and not self.sums and not self.bounds:
            return System(problem)
        from frenicle.solver.presolve.bounding import at_most, finite, finite_over

        stop = Stop()  # the caller's own reaches this work through `heed_stop`
        try:
            listed = finite_over(problem, self.sums, stop) if self.sums else finite(problem, stop)
        except InputError:
            if not self.bounds:
                raise
        if self.bounds:
            values = at_most(listed.values, self.bounds.items[-1])
            if len(values[: problem.cells]) < problem.cells:
                values = at_most(problem.values, self.bounds.items[-1])
            listed = replace(problem, values=as_values(values))
        return System(listed)

    @cached_property
    def lattice(self) -> Lattice | None:
        return cell_lattice(self.system) if self.raw_only else self.as_raw.lattice

    @cached_property
    def rules(self) -> System:
        """For the whole group. That values happen to be all used is no rule of the problem."""
        listed = self.system.problem
        chance = listed.uses_all_values and not self.problem.uses_all_values
        return System(replace(listed, repeats=True)) if chance else self.system

    @cached_property
    def sum_codes(self) -> Array | None:
        """The codes of those of `sums` that the values can reach, rising."""
        if not self.sums:
            return None
        system = self.system
        if system.sums:
            total = system.sums[0]
            least, most = 0, total.groups.size * system.codes[1][-1] if total.power == 1 else SAFE
        else:
            least, most = system.coding.limits(system.measure.polynomial)
        codes = map(system.measure.scale.code, self.sums.items)
        return np.array(
            sorted(int(c) for c in codes if c % 1 == 0 and least <= c <= most), dtype=np.int64
        )

    @property
    def sum_limits(self) -> tuple[int, int] | None:
        """The ends of those. A search may keep between them, if it skips no twin."""
        if (codes := self.sum_codes) is None or not self.system.sums:
            return None
        return (int(codes[0]), int(codes[-1])) if len(codes) else (1, 0)

    @property
    def is_broken_down(self) -> bool:
        """Whether it has rows that take a look at the squares' cells."""
        return self.by_cell is not None or self.by is not None

    @property
    def tries_classes(self) -> bool:
        """Whether the classes under the whole group differ in size, and so need tallies."""
        return self.up_to == "all" and not self.problem.distinct
