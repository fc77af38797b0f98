"""The kinds of constraint. Each is plain data, and knows no solver.

Add a kind to `Constraint`, and the type checker points at the places that must handle it: the
CP-SAT model, the checker and the fingerprint. Everything else refuses it until it names the kind.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias, get_args

from frenicle.models.figures.figure import Groups
from frenicle.models.numbers import Array, Number, simplest
from frenicle.models.polynomials import SUM, Polynomial, S
from frenicle.models.trees import Node


@dataclass(frozen=True)
class Total:
    """In each of the groups, Σ value**power = multiple × sum + constant.

    A problem may have several sums, and `which` says which one is meant; 0 is the one reported.
    `name` is a template, filled with the `row` and `column` of a group's first cell.
    """

    groups: Groups
    name: str = field(default="", compare=False)
    multiple: Fraction = field(default=Fraction(1))
    constant: Number = 0
    power: int = 1
    which: int = 0
    unnamed: bool = field(default=False, compare=False, kw_only=True)
    """Whether it is a user's rule that has only its own text for a name."""

    def target(self, sums: Mapping[int, Number]) -> Number | None:
        """What each group adds up to, if the known sums tell."""
        if self.multiple and self.which not in sums:
            return None
        return simplest(self.multiple * sums.get(self.which, 0) + self.constant)

    def implied_sum(self, total: Number) -> Number:
        """The sum that a group with this total stands for."""
        return simplest((total - self.constant) / self.multiple)

    def label(self, cells: Array) -> str:
        """What a user calls the group that has these cells."""
        row, column = divmod(int(cells[0]), self.groups.shape[1])
        return self.groups.name_of(cells) or self.name.format(row=row + 1, column=column + 1)

    def added(self, cells: Iterable[int]) -> Polynomial:
        return Polynomial.of(((cell,) * self.power, 1) for cell in cells)


@dataclass(frozen=True)
class _OnExpressions:
    expressions: tuple[Polynomial, ...]
    name: str = field(default="", compare=False, kw_only=True)
    labels: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    """What a user calls each expression."""
    unnamed: bool = field(default=False, compare=False, kw_only=True)
    """Whether it is a user's rule that has only its own text for a name."""


Sign: TypeAlias = Literal["=", "!=", "<", "<="]


@dataclass(frozen=True)
class Comparison(_OnExpressions):
    """The first of two expressions stands to the second as `sign` says."""

    sign: Sign
    of_line: bool = field(default=False, compare=False, kw_only=True)
    """Whether it is a family's rule on the product of a line, and is named for that line."""

    @cached_property
    def gap(self) -> Polynomial:
        """The second expression less the first."""
        return self.expressions[1] - self.expressions[0]

    @property
    def is_linear_equation(self) -> bool:
        return self.sign == "=" and self.gap.degree <= 1

    @property
    def gives_sum(self) -> bool:
        left, right = self.expressions
        return self.sign == "=" and right == S and SUM not in left.variables


@dataclass(frozen=True)
class Among(_OnExpressions):
    """One expression has one of these values, which rise."""

    values: tuple[Number, ...]


@dataclass(frozen=True)
class Parity(_OnExpressions):
    """One expression is a whole number, odd or else even."""

    odd: bool


@dataclass(frozen=True)
class Congruent(_OnExpressions):
    """One expression is a whole number that leaves one of these remainders, which rise from 0."""

    modulus: int
    remainders: tuple[int, ...]


@dataclass(frozen=True)
class Different(_OnExpressions):
    """No two of the expressions are equal."""


@dataclass(frozen=True)
class Consecutive(_OnExpressions):
    """In rising order, each of the expressions is one more than the last."""


@dataclass(frozen=True)
class Compound(_OnExpressions):
    """A tree of tests is true. Its leaf k is the expression number k, and it holds the labels."""

    tree: Node[int]

    @classmethod
    def of(cls, tree: Node[Polynomial], name: str) -> "Compound":
        numbers = {leaf: k for k, leaf in enumerate(dict.fromkeys(tree.leaves()))}
        return cls(tuple(numbers), tree.mapped(numbers.__getitem__), name=name)

    @cached_property
    def written(self) -> Node[Polynomial]:
        """The tree with the expressions themselves as its leaves."""
        return self.tree.mapped(self.expressions.__getitem__)


Statement: TypeAlias = Comparison | Among | Parity | Congruent | Different | Consecutive | Compound
Constraint: TypeAlias = Total | Statement

Kinds: TypeAlias = tuple[type, ...]
"""The kinds of constraint that an engine or a method handles."""

STATEMENTS: Kinds = get_args(Statement)
KNOWN_KINDS: Kinds = (Total, *STATEMENTS)
EVERY_KIND: Kinds = (object,)
"""For whatever leaves the constraints to the CP-SAT model or to the checker."""


def sum_expression(constraints: Iterable[Constraint]) -> Polynomial | None:
    """What S is, in cells: by the first total that speaks of it, or else the first equation."""
    stated = None
    for rule in constraints:
        if isinstance(rule, Total) and rule.which == 0 and rule.multiple:
            return (rule.added(rule.groups.cells(0).tolist()) - rule.constant) * (1 / rule.multiple)
        if stated is None and isinstance(rule, Comparison) and rule.gives_sum:
            stated = rule.expressions[0]
    return stated
