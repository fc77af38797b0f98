"""Figures that are no grids: written, read back, checked and drawn."""

from xml.etree import ElementTree

import pytest
from seeds import one_in

import frenicle

FIGURES = [
    "triangle 4",
    "triangle-blocks 3",
    "star 6",
    "star 7",
    "hexagon 3",
    "cube 3",
    "cycle 5",
    "path 3",
]


@pytest.mark.parametrize("name", FIGURES)
@one_in(3)
def test_a_figure_is_read_back_and_drawn(tmp_path, name):
    family, size = name.split()
    squares = list(frenicle.solutions(frenicle.problem(family, size), up_to="none", limit=2))
    for format in ("txt", "json", "csv", "md", "tex", "xlsx"):
        for some in (squares, squares[:1]):
            frenicle.write(some, path := tmp_path / f"a.{format}")
            assert frenicle.read(path, many=True, family=family) == some, format
    assert frenicle.check(squares[0]).family == family and frenicle.validate(squares)
    frenicle.write(squares[0], tmp_path / "a.svg")
    drawn = ElementTree.parse(tmp_path / "a.svg").iter("{http://www.w3.org/2000/svg}text")
    assert [int(text.text) for text in drawn] == [value for row in squares[0] for value in row]


@pytest.mark.parametrize(
    "text",
    [
        "1; 6 .; 2 4 3",
        "  1\n 6 _\n2 4 3",
        "My triangle\n    1\n   / \\\n  6   ?\n /     \\\n2   4   3",
        "[[1], [6, null], [2, 4, 3]]",
        "1\n6,\n2,4,3",
        ",,1,,\n,6,,.,\n2,,4,,3",
    ],
)
def test_a_figure_as_people_type_it(text):
    assert frenicle.complete(text, family="triangle").grid == [[1], [6, 5], [2, 4, 3]]


@pytest.mark.parametrize(
    ("family", "text", "message"),
    [
        (
            "triangle",
            "1 6 2\n4 3 5",
            "the rows have 3, 3 cells, but those of the triangle 3 have 1, 2, 3",
        ),
        ("triangle-blocks", "1\n5 6 8\n4 9 2 3 l7", "line 3: 'l7' is not a number"),
        ("star", "1\n2 7 12 5\n10 4\n8 3 6\n11", "line 4: the rows have 1, 4, 2, 3, 1 cells"),
    ],
)
def test_a_misshapen_figure(cli, family, text, message):
    ran = cli(f"check - --family {family}", text)
    assert ran.code == 2 and message in ran.err


def test_what_is_wrong_is_told_by_its_rows(cli):
    ran = cli("check - --family star", "1\n2 7 12 5\n4 10\n8 3 6 9\n11")
    assert ran.code == 1 and "swap 4 (row 3, cell 1) and 10 (row 3, cell 2)" in ran.out
    ran = cli("complete - --family triangle --sum 9 --values 1..6", ".\n6 .\n5 . .")
    assert ran.code == 1 and "[5]" in ran.out


@pytest.mark.parametrize(
    ("options", "square", "fault"),
    [
        ({"family": "antimagic"}, "1 2 3; 8 9 4; 7 6 5", "the 8 are not consecutive"),
        ({"family": "heterosquare"}, "1 2 3; 4 5 6; 7 8 9", "row 2 and column 2 both come to 15"),
        (
            {"family": "multiplicative"},
            "2 9 11; 36 6 1; 3 4 18",
            "row 1 multiplies to 198, not 216",
        ),
        ({"rules": ["r1c1 < r3c3"]}, "816/357/492", "r1c1 < r3c3 fails: r1c1 is 8 and r3c3 is 2"),
    ],
)
def test_a_broken_rule_is_named(options, square, fault):
    found = frenicle.check(square, **options)
    assert not found.valid and fault in found.violations[0].message


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("count star 4", "5 or more"),
        ("count star 6 --step 3", "takes the step 2"),
        ("count magic 4 --step 3", "applies to the star"),
        ("count cube 22", "10,000 cells at most"),
        ("count star+magic 6", "figure of its own"),
        ("count star 6 --up-to torus", "only a grid"),
        ("count magic 3 --values primes:2..100 --up-to complement", "not their own complement"),
        ("count multiplicative 3", "which here is the product"),
        ("count antimagic 4 --sum 34", "has no sum"),
        ("count star", "give a size"),
    ],
)
def test_what_is_refused(cli, line, message):
    ran = cli(line)
    assert ran.code == 2 and message in ran.err


def test_a_range_of_sizes(cli):
    assert cli("count path 0..3 --format bfile").out.endswith("0 1\n1 3\n2 12\n3 28\n")


def test_a_triangle_is_not_a_row_of_the_same_numbers():
    [triangle] = frenicle.solutions(frenicle.problem("triangle", 3, sum=9), engine="cpsat")
    flat = [number for row in triangle for number in row]
    assert triangle == [[1], [5, 6], [3, 4, 2]]
    assert frenicle.canonical([flat]) == [flat]
    assert triangle != frenicle.canonical([flat])
    assert triangle == frenicle.canonical(triangle)
