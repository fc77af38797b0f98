"""Squares side by side, margins, what other programs print, and numbers with symbols."""

import json
from fractions import Fraction as F

import openpyxl
import pytest

import frenicle
from frenicle import InputError
from frenicle.formats.read import parse_grid, parse_grids, read_grids

A = [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
B = [[2, 7, 6], [9, 5, 1], [4, 3, 8]]
C = [[18, 11, 16], [13, 15, 17], [14, 19, 12]]
BROKEN = [[1, 8, 6], [3, 5, 7], [4, 9, 2]]
PUZZLE = [[None, 1, 6], [3, None, 7], [4, 9, None]]
HEXAGON = [[3, 17, 18], [19, 7, 1, 11], [16, 2, 5, 6, 9], [12, 4, 8, 14], [10, 13, 15]]


def line(row, gap=" "):
    return gap.join("." if value is None else str(value) for value in row)


def text(grid, form="{}", gap=" "):
    return "".join(form.format(line(row, gap)) + "\n" for row in grid)


def band(grids, gutter="   ", gap=" ", form="{}"):
    rows = zip(*grids, strict=True)
    return "".join(gutter.join(form.format(line(row, gap)) for row in same) + "\n" for same in rows)


def flat(grid):
    return [value for row in grid for value in row]


def read(source, size=None):
    return [grid.tolist() for grid in parse_grids(source, size)]


@pytest.mark.parametrize(
    ("gutter", "gap", "form", "between"),
    [
        ("  ", " ", "{}", "\n"),
        ("      ", "  ", "  {}", ""),
        ("\t", " ", "{}", "\n"),
        ("\t\t", "\t", "{}", "\n"),
        (" | ", " ", "{}", "------+------\n"),
        ("   ", " ", "| {} |", "\n"),
        ("   ", " | ", "| {} |", "\n"),
        (",,", ",", "{}", ",,,,,,\n"),
        ("    ", ", ", "[{}]", "\n"),
    ],
)
@pytest.mark.parametrize(
    "bands",
    [[[A, C]], [[A, B], [B, BROKEN]], [[A, C, B]], [[A, B], [C, A], [B, B]], [[A, BROKEN, C, B]]],
    ids=["two", "two by two", "three", "three by two", "four"],
)
def test_squares_side_by_side_are_taken_across_and_then_down(bands, gutter, gap, form, between):
    source = between.join(band(grids, gutter, gap, form) for grids in bands)
    assert read(source) == flat(bands)


def test_squares_side_by_side_under_titles_with_a_short_last_band():
    source = f"Square 1   Square 2\n{band([A, B])}\nSquare 3\n{text(C)}"
    assert read(source) == [A, B, C]


def test_an_empty_line_within_a_band_of_squares():
    assert read(band([A, B], ",,", ",").replace("\n", "\n\n", 1)) == [A, B]


def test_a_puzzle_with_an_empty_middle_column_is_one_grid(caplog):
    assert parse_grid("1,,3,,5,6,7\n8,9,,,12,,14\n,16,17,,,20,21").shape == (3, 7)
    assert "If it is 2 squares side by side, add --size 3" in caplog.text


@pytest.mark.parametrize("gutter", ["    ", " | ", "\t"])
def test_puzzles_side_by_side_that_share_no_clue(gutter):
    one = [[8, None, None], [None, None, 7], [None, None, None]]
    two = [[2, None, None], [None, None, 1], [None, None, None]]
    assert read(band([one, two], gutter)) == [one, two]


def test_a_short_last_band_in_csv_adds_no_empty_square():
    assert read(f"{band([A, B], ',,', ',')},,,,,,\n{text(C, '{},,,,', ',')}") == [A, B, C]


@pytest.mark.parametrize(
    "form", ["\x1b[31m\x1b[K{}\x1b[m\x1b[K", "\x1b[1m{}\x1b(B\x1b[m", "\x1b[38:5:1m{}\x1b[0m"]
)
def test_the_colours_of_grep_and_tput(form):
    assert read(text(A, form)) == [A]


def test_a_puzzle_beside_its_solution():
    assert parse_grid(band([PUZZLE, A])).tolist() == PUZZLE


def test_squares_side_by_side_with_no_gutter(caplog):
    assert read(band([A, B], " ")) == [A, B]
    assert "side by side" in caplog.text
    assert read(band([A, B], " ") + "\n" + band([B, BROKEN], " ")) == [A, B, B, BROKEN]
    assert read(band([A, C], " "), 3) == [A, C]
    assert len(read(band([A, C], " "))) == 1


def test_squares_side_by_side_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for left, right in zip(A, C, strict=True):
        book.active.append([*left, None, *right])
    book.save(tmp_path / "two.xlsx")
    assert [grid.tolist() for grid in read_grids(tmp_path / "two.xlsx")] == [A, C]


def test_one_square_that_is_set_out_in_blocks_stays_one():
    composite = [
        [9 * (A[r // 3][c // 3] - 1) + A[r % 3][c % 3] for c in range(9)] for r in range(9)
    ]
    latin = [[(3 * r + r // 3 + c) % 9 + 1 for c in range(9)] for r in range(9)]
    for square in (composite, latin):
        rows = (" | ".join(line(row[c : c + 3]) for c in (0, 3, 6)) for row in square)
        assert read("\n".join(rows)) == [square]


def test_short_numbers_in_wide_fields_make_no_gutter():
    rows = [[100 * r + c if c != 3 else r for c in range(6)] for r in (1, 2, 3)]
    assert read("\n".join("".join(f"{value:5}" for value in row) for row in rows)) == [rows]


def test_squares_of_one_line_with_gaps_between_their_rows_are_not_side_by_side():
    assert read("\n".join("   ".join(map(line, grid)) for grid in (A, B, A))) == [A, B, A]
    either = "\n".join("   ".join(map(line, A[k:] + A[:k])) for k in range(3))
    with pytest.raises(InputError, match="side by side, or one square on each line"):
        read(either)


@pytest.mark.parametrize("mark", [".", "*", "-", "--", "~", "•", "//", "%e A000001"])
@pytest.mark.parametrize("gap", [" ", ", "])
def test_a_margin_that_every_row_shares_is_dropped(mark, gap, caplog):
    one, two = (text(grid, f" {mark}  {{}}", gap) for grid in (A, C))
    assert read(one) == [A]
    assert "margin" in caplog.text
    assert read(f"{mark}\n{one}{mark}\n{two}") == [A, C]


def test_lines_of_dots_part_squares_and_slices():
    assert read(f"{text(A)}........\n{text(B)}") == [A, B]
    slices = [A, B, C]
    source = "".join(f"...........\n{text(grid, '.  {}')}" for grid in slices)
    assert (
        frenicle.check(source, family="cube").canonical
        == frenicle.check(flat(slices), family="cube").canonical
    )


def test_a_column_of_blanks_is_no_margin_where_the_shape_needs_it():
    assert read(". 1 6\n. 5 7\n. 9 2") == [[[None, *row[1:]] for row in A]]
    wide = [[[None, *row] for row in A]]
    assert read(text(A, ". {}"), "3x4") == read("# 3x4\n" + text(A, ". {}")) == wide
    assert read("....\n.5..\n....\n....")[0][0] == [None] * 4


@pytest.mark.parametrize(
    "source",
    [
        "(%i4) m;\n     [ 8  1  6 ]\n     [         ]\n(%o4) [ 3  5  7 ]\n  [     ]\n  [ 4 9 2 ]",
        "(%i1) m: matrix([8,1,6],[3,5,7],[4,9,2]);\n[ 8 1 6 ]\n(%o1) [ 3 5 7 ]\n[ 4 9 2 ]\n(%i2) ",
        "---\norder: 3\nrows:\n" + text(A, "  - [{}]", ", "),
        "grid:\n" + "".join(f"- - {a}\n  - {b}\n  - {c}\n" for a, b, c in A),
        f"- grid: {A}",
        "a(3) = 15, as the numbers show in [ 8 1 6 ] [ 3 5 7 ] [ 4 9 2 ]",
        "...8...1...6\n...3...5...7\n...4...9...2",
        f"The square of order 3 is {A}.",
        "We get [8 1 6] [3 5 7] [4 9 2], which has the sum 15.",
        "Its rows are [8, 1, 6], [3, 5, 7] and [4, 9, 2].",
        "For example, here is one: [8 1 6; 3 5 7; 4 9 2]",
        f"m = array2d(1..3, 1..3, {flat(A)});",
        f"m = array2d(0..2,0..2,\n{flat(A)});\n----------",
        f"array2d(N, N, {flat(A)})",
        json.dumps({"id": 4, "shape": [3, 3], "tags": ["a"], "values": flat(A)}),
        '"8 1 6; 3 5 7; 4 9 2" \r\n',
        "'8 1 6; 3 5 7; 4 9 2'",
        text(A, "\x1b[1;32m{}\x1b[0m"),
        "2^3 1 6\n3 5 7\n2² 3**2 2",
        "2^{3} & 1 & 6 \\\\ 3 & 5 & 7 \\\\ 4 & 9 & 2",
        "£8 £1 £6\n$3 $5 $7\n4€ 9€ 2€",
    ],
)
def test_other_ways_to_print_one_square(source):
    assert read(source) == [A]


def test_several_squares_in_yaml_and_minizinc():
    rows = "".join(f"- - {a}\n  - {b}\n  - {c}\n" for a, b, c in (A, B))
    cells = "".join(
        f"{'  ' if r else '- '}- - {a}\n    - {b}\n    - {c}\n"
        for grid in (A, B)
        for r, (a, b, c) in enumerate(grid)
    )
    stack = f"array3d(1..2, 1..3, 1..3, {flat(A) + flat(B)})"
    assert read(rows) == read(cells) == read(stack) == [A, B]
    assert read("array2d(1..2, 1..3, [1, 2, 3, 4, 5, 6])") == [[[1, 2, 3], [4, 5, 6]]]


def test_numbers_with_symbols():
    source = "40% -18/-57 1/-2\n-£4.50 12.5% 10^2\n1 2 3"
    assert read(source)[0][:2] == [[F(2, 5), F(6, 19), F(-1, 2)], [F(-9, 2), F(1, 8), 100]]


@pytest.mark.parametrize("form", ["{}", "[{}]"])
def test_a_figure_in_one_list(form):
    assert parse_hexagon(text([flat(HEXAGON)], form)) == parse_hexagon(text(HEXAGON))
    with pytest.raises(InputError, match="the rows have 18 cells"):
        parse_hexagon(text([flat(HEXAGON)[1:]], form))


def parse_hexagon(source):
    found = frenicle.check(source, family="hexagon")
    return found.valid, found.canonical


@pytest.mark.parametrize(
    ("source", "rows"),
    [
        ("8,,6\n,5,\n,,\n,,\n,,\n", [[8, None, 6], [None, 5, None], [None] * 3]),
        ("8,,\n,5,\n,,\n,,\n", [[8, None, None], [None, 5, None], [None] * 3]),
        ("Title,,\n,,\n8,,6\n,5,\n,,\n,,\n", [[8, None, 6], [None, 5, None], [None] * 3]),
        ("8;1;6\n;;\n;;\n;;\n", [[8, 1, 6], [None] * 3, [None] * 3]),
    ],
)
def test_spare_empty_rows_at_the_foot(source, rows):
    assert read(source) == [rows]


@pytest.mark.parametrize(
    "error",
    [
        "#DIV/0!",
        "#N/A",
        "#NAME?",
        "#REF!",
        "#¡VALOR!",
        "#ЗНАЧ!",
        "#NV",
        "#GETTING_DATA",
        "####",
        "Err:502",
    ],
)
@pytest.mark.parametrize("form", ["{},,6\n,5,\n4,,\n", "{};;\n;5;\n4;;\n", "8,,\n,5,\n{},,\n"])
def test_a_spreadsheets_error_is_named_and_loses_no_row(error, form):
    with pytest.raises(InputError, match="spreadsheet's error") as refusal:
        read(form.format(error))
    assert error in str(refusal.value)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("oops,,6\n,5,\n4,,\n", "line 1: 'oops'"),
        ("8,,\n,5,\n4,,oops\n", "line 3: 'oops'"),
        (f"The transpose of {A}", "cannot read"),
        ("array2d(1..3, 1..3, [1, 2, 3])", "3 values do not fill 3×3"),
        (f"B = 2 {A}", "cannot read"),
        (f"Use the numbers {flat(A)}\n{text(A)}", "cannot read"),
        ("array2d(R, C, [1, 2, 3, 4])", "index set"),
        ("-3^2 1\n2 3", "'-3^2'"),
        ("9^999 1\n2 3", "'9^999'"),
        ("1; 6 .; 2 . .", "--family triangle"),
        ("1\n6 .\n2 . .", "--family triangle"),
        (text(HEXAGON), "--family hexagon"),
    ],
)
def test_refused(source, message):
    with pytest.raises(InputError) as refusal:
        read(source)
    assert message in str(refusal.value)
