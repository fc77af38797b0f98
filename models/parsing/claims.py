"""Making constraints of what a rule claims. The plainest kind that says the same is always taken.

So `and` splits, `not` flips a comparison, and a plain total becomes a `Total`, which every engine
takes. Only what is left becomes a `Compound`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from typing import Literal, TypeAlias, cast

from frenicle.models.constraints import (
    Among,
    Comparison,
    Compound,
    Congruent,
    Consecutive,
    Constraint,
    Different,
    Parity,
    Sign,
    Total,
)
from frenicle.models.figures.figure import Figure, Listed
from frenicle.models.numbers import Number
from frenicle.models.parsing.budget import Budget
from frenicle.models.parsing.expressions import MAX_TERMS
from frenicle.models.polynomials import SUM, Polynomial, S
from frenicle.models.trees import (
    ORDERED,
    Node,
    Operation,
    Term,
    added,
    fold,
    negated,
    number_of,
    on_numbers,
    parts_of,
    size_of,
)

Side: TypeAlias = tuple[Term, str]
"""An expression and its text."""
Truth: TypeAlias = Node[Polynomial] | bool


@dataclass(frozen=True)
class Relation:
    """A comparison, or a look in a list."""

    node: Node[Polynomial]
    name: str


@dataclass(frozen=True)
class Spread:
    word: Literal["different", "consecutive"]
    sides: Sequence[Side]
    name: str


@dataclass(frozen=True)
class Joined:
    """Claims under `and` or `or`, or one under `not`."""

    word: Literal["and", "or", "not"]
    claims: Sequence["Claim"]
    name: str


Claim: TypeAlias = Relation | Spread | Joined

_OPPOSITES: dict[Operation, Operation] = {"=": "!=", "!=": "=", "<": "<=", "<=": "<"}
_OPPOSITES |= {"in": "not in", "not in": "in", "and": "or", "or": "and"}
_FALSE: Node[Polynomial] = Node("<", (Polynomial(), Polynomial()))


def node_of(
    operation: Operation, sides: Sequence[Side], numbers: tuple[Number, ...] = ()
) -> Node[Polynomial]:
    terms, labels = zip(*sides, strict=True)
    return Node(operation, terms, numbers, labels)


def constraints_of(
    claim: Claim, figure: Figure, budget: Budget, in_pattern: bool
) -> Iterator[Constraint]:
    """Yield what a claim says. In a pattern, a comparison that cannot fail is left out."""
    match claim:
        case Joined("and", claims):
            for each in claims:
                yield from constraints_of(each, figure, budget, in_pattern)
        case Spread(word, sides, name) if all(isinstance(term, Polynomial) for term, _ in sides):
            expressions, labels = zip(*sides, strict=True)
            if len(sides) > 1:
                kind = Different if word == "different" else Consecutive
                yield kind(expressions, name=name, labels=labels)
        case Relation(node, name):
            if not in_pattern or _settled(node) is not True:
                yield from _plainest(node, name, figure)
        case _:
            if (truth := _truth(claim, budget)) is False:
                yield Compound.of(_FALSE, claim.name)
            elif truth is not True:
                yield from _plainest(truth, claim.name, figure)


def _truth(claim: Claim, budget: Budget) -> Truth:
    match claim:
        case Relation(node):
            return _settled(node)
        case Spread():
            return _joined("and", map(_settled, _spelt_out(claim, budget)))
        case Joined(word, claims):
            truths = [_truth(each, budget) for each in claims]
            return _opposite(truths[0]) if word == "not" else _joined(word, truths)


def _settled(test: Node[Polynomial]) -> Truth:
    """Return whether a test holds, if that does not depend on the cells, or else the test."""
    if test.operation in ("in", "not in"):
        if any(leaf.degree for leaf in test.leaves()):
            return test
        number = fold(test.parts[0], lambda leaf: leaf.constant, on_numbers)
        return (number in test.numbers) == (test.operation == "in")
    left, right = test.parts
    gap = 0 if left == right else number_of(added([right, negated(left)]))
    if gap is None:
        return test
    return {"=": gap == 0, "!=": gap != 0, "<": gap > 0, "<=": gap >= 0}[test.operation]


def _joined(word: Literal["and", "or"], truths: Iterable[Truth]) -> Truth:
    decisive = word == "or"
    parts: dict[Term, None] = {}
    for truth in truths:
        if truth is decisive:
            return decisive
        if isinstance(truth, Node):
            parts.update(dict.fromkeys(parts_of(truth, word)))
    if len(parts) > 1:
        return Node(word, tuple(parts))
    return cast(Truth, next(iter(parts), not decisive))


def _opposite(truth: Truth) -> Truth:
    if isinstance(truth, bool):
        return not truth
    parts, labels = truth.parts, truth.labels
    if truth.operation in ("and", "or"):
        parts = tuple(cast(Term, _opposite(cast(Truth, part))) for part in parts)
    elif truth.operation in ORDERED:
        parts, labels = parts[::-1], labels[::-1]
    return Node(_OPPOSITES[truth.operation], parts, truth.numbers, labels)


def _spelt_out(spread: Spread, budget: Budget) -> Iterator[Node[Polynomial]]:
    """Yield the tests that together say `different` or `consecutive`."""
    sides, terms = spread.sides, tuple(term for term, _ in spread.sides)
    budget.write_out((len(terms) - 1) * sum(map(size_of, terms)))
    for pair in combinations(sides, 2):
        yield node_of("!=", pair)
    if spread.word == "consecutive" and len(terms) > 1:
        width = added([Node("max", terms), negated(Node("min", terms))])
        most = Polynomial.number(len(terms) - 1)
        yield node_of("<=", [(width, "the greatest less the least"), (most, "")])
        for term, label in sides[1:]:
            step = added([term, negated(terms[0])]), f"{label} less {sides[0][1]}"
            yield Node("in", (node_of("%", [step], (1,)),), (0,), (f"the fraction in {step[1]}",))


def _plainest(node: Node[Polynomial], name: str, figure: Figure) -> Iterator[Constraint]:
    """Yield the plainest constraints that say what a tree does."""
    if node.operation == "and":
        for part in node.parts:
            yield from _plainest(cast(Node[Polynomial], part), name, figure)
    elif node.operation in ORDERED:
        lows = _extremes(node.parts[0], node.labels[0], "max")
        highs = _extremes(node.parts[1], node.labels[1], "min")
        pairs = len(lows) * size_of(node.parts[1]) + len(highs) * size_of(node.parts[0])
        if pairs > 4 * MAX_TERMS:
            yield _single(node, name, figure)
            return
        for pair in product(lows, highs):
            yield _single(node_of(node.operation, pair), name, figure)
    else:
        yield _single(_with_one_remainder(node), name, figure)


def _with_one_remainder(node: Node[Polynomial]) -> Node[Polynomial]:
    """Write a % m = b % m as (a - b) % m = 0, which is a congruence, and != likewise."""
    match node:
        case Node(
            "=" | "!=",
            (
                Node("%", (Polynomial() as a,), modulus, (first,)),
                Node("%", (Polynomial() as b,), other, (second,)),
            ),
        ) if modulus == other and (a - b).degree:
            label = f"{first} - {bracketed(second)}"
            left = node_of("%", [(a - b, label)], modulus), f"({label}) % {modulus[0]}"
            return node_of(node.operation, [left, (Polynomial(), "0")])
        case _:
            return node


def bracketed(text: str) -> str:
    """Put an expression in brackets, unless it is one name or one call."""
    return text if re.fullmatch(r"\w+(\([^()]*\))?", text) else f"({text})"


def _extremes(term: Term, label: str, operation: Operation) -> list[Side]:
    """List the parts of a `max` or a `min`, each of which must be on the same side of a bound."""
    if isinstance(term, Node) and term.operation == operation and term.labels:
        return list(zip(term.parts, term.labels, strict=True))
    return [(term, label)]


def _single(node: Node[Polynomial], name: str, figure: Figure) -> Constraint:
    plain = tuple(part for part in node.parts if isinstance(part, Polynomial))
    if len(plain) == len(node.parts) and node.operation != "not in":
        if node.operation == "in":
            return Among(plain, node.numbers, name=name, labels=node.labels)
        if node.operation == "=":
            return equation((plain[0], node.labels[0]), (plain[1], node.labels[1]), figure)
        return Comparison(plain, cast(Sign, node.operation), name=name, labels=node.labels)
    return _congruence(node, name) or Compound.of(node, name)


def _congruence(node: Node[Polynomial], name: str) -> Parity | Congruent | None:
    """Recognise a test that lists the remainders of a polynomial."""
    match node:
        case Node("in", (Node("%", (Polynomial() as e,), (modulus,), labels),), wanted):
            pass
        case Node(
            "=",
            (Node("%", (Polynomial() as e,), (modulus,), labels), Polynomial() as other)
            | (Polynomial() as other, Node("%", (Polynomial() as e,), (modulus,), labels)),
        ) if not other.degree:
            wanted = (other.constant,)
        case _:
            return None
    remainders = [number for number in wanted if 0 <= number < modulus]
    if not remainders or any(number % 1 for number in (modulus, *remainders)):
        return None
    made = Congruent((e,), int(modulus), tuple(map(int, remainders)), name=name, labels=labels)
    return as_parity(made)


def as_parity(rule: Congruent) -> Parity | Congruent:
    """Return a congruence as a parity, if it is one."""
    if rule.modulus != 2 or len(rule.remainders) != 1:
        return rule
    return Parity(rule.expressions, rule.remainders == (1,), name=rule.name, labels=rule.labels)


def equation(
    left: tuple[Polynomial, str], right: tuple[Polynomial, str], figure: Figure
) -> Constraint:
    """Make left = right a total if it is one, and otherwise solve it for S if that can be done."""
    name, gap = f"{left[1]} = {right[1]}", left[0] - right[0]
    weights = gap.weights
    share = weights.pop(SUM, 0)
    if gap.degree == 1 and len(set(weights.values())) == 1:
        weight = Fraction(next(iter(weights.values())))
        plain = Polynomial.total(weights)
        label = next((text for side, text in (left, right) if side == plain), None)
        label = label or " + ".join(map(figure.symbol, weights))
        label = re.sub(r"^sum\((cell\[[^]]*\])\)$", r"\1", label)  # a total is said to add up
        groups = Listed(figure.shape, (tuple(weights),), (label,))
        return Total(
            groups, "", -share / weight, (Polynomial.number(-gap.constant / weight)).constant
        )
    rest = gap - S * share
    if share and rest.degree and SUM not in rest.variables:
        label = left[1] if right[0] == S else right[1] if left[0] == S else f"S by {name}"
        return Comparison((rest * Fraction(-1, share), S), "=", name=name, labels=(label, "S"))
    return Comparison((left[0], right[0]), "=", name=name, labels=(left[1], right[1]))
