"""Many filled grids at once: their classes, the families that they belong to, and which fail."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from frenicle.models.checking.properties import properties, solutions_among
from frenicle.models.figures.figure import Figure
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array, Number
from frenicle.models.problem import Problem
from frenicle.symmetry.dudeney import dudeney_group
from frenicle.symmetry.geometric import canonical_forms


@dataclass(frozen=True)
class Class:
    canonical: Grid
    squares: list[int]
    """These squares, counted from 1, are in the class."""
    dudeney: str | None


@dataclass
class Survey:
    classes: list[Class] = field(default_factory=list)
    """The classes are in the order in which they first appear."""
    invalid: list[int] = field(default_factory=list)
    """The squares, counted from 1, that do not solve their problem."""
    properties: Counter[str] = field(default_factory=Counter)

    def add(self, problem: Problem, indexes: list[int], grids: Array) -> None:
        """Take in a stack of grids of the problem's shape, which have these indexes from 0."""
        numbers = np.array(indexes) + 1
        self.invalid += numbers[~solutions_among(problem, grids)].tolist()
        has = properties(problem, grids)
        self.properties += Counter({name: int(members.sum()) for name, members in has.items()})
        fours = set(numbers[has["magic"]].tolist()) if problem.shape == (4, 4) else ()
        for form, members in grouped(numbers.tolist(), grids, problem.figure):
            group = dudeney_group(form) if members[0] in fours else None
            self.classes.append(Class(problem.filled(form), members, group))
        self.classes.sort(key=lambda found: found.squares)
        self.invalid.sort()


def grouped(indexes: list[int], grids: Array, figure: Figure) -> list[tuple[Array, list[int]]]:
    """List the canonical forms in a stack, each with the indexes of the grids that have it."""
    forms = canonical_forms(grids, figure)
    found: dict[tuple[Number, ...], tuple[Array, list[int]]] = {}
    for index, form in zip(indexes, forms, strict=True):
        found.setdefault(tuple(form.ravel().tolist()), (form, []))[1].append(index)
    return list(found.values())
