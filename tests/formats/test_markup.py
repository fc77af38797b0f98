"""Markup inside a cell, and lists and headers that are typed in less usual ways."""

from fractions import Fraction

import pytest

import frenicle
from frenicle.formats.read import parse_grid
from frenicle.models.parsing.value_lists import as_values

LO_SHU = "2 9 4\n7 5 3\n6 1 8\n"


def html(first):
    rows = [[first, 9, 4], [7, 5, 3], [6, 1, 8]]
    return "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)


def wikitext(first_row, opening="{|"):
    return f"{opening}\n|-\n| {first_row}\n|-\n| 7 || 5 || 3\n|-\n| 6 || 1 || 8\n|}}\n"


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (html("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"), Fraction(1, 2)),
        (html("<math><mn>5</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"), Fraction(11, 2)),
        (html("<s>3</s>2"), 2),
        (html("2<sup>[1]</sup>"), 2),
        (wikitext("{{formatnum:2}} || {{formatnum:9}} || {{formatnum:4}}"), 2),
        (wikitext("2 || 9 || 4", ":{| border=1"), 2),
        (wikitext("{{big|[[a|2]]}}<ref>{{cite|a\n|b}}</ref> || 9<!-- || 1 --> || 4"), 2),
        (wikitext('style="color:{{c|x}}" |\n<math>\\frac{4}{2}</math>\n! 9 !! 4'), 2),
        ("{| outer\n|\n" + wikitext("2<sup>[1]</sup> || 9 || 4") + "|}", 2),
        ("3\n15\n" + LO_SHU, 2),
        ("1\n3\n" + LO_SHU, 2),
    ],
)
def test_what_a_cell_shows_is_read(text, first):
    assert parse_grid(text).tolist() == [[first, 9, 4], [7, 5, 3], [6, 1, 8]]


@pytest.mark.parametrize(
    "text",
    [
        html("<math><msup><mn>2</mn><mn>3</mn></msup></math>"),
        html("<math><msqrt><mn>2</mn></msqrt></math>"),
        wikitext("{{yes|2}} || {{odd:9}} || 4{{efn|x}}"),
        wikitext("{{big|" * 50 + "2" + "}}" * 50 + " || 9 || 4"),
        wikitext("2 || 9 || 4").replace("|}", ""),
        "3\n7\n" + LO_SHU,
    ],
)
def test_what_is_no_plain_number_is_refused(text):
    with pytest.raises(frenicle.InputError):
        parse_grid(text)


def test_a_clue_file_s_header_may_take_two_lines(caplog):
    assert parse_grid("4\n2\n1 1 7\n2 2 13\n").entries() == {0: 7, 5: 13}
    parse_grid("4 3\n1 1 7\n2 2 13\n4 4 4\n3 1 16\n")
    assert "not read as 3 clues" in caplog.text


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1 1/2 2 2 1/2 3 3 1/2", "3/2..7/2:1/2"),
        ("1/4 1/2 3/4 1 5/4", "1/4..5/4:1/4"),
        ("1 1/2 1/3", "1/3,1/2,1"),
        ("-4, -3, . . ., 4", "-4..4"),
        ("1;2;..;9", "1..9"),
        (r"1, 2, \ldots, 9", "1..9"),
        ("0,5; 1; 1,5; ...", "1/2..9/2:1/2"),
    ],
)
def test_value_lists(typed, meant):
    assert as_values(typed, 9) == as_values(meant)


def test_many_is_true_or_false():
    with pytest.raises(frenicle.InputError, match="True or False"):
        frenicle.read("-", many="no")
