"""A problem's statements in the forms that show their symmetry.

Linear equations and equal products each span a space, which a symmetry must keep however they were
written. Any other statement is known only by its outline, so a symmetry must map it to another.
"""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from frenicle.models.constraints import Among, Comparison, Compound, Congruent, Parity, Statement
from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.algebra import echelon, matrix, product_rows
from frenicle.models.lowering.conditions import Product, Signed
from frenicle.models.lowering.system import Equation, System
from frenicle.models.numbers import Array
from frenicle.models.polynomials import SUM, Polynomial
from frenicle.models.trees import ORDERED, Node, Term, fold


class Outline(NamedTuple):
    """What a statement says, with no regard to the order in which it was written."""

    kind: tuple[object, ...]
    members: frozenset[Term]

    def moved(self, to: list[int]) -> "Outline":
        """Return the outline with each cell k moved to `to[k]`. The last of `to` is for S."""
        moved = (
            fold(each, lambda leaf: leaf.renamed(to.__getitem__), _sorted) for each in self.members
        )
        return Outline(self.kind, frozenset(moved))


def _key(term: Term) -> tuple[object, ...]:
    if isinstance(term, Polynomial):
        return "", term.terms
    return term.operation, term.numbers, tuple(map(_key, term.parts))


def _sorted(node: Node[Polynomial], parts: list[Term]) -> Term:
    """Remake a node with these parts, in a standard order if their order does not matter."""
    own = parts if node.operation in ORDERED else sorted(parts, key=_key)
    return Node(node.operation, tuple(own), node.numbers)


def _standard(node: Node[Polynomial], parts: list[Term]) -> Term:
    """Remake a node in standard form. Two polynomials are compared by their difference."""
    match node.operation, parts:
        case "<" | "<=" | "=" | "!=", [Polynomial() as left, Polynomial() as right]:
            gap = (right - left).primitive()
            parts = [Polynomial() if node.operation in ORDERED else -gap, gap]
    return _sorted(node, parts)


def outline(statement: Statement) -> Outline:
    if isinstance(statement, Compound):
        tree = fold(statement.written, lambda leaf: leaf, _standard)
        return Outline(("Compound", 1), frozenset([tree]))
    members = statement.expressions
    detail: object = len(members)
    if isinstance(statement, Comparison):
        gap, detail = statement.gap.primitive(), statement.sign
        members = (gap,) if "<" in statement.sign else (gap, gap * -1)
    elif isinstance(statement, Among):
        detail = statement.values
    elif isinstance(statement, Parity):
        detail = statement.odd
    elif isinstance(statement, Congruent):
        detail = statement.modulus, *statement.remainders
    return Outline((type(statement).__name__, detail), frozenset(members))


class Structure:
    """What a symmetry must keep.

    The first columns of `linear` are the cells of each power, and of `products` the cells.
    """

    def __init__(self, system: System, equations: list[Equation]) -> None:
        self.system = system
        self.linear, self.products = matrix(system, equations), product_rows(system)
        outlines: dict[Outline, None] = {}
        for statement, (first, *_) in system.lowered.items():
            spanned = isinstance(first, Product) or (
                isinstance(first, Signed) and first.is_linear_equation
            )
            if not spanned or self._gives_sum(statement):
                outlines[outline(statement)] = None
        self.outlines = list(outlines)

    def _gives_sum(self, statement: Statement) -> bool:
        """Tell whether a statement says what S is, and so needs an outline.

        It has lowered to 0 = 0, but a symmetry must keep S too. If S is linear or a product, it
        becomes a further column of that space instead.
        """
        problem = self.system.problem
        if self.system.sums or problem.sum is not None or not isinstance(statement, Comparison):
            return False
        meaning = statement.expressions[0]
        if not statement.gives_sum or meaning != problem.sum_expression:
            return False
        if meaning.degree > 1 and (len(meaning.terms) > 1 or not len(self.products)):
            return True
        rows = self.products if meaning.degree > 1 else self.linear
        rows = np.vstack([np.insert(rows, rows.shape[1], 0, axis=1), [0] * rows.shape[1] + [1]])
        for monomial, factor in meaning.primitive().terms:
            for cell in monomial:
                rows[-1, cell] += factor
        if meaning.degree > 1:
            self.products = rows
        else:
            self.linear = rows
        return False

    @cached_property
    def _spaces(self) -> list[Array]:
        return [echelon(rows)[0] if len(rows) else rows for rows in (self.linear, self.products)]

    def is_kept_by(self, move: Array) -> bool:
        heed_stop()
        n, to = self.system.cells, [*move.tolist(), SUM]
        for space, layers in zip(self._spaces, (len(self.system.codes), 1), strict=True):
            columns = [layer * n + cell for layer in range(layers) for cell in to[:-1]]
            moved = space[:, [*columns, *range(layers * n, space.shape[1])]]
            if len(space) and not np.array_equal(echelon(moved)[0], space):
                return False
        return {each.moved(to) for each in self.outlines} == set(self.outlines)

    @cached_property
    def links(self) -> tuple[list[object], list[tuple[int, int, object]]]:
        """The outlines as a coloured graph: the colours of its nodes, which are numbered on from
        the cells, and its edges."""
        n = self.system.cells
        nodes: dict[object, int] = {}
        colours: list[object] = []
        edges: list[tuple[int, int, object]] = []

        def node(key: object, colour: object) -> tuple[int, bool]:
            if fresh := key not in nodes:
                nodes[key] = n + len(colours)
                colours.append(colour)
            return nodes[key], fresh

        def term(monomial: tuple[int, ...]) -> int:
            if len(monomial) == 1 and monomial[0] != SUM:
                return monomial[0]
            at, fresh = node(monomial, ("term", monomial.count(SUM)))
            cells = set(monomial) - {SUM} if fresh else ()
            edges.extend((at, cell, ("power", monomial.count(cell))) for cell in sorted(cells))
            return at

        def tree(member: Term) -> int:
            if isinstance(member, Polynomial):
                at, fresh = node(member, ("sum", member.constant))
                edges.extend([(at, term(m), ("factor", k)) for m, k in member.terms if m and fresh])
                return at
            at, fresh = node(member, (member.operation, member.numbers, member.height))
            for part, times in Counter(member.parts if fresh else ()).items():
                is_lesser = member.operation in ORDERED and part == member.parts[0]
                edges.append((at, tree(part), ("part", times, is_lesser)))
            return at

        for each in self.outlines:
            top, _ = node(each, each.kind)
            for member in sorted(each.members, key=_key):
                at = len(edges)
                edges.insert(at, (top, tree(member), "member"))
        return colours, edges
