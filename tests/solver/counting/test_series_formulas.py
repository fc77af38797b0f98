"""A generating function's terms, its quasi-polynomial, and how they are written."""

import pickle
import random
from fractions import Fraction

import pytest
from series_questions import family, formulas

from frenicle.models.errors import InputError
from frenicle.reports.series_text import generating_function, polynomial
from frenicle.solver.counting.series.generating import Series


@pytest.mark.parametrize("seed", range(20))
def test_far_terms_and_constituents_agree_with_the_expansion(seed):
    chance = random.Random(seed)
    numerator = [chance.randint(-5, 5) for _ in range(chance.randint(0, 30))]
    series = Series(tuple(numerator), tuple(chance.choices(range(1, 7), k=chance.randint(0, 5))))
    expansion, parts = series.terms(range(1000)), series.constituents()
    assert [series[n] for n in range(0, 1000, 37)] == expansion[::37]
    assert series.terms(range(999, -2, -250)) == [*expansion[::-250], 0]
    assert len(parts) == series.period
    assert max(map(len, parts)) == series.degree + 1
    for n in range(series.start, 200):
        assert sum(c * n**k for k, c in enumerate(parts[n % series.period])) == expansion[n]
    assert pickle.loads(pickle.dumps(series)) == series


def test_common_factors_are_cancelled():
    series = formulas(family("semimagic", 3, least=0, distinct=False))["raw"]
    assert series == Series((1, 1, 1), (1,) * 5)
    assert (Series((1, 1), (2,)).period, Series((1, -1), (1, 1)).degree) == (1, 0)


def test_a_long_period_is_not_listed():
    with pytest.raises(InputError, match="10,403"):
        Series((1,), (101, 103)).constituents()


@pytest.mark.parametrize(
    ("style", "function", "constituent"),
    [
        ("text", "(1 - t + 2t^10) / ((1 - t)^2 (1 - t^12))", "(-n^2 + 4) / 2"),
        ("code", "(1 - t + 2*t^10) / ((1 - t)^2*(1 - t^12))", "(-n^2 + 4) / 2"),
        ("latex", r"\frac{1 - t + 2t^{10}}{(1 - t)^{2} (1 - t^{12})}", r"\frac{-n^{2} + 4}{2}"),
    ],
)
def test_styles(style, function, constituent):
    assert generating_function(Series((1, -1, *[0] * 8, 2), (1, 1, 12)), style) == function
    assert polynomial([Fraction(2), Fraction(0), Fraction(-1, 2)], style) == constituent


def test_long_code_is_an_expression_with_the_right_value():
    numerator, t = [(-1) ** k * (k % 7) for k in range(12_000)], Fraction(-1)
    code = generating_function(Series(tuple(numerator), (1, 3)), "code")
    assert eval(code.replace("^", "**"), {"t": t}) == Fraction(sum(map(abs, numerator)), 4)
