"""A series and its constituents, written out."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

from frenicle.solver.counting.series.generating import Series

Style: TypeAlias = Literal["text", "latex", "code"]
"""Both PARI/GP and SymPy's `sympify` read "code"."""

RUN = 100
"""Code brackets its terms in runs of this many, since parsers recurse along a sum."""


def generating_function(series: Series, style: Style = "text", variable: str = "t") -> str:
    """Write a series as one fraction.

    >>> generating_function(Series((0, 1, 2), (1, 1, 2)), "code")
    '(t + 2*t^2) / ((1 - t)^2*(1 - t^2))'
    """
    factors = [
        _power(f"(1 - {_power(variable, d, style)})", times, style)
        for d, times in sorted(Counter(series.denominator).items())
    ]
    below = ("*" if style == "code" else " ").join(factors)
    if len(factors) > 1 and style != "latex":
        below = f"({below})"
    return _fraction(list(enumerate(series.numerator)), below, style, variable)


def polynomial(coefficients: Sequence[Fraction], style: Style = "text", variable: str = "n") -> str:
    """Write one of `Series.constituents` over a common denominator, highest power first."""
    scale = math.lcm(*(c.denominator for c in coefficients))
    terms = [(k, int(c * scale)) for k, c in enumerate(coefficients)]
    return _fraction(terms[::-1], "" if scale == 1 else str(scale), style, variable)


def ratio(above: Sequence[int], below: Sequence[int], style: Style = "text") -> str:
    """Write one polynomial in t over another. Coefficients run from the constant term up."""
    divisor = _fraction(list(enumerate(below)), "", style, "t")
    return _fraction(list(enumerate(above)), f"({divisor})" if below[1:] else "", style, "t")


def recurrence_sum(coefficients: Sequence[int], name: str = "a", style: Style = "code") -> str:
    """Write what a term is, from the terms before it.

    >>> recurrence_sum((1, 0, -2))
    'a(n-1) - 2*a(n-3)'
    """
    words = [_term(c, f"{name}(n-{k})", style) for k, c in enumerate(coefficients, 1) if c]
    return _sum(words or ["0"])


def _fraction(terms: list[tuple[int, int]], below: str, style: Style, variable: str) -> str:
    words = [_term(c, _power(variable, k, style), style) for k, c in terms if c] or ["0"]
    while style == "code" and len(words) > RUN:
        words = [f"({_sum(words[k : k + RUN])})" for k in range(0, len(words), RUN)]
    above = _sum(words)
    if not below:
        return above
    if style == "latex":
        return rf"\frac{{{above}}}{{{below}}}"
    return f"({above}) / {below}" if len(words) > 1 else f"{above} / {below}"


def _sum(words: list[str]) -> str:
    return " + ".join(words).replace("+ -", "- ")


def _term(coefficient: int, power: str, style: Style) -> str:
    if power and abs(coefficient) == 1:
        return power if coefficient > 0 else f"-{power}"
    return f"{coefficient}*{power}" if power and style == "code" else f"{coefficient}{power}"


def _power(base: str, exponent: int, style: Style) -> str:
    if exponent < 2:
        return base if exponent else ""
    return f"{base}^{{{exponent}}}" if style == "latex" else f"{base}^{exponent}"
