"""Worked solutions and grades, against a checker that shares nothing with the solver."""

import random
from collections import Counter

import networkx as nx
import pytest
import step_checker
from seeds import later, one_in, seeds

import frenicle
from frenicle.solver.completion import table
from frenicle.solver.completion.methods import cells

EASY_OR_MEDIUM, ANY = ["easy", "medium", None], ["easy", "medium", "hard", None]
KINDS = [
    *[(frenicle.magic(4), ANY)] * 3,
    (frenicle.magic(3), EASY_OR_MEDIUM),
    (frenicle.magic(3, values="-6..8"), EASY_OR_MEDIUM),
    (frenicle.semimagic(3), ["easy", None]),
    (frenicle.blocks(3), EASY_OR_MEDIUM),
    (frenicle.problem("star", 6), ANY),
    (frenicle.problem("cycle", 4), EASY_OR_MEDIUM),
    (frenicle.problem("triangle", 4), ["easy", None]),
]


def paper_of(problem, total):
    lines = [tuple(line) for rule in problem.constraints for line in rule.groups.cells().tolist()]
    index = {problem.figure.position(cell): cell for cell in range(problem.cells)}
    return step_checker.Paper(lines, problem.values.items, total, problem.clues.entries()), index


@pytest.mark.parametrize("batch", range(10))
@pytest.mark.parametrize("share", [range(12), later(range(12, 50))], ids=str)
@one_in(3)
def test_the_steps_and_grades_of_500_puzzles(batch, share):
    problem, grades = KINDS[batch]
    for seed in (50 * batch + k for k in share):
        asked = grades[seed % len(grades)]
        made = frenicle.puzzle(problem, difficulty=asked, steps=True, seed=seed, workers=1)
        paper, index = paper_of(made.problem, made.solution.sum)
        filled = step_checker.replay(paper, made.steps, index)
        assert [filled[cell] for cell in sorted(filled)] == [
            v for row in made.solution for v in row
        ]
        step_checker.check_grade(paper, made.steps, made.difficulty)
        assert asked in (None, made.difficulty)
        assert asked != "medium" or "algebra" not in [step.technique for step in made.steps]


@seeds(8, 200)
def test_a_choice_is_said_to_be_one(seed):
    rng, square = random.Random(seed), frenicle.complete(frenicle.magic(4), seed=seed).grid
    clues = [[value if rng.random() < 0.25 else None for value in row] for row in square]
    found = frenicle.complete(clues, steps=True)
    paper, index = paper_of(found.problem, 34)
    step_checker.replay(paper, found.steps, index)
    assert ("choice" in [step.technique for step in found.steps]) == (not found.unique)


def test_the_checker_can_fail():
    made = frenicle.puzzle(frenicle.magic(4), difficulty="medium", steps=True, seed=1)
    paper, index = paper_of(made.problem, 34)
    with pytest.raises(AssertionError):
        step_checker.replay(paper, [made.steps[0], *made.steps[:0:-1]], index)
    for grade in ("easy", "hard"):
        with pytest.raises(AssertionError):
            step_checker.check_grade(paper, made.steps, grade)


FAMILIES = "pandiagonal 4, associative 3, most-perfect 4, concentric 5, semimagic 2x4, antimagic 4"
FAMILIES += ", heterosquare 3, multiplicative 3, triangle-blocks 3, hexagon 3, cube 3, path 3"


@pytest.mark.parametrize("name", FAMILIES.split(", "))
def test_every_family_has_steps(name):
    family, size = name.split()
    square = frenicle.complete(frenicle.problem(family, size)).grid
    rng = random.Random(name)
    clues = [[value if rng.random() < 0.5 else None for value in row] for row in square]
    found = frenicle.complete(clues, family=family, steps=True)
    for step in filter(lambda step: step.cell, found.steps):
        assert clues[step.cell[0] - 1][step.cell[1] - 1] is None
        clues[step.cell[0] - 1][step.cell[1] - 1] = step.value
    assert clues == found.grid


def test_a_graph_is_completed_by_the_kernel(monkeypatch):
    monkeypatch.setitem(table.METHODS, "auto", [cells.METHOD])
    problem = frenicle.labelling(nx.petersen_graph())
    assert frenicle.check(frenicle.complete(problem).square, problem=problem)


def test_a_trial_that_ends_before_any_total_is_known():
    rules = ["consecutive(r1c1, r1c1 + r1c2)"]
    problem = frenicle.problem("none", (1, 2), rules=rules, values=[1, 2, 4, 300], repeats=True)
    told = " ".join(step.text for step in frenicle.complete(problem, steps=True).steps)
    assert "With 2 there, no numbers on offer make it true that consecutive(" in told


def test_the_sum_comes_first_with_its_reason():
    def first(grid, **options):
        return frenicle.complete(grid, steps=True, **options).steps[0].text

    assert first("8 . .; . . 7; . . .").endswith("once, so the sum is 45 ÷ 3 = 15.")
    assert first("18 11 16; . . .; . . .") == "Row 1: 18 + 11 + 16 = S, so the sum is 45."
    assert first("18 . .; . 15 .; . 19 .", sum=45) == "The sum is given: 45."
    assert first("1.7 ? 1.8; ? 1.3 ?; ? ? ?").endswith("so the sum is 3 × 1.3 = 3.9.")
    assert "twice, so the sum is 2 × 78 ÷ 6 = 26" in first(frenicle.problem("star", 6))
    assert "the product is 216" in first("2 9 12; . . .; . . .", family="multiplicative")


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        later(  # docs/puzzles.md shows the same
            "magic 3 --difficulty hard", 1, "no hard puzzle (magic 3×3, values 1..9): every puzzle"
        ),
        ("magic 4 --values integers --difficulty hard", 1, "no trial is needed"),
        ("magic 3 --difficulty easy --givens 1", 1, "no easy puzzle with 1 clue"),
        ("magic 4 --difficulty easy --givens 3", 3, "so there may be none"),
        ("magic 4 --difficulty tough", 2, "unknown difficulty"),
        ("magic 21 --difficulty easy", 2, "400 cells at most"),
    ],
)
def test_a_grade_that_cannot_be_had(cli, line, code, message):
    ran = cli(f"puzzle {line} --seed 1")
    assert ran.code == code and message in ran.err


def test_a_grade_with_a_number_of_clues():
    made = frenicle.puzzle(frenicle.magic(4), difficulty="medium", givens=8, steps=True, seed=2)
    assert len(made.problem.clues.entries()) == 8
    step_checker.check_grade(paper_of(made.problem, 34)[0], made.steps, "medium")


@pytest.mark.parametrize("values", ["integers", "positive"])
def test_endless_values_give_many_sums(values):
    problem = frenicle.magic(3, values=values)
    sums = Counter(
        p.solution.sum for p in frenicle.puzzles(problem, 8, difficulty="medium", seed=1)
    )
    assert len(sums) > 3
