"""Trees of the operations that a polynomial cannot hold, such as `max`, `%` and `or`.

A leaf is whatever stands for a polynomial: the polynomial, its number in a list, or its code. There
is no `not`, since each test has its opposite, and `abs(e)` is `max(e, -e)`.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, Literal, TypeAlias, TypeVar

from frenicle.models.numbers import Number
from frenicle.models.polynomials import Polynomial

Leaf = TypeVar("Leaf")
T = TypeVar("T")

Operation: TypeAlias = Literal[
    "+", "*", "min", "max", "%", "=", "!=", "<", "<=", "in", "not in", "and", "or"
]
ARITHMETIC = ("+", "*", "min", "max", "%")
"""These give a number. The others give true or false."""
ORDERED = ("<", "<=")
"""Only for these does the order of the parts matter."""


@dataclass(frozen=True)
class Node(Generic[Leaf]):
    """An operation on its parts. A comparison has two, and `%`, `in` and `not in` have one."""

    operation: Operation
    parts: tuple["Node[Leaf] | Leaf", ...]
    numbers: tuple[Number, ...] = ()
    """The modulus of `%`, or the rising list of `in` and `not in`."""
    labels: tuple[str, ...] = field(default=(), compare=False)
    """What a user calls each part, where that is known."""

    @cached_property
    def height(self) -> int:
        return 1 + max((part.height for part in self.parts if isinstance(part, Node)), default=0)

    @cached_property
    def size(self) -> int:
        """The number of terms in its leaves, each counted as often as it occurs."""
        return sum(map(size_of, self.parts))

    def leaves(self) -> Iterator[Leaf]:
        for part in self.parts:
            yield from part.leaves() if isinstance(part, Node) else [part]

    def mapped(self, change: Callable[[Leaf], T]) -> "Node[T]":
        """Return the same tree with other leaves."""
        parts = (p.mapped(change) if isinstance(p, Node) else change(p) for p in self.parts)
        return Node(self.operation, tuple(parts), self.numbers, self.labels)


Term: TypeAlias = Node[Polynomial] | Polynomial


def size_of(tree: object) -> int:
    if isinstance(tree, Node):
        return tree.size
    return max(1, len(tree.terms)) if isinstance(tree, Polynomial) else 1


def fold(
    tree: Node[Leaf] | Leaf, leaf: Callable[[Leaf], T], node: Callable[[Node[Leaf], list[T]], T]
) -> T:
    """Work a tree out from its leaves up. `node` is given a node and what its parts came to."""
    if not isinstance(tree, Node):
        return leaf(tree)
    own: Node[Leaf] = tree
    return node(own, [fold(part, leaf, node) for part in own.parts])


def number_of(term: Term) -> Number | None:
    """Return the number that a term is, or None if it has a variable."""
    return term.constant if isinstance(term, Polynomial) and not term.degree else None


def added(terms: Sequence[Term]) -> Term:
    """Add terms up, with all their polynomials gathered into one."""
    flat = [part for term in terms for part in parts_of(term, "+")]
    plain = Polynomial.of(each for p in flat if isinstance(p, Polynomial) for each in p.terms)
    parts: list[Term] = [part for part in flat if isinstance(part, Node)]
    if plain.terms or not parts:
        parts.append(plain)
    return parts[0] if len(parts) == 1 else Node("+", tuple(parts))


def multiplied(left: Term, right: Term) -> Term:
    """Multiply two terms. A number is multiplied into a sum, and is a product's first part."""
    if isinstance(left, Polynomial) and isinstance(right, Polynomial):
        return left * right
    flat = [*parts_of(left, "*"), *parts_of(right, "*")]
    factor = math.prod(own for part in flat if (own := number_of(part)) is not None)
    parts, number = [part for part in flat if number_of(part) is None], Polynomial.number(factor)
    if not factor:
        return number
    if len(parts) == 1 and len(summands := parts_of(parts[0], "+")) > 1:
        return added([multiplied(number, summand) for summand in summands])
    if factor != 1:
        parts.insert(0, number)
    return parts[0] if len(parts) == 1 else Node("*", tuple(parts))


def negated(term: Term) -> Term:
    return -term if isinstance(term, Polynomial) else multiplied(Polynomial.number(-1), term)


def parts_of(term: Term, operation: Operation) -> tuple[Term, ...]:
    """Return the parts of a term that has this operation, or else the term alone."""
    return term.parts if isinstance(term, Node) and term.operation == operation else (term,)


def on_numbers(node: Node[Leaf], found: Sequence[Number]) -> Number:
    """Apply an arithmetical node to the numbers that its parts come to."""
    match node.operation:
        case "+":
            return sum(found)
        case "*":
            return math.prod(found)
        case "%":
            return found[0] % node.numbers[0]
        case _:
            return min(found) if node.operation == "min" else max(found)
