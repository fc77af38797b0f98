import subprocess
import sys

import pytest
from places import ROOT

import frenicle

CORNER = "8 . .; . . .; . . ."
OVERFULL = "1 . . .; 16 15 9 .; . . . .; . . . ."


def test_the_text_answer_reads_back_as_a_grid(cli):
    ran = cli("complete -", CORNER)
    assert ran.code == 0 and "There are other completions" in ran.out
    assert cli("check -", ran.out).code == 0


def test_a_conflict_is_marked_and_explained(cli):
    ran = cli("complete -", OVERFULL)
    assert ran.code == 1 and "row 2 already adds up to 40, and the sum is 34" in ran.out
    assert "[16] [15]  [9]" in ran.out and "[1]" not in ran.out
    answer = cli("complete - --format json", OVERFULL).json
    assert (answer["status"], answer["grid"]) == ("impossible", None)
    assert answer["conflict"] == [[2, 1], [2, 2], [2, 3]]


@pytest.mark.parametrize(
    ("grid", "reason"),
    [
        ("8 1 6; 3 5 7; 4 2 9", "column 2 adds up to 8, and the sum is 15"),
        ("1 2 .; . . .; . . .", "row 1 adds up to 3 so far, its blank adds at most 9"),
        ("4 7 .; . . .; . . .", "row 1 needs 4 at row 1, column 3, and row 1, column 1 has it too"),
        (". . .; . 6 .; . . .", "the rules force row 2, column 2 to be 5, not 6"),
        ("10 20 30; 11 21 31; . . .", "row 2 adds up to 63, and the sum is 60, as in row 1"),
    ],
)
def test_simple_causes_get_a_sentence(grid, reason):
    found = frenicle.complete(grid)
    assert found.reason.startswith(reason) or f"all the clues, {reason}" in found.notes[0]


def test_pictures_are_written_for_answers_and_for_conflicts(cli, tmp_path):
    for grid, code, words in [(CORNER, 0, "Sum 15"), (OVERFULL, 1, "Impossible")]:
        assert cli(f"complete - --output {tmp_path}/grid.svg", grid).code == code
        assert words in (tmp_path / "grid.svg").read_text()


def test_all_takes_a_limit_and_fails_where_there_is_nothing(cli):
    assert len(cli("complete - --all --limit 1 --format json", CORNER).out.splitlines()) == 1
    assert cli("complete - --all", OVERFULL).code == 1
    ran = cli("complete - --count", OVERFULL)
    assert ran.code == 0 and ran.out.startswith("0 completions")


@pytest.mark.parametrize("mode", ["", "--all", "--count", "--smallest-sum --values primes"])
def test_no_time_gives_no_answer(cli, mode):
    assert cli(f"complete - --time-limit 0 {mode}", ";".join([". . . . ."] * 5)).code == 3


@pytest.mark.parametrize(
    ("options", "grid", "message"),
    [
        ("", "5 5 .; . . .; . . .", "also at row 1, column 1"),
        ("--values 1..9", "10 . .; . . .; . . .", "not among the values"),
        ("--all --count", CORNER, "choose one"),
        ("--limit 3", CORNER, "--all"),
        ("--count --seed 1", CORNER, "--seed"),
        ("--count --format csv", CORNER, "text or json"),
        ("--seed -1", CORNER, "the seed"),
        ("--smallest-sum --sum 15", CORNER, "not for both"),
        ("--smallest-sum --values integers", CORNER, "as low as you like"),
        ("--count --values integers", CORNER, "infinitely many"),
        ("--values 1..50000000 --family bimagic", CORNER, "values at most"),
        ("--values integers", ";".join([". " * 40] * 40), "1,024 blanks"),
        ("", ";".join(["5000 " + ". " * 39] + [". " * 40] * 39), "not among 1..1600"),
    ],
)
def test_bad_input_gets_one_message(cli, options, grid, message):
    ran = cli(f"complete - {options}", grid)
    assert (ran.code, ran.out) == (2, "") and message in ran.err


def test_a_problem_takes_no_further_options():
    with pytest.raises(frenicle.InputError, match="already has"):
        frenicle.complete(frenicle.magic(3), sum=15)


def test_the_example_runs():
    script = ROOT / "examples" / "complete_grid.py"
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert "16  3  2 13" in ran.stdout and "row 2 already adds up to 40" in ran.stdout


def test_assumed_numbers_are_named_first_and_others_are_shown(cli):
    ran = cli("complete -", "7 2 9; . . .; . . .")
    assert ran.code == 1
    assert ran.out.startswith("Impossible with the numbers 1 to 9, which were assumed: ")
    assert "In other numbers:\n 7  2  9\n 8  6  4\n 3 10  5\nIts sum is 18." in ran.out
    data = cli("complete - --format json", "7 2 9; . . .; . . .").json
    assert (data["status"], data["grid"]) == ("impossible", None)
    assert data["otherwise"] == [[7, 2, 9], [8, 6, 4], [3, 10, 5]]
    assert frenicle.complete("7 2 9; . . .; . . .").otherwise == data["otherwise"]


def test_other_numbers_may_be_fractions_and_are_only_for_assumed_values(cli):
    assert cli("complete '7 1 9; . . .; . . .' --format json").json["otherwise"][1][1] == "17/3"
    ran = cli("complete '7 2 9; . . .; . . .' --values 1..9 --format json")
    assert (ran.code, ran.json["otherwise"]) == (1, None)
    assert frenicle.complete("1 2 3; 4 5 6; . . .").otherwise is None


def test_letters_solved_in_assumed_numbers_say_so(cli):
    assert "Assumed the numbers 1 to 9" in cli("complete '. . x+1; . x .; . . x-3'").out


def test_a_total_that_cannot_be_shared_is_the_reason(cli):
    assert "21 ÷ 2 = 21/2" in cli("complete --size 2x3 --family semimagic").out


def test_the_argument_may_be_the_grid_itself(cli):
    assert cli("complete '8 . .; . . 7; . . .'").out.startswith("8 1 6\n")
    assert cli("check 816/357/492").code == 0
    assert "no such file" in cli("complete 'my grids/3 by 3.txt'").err


def test_mixed_numbers_among_letters_and_pence_among_pounds(cli):
    assert "# Sum 13 1/2." in cli("complete 'A B 6; 5 1/2 4 1/2 C; 3 D E'").out
    assert "'50p' is in pence" in cli("complete '£1 50p .; . £2 .; . . .'").err
