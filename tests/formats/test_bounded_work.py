"""Reading a problem takes bounded work, obeys a time limit, and refuses huge numbers by name."""

import json
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import frenicle
from frenicle import InputError, LimitError
from frenicle.models.checking.statements import worked_out
from frenicle.models.polynomials import Polynomial
from frenicle.solver.runtime.stop import Stop

POWERS = "(x0 + x1 + x2 + x3)^16 * 0 + " * 2 + "x0 > 1"
"""A short rule that takes over 30,000 steps to multiply out."""


@pytest.fixture
def saved(tmp_path):
    def save(cells=4, more="", **keys):
        keys["cells"] = " ".join(f"x{k}" for k in range(cells))
        lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
        path = tmp_path / "problem.toml"
        path.write_text("\n".join(["format = 1", *lines, more]))
        return path

    return save


@pytest.mark.thorough
def test_the_numbers_in_all_lists_count_towards_a_limit(saved):
    with pytest.raises(InputError, match=r"line 2, .*all the rules hold 20,000,000 numbers"):
        frenicle.read_problem(saved(rules=[f"x0 + {k} in [1..9999]" for k in range(2001)]))
    with pytest.raises(InputError, match="a fraction counts as 10"):
        frenicle.read_problem(saved(rules=["x0 in [1/2..9999]"] * 201))


def test_each_cell_of_the_largest_figure_may_have_a_long_list(saved):
    made = frenicle.read_problem(saved(1024, rules=[f"x{k} in [1..9999]" for k in range(1024)]))
    assert len(made.constraints) == 1024
    assert len({id(rule.values) for rule in made.constraints}) == 1


@given(st.lists(st.tuples(st.integers(-12, 12), st.integers(0, 12)), min_size=1, max_size=6))
def test_ranges_that_overlap_list_each_number_once(halves):
    text = ", ".join(f"{low}/2..{low + more}/2" for low, more in halves)
    [rule] = frenicle.problem("none", 1, rules=[f"r1c1 in [{text}]"]).constraints
    each = {Fraction(k, 2) for low, more in halves for k in range(low, low + more + 1, 2)}
    assert rule.values == tuple(sorted(each))


def test_multiplying_out_has_one_budget_for_all_the_rules(saved, monkeypatch):
    monkeypatch.setattr("frenicle.models.parsing.budget.MAX_MULTIPLICATIONS", 50_000)
    assert len(frenicle.read_problem(saved(rules=[POWERS])).constraints) == 1
    with pytest.raises(InputError, match=r"multiplying out all the rules may take 50,000 steps"):
        frenicle.read_problem(saved(rules=[POWERS]), rules=[POWERS])
    with pytest.raises(InputError, match="multiplying out all the rules"):
        frenicle.read_problem(saved(rules=["x0 = " * 100 + "(x0 + x1 + x2 + x3)^16"]))


@pytest.mark.parametrize(
    "command",
    ["count", "list", "formula", "estimate", "puzzle", "complete --problem", "validate --problem"],
)
def test_a_time_limit_stops_the_parsing_before_it_meets_a_later_mistake(cli, saved, command):
    ran = cli(f"{command} {saved(rules=[POWERS, 'a mistake'])} --time-limit 0")
    assert ran.code == 3
    assert "while the problem was read" in ran.out + ran.err


@pytest.mark.parametrize(
    "keys",
    [
        {"rules": ["x0 + " * 3000 + "x0 > 1"] * 2},
        {"rules": ["x0 in [1..9999]"] * 3},
        {"values": "1/3..1000:1/3"},
        {"values": list(range(3000))},
        {"symmetries": ["(x0 x1)"] * 3000},
    ],
    ids=["long rules", "lists", "a run of fractions", "listed values", "symmetries"],
)
def test_a_count_that_is_stopped_as_it_reads_says_so_in_json(cli, saved, keys):
    path = saved(more='clues = "a mistake"', **keys)
    ran = cli(f"count {path} --time-limit 0 --format json")
    assert (ran.code, ran.json["complete"], ran.json["raw"]) == (3, False, None)


def test_checking_long_expressions_heeds_the_stop():
    with pytest.raises(LimitError), Stop(0).heeded():
        worked_out([Polynomial.total(range(4))], np.arange(4)[None], None)


def exchanges(cells, count):
    return [f"(x{a} x{b})" for a, b in islice(combinations(range(cells), 2), count)]


def test_symmetries_times_cells_have_a_limit(saved):
    with pytest.raises(InputError, match=r"line 2, column 1: .* 19,531 symmetries listed at most"):
        frenicle.read_problem(saved(1024, symmetries=exchanges(1024, 20_000)))


def test_many_symmetries_are_listed_without_trying_every_pair(saved):
    figure = frenicle.read_problem(saved(200, symmetries=exchanges(200, 4900))).figure
    assert figure.listed_moves is None
    few = frenicle.read_problem(saved(5, symmetries=exchanges(4, 6) * 3)).figure
    assert len(np.unique(few.listed_moves, axis=0)) == len(few.listed_moves) == 24


@pytest.mark.parametrize("number", ["1e9999999999999999999", "1e999999999", "1e-999999999", "0xf"])
@pytest.mark.parametrize("line", ["sum = {}", "values = [1, 2, 3, {}]", "clues = [[{}, 1, 2, 3]]"])
def test_a_huge_number_in_a_file_is_refused_with_its_line(saved, line, number):
    path = saved(rules=["x0 + x1 = S"], more=line.format(number.replace("f", "f" * 5000)))
    with pytest.raises(InputError, match="line 4, column 1: a number has 100 digits at most"):
        frenicle.read_problem(path)


@pytest.mark.parametrize(
    "number",
    [Decimal("1e999999999"), Decimal("1e-999999999"), Decimal("0." + "3" * 10**6), 10**5000],
    ids=["large", "small", "long", "whole"],
)
def test_a_huge_number_from_python_is_refused(number):
    for options in {"sum": number}, {"values": [number]}, {"clues": [[number]]}:
        with pytest.raises(InputError, match="digits"):
            frenicle.magic(1, **options)


def test_a_long_decimal_for_a_short_number_is_taken():
    assert frenicle.magic(3, sum=Decimal("15." + "0" * 10**6)).sum == 15
    assert frenicle.magic(3, sum=Decimal("0e999999999")).sum == 0
