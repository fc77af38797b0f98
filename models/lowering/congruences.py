"""Recognising a compound rule that only asks for some remainders of one expression.

`a % 3 != 0` also holds where `a` is a fraction, so it is a congruence only among whole values.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from frenicle.models.checking.statements import holds
from frenicle.models.constraints import Compound, Congruent, Statement
from frenicle.models.numbers import Number
from frenicle.models.parsing.claims import as_parity
from frenicle.models.polynomials import SUM
from frenicle.models.trees import Node
from frenicle.models.values import Domain, Pool, Values

MAX_MODULUS = 1000


def as_congruence(rule: Compound, values: Values) -> Statement:
    """Return the rule as a congruence or a parity if it is one for these values, or else itself."""
    varying = [k for k, each in enumerate(rule.expressions) if each.degree]
    if len(varying) != 1:
        return rule
    expression = rule.expressions[varying[0]]
    uses = list(_remainders_of(rule.tree, varying[0]))
    if (
        SUM in expression.variables
        or expression.denominator > 1
        or any(m % 1 or not m for m, _ in uses)
    ):
        return rule
    modulus = math.lcm(*(int(each) for each, _ in uses))
    if modulus > MAX_MODULUS or not _are_whole(values):
        return rule
    found = np.array([[each.constant for each in rule.expressions]] * modulus, dtype=object)
    found[:, varying[0]] = range(modulus)
    remainders = tuple(np.flatnonzero(holds(rule, found)).tolist())
    if not remainders:
        return rule
    labels = (uses[0][1],)
    made = as_parity(Congruent((expression,), modulus, remainders, name=rule.name, labels=labels))
    return replace(made, unnamed=rule.unnamed)


def _remainders_of(node: Node[int], leaf: int) -> Iterator[tuple[Number, str]]:
    """For each use of a leaf, yield the modulus that it is taken by, or else 0, and its label."""
    for part in node.parts:
        if isinstance(part, Node):
            yield from _remainders_of(part, leaf)
        elif part == leaf:
            yield node.numbers[0] if node.operation == "%" else 0, "".join(node.labels)


def _are_whole(values: Values) -> bool:
    if not isinstance(values, Pool):
        return values is not Domain.RATIONALS
    return isinstance(values.items, range) or all(each % 1 == 0 for each in values.items)
