"""The series engine's pieces, processes and objections."""

import json
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import psutil
import pytest
from series_questions import counts, family, formulas, rules, solved

from frenicle.models.errors import InputError, LimitError
from frenicle.solver.counting.series import cost, tallies
from frenicle.solver.counting.series.cones import Cones
from frenicle.solver.counting.series.cost import likely_seconds, refusal
from frenicle.solver.counting.series.flats import Arrangement
from frenicle.solver.counting.series.plan import Plan
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.lines import blocks_group

HOPELESS = family("magic", 6, least=0, distinct=False)


def running(process):
    with suppress(psutil.NoSuchProcess):
        return "worker.py" in " ".join(process.cmdline())
    return False


def workers(process):
    return list(filter(running, process.children(recursive=True)))


@pytest.mark.parametrize("size", ["3x2", "4"])
def test_a_split_gives_the_same_pieces_on_any_threads(size, monkeypatch):
    question = family("blocks", size)
    first, expected = solved(question)
    monkeypatch.setattr(cost, "PIECE_SECONDS", 1e-3)
    split, total = json.loads(json.dumps(first.split)), Counter()
    with closing(Plan(question, split, Stop(), workers=2)) as again, ThreadPoolExecutor(2) as pool:
        for tally in pool.map(lambda piece: again.tally(piece, Stop()), range(again.pieces)):
            total.update(tally)
    assert (again.pieces, again.split, total) == (first.pieces, first.split, expected)
    assert not workers(psutil.Process())


def test_compiled_and_plain_code_find_the_same_flats(monkeypatch):
    question = family("blocks", 3)
    split = Plan(question, None, Stop()).split
    monkeypatch.setattr(cost, "FEW_FLATS", 0)
    assert Plan(question, split, Stop()).split == split


def test_weights_past_64_bits_stay_exact():
    question = family("blocks", "3x2")
    arrangement = Arrangement(Cones(question).basis(), question.group, compiled=False)
    _, level, below, *_ = arrangement.levels(Stop())
    heavy = arrangement._below(replace(level, weights=level.weights << 59), Stop(), 1)
    assert heavy.weights.tolist() == [weight << 59 for weight in below.weights.tolist()]


def test_the_split_of_another_question_is_refused():
    split = Plan(family("semimagic", 3), None, Stop()).split
    with pytest.raises(InputError, match="another problem"):
        Plan(family("magic", 3), split, Stop())


def test_a_group_that_breaks_the_rules_is_refused():
    question = replace(rules(2, [1, 2, -1, 0]), geometric=np.array([[0, 1], [1, 0]]))
    with pytest.raises(ValueError, match="does not keep"):
        Plan(question, None, Stop())


def test_a_time_limit_ends_normaliz():
    with closing(Plan(HOPELESS, None, Stop())) as plan:
        with pytest.raises(LimitError, match="time limit"):
            plan.tally(0, Stop(0.5))
        assert not workers(psutil.Process())


def test_a_closed_plan_starts_no_process():
    plan, _ = solved(family("magic", 3))
    with pytest.raises(LimitError):
        plan.tally(0, Stop())
    assert not workers(psutil.Process())


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_its_caller(ending):
    program = (
        "from series_questions import *\n"
        "Plan(family('magic', 6, distinct=False), None, Stop()).tally(0, Stop(60))"
    )
    command = [sys.executable, "-c", program]
    with psutil.Popen(command, cwd=Path(__file__).parent, stderr=subprocess.DEVNULL) as caller:
        while len(started := workers(caller)) < 2:
            assert psutil.wait_procs([caller], timeout=0.05)[1]
        caller.send_signal(ending)
    left = started
    for _ in range(200):
        left = [p for p in psutil.wait_procs(left, 0.05)[1] if running(p)]
    assert not left


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (rules(2, [1, -1, -1, 0]), "infinitely many"),
        (rules(3, [1, 1, 0, -1, 0]), "infinitely many"),
        (rules(2, [1, 1, 1, 0]), "fall without end"),
        (rules(2, [1, 1, 0, -5]), "no sum"),
        (rules(2), "no sum"),
        (rules(144, distinct=True, by="bound"), "hours"),
        (rules(2, [1, 10**30, -1, 0]), "numbers up to"),
        (replace(family("blocks", 10, distinct=False), classes=blocks_group((10, 10))), "classes"),
    ],
)
def test_objections(question, words):
    assert words in refusal(question)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "PyNormaliz_cpp", None)
    assert "extra `series`" in refusal(rules(1, by="bound"))


def test_cells_may_be_bounded_by_no_one_equation():
    question = rules(2, [2, -1, -1, 0], [-1, 2, -1, 0])
    assert counts(question, range(4))["raw"] == [1, 1, 1, 1]


def test_rules_that_nothing_keeps_give_zeros():
    for question in (
        rules(2, [1, -1, 0, 0], distinct=True, by="bound"),
        rules(1, [0, 0, 1], by="bound"),
    ):
        assert counts(question, range(3))["raw"] == [0, 0, 0]
        assert formulas(question)["raw"].degree == -1


def test_a_huge_least_value_only_moves_the_counts():
    plan, total = solved(rules(2, [1, 1, -1, 0], least=10**30))
    assert plan.terms(total, range(2 * 10**30 - 1, 2 * 10**30 + 2))["raw"] == [0, 1, 2]
    assert plan.terms(total, range(10**31, 10**31 + 1))["raw"] == [8 * 10**30 + 1]
    with pytest.raises(LimitError, match="too late"):
        plan.formulas(total)


def test_a_fixed_sum_by_bound():
    found = counts(rules(3, [1, 1, 1, -1, 0], [0, 0, 0, 1, -4], by="bound"), range(6))
    assert found["raw"] == [0, 0, 6, 12, 15, 15]


def test_costs_are_in_the_right_order(monkeypatch):
    monkeypatch.setattr(cost, "PROBE_SECONDS", 0.5)
    questions = [family("blocks", 4), family("blocks", 5), HOPELESS, family("magic", 5)]
    seconds = [likely_seconds(question) for question in questions]
    assert seconds == sorted(seconds)
    assert likely_seconds(family("magic", 3, distinct=False)) < seconds[1]


def test_tallies_carry_long_signed_numerators_through_json():
    coefficients = [(-7) ** (k % 90) for k in range(1000)]
    tally = {}
    for _ in range(3):
        tallies.add(tally, "raw", (coefficients, [], -2), 1)
    found = tallies.Fractions(json.loads(json.dumps(tally)), "raw", 2).terms(range(1000), Stop())
    assert found == [3 * c for c in coefficients]


@pytest.mark.parametrize("constant", [0, 200, -7])
def test_long_periods(constant):
    """Such cones are taken by their Stanley decomposition."""
    question = rules(4, [53, 59, 3, 2, -1, constant], [0, 0, 2, -3, 0, constant])
    sums = Counter(
        53 * a + 59 * b + 3 * c + 2 * ((2 * c + constant) // 3) + constant
        for a, b, c in product(range(20), range(20), range(340))
        if (2 * c + constant) % 3 == 0 <= 2 * c + constant
    )
    assert counts(question, range(900))["raw"] == [sums[s] for s in range(900)]
