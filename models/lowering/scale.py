"""Numbers as small integers, called codes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import SAFE, Array, Number, compact, simplest


@dataclass(frozen=True)
class Scale:
    """number = offset + step × code."""

    offset: Fraction
    step: Fraction

    @classmethod
    def fitting(cls, numbers: Sequence[Number]) -> "Scale":
        """The coarsest scale on which all the numbers have whole codes, from 0 up."""
        least = min(numbers)
        unit = math.lcm(*{number.denominator for number in numbers})
        step = math.gcd(*(int((number - least) * unit) for number in heeding(numbers)))
        return cls(Fraction(least), Fraction(step or 1, unit))

    def code(self, number: Number) -> Fraction:
        return (number - self.offset) / self.step

    def codes(self, numbers: Sequence[Number]) -> list[int]:
        offset, step = simplest(self.offset), simplest(self.step)
        return [(number - offset) // step for number in heeding(numbers)]

    def number(self, code: int) -> Number:
        return simplest(self.offset + self.step * int(code))

    def numbers(self, codes: Array) -> Array:
        """The numbers for an array of codes, as a `compact` array."""
        reach = abs(self.offset) + abs(self.step) * int(np.abs(codes).max(initial=1))
        if self.offset.denominator == self.step.denominator == 1 and reach < SAFE:
            numbers = codes.astype(np.int64)
            if self.step != 1:
                numbers *= int(self.step)
            numbers += int(self.offset)
            return numbers
        return compact(codes.astype(object) * self.step + self.offset)


IDENTITY = Scale(Fraction(0), Fraction(1))
"""On this scale a code is the number itself."""


def heeding(numbers: Sequence[Number]) -> Iterator[Number]:
    """The numbers, with a look at the stop now and then: a million fractions take seconds."""
    for at in range(0, len(numbers), 10**4):
        heed_stop()
        yield from numbers[at : at + 10**4]
