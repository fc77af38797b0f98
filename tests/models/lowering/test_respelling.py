"""How a problem is written changes none of its counts, its refusals and the engines on offer."""

from itertools import permutations

import pytest
import respelling
from seeds import one_in, seeds

import frenicle
from frenicle.models.lowering.restating import restated
from frenicle.solver.counting.engines import ENGINES, refusal
from frenicle.solver.counting.request import Request


def refusals(problem, up_to):
    request = Request(problem, up_to).restated
    return {name: refusal(request, name) for name in ENGINES}


def counts(problem, **how):
    found = frenicle.count(problem, workers=1, **how)
    return found.raw, found.distinct, found.classes, found.by_sum


@seeds(4, 500, thorough=22)
@one_in(3)
def test_respelling_changes_nothing(seed):
    spellings = respelling.spellings(seed)
    plain, up_to = spellings.pop("plain"), "all" if seed % 4 == 3 else "dihedral"
    offered = refusals(plain, up_to)
    wanted = counts(plain, up_to=up_to, engine="cpsat", symmetry=False)
    engines = [name for name, reason in offered.items() if reason is None]
    for turn, (name, problem) in enumerate(spellings.items(), seed):
        assert refusals(problem, up_to) == offered, (name, problem.wording)
        engine = engines[turn % len(engines)]
        assert counts(problem, up_to=up_to, engine=engine) == wanted, (
            name,
            engine,
            problem.wording,
        )
        square = frenicle.complete(problem, workers=1).square
        assert frenicle.check(square, problem=plain).valid, (name, problem.wording)


def lines(n):
    cell = [[f"r{r + 1}c{c + 1}" for c in range(n)] for r in range(n)]
    diagonals = [[cell[k][k] for k in range(n)], [cell[k][-1 - k] for k in range(n)]]
    return [*cell, *map(list, zip(*cell, strict=True)), *diagonals]


def typed(n, right, **options):
    return frenicle.problem(
        "none", n, rules=[f"{' + '.join(line)} = {right}" for line in lines(n)], **options
    )


@pytest.mark.parametrize(
    ("problem", "total"),
    [
        (typed(4, "S"), 34),
        (typed(4, "2*S + 4"), 15),
        (typed(4, 34), None),
        (frenicle.problem("none", 4, rules=[" = ".join(map(" + ".join, lines(4)))]), None),
        (frenicle.magic(4, rules=["r1c1 + r1c2 + r1c3 + r1c4 = 34", "r1c1 != r1c2"]), 34),
    ],
)
def test_a_magic_square_typed_out_keeps_its_engine_and_its_own_sum(problem, total):
    found = frenicle.count(problem, engine="lines")
    assert (found.distinct, [row.sum for row in found.by_sum]) == (880, [total])
    assert next(frenicle.solutions(problem)).sum == frenicle.complete(problem).sum == total


def test_a_typed_sum_of_squares_is_recognised():
    squares = " = ".join(" + ".join(f"{cell}^2" for cell in line) for line in lines(4))
    problem = restated(frenicle.magic(4, rules=[squares])).problem
    assert set(problem.constraints) == set(frenicle.problem("bimagic", 4).constraints)


def test_a_rule_that_adds_nothing_leaves_the_plain_problem():
    for rule in ("r1c1 != r1c2", "r1c1 + r1c2 < S", "r1c1 in [1..10000]", "2*S = 1000100"):
        problem, plain = restated(frenicle.magic(100, rules=[rule])).problem, frenicle.magic(100)
        assert (problem.constraints, problem.sum) == (plain.constraints, None), rule


def test_a_rule_that_says_something_stays():
    for rule in (
        "r1c1 != r1c2 + 1",
        "r1c1 + r2c1 + r2c2 + r3c2 < S",
        "r1c1 in [1..8]",
        "odd(r1c1)",
    ):
        assert restated(frenicle.magic(3, rules=[rule])).problem.leftover, rule
    assert restated(frenicle.magic(3, rules=["r1c1 != r1c2"], repeats=True)).problem.leftover


def test_a_sum_of_squares_counts_on_the_kernel_however_it_is_given():
    cells = [(1, 1), (1, 2)], [(2, 1), (2, 2)]
    as_rules = [frenicle.rule(pair, power=2) for pair in cells]
    as_text = ["r1c1^2 + r1c2^2 = S", "r2c1^2 + r2c2^2 = S"]
    for rules in (as_rules, as_text):
        found = frenicle.count(
            frenicle.problem("none", 2, values="1..9", rules=rules), engine="cells"
        )
        assert [(row.sum, row.raw) for row in found.by_sum] == [(65, 8), (85, 8)]


@pytest.mark.parametrize(
    ("order", "holds", "merged"),
    [
        ("for j: cell[1, j] < cell[1, j+1]", lambda a, b, c, d: a < b < c < d, True),
        ("r1c2 > r1c4 > r1c1 > r1c3", lambda a, b, c, d: b > d > a > c, True),
        ("for j: cell[1, j] <= cell[1, j+1]", lambda a, b, c, d: a <= b <= c <= d, False),
        ("r1c1 < r1c2 < r1c3", lambda a, b, c, d: a < b < c, False),
        ("r1c1 < r1c2 < r1c4 > r1c3", lambda a, b, c, d: a < b < d > c, False),
        ("r1c1 < r1c2 < r1c3 < r1c4 + 2", lambda a, b, c, d: a < b < c < d + 2, False),
    ],
)
def test_cells_in_one_strict_order_need_not_be_kept_distinct(order, holds, merged):
    problem = frenicle.problem("none", "1x4", values="1..6", rules=["sum(cell[1, *]) = S", order])
    assert Request(problem).restated.problem.repeats == merged
    found = frenicle.count(problem)
    rows = [row for row in permutations(range(1, 7), 4) if holds(*row)]
    assert found.raw == len(rows)
    assert found.distinct == len({min(row, row[::-1]) for row in rows})
