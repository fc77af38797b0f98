import json

import brute
import numpy as np
import pytest
from seeds import later, one_in

import frenicle
from frenicle.models.checking.arithmetic import solves
from frenicle.solver.puzzles.puzzles import Unseeded, drawn
from frenicle.solver.runtime.stop import Stop


def without(problem, cell):
    others = np.arange(problem.cells).reshape(problem.shape) != cell
    return problem.with_clues(problem.clues.keeping(others))


@pytest.mark.parametrize(
    ("family", "size", "options"),
    [
        ("magic", 1, {}),
        ("magic", 3, {}),
        ("magic", 3, {"values": "0..3", "repeats": True}),
        ("blocks", (2, 3), {"values": "1/2..3:1/2"}),
        ("semimagic", (2, 4), {}),
        ("blocks", 3, {}),
    ],
)
@one_in(3)
def test_minimal_puzzles_against_brute_force(family, size, options):
    problem = frenicle.problem(family, size, **options)
    for seed in range(2):
        made = frenicle.puzzle(problem, seed=seed)
        assert list(brute.solutions(made.problem)) == [tuple(map(tuple, made.solution))]
        assert made.minimal
        for cell in made.problem.clues.entries():
            assert len(brute.solutions(without(made.problem, cell))) > 1


@pytest.mark.parametrize(("family", "order"), [("magic", 4), ("magic", 6)])
@one_in(3)
def test_minimal_puzzles_against_the_lister(family, order):
    def found(problem):
        return list(frenicle.solutions(problem, up_to="none", limit=2, engine="cells"))

    made = frenicle.puzzle(frenicle.problem(family, order), seed=1)
    assert found(made.problem) == [made.solution]
    for cell in list(made.problem.clues.entries())[:4]:
        assert len(found(without(made.problem, cell))) == 2


@pytest.mark.parametrize(("order", "givens"), [(4, 4), (4, 16), (5, 12), (8, 46)])
def test_a_requested_number_of_clues(order, givens):
    made = frenicle.puzzle(frenicle.magic(order), givens=givens, seed=1)
    assert sum(value is not None for row in made.clues for value in row) == givens
    assert frenicle.count(made.problem, engine="cpsat", workers=1).raw == 1


def test_any_integers_need_three_clues_at_order_3():
    made = frenicle.puzzle(frenicle.magic(3, values="integers"), seed=1)
    assert len(made.problem.clues.entries()) == 3 and frenicle.complete(made.problem).unique


def test_the_problems_own_clues_stay():
    date = frenicle.magic(4, clues=". . . .; . . . .; . . . .; . 15 14 .")
    assert frenicle.puzzle(date, seed=2).clues[3][1:3] == [15, 14]


def test_several_differ_and_a_seed_repeats_them():
    one, other = (list(frenicle.puzzles(frenicle.magic(3), 12, seed=5, workers=w)) for w in (1, 2))
    assert one == other and len(set(map(str, one))) == 12


def test_the_command_gives_clues_and_solutions(cli):
    ran = cli("puzzle magic 4 --number 3 --givens 7 --seed 1 --format json")
    lines = [json.loads(line) for line in ran.out.splitlines()]
    assert len(lines) == 3
    for line in lines:
        assert frenicle.complete(line["clues"]).grid == line["solution"]
    text = cli("puzzle magic 4 --number 3 --givens 7 --seed 1").out
    assert text.index("# Puzzle 3") < text.index("# Solution 1")


def test_a_printable_sheet(cli, tmp_path):
    assert cli(f"puzzle magic 3 --number 2 --seed 1 --output {tmp_path}/sheet.pdf").code == 0
    assert (tmp_path / "sheet.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("magic 2", 1, "no square"),
        ("magic 3 --givens 1", 3, "the fewest was 2"),
        later("magic 1 --number 2", 3, "stopped after 1 of 2"),
        ("magic 5 --time-limit 0", 3, "time limit"),
        ("magic 3 --givens 10", 2, "do not fit"),
        ("magic 3 --number 0", 2, "number of puzzles"),
        ("magic 500", 2, "10,000 cells"),
    ],
)
@one_in(3)
def test_what_cannot_be_made(cli, line, code, message):
    ran = cli(f"puzzle {line} --seed 1")
    assert ran.code == code and message in ran.err


def test_a_puzzle_states_every_rule_that_makes_it_unique(cli):
    wrapped = cli("puzzle blocks 3x4 --repeats --values 1..5 --wrap --seed 1").out
    assert "# Puzzle: blocks 3×4, wrapped, values 1..5, with repeats" in wrapped
    assert "blocks 3×3, 2×3 blocks" in cli("puzzle blocks 3 --block 2x3 --seed 1").out
    kept = cli("puzzle magic 3 --clues - --seed 1", "8 1 6;. . .;. . .").out
    assert "3 clues, all needed but those that were kept" in kept


@pytest.mark.parametrize("values", ["1..20", "-10..10", "1..30", "1..50"])
def test_medium_puzzles_of_order_3_on_school_ranges(values):
    made = list(frenicle.puzzles(frenicle.magic(3, values=values), 6, difficulty="medium", seed=2))
    assert len(made) == 6
    assert all(frenicle.count(each.problem).raw == 1 for each in made)


@pytest.mark.parametrize("order", [3, 4, 5])
def test_products_vary(order):
    problem = frenicle.problem("multiplicative", order)
    made = list(frenicle.puzzles(problem, 8, difficulty="easy", seed=2))
    assert len({each.solution.sum for each in made}) > 5
    assert all(frenicle.check(each.solution, family="multiplicative") for each in made)


@pytest.mark.parametrize("options", [{}, {"sum": 15}, {"clues": ". . .; . 5 .; . . ."}])
def test_rationals_give_fractions(options):
    problem = frenicle.magic(3, values="rationals", **options)
    for made in frenicle.puzzles(problem, 5, difficulty="easy", seed=2):
        assert any(value % 1 for row in made.solution for value in row)
        assert frenicle.complete(made.problem).square == made.solution


def test_a_grid_with_no_blank_has_no_grade():
    full = frenicle.magic(3, clues="8 1 6; 3 5 7; 4 9 2")
    for problem in (full, frenicle.problem("none", 2, repeats=True)):
        assert frenicle.puzzle(problem, seed=1).difficulty is None
    with pytest.raises(frenicle.ImpossibleError, match="leaves no blank"):
        frenicle.puzzle(frenicle.magic(4), difficulty="easy", givens=16)


def test_values_that_would_do_are_suggested(cli):
    ran = cli("puzzle star 5")
    assert ran.code == 1 and "try --values 1..12" in ran.err


def test_without_a_seed_a_small_puzzle_starts_from_a_fair_sample(monkeypatch):
    monkeypatch.setattr("frenicle.solver.puzzles.puzzles.solve", None)  # so no search can serve
    problem, rng = frenicle.problem("triangle", 3), Unseeded(np.random.PCG64(1))
    squares = [drawn(problem, rng, 1, Stop()).tolist() for _ in range(120)]
    assert all(solves(problem, np.array(square)) for square in squares)
    assert len({str(square) for square in squares}) == frenicle.count(problem).raw
