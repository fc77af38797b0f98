"""Sujiko and Suko, against every filling of the grid."""

from functools import cache
from itertools import permutations
from xml.etree import ElementTree

import numpy as np
import pytest

import frenicle

SUKO = "24 19 18 17; YGG/YGB/BBB; Y=14 G=17 B=14"


@cache
def fillings():
    return np.array(list(permutations(range(1, 10))), dtype=np.int8).reshape(-1, 3, 3)


def answers(made):
    found = fillings()
    for each in made["totals"]:
        found = found[sum(found[:, r - 1, c - 1] for r, c in each["cells"]) == each["total"]]
    clues = np.array(made["clues"], dtype=float)
    return found[((found == clues) | np.isnan(clues)).all(axis=(1, 2))].tolist()


@pytest.mark.parametrize("grade", ["", "easy", "medium", "hard"])
@pytest.mark.parametrize(("family", "sizes"), [("sujiko", []), ("suko", [2, 3, 4])])
def test_a_puzzle_has_one_answer(cli, family, sizes, grade):
    option = f"--difficulty {grade}" if grade else ""
    made = cli(f"puzzle {family} {option} --seed 3 --steps --format json").json
    assert answers(made) == [made["solution"]] and grade in ("", made["difficulty"])
    assert [len(each["cells"]) for each in made["totals"]] == [4, 4, 4, 4, *sizes]
    assert ("trial" in {step["technique"] for step in made["steps"]}) == (
        made["difficulty"] == "hard"
    )


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown"])
@pytest.mark.parametrize("family", ["sujiko", "suko"])
def test_a_puzzle_is_read_back_solved_and_checked(cli, family, format):
    made = frenicle.puzzle(frenicle.problem(family, 3), difficulty="easy", seed=1)
    sheet = cli(f"puzzle {family} --difficulty easy --seed 1 --format {format}").out
    found = cli("complete - --format json", sheet).json
    assert found["unique"] and found["grid"] == made.solution
    assert cli("check -", cli("complete -", sheet).out).out.startswith("a solution")
    assert frenicle.check(made.solution, family=family, totals=made.totals)
    assert not frenicle.check(made.solution.grid[::-1], family=family, totals=made.totals)


def test_a_newspapers_suko_is_solved_and_drawn(cli):
    line = f"complete --family suko --totals '{SUKO}'"
    assert cli(f"{line} --format json").json["grid"] == [[9, 6, 7], [5, 4, 2], [1, 8, 3]]
    drawn = ElementTree.fromstring(cli(f"{line} --format svg").out)
    totals = ["".join(each.itertext()) for each in drawn.findall(".//*[@class='total']")]
    assert totals == ["24", "19", "18", "17", "14", "17", "14"]
    colours = [cell.get("class").split()[1][0] for cell in drawn.findall(".//*[@data-cell]")]
    assert "".join(colours) == "yggygbbbb"


def test_the_numbers_are_checked_too():
    found = frenicle.check("10 5 7; 4 5 2; 2 7 3", family="sujiko", totals=[24, 19, 18, 17])
    assert {fault.kind for fault in found.violations} >= {"unexpected", "repeated"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("complete --family sujiko", "needs its totals"),
        ("complete --family suko --totals '24 19 18 17'", "each cell's colour"),
        ("complete --family sujiko --totals '24 19 18'", "its four circles"),
        (f"complete --family suko --totals '{SUKO.replace('Y', 'A')}'", "A is not the initial"),
        ("count magic 3 --totals '1 2 3 4'", "apply to sujiko and suko"),
        ("construct 3 --family sujiko", "no construction"),
        ("puzzle sujiko 4", "is 3×3"),
        ("puzzle sujiko+magic 3", "joins no other family"),
        ("puzzle suko --hide-sum", "no sum to hide"),
    ],
)
def test_refusals(cli, line, message):
    ran = cli(line)
    assert ran.code == 2 and message in ran.err
