"""The two ways to sweep a problem that has clues: with them, or without them and then sifting."""

import math
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.complement import with_twins
from frenicle.symmetry.group import MAX_GROUP_CELLS, Chain
from frenicle.symmetry.sieve import Sieve

if TYPE_CHECKING:
    from frenicle.solver.counting.sweep.tree import Tree

MAX_SPAN = 2**16
MAX_TOTAL = 2**31 - 1
"""The kernel's prime."""
SHORT = 3e4
"""Steps in a search that is over before another could be made ready."""


class Way:
    """Either meets each orbit of `group`, the symmetries that keep the clues, just once."""

    def __init__(
        self, system: System, sifted: bool, symmetry: bool = True, sum_codes: Array | None = None
    ) -> None:
        from frenicle.solver.counting.sweep.tree import Tree

        self.sifted, self._clues = sifted, system.clues
        if not sifted:
            self.tree = Tree(system, symmetry, sum_codes)
        elif sum_codes is None:
            self.tree = _bare_tree(system.problem.without_clues())
        else:
            self.tree = Tree(System(system.problem.without_clues()), symmetry, sum_codes)

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve(self.tree.system, self._clues)

    @property
    def group(self) -> Chain:
        return (self._sieve if self.sifted else self.tree).group

    def agreeing(self, rows: Array) -> Array:
        """From a stack that the tree yields, the same for the squares that agree with the clues."""
        if not self.sifted:
            return rows
        return np.pad(self._sieve.sift(with_twins(self.tree.system, rows)), [(0, 0), (0, 1)])


def ways(
    system: System, stop: Stop, symmetry: bool = True, sum_codes: Array | None = None
) -> list[Way]:
    """Those that are worth a thought, from the one that seems shortest."""
    direct = Way(system, False, symmetry, sum_codes)
    if not system.clues or not symmetry or direct.tree.probe(stop).steps < SHORT:
        return [direct]
    sifted = Way(system, True, symmetry, sum_codes)
    return sorted([direct, sifted], key=lambda way: way.tree.probe(stop).steps)


@lru_cache(maxsize=1)
def _bare_tree(problem: Problem) -> "Tree":
    """A puzzle or a conflict is made by sifting one problem for clue after clue."""
    from frenicle.solver.counting.sweep.tree import Tree

    return Tree(System(problem), symmetry=True)


def problem_refusal(problem: Problem) -> str | None:
    if problem.leftover:
        return "it takes only linear equations"
    if not problem.distinct:
        return "it takes no repeated values"
    if problem.cells > MAX_GROUP_CELLS:
        return f"it takes {MAX_GROUP_CELLS:,} cells at most"
    return None


def values_refusal(system: System) -> str | None:
    if system.codes[1][-1] >= MAX_SPAN:
        return f"its values must be under {MAX_SPAN:,} steps apart"
    if system.reach >= MAX_TOTAL:
        return f"the totals in its rules must stay under {MAX_TOTAL:,} steps"
    return None


def rigid_freedom(problem: Problem) -> float:
    """Rules are rigid if they leave no more free cells than this, as equal blocks do."""
    oblong = abs(problem.shape[0] - problem.shape[1]) if problem.is_grid else 0
    return 2 * math.sqrt(problem.cells) + oblong + 1


def may_be_rigid(problem: Problem) -> bool:
    """Judging only by the number of equations."""
    equations = sum(rule.groups.count for rule in problem.totals) + len(problem.weighted)
    return problem.cells - equations <= rigid_freedom(problem)
