"""Answers in the asker's notation, letters, worksheets in every format, and notebooks."""

import shutil
import subprocess
from fractions import Fraction

import openpyxl
import pytest
from lxml import html
from seeds import one_in

import frenicle

DECIMALS, MIXED = "1.7 ? 1.8\n? 1.3 ?\n? ? ?", "4, ?, ?\n?, 2 1/2, ?\n2, ?, ?"


@pytest.mark.parametrize(
    ("grid", "format", "shown"),
    [
        (DECIMALS, "text", "1.7 0.4 1.8\n1.4 1.3 1.2\n0.8 2.2 0.9\n# Sum 3.9."),
        (DECIMALS.replace(".", ","), "text", "1.7 0.4 1.8"),
        (DECIMALS, "latex", "$1.7$ & $0.4$ & $1.8$"),
        (DECIMALS, "csv", "1.7,0.4,1.8"),
        (DECIMALS, "svg", ">0.4<"),
        (DECIMALS, "json", '[["17/10", "2/5", "9/5"]'),
        (MIXED, "text", "# Sum 7 1/2."),
        (MIXED, "latex", r"$4\frac{1}{2}$"),
        ("4 ? ?; ? 2½ ?; 2 ? ?", "text", "1 1/2 | 2 1/2 | 3 1/2"),
        (MIXED, "svg", '"end" class="value">3<'),
        (MIXED, "json", '"sum": "15/2"'),
        ("3/2 ? ?\n? 2.5 ?\n2 ? ?", "text", "# Sum 15/2."),
    ],
)
def test_the_answer_is_in_the_askers_notation(cli, grid, format, shown):
    assert shown in cli(f"complete - --format {format}", grid).out


def test_mixed_numbers_are_read_back(cli):
    assert cli("check -", cli("complete -", MIXED).out).out.startswith("magic, with sum 7 1/2")


@pytest.mark.parametrize(
    ("grid", "unknowns"),
    [
        ("26 a 19\nb 21 c\nd 24 e", {"a": 18, "b": 14, "c": 28, "d": 23, "e": 16}),
        ("a b c\n3 5 7\n4 9 2", {"a": 8, "b": 1, "c": 6}),
        ("Find n:\n3n 21 n+11\n? n+12 ?\n? ? ?", {"n": 4}),
        ("3n 21 n + 11\n? n + 12 ?\n? ? ?", {"n": 4}),
        ("|3n|21|n + 11|\n|-|-|-|\n||n + 12||\n||||", {"n": 4}),
        ("3n,21,n+11\n,n+12,\n,,", {"n": 4}),
        ("3n,21,n+11,\n?,n+12,?,\n?,?,?,", {"n": 4}),
        ("8 a b; c 5 d; e 9 2", {"a": 1, "b": 6, "c": 3, "d": 7, "e": 4}),
        ("8 1 6; 2e+1 5 7; e+3 9 2", {"e": 1}),
        ("2n ? ?; ? 5 7; ? ? n-2", {"n": 4}),
        ("8 x x\nx x 7\nx x x", {}),
        ("8 . .\n. x 7\n. 2x-1 .", {"x": 5}),
        ("8 . 4(y-1)\n. . 7\n. . .", {"y": "5/2"}),
        ("8 . a+b\n. . 7\n. . .", {"a": None, "b": None}),
    ],
)
def test_letters_are_unknowns(cli, grid, unknowns):
    found = cli("complete - --steps --format json", grid).json
    assert found["unknowns"] == unknowns and frenicle.check(found["grid"])
    assert found["unique"] and "choice" not in [step["technique"] for step in found["steps"]]


def test_letters_that_label_the_grid_are_no_unknowns(cli):
    found = cli("complete - --format json", ",A,B,C\n1,8,.,.\n2,.,.,7\n3,.,.,.").json
    assert found["grid"][0] == [8, 1, 6] and found["unknowns"] == {}


def test_one_letter_is_one_number(cli):
    assert "with repeats" in cli("complete -", "a . .\n. a .\n. . 4").out
    assert cli("complete - --values 1..9", "a . .\n. a .\n. . .").code == 1


def test_a_square_of_a_letter_is_refused(cli):
    ran = cli("complete -", "n^2 . .\n. 5 .\n. . n")
    assert ran.code == 2 and "line 1: 'n^2' is not a number, a blank or linear" in ran.err


def test_letters_from_python_and_in_a_figure():
    assert frenicle.complete([[8, "a", None], [None, 5, "b + 1"], [4, None, None]]).unknowns == {
        "a": 1,
        "b": 6,
    }
    assert frenicle.complete("1; 6 a; 2 4 3", family="triangle").unknowns == {"a": 5}


def test_a_worked_solution_can_be_read_back(cli):
    assert cli("check -", cli("complete - --steps", "8 . .; . . 7; . . .").out).code == 0


SHEET = "puzzle blocks 3 --difficulty medium --steps --seed 1 --rule 'r1c1 < r3c3'"


@pytest.mark.parametrize("format", ["txt", "md", "tex", "csv", "xlsx", "svg"])
def test_a_sheet_states_everything_and_has_its_key(cli, tmp_path, format):
    made, path = cli(f"{SHEET} --format json").json, tmp_path / f"sheet.{format}"
    assert cli(f"{SHEET} -o {path}").code == 0
    if format == "xlsx":
        text = str([list(sheet.values) for sheet in openpyxl.load_workbook(path)])
    else:
        text = path.read_text()
    wanted = ["have one sum", "r3c3", "1 to 9, each once", f"sum {made['sum']}", "medium"]
    if format == "svg":
        wanted = ["2×2 block", "r3c3", "1 to 9, each once", f">{made['sum']}<", "Medium"]
    assert [words for words in [*wanted, "The sum is given"] if words not in text] == []
    if format != "svg":
        assert frenicle.read(path, many=True) == [made["clues"], made["solution"]]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_a_sheet_compiles_in_latex(cli, tmp_path):
    body = cli(f"{SHEET} --format latex").out + cli("puzzle star 6 --steps --format latex").out
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    )
    subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, check=True, capture_output=True
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--values integers", "may be 0 or negative. No number is used twice."),
        ("--values 1..5 --repeats", "1 to 5. A number may be used more than once."),
        ("--values 0.1..0.9:0.1", "0.1 to 0.9 in steps of 0.1, each once."),
    ],
)
def test_a_sheet_says_which_values(cli, options, words):
    assert words in cli(f"puzzle magic 3 {options} --seed 1").out


@pytest.mark.parametrize(
    ("order", "family", "total", "whole"),
    [
        (3, "magic", 30, True),
        (3, "magic", 25, False),
        (4, "magic", 2027, True),
        (5, "magic", -3, True),
        (6, "magic", 117, True),
        (6, "magic", 200, True),
        (5, "pandiagonal", 101, True),
        (4, "associative", "34.5", False),
        (4, "blocks", 50, True),
    ],
)
@one_in(3)
def test_construct_with_a_sum(order, family, total, whole):
    square = frenicle.construct(order, family=family, sum=total)
    assert frenicle.check(square, family=family).sum == square.sum == Fraction(total)
    assert whole == all(isinstance(value, int) for row in square for value in row)


def test_construct_with_a_sum_that_the_values_do_not_make(cli):
    assert "give values or a sum" in cli("construct 3 --sum 30 --values 1..9").err
    assert cli("construct 3 --sum 25 --values integers").code == 2


def test_bordered_is_concentric(cli):
    assert frenicle.problem("bordered", 5) == frenicle.problem("concentric", 5)
    assert cli("check - --family bordered", cli("construct 7 --family bordered").out).code == 0


def test_results_draw_themselves_in_a_notebook():
    def cells(result):
        return html.fromstring(result._repr_html_()).xpath(
            "//td/text() | //*[@class='value']/text()"
        )

    assert cells(frenicle.count(frenicle.magic(4))) == ["34", "7,040", "880", "all", "7,040", "880"]
    assert cells(frenicle.complete("8 . .; . . 7; . . .")) == list("816357492")
    assert cells(frenicle.complete(". . .; . 6 .; . . .", values="1..9")) == ["6"]
    assert cells(frenicle.check("1; 6 5; 2 4 3", family="triangle")) == list("165243")
    assert len(cells(frenicle.puzzle(frenicle.magic(3), givens=4, steps=True))) == 4 + 9
    named = frenicle.rule([(1, 1)], equals=1, name="<b>")
    assert "&lt;b&gt; adds up to 8" in frenicle.check("816/357/492", rules=[named])._repr_html_()


@pytest.mark.parametrize("order", [5, 6, 8])
def test_a_multiplicative_square_is_built(cli, order):
    built = frenicle.construct(order, family="multiplicative")
    filled = frenicle.complete(frenicle.problem("multiplicative", order)).square
    assert frenicle.validate([built, filled], family="multiplicative")
    assert cli(f"construct {order} --family multiplicative --values 2..200").code == 2


def test_steps_with_letters_use_the_numbers_in_their_lines(cli):
    shown = cli("complete - --steps", "2n ? ?; ? 5 7; ? ? n-2").out
    assert "2n + 5 + (n-2) = 15, or 3n + 3 = 15, so n is (15 − 3) ÷ 3 = 4." in shown
    assert "17" not in shown


def test_letters_that_cannot_fit(cli):
    ran = cli("complete -", "3x 21 x+11; ? x+12 ?; x ? ?")
    assert ran.code == 1 and "The 3 clues in brackets conflict" in ran.out and "[x+12]" in ran.out


def test_products_are_compared(cli):
    found = frenicle.complete(". . .; 9 . 4; . 1 .", family="multiplicative", steps=True)
    assert found.sum == 216 and {step.technique for step in found.steps} <= {
        "sum",
        "centre",
        "line",
        "compare",
        "algebra",
    }


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("semimagic 2x3 --values integers", "The sum that is given is that of row 1."),
        ("cycle 4", "These have the sum: r1c1 + r1c2 + r1c3; r1c3 + r1c4 + r1c5;"),
    ],
)
def test_a_sheet_says_which_cells_have_the_sum(cli, line, words):
    assert words in cli(f"puzzle {line} --seed 1").out


def test_a_puzzle_has_a_blank(cli):
    assert cli("puzzle heterosquare 3 --difficulty easy --seed 1").code == 3


def test_no_search_is_advised_where_whole_numbers_cannot_do(cli):
    for options in ("", "--values integers"):
        said = cli(f"construct 3 --sum 25 {options}").err
        assert "no such square of whole numbers has the sum 25" in said and "search" not in said
    assert "To search for whole numbers" in cli("construct 6 --sum 200 --method lux").err


def test_a_newcomer_is_shown_the_way(cli):
    assert "Did you mean 'magic'?" in cli("puzzle square 3").err
    assert "triangle" in cli("puzzle --help").out and "blocks" in cli("puzzle --help").out
    assert "...\n" not in cli("--help").out.partition("Commands:")[2]
