"""What a count is asked, and what it answers."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar, assert_never, cast

import numpy as np

from frenicle.models.constraints import (
    Among,
    Comparison,
    Consecutive,
    Constraint,
    Different,
    Parity,
    Total,
)
from frenicle.models.errors import InputError, unknown
from frenicle.models.lowering.algebra import Lattice, cell_lattice
from frenicle.models.lowering.system import System
from frenicle.models.making import no_sum
from frenicle.models.numbers import SAFE, Array, Number
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.problem import Problem
from frenicle.models.values import Domain, Pool
from frenicle.solver.presolve.bounding import at_most, ceiling_at, finite, finite_over
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.structure import outline
from frenicle.symmetry.wider import WIDER, refuse_unfit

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

    def __post_init__(self) -> None:
        if self.up_to not in UP_TO:
            raise unknown("choice of symmetry", self.up_to, UP_TO)
        if self.sums and self.problem.sum is not None:
            raise InputError("the problem has a sum already: ask for that or for a range of sums")
        if self.sums and not self.problem.has_sum:
            raise InputError(no_sum(self.problem))
        refuse_unfit(self.problem, self.up_to, bool(self.bounds))

    def __str__(self) -> str:
        parts = [str(self.problem)]
        if self.sums:
            parts.append(f"sums {self.sums}")
        if self.bounds:
            parts.append(f"bound {self.bounds}")
        if self.by_cell is not None:
            parts.append(f"by {self.problem.figure.place(self.by_cell)}")
        if self.tries_classes:
            parts.append("up to all symmetry")
        if self.up_to in WIDER:
            parts.append(f"up to {self.up_to}")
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

    @property
    def is_void(self) -> bool:
        """Whether the bound leaves too few values, or leaves out a clue."""
        if not self.bounds:
            return False
        problem, bound = self.problem, self.bounds.items[-1]
        if problem.values is Domain.PRIMES:
            bound = min(bound, max([40 * problem.cells, *problem.clues.entries().values()]))
        enough = 1 if problem.repeats else problem.cells
        few = len(at_most(problem.values, bound)[:enough]) < enough
        return few or any(clue > bound for clue in problem.clues.entries().values())

    def unbounded(self) -> "Request":
        """Without the bounds, if the sums keep every value within them anyway."""
        most = self.sums.items[-1] if self.sums else self.problem.sum
        if not self.bounds or most is None or (top := ceiling_at(self.problem, most)) is None:
            return self
        idle = max([top, *self.problem.clues.entries().values()]) <= self.bounds.items[0]
        return replace(self, bounds=None) if idle else self

    @cached_property
    def system(self) -> System:
        """The equations, on a list of values that holds every square that is asked for."""
        problem = listed = self.problem
        try:
            listed = (
                finite_over(problem, self.sums, Stop()) if self.sums else finite(problem, Stop())
            )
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
        return cell_lattice(self.system)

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
            least, most = system.coding.limits(system.measure[0])
        codes = map(system.sum_scale.code, self.sums.items)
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
    def tries_classes(self) -> bool:
        """Whether the classes under the whole group differ in size, and so need tallies."""
        return self.up_to == "all" and not self.problem.distinct

    def fingerprint(self) -> str:
        """Equal for two requests only if their tallies mean the same.

        Checkpoints store it, so a new fact may be added only where it is not the default.
        """
        system = self.system
        facts: dict[str, object] = {
            "shape": self.problem.shape,
            "values": [str(system.scales[1].number(code)) for code in system.codes[1]],
            "copies": system.copies,
            "equations": [
                [e.cells, e.power, e.weight, e.which, e.share, e.constant] for e in system.equations
            ],
            "by_cell": self.by_cell,
            "classes": self.tries_classes,
        }
        later = {
            "constraints": list(filter(None, map(beyond_equations, self.problem.constraints))),
            "figure": (drawing := self.problem.look.drawing) and [drawing.generators],
            "sum": not system.sums and self.problem.sum is not None and str(self.problem.sum),
            "up to": self.up_to in WIDER and self.up_to,
            "bare": not self.symmetry,
            "sums": self.sums and list(map(str, self.sums.items)),
            "by top": self.bounds and len(self.bounds) > 1,
        }
        facts |= {name: fact for name, fact in later.items() if fact}
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def beyond_equations(constraint: Constraint) -> object:
    """What a constraint says that the system's equations do not, as JSON."""
    match constraint:
        case Total():
            return None
        case Comparison() | Among() | Parity() | Different() | Consecutive():
            name, detail = outline(constraint).kind
            terms = [[[m, str(k)] for m, k in each.terms] for each in constraint.expressions]
            return [name, list(map(str, detail)) if isinstance(detail, tuple) else detail, terms]
        case _:
            assert_never(constraint)


class Row(NamedTuple):
    """The counts at one sum or bound, or with one value in the chosen cell."""

    key: Number | None
    raw: int
    distinct: int
    classes: int | None


@dataclass(frozen=True)
class Totals:
    raw: int
    distinct: int
    classes: int
    by_sum: Sequence[Row] = ()
    by_cell: Sequence[Row] = ()
    by_bound: Sequence[Row] = ()

    def as_asked(self, request: Request) -> "Totals":
        """With a row for each sum and bound that was asked for, and the same from any engine."""
        found = {row.key: row for row in self.by_sum}
        by_sum, by_bound = self.by_sum, self.by_bound
        if request.sums:
            by_sum = [found.get(total) or Row(total, 0, 0, 0) for total in request.sums.items]
        elif request.bounds and request.problem.sum is None:
            by_sum = ()
        if request.bounds and not by_bound:
            by_bound = [Row(b, self.raw, self.distinct, self.classes) for b in request.bounds.items]
        return replace(self, by_sum=by_sum, by_bound=by_bound)
