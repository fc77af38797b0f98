"""Equations with weights, and clues, are taken wherever plain totals are."""

import math
from collections import Counter
from itertools import permutations

import brute
import pytest
from seeds import one_in

import frenicle
from frenicle.solver.presolve.deduction import deduce
from frenicle.solver.runtime.stop import Stop

WEIGHTED_SUM = ["r1c1 + 2*r1c2 + 3*r1c3 = S"]
FACTORS = ["r1c1 - r1c2 = S", "r1c1*r1c2 = 12"]


def test_a_formula_takes_weights():
    found = frenicle.formula(frenicle.problem("none", "1x3", values="positive", rules=WEIGHTED_SUM))
    wanted = Counter(a + 2 * b + 3 * c for a, b, c in permutations(range(1, 31), 3))
    assert found.raw.terms(range(30)) == [wanted[total] for total in range(30)]


@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize(
    "given", [{"clues": ". 2 .; . . ."}, {"rules": ["r1c1 + r2c3 = 2*r1c2 + 1"]}], ids=str
)
@one_in(3)
def test_the_series_takes_clues_weights_and_any_list_of_sums(given, repeats):
    problem = frenicle.blocks("2x3", values="positive", repeats=repeats, **given)
    series, search = (
        frenicle.count(problem, sums="12,13,17", engine=engine) for engine in ("series", "cpsat")
    )
    assert series.by_sum == search.by_sum and series.raw > 0


def test_the_series_reads_far_and_uneven_terms():
    problem = frenicle.magic(3, values="positive")
    found = frenicle.count(problem, sums=[15, 18, 3 * 10**12])
    far = frenicle.formula(problem).raw[3 * 10**12]
    assert (found.engine, [row.raw for row in found.by_sum]) == ("series", [8, 24, far])


@pytest.mark.parametrize("sums", [None, "12..20:2"])
def test_the_sweep_takes_a_sum_with_weights(sums):
    rules = [*WEIGHTED_SUM, "r1c1 + r2c1 = r1c3 + r2c3"]
    found = frenicle.count(frenicle.problem("none", "2x3", rules=rules), sums=sums, engine="sweep")
    fits = (p for p in permutations(range(1, 7)) if p[0] + p[3] == p[2] + p[5])
    wanted = Counter(p[0] + 2 * p[1] + 3 * p[2] for p in fits)
    assert found.by_sum and all(row.raw == wanted[row.sum] for row in found.by_sum)
    assert sums or found.raw == wanted.total()


def test_annealing_estimates_a_lopsided_rule_with_weights():
    import numpy as np

    from frenicle.models.lowering.system import System
    from frenicle.solver.estimation.population import Annealer

    problem = frenicle.semimagic(3, rules=["r1c1 + r1c2 = 2*r2c2"])
    every = brute.solutions(frenicle.semimagic(3))
    wanted = len(brute.representatives({g for g in every if g[0][0] + g[0][1] == 2 * g[1][1]}))
    assert not Annealer.refusal(System(frenicle.magic(13, rules=["r1c1 + r1c2 = r2c1 + r2c2"])))
    annealer, random = Annealer(System(problem), Stop()), np.random.default_rng(0)
    draws = [math.exp(annealer.draw(random, Stop())) for _ in range(200)]
    assert abs(np.mean(draws) - wanted) < 4 * np.std(draws) / math.sqrt(len(draws)) < wanted / 4


def test_deduction_solves_an_equation_with_weights():
    problem = frenicle.magic(4, clues="1 . . .; . . . .; . . . .; . . . .", rules=["r2c2 = 3*r1c1"])
    assert deduce(problem, Stop()).grid.entries() == {0: 1, 5: 3}


def test_a_conflict_names_the_equation():
    found = frenicle.complete("7 . . .; . . . .; . . . .; . . . 2", rules=["r2c2 = 3*r1c1"])
    assert found.conflict == ((1, 1),)
    assert found.reason.startswith("r2c2 = 3*r1c1 needs 21 at row 2, column 2")


@pytest.mark.parametrize(
    ("problem", "least"),
    [
        (frenicle.problem("none", "1x3", values="positive", rules=WEIGHTED_SUM), 10),
        (frenicle.magic(3, values="integers", rules=["S > 0"]), 3),
        (frenicle.magic(3, values="integers", rules=["r2c2 in [4..9]"]), 12),
        (frenicle.magic(3, values="rationals", rules=["2*r2c2 >= 1"]), 1.5),
        (frenicle.problem("none", "1x2", values="positive", rules=FACTORS), -11),
        (
            frenicle.problem(
                "none", "1x3", values="nonnegative", repeats=True,
                rules=["r1c1 + r1c2 = S", "odd(r1c1, r1c2)", "even(r1c3)"],
            ),
            2,
        ),
    ],
    ids=lambda value: "; ".join(getattr(value, "wording", [""])[-2:]),
)  # fmt: skip
def test_the_least_sum_heeds_every_rule(problem, least):
    assert frenicle.complete(problem, smallest_sum=True, time_limit=60).sum == least


@pytest.mark.parametrize(
    ("rules", "values", "said"),
    [
        ([], "integers", "as low as you like"),
        (["r1c1 < r1c2"], "integers", "no lower bound"),
        (["S > 0"], "rationals", "must be over 0"),
    ],
)
def test_no_least_sum_is_claimed_only_when_it_is_true(rules, values, said):
    with pytest.raises(frenicle.InputError, match=said):
        frenicle.complete(frenicle.magic(3, values=values, rules=rules), smallest_sum=True)
