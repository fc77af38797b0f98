"""The squares and the cubes as values, endless or in a range."""

from itertools import permutations

import pytest

import frenicle
from frenicle.models.parsing.value_lists import as_values

ROWS = "for i: sum(cell[i, *]) = S"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("squares:0..25", [1, 4, 9, 16, 25]),
        ("squares:4..24", [4, 9, 16]),
        ("0,cubes:2..27", [0, 8, 27]),
    ],
)
def test_a_range(text, values):
    assert list(as_values(text).items) == values


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,squares", "give a range"),
        ("cubes:1..99:2", "a step"),
        (f"squares:1..{10**16}", "too many"),
    ],
)
def test_a_bad_range(text, cause):
    with pytest.raises(frenicle.InputError, match=cause):
        as_values(text)


def test_counts_by_bound_by_sum_and_by_product():
    def posed(rule, size, **more):
        return frenicle.problem("none", size, values="squares", rules=[rule], **more)

    squares = [k * k for k in range(1, 21)]
    triples = sum(a + b == c for a, b, c in permutations(squares, 3))
    assert frenicle.count(posed("r1c1 + r1c2 = r1c3", "1x3"), bound=400).raw == triples
    pairs = sum(a + b == 325 for a, b in permutations(squares, 2))
    assert frenicle.count(posed(ROWS, "1x2", sum=325)).raw == pairs
    assert frenicle.count(posed("r1c1 * r1c2 = 144", "1x2")).raw == 6
    assert frenicle.count(posed("r1c1 + r1c2 = 7 and r1c1 - r1c2 = 1", "1x2")).raw == 0


def test_the_least_sum_of_two_cubes_in_two_ways():
    problem = frenicle.problem("none", 2, values="cubes", rules=[ROWS])
    assert frenicle.complete(problem, smallest_sum=True).sum == 1729


def test_a_search_with_no_bound_widens():
    problem = frenicle.problem("none", "1x3", values="squares", rules=["r1c1 + r1c2 = r1c3"])
    assert frenicle.complete([[49, None, None]], problem=problem).square.tolist() == [
        [49, 576, 625]
    ]


def test_a_clue_must_be_one_of_them():
    with pytest.raises(frenicle.InputError, match=r"not among the values \(cubes\)"):
        frenicle.complete([[4, None, None], [None] * 3, [None] * 3], values="cubes")
    assert not frenicle.check([[8, 1, 6], [3, 5, 7], [4, 9, 2]], values="squares").valid
