"""Giving a built square of the values 1..cells another sum."""

from fractions import Fraction

import numpy as np

from frenicle.models.checking.arithmetic import reported_sum
from frenicle.models.lowering.scale import Scale
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem


def raised(square: Array, problem: Problem) -> tuple[Array | None, Array]:
    """The square with the right total: in whole numbers if the sum allows, and evenly spaced.

    Adding one number to every cell keeps the rules. Where that number is not whole, the greatest
    values may each take 1 more instead. That keeps the rules only if each line has as many of them.
    """
    rule, total = problem.sum_rule, reported_sum(problem, square)
    assert rule and total is not None and problem.sum is not None
    lift, each = Fraction((problem.sum - total) * rule.multiple), rule.groups.size
    even = Scale(lift / each, Fraction(1)).numbers(square)
    if lift % 1:
        return None, even
    shift, left = divmod(int(lift), each)
    whole = Scale(Fraction(shift), Fraction(1)).numbers(square)
    return np.asarray(whole + (square > square.size - left * square.size // each)), even
