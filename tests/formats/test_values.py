"""Lists of values as people type them."""

from fractions import Fraction as F

import numpy as np
import pytest

import frenicle
from frenicle import InputError
from frenicle.models.parsing.value_lists import as_values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("7 10 13 17", [7, 10, 13, 17]),
        ("{1; 2; 4}", [1, 2, 4]),
        ("5, 8, 11, ..., 29", range(5, 30, 3)),
        ("5,8,…,29", range(5, 30, 3)),
        ("5, 8, 11...29", range(5, 30, 3)),
        ("1, ..., 9", range(1, 10)),
        ("1...9", range(1, 10)),
        ("9 7 ... −7", range(-7, 10, 2)),
        ("6 12 18 ...", range(6, 55, 6)),
        ("6, 12, 18, ...", range(6, 55, 6)),
        ("1, 2, 3, ..., 8, 9", range(1, 10)),
        ("½, 1, 1 1/2, ..., 3", [F(n, 2) for n in range(1, 7)]),
        ("0.1, 0.2, ..., 0.9", [F(n, 10) for n in range(1, 10)]),
        ("1 .. 1e2", range(1, 101)),
        ("1/2..4 1/2:1/2", [F(n, 2) for n in range(1, 10)]),
        ("1 1/2 .. 4 1/2", [F(n, 2) for n in (3, 5, 7, 9)]),
        ("0, -1 1/2..4 1/2:3", [F(-3, 2), 0, F(3, 2), F(9, 2)]),
        ("0..3:1 1/2", [0, F(3, 2), 3]),
        ("1..3 1/2", [F(1, 2), 1, 2, 3]),
        ("primes:0..1, primes:2..2, primes:8..16, primes:31..32", [2, 11, 13, 31]),
        ("primes:9999973..10000000", [9999973, 9999991]),
    ],
)
def test_spellings(text, values):
    assert list(as_values(text, 9).items) == list(values)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1, 2, 4, ..., 256", "evenly spaced"),
        ("5, 8, ..., 30", "never come to 30"),
        ("1..1,000", "thousands separator"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        as_values(text, 9)


def test_a_vast_range_is_never_listed():
    pool = as_values("1..1e18")
    assert (len(pool), pool.copies(10**17), pool.copies(0)) == (10**18, 1, 0)


@pytest.mark.parametrize(
    "values",
    [
        [0.1 * k for k in range(1, 10)],
        np.linspace(0.1, 0.9, 9),
        np.arange(1, 10) / 3,
        ",".join(str(0.1 * k) for k in range(1, 10)),
    ],
)
def test_floating_point_noise_does_not_hide_the_squares(values):
    assert frenicle.count(frenicle.magic(3, values=values), engine="cpsat").raw == 8
