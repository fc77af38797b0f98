"""Conditions worked out in NumPy, against brute force on random figures and rules."""

from itertools import permutations, product

import numpy as np
import pytest
import random_rules
from seeds import one_in, seeds

import frenicle
from frenicle.models.checking.statements import holds, worked_out
from frenicle.models.lowering.evaluating import met
from frenicle.models.lowering.system import System


def compare_with_the_checker(problem, codes):
    system = System(problem)
    flat = system.scales[1].numbers(codes)
    narrow = codes.astype(np.min_scalar_type(codes.max())).T.copy()
    narrow.flags.writeable = False
    sums = worked_out([problem.sum_meaning], flat, None)[:, 0] if problem.has_sum else None
    for statement, conditions in system.lowered.items():
        found = np.ones(len(codes), dtype=bool)
        for condition in conditions:
            found &= met(condition, system.coding, narrow.__getitem__)
        expected = holds(statement, worked_out(statement.expressions, flat, sums))
        assert np.array_equal(found, expected), statement.name


@pytest.mark.parametrize("newer", [False, True], ids=["plain", "patterns"])
@seeds(60, 1500)
@one_in(3)
def test_each_condition_holds_where_its_statement_does(seed, newer, tmp_path):
    (path := tmp_path / "case.toml").write_text(random_rules.case(seed, newer).text)
    problem = frenicle.read_problem(path)
    codes = np.random.default_rng(seed).choice(System(problem).codes[1], (300, problem.cells))
    compare_with_the_checker(problem, codes)


@pytest.mark.parametrize("values", ["1..12", "-63..64", "1,2,3,4,6,12,100000,200000", "1..200"])
def test_wide_values_long_lists_and_products(values):
    rules = ["r1c1 * r1c2 = 2 * r1c3", "r1c1 + r1c2 < 2 * r1c3"]
    rules += [f"r1c1 - r1c2 in {list(range(-40, 40, 3))}", "consecutive(r1c1, -r1c2, r1c3)"]
    problem = frenicle.problem("none", "1x3", values=values, rules=rules)
    codes = System(problem).codes[1]
    compare_with_the_checker(problem, np.array(list(product(codes[:8] + codes[-4:], repeat=3))))


def test_many_members_are_sorted(monkeypatch):
    monkeypatch.setattr("frenicle.models.lowering.evaluating.MAX_PAIRED_MEMBERS", 2)
    problem = frenicle.problem("none", "1x3", values="1..6", rules=["different(r1c1, 2*r1c2, 4)"])
    compare_with_the_checker(problem, np.array(list(permutations(range(6), 3))))
