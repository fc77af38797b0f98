"""Every engine, completion and export against brute force, on random figures and rules."""

import re
import shutil
import subprocess
from collections import Counter
from itertools import combinations, product

import pytest
import random_rules
from google.protobuf import text_format
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model
from seeds import one_in, staged

import frenicle
from frenicle.models.values import Pool
from frenicle.solver.counting.engines import ENGINES
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.scheduler import call
from frenicle.solver.runtime.stop import Stop


def cases(plain, newer, slow, thorough=0):
    """So many quick seeds of each sort of rule, and `slow` and `thorough` more of each."""
    both = [
        pytest.param(seed, is_newer, marks=marks)
        for is_newer, quick in [(False, plain), (True, newer)]
        for seed, marks in staged(quick, slow, thorough)
    ]
    return pytest.mark.parametrize(("seed", "newer"), both)


def posed(seed, newer, tmp_path):
    case, path = random_rules.case(seed, newer), tmp_path / "case.toml"
    path.write_text(case.text)
    return case, frenicle.read_problem(path)


def flat(square):
    return tuple(value for row in square for value in row)


def leaders(squares, images):
    squares = set(squares)
    return {min(squares.intersection(images(square))) for square in squares}


def symmetries(case):
    def turned(square, moves=case.moves):
        return [tuple(square[k] for k in move) for move in moves]

    found = {"none": lambda square: [square], "dihedral": turned}
    both = case.values[0] + case.values[-1]
    if sorted(both - value for value in case.values) == case.values:
        found["complement"] = lambda square: turned(square) + turned([both - v for v in square])
    if case.shape:
        rows, columns = case.shape
        places = list(product(range(rows), range(columns)))
        shifts = [
            [(r + i) % rows * columns + (c + j) % columns for r, c in places] for i, j in places
        ]
        found["torus"] = lambda square: [s for one in turned(square, shifts) for s in turned(one)]
    return found


def whole_group(problem, case):
    group = frenicle.group(problem)
    moves = random_rules.closure(
        [[k - 1 for k in flat(g.grid)] for g in group.generators], problem.cells
    )
    assert len(moves) == group.order
    both = case.values[0] + case.values[-1]
    for square, total in case.solutions.items():
        assert all(case.solutions[tuple(square[k] for k in move)] == total for move in moves)
        assert not group.complement or tuple(both - v for v in square) in case.solutions
    return lambda square: [tuple(square[k] for k in move) for move in moves]


@cases(4, 4, 1500, thorough=26)
@one_in(3)
def test_counts_and_lists(seed, newer, tmp_path):
    case, problem = posed(seed, newer, tmp_path)
    groups, squares = symmetries(case) | {"all": whole_group(problem, case)}, case.solutions
    engines = [
        name for name, e in ENGINES.items() if not e.refusal(Request(problem, visiting=True))
    ]
    assert {"cells", "cpsat"} <= set(engines)
    for engine, (up_to, images) in product(engines, groups.items()):
        if engine == "cpsat" and len(squares) > 300 and up_to != "dihedral":
            continue
        where, how = (
            f"{engine}, {up_to}\n{case.text}",
            {"engine": engine, "up_to": up_to, "workers": 1},
        )
        by_cell = (1, 2) if up_to != "all" and seed % 2 else None
        found = frenicle.count(problem, by_cell=by_cell, symmetry=seed % 5 > 0, **how)
        assert (found.raw, found.classes) == (len(squares), len(leaders(squares, images))), where
        assert found.distinct == len(leaders(squares, groups["dihedral"])), where
        assert {row.sum: row.raw for row in found.by_sum} == Counter(squares.values()), where
        for row in found.by_sum:
            assert row.classes == len(
                leaders((s for s in squares if squares[s] == row.sum), images)
            ), where
        for row in found.by_cell:
            assert row.classes == len(leaders((s for s in squares if s[1] == row.value), images)), (
                where
            )
        if engine == "cells" or up_to == "none":
            listed = sorted((flat(s), s.sum) for s in frenicle.solutions(problem, **how))
            assert listed == sorted((s, squares[s]) for s in leaders(squares, images)), where


@cases(10, 10, 1500, thorough=20)
@one_in(3)
def test_completing_and_checking(seed, newer, tmp_path):
    case, problem = posed(seed, newer, tmp_path)
    found = frenicle.complete(problem, steps=True, workers=1)
    assert found.status == ("solved" if case.solutions else "impossible"), case.text
    if not case.solutions:
        return
    assert flat(found.square) in case.solutions and found.unique == (len(case.solutions) == 1)
    assert ("choice" in [step.technique for step in found.steps]) == (not found.unique)
    rows = found.square.tolist()
    rows[0][0], rows[-1][-1] = rows[-1][-1], rows[0][0]
    good = flat(rows) in case.solutions
    assert frenicle.check(rows, problem=problem).valid == good, case.text
    verdict = frenicle.validate(rows, problem=problem).results[0]
    assert verdict.solver == verdict.arithmetic == good, case.text
    if found.sum is not None and problem.sum is None:
        assert frenicle.complete(problem, smallest_sum=True).sum == min(case.solutions.values())
        some = sorted(set(case.solutions.values()))[::2]
        for engine in ("cells", "cpsat"):
            rows = frenicle.count(problem, sums=some, engine=engine).by_sum
            assert [row.raw for row in rows] == [Counter(case.solutions.values())[s] for s in some]


def whole(case):
    return all(value == int(value) for value in case.values)


@pytest.mark.skipif(not shutil.which("minizinc"), reason="MiniZinc is not installed")
@cases(12, 8, 400)
@one_in(3)
def test_minizinc_finds_the_same(seed, newer, tmp_path):
    case, problem = posed(seed, newer, tmp_path)
    if not whole(case) or case.values[-1] > 100:  # Gecode's integers have 32 bits
        return pytest.skip("not for MiniZinc")
    (tmp_path / "case.mzn").write_text(frenicle.model(problem))
    command = ["minizinc", "--solver", "gecode", "--all-solutions", "--non-unique", "case.mzn"]
    printed = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    found = [
        tuple(map(int, part.split())) for part in re.split("^-{10}$", printed, flags=re.M)[:-1]
    ]
    assert sorted(found) == sorted(case.solutions), case.text


@pytest.mark.parametrize("name", ["case.pb", "case.pbtxt"])
def test_the_proto_finds_the_same(cli, tmp_path, name):
    assert cli(f"model triangle 3 --rule 'odd(r1c1)' --format proto -o {tmp_path / name}").code == 0
    text = (tmp_path / name).read_bytes()
    if name.endswith(".pb"):
        text = text_format.MessageToString(cp_model_pb2.CpModelProto.FromString(text)).encode()
    model, solver, found = cp_model.CpModel(), cp_model.CpSolver(), []
    assert model.proto.parse_text_format(text.decode())

    class Counting(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            found.append(1)

    solver.parameters.enumerate_all_solutions, solver.parameters.num_workers = True, 1
    solver.solve(model, Counting())
    assert (
        len(found) == frenicle.count(frenicle.problem("triangle", 3, rules=["odd(r1c1)"])).raw == 12
    )


def test_products_too_large_for_cpsat_together_are_refused(cli, tmp_path):
    values = ",".join(str(700000001 + k * k) for k in range(9))
    cells = [f"r{r}c{c}" for r in (1, 2, 3) for c in (1, 2, 3)]
    rules = " ".join(f"--rule '{a}*{b} > 5'" for a, b in list(combinations(cells, 2))[:19])
    for line in ("count none 3 --engine cpsat", f"model none 3 -o {tmp_path / 'm.pb'}"):
        ran = cli(f"{line} --values {values} {rules}")
        assert ran.code == 2 and "overflow" in ran.err


def test_listing_the_values_of_many_products_heeds_the_time_limit(monkeypatch):
    from frenicle.solver.presolve import bounding

    tried, finite = [], bounding.finite

    def stopping(problem, stop):
        tried.append(problem.sum)
        if len(tried) == 3:
            own.set()
        return finite(problem, stop)

    own = Stop()
    monkeypatch.setattr(bounding, "finite", stopping)
    request = Request(frenicle.problem("multiplicative", 3), sums=Pool(range(1, 500)))
    with pytest.raises(frenicle.LimitError):
        call(lambda _: request.system, own)
    assert len(tried) == 3
