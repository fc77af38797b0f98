"""Equations and sentences as a pupil writes them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from frenicle.models.notation import Notation, decimal_places
from frenicle.models.numbers import Number
from frenicle.models.polynomials import Monomial, Polynomial


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def listing(words: Sequence[str], last: str = "and") -> str:
    """Join words as a sentence does.

    >>> listing(["a", "b", "c"], "or")
    'a, b or c'
    """
    gap = "; " if any("," in word for word in words) else ", "
    return f"{gap.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def balanced(gap: Polynomial, first: int | None = None) -> tuple[Polynomial, Polynomial]:
    """Turn `gap` = 0 into two sides with no minus sign. The variable `first` goes on the left."""
    gap = gap * -1 if any(first in cells and k < 0 for cells, k in gap.terms) else gap
    left = Polynomial.of(term for term in gap.terms if term[1] > 0)
    return left, left - gap


@dataclass(frozen=True)
class Arithmetic:
    """Writes equations, with a known variable as its value and any other as its `symbol`."""

    notation: Notation
    known: Mapping[int, Number]
    symbol: Callable[[int], str]
    denominator: int = 1
    """If it is not 1, values are written over this denominator."""

    def over_one_denominator(self, left: Polynomial, right: Polynomial) -> "Arithmetic":
        """Choose the denominator over which the fractions of a linear equation are added."""
        numbers = [
            self.known[variables[0]] if variables else factor
            for variables, factor in (*left.terms, *right.terms)
            if self.known.keys() >= set(variables)
        ]
        decimals = all(decimal_places(number) is not None for number in numbers)
        if max(left.degree, right.degree) > 1 or len(numbers) < 2:
            return self
        if self.notation is Notation.DECIMALS and decimals:
            return self
        return replace(self, denominator=math.lcm(*(number.denominator for number in numbers)))

    def number(self, value: Number) -> str:
        bottom = self.denominator
        top = Fraction(value) * bottom
        if bottom == 1 or top % 1 or not value:
            return self.notation.spelt(value)
        if self.notation is not Notation.MIXED or abs(top) < bottom:
            return f"{top}/{bottom}"
        return f"{int(value)} {abs(top) % bottom}/{bottom}" if value % 1 else str(value)

    def term(self, value: Number) -> str:
        """Write a number that follows a sign, in brackets if it is negative."""
        return f"({self.number(value)})" if value < 0 else self.number(value)

    def equation(self, left: Polynomial, right: Polynomial) -> str:
        return f"{self.side(left)} = {self.side(right)}"

    def solution(self, left: Polynomial, right: Polynomial, value: Number) -> str:
        """Write how the one unknown of an equation is worked out, ending in its value."""
        own, other = left.given(self.known), right.given(self.known)
        if (gap := own - other).terms[-1][1] < 0:
            own, other, gap = other, own, gap * -1
        beside, factor, answer = own.constant, gap.terms[-1][1], self.notation.spelt(value)
        if gap.degree > 1 or (factor != 1 and not value):
            return answer
        text = self.number(other.constant)
        if beside:
            text += f" − {self.term(beside)}"
        if factor != 1:
            divisor = self.notation.spelt(factor)
            text = f"({text})" if beside else text
            text += f" ÷ ({divisor})" if "/" in divisor else f" ÷ {divisor}"
        return " = ".join(dict.fromkeys([text, self.number(value), answer]))

    def side(self, side: Polynomial) -> str:
        text = ""
        for monomial, factor in sorted(side.terms, key=lambda term: not term[0]):
            alone = len(side.terms) == 1 == len(monomial) and factor == 1
            words = self._product(monomial, max(factor, -factor), alone)
            if text:
                text += f" − {words}" if factor < 0 else f" + {words}"
            else:
                text = f"-{words}" if factor < 0 else words
        return text or "0"

    def _product(self, monomial: Monomial, factor: Number, alone: bool) -> str:
        if not monomial:
            return self.number(factor)
        spelt = self.number if alone else self.term
        words = [spelt(self.known[v]) if v in self.known else self.symbol(v) for v in monomial]
        if factor == 1:
            return " × ".join(words)
        if factor % 1 == 0 and len(words) == 1 == len(words[0]) and words[0].isalpha():
            return f"{factor}{words[0]}"
        return " × ".join([self.notation.spelt(factor), *words])
