"""What steps say: every equation is worked out by the checker, and every label is explained."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
import step_checker
from seeds import one_in, seeds

import frenicle

SUJIKO = Path(__file__).parents[3] / "examples" / "sujiko.toml"
TEXTBOOK = ["a-b", "a+b-c", "a+c", "a+b+c", "a", "a-b-c", "a-c", "a-b+c", "a+b"]


def rows_of(cells):
    return "; ".join(" ".join(map(str, cells[at : at + 3])) for at in (0, 3, 6))


def textbook_numbers(rng):
    while True:
        letters = {"a": rng.randint(12, 30), "b": rng.randint(1, 5), "c": rng.randint(1, 6)}
        numbers = [int(step_checker.worked_out(text, letters)) for text in TEXTBOOK]
        if len(set(numbers)) == 9:
            return letters, numbers


def cut_from_the_textbook(rng):
    letters, numbers = textbook_numbers(rng)
    return letters, [rng.choice([".", *pair]) for pair in zip(TEXTBOOK, numbers, strict=True)]


def disguised(number, letters, rng):
    """A blank, the number, or an expression in n and y that comes to it."""
    terms = rng.choice(["n", "y", "2n", "n+y", "n-y", "2n+y", "3y-n"])
    rest = number - step_checker.worked_out(terms, letters)
    if rest:
        terms += f"+{rest}" if rest > 0 else str(rest)
    return rng.choice([".", number, terms])


def in_two_letters(rng):
    letters = {"n": rng.randint(1, 9), "y": rng.randint(1, 9)}
    return letters, [disguised(number, letters, rng) for number in textbook_numbers(rng)[1]]


def checked(found, letters):
    cells = {f"r{r}c{c}": v for r, row in enumerate(found.grid, 1) for c, v in enumerate(row, 1)}
    for step in found.steps:
        step_checker.check_arithmetic(step, cells | letters | {"S": found.sum})
    return " ".join(step.text for step in found.steps)


def told(grid, **options):
    found = frenicle.complete(grid, steps=True, **options)
    return checked(found, {k: v for k, v in found.unknowns.items() if v is not None})


@seeds(1, 40, thorough=1)
@pytest.mark.parametrize("make", [cut_from_the_textbook, in_two_letters])
@one_in(3)
def test_every_equation_in_letters_is_true(make, seed):
    rng, solved = random.Random(seed), 0
    while solved < 20:
        letters, cells = make(rng)
        found = frenicle.complete(rows_of(cells), values="integers", steps=True)
        if found.unique:
            solved += 1
            text = checked(found, letters)
            assert "Adding row 1, column" not in text and "choice" not in text
            valued = [step.value for step in found.steps if step.cell is None]
            tied = {k for k in found.unknowns if sum(k in str(cell) for cell in cells) > 1}
            assert all(found.unknowns[k] in (None, *valued) for k in tied)


@pytest.mark.parametrize(
    ("family", "values"),
    [
        ("magic", "1/6..3/2:1/6"),
        ("blocks", "1..9"),
        ("triangle", "1..6"),
        ("multiplicative", "1..40"),
    ],
)
def test_letters_in_other_families_and_values(family, values):
    rng, letters, solved = random.Random(family), {"n": 2, "y": 3}, 0
    square = frenicle.complete(frenicle.problem(family, 3, values=values)).grid
    while solved < 4:
        grid = [[disguised(number, letters, rng) for number in row] for row in square]
        found = frenicle.complete(grid, family=family, values=values, steps=True)
        if found.unique:
            solved += 1
            checked(found, letters)


def test_a_cell_with_two_letters_is_a_blank_like_any_other():
    found = frenicle.complete("17 . a+c; a-b+c 13 .; 12 a+b+c .", steps=True)
    text = checked(found, {"a": 13, "b": 4, "c": 1})
    assert "Row 1: 17 + 8 + (a+c) = 39, so a+c (row 1, column 3) is 39 − 25 = 14." in text


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        ("n+4 n-y+1 .; n+y+3 8 .; . 13 .", "is 24 − 21 = 3."),
        ("x+y . .; x-y-z x .; x-z . x-y", "or 2z = 0, so z is 0."),
        ("3n 21 n+11; ? n+12 ?; ? ? ?", "or 4n + 32 = 3n + 36, so n is 36 − 32 = 4."),
        (
            "1/2 . 1/3; . 5/6 .; . . .",
            "denominator 3/6 + ? + 2/6 = 15/6, so row 1, column 2 is 15/6 − 5/6 = 10/6 = 5/3.",
        ),
        (
            "1½ . 1⅓; . 2 .; . . .",
            "denominator 1 3/6 + ? + 1 2/6 = 6, so row 1, column 2 is 6 − 2 5/6 = 3 1/6.",
        ),
        (
            "1.7 ? 1.8; ? 1.3 ?; ? ? ?",
            "1.7 + ? + 1.8 = 3.9, so row 1, column 2 is 3.9 − 3.5 = 0.4.",
        ),
    ],
)
def test_the_working_is_a_pupils(grid, words):
    assert words in told(grid)


def test_a_letter_s_is_not_taken_for_the_sum():
    found = frenicle.complete(
        "3S 21 S+11; 19 16 13; . . .", values="integers", repeats=True, steps=True
    )
    assert found.steps[0].text == "Row 2: 19 + 16 + 13 = Sum, so the sum is 48."


def test_the_checker_sees_false_arithmetic():
    step = frenicle.complete("8 . .; . . 7; . . .", steps=True).steps[2]
    for text in [
        "Row 1: 2n + ? = 15, so it is 3.",
        "It is 45 − 39 = 3.",
        "With 2 there, row 1 needs 2 + 3 = 5, which is false. So it is 3.",
    ]:
        with pytest.raises(AssertionError):
            step_checker.check_arithmetic(replace(step, text=text), {"n": Fraction(5)})


def test_a_3x3_starts_at_the_centre_and_goes_on_by_lines():
    square, starts = [8, 1, 6, 3, 5, 7, 4, 9, 2], []
    for kept in combinations([0, 1, 2, 3, 5, 6, 7, 8], 2):
        grid = rows_of([value if at in kept else "." for at, value in enumerate(square)])
        if (found := frenicle.complete(grid, steps=True)).unique:
            starts.append(found.steps[1].text)
    assert len(starts) == 24 and all(text.endswith("is 15 ÷ 3 = 5.") for text in starts)
    steps = frenicle.complete("8 . .; . . 7; . . .", steps=True).steps
    assert [step.technique for step in steps] == ["sum", "centre", *["line"] * 6]


def test_the_centre_is_not_guessed_without_the_diagonals():
    steps = frenicle.complete(
        "1 . .; . . 7; . . 2", family="semimagic", values="1..9", sum=15, steps=True
    ).steps
    assert steps and "centre" not in [step.technique for step in steps]


def test_a_named_rule_is_called_by_its_name():
    text = told(frenicle.read_problem(SUJIKO))
    assert "The bottom left circle needs r2c1 + 7 + 8 + r3c2 = 27" in text
    assert "the total of all the numbers" in text and "rule on" not in text
    rules = [frenicle.rule([(1, 1), (1, 2)], equals=3, name="top pair"), "r1c2 + r1c3 = 5"]
    text = told("1 . .", family="none", rules=rules)
    assert "Top pair: 1 + ? = 3" in text and "The rule on r1c2 + r1c3: 2 + ? = 5" in text


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("order: r1c1 < r1c2", "one plain total"),
        ("top: r1c1 + q = 3", "character 13: unknown cell"),
    ],
)
def test_a_fault_in_a_named_rule(rule, message):
    with pytest.raises(frenicle.InputError, match=message):
        frenicle.magic(3, rules=[rule])


def test_a_suko_is_worked_without_a_search():
    circles = {"11 12 21 22": 10, "12 13 22 23": 20, "21 22 31 32": 20, "22 23 32 33": 22}
    rules = [
        frenicle.rule([tuple(map(int, cell)) for cell in cells.split()], equals=total)
        for cells, total in (circles | {"11 12": 5, "13 22 23": 18, "21 31 32 33": 22}).items()
    ]
    text = told(frenicle.problem("none", 3, rules=rules))
    assert "A trial" in text and "search" not in text


def test_lines_that_share_out_the_values_are_named_plainly():
    star = frenicle.complete(frenicle.problem("star", 6), steps=True)
    assert "Together the 6 lines hold each of them twice" in star.steps[0].text
    square = frenicle.complete(frenicle.construct(6), steps=True)
    assert "Row 1, row 2 and so on to row 6 hold each of them once" in square.steps[0].text
