"""Estimates against counts that are known."""

import math

import numpy as np
import pytest
from seeds import one_in

import frenicle
from frenicle.models.lowering.system import System
from frenicle.solver.estimation.estimator import Summary
from frenicle.solver.estimation.population import Annealer
from frenicle.solver.estimation.thinning import CellEstimator
from frenicle.solver.runtime.stop import Stop


@pytest.mark.parametrize(
    ("family", "size", "method", "truth"),
    [
        ("magic", 5, "lines", 275_305_224),
        ("magic", 6, "lines", 17_753_889_197_660_635_632),
        ("semimagic", 6, "lines", 94_590_660_245_399_996_601_600),
        ("blocks", 6, "blocks", 5_510_592),
        ("associative", 7, "cells", 1_125_154_039_419_854_784),
        ("magic", 7, "annealing", 3.79809e34),  # W. Trump's estimate, good to 0.02%
    ],
)
@one_in(3)
def test_an_estimate_is_near_the_truth(family, size, method, truth):
    found = frenicle.estimate(frenicle.problem(family, size), samples=100, seed=1)
    assert (found.method, found.samples) == (method, 100)
    assert abs(found.distinct - truth) < 4 * found.stderr < truth / 3
    assert found.log10 == pytest.approx(math.log10(found.distinct))


CLUE = [[None, 3, None, None]] + [[None] * 4] * 3


@pytest.mark.parametrize(
    "problem",
    [frenicle.magic(4, clues=CLUE), frenicle.semimagic(3, values="1..14"), frenicle.blocks(3)],
    ids=str,
)
@one_in(3)
def test_annealing_with_clues_spare_values_and_free_sums(problem):
    sampler, random = Annealer(System(problem), Stop()), np.random.default_rng(1)
    found = Summary.of([sampler.draw(random, Stop()) for _ in range(150)])
    ratio = math.exp(found.log_mean) / frenicle.count(problem).distinct
    assert abs(ratio - 1) < 4 * found.relative_error < 0.3


def test_repeated_values(monkeypatch):
    monkeypatch.setattr(CellEstimator, "NODES", 300)
    problem = frenicle.magic(4, values="0..3", repeats=True)
    found = frenicle.estimate(problem, samples=300, seed=1)
    assert abs(found.distinct - frenicle.count(problem).distinct) < 4 * found.stderr


@pytest.mark.thorough
def test_the_interval_holds_the_truth_about_95_times_in_100():
    problem = frenicle.magic(5)
    runs = [frenicle.estimate(problem, samples=60, seed=seed) for seed in range(100)]
    held = sum(abs(run.distinct - 275_305_224) <= 2 * run.stderr for run in runs)
    assert 89 <= held <= 99


def test_a_seed_fixes_the_result_whatever_the_workers():
    one, many, other = (
        frenicle.estimate(frenicle.magic(5), samples=50, seed=seed, workers=workers)
        for seed, workers in [(1, 1), (1, 3), (2, 1)]
    )
    assert one == many != other


def test_a_small_problem_is_counted(cli):
    assert cli("estimate magic 4 --format json").json["distinct"] == 880
    assert "0 distinct" in cli("estimate magic 2").out


@pytest.mark.parametrize("line", ["magic 5 --samples 5", "ultramagic 7 --samples 50 --seed 1"])
@one_in(3)
def test_too_few_successes_give_no_figure(cli, line):
    ran = cli(f"estimate {line} --format json")
    assert (ran.code, ran.json["distinct"], ran.json["reliable"]) == (3, None, False)
