"""What people paste gives the same grid as its clean twin, or a message that names the cause."""

import io
import re
import zipfile
from datetime import date
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seeds import later

from frenicle import InputError
from frenicle.formats.read import parse_grid, parse_grids, read_grid, read_grids, sources
from frenicle.models.constructions.classic import siamese

PASTED = Path(__file__).parent / "pasted"
LO_SHU = [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
OTHER = [[2, 7, 6], [9, 5, 1], [4, 3, 8]]
PUZZLE = [[None, 1, 6], [3, None, 7], [4, 9, None]]
CENTRE = [[None] * 3, [None, 5, None], [None] * 3]
HALF = Fraction(1, 2)

LO_SHU_TEXTS = [
    "8 1 6\n3 5 7\n4 9 2",
    "\n\n  08 01 06  \r\n  03 05 07\r\n  04 09 02\r\n\r\n",
    "8 1 6\r3 5 7\r4 9 2",
    "8 1 6 3 5 7 4 9 2",
    "8 1 6\n\n3 5 7\n\n4 9 2\n",
    "8 1 6 # top\n# the middle\n3 5 7\n4 9 2",
    "Magic square of order 3\n8 1 6\n3 5 7\n4 9 2\nThe sum is 15",
    "Magic square 1\n8 1 6\n3 5 7\n4 9 2",
    "3 x 3 magic square\n8 1 6\n3 5 7\n4 9 2",
    "n = 3\n8 1 6\n3 5 7\n4 9 2",
    "3\n8 1 6\n3 5 7\n4 9 2",
    "(1) Lo Shu\n8 1 6\n3 5 7\n4 9 2",
    "Row 1: 8 1 6\nRow 2: 3 5 7\nRow 3: 4 9 2",
    "8 1 6 15\n3 5 7 15\n4 9 2 15\n15 15 15 15",
    "8 1 6 15\n3 5 7 15\n4 9 2 15\n15 15 15",
    "8 1 6 15\n3 5 7 15\n4 9 2 15",
    "8 1 6\n3 5 7\n4 9 2\n--------\n15 15 15",
    "8 1 6 | 15\n3 5 7 | 15\n4 9 2 | 15\n------+\n15 15 15",
    "Here is my square: 8 1 6; 3 5 7; 4 9 2",
    "int a[3][3] = {{8, 1, 6}, {3, 5, 7}, {4, 9, 2}};",
    "816/357/492",
    "816\n357\n492\n",
    "816357492",
    "8 1 6 / 3 5 7 / 4 9 2",
    "8,1,6/3,5,7/4,9,2",
    "8 1 6; 3 5 7; 4 9 2",
    "8,1,6;3,5,7;4,9,2",
    "8, 1, 6;\n3, 5, 7;\n4, 9, 2;",
    "8, 1, 6,\n3, 5, 7,\n4, 9, 2",
    # Python, NumPy and JSON
    "[[8, 1, 6], [3, 5, 7], [4, 9, 2]]",
    "square = [\n    [8, 1, 6],  # top\n    [3, 5, 7],\n    [4, 9, 2],\n]",
    "((8, 1, 6), (3, 5, 7), (4, 9, 2))",
    "[8, 1, 6]\n[3, 5, 7]\n[4, 9, 2]",
    "[8, 1, 6], [3, 5, 7], [4, 9, 2]",
    "[8, 1, 6, 3, 5, 7, 4, 9, 2]",
    "[8, 1, 6, 3, 5,\n 7, 4, 9, 2]",
    "[[8 1 6]\n [3 5 7]\n [4 9 2]]",
    "[[8. 1. 6.]\n [3. 5. 7.]\n [4. 9. 2.]]",
    "[[8 1\n  6]\n [3 5\n  7]\n [4 9\n  2]]",
    "array([[8, 1, 6],\n       [3, 5, 7],\n       [4, 9, 2]], dtype=int8)",
    "[[np.int64(8), np.int64(1), 6], [3, np.float64(5.0), 7], [4, 9, 2]]",
    f">>> np.array([[8, 1, 6],\n... [3, 5, 7], [4, 9, 2]])\narray({LO_SHU})",
    "a = np.array([8, 1, 6, 3, 5, 7, 4, 9, 2]).reshape(3, 3)",
    "Out[2]: Matrix([[8, 1, 6], [3, 5, 7], [4, 9, 2]])",
    "8.000e+00 1.000e+00 6.000e+00\n3e0 5 7\n4 9 2",
    '[["8", "1", "6"], ["3", "5", "7"], ["4", "9", "2"]]',
    '{"order": 3, "grid": [[8, 1, 6], [3, 5, 7], [4, 9, 2.0]], "sum": 15}',
    '{\n "name": "Lo Shu",\n "rows": [[8, 1, 6], [3, 5, 7], [4, 9, 2]]\n}',
    # pandas and R
    "   0  1  2\n0  8  1  6\n1  3  5  7\n2  4  9  2",
    "   a  b  c\n0  8  1  6\n1  3  5  7\n2  4  9  2",
    "   0  1  2\na  8  1  6\nb  3  5  7\nc  4  9  2",
    "   0  1  \\\n0  8  1\n1  3  5\n2  4  9\n\n   2\n0  6\n1  7\n2  2\n\n[3 rows x 3 columns]",
    ",0,1,2\n0,8,1,6\n1,3,5,7\n2,4,9,2\n",
    "0,1,2\n8,1,6\n3,5,7\n4,9,2\n",
    '"","V1","V2","V3"\n"1",8,1,6\n"2",3,5,7\n"3",4,9,2\n',
    ",A,B,C\nA,8,1,6\nB,3,5,7\nC,4,9,2\n",
    "> magic(3)\n     [,1] [,2] [,3]\n[1,]    8    1    6\n[2,]  3  5  7\n[3,]  4  9  2",
    "     [,1] [,2]\n[1,]    8    1\n[2,]    3    5\n[3,]    4    9\n"
    "     [,3]\n[1,]    6\n[2,]    7\n[3,]    2",
    "##      [,1] [,2] [,3]\n## [1,] 8 1 6\n## [2,] 3 5 7\n## [3,] 4 9 2",
    "m <- matrix(c(8, 3, 4, 1, 5, 9, 6, 7, 2), nrow = 3)",
    "matrix(c(8L, 3L, 4L, 1L, 5L, 9L, 6L, 7L, 2L), 3, 3)",
    "matrix(c(8, 1, 6,\n  3, 5, 7,\n  4, 9, 2), ncol=3, byrow=TRUE)",
    "rbind(c(8, 1, 6), c(3, 5, 7), c(4, 9, 2))",
    # MATLAB and Mathematica
    "A = [8 1 6; 3 5 7; 4 9 2];",
    "A = [8 1 6\n     3 5 7\n     4 9 2]",
    "[8, 1, ...\n 6; 3, 5, 7;\n 4, 9, 2;]",
    ">> magic(3)\n\nans =\n\n     8     1     6\n     3     5     7\n     4     9     2\n\n>> ",
    ">> A = [8 1 6; 3 5 7; 4 9 2]\nA =\n  8 1 6\n  3 5 7\n  4 9 2",
    "ans =\n\n  3×3 int8 matrix\n\n   8   1   6\n   3   5   7\n   4   9   2",
    "ans =\n Columns 1 through 2\n 8 1\n 3 5\n 4 9\n Column 3\n 6\n 7\n 2",
    "Out[3]= {{8, 1, 6}, {3, 5, 7}, {4, 9, 2}}",
    "{{8, 1, 6}, {3, 5, 7}, {4, 9, 2}} // MatrixForm",
    "MatrixForm[{{8, 1, 6}, {3, 5, 7}, {4, 9, 2}}]",
    "Out[4]//MatrixForm=\n8 1 6\n3 5 7\n4 9 2",
    # LaTeX, Markdown and boxes
    "\\begin{tabular}{|c|c|c|}\n\\hline\n8 & 1 & 6 \\\\ \\hline\n3 & \\textbf{5} & 7 \\\\\n"
    "\\hline\n4 & 9 & 2 \\\\ % 1 & 2\n\\hline\n\\end{tabular}",
    "$M_3 = \\begin{pmatrix} 8&1&6\\\\3&5&7\\\\[2pt]4&9&2 \\end{pmatrix}$",
    "\\[\\left(\\begin{array}{*{3}{p{1cm}}} $8$&1&6\\\\3&5&7\\\\4&9&2\\\\\\end{array}\\right)\\]",
    "8 & 1 & 6 \\\\\n3 & 5 & 7 \\\\\n4 & 9 & 2",
    "| 8 | 1 | 6 |\n|---|:-:|--:|\n| 3 | **5** | 7 |\n| 4 | 9 | 2 |",
    "| 8 | 1 | 6 |\n| - | - | - |\n| 3 | 5 | 7 |\n| 4 | 9 | 2 |",
    "|   |   |   |\n|-|-|-|\n| 8 | 1 | 6 |\n| 3 | 5 | 7 |\n| 4 | 9 | 2 |",
    "| A | B | C |\n|---|---|---|\n| 8 | 1 | 6 |\n| 3 | 5 | 7 |\n| 4 | 9 | 2 |",
    "|   | 0 | 1 | 2 |\n|-:|-:|-:|-:|\n| 0 | 8 | 1 | 6 |\n| 1 | 3 | 5 | 7 |\n| 2 | 4 | 9 | 2 |",
    "```text\n8 | 1 | 6\n--+---+--\n3 | 5 | 7\n--+---+--\n4 | 9 | 2\n```",
    "┌───┬───┬───┐\n│ 8 │ 1 │ 6 │\n├───┼───┼───┤\n│ 3 │ 5 │ 7 │\n│ 4 │ 9 │ 2 │\n└───┴───┴───┘",
    "⎡8  1  6⎤\n⎢       ⎥\n⎢3  5  7⎥\n⎢       ⎥\n⎣4  9  2⎦",
    # Spreadsheets and Unicode
    "\ufeff8,1,6\r\n3,5,7\r\n4,9,2\r\n",
    "sep=;\n8;1;6\n3;5;7\n4;9;2",
    "8\t1\t6\t\n3\t5\t7\t\n4\t9\t2\t\n",
    '"8","1","6"\n"3","5","7"\n"4","9","2"',
    "a,b,c\n-,-,-\n8,1,6\n3,5,7\n4,9,2",
    "r3c3,r3c2,r3c1,r2c3,r2c2,r2c1,r1c3,r1c2,r1c1,note\n2,9,4,7,5,3,6,1,8,checked",
    f'```json\n// saved\n{{"grid": {LO_SHU}}}\n```',
    "Lo Shu,,\n,,\n8,1,6\n3,5,7\n,,\n4,9,2\n,,\n",
    ",,,\n,8,1,6\n,3,5,7\n,4,9,2\n",
    "A 3x3 square,,,\n,,,\n,8,1,6\n,3,5,7\n,4,9,2\n",
    "８\u3000１\u3000６\n３\xa0５\xa0７\n４，９，２",
]


@pytest.mark.parametrize("text", LO_SHU_TEXTS)
def test_pasted_forms_of_one_square(text):
    assert parse_grid(text).tolist() == LO_SHU


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (". 1 6\n3 _ 7\n4 9 ?", PUZZLE),
        ("X 1 6; 3 X 7; 4 9 X", PUZZLE),
        (",1,6\n3,,7\n4,9,", PUZZLE),
        ("\t1\t6\n3\t\t7\n4\t9\t", PUZZLE),
        (";1;6\n3;;7\n4;9;", PUZZLE),
        (".16/3.7/49.", PUZZLE),
        ("[[nan 1. 6.]\n [3. nan 7.]\n [4. 9. nan]]", PUZZLE),
        ("[[None, 1, 6], [3, np.nan, 7], [4, 9, null]]", PUZZLE),
        ("{{, 1, 6}, {3, Null, 7}, {4, 9, _}}", PUZZLE),
        ("matrix(c(NA, 3, 4, 1, NA, 9, 6, 7, NA), 3)", PUZZLE),
        ("|   | 1 | 6 |\n|---|---|---|\n| 3 |   | 7 |\n| 4 | 9 |   |", PUZZLE),
        ("  | 1 | 6\n3 |   | 7\n4 | 9 |  ", PUZZLE),
        ("\\begin{matrix} & 1 & 6 \\\\ 3 & & 7 \\\\ 4 & 9 & \\end{matrix}", PUZZLE),
        ('{"clues": [[null,1,6],[3,null,7],[4,9,null]], "solution": [[1]]}', PUZZLE),
        (",,\n,5,\n,,\n", CENTRE),
        (",,,\n,5,,\n,,,\n", CENTRE),
        ("- - -\n- 5 -\n- - -", CENTRE),
        ("...\n.5.\n...", CENTRE),
        ("| | | |\n|-|-|-|\n| |5| |\n| | | |", CENTRE),
        ("+-+-+-+\n| | | |\n+-+-+-+\n| |5| |\n+-+-+-+\n| | | |\n+-+-+-+", CENTRE),
        ("0 0 0; 0 5 0; 0 0 0", [[0, 0, 0], [0, 5, 0], [0, 0, 0]]),
        ("−1 –2\n－3 +4", [[-1, -2], [-3, 4]]),
        ("0,5;1,5\n2;-0,5", [[HALF, 3 * HALF], [2, -HALF]]),
        ("1/2 0.5; 3/2 4/2", [[HALF, HALF], [3 * HALF, 2]]),
        ("[[Fraction(1, 2), 1], [2, 3]]", [[HALF, 1], [2, 3]]),
        ("\\frac{1}{2} & -\\tfrac12 \\\\ 1 & 2 \\\\", [[HALF, -HALF], [1, 2]]),
        (f"{10**30} 1\n2 3", [[10**30, 1], [2, 3]]),
        ("[[1, 2, 3, 4]]", [[1, 2, 3, 4]]),
        ("# 1x4\n1 2 3 4", [[1, 2, 3, 4]]),
        ("1 2 3\n4 5 6\n7 8 9\n10 11 12", [[1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 11, 12]]),
        ("matrix(c(1, 2, 3, 4, 5, 6), ncol = 3)", [[1, 3, 5], [2, 4, 6]]),
    ],
)
def test_blanks_numbers_and_shapes(text, rows):
    assert parse_grid(text).tolist() == rows


@pytest.mark.parametrize(
    "text",
    [
        "8 1 6\n3 5 7\n4 9 2\n\n2 7 6\n9 5 1\n4 3 8",
        "8 1 6\n3 5 7\n4 9 2\n2 7 6\n9 5 1\n4 3 8",
        "Square 1:\n8 1 6\n3 5 7\n4 9 2\nSquare 2:\n2 7 6\n9 5 1\n4 3 8\nFound 2 squares",
        "8 1 6 3 5 7 4 9 2\n2 7 6 9 5 1 4 3 8",
        "8 1 6; 3 5 7; 4 9 2\n2 7 6; 9 5 1; 4 3 8",
        "1: 8 1 6 3 5 7 4 9 2\n2: 2 7 6 9 5 1 4 3 8",
        "Solution 1: 8 1 6 3 5 7 4 9 2\nSolution 2: 2 7 6 9 5 1 4 3 8",
        "816/357/492\n276/951/438",
        "8,1,6\n3,5,7\n4,9,2\n,,\n2,7,6\n9,5,1\n4,3,8",
        f"{LO_SHU}\n{OTHER}",
        f"Solution 1: {LO_SHU}\nSolution 2: {OTHER}",
        str([LO_SHU, OTHER]),
        str(np.array([LO_SHU, OTHER])),
        f'[{{"grid": {LO_SHU}}}, {{"grid": {OTHER}}}]',
    ],
)
def test_many_squares_in_one_text(text):
    assert [grid.tolist() for grid in parse_grids(text)] == [LO_SHU, OTHER]
    with pytest.raises(InputError, match="holds 2 grids"):
        parse_grid(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("hello there", "no grid"),
        ("8 1 6\n3 5\n4 9 2", "line 2: row 2 has 2 cells, but row 1 has 3"),
        ("8 1\n3 5 7\n4 9 2", "row 2 has 3 cells, but row 1 has 2"),
        ("8 1 6\n3 5 7\n4 9", "line 3: row 3 has 2 cells"),
        ("8,1,6\n3,5\n4,9,", "line 2: row 2 has 2 cells"),
        ("8 1 6\n3 five 7\n4 9 2", "line 2: 'five' is not a number"),
        ("eight 1 6\n3 5 7\n4 9 2", "line 1: 'eight'"),
        ("8 1 6\n3 5 7\n4 9 two", "line 3: 'two'"),
        ("eight 1\n3 5 7\n4 9 2", "line 1: 'eight'"),
        ("a,b,c\ninf,1,6\n3,5,7\n4,9,2", "line 2: 'inf'"),
        ("r1c1,r1c2,r2c1\n1,2,3", "r1c1 to r2c2, once each"),
        ("r1c1,r1c2\n1,2\n3", "line 3: there are fewer than 2 fields"),
        ("8 1 6,15\n3 5 7,15\n4 9 2,15\n15,15,15", "line 1: '8 1 6'"),
        ("1 two\n3 4\n5 6", "line 1: 'two'"),
        ("a b c\n3 5 7\n4 9 2", "line 1: 'a'"),
        ("a 1 6\nb 5 7\nc 9 2", "is not a number"),
        ("# 1 6\n3 5 7\n4 9 2", "line 1: '#'"),
        ("#DIV/0!,1,6\n3,5,7\n4,9,2", "line 1: '#DIV/0!'"),
        ("8 1 6\n3 5 7\n4 9 2\n\n2 7 a\n9 5 b\n4 3 c", "line 5: 'a'"),
        ("4²2 1\n2 3", "'4²2'"),
        ("1_0 1\n2 3", "'1_0'"),
        ("٣ 1\n2 3", "'٣'"),
        ("1/0 1\n2 3", "'1/0'"),
        ("1,234;2\n3;4", "'1,234' can be read in more than one way"),
        ("1.234;2\n3;4", "'1.234' can be read in more than one way"),
        ("1 234;2\n3;4", "'1 234' can be read in more than one way"),
        ("1.23457E+15,1\n2,3", "rounded"),
        ("9" * 101 + " 1\n2 3", "more than 100 digits"),
        ("8 _ _ 15\n_ 5 _ 15\n_ _ _ 15\n15 15 15 _", "look like totals of 15"),
        (",,,\n,8,1,6\n,3,5,7\n,4,9,1\n", "blanks or a margin"),
        (str(np.arange(10_000).reshape(100, 100)), "cells were left out"),
        (repr(np.arange(10_000).reshape(100, 100)), "cells were left out"),
        ("1 2 3\n...\n4 5 6", "cells were left out"),
        ("ans =\n 1.0e+03 *\n 1.0010 2.0020\n 3.0030 4.0040", "hidden"),
        ("Columns 1 through 2\n8 1\n3 5\nColumn 4\n6\n7", "column 3 should come next"),
        ("Columns 3 through 4\n8 1\n3 5", "those before them"),
        ("[8 1 6; 3 5 7; 4 9 2]'", "follows the grid"),
        ("np.array([[1, 2], [3, 4]]).T", "follows the grid"),
        ("{{1, 2}, {3, 4}} // Transpose", "follows the grid"),
        ("cbind(c(1, 2), c(3, 4))", "line 1"),
        (r"2\begin{pmatrix}1&2\\3&4\end{pmatrix}", "a factor or an operation"),
        (r"A = \frac{1}{15} \left(\begin{array}{cc}1&2\\3&4\end{array}\right)", "a factor"),
        (r"$-\begin{bmatrix}1&2\\3&4\end{bmatrix}$", "a factor"),
        (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}^T", "an operation"),
        ("np.rot90([\n[1, 2],\n[3, 4],\n])", "line 1: cannot read"),
        ("matrix(c(1, 2, 3, 4), nrow = 3)", "nrow or ncol"),
        ("[[1, 2], [3, 4]", "never closed"),
        ("[[1, 2],\n [3, True]]", "line 2: 'True'"),
        ("[[1, 2], 3]", "each row must be a list"),
        ('{"grid": [[1, true], [3, 4]]}', "'True'"),
        ('{"status": "impossible", "grid": null}', "in place of a grid"),
        ('{"grid": [[1]]}\n{"grid": [[1]', "line 2: this is not JSON"),
        ("1\\frac{3}{2} & 1 \\\\ 2 & 3", "is not a number"),
        ("\\begin{matrix} 1 & 2 \\\\ 3 & 4", "never ended"),
        ("[" * 10**6, "nested"),
        ('{"grid": ' + "[" * 10**6, "nested"),
        ("1 " * 10_001, "past the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_ambiguous_or_wrong_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError) as refusal:
        parse_grids(text)
    assert message in str(refusal.value)


@pytest.mark.parametrize("junk", ["oops", "4₂", "7a"])
def test_junk_in_place_of_a_cell_is_never_passed_over(junk):
    for text in LO_SHU_TEXTS:
        for digit in "879":
            if (at := text.rfind(digit)) >= 0 and "int8" not in text:
                with pytest.raises(InputError):
                    parse_grid(text[:at] + junk + text[at + 1 :])


def test_a_guess_comes_with_a_warning(caplog):
    parse_grid("8 1 6 15\n3 5 7 15\n4 9 2 15\n15 15 15 45")
    parse_grid(",1,6,\n3,,7,\n4,9,,")
    assert ["totals" in caplog.messages[0], "read as 3×3" in caplog.messages[1]] == [True, True]


def test_a_puzzle_may_be_followed_by_its_own_solution():
    assert parse_grid(f"{PUZZLE}\n{LO_SHU}").tolist() == PUZZLE
    with pytest.raises(InputError, match="holds 2 grids"):
        parse_grid(f"{PUZZLE}\n{OTHER}")


def test_a_latin_square_is_not_nine_squares():
    rows = [[(r + c) % 9 + 1 for c in range(9)] for r in range(9)]
    assert parse_grid("\n".join(" ".join(map(str, row)) for row in rows)).tolist() == rows


@pytest.mark.parametrize("path", sorted(PASTED.iterdir()), ids=lambda path: path.name)
def test_wide_squares_as_real_programs_print_them(path):
    assert read_grid(path).tolist() == siamese(21).tolist()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(tmp_path, encoding):
    (tmp_path / "grid").write_bytes("Dürer\r\n–1;2\r\n3;4\r\n".encode(encoding))
    assert read_grid(tmp_path / "grid").tolist() == [[-1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "grid: no grid was found: it is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r1 2", "not text"),
        (b"PK\3\4 cut short", "not an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (b"1 " * 600, "larger than the limit"),
    ],
)
def test_files_that_hold_no_grid(tmp_path, monkeypatch, data, message):
    monkeypatch.setattr(sources, "MAX_BYTES", 1000)
    (tmp_path / "grid").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_grids(tmp_path / "grid")


def test_a_missing_file_and_a_folder(tmp_path):
    for path, message in [(tmp_path / "none", "none: no such file"), (tmp_path, "directory")]:
        with pytest.raises(InputError, match=message):
            read_grid(path)


def workbook(tmp_path, rows, top=1, left=1, **others):
    book = openpyxl.Workbook()
    for r, row in enumerate(rows, top):
        for c, value in enumerate(row, left):
            book.active.cell(r, c, value)
    for place, value in others.items():
        book.active[place] = value
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_workbooks(tmp_path):
    assert read_grid(workbook(tmp_path, LO_SHU, 3, 2, A1="Lo Shu")).tolist() == LO_SHU
    assert read_grid(workbook(tmp_path, PUZZLE, 2, 2)).tolist() == PUZZLE
    mixed = workbook(tmp_path, [[0.1 + 0.2, "1/2"], [" ８", 4.0]])
    assert read_grid(mixed).tolist() == [[Fraction(3, 10), HALF], [8, 4]]
    two = read_grids(workbook(tmp_path, [*LO_SHU, [], *OTHER]))
    assert [grid.tolist() for grid in two] == [LO_SHU, OTHER]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"B2": "=2+3"}, "cell B2: the formula has no stored result"),
        ({"B2": date(2024, 1, 2)}, "row 2: '2024-01-02"),
        ({"B2": True}, "'True'"),
        ({"B2": 1e17}, "cell B2: a spreadsheet rounds"),
        ({"XFD5000": 1}, "1,000,000 cells"),
    ],
)
def test_workbook_cells_that_would_mislead(tmp_path, cells, message):
    with pytest.raises(InputError, match=message):
        read_grids(workbook(tmp_path, LO_SHU, **cells))


def rewritten(path, change):
    old = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return path


def test_a_formula_gives_its_stored_result(tmp_path):
    path = workbook(tmp_path, LO_SHU, B2="=2+3")
    rewritten(path, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>5</v>", xml))
    assert read_grid(path).tolist() == LO_SHU


def test_an_oversized_workbook_is_refused_before_it_is_parsed(tmp_path):
    path = rewritten(workbook(tmp_path, LO_SHU), lambda xml: xml + b" " * (65 << 20))
    with pytest.raises(InputError, match="unpacks to more than 64 MB"):
        read_grids(path)
    path = rewritten(workbook(tmp_path, LO_SHU), lambda xml: xml + b"<c />" * 10**6)
    with pytest.raises(InputError, match="1,000,000 cells"):
        read_grids(path)


FRAGMENTS = [
    *"0123 \n\n\t,;|/&.-_[](){}#%\"'=:x\\",
    *["\\\\", "matrix(", "c(", "nrow=2", '{"grid":', "\\begin{matrix}", "\\end{matrix}", "r1c1"],
    *[
        "Columns 1",
        "Column 2\n",
        "[,2]\n",
        "---",
        "1 2\n",
        "a 1 2\n",
        ",,\n",
        " \\\n",
        ">> ",
        "2x2",
    ],
]


@pytest.mark.parametrize("examples", [300, later(1500)])
def test_any_text_gives_grids_or_our_own_error(examples):
    texts = st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)
    settings(max_examples=examples)(given(texts)(gives_grids_or_our_own_error))()


def gives_grids_or_our_own_error(text):
    try:
        grids = parse_grids(text)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(grid.numbers.size and grid.numbers.ndim == 2 for grid in grids)
