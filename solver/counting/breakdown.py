"""Breaking a count down by the value of an expression."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from frenicle.models.errors import InputError
from frenicle.models.lowering.conditions import Coding, without_sum
from frenicle.models.lowering.evaluating import Column, worked_out
from frenicle.models.lowering.scale import Scale
from frenicle.models.numbers import Array
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem
from frenicle.models.trees import Node, Term, added, fold

MAX_VALUE_ROWS = 100_000
MAX_COMPARED_CELLS = 64
"""In an expression of more cells than this, none are tried to see whether they are alike."""


@dataclass(frozen=True)
class Breakdown:
    """An expression in the cells alone, with the text that it was read from."""

    term: Term
    text: str = field(compare=False)

    @classmethod
    def of(cls, term: Term, text: str, problem: Problem) -> "Breakdown":
        """Write a problem's S out in an expression."""
        fixed = problem.sums_from_values.get(0)
        meaning = problem.sum_meaning if fixed is None else Polynomial.number(fixed)
        plain = partial(without_sum, meaning=meaning)
        return cls(
            term.mapped(plain) if isinstance(term, Node) else plain(term), " ".join(text.split())
        )

    @cached_property
    def cells(self) -> list[int]:
        leaves = self.term.leaves() if isinstance(self.term, Node) else [self.term]
        return sorted({cell for leaf in leaves for cell in leaf.variables})

    def alike(self, cells: list[int]) -> list[list[int]]:
        """Gather those of some cells that can change places and leave the expression as it is."""
        if len(cells) > MAX_COMPARED_CELLS:
            return []
        sets: list[list[int]] = []
        own = self._form({})
        for cell in cells:
            home = next((s for s in sets if self._form({cell: s[0], s[0]: cell}) == own), None)
            if home is None:
                sets.append(home := [])
            home.append(cell)
        return [each for each in sets if len(each) > 1]

    def _form(self, swap: dict[int, int]) -> str:
        """Write the expression in a way that does not depend on the order of its parts."""
        return fold(
            self.term,
            lambda leaf: repr(leaf.renamed(lambda cell: swap.get(cell, cell))),
            lambda node, parts: f"{node.operation}{node.numbers}({','.join(sorted(parts))})",
        )


class Valuing:
    """An expression's values as codes. They are 1 or more, so 0 can stand for no value."""

    def __init__(self, term: Term, coding: Coding) -> None:
        coded, scale = coding.valued(term)
        shift = 1 - coding.reach(coded).low
        self._coded, self._coding = added([coded, Polynomial.number(shift)]), coding
        self.scale = Scale(scale.offset - shift * scale.step, scale.step)
        self._seen: set[int] = set()

    def codes(self, column: Column) -> Array:
        """Work the codes out. If the expression has no cell, the result has no axes."""
        return worked_out(self._coded, self._coding, column)

    def of_squares(self, squares: Array) -> Array:
        return np.broadcast_to(self.codes(squares.T.__getitem__), len(squares))

    def note(self, codes: list[int]) -> None:
        """Refuse to go on once too many values have been met."""
        self._seen.update(codes)
        if len(self._seen) > MAX_VALUE_ROWS:
            raise InputError(
                f"a count has {MAX_VALUE_ROWS:,} rows at most, and the expression has more values"
            )
