"""Answers in the asker's letters, and checking a square of letters."""

import pytest

import frenicle

TEXTBOOK = "a+b a-b-c a+c; a-b+c a a+b-c; a-c a+b+c a-b"


def test_a_free_letter_is_answered_in_letters(cli):
    grid = "6-a 5-3a a+4; . 5-a .; . . ."
    found = cli("complete - --format json", grid).json
    rows = [["6-a", "5-3a", "a+4"], ["a+3", "5-a", "7-3a"], ["6-3a", "a+5", "4-a"]]
    assert (found["expressions"], found["sum_expression"]) == (rows, "15-3a")
    assert found["sum"] == 15 - 3 * found["unknowns"]["a"]
    text = cli("complete -", grid).out
    assert [line.split() for line in text.splitlines()[:3]] == rows
    assert cli("check -", text).out.startswith("magic, with sum 15-3a")


@pytest.mark.parametrize(
    ("grid", "options", "rows"),
    [
        ("3n 21 n+11; . n+12 .; . . .", {}, None),
        ("6-a 5-3a a+4; . 5-a .; . . .", {"sum": 21}, None),
        ("a . .; . 5 .; . . b", {}, [["a", None, None], [None, "5", None], [None, None, "10-a"]]),
        ("a . .; . . .; . . .", {"family": "multiplicative"}, None),
        (
            "a; 6 5; . 4 .",
            {"family": "triangle", "values": "integers"},
            [["a"], ["6", "5"], ["a+1", "4", "a+2"]],
        ),
    ],
)
def test_expressions_follow_the_rules(grid, options, rows):
    assert frenicle.complete(grid, **options).expressions == rows


def test_fractions_of_letters_read_back(cli):
    text = cli("complete -", "a . b; . . .; . . 1").out
    assert "a/2" in text and cli("check -", text).code == 0


def test_letters_are_checked_for_every_number():
    found = frenicle.check(TEXTBOOK)
    assert (found.valid, found.sum, found.sum_expression) == (True, None, "3a")
    wrong = frenicle.check(TEXTBOOK.replace("a-b-c", "a-b"))
    assert [str(fault) for fault in wrong.violations] == [
        "row 1 adds up to 3a+c, not 3a",
        "column 2 adds up to 3a+c, not 3a",
        "a-b is used 2 times",
    ]
    assert not frenicle.check(TEXTBOOK, sum=15)
    assert frenicle.check(TEXTBOOK, rules=["r1c1 + r3c3 = 2 * r2c2"])
    products = frenicle.check("2a 36a 3a; 9a 6a 4a; 12a a 18a", family="multiplicative")
    assert products.valid and products.sum_expression == "216a^3"


@pytest.mark.parametrize(
    ("grid", "options", "message"),
    [
        (TEXTBOOK, "--values 1..9", "not checked against values"),
        (TEXTBOOK, "--rule 'r1c1 < r1c2'", "only to equations"),
        ("a+1 . 6; 3 5 7; 4 9 2", "", "blank at row 1, column 2"),
    ],
)
def test_what_letters_cannot_be_held_to_is_refused(cli, grid, options, message):
    ran = cli(f"check - {options}", grid)
    assert ran.code == 2 and message in ran.err
